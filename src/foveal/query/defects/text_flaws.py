"""Finds text that is drawn over other text or is cut off, with a small model."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foveal.geometry import clamp, covered, enclosing, grown, moved
from foveal.imaging.arrays import runs, window
from foveal.ocr.line import corners
from foveal.ocr.line_input import BORDER, ICON
from foveal.ocr.line_model import read_line
from foveal.ocr.models import shipped_model
from foveal.ocr.recognition import recognise
from foveal.query.defects.screen import Screen
from foveal.query.defects.strip import FLAWS, HEIGHT, STRIDE, Flaw, to_strip
from foveal.query.wording import quoted
from foveal.schema.base import Box
from foveal.schema.elements import Defect, TextLine

# The model knows Latin, Cyrillic and Chinese. Other scripts' letters may touch or stack.
_UNKNOWN_SCRIPT = re.compile("[\u0590-\u1dff\uac00-\ud7ff]")
_DENSE_SCRIPT = re.compile("[\u2e80-\u9fff]")
"""Small Chinese print is often doubted, and its strokes cross as overlapping letters do."""
_LEAST_HEIGHT, _LEAST_INK, _LEAST_LETTERS, _BRIDGE = 8, 3, 3, 5
_RUN_ON = 0.5
"""In heights of a line: how far past its box to look, since OCR may leave out half a letter."""
_MARGINS = 0.14, 0.3
"""In heights of the ink. The model's answer varies with the margin, so each is tried."""
# A flaw makes OCR doubt its reading. Where it does not, the model must be surer.
_SURE_IF_DOUBTED: dict[Flaw, float] = {"overlap": 0.78, "top": 0.62, "bottom": 0.62, "end": 0.65}
_SURE: dict[Flaw, float] = {"overlap": 0.97, "top": 0.8, "bottom": 0.8, "end": 0.98}
_LEGIBLE = 0.78
"""The probability of a letter that OCR does not doubt."""
_TAIL = 8
"""In heights of a line: how much of its end is read again."""
_OVERLAP, _OVERLAP_WITH_AT = 4, 8
"""In columns: about a letter and a half, or more than an @, which looks like two in one."""
_LIKE_HALF_A_LETTER = "1Iilrt("
_HOLDERS_OF_WHOLE_TEXT = ("card", "message")

Floats = NDArray[np.float32]


class _View(NamedTuple):
    """What the model says of a line that is cut out with one margin."""

    box: Box
    chances: dict[Flaw, Floats]
    """Of each flaw in each of the model's columns."""

    @property
    def zoom(self) -> float:
        return self.box.height / HEIGHT

    def column(self, x: float) -> int:
        return max(int((x - self.box.x1) / self.zoom / STRIDE), 0)

    def mean(self, flaw: Flaw, ink: Box) -> float:
        return float(self.chances[flaw][self.column(ink.x1) : self.column(ink.x2) + 1].mean())

    def peak(self, flaw: Flaw, x: float) -> float:
        column = self.column(x)
        return float(self.chances[flaw][max(column - 1, 0) : column + 2].max(initial=0))


def find_text_flaws(screen: Screen) -> list[Defect]:
    inks = defaultdict(list)
    for run in screen.runs:
        inks[run.line_index].append(run.ink)
    found: list[Defect] = []
    for index, line in enumerate(screen.page.lines):
        screen.scene.checkpoint()
        # A row of dots or dashes looks like half of a line.
        letters = sum(map(str.isalnum, line.text))
        has_words = letters >= max(_LEAST_LETTERS, line.box.width / line.box.height / 2)
        is_text = has_words and not _UNKNOWN_SCRIPT.search(line.text)
        is_level = line.box.width > 1.2 * line.box.height >= _LEAST_HEIGHT
        if is_text and is_level and inks[index] and screen.is_examined(line.box):
            defect = next(_flaws_of(screen, line, inks[index]), None)
            # Two lines that overlap are one defect.
            if defect and not any(covered(defect.box, one.box) > 0.3 for one in found):
                found.append(defect)
    return found


def _view(screen: Screen, box: Box) -> _View:
    box = clamp(box, *screen.scene.picture.image.size)
    strip = to_strip(screen.scene.grey[window(box._replace(x2=box.x2 + _RUN_ON * box.height))])
    padded = np.pad(strip, ((0, 0), (0, 2 * STRIDE)), "edge")
    model = shipped_model(Path(__file__).with_name("flaws.onnx"))
    chances = model.run(None, {"strip": padded[None, None]})[0][0]
    return _View(box, dict(zip(FLAWS, chances, strict=True)))


def _flaws_of(screen: Screen, line: TextLine, inks: Sequence[Box]) -> Iterator[Defect]:
    box, ink, whole = line.box, max(inks, key=lambda one: one.width), enclosing(inks)
    if ink.height < _LEAST_INK * screen.density or ink.width < 1.2 * ink.height:
        return
    margins = (round(share * ink.height) for share in _MARGINS)
    close = [_view(screen, box._replace(y1=ink.y1 - one, y2=ink.y2 + one)) for one in margins]
    views = [_view(screen, box), *close]
    words = quoted(line.text)
    is_doubted = line.confidence != "high" and len(_DENSE_SCRIPT.findall(line.text)) < 2
    sure = _SURE_IF_DOUBTED if is_doubted else _SURE

    if part := _overlapped(line, views, sure["overlap"]):
        sentence = f"Two texts overlap for {screen.css(part.width)} px, and read as {words}."
        yield Defect(defect="overlap", text=sentence, box=part, confidence="high")

    cuts: dict[Flaw, float] = {"top": ink.y1, "bottom": ink.y2}
    for side, y in cuts.items():
        is_cut = fmean(one.mean(side, ink) for one in close) > sure[side]
        if is_cut and not (
            _is_scrolled(screen, box, y, vertical=True) or _ends_code(screen, box, side)
        ):
            shown = screen.css(ink.height)
            yield _clipped(f"{words} is cut off at the {side}: {shown} px of its height show.", box)

    chance = fmean(one.peak("end", whole.x2) for one in views)
    # A very short word gives OCR too little to be sure of.
    if chance > (_SURE_IF_DOUBTED if len(line.text) > _LEAST_LETTERS else _SURE)["end"]:
        is_cut = _ends_illegibly(screen, line) or (
            chance > _SURE["end"] and line.text[-1] not in _LIKE_HALF_A_LETTER
        )
        if is_cut and not _is_scrolled(screen, box, whole.x2, vertical=False):
            shown = screen.css(whole.width)
            yield _clipped(f"{words} is cut off in mid-letter on the right, after {shown} px.", box)


def _overlapped(line: TextLine, views: Sequence[_View], least: float) -> Box | None:
    """Return the part of a line that lies under other text, by the two surest views."""
    width = _OVERLAP_WITH_AT if "@" in line.text else _OVERLAP
    smoothed = [
        (
            np.convolve(
                one.chances["overlap"][: one.column(one.box.x2) + 1], np.ones(width) / width, "same"
            ),
            one,
        )
        for one in views
    ]
    *_, (second, _), (best, view) = sorted(smoothed, key=lambda pair: pair[0].max())
    if (best.max() + second.max()) / 2 <= least:
        return None
    span = next(one for one in runs(best > 0.5, bridge=_BRIDGE) if one[1] > best.argmax())
    left, right = (view.box.x1 + column * STRIDE * view.zoom for column in span)
    return line.box._replace(x1=left, x2=right)


def _ends_illegibly(screen: Screen, line: TextLine) -> bool:
    """Whether either recogniser doubts the last letter, or they differ over it."""
    if not line.text[-3:-1].isascii():
        return False  # Only Latin letters are known to both.
    box, pixels = line.box, screen.scene.pixels
    tail = corners(box._replace(x1=max(box.x1, box.x2 - _TAIL * box.height), x2=box.x2 + 1))
    symbols = [one for one in read_line(pixels, tail).symbols if one.text.strip()]
    if not symbols or symbols[-1].text in (ICON, BORDER):
        return False
    other = recognise(pixels, tail)
    is_same = other.text[-1:] == symbols[-1].text
    return not is_same or min(symbols[-1].probability, other.scores[-1]) < _LEGIBLE


def _clipped(sentence: str, box: Box) -> Defect:
    return Defect(defect="clipped", text=sentence, box=box, confidence="medium")


def _ends_code(screen: Screen, line: Box, side: Flaw) -> bool:
    """Whether it is the first or last row of a terminal or an editor, which scroll."""
    rows = [run.ink for run in screen.runs if run.style.family == "mono"]
    step = line.height * (1 if side == "bottom" else -1)
    has_inner, has_outer = (
        any(
            covered(row, moved(line, 0, way * step))
            and abs(row.centre[1] - line.centre[1]) > line.height / 2
            for row in rows
        )
        for way in (-1, 1)
    )
    return has_inner and not has_outer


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
