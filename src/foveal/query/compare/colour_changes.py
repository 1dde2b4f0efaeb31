"""Measures changes of colour, from one button to the dimming of a whole page."""

import cv2
import numpy as np

from foveal.imaging.arrays import Mask, Pixels, channel_max, window
from foveal.query.compare.diff_regions import DiffRegion, group_regions
from foveal.query.compare.masks import count, dilate
from foveal.query.compare.pair import ImagePair

_WIDE = 40
"""In squares one line of text high: an area that may hold changes of its own."""
_SAMPLES = 50_000
_MAX_RESIDUAL = 6


def changed_colours(pair: ImagePair, region: DiffRegion) -> tuple[str, str, bool]:
    """Return a region's main colour before and after, and whether it is a fill, and so exact."""
    old, new = pair.old.pixels[window(region.source)], pair.new.pixels[window(region.box)]
    flat = region.mask & ~pair.edges(pair.old, region.source) & ~pair.edges(pair.new, region.box)
    is_a_fill = bool(flat.sum() > 0.15 * region.mask.sum())
    if not is_a_fill:
        # Thin strokes show their true colour only in their middle, where they differ most.
        distance = channel_max(cv2.absdiff(old, new))
        flat = region.mask & (distance >= 0.9 * distance[region.mask].max())
    both = np.hstack([old[flat], new[flat]])[:: 1 + int(flat.sum()) // _SAMPLES]
    bins = (both >> 4) @ (16 ** np.arange(6))
    values, counts = np.unique(bins, return_counts=True)
    usual = bytes(np.median(both[bins == values[counts.argmax()]], axis=0).astype(np.uint8))
    return f"#{usual[:3].hex()}", f"#{usual[3:].hex()}", is_a_fill


def regions_under_tint(pair: ImagePair, region: DiffRegion) -> list[DiffRegion] | None:
    """Return the other changes in a wide region that was tinted, or None if it was not."""
    if region.box.area < _WIDE * pair.text_height**2 or region.mask.mean() < 0.4:
        return None
    sides = (pair.old, region.source), (pair.new, region.box)
    old_edges, new_edges = (dilate(pair.edges(*side), 1) for side in sides)
    # Dimming halves contrast, so only what stood well above the noise can be missed.
    old_ink, new_ink = (pair.ink(s, b) & (s.gradient[window(b)] > 3 * pair.noise) for s, b in sides)
    lost, gained = old_ink & ~new_edges, new_ink & ~old_edges
    kept = count((old_ink | new_ink) & old_edges & new_edges & region.mask)
    if kept < max(min(count(lost), count(gained)), 2 * pair.text_height**2):
        return None
    old, new = (side.grey[window(box)] for side, box in sides)
    flat = ~old_edges & ~new_edges
    residual = np.maximum(
        _residual(old, new, region.mask & flat), _residual(new, old, region.mask & flat)
    )
    cores = ~dilate(~(flat & (residual > _MAX_RESIDUAL + pair.noise / 4)), 2)
    mask = np.zeros_like(pair.changed)
    mask[window(region.box)] = lost | gained | dilate(cores, 5)  # Out to the edges of the patch.
    return group_regions(
        pair, mask, region.box, region.shift, (region.old_lines, region.new_lines), True
    )


def _residual(given: Pixels, wanted: Pixels, where: Mask) -> Pixels:
    """Return how far each pixel is from what most pixels of its brightness became."""
    counts = cv2.calcHist([given, wanted], [0, 1], where.view(np.uint8), [256, 256], [0, 256] * 2)
    usual = counts.argmax(1).astype(np.uint8)
    is_known = counts.max(1) > 0
    return np.asarray(cv2.absdiff(usual[given], wanted) * is_known[given])
