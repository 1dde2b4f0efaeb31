"""Compares rows of text where a layout was rearranged, and pixels cannot be tracked."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import TypeVar

from foveal.geometry import are_level, covered, enclosing, gap, intersection
from foveal.imaging.grouping import grouped
from foveal.query.compare.change import DetectedChange
from foveal.query.compare.classifier import added, moved, removed
from foveal.query.compare.motion import Motion
from foveal.query.compare.pair import ImagePair
from foveal.query.compare.side import TextSegment, alphanumerics, is_misreading, joined
from foveal.query.compare.text_changes import text_change
from foveal.schema.base import Box

SegmentRow = list[TextSegment]
Item = TypeVar("Item")

_NEARBY = 4
"""In lines of text."""
_MIN_SIMILARITY = 0.6
_MAX_ROWS = 400


def compare_reflowed(
    pair: ImagePair, motions: Sequence[Motion], found: list[DetectedChange]
) -> list[DetectedChange] | None:
    """Return changes to replace `found` if it takes rearranged words for new ones, else None."""
    tracks = [motion.uncovered for motion in motions if motion.is_block]
    if not tracks:
        return None
    area = enclosing(tracks)
    for _ in range(2):
        near = [one.box for one in found if gap(one.box, area) < _NEARBY * pair.text_height]
        area = enclosing([area, *near])
    inside = [one for one in found if covered(one.box, area) > 0.5 and not one.is_state]
    band = area._replace(
        x1=area.x1 - _NEARBY * pair.text_height, x2=area.x2 + _NEARBY * pair.text_height
    )
    old, new = (
        _rows(line for line in side.lines if _is_in(line.box, band))
        for side in (pair.old, pair.new)
    )
    if max(len(old), len(new)) > _MAX_ROWS:
        return None
    by_rows = list(_compare_rows(pair, old, new))
    columns = sum(motion.is_block and bool(motion.shift[0]) for motion in motions)
    is_fragmented = columns > 1 or len(inside) > len(by_rows) + _NEARBY
    if not is_fragmented and not _words(inside) - _words(by_rows):
        return None
    by_rows = [one for one in by_rows if not _is_pushed_out_of_view(pair, one, by_rows)]
    if len(by_rows) > len(inside):
        return None
    if by_rows:
        by_rows[0] = replace(by_rows[0], sentence=f"{by_rows[0].sentence} The layout shifted.")
    rearranged = DetectedChange("moved", area, "the layout shifted, and its words are the same.")
    return [*(one for one in found if one not in inside), *(by_rows or [rearranged])]


def _is_in(line: Box, band: Box) -> bool:
    return band.y1 <= line.centre[1] <= band.y2 and bool(intersection(line, band).area)


def _rows(lines: Iterable[TextSegment]) -> list[SegmentRow]:
    worded = sorted((t for t in lines if alphanumerics(t.text)), key=lambda t: t.box.centre[1])
    rows = grouped(worded, lambda first, line: are_level(first.box, line.box))
    return [sorted(row, key=lambda line: line.box.x1) for row in rows]


def _compare_rows(
    pair: ImagePair, old: list[SegmentRow], new: list[SegmentRow]
) -> Iterator[DetectedChange]:
    """Yield the rows that were edited, moved, added or removed."""
    removals: list[SegmentRow] = []
    additions: list[SegmentRow] = []
    for olds, news in _differing(old, new, [_key(row) for row in old], [_key(row) for row in new]):
        for row in olds:
            pair.new.scene.checkpoint()
            closest = max(news, key=lambda other: _similarity(row, other), default=None)
            if closest and _similarity(row, closest) >= _MIN_SIMILARITY:
                news.remove(closest)
                yield from _compare_cells(pair, row, closest)
            else:
                removals.append(row)
        additions += news
    for row in additions:
        if duplicate := next((other for other in removals if _key(other) == _key(row)), None):
            removals.remove(duplicate)
            yield moved(pair, _box_of(row), (0, round(_box_of(row).y1 - _box_of(duplicate).y1)))
        elif not _is_shown(row, pair.old.lines, old):
            yield added(pair, _box_of(row), row)
    for row in removals:
        if not _is_shown(row, pair.new.lines, new):
            yield removed(pair, _box_of(row), row)


def _is_shown(row: SegmentRow, lines: Sequence[TextSegment], compared: list[SegmentRow]) -> bool:
    """Return whether the other picture has the row just outside the area that was compared."""
    inside = {line for other in compared for line in other}
    return {line.text for line in row} <= {line.text for line in lines if line not in inside}


def _compare_cells(pair: ImagePair, old: SegmentRow, new: SegmentRow) -> Iterator[DetectedChange]:
    """Yield the changes between two versions of one row."""
    keys = ([alphanumerics(line.text) for line in row] for row in (old, new))
    for olds, news in _differing(old, new, *keys):
        if not olds:
            yield added(pair, _box_of(news), news)
        elif not news:
            yield removed(pair, _box_of(olds), olds)
        elif len(olds) == len(news):
            cells = zip(olds, news, strict=True)
            yield from (text_change(pair, [a], [b]) for a, b in cells if not is_misreading(a, b))
        elif _key(olds) != _key(news):
            yield text_change(pair, olds, news)


def _differing(
    old: list[Item], new: list[Item], old_keys: list[str], new_keys: list[str]
) -> Iterator[tuple[list[Item], list[Item]]]:
    """Yield the stretches of two lists whose keys differ."""
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, old_keys, new_keys, False).get_opcodes():
        if tag != "equal":
            yield old[i1:i2], new[j1:j2]


def _is_pushed_out_of_view(
    pair: ImagePair, one: DetectedChange, all_found: Sequence[DetectedChange]
) -> bool:
    """Return whether a change above pushed this row out at the bottom, or pulled it in."""
    opposite = {"added": "removed", "removed": "added"}.get(one.change)
    causes = [
        other for other in all_found if other.change == opposite and other.box.y2 < one.box.y1
    ]
    reach = 2 * (pair.text_height + sum(cause.box.height for cause in causes))
    return bool(causes) and pair.shared.y2 - one.box.y1 < reach


def _words(found: Iterable[DetectedChange]) -> Counter[str]:
    """Return the words that the changes report as added, removed or edited."""
    worded = [one for one in found if one.change in ("added", "removed", "text")]
    texts = (text for one in worded for text in (one.before, one.after) if text)
    return Counter({word for text in texts for word in map(alphanumerics, text.split()) if word})


def _key(row: SegmentRow) -> str:
    return alphanumerics(joined(row))


def _similarity(old: SegmentRow, new: SegmentRow) -> float:
    return SequenceMatcher(None, _key(old), _key(new), False).ratio()


def _box_of(row: SegmentRow) -> Box:
    return enclosing(line.box for line in row)
