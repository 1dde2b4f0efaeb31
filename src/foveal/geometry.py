"""Box arithmetic. No I/O."""

import math
from collections.abc import Iterable, Sequence
from itertools import product

from foveal.evidence import Box, Corners, Observation

_CELLS_A_SIDE = 40


def intersection(a: Box, b: Box) -> Box:
    """The shared part; its `area` is 0 where there is none."""
    return Box(max(a.x1, b.x1), max(a.y1, b.y1), min(a.x2, b.x2), min(a.y2, b.y2))


def enclosing(boxes: Iterable[Box]) -> Box:
    x1, y1, x2, y2 = zip(*boxes, strict=True)
    return Box(min(x1), min(y1), max(x2), max(y2))


def covered(inner: Box, outer: Box) -> float:
    """The share of `inner` that lies in `outer`."""
    return intersection(inner, outer).area / inner.area if inner.area else 0.0


def likeness(a: Box, b: Box) -> float:
    """Intersection over union: 1 for the same box, 0 for boxes apart."""
    shared = intersection(a, b).area
    return shared / (a.area + b.area - shared) if shared else 0.0


def grown(box: Box, margin: float) -> Box:
    """Larger by `margin` on every side; smaller, if it is negative."""
    return Box(box.x1 - margin, box.y1 - margin, box.x2 + margin, box.y2 + margin)


def clamp(box: Box, width: float, height: float) -> Box:
    xs = [min(max(x, 0), width) for x in (box.x1, box.x2)]
    ys = [min(max(y, 0), height) for y in (box.y1, box.y2)]
    return Box(xs[0], ys[0], xs[1], ys[1])


def whole_pixels(box: Box) -> Corners:
    """Round outwards, so that nothing inside is lost."""
    return math.floor(box.x1), math.floor(box.y1), math.ceil(box.x2), math.ceil(box.y2)


def project(box: Box, size: tuple[int, int], area: Box) -> Box:
    """Where a box in a picture of `size` lies, when that picture is stretched over `area`."""
    xs = [area.x1 + x * area.width / size[0] for x in (box.x1, box.x2)]
    ys = [area.y1 + y * area.height / size[1] for y in (box.y1, box.y2)]
    return Box(xs[0], ys[0], xs[1], ys[1])


def enclosed(inner: Sequence[Box], outer: Sequence[Box], share: float = 0.7) -> set[int]:
    """The indexes of the `inner` boxes that lie mostly in one of the `outer`."""
    boxes = [*inner, *outer]
    if not inner or not outer:
        return set()
    cell = max(max(box.x2, box.y2, 1) for box in boxes) / _CELLS_A_SIDE
    return {
        one
        for one, other in touching_pairs(boxes, cell)
        if one < len(inner) <= other and covered(boxes[one], boxes[other]) >= share
    }


def within(texts: Sequence[Observation], holders: Sequence[Observation]) -> set[str]:
    """The ids of the `texts` that lie in one of the `holders`, each in its own image."""
    found = set()
    for image_id in {seen.image_id for seen in holders}:
        inner, outer = (
            {s.id: Box(*s.pixel_box) for s in some if s.pixel_box and s.image_id == image_id}
            for some in (texts, holders)
        )
        ids = list(inner)
        found |= {ids[index] for index in enclosed(list(inner.values()), list(outer.values()))}
    return found


def touching_pairs(boxes: Sequence[Box], cell: float) -> list[tuple[int, int]]:
    """The indexes of the boxes that share some area. Only those in one grid cell are compared."""
    grid: dict[tuple[int, int], list[int]] = {}
    pairs = set()
    for index, box in enumerate(boxes):
        columns = range(int(box.x1 // cell), int(box.x2 // cell) + 1)
        rows = range(int(box.y1 // cell), int(box.y2 // cell) + 1)
        near = set()
        for place in product(columns, rows):
            near.update(grid.setdefault(place, []))
            grid[place].append(index)
        pairs |= {(other, index) for other in near if intersection(box, boxes[other]).area}
    return sorted(pairs)
