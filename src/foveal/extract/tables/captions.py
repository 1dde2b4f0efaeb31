"""Finds the caption above or below a table."""

from collections.abc import Sequence

from foveal.extract.tables.fragments import Fragment, FragmentLine, centre_y, to_lines
from foveal.extract.tables.layout import TableLayout
from foveal.extract.tables.region_growing import CAPTION

_MAX_LINES = 4
# In ems.
_REACH, _FARTHEST, _WRAPPED = 10, 4.5, 1.7


def find_caption(layout: TableLayout, fragments: Sequence[Fragment]) -> str:
    """Return a caption that starts like "Table 2", or "". A mere heading may be about anything."""
    area, em = layout.area, layout.em
    near = [
        fragment
        for fragment in fragments
        if area.y1 - _REACH * em < fragment.y < area.y2 + _REACH * em
        and area.x1 - 4 * em < fragment.box.x2
        and fragment.box.x1 < area.x2
    ]
    above = to_lines(fragment for fragment in near if fragment.y < area.y1)[-_MAX_LINES:]
    below = to_lines(fragment for fragment in near if fragment.y > area.y2)[:_MAX_LINES]
    for start in reversed(range(len(above))):
        if CAPTION.match(above[start][0].text):
            caption = _paragraph(above[start:], em)
            if area.y1 - centre_y(caption[-1]) < _FARTHEST * em:
                return _text(caption)
    if below and CAPTION.match(below[0][0].text) and centre_y(below[0]) - area.y2 < 3 * em:
        return _text(_paragraph(below, em))
    return ""


def _paragraph(lines: list[FragmentLine], em: float) -> list[FragmentLine]:
    """Return the first line with those that it wraps onto."""
    count = 1
    while count < len(lines) and lines[count][0].y - lines[count - 1][0].y < _WRAPPED * em:
        count += 1
    return lines[:count]


def _text(lines: list[FragmentLine]) -> str:
    return " ".join(fragment.text for line in lines for fragment in line)
