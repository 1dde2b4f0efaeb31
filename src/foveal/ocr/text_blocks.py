"""Finds blocks of prose, and orders those that no straight cut parts, as in a newspaper."""

from dataclasses import replace
from itertools import combinations, groupby

import numpy as np

from foveal.geometry import enclosing, grown
from foveal.ocr.line import OcrLine, corners
from foveal.schema.base import Box

_FEWEST_LINES = 8
"""Fewer lines side by side may be the wrapped cells of a table."""
_MOST_LINES = 1500
# In heights of a line.
_SHORTEST, _WIDEST_STEP, _DEEPEST_INDENT, _HEADLINE = 7.0, 1.9, 3.0, 1.6
_WIDEST_SPACE, _NEARBY = 2.0, 5.0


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
    pieces = _whole_lines([line for line in lines if not line.grid])
    blocks = [chain for chain in _chains(list(pieces)) if is_running_text(chain, height)]
    tall = [enclosing(map(core, block)) for block in blocks if len(block) >= _FEWEST_LINES]
    if not any(_are_abreast(*pair, height) for pair in combinations(tall, 2)):
        return []
    return [[piece for line in block for piece in pieces[line]] for block in blocks]


def split_blocks(lines: list[OcrLine]) -> list[list[OcrLine]]:
    """Return the lines as runs in reading order: one run, unless prose stands beside prose."""
    before, lines, after = _without_vertical_lines(lines)
    return [*([line] for line in before), *_runs(lines), *([line] for line in after)]


def is_headline(line: OcrLine, height: float) -> bool:
    """Return whether a line is in far larger type than prose of this height."""
    return min(line.box.width, line.box.height) > _HEADLINE * height


def _without_vertical_lines(lines: list[OcrLine]) -> tuple[list[OcrLine], ...]:
    """Return the vertical headlines beside prose, the level lines, and the notes in the margin."""
    vertical = [x for x in lines if x.box.height > _SHORTEST * x.box.width]
    level = [x for x in lines if x not in vertical]
    if not vertical or len(level) < _FEWEST_LINES:
        return [], lines, []
    height = float(np.median([line.box.height for line in level]))
    if not is_running_text(level, height):
        return [], lines, []
    headlines = [line for line in vertical if is_headline(line, height)]
    return headlines, level, [line for line in vertical if line not in headlines]


def _runs(lines: list[OcrLine]) -> list[list[OcrLine]]:
    if not (blocks := find_blocks(lines)):
        return [lines]
    height = float(np.median([line.box.height for block in blocks for line in block]))
    held = {line for block in blocks for line in block}
    ordered = _in_order(blocks + [[line] for line in lines if line not in held], height)
    # What lies between two blocks may be a table, so it is read row by row.
    runs = groupby(ordered, lambda block: block[0] if block[0] in held else None)
    return [[line for block in run for line in block] for _, run in runs]


def _whole_lines(lines: list[OcrLine]) -> dict[OcrLine, list[OcrLine]]:
    """Return each line of print with its pieces. A symbol or a wide space may have broken it."""
    lines = sorted(lines, key=lambda line: line.box.x1)
    x1, y1, x2, y2 = np.array([line.box for line in lines], np.float32).T
    middles, height = (y1 + y2) / 2, np.minimum.outer(y2 - y1, y2 - y1)
    apart, space = np.abs(middles - middles[:, None]) / height, (x1 - x2[:, None]) / height
    rows = {index: [line] for index, line in enumerate(lines)}
    pairs = np.argwhere(np.triu((apart < 0.4) & (space > -1) & (space < _WIDEST_SPACE), 1))
    for left, right in pairs[::-1].tolist():
        # Lines nearby run across a space, and begin after a gutter.
        near, slack = (apart[left] > 0.5) & (apart[left] < _NEARBY), height[left, right] / 2
        crossing = near & (x1 < x2[left] - slack) & (x2 > x1[right] + slack)
        beginning = near & (x1 > x2[left] - slack) & (x1 < x1[right] + slack)
        if right in rows and 2 * beginning.sum() < crossing.sum():
            rows[left] += rows.pop(right)
    return {_joined(row): row for row in rows.values()}


def _joined(row: list[OcrLine]) -> OcrLine:
    if len(row) == 1:
        return row[0]
    widest, whole = max(row, key=lambda x: x.box.width), enclosing(x.box for x in row)
    quad = corners(widest.box._replace(x1=whole.x1, x2=whole.x2))
    return replace(widest, text=" ".join(piece.text for piece in row), quad=quad)


def _chains(lines: list[OcrLine]) -> list[list[OcrLine]]:
    """Link each line to the one below it, where neither has another such neighbour."""
    lines = sorted(lines, key=lambda line: line.box.y1)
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
    is_large = ~is_prose & np.array([is_headline(block[0], height) for block in blocks])
    is_head, is_foot = y2 < y1[is_prose].min(), y1 > y2[is_prose].max()
    overlaps = np.minimum.outer(x2, x2) > np.maximum.outer(x1, x1)
    precedes = overlaps & (y1[:, None] < y1)
    # A headline starts a new article, and the page's head and foot belong to no column.
    precedes |= (y2[:, None] < y1) & (is_large | is_foot | is_head[:, None])
    waiting, lefts = precedes.sum(0), x1.copy()
    ordered = []
    for _ in blocks:
        index = int(np.where(waiting == 0, lefts, np.inf).argmin())
        ordered.append(blocks[index])
        waiting -= precedes[index]
        lefts[index] = np.inf
    return ordered
