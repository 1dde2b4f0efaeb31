"""Classifies a picture as drawn by a program, scanned or photographed."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from PIL import Image

from foveal.imaging.arrays import Pixels
from foveal.schema.base import Box

ImageType = Literal["drawn", "paper", "photo"]

_SIDE = 400
_BLOCK = 4
_RUN = 16
_SOME_LINES, _MANY_LINES, _PAGE_OF_LINES = 3, 8, 18
_MOSTLY_EVEN = 0.5
_SHADED = 0.1
# In widths of the picture. A task bar makes about half of one; a letterbox makes two.
_A_BAR, _MANY_BARS = 0.3, 3.0
_DENSE_TEXT = 0.12
# Height over width. Receipts are taller than pages, and so are phones, which have bars.
_SHORTEST_PAGE, _TALLEST_PAGE = 1.2, 1.55
_REPEATING = 0.07


def classify_image(image: Image.Image, lines: Sequence[Box]) -> ImageType:
    """Return the type of an image, given the boxes of its lines of text.

    Programs paint exact colours with ruled edges, which light and lenses never do. A screenshot
    is drawn even where a photo fills most of it. A clean scan may pass for drawn.
    """
    sample = _sample(image)
    grey = np.asarray(sample.convert("L"))
    is_even = (grey[:, 1:] == grey[:, :-1]).mean() > _MOSTLY_EVEN
    is_shaded = _shaded_share(grey) > _SHADED
    ruled = _ruled_length(grey)
    if is_even and not is_shaded:
        shape = image.height / image.width
        is_phone = shape > _TALLEST_PAGE and ruled > _A_BAR
        is_page = len(lines) >= _PAGE_OF_LINES and shape > _SHORTEST_PAGE and not is_phone
        return "paper" if is_page and _is_scan(image, sample, lines) else "drawn"
    if ruled > (_A_BAR if len(lines) >= _SOME_LINES else _MANY_BARS):
        return "drawn"
    is_dense = sum(box.area for box in lines) > _DENSE_TEXT * image.width * image.height
    if len(lines) >= _MANY_LINES and (is_dense or not is_shaded):
        return "drawn" if is_even else "paper"
    return "photo"


def _sample(image: Image.Image) -> Image.Image:
    """Return a small copy. Its pixels are not averaged, so exact colours and noise survive."""
    scale = min(_SIDE / (image.width * image.height) ** 0.5, 1)
    width, height = (
        max(round(side * scale / step), 1) * step
        for side, step in zip(image.size, (_RUN, _BLOCK), strict=True)
    )
    return image.resize((width, height), Image.Resampling.NEAREST)


def _shaded_share(grey: Pixels) -> float:
    """Return the share that is soft shading: not background, flat colour or a sharp edge."""
    cells = [grey[y::_BLOCK, x::_BLOCK] for y in range(_BLOCK) for x in range(_BLOCK)]
    spread, level = np.ptp(cells, axis=0), np.mean(cells, axis=0)
    background = np.bincount(grey.ravel()).argmax()
    return float(((spread > 0) & (spread < 60) & (abs(level - background) > 24)).mean())


def _ruled_length(grey: Pixels) -> float:
    """Return the length of all horizontal edges between flat colours, in picture widths."""
    runs = np.array([grey[:, x::_RUN] for x in range(_RUN)])
    is_even, level = np.ptp(runs, axis=0) <= 2, runs[0].astype(int)
    edges = is_even[1:] & is_even[:-1] & (abs(np.diff(level, axis=0)) >= 10)
    return float(edges.sum() / edges.shape[1])


def _is_scan(image: Image.Image, sample: Image.Image, lines: Sequence[Box]) -> bool:
    """Return whether it is grey ink on white whose letters, unlike a font's, never repeat."""
    colours = np.asarray(sample)
    if np.median(colours[..., 1]) < 200 or (np.ptp(colours.T.copy(), axis=0) > 24).mean() > 0.03:
        return False
    longest = sorted(lines, key=lambda box: -box.width)[:_MANY_LINES]
    columns = [column.tobytes() for box in longest for column in _inked_columns(image, box)]
    return len(set(columns)) > (1 - _REPEATING) * len(columns)


def _inked_columns(image: Image.Image, line: Box) -> Pixels:
    columns = np.asarray(image.crop(line).convert("L")).T
    inked: Pixels = columns[columns.min(axis=1, initial=255) < 160]
    return inked
