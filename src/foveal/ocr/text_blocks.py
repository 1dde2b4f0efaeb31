"""Finds blocks of prose, and orders those that no straight cut parts, as in a newspaper."""

from itertools import combinations, groupby

import numpy as np

from foveal.geometry import enclosing, grown
from foveal.ocr.line import OcrLine
from foveal.schema.base import Box

_FEWEST_LINES = 8
"""Fewer lines side by side may be the wrapped cells of a table."""
_MOST_LINES = 1500
# In heights of a line.
_SHORTEST, _WIDEST_STEP, _DEEPEST_INDENT, _HEADLINE = 7.0, 1.9, 3.0, 1.6


def core(line: OcrLine) -> Box:
    """Return a line's box without the margin that detection leaves around it."""
    box = line.box
    return grown(box, -0.2 * min(box.width, box.height))


def is_running_text(strip: list[OcrLine], height: float) -> bool:
    """Return whether these lines run on from each other, unlike the cells of a table."""
    lines = [line for line in strip if len(line.text) > 4]
    if len(lines) < 3:
        return False
    widths = np.sort([line.box.width for line in lines])
    if any(line.grid for line in lines):
        return enclosing(map(core, strip)).width > 10 * height
    middles = np.sort([line.box.centre[1] for line in lines])
    close_set = np.median(np.diff(middles)) < 1.75 * height
    alike = widths.searchsorted(widths + height / 2) - widths.searchsorted(
        widths - height / 2, "right"
    )
    justified = np.median(alike) >= 10
    full = justified or np.median(widths) > 0.7 * np.percentile(widths, 80)
    return bool(close_set and full and np.percentile(widths, 60) > _SHORTEST * height)


def find_blocks(lines: list[OcrLine]) -> list[list[OcrLine]]:
    """Return the blocks of running text, or none unless some stand side by side."""
    long = [x for x in lines if not x.grid and x.box.width > _SHORTEST * x.box.height]
    if len(long) < 2 * _FEWEST_LINES or len(lines) > _MOST_LINES:
        return []
    height = float(np.median([line.box.height for line in long]))
    blocks = [chain for chain in _chains(lines) if is_running_text(chain, height)]
    tall = [enclosing(map(core, block)) for block in blocks if len(block) >= _FEWEST_LINES]
    return blocks if any(_are_abreast(*pair, height) for pair in combinations(tall, 2)) else []


def split_blocks(lines: list[OcrLine]) -> list[list[OcrLine]]:
    """Return the lines as runs in reading order: one run, unless prose stands beside prose."""
    if not (blocks := find_blocks(lines)):
        return [lines]
    height = float(np.median([line.box.height for block in blocks for line in block]))
    held = {line for block in blocks for line in block}
    ordered = _in_order(blocks + [[line] for line in lines if line not in held], height)
    # What lies between two blocks may be a table, so it is read row by row.
    runs = groupby(ordered, lambda block: block[0] if block[0] in held else None)
    return [[line for block in run for line in block] for _, run in runs]


def _chains(lines: list[OcrLine]) -> list[list[OcrLine]]:
    """Link each line to the one below it, where neither has another such neighbour."""
    lines = sorted((line for line in lines if not line.grid), key=lambda line: line.box.y1)
    x1, y1, x2, y2 = np.array([line.box for line in lines], np.float32).T
    heights, middles = y2 - y1, (y1 + y2) / 2
    height, step = np.minimum.outer(heights, heights), middles - middles[:, None]
    follows = (step > height / 2) & (step < _WIDEST_STEP * height)
    follows &= np.maximum.outer(heights, heights) < _HEADLINE * height
    follows &= np.minimum.outer(x2, x2) - np.maximum.outer(x1, x1) > height / 2
    # Of close-set lines, the next but one is within reach too.
    steps = np.where(follows, step, np.inf)
    follows &= step < np.minimum(steps.min(1, keepdims=True), steps.min(0)) + height / 2
    follows &= (follows.sum(1, keepdims=True) == 1) & (follows.sum(0) == 1)
    follows &= np.abs(x1 - x1[:, None]) < _DEEPEST_INDENT * height
    below = {int(upper): int(lower) for upper, lower in np.argwhere(follows)}
    chains = []
    for index in np.flatnonzero(~follows.any(0)).tolist():
        chain = [index]
        while chain[-1] in below:
            chain.append(below[chain[-1]])
        chains.append([lines[link] for link in chain])
    return chains


def _are_abreast(a: Box, b: Box, height: float) -> bool:
    is_apart = a.x2 < b.x1 or b.x2 < a.x1
    return is_apart and min(a.y2, b.y2) - max(a.y1, b.y1) > _FEWEST_LINES * height


def _in_order(blocks: list[list[OcrLine]], height: float) -> list[list[OcrLine]]:
    """Take the leftmost block with nothing unread over it, again and again."""
    x1, y1, x2, y2 = np.array([enclosing(map(core, block)) for block in blocks]).T
    is_prose = np.array([len(block) > 1 for block in blocks])
    is_headline = ~is_prose & (np.minimum(x2 - x1, y2 - y1) > 0.6 * _HEADLINE * height)
    is_head, is_foot = y2 < y1[is_prose].min(), y1 > y2[is_prose].max()
    overlaps = np.minimum.outer(x2, x2) > np.maximum.outer(x1, x1)
    precedes = overlaps & (y1[:, None] < y1)
    # A headline starts a new article, and the page's head and foot belong to no column.
    precedes |= (y2[:, None] < y1) & (is_headline | is_foot | is_head[:, None])
    waiting, lefts = precedes.sum(0), x1.copy()
    ordered = []
    for _ in blocks:
        index = int(np.where(waiting == 0, lefts, np.inf).argmin())
        ordered.append(blocks[index])
        waiting -= precedes[index]
        lefts[index] = np.inf
    return ordered
