"""Makes the flaw model's input from a line of text. Training makes its samples with this too."""

from typing import Literal, get_args

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels
from foveal.imaging.background import grey_contrast

Flaw = Literal["none", "overlap", "top", "bottom", "end"]
"""What the model says of a column of a strip. The last three are the side that is cut off."""
FLAWS: tuple[Flaw, ...] = get_args(Flaw)
HEIGHT = 24
STRIDE = 4
"""The strip's pixels to one of the model's columns."""
_FAINTEST = 12


def to_strip(grey: Pixels) -> NDArray[np.float32]:
    """Return a line's patch at the model's height, with its background 0 and its ink about 1."""
    contrast = grey_contrast(grey)
    height, width = grey.shape
    middle = contrast[height // 4 : height - height // 4]
    size = max(round(width * HEIGHT / height), STRIDE), HEIGHT
    method = cv2.INTER_AREA if height > HEIGHT else cv2.INTER_LINEAR
    strip = cv2.resize(contrast, size, interpolation=method).astype(np.float32)
    return np.minimum(strip / max(int(middle.max()), _FAINTEST), 1.5)
