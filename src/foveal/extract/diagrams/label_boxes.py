"""Joins the two halves of a line whose label stands in a box, and so passed for a node."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np

from foveal.extract.diagrams.crop import LINE_HEIGHT
from foveal.extract.diagrams.edge_selection import Connector, orient
from foveal.extract.diagrams.labels import TextBlock
from foveal.extract.diagrams.markers import CARDINALITIES, HEAD_THRESHOLD
from foveal.extract.diagrams.path_search import PathEnd, StrokePath

_PADDING = 0.8
"""The most room above and below a label in its box, in line heights."""
_SMALLER = 0.8
"""Where no arrowhead tells, a label's box is at most this high against the usual node."""


def splice_label_boxes(
    nodes: Sequence[TextBlock], connectors: Sequence[Connector]
) -> tuple[list[Connector], dict[Connector, int]]:
    """Return the connectors, and for each that was joined the index of its label's box."""
    connectors, labelled = list(connectors), dict[Connector, int]()
    linked = {node for one in connectors for node in (one.source, one.target) if node < len(nodes)}
    for index in sorted(linked, key=lambda index: nodes[index].box.area):
        halves = [one for one in connectors if index in (one.source, one.target)]
        if len(halves) != 2 or any(one in labelled or one.source == one.target for one in halves):
            continue
        first, second = (_towards(one.path, index) for one in halves)
        others = [nodes[other].box.height for other in linked - {index, *labelled.values()}]
        is_small = nodes[index].box.height < _SMALLER * median(others or [0])
        # A node that is the source of two arrows has two plain ends as well.
        is_one_arrow = sorted(one.heads for one in halves) == [0, 1]
        is_tight = nodes[index].box.height < (len(nodes[index].lines) + _PADDING) * LINE_HEIGHT
        if _goes_through(first.ends[1], second.ends[1]) and (
            is_small or (is_one_arrow and is_tight)
        ):
            vertices = np.concatenate([first.vertices, second.vertices[::-1]])
            cost = max(first.cost, second.cost)
            joined = orient(StrokePath((first.ends[0], second.ends[0]), vertices, cost))
            connectors = [one for one in connectors if one not in halves] + [joined]
            labelled[joined] = index
    return connectors, labelled


def _towards(path: StrokePath, node: int) -> StrokePath:
    if path.ends[1].endpoint.node == node:
        return path
    return StrokePath((path.ends[1], path.ends[0]), path.vertices[::-1], path.cost)


def _goes_through(one: PathEnd, other: PathEnd) -> bool:
    # On a short line, the cardinality at the far end is in view too.
    is_plain = all(
        end.ending.marker in ("plain", *CARDINALITIES) and end.ending.head < HEAD_THRESHOLD
        for end in (one, other)
    )
    return is_plain and math.cos(one.heading - other.heading) < -0.3
