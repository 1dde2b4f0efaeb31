"""Finds the commonest colour in a line of code, whose tokens have several."""

import re

import numpy as np

from foveal.extract.style.model_input import LUMA, Floats, Specimen
from foveal.imaging.arrays import Pixels, window

_TOKEN = re.compile(r"\w+|[^\w\s]+")
_SAME = 32
"""In levels of a channel."""
_PEAK = 0.97


def main_colour(pixels: Pixels, specimen: Specimen, text: str, gain: float) -> Floats | None:
    """Return the colour of most characters, or None if the line has one colour."""
    patch = pixels[window(specimen.ink)] - specimen.fill
    pitch = patch.shape[1] / (len(text) - 0.2)
    parts = [
        (patch[:, max(round((start - 0.1) * pitch), 0) : round((stop - 0.1) * pitch)], stop - start)
        for start, stop in (token.span() for token in _TOKEN.finditer(text))
    ]
    parts = [(part.reshape(-1, 3), length) for part, length in parts if part.size]
    if len(parts) < 2:
        return None
    peaks = np.array([_peak(part) for part, _ in parts])
    is_like = np.abs(peaks[:, None] - peaks).max(2) <= _SAME
    lengths = np.array([length for _, length in parts])
    # A long token's colour is the surer, so it wins a tie.
    chosen = is_like[(is_like @ lengths + lengths / 4).argmax()]
    if chosen.all():
        return None
    main = np.concatenate([part for (part, _), is_in in zip(parts, chosen, strict=True) if is_in])
    return np.asarray((specimen.fill + gain * _peak(main)).clip(0, 255))


def _peak(shifts: Floats) -> Floats:
    """Return the hue of the mean, at the strength of the strongest ink."""
    mean = shifts.sum(0)
    signal = shifts @ LUMA * np.sign(mean @ LUMA)
    inked = np.sort(signal[signal >= 0.35 * signal.max()]) if signal.max() > 0 else signal
    return np.asarray(mean * inked[int(_PEAK * len(inked))] / max(abs(mean @ LUMA), 1))
