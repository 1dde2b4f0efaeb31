"""Describes phrases to the state model: each by itself, and against its neighbours."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import grown
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.background import colour_contrast
from foveal.page.marks.neighbours import (
    DOWN,
    LEFT,
    NONE,
    RIGHT,
    UP,
    Floats,
    Indexes,
    link_neighbours,
)
from foveal.page.marks.surroundings import loudness, sample_surroundings
from foveal.page.marks.words import Phrase
from foveal.schema.base import Checkpoint, MarkName

STATES: tuple[MarkName, ...] = ("selected", "disabled")
"""What the model's outputs stand for."""
_CHUNK, _MOST_PEERS = 512, 96
_LIKE_INK, _LIKE_FILL = 18, 4


class PhraseGraph(NamedTuple):
    features: Floats
    """A row for each phrase."""
    links: Indexes
    """The rows of the phrases to its left, to its right, above it and below it, or `NONE`."""


class _Styles(NamedTuple):
    boxes: Floats
    fills: NDArray[np.int16]
    inks: NDArray[np.int16]
    contrasts: Floats
    weights: Floats


def describe(pixels: Pixels, phrases: Sequence[Phrase], checkpoint: Checkpoint) -> PhraseGraph:
    """Return the model's input for phrases that are sorted by the height of their middles."""
    pixels = np.ascontiguousarray(pixels)
    styles = _Styles(
        np.array([phrase.box for phrase in phrases], np.float32),
        np.array([phrase.fill for phrase in phrases], np.int16),
        np.array([phrase.ink for phrase in phrases], np.int16),
        np.array([phrase.contrast + 8 for phrase in phrases], np.float32),
        np.array([_stroke_width(pixels, phrase) for phrase in phrases], np.float32),
    )
    links = link_neighbours(styles.boxes, np.array([len(phrase.text) < 2 for phrase in phrases]))
    fills, around = styles.fills.astype(np.uint8), []
    for start in range(0, len(phrases), _CHUNK):
        checkpoint()
        around.append(
            sample_surroundings(pixels, styles.boxes, fills, links, slice(start, start + _CHUNK))
        )
    spelling = np.array([_spelling(phrase) for phrase in phrases], np.float32)
    parts = [spelling, _looks(styles, pixels), _comparisons(styles, links), np.vstack(around)]
    return PhraseGraph(np.hstack(parts, dtype=np.float32), links)


def _stroke_width(pixels: Pixels, phrase: Phrase) -> float:
    """Return the mean width of a phrase's strokes in pixels: their area over their outline."""
    box = grown(phrase.ink_box, 1)
    area = pixels[window(box._replace(x2=min(box.x2, box.x1 + 12 * phrase.height)))]
    if min(area.shape[:2]) < 2:
        return 1
    ink = colour_contrast(area, phrase.fill)
    outline = cv2.norm(ink[1:], ink[:-1], cv2.NORM_L1) + cv2.norm(
        ink[:, 1:], ink[:, :-1], cv2.NORM_L1
    )
    return (2 * cv2.norm(ink, cv2.NORM_L1) + 1) / (outline + 1)


def _spelling(phrase: Phrase) -> list[float]:
    """Return what kind of text it is. No word is looked at, so any language will do."""
    text, count = phrase.text, len(phrase.text)
    letters, digits = sum(map(str.isalpha, text)), sum(map(str.isdigit, text))
    first = next((one for one in text if one.isalnum()), "")
    return [
        letters / count,
        digits / count,
        (count - letters - digits - text.count(" ")) / count,
        count == 1,
        first.islower(),
        text.isupper(),
        text[-1] in ":：",
        text[-1] in ".。,",
        math.log(len(phrase.words)) / 2,
        phrase.line.is_monospaced,
    ]


def _looks(styles: _Styles, pixels: Pixels) -> Floats:
    """Return each phrase's size, place and colours, and how rare those are in the page."""
    x1, y1, x2, y2 = styles.boxes.T
    heights, peers = y2 - y1, slice(None, None, len(x1) // _MOST_PEERS + 1)
    margins = [x1, y1, pixels.shape[1] - x2, pixels.shape[0] - y2]
    like_ink = _distance(styles.inks[:, None], styles.inks[peers]) < _LIKE_INK
    like_fill = _distance(styles.fills[:, None], styles.fills[peers]) < _LIKE_FILL
    columns = [
        np.log((x2 - x1) / heights) / 2,
        np.log(heights / np.median(heights)) * 2,
        np.log(styles.weights / np.median(styles.weights)) * 3,
        np.log(styles.contrasts / np.percentile(styles.contrasts, 75)) * 2,
        styles.contrasts / 128,
        *(np.minimum(margin / heights, 8) / 8 for margin in margins),
        *(np.log1p(like.sum(1)) / 3 for like in (like_ink, like_fill)),
        *(like.mean(1) for like in (like_ink, like_fill)),
    ]
    for colours in (styles.fills, styles.inks):
        red, green, blue = colours.T / 255
        axes = (red - green, (red + green) / 2 - blue)
        columns += [
            green,
            np.sqrt(np.ptp(colours, axis=1) / 255),
            *(np.tanh(6 * axis) for axis in axes),
        ]
    return np.stack(columns, 1)


def _comparisons(styles: _Styles, links: Indexes) -> Floats:
    """Compare each phrase with two neighbours on each side, and those with each other."""
    second = np.where(links != NONE, links[links, np.arange(4)], NONE)
    others = np.hstack([links, second])
    x1, y1, x2, y2 = styles.boxes.T[..., None]
    a1, b1, a2, b2 = np.moveaxis(styles.boxes[others], 2, 0)
    unit = y2 - y1
    gap = np.maximum(np.maximum(a1 - x2, x1 - a2), np.maximum(b1 - y2, y1 - b2))
    offsets = [a1 - x1, a2 - x2, (a1 + a2 - x1 - x2) / 2, (b1 + b2 - y1 - y2) / 2]

    def ratio(values: Floats) -> Floats:
        return np.asarray(np.log(values[:, None] / values[others]))

    def chromas(colours: NDArray[np.int16]) -> Any:
        chroma = np.sqrt(np.ptp(colours, axis=1) / 255)
        return chroma[:, None] - chroma[others]

    features = [
        np.ones(others.shape),
        np.arcsinh(2 * gap / unit) / 2,
        *(np.arcsinh(4 * offset / unit) / 3 for offset in offsets),
        np.tanh(3 * ratio(unit[:, 0])),
        np.tanh(4 * ratio(styles.weights)),
        np.tanh(2 * ratio(styles.contrasts)),
        loudness(_distance(styles.fills[:, None], styles.fills[others])),
        np.tanh((styles.fills[:, None, 1] - styles.fills[others, 1]) / 12),
        _distance(styles.inks[:, None], styles.inks[others]) / 100,
        chromas(styles.fills),
        chromas(styles.inks),
    ]
    # Facing neighbours, and each neighbour with the one beyond it.
    ones, twos = others[:, [LEFT, UP, *range(4)]], others[:, [RIGHT, DOWN, *range(4, 8)]]
    between = [
        loudness(_distance(styles.fills[ones], styles.fills[twos])),
        _distance(styles.inks[ones], styles.inks[twos]) / 100,
    ]
    is_pair = (ones != NONE) & (twos != NONE)
    return np.hstack(
        [*(one * (others != NONE) for one in features), *(one * is_pair for one in between)]
    )


def _distance(one: NDArray[np.int16], other: NDArray[np.int16]) -> NDArray[np.int16]:
    red, green, blue = np.moveaxis(np.abs(one - other), -1, 0)
    return np.asarray(np.maximum(np.maximum(red, green), blue))
