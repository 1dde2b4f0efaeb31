"""Erases the squared paper of an editor, whose cells pass for nodes and its rules for lines."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import morph, runs
from foveal.imaging.background import median_level
from foveal.page.scene import Scene

_PROBES, _THICKEST, _LEAST_CELLS = 31, 7, 5
_FAINTEST, _STRONGEST = 4, 60


def without_grid(scene: Scene) -> Scene:
    """Return the scene with any faint, evenly spaced rules painted over, if they run both ways."""
    is_dark = median_level(scene.grey[::8, ::8]) < 120
    columns = _rule_contrasts(scene.grey, is_dark)
    rows = None if columns is None else _rule_contrasts(scene.grey.T, is_dark)
    if columns is None or rows is None:
        return scene
    paper = morph(scene.pixels, cv2.MORPH_OPEN if is_dark else cv2.MORPH_CLOSE, *[_THICKEST] * 2)
    contrast = cv2.absdiff(scene.grey, cv2.cvtColor(paper, cv2.COLOR_RGB2GRAY))
    is_grid = contrast < 1.5 * (rows[:, None] + columns)
    plain = replace(scene)
    plain.pixels = np.where(is_grid[..., None], paper, scene.pixels)
    plain.grey = np.asarray(cv2.cvtColor(plain.pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    return plain


def _rule_contrasts(grey: NDArray[np.uint8], is_dark: bool) -> NDArray[np.float32] | None:
    """Return each column's contrast along most of its length, if that shows a grid."""
    profile = np.median(grey[:: len(grey) // _PROBES + 1], axis=0).astype(np.uint8)[None]
    contrasts = morph(profile, cv2.MORPH_TOPHAT if is_dark else cv2.MORPH_BLACKHAT, _THICKEST, 1)[0]
    contrasts[contrasts > _STRONGEST] = 0
    spacings = np.diff([start for start, _ in runs(contrasts >= _FAINTEST)])
    alike = (np.abs(spacings[:, None] - spacings) < 2).sum(1).max(initial=0)
    if alike < max(_LEAST_CELLS, len(spacings) / 2):
        return None
    return np.asarray(morph(contrasts[None], cv2.MORPH_DILATE, 3, 1)[0], np.float32)
