"""Finds text that is drawn over other text or is cut off, with a small model."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foveal.geometry import covered, grown
from foveal.imaging.arrays import runs, window
from foveal.ocr.models import shipped_model
from foveal.query.defects.screen import Screen
from foveal.query.defects.strip import FLAWS, HEIGHT, STRIDE, Flaw, to_strip
from foveal.query.wording import quoted
from foveal.schema.base import Box
from foveal.schema.elements import Defect, TextLine

# The model knows Latin, Cyrillic and Chinese. Other scripts' letters may touch or stack.
_UNKNOWN_SCRIPT = re.compile("[\u0590-\u1dff\uac00-\ud7ff]")
_DENSE_SCRIPT = re.compile("[\u2e80-\u9fff]")
"""Small Chinese print is often doubted, and its strokes cross as overlapping letters do."""
_LEAST_HEIGHT, _LEAST_COLUMNS, _LEAST_LETTERS = 8, 5, 3
_RUN_ON = 0.5
"""In heights of a line: how far past its box to look, since OCR may leave out half a letter."""
# A flaw makes OCR doubt its reading. Where it does not, the model must be surer.
_SURE_IF_DOUBTED: dict[Flaw, float] = {"overlap": 0.78, "top": 0.72, "bottom": 0.72, "end": 0.9}
_SURE: dict[Flaw, float] = {"overlap": 0.99, "top": 0.8, "bottom": 0.8, "end": 0.98}
_LIKE_HALF_A_LETTER, _SURE_OF_NARROW_END = "1Iilrt", 0.9995
_OVERLAP = 4
"""In columns: about a letter and a half."""
_INK = 0.4
_HOLDERS_OF_WHOLE_TEXT = ("card", "message")

Floats = NDArray[np.float32]


def find_text_flaws(screen: Screen) -> list[Defect]:
    found: list[Defect] = []
    for line in screen.page.lines:
        screen.scene.checkpoint()
        letters = sum(map(str.isalnum, line.text))
        is_text = letters >= _LEAST_LETTERS and not _UNKNOWN_SCRIPT.search(line.text)
        is_level = line.box.width > 1.2 * line.box.height >= _LEAST_HEIGHT
        if is_text and is_level and screen.is_examined(line.box):
            defect = next(_flaws_of(screen, line), None)
            # Two lines that overlap are one defect.
            if defect and not any(covered(defect.box, one.box) > 0.3 for one in found):
                found.append(defect)
    return found


def _read_strip(screen: Screen, box: Box) -> tuple[Floats, dict[Flaw, Floats]]:
    """Return a line's strip, and the chance of each flaw in each of the model's columns."""
    strip = to_strip(screen.scene.grey[window(box._replace(x2=box.x2 + _RUN_ON * box.height))])
    padded = np.pad(strip, ((0, 0), (0, 2 * STRIDE)), "edge")
    model = shipped_model(Path(__file__).with_name("flaws.onnx"))
    chances = model.run(None, {"strip": padded[None, None]})[0][0]
    return strip, dict(zip(FLAWS, chances, strict=True))


def _flaws_of(screen: Screen, line: TextLine) -> Iterator[Defect]:
    box = line.box
    strip, chances = _read_strip(screen, box)
    zoom = box.height / HEIGHT
    count = round(box.width / zoom / STRIDE)
    ink = strip[:, : count * STRIDE] > _INK
    ink[ink.mean(1) > 0.9] = False  # The edge of a box is no part of the text.
    if count < _LEAST_COLUMNS or not ink.any():
        return
    words = quoted(line.text)
    is_doubted = line.confidence != "high" and len(_DENSE_SCRIPT.findall(line.text)) < 2
    sure = _SURE_IF_DOUBTED if is_doubted else _SURE

    smooth = np.convolve(chances["overlap"][:count], np.ones(_OVERLAP) / _OVERLAP, "same")
    if smooth.max() > sure["overlap"]:
        spans = runs(smooth > 0.5, bridge=_LEAST_COLUMNS)
        start, stop = next(span for span in spans if span[1] > smooth.argmax())
        left, right = (box.x1 + column * STRIDE * zoom for column in (start, stop))
        sentence = f"Two texts overlap for {screen.css(right - left)} px, and read as {words}."
        yield Defect(
            defect="overlap", text=sentence, box=box._replace(x1=left, x2=right), confidence="high"
        )

    top, bottom = max(runs(ink.any(1)), key=lambda band: ink[slice(*band)].sum())
    inked = ink[top:bottom].any(0)
    columns = np.unique(np.flatnonzero(inked) // STRIDE)
    cuts: dict[Flaw, float] = {"top": box.y1 + top * zoom, "bottom": box.y1 + bottom * zoom}
    for side, y in cuts.items():
        is_cut = len(columns) >= _LEAST_COLUMNS and chances[side][columns].mean() > sure[side]
        if is_cut and not _is_scrolled(screen, box, y, vertical=True):
            shown = screen.css((bottom - top) * zoom)
            yield _clipped(f"{words} is cut off at the {side}: {shown} px of its height show.", box)

    last = max(int(columns[-1]) - 1, 0)
    least = _SURE_OF_NARROW_END if line.text.rstrip()[-1] in _LIKE_HALF_A_LETTER else sure["end"]
    if chances["end"][last : count + 1].max() > least and not line.is_monospaced:
        first, *_, end = (*np.flatnonzero(inked), np.flatnonzero(inked)[-1] + 1)
        if not _is_scrolled(screen, box, box.x1 + end * zoom, vertical=False):
            shown = screen.css((end - first) * zoom)
            yield _clipped(f"{words} is cut off in mid-letter on the right, after {shown} px.", box)


def _clipped(sentence: str, box: Box) -> Defect:
    return Defect(defect="clipped", text=sentence, box=box, confidence="medium")


def _is_scrolled(screen: Screen, line: Box, cut: float, vertical: bool) -> bool:
    """Whether the cut is at the edge of the window or of a pane, past which text may scroll."""
    reach = line.height / 2
    panes = [one.box for one in screen.page.panes if one.role not in _HOLDERS_OF_WHOLE_TEXT]
    return any(
        abs(edge - cut) <= reach
        for box in (Box(0, 0, *screen.scene.picture.image.size), *panes)
        if covered(line, grown(box, reach))
        for edge in ((box.y1, box.y2) if vertical else (box.x1, box.x2))
    )
