"""Finds the wavy lines and rows of red dots that editors draw under mistakes."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Pixels, runs
from foveal.imaging.background import colour_contrast
from foveal.imaging.components import find_contours
from foveal.page.marks.hues import INK_CHROMA, hue_of
from foveal.page.marks.neighbours import Floats
from foveal.page.marks.words import Phrase, StyledWord

# In line heights.
_TOP, _BASELINE, _BOTTOM = 0.62, 0.72, 1.25
_DEPTH, _WINDOW, _LONGEST_WAVE = 0.1, 0.9, 0.55
_FEWEST_WAVES, _PERIODIC, _FAINTEST = 4, 0.45, 14
_FAINTEST_RED, _WARM, _FEWEST_TURNS = 30, 80, 3
_OPPOSED = 0.75
"""The mean product of two rows over the product of their means, which is 1 for unrelated rows."""
_NAME = re.compile(r"\w+(?:['’]\w+)*")


class _Token(NamedTuple):
    """A part of a word: its offsets in the line's text, and its ends in the picture."""

    start: int
    stop: int
    x1: float
    x2: float


def squiggled_stretches(pixels: Pixels, phrase: Phrase) -> Iterator[tuple[int, int]]:
    """Yield the offsets in its line of each stretch of a phrase that is over a wavy line."""
    waves = [*_waves(pixels, phrase), *_red_dots(pixels, phrase)]
    yield from stretches_over(phrase, waves)
    if not waves and phrase.line.is_monospaced and _ends_in_a_wave(pixels, phrase):
        end = phrase.words[-1].start + len(phrase.words[-1].text)
        yield end - 1, end


def stretches_over(phrase: Phrase, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Yield the offsets in its line of each run of a phrase's names that lie over the spans."""
    if not spans:
        return

    def is_over_span(token: _Token) -> bool:
        return any(
            min(token.x2, x2) - max(token.x1, x1) > min(token.x2 - token.x1, x2 - x1) / 2
            for x1, x2 in spans
        )

    tokens = (token for word in phrase.words for token in _tokens(word))
    for is_over, group in groupby(tokens, is_over_span):
        if is_over:
            run = list(group)
            yield run[0].start, run[-1].stop


def _tokens(word: StyledWord) -> Iterator[_Token]:
    """Yield the names in a word, since an editor marks just `key` in `items[key]`."""
    cell = word.box.width / len(word.text)
    for start, stop in [one.span() for one in _NAME.finditer(word.text)] or [(0, len(word.text))]:
        x1, x2 = (word.box.x1 + offset * cell for offset in (start, stop))
        yield _Token(word.start + start, word.start + stop, x1, x2)


def _waves(pixels: Pixels, phrase: Phrase) -> Iterator[tuple[int, int]]:
    """Yield the left and the right end of each wavy line under a phrase."""
    x1, y1, x2, y2 = whole_pixels(phrase.box)
    height = y2 - y1
    strip = pixels[y1 + int(_TOP * height) : y1 + int(_BOTTOM * height) + 1, x1:x2]
    depth = max(round(_DEPTH * height), 2)
    if len(strip) <= depth + 2 or x2 - x1 < height:
        return
    levels = colour_contrast(strip, phrase.fill).astype(np.float32)

    def local(values: Any) -> Any:
        return cv2.blur(values, (int(_WINDOW * height) | 1, 1))

    # Where a wave's crest has ink its trough has none. The strokes of letters run through both,
    # and a straight or dotted line keeps to one.
    first = round((_BASELINE - _TOP) * height)
    if len(low := levels[first:]) <= depth:
        return
    means = local(low)
    crest, trough = means[:-depth], means[depth:]
    is_wave = cv2.min(crest, trough) > cv2.max(0.45 * cv2.max(crest, trough), _FAINTEST)
    if np.count_nonzero(is_wave) <= 0.8 * height:
        return
    is_wave &= local(low[:-depth] * low[depth:]) < _OPPOSED * crest * trough
    for row in np.flatnonzero(is_wave.sum(1) > 0.8 * height).tolist():
        for start, stop in runs(is_wave[row], bridge=height / 2):
            span = levels[:, start:stop]
            if stop - start > height and _is_wavy(span, first + row, depth, height):
                yield x1 + start, x1 + stop


def _is_wavy(levels: Floats, row: int, depth: int, height: int) -> bool:
    """Return whether the ink in `depth` rows is unbroken, stands free, and swings at one period."""
    band = levels[row : row + depth + 1]
    above, below = levels[max(row - depth, 0) : row], levels[row + depth + 1 :][:depth]
    if any(len(side) and side.mean(1).min() > 0.55 * band.mean() for side in (above, below)):
        return False
    # A tall wave reaches a row further.
    band = levels[row : row + depth + 2]
    mass = band.sum(0) + 1
    inked = np.flatnonzero(mass > 0.5 * np.median(mass))
    band, mass = (one[..., inked[0] : inked[-1] + 1] for one in (band, mass))
    if not len(above) or len(inked) < 0.88 * len(mass):
        return False
    return _is_periodic(np.arange(len(band)) @ band / mass, height)


def _red_dots(pixels: Pixels, phrase: Phrase) -> Iterator[tuple[int, int]]:
    """Yield the ends of each dotted red underline. Dotted lines in other colours are hints."""
    x1, y1, x2, y2 = whole_pixels(phrase.box)
    height = y2 - y1
    strip = pixels[y1 + int(_TOP * height) : y1 + int(_BOTTOM * height) + 1, x1:x2]
    if not strip.size:
        return
    red, green, blue = cv2.split(strip)
    redness = cv2.subtract(red, cv2.max(green, blue))
    if cv2.minMaxLoc(redness)[1] < 2 * _FAINTEST_RED:
        return
    means, gap = cv2.blur(redness, (int(_WINDOW * height) | 1, 1)), round(_DEPTH * height) + 1
    # Red letters go on above or below the row.
    is_thin = means[gap:-gap] // 3 > np.maximum(means[: -2 * gap], means[2 * gap :])
    is_line = is_thin & (means[gap:-gap] > _FAINTEST_RED)
    for row in np.flatnonzero(is_line.sum(1) > height).tolist():
        for start, stop in runs(is_line[row], bridge=height):
            levels = redness[row + gap, start:stop].astype(np.float32)
            is_broken = stop - start > height and levels.std() > 0.3 * levels.mean()
            # Dots in the colour of their word are a link's.
            over = (w for w in phrase.words if w.box.x1 < x1 + (start + stop) / 2 < w.box.x2)
            is_link = any(hue_of(word.ink, INK_CHROMA) == "red" for word in over)
            if is_broken and not is_link and _is_periodic(levels, height):
                yield x1 + start, x1 + stop


def _ends_in_a_wave(pixels: Pixels, phrase: Phrase) -> bool:
    """Return whether a warm wave, one letter long, marks something missing after a phrase."""
    _, y1, x2, y2 = whole_pixels(phrase.box)
    height = y2 - y1
    strip = pixels[y1 + int(_TOP * height) : y1 + int(_BOTTOM * height), x2 - height : x2 + height]
    if not strip.size:
        return False
    warmth = strip[..., 0].astype(np.int16) - strip[..., 2] - (phrase.fill[0] - phrase.fill[2])
    is_warm = warmth > _WARM
    for contour in find_contours(is_warm.view(np.uint8)) if is_warm.any() else ():
        x, y, width, depth = cv2.boundingRect(contour)
        if y > 0 and 0.3 * height < width < 0.9 * height and 2 < depth <= 0.45 * width:
            wave = is_warm[y : y + depth, x : x + width]
            middles = np.arange(depth) @ wave / wave.sum(0)
            if np.ptp(middles) > 1 and np.diff(middles > middles.mean()).sum() >= _FEWEST_TURNS:
                return True
    return False


def _is_periodic(swing: NDArray[Any], height: int) -> bool:
    """Return whether most of the variation is at one period, shorter than a letter."""
    power = np.abs(np.fft.rfft(swing - swing.mean())) ** 2
    first = max(_FEWEST_WAVES, int(len(swing) / (_LONGEST_WAVE * height)))
    if first >= len(power):
        return False
    peak = first + int(power[first:].argmax())
    if power[first - 1] > power[peak]:
        return False
    return bool(power[peak - 1 : peak + 2].sum() > _PERIODIC * power.sum())
