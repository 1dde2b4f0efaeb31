"""Finds the runs of lines that may be tables, and frees each of what merely stands beside it."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from foveal.extract.tables.columns import Gutter, find_columns
from foveal.extract.tables.fragments import Line, Piece, em_of, extent_of, flat, to_lines
from foveal.extract.tables.region_growing import Run
from foveal.extract.tables.seeds import rank_seeds
from foveal.imaging.rules import Rules
from foveal.schema.base import Checkpoint

_PASSES, _MOST_CUTS, _LINES_AROUND = 3, 4, 40
_IN_STEP = 0.3
_PROSE_WIDTH = 12


def find_runs(
    pieces: Sequence[Piece], rules: Rules, only_clear: bool, checkpoint: Checkpoint
) -> Iterator[list[Line]]:
    """No piece is in two runs. What was cut from the side of one gets a later pass."""
    free = list(pieces)
    for _ in range(_PASSES):
        lines, taken, barren = to_lines(free), set[Piece](), set[int]()
        for seed in rank_seeds(lines, rules, only_clear):
            checkpoint()
            if len(lines[seed]) < 2 or seed in barren:
                continue
            run = Run(lines, seed, rules)
            start, end = max(run.first - _LINES_AROUND, 0), run.last + 1 + _LINES_AROUND
            found = _narrowed(run.lines, flat(lines[start:end]), rules)
            if len(found) < 2:
                barren.update(range(run.first, run.last + 1))
                continue
            taken.update(flat(found))
            lines[start:end] = [[p for p in line if p not in taken] for line in lines[start:end]]
            yield found
        if not taken:
            return
        free = [piece for piece in free if piece not in taken]


def _narrowed(run: list[Line], around: list[Piece], rules: Rules) -> list[Line]:
    """The run, grown again on the fuller side of each gutter that parts it from something else."""
    for cuts in range(_MOST_CUTS):
        if len(run) < 2:
            break
        own = set(flat(run))
        if gutter := _border(run, rules):
            before = [piece for piece in around if piece.box.x1 < gutter.left]
            after = [piece for piece in around if piece.box.x2 > gutter.right]
            around = max(before, after, key=lambda side: _side_by_side(own.intersection(side)))
        elif cuts:
            break
        else:
            # Text further off, a little out of step, may have pulled some rows apart.
            area = extent_of(own)
            lane = [p for p in around if area.x1 < p.box.x2 and p.box.x1 < area.x2]
            if len(lane) == len(around) or len(to_lines(lane)) == len(to_lines(around)):
                break
            around = lane
        lines = to_lines(around)
        seeds = (seed for seed in rank_seeds(lines, rules) if own.intersection(lines[seed]))
        run = next((Run(lines, seed, rules).lines for seed in seeds), [])
    return run


def _side_by_side(pieces: set[Piece]) -> int:
    return len(pieces) - len(to_lines(pieces))


def _border(run: list[Line], rules: Rules) -> Gutter | None:
    columns, pieces = find_columns(run, rules), flat(run)
    area, em = extent_of(pieces), em_of(pieces)
    stacks: list[list[Piece]] = [[] for _ in range(len(columns))]
    for piece in pieces:
        if len(place := columns.of(piece)) == 1:
            stacks[place[0]].append(piece)
    if not all(stacks):
        return None
    centres = [median(piece.x for piece in stack) for stack in stacks]
    # Each rule as the columns that it runs over.
    ruled = [
        range(bisect(centres, rule.start), bisect(centres, rule.end))
        for rule in rules.level_between(area.y1 - 1.5 * em, area.y2 + 1.5 * em)
    ]
    for number, gutter in enumerate(columns.gutters, 1):
        bridges = sum(number - 1 in rule and number in rule for rule in ruled)
        stops = sum(len(rule) > 1 and number in (rule.start, rule.stop) for rule in ruled)
        if bridges >= max(stops / 3, 2):
            continue
        before, after = flat(stacks[:number]), flat(stacks[number:])
        overshoots = any(wall.end - wall.start > area.height + 6 * em for wall in gutter.walls)
        if (
            stops >= bridges + 2
            or (overshoots and not bridges)
            or not _are_in_step(before, after, em)
            or (number == 1 and _is_prose(before, after, em))
            or (number == len(stacks) - 1 and _is_prose(after, before, em))
        ):
            return gutter
    return None


def _are_in_step(one: list[Piece], other: list[Piece], em: float) -> bool:
    """Whether the side with fewer lines has them level with the other's lines or wrapped cells."""
    few, many = sorted(([line[0].y for line in to_lines(side)] for side in (one, other)), key=len)
    levels = _with_middles(many, em)
    level = sum(_is_near(levels, y, _IN_STEP * em) for y in few)
    centred = sum(_is_near(levels, y, _IN_STEP * em / 2) for y in _with_middles(few, em))
    return level >= 0.6 * len(few) or centred >= len(few)


def _with_middles(levels: list[float], em: float) -> list[float]:
    return sorted(levels + [(a + b) / 2 for a, b in pairwise(levels) if b - a < 1.5 * em])


def _is_prose(column: list[Piece], rest: list[Piece], em: float) -> bool:
    """Prose runs on where the rows beside it begin; a column of descriptions begins anew."""
    width, levels = extent_of(column).width, sorted(piece.y for piece in rest)
    beside = [pair for pair in pairwise(column) if _is_near(levels, pair[1].y, em / 2)]
    flowing = sum(
        above.box.width > 0.85 * width
        and piece.y - above.y < 2 * em
        and not piece.text[0].isupper()
        for above, piece in beside
    )
    worded = median(
        max(p.text.count(" "), len(p.text) * (not p.text.isascii()) / 3) for p in column
    )
    if width < _PROSE_WIDTH * em or worded < 4 or flowing <= 0.45 * len(beside):
        return False
    steps = sorted(piece.y - above.y for above, piece in pairwise(column))
    return steps[len(steps) * 2 // 3] < 1.2 * steps[len(steps) // 4]


def _is_near(levels: list[float], y: float, reach: float) -> bool:
    return bisect(levels, y + reach) > bisect(levels, y - reach)
