"""OCR: reads the text of a picture. Importing it loads neither numpy nor a model."""

from typing import TYPE_CHECKING, Literal

from foveal.images.picture import Picture
from foveal.ocr import tesseract
from foveal.schema.base import Checkpoint
from foveal.schema.elements import PageText
from foveal.schema.request import Detail

if TYPE_CHECKING:
    from foveal.ocr.reading_order import Arranger

Engine = Literal["auto", "ppocr", "tesseract", "none"]
_MODELS = ("PP-OCRv6-small-int8", "foveal-cells-2", "foveal-lines-2")


def describe_engine(engine: Engine) -> str:
    """Return the engine's name, which changes whenever the same pixels could read differently."""
    if engine == "none":
        return "none"
    names = [] if engine == "tesseract" else [*_MODELS]
    if engine != "ppocr" and (languages := tesseract.installed_languages()):
        names.append(f"tesseract({','.join(languages)})")
    return "+".join(names) or "tesseract"


def read_text(
    picture: Picture,
    engine: Engine = "auto",
    detail: Detail = "auto",
    checkpoint: Checkpoint = lambda: None,
    memory: dict[str, str] | None = None,
    arranger: "Arranger | None" = None,
) -> PageText:
    """Read every line, in reading order. `checkpoint` is called often, and raises to stop.

    `memory` is what an earlier call left in it. It saves time, and never changes the result.
    `arranger` puts the lines in order; without one, only the white space between them counts.
    """
    from foveal.ocr.memo import memoising
    from foveal.ocr.reader import read_picture

    with memoising({} if memory is None else memory):
        return read_picture(picture, engine, detail, checkpoint, arranger)
