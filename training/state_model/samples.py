"""Turns drawn screens and the corpus's pages into labelled graphs of phrases."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from corpus.dice import Dice
from corpus.labels import Line, load
from foveal.geometry import clamp, enclosing, scaled, whole_pixels
from foveal.page.marks.layout import Layout
from foveal.page.marks.model_input import STATES, describe
from foveal.page.marks.words import Phrase
from foveal.page.words import split_words
from foveal.schema.base import Box, Place
from foveal.schema.elements import TextLine, Word
from training.state_model.canvas import UNSURE, Span
from training.state_model.screens import draw_screen

IGNORED = -1


class Sample(NamedTuple):
    features: np.ndarray
    links: np.ndarray
    targets: np.ndarray
    """For each phrase and state: 1, 0 or `IGNORED`."""


def drawn_sample(seed: int, index: int) -> Sample | None:
    canvas, dice = draw_screen(seed, index), Dice(seed, "damage", index)
    factor = dice.choice((1, 1, dice.uniform(max(9 / canvas.em, 0.55), 1.3)))
    image = canvas.image
    if factor != 1:
        size = round(image.width * factor), round(image.height * factor)
        image = image.resize(
            size, dice.choice((Image.Resampling.BILINEAR, Image.Resampling.BICUBIC))
        )
    if dice.chance(0.3):
        image.save(saved := io.BytesIO(), "JPEG", quality=dice.integer(55, 93))
        image = Image.open(saved)
    pixels = np.asarray(image)
    if dice.chance(0.15):
        # Gradients, shadows and translucent windows make a fill uneven.
        noise = np.random.default_rng(index).integers(
            0, dice.integer(3, 12), (dice.integer(2, 12), 3, 1), np.uint8
        )
        pixels = cv2.subtract(pixels, cv2.resize(noise.repeat(3, 2), image.size))
    spans = [Span(s.text, scaled(s.box, factor), s.mono, s.state) for s in canvas.spans]
    return _sample(pixels, spans, dice)


def corpus_sample(path: Path, seed: int) -> Sample | None:
    labels = load(path)
    pixels = np.asarray(Image.open(path.with_name(labels.image)).convert("RGB"))
    spans = [
        Span(line.text, Box(*line.box), line.style.family == "mono", _state(line))
        for line in labels.lines
        if not line.angle
    ]
    return _sample(pixels, spans, Dice(seed, path.name))


def _state(line: Line) -> str | None:
    marks = [mark for mark in line.marks if mark.mark in STATES]
    if marks and (line.dimmed or marks[0].text != line.text):
        return UNSURE
    return marks[0].mark if marks else None


def _sample(pixels: np.ndarray, spans: Sequence[Span], dice: Dice) -> Sample | None:
    """Box the text as loosely as OCR does, and label each phrase by the spans in it."""
    grey, height = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), dice.uniform(1.1, 1.75)
    jitter, has_grid = dice.choice((0.02, 0.06, 0.12, 0.2)), dice.chance(0.85)
    lines, runs = [], []
    for run in _joined(spans):
        x1, y1, x2, y2 = tight = enclosing(span.box for span in run)
        above, below = (
            tight.height * ((height - 1) / 2 + dice.uniform(-jitter, jitter)) for _ in "ab"
        )
        loose = Box(x1 - 1, y1 - above, x2 + 1, y2 + below)
        box = Box(*whole_pixels(clamp(loose, *grey.shape[::-1])))
        if box.height < 0.8 * loose.height or box.width < 0.8 * loose.width or dice.chance(0.02):
            continue
        text = " ".join(span.text for span in run)
        words = tuple(Word(text=word, box=at) for word, at in split_words(grey, text, box))
        place = Place(block=0, row=0, column=0 if run[0].mono and has_grid else None)
        lines.append(TextLine(text=text, confidence="high", box=box, words=words, place=place))
        runs.append(run)
    phrases = Layout(pixels, lines, lambda: None).wordy
    if not phrases:
        return None
    features, links = describe(pixels, phrases, lambda: None)
    targets = [_targets(phrase, runs[phrase.words[0].line]) for phrase in phrases]
    return Sample(features.astype(np.float16), links, np.array(targets, np.int8))


def _joined(spans: Sequence[Span]) -> list[list[Span]]:
    """Group the spans that follow each other so closely that OCR reads them as one line."""
    runs: list[list[Span]] = []
    for span in (span for span in spans if span.text.strip()):
        last = runs[-1][-1].box if runs else Box(0, 0, 0, 0)
        is_level = abs(last.centre[1] - span.box.centre[1]) < 0.2 * last.height
        if is_level and -1 < span.box.x1 - last.x2 < 0.8 * last.height:
            runs[-1].append(span)
        else:
            runs.append([span])
    return runs


def _targets(phrase: Phrase, run: Sequence[Span]) -> list[int]:
    def share(state: str) -> float:
        overlaps = [min(s.box.x2, phrase.box.x2) - max(s.box.x1, phrase.box.x1) for s in run]
        own = sum(max(one, 0) for one, s in zip(overlaps, run, strict=True) if s.state == state)
        return own / max(sum(max(one, 0) for one in overlaps), 1)

    if share(UNSURE) > 0.5:
        return [IGNORED] * len(STATES)
    return [1 if part > 0.6 else IGNORED if part > 0.2 else 0 for part in map(share, STATES)]
