"""Finds the heading of a pane."""

from statistics import median

from foveal.ocr.line import OcrLine
from foveal.ocr.reading_order import Row, rows_of
from foveal.page.panes.region import Region

_LONGEST = 60  # Characters.
_DEEPEST = 3.8  # In ems from the top.
_LARGER = 1.2


def title_of(region: Region, em: float) -> str | None:
    """Return the pane's first line, if it is a heading. A card's need not stand out."""
    lines = region.lines
    if not lines:
        return None
    rows = rows_of(lines)
    first, rest = rows[0][0], [line for row in rows[1:] for line in row]
    is_words = sum(map(str.isalpha, first.text)) >= max(2, len(first.text) / 2)
    if not is_words or len(first.text) > _LONGEST or first not in region.own_lines:
        return None
    if first.box.y1 + 0.25 * em < region.box.y1 < first.box.y2 - 0.25 * em:
        return first.text  # It is set into the border.
    if first.box.y1 - region.box.y1 > _DEEPEST * em or (first.grid and any(x.grid for x in rest)):
        return None
    if rest and first.box.height >= _LARGER * median(line.box.height for line in rest):
        return first.text if len(rows[0]) <= 3 else None
    if len(rows[0]) > 2 or _runs_on(first, rows):
        return None
    is_capitals = first.text.isupper() and len(rows[0]) == 1
    return first.text if region.role in ("card", "dialog") or is_capitals else None


def _runs_on(first: OcrLine, rows: list[Row]) -> bool:
    """Return whether the first row only begins a paragraph, a list or a table."""
    height, boxes = first.box.height, [row[0].box for row in rows[:3]]
    alike = [box for box in boxes if abs(box.x1 - first.box.x1) < 0.3 * height]
    if len(boxes) < 2 or len(alike) < len(boxes):
        return False
    step = boxes[1].centre[1] - boxes[0].centre[1]
    if len(boxes) == 2:
        return len(rows[0]) == len(rows[1]) == 2 or boxes[0].width > 12 * height > 8 * step
    return abs(boxes[2].centre[1] - boxes[1].centre[1] - step) < 0.15 * height
