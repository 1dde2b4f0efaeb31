"""Finds links: blue or underlined words."""

from collections.abc import Sequence
from itertools import groupby

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.controls.candidates import ControlCandidate, ScreenPhrase
from foveal.extract.controls.phrases import split_by_widths
from foveal.extract.controls.screen import Screen
from foveal.geometry import grown
from foveal.imaging.background import grey_contrast, median_colour, median_level
from foveal.imaging.colour import chroma
from foveal.schema.base import Box

_BLUE = 0.38  # Blue less red in the ink, as a share of its contrast.
_MIN_BLUE = 20  # Blue less red over all columns, per em: about one short word.
_LONGEST_AMOUNT = 8  # Characters. A longer number is an address or a reference.
_MAX_HEIGHT = 1.45  # em


def find_links(screen: Screen, phrases: Sequence[ScreenPhrase]) -> list[ControlCandidate]:
    """Return the blue or underlined text among the phrases, as links."""
    found = []
    for phrase in phrases:
        is_number = not any(letter.isalpha() or letter == "#" for letter in phrase.text)
        is_amount = is_number and len(phrase.text) <= _LONGEST_AMOUNT
        is_code = phrase.monospaced or len(phrase.text) < 2
        if is_amount or is_code or phrase.box.height > _MAX_HEIGHT * screen.em:
            continue
        screen.scene.checkpoint()
        if runs := _blue_runs(screen, phrase):
            found += runs
        elif _is_underlined(screen, phrase.box):
            found.append(as_link(phrase))
    return found


def as_link(phrase: ScreenPhrase) -> ControlCandidate:
    """Return the phrase as a link."""
    return ControlCandidate(grown(phrase.box, 2), "link", phrase.text, label=phrase, certain=False)


def _tints(screen: Screen, box: Box) -> NDArray[np.float32]:
    """Return how far the mean colour of each column of the box is from the background."""
    background = median_colour(screen.colours(Box(box.x1, box.y1 - 3, box.x2, box.y1 - 2)))
    columns = cv2.reduce(screen.colours(box), 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F)[0]
    is_on_colour = chroma(background) > 40
    return np.asarray((columns - background) * (not is_on_colour), np.float32)


def _blue_runs(screen: Screen, phrase: ScreenPhrase) -> list[ControlCandidate]:
    """Return the blue stretches of a phrase, as links."""
    tints = _tints(screen, phrase.box)
    if (tints[:, 2] - tints[:, 0]).sum() < _MIN_BLUE * screen.em * screen.downscale:
        return []
    # Blurring cancels the coloured fringes of subpixel type, and bridges the spaces.
    red, green, blue = cv2.blur(tints, (1, round(0.7 * screen.em * screen.downscale))).T
    contrast = np.maximum(np.maximum(np.abs(red), np.abs(blue)), 3)
    is_blue = (blue - red > _BLUE * contrast) & (blue - green > 0.1 * (blue - red))
    runs = [(bool(key), len(list(run)) / screen.downscale) for key, run in groupby(is_blue)]
    texts = split_by_widths(phrase.text, [width for _, width in runs])
    found, x = [], phrase.box.x1
    for (is_link, width), text in zip(runs, texts, strict=True):
        if is_link and len(text) > 1 and width > screen.em:
            box = phrase.box._replace(x1=x, x2=x + width)
            found.append(as_link(ScreenPhrase(box, text, phrase.confident and len(runs) == 1)))
        x += width
    return found


def _is_underlined(screen: Screen, box: Box) -> bool:
    """Return whether a line runs under the words and ends where they do."""
    em = screen.em
    if box.width < 2 * em:
        return False
    margin = round(0.6 * em)
    foot = screen.patch(
        Box(box.x1 - margin, box.y2 - 0.3 * em, box.x2 + margin, box.y2 + 0.35 * em)
    )
    ink = grey_contrast(foot, median_level(foot[:, :2])) > 40
    lines = ink[ink[:, margin:-margin].sum(1) > 0.9 * box.width]
    return 0 < len(lines) <= 0.2 * em + 1 and not lines[:, [0, -1]].any()
