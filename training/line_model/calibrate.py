"""Measure the shipped line model on held-out programs: python -m training.line_model.calibrate DIR

The thresholds in `foveal.ocr.confidence` are read off its table.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from foveal.ocr.ctc import spell
from foveal.ocr.cyrillic import restore_cyrillic
from foveal.ocr.line import corners
from foveal.ocr.line_input import ALPHABET, CYRILLIC_TWINS
from foveal.ocr.line_model import read_line
from foveal.schema.base import Box
from training.line_model.corpus_crops import load_pages

_THRESHOLDS = (0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99)
_SHRUNK_SHARE, _SMALL_SIZES = 0.35, (9.5, 12)


def read_held_out(folder: Path) -> Iterator[tuple[float, bool]]:
    """Yield each distinct line's weakest probability, and whether it was read exactly."""
    rng, seen = random.Random(0), set()
    for labels, pixels in load_pages(folder, "held-out"):
        for line in labels.lines:
            text, (x1, y1, x2, y2) = " ".join(line.text.split()), line.box
            size, is_known = y2 - y1, set(text) <= {*ALPHABET, *CYRILLIC_TWINS}
            if line.clipped or line.angle or text in seen or not is_known or min(x1, y1) < size:
                continue
            seen.add(text)
            # Screenshots from elsewhere have more small print than the corpus has.
            scale = min(rng.uniform(*_SMALL_SIZES) / size, 1) if rng.random() < _SHRUNK_SHARE else 1
            crop = pixels[y1 - size : y2 + size, x1 - size : x2 + size]
            crop = cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            em = size * scale
            box = Box(0.8 * em, 0.84 * em, (x2 - x1) * scale + 1.2 * em, 2.14 * em)
            symbols = read_line(crop, corners(box)).symbols
            weakest = min((symbol.probability for symbol in symbols), default=0)
            yield weakest, restore_cyrillic(spell(symbols)) == text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="pages made by `python -m corpus`")
    weakest, is_exact = np.array(list(read_held_out(parser.parse_args().corpus))).T
    print(f"{len(weakest)} lines\n| Weakest symbol | Share of lines | Exact |\n|---|---|---|")
    for threshold in _THRESHOLDS:
        kept = weakest >= threshold
        print(f"| {threshold} or more | {kept.mean():.1%} | {is_exact[kept].mean():.1%} |")


if __name__ == "__main__":
    main()
