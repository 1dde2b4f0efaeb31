"""Scores how well a box stands where it is said to, from 0 to 1."""

import math
from collections.abc import Sequence

from foveal.geometry import covered
from foveal.imaging.grouping import grouped
from foveal.schema.base import Box

_ENDS = {"left": (0, 0.0), "right": (0, 1.0), "top": (1, 0.0), "bottom": (1, 1.0)}
# In heights of a line: the distance at which a neighbour counts half.
_HALF_ALONG, _HALF_ASIDE = 12, 1.5


def at_sides(box: Box, sides: Sequence[str], frame: Box) -> float:
    """Return 1 at the named edge, corner or centre of `frame`, and 0 opposite."""
    x, y = box.centre
    place = (x - frame.x1) / max(frame.width, 1), (y - frame.y1) / max(frame.height, 1)
    wanted = {0: 0.5, 1: 0.5} if "centre" in sides else {}
    wanted |= dict(_ENDS[side] for side in sides if side in _ENDS)
    return max(1 - math.hypot(*(place[axis] - end for axis, end in wanted.items())), 0)


def in_relation(box: Box, relation: str, anchor: Box, unit: float) -> float:
    """Score a relation to the anchor, such as `below`. `unit` is the height of a line."""
    across = max(box.x1 - anchor.x2, anchor.x1 - box.x2, 0) / unit
    down = max(box.y1 - anchor.y2, anchor.y1 - box.y2, 0) / unit
    (x, y), (anchor_x, anchor_y) = box.centre, anchor.centre
    in_row = box.y1 <= anchor_y <= box.y2 or anchor.y1 <= y <= anchor.y2
    if covered(anchor, box) > 0.5:
        return 0
    match relation:
        case "below" | "above":
            is_there = y > anchor.y2 if relation == "below" else y < anchor.y1
            return is_there * _falling(down, _HALF_ALONG / 2) * _falling(across, _HALF_ALONG / 2)
        case "left" | "right":
            is_there = x < anchor.x1 if relation == "left" else x > anchor.x2
            aside = 1 if in_row else _falling(down, _HALF_ASIDE) / 3
            return is_there * _falling(across, _HALF_ALONG * 2) * aside
        case "row":
            return in_row * _falling(across, _HALF_ALONG * 10)
    if in_row:
        return _falling(across, _HALF_ALONG * 4)
    if relation == "within":  # A heading stands over its section, at the left or in the middle.
        reach = _HALF_ALONG * (2 if x > anchor_x else 0.5)
        return (
            (0.6 if y > anchor_y else 0.1) * _falling(down, _HALF_ALONG) * _falling(across, reach)
        )
    return 0.6 * _falling(math.hypot(across, down), _HALF_ALONG / 3)


def in_reading_order(boxes: Sequence[Box]) -> list[int]:
    """Return the indexes of the boxes, row by row."""
    downwards = sorted(range(len(boxes)), key=lambda index: boxes[index].centre[1])
    rows = grouped(downwards, lambda first, index: boxes[index].centre[1] <= boxes[first].y2)
    return [index for row in rows for index in sorted(row, key=lambda index: boxes[index].x1)]


def _falling(distance: float, half: float) -> float:
    return half / (half + distance)
