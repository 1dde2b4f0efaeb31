"""Finds the proposals that lie in a crowd of shapes, as a scatter plot's points do."""

from collections.abc import Sequence
from itertools import compress

import cv2
import numpy as np

from foveal.extract.controls.proposals import Proposal
from foveal.imaging.arrays import square

_CELL, _CELLS = 4, 5  # A crowd is counted in a square of this many cells, each this many em wide.
_MOST_SHAPES = 75  # The toolbars of an office program have about half as many.


def without_crowds(proposals: Sequence[Proposal], em: float) -> list[Proposal]:
    """Return the proposals that have no more shapes around them than a toolbar has."""
    if len(proposals) <= _MOST_SHAPES:
        return list(proposals)
    xs, ys = (np.array([one.box.centre for one in proposals]) / (_CELL * em)).astype(int).T
    counts = np.zeros((ys.max() + 1, xs.max() + 1), np.float32)
    is_shape = np.array([not _holds_words(one, em) for one in proposals])
    np.add.at(counts, (ys, xs), is_shape & [not one.is_read for one in proposals])
    window = square(_CELLS)
    near = cv2.filter2D(counts, -1, window, borderType=cv2.BORDER_CONSTANT)
    # The rim of a crowd has only half as many neighbours, so it goes with the middle.
    most = cv2.dilate(near, window)
    is_crowded = (most > _MOST_SHAPES) & (near > _MOST_SHAPES / 3)
    return list(compress(proposals, ~(is_shape & is_crowded[ys, xs])))


def _holds_words(proposal: Proposal, em: float) -> bool:
    return bool(proposal.held) and proposal.box.width > max(2 * em, 1.5 * proposal.box.height)
