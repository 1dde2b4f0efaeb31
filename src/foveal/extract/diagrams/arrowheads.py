"""Classifies the end of a line as an arrowhead or a plain end, by template matching."""

import math
from functools import cache
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.binarize import BinarizedCrop, Points, disk, sample
from foveal.extract.diagrams.node_regions import ByteMask

HEAD_THRESHOLD = 0.6
"""The score from which an end is an arrowhead, whatever the other end scores."""
_LENGTHS = (6, 8, 10.5, 13.5, 17, 21, 26)
_SPREADS = (0.27, 0.37, 0.5, 0.68, 0.95)
"""Half a head's width over its length."""
_NARROWEST, _WIDEST = 2.2, 14
_TIPS = tuple(product(range(-16, 5, 2), range(-3, 4)))
# The patch that is examined, in half pixels, and where the line's end lies in it.
_SIZE, _ORIGIN = (116, 96), (36, 48)
_INK_WEIGHTS = np.clip((np.arange(256, dtype=np.float32) - 70) / 90, 0, 1)
_BARB = 3
_ONE_FLANK_WEIGHT = 0.75


def arrowhead_score(crop: BinarizedCrop, end: Points, heading: float) -> float:
    """Score from 0 to 1 how well two flanks that open backwards, and then stop, fit a line's end.

    Filled, hollow, notched and open heads all have those. Lines that merely meet go on.
    """
    cos, sin = -math.cos(heading) / 2, -math.sin(heading) / 2
    rotation = np.array([[cos, -sin], [sin, cos]])
    transform = np.column_stack([rotation, end - rotation @ _ORIGIN])
    soft_ink: ByteMask = cv2.warpAffine(
        crop.soft_ink, transform, _SIZE, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    )
    hidden = cv2.warpAffine(crop.node_ids, transform, _SIZE, flags=cv2.WARP_INVERSE_MAP) > 0
    return _match_templates(_INK_WEIGHTS.take(soft_ink).astype(np.float32, copy=False), hidden)


def _match_templates(patch: NDArray[np.float32], hidden: NDArray[np.bool_]) -> float:
    """Score the best templates on a patch whose line points left. A node covers `hidden`."""
    probes = _probes()
    # Few templates have ink under their barbs, and only those are looked at further.
    barbs = np.where(hidden, np.uint8(1), (patch > 0.5) * np.uint8(2)).take(probes[_BARB])
    probes = probes[:, :, barbs[0] * barbs[1] > 1]
    inked = patch.take(probes)
    flanks = inked[: _BARB + 1].mean(0) ** 2 * inked[_BARB]
    clear = (1 - 0.4 * inked[4:7].mean(0) - 0.6 * inked[7]) ** 2 * (1 - inked[8])
    # Another line often runs close by one side of a head.
    whole = flanks.min(0) * (0.55 * clear.max(0) + 0.45 * clear.min(0))
    # A head that comes in at a slant shows one flank, and has the other on the node's outline.
    half = (flanks * clear * hidden.take(probes[_BARB])[::-1]).max(0) * inked[9:, 0].min(0)
    return float(np.sort(np.maximum(whole, _ONE_FLANK_WEIGHT * half**1.5))[-2:].sum() / 2)


@cache
def _probes() -> NDArray[np.intp]:
    """Return the templates as indexes into a patch, by probe, side and template.

    Four probes lie on a flank, five on the background, and two on the line behind.
    """
    templates = []
    for length, spread in product(_LENGTHS, _SPREADS):
        width = length * spread
        if _NARROWEST <= width <= _WIDEST:
            margin = min(1.6 + length / 10, 3.2)
            flank = [(length * share, width * share) for share in (0.55, 0.7, 0.85, 1)]
            beside = [(back - spread * margin, out + margin) for back, out in flank[1:]]
            behind = length + 1.6 * margin
            beyond = [(behind, behind * spread), (behind, width - 0.5)]
            side = np.array([*flank, *beside, *beyond, (length + 2, 0), (length + 7, 0)])
            templates += [np.stack([side, side * (1, -1)], 1) + tip for tip in _TIPS]
    places = np.rint(2 * np.stack(templates, 2) + _ORIGIN).astype(np.intp)
    return np.asarray(places[..., 1] * _SIZE[0] + places[..., 0])


def widens_at_end(crop: BinarizedCrop, samples: Points) -> bool:
    """Return whether a line has clearly more ink at its end than along its length."""
    places = samples[np.linspace(0, len(samples) - min(3, len(samples)), 12).astype(int)]
    around = np.argwhere(disk(9)) - 9
    neighbourhoods = places[:, None] + around
    amounts = (
        (sample(crop.soft_ink, neighbourhoods) > 110)
        & (sample(crop.text_mask, neighbourhoods) == 0)
    ).sum(1)
    return bool(amounts[-1] > 1.25 * np.sort(amounts[:-1])[7])
