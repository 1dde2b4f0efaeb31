"""Crops drawn lines as loosely as the reader does, after the damage that screenshots suffer."""

import random

import cv2
import numpy as np

from foveal.ocr.highlights import without_highlights
from foveal.ocr.line_input import HEIGHT, ICON, MARGIN, prepare
from training.line_model.canvas import Pixels, Span
from training.line_model.drawing import draw_block
from training.line_model.labels import DENSE, Sample, encode


def draw_samples(rng: random.Random, held_out: bool = False) -> list[Sample]:
    """Draw one block, and return a sample for each of its lines."""
    block = draw_block(rng, held_out)
    pixels, scale = degrade(rng, block.pixels, block.size)
    size, samples = block.size * scale, []
    for baseline, row in zip(block.baselines, block.rows, strict=True):
        if not (spans := _merged(row)):
            continue
        ends = spans[0].left * scale, spans[-1].right * scale
        rows, columns = pick_window(rng, *ends, baseline * scale, size)
        if spans[1:] and spans[0].label == ICON and rng.random() < 0.15:
            cut = rng.uniform(spans[0].left, max(spans[0].right - 3, spans[0].left))
            columns = slice(round(cut * scale), columns.stop)
        crop = pixels[rows, columns]
        places = np.array([(span.left, span.right) for span in spans], np.float32)
        places = (places * scale - columns.start) * HEIGHT / len(crop) + MARGIN
        places = places.clip(MARGIN)
        samples.append(
            Sample(
                prepare(without_highlights(crop)), encode("".join(s.label for s in spans)), places
            )
        )
    return samples


def pick_window(
    rng: random.Random,
    left: float,
    right: float,
    baseline: float,
    size: float,
    loosest: float = 0.5,
) -> tuple[slice, slice]:
    """Return the rows and columns of a random crop around a line whose font size is `size`."""
    height = size * (rng.gauss(1.32, 0.1) if rng.random() < 0.8 else rng.uniform(1.0, 1.9))
    middle = baseline - size * rng.gauss(0.32, 0.02 + 0.1 * max(height / size - 1, 0))
    left, right = (
        left - size * rng.uniform(0.05, loosest),
        right + size * rng.uniform(0.05, loosest),
    )
    rows = slice(max(round(middle - height / 2), 0), round(middle + height / 2))
    return rows, slice(max(round(left), 0), round(right))


def _merged(row: list[Span]) -> list[Span]:
    """Return the row without outer spaces, and with each run of a dense class as one span."""
    spans: list[Span] = []
    for span in row:
        if spans and span.label == spans[-1].label and span.label in (*DENSE, " "):
            spans[-1] = Span(span.label, spans[-1].left, span.right)
        elif spans or span.label != " ":
            spans.append(span)
    return spans[:-1] if spans and spans[-1].label == " " else spans


def degrade(rng: random.Random, pixels: Pixels, font_size: float) -> tuple[Pixels, float]:
    """Rescale, blur and compress at random. Return the pixels and the scale."""
    scale = 1.0
    if rng.random() < 0.3:
        scale = max(rng.choice((rng.uniform(0.45, 1), rng.uniform(0.7, 1.5))), 7.5 / font_size)
        method = rng.choice((cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_CUBIC))
        method = cv2.INTER_AREA if scale < 0.6 else method
        pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=method)
    if rng.random() < 0.06:
        pixels = cv2.GaussianBlur(pixels, (0, 0), font_size * scale * rng.uniform(0.025, 0.055))
    if rng.random() < 0.22:
        quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 92)]
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
    return pixels, scale
