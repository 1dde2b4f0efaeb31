"""Names the colours of a patch in everyday words."""

import cv2
import numpy as np

from foveal.imaging.arrays import Pixels
from foveal.schema.elements import ColourName

# In degrees. They overlap, as people's names for a shade do.
_HUES: dict[ColourName, tuple[int, int]] = {
    "red": (340, 380),
    "orange": (15, 48),
    "brown": (10, 48),
    "yellow": (40, 70),
    "green": (70, 180),
    "teal": (160, 200),
    "blue": (180, 260),
    "purple": (250, 315),
    "pink": (300, 355),
}
_GREYS: dict[ColourName, tuple[int, int]] = {
    "black": (0, 64),
    "grey": (51, 242),
    "white": (224, 255),
}
_LEAST_CHROMA = 39
_LEAST_HUE_SHARE, _LEAST_GREY_SHARE = 0.1, 0.5
_SAMPLES_A_SIDE = 24

_DEGREES, _LEVELS = np.arange(256) * 2, np.arange(256)
# Which bins of the hue and lightness histograms each name takes in.
_HUE_BINS = np.array([(_DEGREES - low) % 360 <= high - low for low, high in _HUES.values()], int)
_GREY_BINS = np.array([(low <= _LEVELS) & (high >= _LEVELS) for low, high in _GREYS.values()], int)


def name_colours(patch: Pixels) -> tuple[ColourName, ...]:
    """Return the hues that show in a patch as ink or fill, and a grey if it covers most of it."""
    down, across = (max(side // _SAMPLES_A_SIDE, 1) for side in patch.shape[:2])
    sample = np.ascontiguousarray(patch[::down, ::across])
    if not sample.size:
        return ()
    hue, saturation, value = cv2.split(cv2.cvtColor(sample, cv2.COLOR_RGB2HSV))
    chroma = np.asarray(cv2.multiply(saturation, value, scale=1 / 255))
    is_grey = chroma < _LEAST_CHROMA
    hues = _HUE_BINS @ np.bincount(hue[~is_grey], minlength=256)
    greys = _GREY_BINS @ np.bincount((value - chroma // 2)[is_grey], minlength=256)
    shown = [*(hues > _LEAST_HUE_SHARE * hue.size), *(greys > _LEAST_GREY_SHARE * hue.size)]
    return tuple(name for name, is_shown in zip([*_HUES, *_GREYS], shown, strict=True) if is_shown)
