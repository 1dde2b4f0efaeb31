"""Puts the runs that the cell model could not read back into their rows, once they are read."""

import itertools
from dataclasses import replace

from foveal.geometry import enclosing, grown
from foveal.ocr.cell_format import OTHER
from foveal.ocr.line import OcrLine, Quad, corners
from foveal.schema.base import weakest

_WIDEST_SPACE, _WIDEST_ICON = 2, 3.5
"""In cells."""


def gap_quad(gap: OcrLine) -> Quad:
    """Return the quad in which to read a gap. One that stands apart has room on either side."""
    box = grown(gap.box, 0.06 * gap.box.height)
    room = 0.15 * gap.box.height * (gap.confidence == "high")
    return corners(box._replace(x1=box.x1 - room, x2=box.x2 + room))


def fill_gap(gap: OcrLine, parts: list[OcrLine], is_icon: bool) -> OcrLine:
    """Return a gap with the text of its parts. An icon has none, and OTHER is what stays unread."""
    text = " ".join(part.text for part in sorted(parts, key=lambda part: part.box.x1))
    confidence = weakest([gap.confidence, *(part.confidence for part in parts)])
    if is_icon and gap.grid and gap.box.width < _WIDEST_ICON * gap.grid.pitch:
        return replace(gap, text="", confidence="high")
    if not text or (confidence == "low" and len(text) < 3):
        return replace(gap, confidence="low")
    return replace(gap, text=text, confidence=confidence)


def rejoin(lines: list[OcrLine]) -> list[OcrLine]:
    """Join the runs that follow each other on a row. An icon at either end is left out."""
    pieces: list[list[OcrLine]] = []
    for line in sorted(lines, key=lambda line: (line.box.y1, line.box.x1)):
        if pieces and _spaces_between(pieces[-1][-1], line) is not None:
            pieces[-1].append(line)
        else:
            pieces.append([line])
    return [_joined(piece) for piece in pieces if any(run.text.strip(OTHER) for run in piece)]


def _spaces_between(before: OcrLine, after: OcrLine) -> int | None:
    """Return the number of blank cells between two runs, or None unless they are one piece."""
    if not after.grid or before.grid is not after.grid or before.box.y1 != after.box.y1:
        return None
    spaces = round((after.box.x1 - before.box.x2) / after.grid.pitch)
    return spaces if spaces <= _WIDEST_SPACE else None


def _joined(piece: list[OcrLine]) -> OcrLine:
    written = [n for n, run in enumerate(piece) if run.text]
    runs = piece[written[0] : written[-1] + 1]
    text = runs[0].text
    for before, run in itertools.pairwise(runs):
        text += " " * (_spaces_between(before, run) or 0) + (run.text or OTHER)
    ratings = [run.confidence for run in piece]
    if OTHER in text or any(_spaces_between(*pair) == 0 for pair in itertools.pairwise(piece)):
        ratings.append("medium")
    box = enclosing(run.box for run in runs)
    return replace(runs[0], text=text, quad=corners(box), confidence=weakest(ratings))
