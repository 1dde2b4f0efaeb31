"""Finds the regions that may be tables, and cuts off the text that merely stands beside each."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from foveal.extract.tables.columns import Gutter, find_columns
from foveal.extract.tables.fragments import (
    Fragment,
    FragmentLine,
    em_of,
    extent_of,
    flatten,
    to_lines,
)
from foveal.extract.tables.region_growing import RegionGrower
from foveal.extract.tables.ruled_rows import fit_to_row_rules
from foveal.extract.tables.seeds import rank_seeds
from foveal.imaging.rules import Rule, Rules
from foveal.schema.base import Checkpoint

_PASSES, _MAX_CUTS, _LINES_AROUND = 3, 4, 40
_SAME_ROW = 0.3
_PROSE_WIDTH, _SHORTEST_ROW = 12, 8


def find_regions(
    fragments: Sequence[Fragment], rules: Rules, only_clear: bool, checkpoint: Checkpoint
) -> Iterator[list[FragmentLine]]:
    """Yield the lines of each region. No fragment is in two; what is cut off gets a later pass."""
    free = list(fragments)
    for _ in range(_PASSES):
        lines, taken, failed = to_lines(free), set[Fragment](), set[int]()
        for seed in rank_seeds(lines, rules, only_clear):
            checkpoint()
            if len(lines[seed]) < 2 or seed in failed:
                continue
            region = RegionGrower(lines, seed, rules)
            start, end = max(region.first - _LINES_AROUND, 0), region.last + 1 + _LINES_AROUND
            found = _narrowed(region.lines, flatten(lines[start:end]), rules)
            if len(found) < 2:
                failed.update(range(region.first, region.last + 1))
                continue
            taken.update(flatten(found))
            lines[start:end] = [[p for p in line if p not in taken] for line in lines[start:end]]
            yield found
        if not taken:
            return
        free = [fragment for fragment in free if fragment not in taken]


def _narrowed(
    region: list[FragmentLine], around: list[Fragment], rules: Rules
) -> list[FragmentLine]:
    """Regrow a region on the fuller side of each gutter that divides it from something else.

    Its first and last rows are then fitted to its rules.
    """
    for cuts in range(_MAX_CUTS):
        if len(region) < 2:
            break
        own = set(flatten(region))
        if gutter := _outer_gutter(region, rules):
            before = [fragment for fragment in around if fragment.box.x1 < gutter.left]
            after = [fragment for fragment in around if fragment.box.x2 > gutter.right]
            around = max(
                before, after, key=lambda side: _count_side_by_side(own.intersection(side))
            )
        elif cuts:
            break
        else:
            # Text further off, a little out of step, may have pulled some rows apart.
            area = extent_of(own)
            strip = [p for p in around if area.x1 < p.box.x2 and p.box.x1 < area.x2]
            if len(strip) == len(around) or len(to_lines(strip)) == len(to_lines(around)):
                break
            around = strip
        lines = to_lines(around)
        seeds = (seed for seed in rank_seeds(lines, rules) if own.intersection(lines[seed]))
        region = next((RegionGrower(lines, seed, rules).lines for seed in seeds), [])
    return fit_to_row_rules(region, around, rules) if len(region) > 1 else region


def _count_side_by_side(fragments: set[Fragment]) -> int:
    return len(fragments) - len(to_lines(fragments))


def _outer_gutter(region: list[FragmentLine], rules: Rules) -> Gutter | None:
    """Return the first gutter that divides the table from something else, if any."""
    columns, fragments = find_columns(region, rules), flatten(region)
    area, em = extent_of(fragments), em_of(fragments)
    by_column: list[list[Fragment]] = [[] for _ in range(len(columns))]
    for fragment in fragments:
        if len(place := columns.range_of(fragment)) == 1:
            by_column[place[0]].append(fragment)
    if not all(by_column):
        return None
    centres = [median(fragment.x for fragment in in_column) for in_column in by_column]
    level = rules.horizontal_between(area.y1 - 1.5 * em, area.y2 + 1.5 * em)
    # Each rule as the columns that it runs over.
    ruled = [range(bisect(centres, rule.start), bisect(centres, rule.end)) for rule in level]
    for number, gutter in enumerate(columns.gutters, 1):
        bridges = sum(number - 1 in rule and number in rule for rule in ruled)
        stops = sum(len(rule) > 1 and number in (rule.start, rule.stop) for rule in ruled)
        # The side of a menu that lies on the table is short, and most rules pass it.
        walled = sum(rule.end - rule.start for rule in gutter.separators)
        is_side = walled > 0.8 * area.height or (walled and stops > bridges)
        if is_side and not fragments[0].from_pdf and _is_wall(gutter, level, em):
            return gutter
        is_bridged = bridges >= max(stops / 3, 2)
        if is_bridged and not gutter.separators:
            continue
        before, after = flatten(by_column[:number]), flatten(by_column[number:])
        if is_bridged:
            # Toolbars and borders run across a wall too, but the rows of two panes are out of step.
            rows = min(len(to_lines(side)) for side in (before, after))
            if rows > 2 * bridges and not before[0].from_pdf and not _share_rows(before, after, em):
                return gutter
            continue
        overshoots = any(
            separator.end - separator.start > area.height + 6 * em
            for separator in gutter.separators
        )
        if (
            stops >= bridges + 2
            or (overshoots and not bridges)
            or not _share_rows(before, after, em)
            or (number == 1 and _is_prose(before, after, em))
            or (number == len(by_column) - 1 and _is_prose(after, before, em))
        ):
            return gutter
    return None


def _is_wall(gutter: Gutter, level: Sequence[Rule], em: float) -> bool:
    """Return whether each side of a vertical rule has rules of its own, which end there."""
    long = [rule for rule in level if rule.end - rule.start > _SHORTEST_ROW * em]
    ending = [rule.at for rule in long if abs(rule.end - gutter.x) < 1.5 * em]
    starting = [rule.at for rule in long if abs(rule.start - gutter.x) < 1.5 * em]
    counts = [
        sum(not _is_near(other, y, em / 5) for y in own)
        for own, other in ((ending, starting), (starting, ending))
    ]
    return min(counts) > 1 and sum(counts) > 5


def _share_rows(one: list[Fragment], other: list[Fragment], em: float) -> bool:
    """Return whether the side with fewer lines has them beside the other's lines or cells."""
    few, many = sorted(([line[0].y for line in to_lines(side)] for side in (one, other)), key=len)
    ys = _with_midpoints(many, em)
    aligned = sum(_is_near(ys, y, _SAME_ROW * em) for y in few)
    centred = sum(_is_near(ys, y, _SAME_ROW * em / 2) for y in _with_midpoints(few, em))
    return aligned >= 0.6 * len(few) or centred >= len(few)


def _with_midpoints(ys: list[float], em: float) -> list[float]:
    """Add the midpoint of each two close lines, where a wrapped cell's neighbour stands."""
    return sorted(ys + [(a + b) / 2 for a, b in pairwise(ys) if b - a < 1.5 * em])


def _is_prose(column: list[Fragment], rest: list[Fragment], em: float) -> bool:
    """Return whether a column runs on where the rows beside it begin, as no cell's text does."""
    width, ys = extent_of(column).width, sorted(fragment.y for fragment in rest)
    beside = [pair for pair in pairwise(column) if _is_near(ys, pair[1].y, em / 2)]
    flowing = sum(
        above.box.width > 0.85 * width
        and fragment.y - above.y < 2 * em
        and not fragment.text[0].isupper()
        for above, fragment in beside
    )
    word_count = median(
        max(p.text.count(" "), len(p.text) * (not p.text.isascii()) / 3) for p in column
    )
    if width < _PROSE_WIDTH * em or word_count < 4 or flowing <= 0.45 * len(beside):
        return False
    steps = sorted(fragment.y - above.y for above, fragment in pairwise(column))
    return steps[len(steps) * 2 // 3] < 1.2 * steps[len(steps) // 4]


def _is_near(ys: list[float], y: float, reach: float) -> bool:
    return bisect(ys, y + reach) > bisect(ys, y - reach)
