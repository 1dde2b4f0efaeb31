"""Finds how far lines have scrolled between two frames, without reading them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import enclosing, moved
from foveal.imaging.arrays import Pixels, window
from foveal.query.timeline.masks import difference
from foveal.schema.base import Box

LEAST_LINES_SCROLLED = 2
_PROFILE_COLUMNS = 160
_SHIFTS_TRIED = 8


def find_shift(before: Pixels, after: Pixels, regions: Sequence[Box], lines: Sequence[Box]) -> int:
    """Return by how many pixels most of the `lines` have moved down, or 0."""
    if len(lines) < LEAST_LINES_SCROLLED:
        return 0

    def kept(shift: int) -> list[float]:
        return [box.width for box in lines if is_unchanged(before, after, box, shift)]

    area = window(enclosing(regions))
    best = max(_likely_shifts(before[area], after[area]), key=lambda one: sum(kept(one)), default=0)
    return best if len(kept(best)) >= LEAST_LINES_SCROLLED else 0


def is_unchanged(before: Pixels, after: Pixels, box: Box, shift: int = 0) -> bool:
    """Whether what was in the box now stands `shift` pixels lower."""
    old, new = before[window(box)], after[window(moved(box, 0, shift))]
    return bool(old.size) and old.shape == new.shape and not difference(old, new).any()


def unexplained(before: Pixels, after: Pixels, shift: int) -> Pixels:
    """Return the `difference` that is left when the whole of `before` is shifted."""
    mask = difference(np.roll(before, shift, axis=0), after)
    mask[slice(0, shift) if shift > 0 else slice(shift, None)] = 255
    return mask


def _likely_shifts(before: Pixels, after: Pixels) -> list[int]:
    """Return the highest peaks of the cross-correlation of the rows."""
    length = 2 * len(before)
    old, new = (np.fft.rfft(_profile(one), length, axis=0) for one in (before, after))
    scores = np.fft.irfft((new * old.conj()).sum(axis=1), length)
    peaks = np.flatnonzero((scores > np.roll(scores, 1)) & (scores >= np.roll(scores, -1)))
    best = peaks[np.argsort(-scores[peaks])[:_SHIFTS_TRIED]].tolist()
    return [peak if peak < length / 2 else peak - length for peak in best if peak]


def _profile(grey: Pixels) -> NDArray[np.float32]:
    narrow = cv2.resize(grey, (_PROFILE_COLUMNS, len(grey)), interpolation=cv2.INTER_AREA)
    return np.diff(narrow.astype(np.float32), axis=0, prepend=narrow[:1])
