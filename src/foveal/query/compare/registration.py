"""Registers two pictures by scale, and tests whether they show one screen."""

import math
from collections import Counter

import numpy as np

from foveal.geometry import enclosing
from foveal.imaging.arrays import window
from foveal.page.scene import Scene
from foveal.query.compare.masks import count, dilate
from foveal.query.compare.pair import ImagePair
from foveal.query.compare.side import RegisteredImage, Snapshot, alphanumerics, scaled_size
from foveal.schema.elements import TextLine

_MAX_PIXELS = 17_000_000
_SAME_SIZE = 0.05
_SAMPLES = 15
_SAME_SCREEN_SHARE = 0.6
_RELATED_SHARE = 0.25
_FEW_LINES = 3


def register(old: Snapshot, new: Snapshot) -> ImagePair:
    """Reduce the denser picture to the other's scale, and align their top left corners."""
    before, after = old.scene, new.scene
    zoom = _estimate_scale(before, after)
    scales = [min(zoom, 1), min(1 / zoom, 1)]
    if (excess := math.prod(_canvas(before, after, scales)) / _MAX_PIXELS) > 1:
        scales = [scale / math.sqrt(excess) for scale in scales]
    canvas = _canvas(before, after, scales)
    return ImagePair(
        RegisteredImage(*old, scales[0], canvas), RegisteredImage(*new, scales[1], canvas)
    )


def are_clearly_same_screen(pair: ImagePair) -> bool:
    """Return whether they share enough text or edges to be compared unasked."""
    if min(len(pair.old.scene.lines), len(pair.new.scene.lines)) >= _FEW_LINES:
        shares = _shared_text(pair)
        return min(shares) >= _SAME_SCREEN_SHARE or (
            max(shares) >= 0.8 and pair.old.frame == pair.new.frame
        )
    return pair.old.frame == pair.new.frame and min(_shared_edges(pair)) >= _SAME_SCREEN_SHARE


def are_related(pair: ImagePair) -> bool:
    """Return whether they share enough for a list of changes to mean anything."""
    is_sparse = max(len(pair.old.scene.lines), len(pair.new.scene.lines)) <= _FEW_LINES
    if is_sparse and pair.old.frame == pair.new.frame and pair.changed.mean() < 0.5:
        return True
    return max(_shared_text(pair)) + max(_shared_edges(pair)) >= _RELATED_SHARE


def _canvas(before: Scene, after: Scene, scales: list[float]) -> tuple[int, int]:
    """Return the size that holds both scaled pictures."""
    old, new = scaled_size(before, scales[0]), scaled_size(after, scales[1])
    return max(old[0], new[0]), max(old[1], new[1])


def _estimate_scale(before: Scene, after: Scene) -> float:
    """Return how many times larger things are in the second picture."""
    old_size, new_size = before.picture.image.size, after.picture.image.size
    across, down = new_size[0] / old_size[0], new_size[1] / old_size[1]
    old, new = _unique_lines(before), _unique_lines(after)
    longest = sorted(old.keys() & new.keys(), key=lambda text: (-len(text), text))[:_SAMPLES]
    ratios = [_ink_width(after, new[text]) / _ink_width(before, old[text]) for text in longest]
    is_in_proportion = math.isclose(across, down, rel_tol=0.01)
    if not ratios:
        return across if is_in_proportion else 1

    def support(zoom: float) -> int:
        return sum(math.isclose(zoom, ratio, rel_tol=_SAME_SIZE) for ratio in ratios)

    # Widths are a pixel or two off, so an exact ratio that some lines confirm is the better guess.
    exact = [across, 1] if is_in_proportion else [1, across, down]
    usual = [zoom for ratio in (1.25, 1.5, 2, 3) for zoom in (ratio, 1 / ratio)]
    likely = (zoom for zoom in (*exact, *usual) if 3 * support(zoom) >= len(ratios))
    return next(likely, float(np.median(ratios)))


def _unique_lines(scene: Scene) -> dict[str, TextLine]:
    counts = Counter(text.text for text in scene.lines)
    return {t.text: t for t in scene.lines if counts[t.text] == 1 and len(t.text) > 3}


def _ink_width(scene: Scene, text: TextLine) -> float:
    """Return the width of a line's ink, as the margin of OCR's box varies."""
    return max(enclosing([word.box for word in scene.words(text)] or [text.box]).width, 1)


def _shared_text(pair: ImagePair) -> list[float]:
    """Return, for each picture, the share of its lines that the other has too."""
    old, new = (
        Counter(words for text in side.scene.lines if len(words := alphanumerics(text.text)) > 1)
        for side in (pair.old, pair.new)
    )
    return [(old & new).total() / max(own.total(), 1) for own in (old, new)]


def _shared_edges(pair: ImagePair) -> list[float]:
    """Return, for each picture, the share of its ink that the other has in the same place."""
    same = ~dilate(pair.changed[window(pair.shared)], 1)
    inks = [pair.ink(side, pair.shared) for side in (pair.old, pair.new)]
    if not any(ink.any() for ink in inks):
        return [float(same.mean())] * 2
    return [count(ink & same) / max(count(ink), 1) for ink in inks]
