"""Finds the spatial relations between neighbouring boxes: above, left of, inside and overlaps."""

from collections.abc import Iterator, Sequence
from statistics import median

from foveal.geometry import covered, touching_pairs, within
from foveal.schema.base import NORM, Box, Corners
from foveal.schema.evidence import Observation, Predicate, Relation

_LEAST_GAP = 20
_INSIDE = 0.9
# The boxes of adjacent lines often graze each other, which tells nothing.
_OVERLAPPING = 0.3
_MOST_CELLS_A_SIDE = 200

Link = tuple[int, Predicate, int]


def relate(observations: Sequence[Observation]) -> list[Relation]:
    """Return the relations within one image: to nearest neighbours only, and without inverses."""
    placed = [(seen.id, seen.box, seen.pixel_box) for seen in _relatable(observations)]
    boxed = [(name, box, Box(*pixels)) for name, box, pixels in placed if box and pixels]
    if not boxed:
        return []
    names, boxes, pixel_boxes = zip(*boxed, strict=True)
    links = [
        *_overlap_links(pixel_boxes),
        *_adjacency_links(boxes, "above"),
        *_adjacency_links([(y1, x1, y2, x2) for x1, y1, x2, y2 in boxes], "left_of"),
    ]
    return [
        Relation(subject=names[subject], predicate=predicate, object=names[other])
        for subject, predicate, other in sorted(links)
    ]


def _relatable(observations: Sequence[Observation]) -> list[Observation]:
    """Return the observations that can have relations.

    A control stands for the text on it. Colours, changes and defects have no neighbours.
    """
    texts = [seen for seen in observations if seen.kind == "text"]
    labels = within(texts, [seen for seen in observations if seen.role])
    apart = "color", "change", "defect"
    return [s for s in observations if s.id not in labels and s.kind not in apart]


def _adjacency_links(boxes: Sequence[Corners], predicate: Predicate) -> Iterator[Link]:
    """Link each box to the nearest one above it.

    A downward sweep notes, for each unit of width, which box was last passed there.
    """
    skyline = [-1] * NORM
    for index in sorted(range(len(boxes)), key=lambda index: boxes[index][1]):
        left, top, right, _ = boxes[index]
        if over := set(skyline[left:right]) - {-1}:
            nearest = max(over, key=lambda other: (boxes[other][3], -other))
            if top - boxes[nearest][3] > _LEAST_GAP:
                yield nearest, predicate, index
        skyline[left:right] = [index] * (right - left)


def _overlap_links(boxes: Sequence[Box]) -> Iterator[Link]:
    """Link boxes that overlap, and each box to the smallest one that contains it."""
    extent = max(max(box.x2, box.y2) for box in boxes)
    cell = max(median(box.area for box in boxes) ** 0.5, extent / _MOST_CELLS_A_SIDE)
    containers: dict[int, list[int]] = {}
    for pair in touching_pairs(boxes, cell):
        small, large = sorted(pair, key=lambda index: boxes[index].area)
        share = covered(boxes[small], boxes[large])
        if share >= _INSIDE and boxes[small].area < boxes[large].area:
            containers.setdefault(small, []).append(large)
        elif share >= _OVERLAPPING:
            yield pair[0], "overlaps", pair[1]
    for inner, around in containers.items():
        yield inner, "inside", min(around, key=lambda index: boxes[index].area)
