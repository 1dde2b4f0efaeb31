"""Connected components and contours of a binary mask."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import sized
from foveal.imaging.arrays import Mask, Pixels
from foveal.schema.base import Box

Contour = cv2.typing.MatLike
_LARGE_MASK = 30_000


class Components(NamedTuple):
    """A mask's components. Row `n` of `stats` and `centroids` is for the label `n + 1`."""

    labels: NDArray[np.int32]
    """Each pixel's component, counted from 1; 0 is the background."""
    stats: NDArray[np.int32]
    """A row of x, y, width, height and area in pixels for each component."""
    centroids: NDArray[np.float64]

    @property
    def boxes(self) -> list[Box]:
        return [sized(*row) for row in self.stats[:, :4].tolist()]

    @property
    def areas(self) -> NDArray[np.int32]:
        return self.stats[:, 4]


def connected_components(mask: Mask | Pixels, connectivity: Literal[4, 8] = 8) -> Components:
    """Label the groups of touching foreground pixels, and measure each."""
    mask = mask.view(np.uint8)
    if mask.size > _LARGE_MASK:
        count, labels = cv2.connectedComponents(mask, connectivity=connectivity)
        return _measured_by_runs(np.asarray(labels, np.int32), mask, count - 1)
    found: Any = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)
    return Components(found[1], found[2][1:], found[3][1:])


def _measured_by_runs(labels: NDArray[np.int32], mask: Pixels, count: int) -> Components:
    """Measure components from their horizontal runs, which is faster than pixel by pixel."""
    flags = np.asarray(cv2.copyMakeBorder(mask, 0, 0, 1, 1, cv2.BORDER_CONSTANT)).ravel() > 0
    ends = np.flatnonzero(flags[1:] != flags[:-1])
    ys, xs = np.divmod(ends[::2], mask.shape[1] + 2)
    lengths, owners = ends[1::2] - ends[::2], labels[ys, xs] - 1
    left, top = np.full((2, count), mask.size)
    right, bottom = np.zeros((2, count), int)
    np.minimum.at(left, owners, xs)
    np.minimum.at(top, owners, ys)
    np.maximum.at(right, owners, xs + lengths)
    np.maximum.at(bottom, owners, ys + 1)
    areas, *moments = (
        np.bincount(owners, lengths * place, count) for place in (1, xs + (lengths - 1) / 2, ys)
    )
    stats = np.stack([left, top, right - left, bottom - top, areas], 1).astype(np.int32)
    return Components(labels, stats, np.stack(moments, 1) / areas[:, None])


def label_components(mask: Mask | Pixels) -> NDArray[np.int32]:
    """Return only the labels of `connected_components`, which takes less time."""
    return np.asarray(cv2.connectedComponents(mask.view(np.uint8))[1], np.int32)


def find_contours(mask: Mask | Pixels, holes: bool = False) -> Sequence[Contour]:
    """Return the outermost contours, or with `holes` every contour, nested ones included."""
    mode = cv2.RETR_LIST if holes else cv2.RETR_EXTERNAL
    return cv2.findContours(mask.view(np.uint8), mode, cv2.CHAIN_APPROX_SIMPLE)[0]


def contours_with_holes(mask: Mask | Pixels) -> list[tuple[Contour, list[Contour]]]:
    """Return the outer contour of each component that has holes, with those of its holes."""
    contours, links = cv2.findContours(mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes: dict[int, list[Contour]] = {}
    for hole, parent in enumerate(links[0, :, 3].tolist() if contours else []):
        if parent >= 0:
            holes.setdefault(parent, []).append(contours[hole])
    return [(contours[parent], own) for parent, own in holes.items()]


def bounding_box(shape: Contour) -> Box:
    """Return the tight box of a contour, or of the foreground of a mask of bytes."""
    return sized(*cv2.boundingRect(shape))
