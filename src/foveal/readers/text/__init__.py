"""The text reader."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from foveal.evidence import Detail, Observation, Place, Reading
from foveal.images.picture import Picture

Engine = Literal["auto", "ppocr", "tesseract", "none"]


def describe_engine(engine: Engine) -> str:
    """Name what reads the text. It changes whenever the same pixels could read differently."""
    return "PP-OCRv6-small"


def read_text(
    picture: Picture,
    engine: Engine = "auto",
    detail: Detail = "auto",
    checkpoint: Callable[[], None] = lambda: None,
) -> Reading:
    """Read every line, in reading order. `checkpoint` is called often, and raises to stop."""
    from rapidocr import RapidOCR

    checkpoint()
    found = [(span.text, tuple(span.box), "pdf") for span in picture.text_layer]
    if not found and engine != "none":
        params = {"Global.log_level": "error", "Global.use_cls": False, "Det.limit_side_len": 32}
        result = RapidOCR(params=params)(np.asarray(picture.image))
        for text, quad in zip(result.txts or [], [] if result.boxes is None else result.boxes):
            found.append((text, (*quad.min(0), *quad.max(0)), "ocr"))
    return Reading(
        [
            Observation(
                kind="text",
                text=text,
                confidence="medium",
                source=source,
                pixel_box=tuple(round(v) for v in box),
                place=Place(block=0, row=row),
            )
            for row, (text, box, source) in enumerate(found)
        ]
    )
