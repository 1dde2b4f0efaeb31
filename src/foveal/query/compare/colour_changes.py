"""Changes of colour, from one button to the dimming of a whole page."""

import cv2
import numpy as np

from foveal.imaging.arrays import Mask, Pixels, channel_max, window
from foveal.query.compare.diff_regions import Spot, gather
from foveal.query.compare.masks import count, spread
from foveal.query.compare.pair import Pair

_WIDE = 40
"""In squares one line of text high: an area that may hold changes of its own."""
_SAMPLES = 50_000
_MISFIT = 6


def colours(pair: Pair, spot: Spot) -> tuple[str, str, bool]:
    """The colour that most of a spot had and has, and whether that is a fill, and so exact."""
    old, new = pair.old.pixels[window(spot.source)], pair.new.pixels[window(spot.box)]
    flat = spot.mask & ~pair.edges(pair.old, spot.source) & ~pair.edges(pair.new, spot.box)
    is_a_fill = bool(flat.sum() > 0.15 * spot.mask.sum())
    if not is_a_fill:
        # Thin strokes show their true colour only in their middle, where they differ most.
        distance = channel_max(cv2.absdiff(old, new))
        flat = spot.mask & (distance >= 0.9 * distance[spot.mask].max())
    both = np.hstack([old[flat], new[flat]])[:: 1 + int(flat.sum()) // _SAMPLES]
    bins = (both >> 4) @ (16 ** np.arange(6))
    values, counts = np.unique(bins, return_counts=True)
    usual = bytes(np.median(both[bins == values[counts.argmax()]], axis=0).astype(np.uint8))
    return f"#{usual[:3].hex()}", f"#{usual[3:].hex()}", is_a_fill


def beneath_tint(pair: Pair, spot: Spot) -> list[Spot] | None:
    """If a wide area kept its content and changed its colours: what else changed in it."""
    if spot.box.area < _WIDE * pair.unit**2 or spot.mask.mean() < 0.4:
        return None
    sides = (pair.old, spot.source), (pair.new, spot.box)
    old_edges, new_edges = (spread(pair.edges(*side), 1) for side in sides)
    # Dimming halves contrast, so only what stood well above the noise can be missed.
    old_ink, new_ink = (pair.ink(s, b) & (s.relief[window(b)] > 3 * pair.noise) for s, b in sides)
    lost, gained = old_ink & ~new_edges, new_ink & ~old_edges
    kept = count((old_ink | new_ink) & old_edges & new_edges & spot.mask)
    if kept < max(min(count(lost), count(gained)), 2 * pair.unit**2):
        return None
    old, new = (side.grey[window(box)] for side, box in sides)
    flat = ~old_edges & ~new_edges
    misfit = np.maximum(_misfit(old, new, spot.mask & flat), _misfit(new, old, spot.mask & flat))
    cores = ~spread(~(flat & (misfit > _MISFIT + pair.noise / 4)), 2)
    mask = np.zeros_like(pair.changed)
    mask[window(spot.box)] = lost | gained | spread(cores, 5)  # Out to the edges of the patch.
    return gather(pair, mask, spot.box, spot.shift, (spot.old_lines, spot.new_lines), True)


def _misfit(given: Pixels, wanted: Pixels, where: Mask) -> Pixels:
    """How far each pixel is from what most pixels of its brightness became."""
    counts = cv2.calcHist([given, wanted], [0, 1], where.view(np.uint8), [256, 256], [0, 256] * 2)
    usual = counts.argmax(1).astype(np.uint8)
    is_known = counts.max(1) > 0
    return np.asarray(cv2.absdiff(usual[given], wanted) * is_known[given])
