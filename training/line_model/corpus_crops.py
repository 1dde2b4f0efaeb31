"""Samples cropped from the corpus: real programs, as Chromium draws them."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from corpus.labels import Labels, Split, load
from foveal.ocr.line_input import CJK, FRAME_WIDTH, ICON, UNKNOWN_SCRIPT, prepare
from training.line_model.canvas import Pixels
from training.line_model.labels import Sample, encode, label_of
from training.line_model.samples import pick_window

_LONGEST_LINE = 60
_SMALLEST_SIZE = 7.5
_RUNS = re.compile(f"([{CJK}{UNKNOWN_SCRIPT} ])\\1+")


def load_pages(folder: Path, split: Split) -> Iterator[tuple[Labels, Pixels]]:
    """Yield the labels and pixels of each page of a split."""
    for path in sorted(folder.glob(f"{split}/*/*.json")):
        labels = load(path)
        yield labels, np.asarray(Image.open(path.parent / labels.image).convert("RGB"))


def crop_samples(rng: random.Random, folder: Path) -> list[Sample]:
    """Return a sample for each distinct line of the training pages, with any icon beside it."""
    samples, seen = [], set()
    for labels, pixels in load_pages(folder, "train"):
        for line in labels.lines:
            x1, y1, x2, y2 = line.box
            size, key = y2 - y1, (line.text, line.style.font, y2 - y1)
            text = _RUNS.sub(r"\1", "".join(map(label_of, line.text))).strip()
            is_usable = not (line.clipped or line.angle or key in seen) and size >= _SMALLEST_SIZE
            if not is_usable or not 0 < len(text) <= _LONGEST_LINE:
                continue
            seen.add(key)
            for icon in labels.icons:
                left, top, right, bottom = icon.box
                if icon.clipped or not top < (y1 + y2) / 2 < bottom or bottom - top > 1.6 * size:
                    continue
                if 0 <= x1 - right < 0.9 * size:
                    text, x1 = f"{ICON} {text}", left
                elif 0 <= left - x2 < 0.9 * size:
                    text, x2 = f"{text} {ICON}", right
            crop = pixels[pick_window(rng, x1, x2, y1 + 0.8 * size, size, loosest=0.3)]
            if crop.size and (image := prepare(crop)).shape[1] > 2 * FRAME_WIDTH * len(text):
                samples.append(Sample(image, encode(text), None))
    return samples
