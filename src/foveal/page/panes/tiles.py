"""Keeps each value with its label, where stat tiles stand side by side with no frames."""

from collections.abc import Iterator

from foveal.ocr.line import OcrLine
from foveal.ocr.reading_order import Row, rows_of

_LARGER = 1.3


def split_tiles(lines: list[OcrLine]) -> Iterator[list[OcrLine]]:
    """Yield the lines as runs in reading order, with a run of its own for each tile."""
    rows, done = rows_of(lines), 0
    for index, row in enumerate(rows):
        if index < done or len(row) < 2 or not all(map(_is_value, row)):
            continue
        near = [rows[n] if done <= n < len(rows) else [] for n in (index - 1, index + 1)]
        above, below = (_are_labels(other, row) for other in near)
        # A row of figures that is followed by more of them belongs to a table.
        if not (above or below) or (not below and _are_stacked(near[1], row)):
            continue
        if before := [line for one in rows[done : index - above] for line in one]:
            yield before
        done = index + below + 1
        yield from map(list, zip(*rows[index - above : done], strict=True))
    if rest := [line for row in rows[done:] for line in row]:
        yield rest


def _is_value(line: OcrLine) -> bool:
    return not line.grid and len(line.text) <= 16 and any(map(str.isdigit, line.text))


def _are_labels(labels: Row, values: Row) -> bool:
    return _are_stacked(labels, values) and all(
        value.box.height > _LARGER * label.box.height
        for label, value in zip(labels, values, strict=True)
    )


def _are_stacked(row: Row, values: Row) -> bool:
    return len(row) == len(values) and all(
        one.box.x1 < value.box.x2
        and value.box.x1 < one.box.x2
        and abs(one.box.centre[1] - value.box.centre[1]) < 2 * value.box.height
        for one, value in zip(row, values, strict=True)
    )
