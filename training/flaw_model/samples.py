"""Draws a line with a flaw or without, among what surrounds text, and labels its columns."""

import random
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels, runs
from foveal.query.defects.strip import FLAWS, HEIGHT, STRIDE, Flaw, to_strip
from training.flaw_model.inks import Ink
from training.line_model.icons import make_icon
from training.line_model.typesetting import families

WIDTH = 96
UNJUDGED = -100
_SHARES = (0.42, 0.22, 0.06, 0.1, 0.2)

Sample = tuple[NDArray[np.float32], NDArray[np.int64]]


def draw_sample(rng: random.Random, inks: Sequence[Ink]) -> Sample:
    while not (sample := _try_sample(rng, inks)):
        pass
    return sample


def _try_sample(rng: random.Random, inks: Sequence[Ink]) -> Sample | None:
    ink, (flaw,) = rng.choice(inks), rng.choices(FLAWS, _SHARES)
    em = round(ink.em)
    sheet = np.zeros((4 * em, ink.coverage.shape[1] + 8 * em), np.uint8)
    baseline = round(2.3 * em)
    _paste(sheet, ink.coverage, 3 * em, baseline - ink.baseline)
    if flaw == "overlap":
        span = _overlay(rng, sheet, ink, rng.choice(inks), baseline)
    else:
        span = _cut(rng, sheet, flaw, em, baseline)
    if not span:
        return None
    if rng.random() < 0.15:
        _add_icon(rng, sheet, em, baseline, may_follow=flaw != "end")
    x, y, width, height = cv2.boundingRect((sheet > 50).view(np.uint8))
    if height < 4 or width < 4:
        return None
    _surround(rng, sheet, (x, y, x + width, y + height), flaw, inks, em, baseline)

    # Text detection leaves a margin of about a quarter of the ink's height.
    above, below, before = (round(height * rng.uniform(0.08, 0.4)) for _ in range(3))
    left, right = max(x - before, 0), x + width + round(height * rng.uniform(0.5, 1.1))
    patch = sheet[max(y - above, 0) : y + height + below, left:right]
    strip = to_strip(_degraded(rng, patch, em))
    scale = strip.shape[1] / patch.shape[1]
    spare = strip.shape[1] - WIDTH
    if spare <= 0:
        start = -rng.randint(0, -spare)
    else:
        start = spare + rng.randint(0, 12) if rng.random() < 0.75 else rng.randint(0, spare)
    padded = np.zeros((HEIGHT, strip.shape[1] + 2 * WIDTH), np.float32)
    padded[:, WIDTH:-WIDTH] = strip
    first, last = (((edge - left) * scale - start) / STRIDE for edge in span)
    return padded[:, WIDTH + start : 2 * WIDTH + start].copy(), _labels(flaw, first, last)


def _labels(flaw: Flaw, first: float, last: float) -> NDArray[np.int64]:
    columns = np.arange(WIDTH // STRIDE)
    labels = np.zeros(len(columns), np.int64)
    if flaw != "none":
        labels[(columns > first - 2.5) & (columns < last + 2.5)] = UNJUDGED
        reach = 1 if flaw == "end" else -0.5
        labels[(columns > first - reach) & (columns < last + reach)] = FLAWS.index(flaw)
    labels[-1] = UNJUDGED  # The window's own edge may cut a letter.
    return labels


def _paste(sheet: Pixels, coverage: Pixels, x: float, y: float) -> None:
    x, y = round(x), round(y)
    coverage = coverage[max(-y, 0) :, max(-x, 0) :]
    place = sheet[max(y, 0) :, max(x, 0) :][: len(coverage), : coverage.shape[1]]
    np.maximum(place, coverage[: len(place), : place.shape[1]], out=place)


def _resized(ink: Ink, em: float) -> Ink:
    zoom = em / ink.em
    size = [max(round(side * zoom), 1) for side in ink.coverage.shape[::-1]]
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    return Ink(cv2.resize(ink.coverage, size, interpolation=method), em, ink.baseline * zoom)


def _overlay(
    rng: random.Random, sheet: Pixels, ink: Ink, other: Ink, baseline: int
) -> tuple[float, float] | None:
    """Draw other text over the line, and return the columns that both cover."""
    other = _resized(other, ink.em * (1 if rng.random() < 0.6 else rng.uniform(0.75, 1.35)))
    left, width = 3 * round(ink.em), ink.coverage.shape[1]
    x = left + rng.uniform(-ink.em, 0.8 * width)
    down = 0 if rng.random() < 0.25 else ink.em * rng.uniform(-0.6, 0.6)
    strength = 1 if rng.random() < 0.6 else rng.uniform(0.5, 1)
    coverage = cv2.convertScaleAbs(other.coverage, alpha=strength)
    over = np.zeros_like(sheet)
    _paste(over, coverage, x, baseline + down - other.baseline)
    shared = np.flatnonzero((np.minimum(sheet, over) > 60).any(0))
    np.maximum(sheet, over, out=sheet)
    is_plain = len(shared) > 0.6 * ink.em and len(shared) > 0.25 * np.ptp(shared)
    return (shared[0], shared[-1]) if is_plain else None


def _cut(
    rng: random.Random, sheet: Pixels, flaw: Flaw, em: int, baseline: int
) -> tuple[float, float] | None:
    """Erase one side of the line, and return the columns that show it."""
    letters = runs(sheet.max(0) > 110)
    if not letters or (flaw != "none" and letters[-1][1] - letters[0][0] < 1.3 * em):
        return None
    if flaw == "top":
        sheet[: round(baseline - em * rng.uniform(0.28, 0.48))] = 0
    elif flaw == "bottom":
        sheet[round(baseline - em * rng.uniform(0.1, 0.4)) :] = 0
    elif flaw == "end":
        wide = [(a, b) for a, b in letters[2:] if 0.36 * em < b - a < 0.75 * em]
        if not wide:
            return None
        start, stop = rng.choice(wide)
        edge = round(start + (stop - start) * rng.uniform(0.3, 0.68))
        sheet[:, edge:] = 0
        return edge, edge
    return letters[0][0], letters[-1][1]


def _add_icon(rng: random.Random, sheet: Pixels, em: int, baseline: int, may_follow: bool) -> None:
    icon = make_icon(rng, em, families()["inter"][1], held_out=False)
    x, _, width, _ = cv2.boundingRect(sheet)
    gap = em * rng.uniform(0.1, 0.7)
    left = x + width + gap if may_follow and rng.random() < 0.6 else x - gap - icon.shape[1]
    _paste(sheet, icon, left, baseline - 0.35 * em - len(icon) / 2)


def _surround(
    rng: random.Random,
    sheet: Pixels,
    box: tuple[int, int, int, int],
    flaw: Flaw,
    inks: Sequence[Ink],
    em: int,
    baseline: int,
) -> None:
    """Add the lines above and below, decorations, and the edges of a box around the text."""
    x1, y1, x2, y2 = box
    thickness = max(round(em / 14), 1)
    for side in (-1, 1):
        if flaw in ("none", "end") and rng.random() < 0.2:
            other = _resized(rng.choice(inks), em)
            top = baseline + side * em * rng.uniform(1.05, 1.4) - other.baseline
            _paste(sheet, other.coverage, x1 + rng.uniform(-em, em), top)
    if flaw in ("none", "end") and rng.random() < 0.12:
        y = baseline + round(em * rng.choice((-0.3, 0.08, 0.12, 0.18)))
        sheet[y : y + thickness, x1:x2] = 255
    is_badge = rng.random() < 0.08
    for side, part in (("top", sheet[y1 - 1 :: -1]), ("bottom", sheet[y2:]), ("end", sheet.T[x2:])):
        if is_badge or rng.random() < (0.4 if side == flaw else 0.15):
            gap = 0 if side == flaw else rng.randint(1, em // (5 if is_badge else 2))
            beyond = part[gap : gap + thickness] if rng.random() < 0.5 else part[gap:]
            beyond[:] = rng.choice((30, 60, 120, 255))


def _degraded(rng: random.Random, coverage: Pixels, em: int) -> Pixels:
    """Return the patch in grey, at some contrast and weight, and perhaps rescaled or compressed."""
    curve = (np.arange(256) / 255) ** rng.uniform(0.5, 1.4)
    if rng.random() < 0.25:
        coverage = np.asarray(cv2.GaussianBlur(coverage, (0, 0), em * rng.uniform(0.02, 0.05)))
    grey = cv2.LUT(coverage, (245 - curve * rng.uniform(70, 240)).astype(np.uint8))
    if rng.random() < 0.35:
        zoom = rng.uniform(min(10 / em, 1), 1.3)
        method = rng.choice((cv2.INTER_AREA, cv2.INTER_CUBIC if zoom > 0.7 else cv2.INTER_AREA))
        grey = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=method)
    if rng.random() < 0.3:
        packed = cv2.imencode(".jpg", grey, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(50, 92)))[1]
        grey = cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)
    return np.asarray(grey)
