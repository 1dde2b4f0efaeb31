"""Finds the orientation of a page and of a line. Upright wins every close call."""

from dataclasses import replace

import numpy as np

from foveal.geometry import enclosing, intersection
from foveal.imaging.arrays import Pixels
from foveal.ocr.line import Quad, bounds, corners, sides, slope, turned
from foveal.ocr.models import in_parallel
from foveal.ocr.recognition import Recognition, recognise
from foveal.schema.base import Box, Checkpoint

_SAMPLED_LINES = 4
_SAMPLED_ASPECT = 8
_READS_WELL = 0.93
_CLEAR_GAIN = 0.1
_DOUBTFUL = 0.5


def quarter_turns(pixels: Pixels, quads: list[Quad], checkpoint: Checkpoint) -> int:
    """Return how many times to turn the page anticlockwise."""
    wide = [quad for quad in quads if sides(quad)[0] > 2 * sides(quad)[1]]
    tall = [turned(quad, 1) for quad in quads if sides(quad)[1] > 2.5 * sides(quad)[0]]
    sideways = sum(sides(quad)[0] for quad in tall) > 2 * sum(sides(quad)[0] for quad in wide)
    longest = sorted(tall if sideways else wide, key=lambda quad: -sides(quad)[0] / sides(quad)[1])
    sample = [_start_of(quad) for quad in longest[:_SAMPLED_LINES]]
    if not sample:
        return 0

    def quality(turns: int, lines: list[Quad] = sample) -> float:
        read = in_parallel(lambda quad: recognise(pixels, turned(quad, turns)), lines, checkpoint)
        return float(np.mean([reading.quality for reading in read]))

    # These lines must be read anyway, and are remembered until then.
    if not sideways and quality(0, longest[:_SAMPLED_LINES]) >= _READS_WELL:
        return 0
    as_found = quality(0)
    if sideways:
        reversed_ = quality(2)
        if len(tall) == 1 and abs(as_found - reversed_) < _CLEAR_GAIN:
            return 0  # The line is turned alone, which marks the close call.
        # Vertical Chinese and Japanese also read after one turn, with their columns in order.
        return 0 if max(as_found, reversed_) < 0.7 else 1 if as_found >= reversed_ else 3
    return 2 if as_found < _READS_WELL and quality(2) > max(as_found + _CLEAR_GAIN, 0.8) else 0


def turn_back(quad: Quad, turns: int, height: int, width: int) -> Quad:
    """Map a quad on the turned page, which is `height` by `width`, to the original."""
    for _ in range(turns):
        quad = np.stack([height - quad[:, 1], quad[:, 0]], axis=1)
        height, width = width, height
    return quad


def recognise_any_way_up(pixels: Pixels, quad: Quad, on_screen: bool = False) -> Recognition:
    """Read a line upright, and turned as well if it is tall or, off a screen, reads badly."""
    length, height = sides(quad)
    upright = recognise(pixels, quad)
    if height > 1.3 * length:
        turns = [1, 3]
    elif not on_screen and upright.quality < 0.8 and length > 1.5 * height:
        turns = [2]
    else:
        return upright
    # A tall box may be one narrow character, and on its side a 1 makes a fine dash.
    tried = [recognise(pixels, turned(quad, turn)) for turn in turns]
    tried = sorted((one for one in tried if len(one.scores) > 1), key=lambda one: -one.quality)
    if not tried:
        return upright
    best = tried[0]
    if turns == [2]:
        return (
            replace(best, rival_score=_DOUBTFUL)
            if best.quality > max(upright.quality + 0.2, 0.9)
            else upright
        )
    if height < 3 * length and best.quality < upright.quality + _CLEAR_GAIN:
        return upright
    close_call = any(best.quality < other.quality + _CLEAR_GAIN for other in (upright, *tried[1:]))
    return replace(best, rival_score=_DOUBTFUL) if close_call else best


def join_sideways(pixels: Pixels, readings: list[Recognition]) -> list[Recognition]:
    """Join and read again each sideways number that the detector broke into a stack of digits."""
    stacks: list[list[Recognition]] = []
    for reading in sorted(readings, key=lambda reading: bounds(reading.quad).y1):
        box = bounds(reading.quad)
        if box.width < 2 * box.height:
            if stack := next((s for s in stacks if _rests_on(bounds(s[-1].quad), box)), None):
                stack.append(reading)
            else:
                stacks.append([reading])
    for stack in stacks:
        if len(stack) > 1 and sum(map(_is_sideways, stack)) > len(stack) / 2:
            whole = recognise_any_way_up(pixels, corners(enclosing(bounds(g.quad) for g in stack)))
            if whole.quality > 0.85 and len(whole.scores) >= max(len(stack), 3):
                readings = [reading for reading in readings if reading not in stack] + [whole]
    return readings


def _rests_on(above: Box, below: Box) -> bool:
    width = max(above.width, below.width)
    return intersection(above, below).width > 0.6 * width and below.y1 - above.y2 < 0.6 * width


def _is_sideways(reading: Recognition) -> bool:
    """Return whether it lies on its side. Upright, one character is taller than it is wide."""
    box = bounds(reading.quad)
    too_wide = len(reading.scores) < 2 and reading.text.isascii() and box.width > box.height
    return too_wide or abs(slope(reading.quad)) > 1


def _start_of(quad: Quad) -> Quad:
    """Return the start of a long line."""
    length, height = sides(quad)
    share = min(_SAMPLED_ASPECT * height / length, 1)
    start = quad[[0, 0, 3, 3]]
    return np.asarray(start + (quad - start) * share, np.float32)
