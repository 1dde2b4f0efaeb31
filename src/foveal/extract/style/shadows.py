"""Measures a box's shadow, as the CSS that would cast the most similar one."""

import math

import numpy as np

from foveal.extract.style.box_fit import SIDES, side_profile
from foveal.extract.style.model_input import LUMA, Floats
from foveal.imaging.arrays import Pixels
from foveal.schema.base import Box
from foveal.schema.design import Shadow

# In CSS pixels.
_REACH = 40
_OFFSETS, _BLURS = (0, 1, 2, 3, 4, 6, 8, 12, 16), (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
_DOWNWARDS = {"top": -1, "bottom": 1}
_FAINTEST = 0.015


def measure_shadow(pixels: Pixels, box: Box, unit: float) -> Shadow | None:
    """Fit a black shadow with a Gaussian blur to the darkening outside the four sides."""
    profiles = {side: side_profile(pixels, box, side, round(_REACH * unit), 0) for side in SIDES}
    shades = {side: _shade(one) for side, one in profiles.items() if one is not None}
    if not shades:
        return None
    seen = np.concatenate([*shades.values()])
    distances = np.concatenate([np.arange(len(one)) + 0.5 for one in shades.values()])
    ways = np.concatenate([[_DOWNWARDS.get(side, 0)] * len(one) for side, one in shades.items()])
    fits = []
    for offset in _OFFSETS:
        for blur in _BLURS:
            # The blur's standard deviation is half its radius; tanh stands in for its integral.
            beyond = (distances / unit - ways * offset) / (blur / 2)
            cast = 0.5 - 0.5 * np.tanh(math.sqrt(2 / math.pi) * beyond)
            opacity = min(cast @ seen / max(cast @ cast, 1e-6), 1)
            fits.append((float(((seen - opacity * cast) ** 2).sum()), offset, blur, opacity))
    _, offset, blur, opacity = min(fits)
    if opacity < _FAINTEST:
        return None
    return Shadow(offset=offset * unit, blur=blur * unit, opacity=round(float(opacity), 2))


def _shade(profile: Floats) -> Floats:
    """Return the share of light that is lost at each distance, as far as it keeps fading."""
    light = profile[-2::-1] @ LUMA
    is_other = (light < np.maximum.accumulate(light) - 2) | (np.diff(light, prepend=light[0]) > 40)
    light = light[: is_other.argmax() if is_other.any() else None]
    return np.asarray(1 - light / max(light.max(), 1))
