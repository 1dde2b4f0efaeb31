"""Corrects a text's colour where the mean misleads: in a JPEG, and in code of several colours."""

import re

import cv2
import numpy as np

from foveal.extract.style.model_input import LUMA, Floats, Specimen
from foveal.geometry import grown
from foveal.imaging.arrays import Mask, Pixels, window

_TOKEN = re.compile(r"\w+|[^\w\s]+")
_SAME = 28
"""In levels of a channel."""
_WEAKEST_WORD, _WEAKEST_SIGN = 0.9, 0.6
"""Of a colour's strength: thin signs fall further short of it than words do."""
_PEAK, _INK = 0.97, 0.35
_MARGIN = 5
_BLURS = 0.6, 1.1, 1.7, 2.6
"""In pixels: how far JPEG may have spread the chroma."""


def corrected_colour(
    pixels: Pixels, specimen: Specimen, code: str, gain: float, lossy: bool
) -> Floats:
    """Return the colour of most characters. `code` is the text, if it is monospaced."""
    rows, columns = window(grown(specimen.ink, _MARGIN))
    patch = pixels[rows, columns] - specimen.fill
    left, right = (int(x) - columns.start for x in (specimen.ink.x1, specimen.ink.x2))
    top, bottom = (int(y) - rows.start for y in (specimen.ink.y1, specimen.ink.y2))
    peak, own = specimen.peak, np.ones(patch.shape[1], bool)
    if (main := _main_columns(patch[top:bottom, left:right], code)) is not None:
        own = np.pad(main, (left, patch.shape[1] - right))
        peak = _peak(patch[top:bottom, own])
    if lossy and abs(peak @ LUMA) > _SAME:
        peak = peak @ LUMA * _hue(pixels[rows, columns], patch, own, (top, bottom, left, right))
    return np.asarray((specimen.fill + gain * peak).clip(0, 255))


def _main_columns(patch: Floats, code: str) -> Mask | None:
    """Return the columns of the tokens that have the commonest colour, or None if all do."""
    pitch = patch.shape[1] / (len(code) - 0.2)
    tokens = [
        (token[0], slice(*(max(round((end - 0.1) * pitch), 0) for end in token.span())))
        for token in _TOKEN.finditer(code)
    ]
    tokens = [(text, span) for text, span in tokens if patch[:, span].size]
    if len(tokens) < 2:
        return None
    peaks = np.array([_peak(patch[:, span]) for _, span in tokens])
    lengths = np.array([len(text) for text, _ in tokens])
    weakest = [
        _WEAKEST_WORD if text[2:] and text[0].isalnum() else _WEAKEST_SIGN for text, _ in tokens
    ]
    shares = (peaks @ peaks.T / (peaks**2).sum(1, keepdims=True).clip(1)).clip(weakest, 1.08)
    is_like = np.abs(shares[..., None] * peaks[:, None] - peaks).max(2) <= _SAME
    # A long token's colour is the surer, so it wins a tie.
    chosen = is_like[(is_like @ lengths + lengths / 4).argmax()]
    if chosen.all():
        return None
    columns = np.zeros(patch.shape[1], bool)
    for (_, span), is_chosen in zip(tokens, chosen, strict=True):
        columns[span] = is_chosen
    return columns


def _peak(patch: Floats) -> Floats:
    """Return the hue of the mean, at the strength of the strongest ink."""
    mean = patch.sum((0, 1))
    signal = patch.reshape(-1, 3) @ LUMA * np.sign(mean @ LUMA)
    inked = np.sort(signal[signal >= _INK * signal.max()]) if signal.max() > 0 else signal
    return np.asarray(mean * inked[int(_PEAK * len(inked))] / max(abs(mean @ LUMA), 1))


def _hue(raw: Pixels, patch: Floats, columns: Mask, ink: tuple[int, int, int, int]) -> Floats:
    """Return each channel's shift for one level of luma, by fitting chroma to blurred luma.

    Chroma that spreads onto white or black is clipped, so those pixels are left out.
    """
    top, bottom, left, right = ink
    luma = patch @ LUMA
    chroma, letters = patch - luma[..., None], np.zeros_like(luma)
    inside = slice(max(top - 1, 0), bottom + 1), slice(max(left - 1, 0), right + 1)
    letters[inside] = luma[inside]
    is_clipped = ((raw == 255) | (raw == 0)).any(2) & (np.abs(luma) < 0.5 * np.abs(letters).max())
    usable = ~is_clipped & columns & (np.abs(luma - letters) < _SAME / 2)
    fits = []
    for blur in _BLURS:
        spread = cv2.GaussianBlur(letters, (0, 0), blur)[usable]
        slope = spread @ chroma[usable] / max(spread @ spread, 1)
        fits.append((float(((chroma[usable] - spread[:, None] * slope) ** 2).sum()), blur, slope))
    return np.asarray(1 + min(fits)[2])
