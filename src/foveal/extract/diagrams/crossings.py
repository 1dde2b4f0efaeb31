"""Tells whether a traced path changes from one line to another where the two cross."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np

from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop, Points, sample
from foveal.extract.diagrams.edge_selection import Connector

_SHORTEST_LEG, _LEAST_SINE = 0.6 * LINE_HEIGHT, 0.5
_AHEAD = np.arange(8, 6 * LINE_HEIGHT, 2)[:, None]
_PROBES, _ASIDE = 12, np.arange(-3, 4)[:, None, None]


def turns_off(crop: BinarizedCrop, connector: Connector, others: Sequence[Connector]) -> bool:
    """Return whether it turns at a crossing, though its own line goes on to something else.

    At a fork, both lines that go on are connectors of one of its nodes.
    """

    def is_branch(ray: Points, node: int) -> bool:
        own = [one.path.samples for one in others if node in (one.source, one.target)]
        return bool(np.linalg.norm(np.concatenate(own) - ray[-1], axis=1).min() < LINE_HEIGHT / 4)

    nodes = connector.source, connector.target
    for corner, before, after in _corners(connector.vertices):
        ahead, behind = _continuation(crop, corner, before), _continuation(crop, corner, -after)
        if ahead is None or behind is None:
            continue
        if not any(is_branch(ahead, node) and is_branch(behind, node) for node in nodes):
            return True
    return False


def _corners(vertices: Points) -> Iterator[tuple[Points, Points, Points]]:
    """Yield where the straight legs of a path meet, with the direction of each leg."""
    points = cv2.approxPolyDP(vertices.astype(np.float32), 3, False)[:, 0].astype(float)
    steps = np.diff(points, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    for first, second in pairwise(np.flatnonzero(lengths > _SHORTEST_LEG)):
        before, after = steps[first] / lengths[first], steps[second] / lengths[second]
        if abs(sine := np.linalg.det([before, after])) > _LEAST_SINE:
            reach = np.linalg.det([points[second] - points[first], after]) / sine
            yield points[first] + reach * before, before, after


def _continuation(crop: BinarizedCrop, start: Points, direction: Points) -> Points | None:
    """Return the first points of a ray that no label hides, if a line runs along them."""
    ray = start + _AHEAD * direction
    ray = ray[sample(crop.text_mask, ray) == 0][:_PROBES]
    inked = sample(crop.ink, ray + _ASIDE * direction[::-1] * (1, -1)).any(0)
    return ray if inked.sum() >= 0.9 * _PROBES else None
