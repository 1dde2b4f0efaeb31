"""Joins the fragments of one cell that an icon or a badge set apart."""

from dataclasses import replace

from foveal.extract.tables.fragments import Fragment, FragmentLine, flatten, to_lines
from foveal.schema.base import weakest

_LINES_AROUND = 5
# In ems.
_WIDEST_ICON, _SAME_START = 2, 0.5


def join_within_cells(fragments: list[Fragment]) -> list[Fragment]:
    """Close each narrow gap that most lines around it write across, from the same left edge."""
    lines, joined = to_lines(fragments), list[Fragment]()
    for number, line in enumerate(lines):
        around = lines[max(number - _LINES_AROUND, 0) : number + 1 + _LINES_AROUND]
        joined.append(line[0])
        for fragment in line[1:]:
            before = joined[-1]
            if _is_within_cell(before, fragment, around):
                joined[-1] = replace(
                    before,
                    text=f"{before.text} {fragment.text}",
                    box=before.box._replace(x2=fragment.box.x2),
                    confidence=weakest([before.confidence, fragment.confidence]),
                )
            else:
                joined.append(fragment)
    return joined


def _is_within_cell(before: Fragment, after: Fragment, around: list[FragmentLine]) -> bool:
    em, left, right = before.box.height, before.box.x2, after.box.x1
    is_typeset = before.from_pdf or before.monospaced
    if is_typeset or right - left > _WIDEST_ICON * em or before.is_number or after.is_number:
        return False
    starts = [p for p in flatten(around) if abs(p.box.x1 - before.box.x1) < _SAME_START * em]
    across = sum(fragment.box.x2 > right + em for fragment in starts)
    in_step = sum(abs(p.box.x1 - right) < _SAME_START * em for p in flatten(around))
    return across > max(in_step, 1)
