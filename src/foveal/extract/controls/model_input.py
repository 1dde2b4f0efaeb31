"""The element model's classes and input. Training builds its samples with the same code."""

import math
from collections.abc import Sequence
from typing import Literal, get_args

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.controls.proposals import Proposal
from foveal.extract.controls.screen import Screen
from foveal.geometry import enclosing
from foveal.imaging.arrays import Pixels

Kind = Literal[
    "nothing", "text", "icon", "checkbox", "radio", "toggle", "button", "input", "select",
    "tab", "entry", "badge", "logo", "picture",
]  # fmt: skip
"""An `entry` is the highlighted row of a menu."""
KINDS: tuple[Kind, ...] = get_args(Kind)

WIDTH, CLOSE_ROWS, CONTEXT_ROWS = 40, 28, 20
MEASURES = 13

Floats = NDArray[np.float32]

_BOX_ROWS, _BOX_COLUMNS = 20, 34  # The most of the close view that the box takes.
_MAX_STRETCH = 1.6
_SQUEEZED = 8  # The samples that the middle of a long box is squeezed into.
_CONTEXT_ROWS_A_BOX = 4.5
_TALLEST = 3.4  # em
# OpenCV remaps only to and from pictures with sides under 32,767.
_BATCH, _TILE = 512, 8192


def views_of(screen: Screen, proposals: Sequence[Proposal]) -> Pixels:
    """Return an RGB picture for each proposal: a close view above one of its surroundings.

    A long box keeps both ends, which hold its corners and any arrow, and is squeezed between.
    """
    em = screen.em * screen.downscale
    boxes = np.array([one.box for one in proposals], np.float32) * screen.downscale
    centres, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
    width, height = sizes.T
    size = np.clip(np.maximum(height, np.minimum(width, 1.2 * em)), 0.8 * em, _TALLEST * em)
    step = size / _BOX_ROWS
    across = np.clip(width / _BOX_COLUMNS, step, _MAX_STRETCH * step)
    far = np.maximum(size, em) / _CONTEXT_ROWS_A_BOX
    pyramid = [screen.scene.pixels]
    close = _sample(
        pyramid,
        _places(centres[:, 0], width, across, WIDTH, _BOX_COLUMNS),
        _places(centres[:, 1], height, step, CLOSE_ROWS, _BOX_ROWS),
        step,
    )
    context = _sample(
        pyramid,
        _places(centres[:, 0], width, far, WIDTH, 0.5 * WIDTH),
        _places(centres[:, 1], height, far, CONTEXT_ROWS, 0.5 * CONTEXT_ROWS),
        far,
    )
    return np.concatenate([close, context], axis=1)


def measures_of(screen: Screen, proposals: Sequence[Proposal]) -> Floats:
    """Return what the views do not show: each proposal's size, its outline and its layout."""
    width, height = np.array([(one.box.width, one.box.height) for one in proposals]).T
    sizes = np.log([width / screen.em, height / screen.em, width / height, height / 16]).T
    layouts = [(*_outline(one), *_layout(one, screen.em)) for one in proposals]
    return np.hstack([sizes, layouts]).astype(np.float32)


def _outline(proposal: Proposal) -> tuple[float, ...]:
    outline = proposal.rectangle
    return (1, outline.isolated, 2 * outline.radius / outline.box.height) if outline else (0, 0, 0)


def _layout(proposal: Proposal, em: float) -> tuple[float, ...]:
    """Return where the ink lies inside an outline, and how much of it there is."""
    if not proposal.held:
        return (0,) * 6
    box, ink = proposal.box, enclosing(blob.box for blob in proposal.held)
    left, right, top = ink.x1 - box.x1, box.x2 - ink.x2, ink.y1 - box.y1
    lengths = left, right, abs(left - right), top, ink.height
    inked = sum(blob.box.width for blob in proposal.held)
    return *(math.log1p(max(length, 0) / em) for length in lengths), min(inked / box.width, 2)


def _places(centre: Floats, length: Floats, step: Floats, count: int, room: float) -> Floats:
    """Return where to take `count` samples along one axis, with each box inside `room` of them."""
    offsets = np.arange(count, dtype=np.float32) + (1 - count) / 2
    excess = np.maximum(length - room * step, 0) / 2
    squeeze = np.clip(offsets / (_SQUEEZED / 2), -1, 1)
    return np.asarray(centre[:, None] + step[:, None] * offsets + excess[:, None] * squeeze)


def _sample(pyramid: list[Pixels], xs: Floats, ys: Floats, step: Floats) -> Pixels:
    """Sample each grid from the level of the pyramid whose pixels are about `step` wide."""
    views = np.empty((len(xs), ys.shape[1], WIDTH, 3), np.uint8)
    levels = np.maximum(np.log2(step / 0.75), 0).astype(int)
    xs, ys = (places / 2 ** levels[:, None] - 0.5 for places in (xs, ys))
    batches = np.c_[levels, xs[:, 0] // _TILE, ys[:, 0] // _TILE, np.arange(len(xs)) // _BATCH]
    keys, groups = np.unique(batches, axis=0, return_inverse=True)
    for group, level in enumerate(keys[:, 0].astype(int).tolist()):
        while len(pyramid) <= level:
            pyramid.append(_halved(pyramid[-1]))
        chosen, source = groups.ravel() == group, pyramid[level]
        x, y = xs[chosen].clip(0, source.shape[1] - 1), ys[chosen].clip(0, len(source) - 1)
        left, top = int(x.min()), int(y.min())
        sampled = cv2.remap(
            source[top : int(y.max()) + 2, left : int(x.max()) + 2],
            (x - left).astype(np.float32).repeat(y.shape[1], 0),
            (y - top).astype(np.float32).reshape(-1, 1).repeat(WIDTH, 1),
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        )
        views[chosen] = sampled.reshape(-1, *views.shape[1:])
    return views


def _halved(pixels: Pixels) -> Pixels:
    height, width = (max(side // 2, 1) for side in pixels.shape[:2])
    even = pixels[: 2 * height, : 2 * width]
    return np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
