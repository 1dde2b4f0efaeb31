"""The title that stands over a table, or under it."""

from collections.abc import Sequence

from foveal.extract.tables.fragments import Line, Piece, middle_of, to_lines
from foveal.extract.tables.layout import Layout
from foveal.extract.tables.region_growing import CAPTION

_MOST_LINES = 4
# In ems.
_REACH, _FARTHEST, _WRAPPED = 10, 4.5, 1.7


def find_caption(layout: Layout, pieces: Sequence[Piece]) -> str:
    """Only what calls itself a table, as "Table 2" does: a heading may be about anything."""
    area, em = layout.area, layout.em
    near = [
        piece
        for piece in pieces
        if area.y1 - _REACH * em < piece.y < area.y2 + _REACH * em
        and area.x1 - 4 * em < piece.box.x2
        and piece.box.x1 < area.x2
    ]
    above = to_lines(piece for piece in near if piece.y < area.y1)[-_MOST_LINES:]
    below = to_lines(piece for piece in near if piece.y > area.y2)[:_MOST_LINES]
    for start in reversed(range(len(above))):
        if CAPTION.match(above[start][0].text):
            caption = _paragraph(above[start:], em)
            if area.y1 - middle_of(caption[-1]) < _FARTHEST * em:
                return _text(caption)
    if below and CAPTION.match(below[0][0].text) and middle_of(below[0]) - area.y2 < 3 * em:
        return _text(_paragraph(below, em))
    return ""


def _paragraph(lines: list[Line], em: float) -> list[Line]:
    count = 1
    while count < len(lines) and lines[count][0].y - lines[count - 1][0].y < _WRAPPED * em:
        count += 1
    return lines[:count]


def _text(lines: list[Line]) -> str:
    return " ".join(piece.text for line in lines for piece in line)
