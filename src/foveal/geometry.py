"""Box arithmetic. No I/O."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from foveal.schema.base import Box, Corners
from foveal.schema.evidence import Observation

_CELLS_A_SIDE = 40
_MOSTLY = 0.7


def sized(x: float, y: float, width: float, height: float) -> Box:
    """Return the box with this top left corner and size, as OpenCV gives them."""
    return Box(x, y, x + width, y + height)


def intersection(a: Box, b: Box) -> Box:
    """Return the shared part; its `area` is 0 where there is none."""
    return Box(max(a.x1, b.x1), max(a.y1, b.y1), min(a.x2, b.x2), min(a.y2, b.y2))


def enclosing(boxes: Iterable[Box]) -> Box:
    """Return the smallest box that contains all the boxes."""
    x1, y1, x2, y2 = zip(*boxes, strict=True)
    return Box(min(x1), min(y1), max(x2), max(y2))


def covered(inner: Box, outer: Box) -> float:
    """Return the share of `inner` that lies in `outer`."""
    return intersection(inner, outer).area / inner.area if inner.area else 0.0


def iou(a: Box, b: Box) -> float:
    """Return the intersection over union (IoU): 1 for the same box, 0 for boxes apart."""
    shared = intersection(a, b).area
    return shared / (a.area + b.area - shared) if shared else 0.0


def grown(box: Box, margin: float) -> Box:
    """Return the box larger by `margin` on every side; smaller, if it is negative."""
    return Box(box.x1 - margin, box.y1 - margin, box.x2 + margin, box.y2 + margin)


def scaled(box: Box, factor: float) -> Box:
    return Box(*(side * factor for side in box))


def swapped(box: Box) -> Box:
    """Return the box with x and y exchanged."""
    return Box(box.y1, box.x1, box.y2, box.x2)


def moved(box: Box, across: float, down: float) -> Box:
    return Box(box.x1 + across, box.y1 + down, box.x2 + across, box.y2 + down)


def holds(box: Box, x: float, y: float) -> bool:
    """Whether the point lies in the box or on its edge."""
    return box.x1 <= x <= box.x2 and box.y1 <= y <= box.y2


def distance(box: Box, x: float, y: float) -> float:
    """Return the distance from a point to the box; 0 inside it."""
    return math.hypot(max(box.x1 - x, x - box.x2, 0), max(box.y1 - y, y - box.y2, 0))


def gap(a: Box, b: Box) -> float:
    """Return the space between two boxes, across or down, whichever is more; 0 where they meet."""
    return max(a.x1 - b.x2, b.x1 - a.x2, a.y1 - b.y2, b.y1 - a.y2, 0)


def are_level(a: Box, b: Box) -> bool:
    """Whether two boxes stand on one row."""
    return min(a.y2, b.y2) - max(a.y1, b.y1) > min(a.height, b.height) / 2


def clamp(box: Box, width: float, height: float) -> Box:
    """Return the box clipped to an image of this size."""
    xs = [min(max(x, 0), width) for x in (box.x1, box.x2)]
    ys = [min(max(y, 0), height) for y in (box.y1, box.y2)]
    return Box(xs[0], ys[0], xs[1], ys[1])


def whole_pixels(box: Box) -> Corners:
    """Round a box outwards to whole pixels, so that nothing inside is lost."""
    return math.floor(box.x1), math.floor(box.y1), math.ceil(box.x2), math.ceil(box.y2)


def project(box: Box, size: tuple[int, int], area: Box) -> Box:
    """Map a box from a picture of `size` to `area`, over which that picture is stretched."""
    xs = [area.x1 + x * area.width / size[0] for x in (box.x1, box.x2)]
    ys = [area.y1 + y * area.height / size[1] for y in (box.y1, box.y2)]
    return Box(xs[0], ys[0], xs[1], ys[1])


def within(texts: Sequence[Observation], holders: Sequence[Observation]) -> set[str]:
    """Return the ids of the `texts` that lie mostly in one of the `holders` of the same image."""
    boxed = [(seen.image_id, Box(*seen.pixel_box)) for seen in holders if seen.pixel_box]
    cell = max((max(box.x2, box.y2, 1) for _, box in boxed), default=1) / _CELLS_A_SIDE
    grid: dict[tuple[str, int, int], list[Box]] = defaultdict(list)
    for image_id, box in boxed:
        for column, row in _grid_cells(box, cell):
            grid[image_id, column, row].append(box)

    def is_held(image_id: str, box: Box) -> bool:
        # Whatever holds most of a box holds its centre.
        column, row = (int(at // cell) for at in box.centre)
        return any(covered(box, one) >= _MOSTLY for one in grid.get((image_id, column, row), ()))

    return {s.id for s in texts if s.pixel_box and is_held(s.image_id, Box(*s.pixel_box))}


def touching_pairs(boxes: Sequence[Box], cell: float) -> list[tuple[int, int]]:
    """Return the index pairs of the boxes that overlap.

    Only boxes that share a grid cell of side `cell` are compared.
    """
    grid: dict[tuple[int, int], list[int]] = {}
    pairs = set()
    for index, box in enumerate(boxes):
        near = set()
        for place in _grid_cells(box, cell):
            near.update(grid.setdefault(place, []))
            grid[place].append(index)
        pairs |= {(other, index) for other in near if intersection(box, boxes[other]).area}
    return sorted(pairs)


def _grid_cells(box: Box, cell: float) -> Iterable[tuple[int, int]]:
    columns = range(int(box.x1 // cell), int(box.x2 // cell) + 1)
    return product(columns, range(int(box.y1 // cell), int(box.y2 // cell) + 1))


def linked(boxes: Sequence[Box], cell: float) -> list[list[int]]:
    """Group the indexes of the boxes into connected components, joined by overlaps."""
    parents = list(range(len(boxes)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = index = parents[parents[index]]
        return index

    for first, second in touching_pairs(boxes, cell):
        parents[root(second)] = root(first)
    groups = defaultdict(list)
    for index in range(len(boxes)):
        groups[root(index)].append(index)
    return list(groups.values())
