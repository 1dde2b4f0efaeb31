"""Estimates the font and colour of specimens, with a small network."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foveal.extract.style.model_input import WIDTH, Floats, Specimen, view_of
from foveal.ocr.models import shipped_model
from foveal.schema.base import Checkpoint

_MODEL = Path(__file__).with_name("fonts.onnx")
_MOST_VIEWS, _BATCH = 4, 256


@dataclass(frozen=True)
class Estimates:
    """A row for each specimen. A spread is the error to expect."""

    log_size: Floats
    size_spread: Floats
    gain: Floats
    """By how much the colour stands out more than the strongest ink does."""
    colour: Floats
    colour_spread: Floats
    weight: Floats
    weight_spread: Floats
    baseline: Floats
    italic: Floats
    """A logit."""
    family: Floats
    """A logit for each of `FAMILIES`."""


def estimate(specimens: Sequence[Specimen], checkpoint: Checkpoint) -> Estimates:
    """Run the model on a few views of each specimen, of which there must be one at least."""
    starts = [_starts(one.strip.shape[1]) for one in specimens]
    views = [(one, start) for one, own in zip(specimens, starts, strict=True) for start in own]
    outputs = []
    for first in range(0, len(views), _BATCH):
        checkpoint()
        batch = views[first : first + _BATCH]
        inputs = {
            "views": np.stack([view_of(one.strip, start) for one, start in batch]),
            "features": np.stack([one.features for one, _ in batch]),
        }
        outputs += shipped_model(_MODEL).run(None, inputs)
    counts = np.array([len(own) for own in starts])
    said = np.add.reduceat(np.concatenate(outputs), counts.cumsum() - counts) / counts[:, None]
    log_ratio, log_gain, weight, descent = said[:, :4].T
    size_spread, gain_spread, weight_spread = np.exp(said[:, 4:7].T)
    heights, bottoms = np.array([(one.ink.height, one.ink.y2) for one in specimens]).T
    contrast = np.stack([one.peak for one in specimens]) * np.exp(log_gain)[:, None]
    return Estimates(
        log_size=np.log(heights) + log_ratio,
        size_spread=size_spread,
        gain=np.exp(log_gain),
        colour=(np.stack([one.fill for one in specimens]) + contrast).clip(0, 255),
        colour_spread=gain_spread * np.abs(contrast).max(1),
        weight=400 + 1000 * weight,
        weight_spread=1000 * weight_spread,
        baseline=bottoms - descent * heights,
        italic=said[:, 7],
        family=said[:, 8:],
    )


def _starts(width: int) -> list[int]:
    count = min(-(-width // WIDTH), _MOST_VIEWS)
    return [index * (width - WIDTH) // max(count - 1, 1) for index in range(count)]
