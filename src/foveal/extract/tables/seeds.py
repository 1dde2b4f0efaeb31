"""Chooses the seed lines from which a table may be grown."""

from collections.abc import Sequence
from itertools import pairwise

from foveal.extract.tables.fragments import FragmentLine, are_aligned
from foveal.imaging.rules import Rules

_LINES_AHEAD, _ROWS_AHEAD = 12, 4
_WIDE_GRID = 5


def rank_seeds(lines: Sequence[FragmentLine], rules: Rules, only_clear: bool = False) -> list[int]:
    """Return the lines that are aligned with those below, the best first; then those in a grid."""
    supports = {}
    for number, line in enumerate(lines):
        if len(line) < 2:
            continue
        below = [other for other in lines[number + 1 : number + 1 + _LINES_AHEAD] if len(other) > 1]
        counts = [n for other in below[:_ROWS_AHEAD] if (n := _count_aligned(line, other)) > 1]
        is_aligned = _is_clear(line, counts) if only_clear else bool(counts)
        if is_aligned or ((len(line) > 3 or not only_clear) and _is_in_grid(line, rules)):
            supports[number] = sum(max(2 * count - len(line), 1) for count in counts)
    return sorted(supports, key=lambda number: -supports[number])


def may_have_seed(lines: Sequence[FragmentLine], drawn: Rules) -> bool:
    """Return whether it is worth finding the rules: lines align, or two may be a wide grid."""
    is_pair = any(len(a) == len(b) >= _WIDE_GRID for a, b in pairwise(lines))
    return is_pair or bool(rank_seeds(lines, drawn, only_clear=True))


def _is_clear(line: FragmentLine, counts: list[int]) -> bool:
    """Return whether alignment beats chance: four rows of two, or two of three or more."""
    most = [count for count in counts if 2 * count >= len(line)]
    return (
        len(most) >= 3
        or sum(count >= 3 for count in most) >= 2
        or (bool(most) and most[0] >= max(0.6 * len(line), 3))
    )


def _is_in_grid(line: FragmentLine, rules: Rules) -> bool:
    """Return whether a vertical rule runs between each two fragments of a line."""
    return all(
        any(
            rule.covers(a.box.y1, a.box.y2 + 1.5 * a.box.height)
            for rule in rules.vertical_between(a.box.x2, b.box.x1)
        )
        for a, b in pairwise(line)
    )


def _count_aligned(line: FragmentLine, other: FragmentLine) -> int:
    count = position = 0
    for fragment in line:
        while position < len(other) - 1 and other[position].box.x2 < fragment.box.x1:
            position += 1
        count += are_aligned(fragment, other[position])
    return count
