"""Cuts a page into columns and panes, in reading order, and leaves tables and chats whole."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foveal.geometry import enclosing
from foveal.ocr.line import GridSpacing, OcrLine
from foveal.ocr.text_blocks import core, find_blocks, is_headline, is_running_text
from foveal.schema.base import Box

_MOST_OUTLIERS = 3
_GUTTERS_TRIED, _WORDIEST_TRIED = 12, 2
_PLACES_TRIED = 600
_FEWEST_IN_COLUMN = 12
_NARROWEST_COLUMN = 14  # In heights of a line.
Unit = tuple[Box, list[OcrLine]]
"""What no cut may pass through: a line, a block of prose, or a whole grid."""


class Cut(NamedTuple):
    """A gutter at `x`, and the units around it in reading order."""

    x: float
    above: list[Unit]
    left: list[Unit]
    right: list[Unit]
    below: list[Unit]


def as_units(lines: list[OcrLine]) -> list[Unit]:
    """Return a unit for each grid, each block of prose, and each other line."""
    firsts = {line: block[0] for block in find_blocks(lines) for line in block}
    grouped: dict[OcrLine | GridSpacing, list[OcrLine]] = {}
    for line in lines:
        grouped.setdefault(line.grid or firsts.get(line, line), []).append(line)
    return [(enclosing(map(core, group)), group) for group in grouped.values()]


def cut_into_columns(lines: list[OcrLine]) -> list[list[OcrLine]]:
    """Return the runs of lines that are each read row by row, in reading order."""
    waiting = [as_units(lines)]
    columns = []
    while waiting:
        units = waiting.pop()
        if cut := next(cuts(units), None):
            waiting += [cut.below, cut.right, cut.left, cut.above]
        elif units:
            columns.append(_lines(units))
    return columns


def cuts(units: list[Unit]) -> Iterator[Cut]:
    """Yield the gutters whose sides are read one after the other, the best first."""
    if len(units) < 2:
        return
    height = float(np.median([min(line.box.height, line.box.width) for line in _lines(units)]))
    bands = _bands(units)
    for x, start, end in _gutters(bands, height):
        start += _count_outliers(bands[start:end], height)
        end = start + _count_before_next_article(bands[start:end], x, height)
        end -= _count_outliers(bands[start:end][::-1], height)
        above, beside, below = (
            [u for band in part for u in band]
            for part in (bands[:start], bands[start:end], bands[end:])
        )
        left = [unit for unit in beside if unit[0].x2 <= x]
        right = [unit for unit in beside if unit[0].x2 > x]
        if left and right and _read_apart(left, right, height):
            yield Cut(x, above, left, right, below)


def _bands(units: list[Unit]) -> list[list[Unit]]:
    bands: list[list[Unit]] = []
    bottom = -np.inf
    for unit in sorted(units, key=lambda unit: unit[0].y1):
        if unit[0].y1 > bottom:
            bands.append([])
        bands[-1].append(unit)
        bottom = max(bottom, unit[0].y2)
    return bands


def _is_prose(unit: Unit, height: float) -> bool:
    lines = unit[1]
    return len(lines) > 2 and not lines[0].grid and is_running_text(lines, height)


def _count_before_next_article(bands: list[list[Unit]], x: float, height: float) -> int:
    """Count the bands before a headline that follows a break in the prose of both sides."""
    for count, (band, following) in enumerate(itertools.pairwise(bands), 1):
        box, (first, *_) = following[0]
        if is_headline(first, height) and len(first.text) > 4:
            prose = (unit for one in bands[:count] for unit in one if _is_prose(unit, height))
            is_apart = box.y1 - max(above.y2 for above, _ in band) > 2 * height
            if is_apart and len({above.x2 <= x for above, _ in prose}) == 2:
                return count
    return len(bands)


def _count_outliers(bands: list[list[Unit]], height: float) -> int:
    """Count the leading bands that share the gutter by chance, such as a running head."""
    lines = 0
    has_prose = any(len(held) > 1 and not held[0].grid for band in bands for _, held in band)
    leading = bands if has_prose else bands[:-2]
    for count, (band, following) in enumerate(itertools.pairwise(leading), 1):
        lines += len(_lines(band))
        if lines > _MOST_OUTLIERS:
            break
        a, b = (enclosing(box for box, _ in units) for units in (band, following))
        if max(a.y1, b.y1) - min(a.y2, b.y2) > 1.5 * height:
            return count
    return 0


def _gutters(bands: list[list[Unit]], height: float) -> Iterator[tuple[float, int, int]]:
    """Yield vertical blank strips, as an x and a run of bands, the tallest first."""
    edges = sorted({box.x2 + 0.2 * height for band in bands for box, _ in band})
    places = np.array(edges[:: len(edges) // _PLACES_TRIED + 1])
    clear = np.ones((len(bands) + 2, len(places)), bool)
    clear[[0, -1]] = False
    left, right = np.zeros((2, len(bands) + 1, len(places)), int)
    for index, band in enumerate(bands, 1):
        for box, lines in band:
            clear[index] &= (places > box.x2 + 0.19 * height) | (places < box.x1 - 0.19 * height)
            left[index] += len(lines) * (places > box.x2)
            right[index] += len(lines) * (places < box.x1)
    left, right = left.cumsum(0), right.cumsum(0)

    found = {}
    for place, x in enumerate(places.tolist()):
        for start, end in np.flatnonzero(np.diff(clear[:, place])).reshape(-1, 2).tolist():
            counts = [int(side[end, place] - side[start, place]) for side in (left, right)]
            if min(counts) >= 2:
                found[-sum(counts), -min(counts), start, end, counts[0]] = x
    tallest = sorted(found)
    for key in tallest[:_GUTTERS_TRIED]:
        yield found[key], key[2], key[3]
    # The many small gaps of a figure must not crowd out the gutter of the prose.
    letters = np.cumsum([0, *(sum(len(line.text) for line in _lines(band)) for band in bands)])
    wordiest = sorted(tallest[_GUTTERS_TRIED:], key=lambda key: letters[key[2]] - letters[key[3]])
    for key in wordiest[:_WORDIEST_TRIED]:
        yield found[key], key[2], key[3]


def _read_apart(left: list[Unit], right: list[Unit], height: float) -> bool:
    """Return whether the two sides of a gutter are read one after the other."""
    near = _nearest_strip(left, leftward=True), _nearest_strip(right, leftward=False)
    middles = [np.array([line.box.centre[1] for line in _lines(side)]) for side in (left, right)]
    fewer, more = sorted(middles, key=len)
    apart = distances_to_nearest(fewer, more) / height
    same_row = apart < 0.9
    if same_row.sum() < max(0.3 * len(fewer), 2):
        # The two sides take turns, as in a chat; or one stands wholly above the other.
        return any(_spans(grid, other) for grid, other in ((left, right), (right, left)))
    strips = [_lines(strip) for strip in near]
    if all(is_running_text(strip, height) for strip in strips) or _are_page_columns(strips, height):
        return True
    if all(_is_mostly_prose(strip, height) for strip in near):
        return True
    if any(_has_many_more_rows(strip, len(fewer)) for strip in near):
        return True
    # Beside close-set lines, many rows line up by chance.
    steps = np.diff(np.sort(more))
    by_chance = 0.5 * height / np.median([*steps[steps > height / 2]] or [np.inf])
    in_line = (apart[same_row] < 0.25).mean()
    return bool(same_row.sum() >= 3 and in_line < np.clip(by_chance + 0.25, 0.5, 0.8))


def distances_to_nearest(points: NDArray[Any], others: NDArray[Any]) -> NDArray[np.float64]:
    """Return how far each point on a line is from the nearest of the others."""
    ordered = np.concatenate([[-np.inf], np.sort(others), [np.inf]])
    after = ordered.searchsorted(points)
    return np.asarray(np.minimum(ordered[after] - points, points - ordered[after - 1]))


def _is_mostly_prose(strip: list[Unit], height: float) -> bool:
    """Return whether most lines lie in blocks of prose, which may be set to different measures."""
    return 2 * len(_lines([unit for unit in strip if _is_prose(unit, height)])) > len(_lines(strip))


def _has_many_more_rows(strip: list[Unit], lines_beside: int) -> bool:
    """Return whether one unit has far more rows than the other side, so they share no table."""
    rows = max(len({line.box.y1 for line in lines}) for _, lines in strip)
    return 3 <= lines_beside < 0.6 * rows


def _spans(side: list[Unit], other: list[Unit]) -> bool:
    """Return whether a grid on one side stands beside all of the other."""
    extent = enclosing(box for box, _ in other)
    return any(lines[0].grid and box.y1 < extent.y1 and extent.y2 < box.y2 for box, lines in side)


def _nearest_strip(units: list[Unit], leftward: bool) -> list[Unit]:
    """Return the units up to the next gutter that hold more than numbers or bullets."""
    spans = sorted(
        ((-box.x2, -box.x1) if leftward else (box.x1, box.x2), index)
        for index, (box, _) in enumerate(units)
    )
    strip: list[Unit] = []
    reach = -np.inf
    for (start, end), index in spans:
        if start > reach and any(len(line.text) > 4 for line in _lines(strip)):
            break
        strip.append(units[index])
        reach = max(reach, end)
    return strip


def _are_page_columns(strips: list[list[OcrLine]], height: float) -> bool:
    """Return whether two strips are set to one measure, which some lines of each just fill.

    The longest cells of a table have no such common end.
    """
    if any(len(strip) < _FEWEST_IN_COLUMN or any(x.grid for x in strip) for strip in strips):
        return False
    left, right = (enclosing(line.box for line in strip) for strip in strips)
    narrow, wide = sorted((left.width, right.width))
    if narrow < max(_NARROWEST_COLUMN * height, 0.9 * wide) or right.x1 - left.x2 > narrow / 4:
        return False
    for strip, box in zip(strips, (left, right), strict=True):
        short_by = np.array([box.x2 - x.box.x2 for x in strip if x.box.width > box.width / 2])
        full = (short_by < height).sum()
        if full < 3 or full < 0.35 * len(short_by):
            return False
    return True


def _lines(units: list[Unit]) -> list[OcrLine]:
    return [line for _, lines in units for line in lines]
