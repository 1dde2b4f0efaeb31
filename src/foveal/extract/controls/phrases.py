"""Cuts OCR's lines into phrases: the separate labels on the screen."""

from collections.abc import Sequence
from itertools import accumulate

from foveal.extract.controls.candidates import ControlCandidate, InkBlob, ScreenPhrase
from foveal.extract.controls.screen import Screen
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.geometry import covered, enclosing, intersection
from foveal.imaging.rectangles import RoundedRectangle
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_WIDE_GAP = 0.8  # Of the height of the line's ink.
_TIGHT_FRAME = 1.5  # em
_RINGS, _ONE_LETTER_WORDS = set("OoQ0"), set("AaI123456789")
_NARROW, _WIDE = set("iljtfrI.,:;'!|()"), set("mwMW@")


def find_phrases(
    screen: Screen,
    blobs: SpatialIndex[InkBlob],
    shapes: SpatialIndex[ControlCandidate],
    rectangles: SpatialIndex[RoundedRectangle],
) -> SpatialIndex[ScreenPhrase]:
    """Return the phrases. `shapes` are checkables and icons, which OCR may have read as text."""
    drawn = {blob for shape in shapes for blob in blobs.within(shape.box)}
    found = []
    for text in screen.scene.lines:
        screen.scene.checkpoint()
        x1, y1, x2, y2 = line = screen.from_scene(text.box)
        core = Box(x1, y1 + line.height / 4, x2, y2 - line.height / 4)
        inks = []
        for blob in blobs.within(Box(x1, y1 - screen.em, x2, y2 + screen.em)):
            box = blob.box
            if box.y1 < core.y2 and box.y2 > core.y1 and blob not in drawn:
                if box.y1 >= y1 and box.y2 <= y2:
                    inks.append(box)
                elif box.y1 < (y1 + y2) / 2 < box.y2:
                    inks.append(intersection(box, core))  # It hangs together with another line.
        others = [shape.box for shape in shapes.within(line)]
        if inks or len(text.text) > 2 * len(others) + 1:
            in_row = [f.box for f in rectangles.in_band(y1, y2) if f.box.height > 1.2 * screen.em]
            frames = [box for box in in_row if x1 < box.x1 < x2 or x1 < box.x2 < x2]
            found += _split(text, _runs(inks, frames, screen.em) or [core], others)
    return SpatialIndex(found)


def _runs(inks: list[Box], frames: list[Box], em: float) -> list[Box]:
    """Merge the boxes of words into runs, which end at a wide gap or a rectangle's border."""
    runs: list[Box] = []
    height = max([0.85 * em, *(ink.height for ink in inks)])
    borders = [x for frame in frames for x in (frame.x1, frame.x2)]
    # In a tight frame, letters that touch the border are lost with it, and leave a gap.
    tight = [frame for frame in frames if frame.height < _TIGHT_FRAME * em]
    for ink in sorted(inks):
        gap = 3 * em if any(covered(ink, frame) > 0.5 for frame in tight) else _WIDE_GAP * height
        is_near = runs and ink.x1 - runs[-1].x2 < gap
        if is_near and not any(runs[-1].x2 <= border <= ink.x1 for border in borders):
            runs[-1] = enclosing([runs[-1], ink])
        else:
            runs.append(ink)
    return runs


def _split(line: TextLine, runs: list[Box], shapes: list[Box]) -> list[ScreenPhrase]:
    """Split a line's text over its runs, without what OCR made of icons and borders."""
    found = []
    pieces = split_by_widths(line.text, [run.width for run in runs])
    for run, piece in zip(runs, pieces, strict=True):
        text = piece.strip("[|] ") if len(runs) > 1 else piece.rstrip("[| ")
        if any(shape.x1 < run.x2 for shape in shapes):
            text = _without_stray(text)
        if any(shape.x2 > run.x2 for shape in shapes):
            text = _without_stray(text[::-1])[::-1]
        if any(letter.isalnum() for letter in text) or text[:2] in ("••", "**", "●●"):
            confident = line.confidence == "high" and len(runs) == 1
            found.append(ScreenPhrase(run, text, confident, line.is_monospaced, line.pane_index))
    return found


def split_by_widths(text: str, widths: Sequence[float]) -> list[str]:
    """Cut text into pieces of about these widths, at spaces where there are any near."""
    if len(widths) == 1:
        return [text.strip()]
    ends = list(accumulate(map(_width, text), initial=0.0))
    pieces, start = [], 0
    for index, width in enumerate(widths[:-1]):
        expected = ends[start] + (ends[-1] - ends[start]) * width / sum(widths[index:])
        cuts = range(start, len(text) + 1)
        stop = min((abs(ends[cut] - expected) + _cost(text, cut), cut) for cut in cuts)[1]
        pieces.append(text[start:stop].strip())
        start = stop
    return [*pieces, text[start:].strip()]


def _width(letter: str) -> float:
    """Return a letter's approximate width, where 1 is the average."""
    if ord(letter) > 0x2E7F:
        return 1.8
    return 0.5 if letter in _NARROW or letter == " " else 1.5 if letter in _WIDE else 1


def _cost(text: str, cut: int) -> float:
    """Return the cost of starting a phrase at `cut`, in letters' widths."""
    before, after = text[cut - 1 : cut], text[cut : cut + 1]
    if before in (" ", ":"):
        return 0
    return 1 if (before.islower() and after.isupper()) or not after.isascii() else 4


def _without_stray(text: str) -> str:
    """Return the text without the character that OCR made of an icon at its start."""
    first, rest = text[:1], text[1:]
    is_foreign = not first.isascii() and not (first.isalpha() and ord(first) < 0x2000)
    if rest[:1] == " " and first not in _ONE_LETTER_WORDS:
        return rest.strip()
    if first in _RINGS and rest[:1].isupper() and rest[1:2].islower():
        return rest
    if is_foreign and (rest.isascii() or not first.isalpha()):
        return rest.strip()
    return text
