"""Runs the icon model over boxes, and gives a name only where it is sure."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels
from foveal.ocr.models import shipped_model
from foveal.page.icon_names.glyph_input import glyph_input, is_disc
from foveal.page.icon_names.vocabulary import NO_ICON, OTHER
from foveal.schema.base import Box

SURE = 0.7
"""The least probability for a name. `training.icon_model.calibrate` shows what it buys."""

_LEAST_GUESS, _MOST_GUESSES = 0.03, 4
_BATCH = 64


class Naming(NamedTuple):
    name: str
    """Empty where the model is unsure."""
    guesses: tuple[tuple[str, float], ...]
    """The likeliest names with their probabilities, best first."""
    no_icon: float
    """The probability that the box holds letters, or a scrap of something larger."""


def name_icons(rgb: Pixels, boxes: Sequence[Box]) -> list[Naming]:
    """Name the icon in each box, which may be loose and may take in a disc or button behind it."""
    namings: list[Naming] = []
    for start in range(0, len(boxes), _BATCH):
        glyphs = np.stack([glyph_input(rgb, box) for box in boxes[start : start + _BATCH]])
        (rows,) = _model().run(None, {"glyphs": glyphs})
        namings.extend(map(_naming, glyphs, rows))
    return namings


@functools.cache
def classes() -> tuple[str, ...]:
    """Return the model's classes: `OTHER`, `NO_ICON`, and the names."""
    return tuple(_model().get_modelmeta().custom_metadata_map["alphabet"].split("\n"))


def _naming(glyph: Pixels, probabilities: NDArray[np.float32]) -> Naming:
    if not glyph.any():
        return Naming("", (), 1.0)
    if is_disc(glyph):  # The model doubts a large one, since it learned to look past discs.
        return Naming("dot", (("dot", 1.0),), 0.0)
    likeliest = np.argsort(-probabilities)[:_MOST_GUESSES]
    guesses = {
        classes()[index]: round(float(probabilities[index]), 2)
        for index in likeliest
        if probabilities[index] >= _LEAST_GUESS and classes()[index] not in (OTHER, NO_ICON)
    }
    name = next((name for name, probability in guesses.items() if probability >= SURE), "")
    return Naming(name, tuple(guesses.items()), float(probabilities[classes().index(NO_ICON)]))


def _model() -> Any:
    return shipped_model(Path(__file__).with_name("icons.onnx"))
