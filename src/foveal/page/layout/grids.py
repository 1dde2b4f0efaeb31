"""Finds grids: rows of boxes that stand under each other."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from foveal.geometry import enclosing
from foveal.page.layout.node import Node


def with_grids(column: Sequence[Node], slack: float) -> list[Node]:
    """Return a column's children, with one grid in place of each run of like rows."""
    runs: list[list[Node]] = []
    for node in column:
        if runs and _extends(runs[-1], node, slack):
            runs[-1].append(node)
        else:
            runs.append([node])
    return [_grid(rows) if rows[1:] else rows[0] for rows in runs]


def _cells(row: Node) -> list[Node]:
    return row.children if (row.kind, row.flow, row.role) == ("group", "row", None) else [row]


def _extends(rows: Sequence[Node], row: Node, slack: float) -> bool:
    """Whether `row` is the next of a grid. Only its last row may be short."""
    heads, cells = _cells(rows[0]), _cells(row)
    gaps = [after.box.y1 - before.box.y2 for before, after in pairwise([*rows, row])]
    is_open = len(_cells(rows[-1])) == len(heads) > 1 and len(cells) <= len(heads)
    if not is_open or abs(gaps[-1] - gaps[0]) > slack:
        return False
    return all(
        cell.kind in ("box", "picture")
        and max(abs(cell.box.x1 - head.box.x1), abs(cell.box.x2 - head.box.x2)) <= slack
        for cell, head in zip(cells, heads, strict=False)
    )


def _grid(rows: Sequence[Node]) -> Node:
    return Node(
        "group",
        enclosing(row.box for row in rows),
        children=[cell for row in rows for cell in _cells(row)],
        flow="grid",
        columns=len(rows[0].children),
        gaps=(max(rows[1].box.y1 - rows[0].box.y2, 0), median(rows[0].gaps or [0])),
    )
