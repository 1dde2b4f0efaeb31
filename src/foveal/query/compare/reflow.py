"""Where a layout was rearranged, pixels cannot be followed, and rows of text are compared."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import TypeVar

from foveal.geometry import are_level, covered, enclosing, gap, intersection
from foveal.imaging.grouping import grouped
from foveal.query.compare.classifier import added, moved, removed
from foveal.query.compare.finding import Finding
from foveal.query.compare.motion import Slide
from foveal.query.compare.pair import Pair
from foveal.query.compare.side import Line, is_misreading, joined, letters
from foveal.query.compare.text_changes import reworded
from foveal.schema.base import Box

Row = list[Line]
Item = TypeVar("Item")

_NEARBY = 4
"""In lines of text."""
_ALIKE = 0.6
_MOST_ROWS = 400


def untangle(pair: Pair, slides: Sequence[Slide], found: list[Finding]) -> list[Finding] | None:
    """Findings to replace `found`, where it takes rearranged words for added or removed ones."""
    tracks = [slide.behind for slide in slides if slide.is_block]
    if not tracks:
        return None
    area = enclosing(tracks)
    for _ in range(2):
        near = [one.box for one in found if gap(one.box, area) < _NEARBY * pair.unit]
        area = enclosing([area, *near])
    inside = [one for one in found if covered(one.box, area) > 0.5 and not one.is_a_state]
    band = area._replace(x1=area.x1 - _NEARBY * pair.unit, x2=area.x2 + _NEARBY * pair.unit)
    old, new = (
        _rows(line for line in side.lines if _is_in(line.box, band))
        for side in (pair.old, pair.new)
    )
    if max(len(old), len(new)) > _MOST_ROWS:
        return None
    by_rows = list(_compare_rows(pair, old, new))
    columns = sum(slide.is_block and bool(slide.shift[0]) for slide in slides)
    is_wordy = columns > 1 or len(inside) > len(by_rows) + _NEARBY
    if not is_wordy and not _words(inside) - _words(by_rows):
        return None
    by_rows = [one for one in by_rows if not _is_past_the_fold(pair, one, by_rows)]
    if len(by_rows) > len(inside):
        return None
    if by_rows:
        by_rows[0] = replace(by_rows[0], sentence=f"{by_rows[0].sentence} The layout shifted.")
    rearranged = Finding("moved", area, "the layout shifted, and its words are the same.")
    return [*(one for one in found if one not in inside), *(by_rows or [rearranged])]


def _is_in(line: Box, band: Box) -> bool:
    return band.y1 <= line.centre[1] <= band.y2 and bool(intersection(line, band).area)


def _rows(lines: Iterable[Line]) -> list[Row]:
    worded = sorted((t for t in lines if letters(t.text)), key=lambda t: t.box.centre[1])
    rows = grouped(worded, lambda first, line: are_level(first.box, line.box))
    return [sorted(row, key=lambda line: line.box.x1) for row in rows]


def _compare_rows(pair: Pair, old: list[Row], new: list[Row]) -> Iterator[Finding]:
    gone: list[Row] = []
    come: list[Row] = []
    for olds, news in _differing(old, new, [_key(row) for row in old], [_key(row) for row in new]):
        for row in olds:
            pair.new.scene.checkpoint()
            likest = max(news, key=lambda other: _likeness(row, other), default=None)
            if likest and _likeness(row, likest) >= _ALIKE:
                news.remove(likest)
                yield from _compare_cells(pair, row, likest)
            else:
                gone.append(row)
        come += news
    for row in come:
        if twin := next((other for other in gone if _key(other) == _key(row)), None):
            gone.remove(twin)
            yield moved(pair, _around(row), (0, round(_around(row).y1 - _around(twin).y1)))
        elif not _is_shown(row, pair.old.lines, old):
            yield added(pair, _around(row), row)
    for row in gone:
        if not _is_shown(row, pair.new.lines, new):
            yield removed(pair, _around(row), row)


def _is_shown(row: Row, lines: Sequence[Line], compared: list[Row]) -> bool:
    """Whether the other picture has the row just outside the area that was compared."""
    inside = {line for other in compared for line in other}
    return {line.text for line in row} <= {line.text for line in lines if line not in inside}


def _compare_cells(pair: Pair, old: Row, new: Row) -> Iterator[Finding]:
    keys = ([letters(line.text) for line in row] for row in (old, new))
    for olds, news in _differing(old, new, *keys):
        if not olds:
            yield added(pair, _around(news), news)
        elif not news:
            yield removed(pair, _around(olds), olds)
        elif len(olds) == len(news):
            cells = zip(olds, news, strict=True)
            yield from (reworded(pair, [a], [b]) for a, b in cells if not is_misreading(a, b))
        elif _key(olds) != _key(news):
            yield reworded(pair, olds, news)


def _differing(
    old: list[Item], new: list[Item], old_keys: list[str], new_keys: list[str]
) -> Iterator[tuple[list[Item], list[Item]]]:
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, old_keys, new_keys, False).get_opcodes():
        if tag != "equal":
            yield old[i1:i2], new[j1:j2]


def _is_past_the_fold(pair: Pair, one: Finding, all_found: Sequence[Finding]) -> bool:
    """A row at the bottom edge that one above it pushed out of view, or pulled in."""
    opposite = {"added": "removed", "removed": "added"}.get(one.change)
    causes = [
        other for other in all_found if other.change == opposite and other.box.y2 < one.box.y1
    ]
    reach = 2 * (pair.unit + sum(cause.box.height for cause in causes))
    return bool(causes) and pair.shared.y2 - one.box.y1 < reach


def _words(found: Iterable[Finding]) -> Counter[str]:
    worded = [one for one in found if one.change in ("added", "removed", "text")]
    texts = (text for one in worded for text in (one.before, one.after) if text)
    return Counter({word for text in texts for word in map(letters, text.split()) if word})


def _key(row: Row) -> str:
    return letters(joined(row))


def _likeness(old: Row, new: Row) -> float:
    return SequenceMatcher(None, _key(old), _key(new), False).ratio()


def _around(row: Row) -> Box:
    return enclosing(line.box for line in row)
