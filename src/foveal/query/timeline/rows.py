"""Joins the lines that came or went together into rows, and rows of output into transcripts."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from foveal.geometry import enclosing
from foveal.query.timeline.screen import Sighting
from foveal.schema.base import weakest
from foveal.schema.evidence import EventKind
from foveal.schema.timeline import TimedChange

_MOST_NAMED = 3
_PAUSE_IN_OUTPUT = 3.0
_SAME_MOMENT = 0.25
_MOST_ROWS_APART = 4

Row = list[Sighting]


def to_event(
    kind: EventKind, row: Sequence[Sighting], left: float | None = None, **more: Any
) -> TimedChange:
    """Return the event of a row. Text on a character grid is indented from `left`."""
    first = row[0]
    has_gone = not (first.scrolled_out or first.successor or kind in ("output", "gone"))
    fields = {
        "event": kind,
        "time": first.time,
        "until": first.until if has_gone else None,
        "text": _joined(row, first.line.box.x1 if left is None else left),
        "confidence": weakest(one.line.confidence for one in row),
        "box": enclosing(one.line.box for one in row),
        "frame": first.frame,
        "frame_time": first.frame_time,
    }
    return TimedChange(**fields | more)


def disappearances(gone: Sequence[Sighting]) -> Iterator[list[TimedChange]]:
    """Yield the going of the first screen's lines. Of many at once, the first is named."""
    for time, own in groupby(sorted(gone, key=lambda one: one.until or 0), lambda one: one.until):
        rows = _rows(list(own))
        if len(rows) > _MOST_NAMED:
            yield [to_event("gone", rows[0], time=time, count=len(rows))]
        else:
            yield [to_event("gone", row, time=time) for row in rows]


def appearances(
    appeared: Sequence[Sighting], edits: Sequence[TimedChange]
) -> Iterator[list[TimedChange]]:
    """Yield the lines that came, in groups: those of one reading, or a run of output."""
    typed = [one.time for one in edits if one.event == "typed"]
    for last, one in pairwise(appeared):
        one.scrolled_in &= not _is_a_message(one, last)
    runs: list[list[list[Row]]] = []
    for _, own in groupby(appeared, lambda one: (one.frame, one.scrolled_in)):
        rows = _rows(list(own))
        if run := next((run for run in runs[:-4:-1] if _continues(run[-1], rows, typed)), None):
            run.append(rows)
        else:
            runs.append([rows])
    for run in runs:
        rows = [row for reading in run for row in reading]
        left = min(row[0].line.box.x1 for row in rows)
        if run[1:] or rows[0][0].scrolled_in:
            in_order = sorted(rows, key=lambda row: row[0].position)
            yield [to_event("output", row, left) for row in in_order]
        else:
            time = min(row[0].time for row in rows)
            yield [to_event("appeared", row, left, time=time) for row in rows]


def _continues(earlier: Sequence[Row], rows: Sequence[Row], typed: Sequence[float]) -> bool:
    """Whether rows go on from the earlier: by scrolling, or as a terminal fills up."""
    last, first = earlier[-1][0], rows[0][0]
    if first.time - last.time > _PAUSE_IN_OUTPUT or any(last.time < t <= first.time for t in typed):
        return False
    if first.scrolled_in and last.scrolled_in:
        return True
    reach = _MOST_ROWS_APART * last.line.box.height
    was_there = last.scrolled_out or _end(last) > first.time
    is_terminal = first.scrolled_in or any(row[0].line.is_monospaced for row in [*earlier, *rows])
    is_below = 0 < first.position - last.position <= reach
    return was_there and is_terminal and is_below and not _is_a_message(first, last)


def _is_a_message(one: Sighting, above: Sighting) -> bool:
    """Whether a line under some output goes away by itself, and so is no part of that."""
    return not one.scrolled_out and _end(one) + _SAME_MOMENT < _end(above)


def _end(one: Sighting) -> float:
    return math.inf if one.until is None or one.successor else one.until


def _rows(lines: Sequence[Sighting]) -> list[Row]:
    """Group lines, which are in reading order, into those that follow each other on a row."""
    rows: list[Row] = []
    for one in lines:
        last = rows[-1][-1] if rows else None
        is_level = last and abs(last.position - one.position) < one.line.box.height / 2
        if last and is_level and last.line.box.x1 < one.line.box.x1:
            rows[-1].append(one)
        else:
            rows.append([one])
    return rows


def _joined(row: Sequence[Sighting], left: float) -> str:
    """Join a row's pieces: at their columns on a character grid, or else two spaces apart."""
    text = ""
    for line in (one.line for one in row):
        spaces = 2 if text else 0
        if line.is_monospaced:
            pitch = line.box.width / len(line.text)
            spaces = max(round((line.box.x1 - left) / pitch) - len(text), min(spaces, 1))
        text += " " * spaces + line.text
    return text
