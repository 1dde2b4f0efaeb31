"""Turns the history of each line into the events that a person would tell."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from foveal.geometry import enclosing, gap
from foveal.query.timeline.rows import appearances, disappearances, to_event
from foveal.query.timeline.screen import Sighting
from foveal.query.timeline.texts import adds_a_caret, is_cleared, is_keystroke, squeezed
from foveal.query.timeline.tracking import Redraw
from foveal.schema.timeline import TimedChange

# Text has settled when it stays for longer than this. A clock that shows seconds never does.
_PAUSE = 1.5
_LEAST_TICKS = 5
_MOST_TYPED_AT_ONCE = 3
_NEAR = 24


def list_events(sightings: Sequence[Sighting], redraws: Sequence[Redraw]) -> list[TimedChange]:
    """Return the events in order of time, with each run of output together."""
    later = {one.successor for one in sightings}
    appeared, gone, edits = [], [], list[TimedChange]()
    for first in (one for one in sightings if one not in later):
        states = _without_blinks(list(_states_from(first)))
        own = list(_edits(states))
        is_typed_from_the_start = bool(own) and own[0].event == "typed" and _is_quick(*states[:2])
        if first.frame > 1 and not is_typed_from_the_start:
            appeared.append(states[0])
        if states[-1].until is not None and not states[-1].scrolled_out and states[-1].frame == 1:
            gone.append(states[-1])
        edits += own
    groups = [*disappearances(gone), *([one] for one in edits), *appearances(appeared, edits)]
    groups += ([one] for one in _motions(redraws))
    return [event for group in sorted(groups, key=lambda own: own[0].time) for event in group]


def _states_from(first: Sighting | None) -> Iterator[Sighting]:
    while first:
        yield first
        first = first.successor


def _without_blinks(states: list[Sighting]) -> list[Sighting]:
    """Join the states that differ by a caret, which shows by coming and going."""
    texts = [one.line.text for one in states]
    plain = {
        with_caret: without
        for one, other, again in zip(texts, texts[1:], texts[2:], strict=False)
        for without, with_caret in ((one, other), (other, one))
        if squeezed(one) == squeezed(again) and adds_a_caret(without, with_caret)
    }
    joined = []
    for _, same in groupby(states, lambda one: squeezed(plain.get(one.line.text, one.line.text))):
        first, last = (own := list(same))[0], own[-1]
        text = plain.get(first.line.text, first.line.text)
        first.line = first.line.model_copy(update={"text": text})
        first.until, first.scrolled_out = last.until, last.scrolled_out
        first.successor = last.successor
        joined.append(first)
    return joined


def _is_quick(old: Sighting, new: Sighting) -> bool:
    return new.time - old.time <= _PAUSE


def _edits(states: Sequence[Sighting]) -> Iterator[TimedChange]:
    """Yield how a line changed: typing once it settles, and a counter by its two ends."""
    bursts: list[list[Sighting]] = []
    for old, new in pairwise(states):
        goes_on = bool(bursts) and _is_quick(old, new)
        if goes_on and not is_cleared(old.line.text, new.line.text):
            bursts[-1].append(new)
        else:
            bursts.append([old, new])
    for burst in bursts:
        texts = [one.line.text for one in burst]
        steps, keystrokes = len(burst) - 1, sum(map(is_keystroke, texts, texts[1:]))
        is_pasted = steps == 1 and not 0 < len(texts[1]) - len(texts[0]) <= _MOST_TYPED_AT_ONCE
        is_at_a_prompt = not any(map(str.isalnum, texts[0]))
        if 2 * keystrokes > steps and (is_at_a_prompt or not is_pasted):
            yield to_event("typed", burst[-1:])
        elif steps >= _LEAST_TICKS:
            run = {"time": burst[1].time, "until": burst[-1].time, "count": steps}
            yield to_event("changed", burst[-1:], before=texts[0], **run)
        else:
            for old, new in pairwise(burst):
                yield to_event("changed", [new], before=old.line.text)


def _motions(redraws: Sequence[Redraw]) -> Iterator[TimedChange]:
    """Yield one event for each place that was redrawn, however often in a row."""
    runs: list[list[Redraw]] = []
    for one in redraws:
        recent = (run for run in reversed(runs) if one.time - run[-1].frame_time <= 2 * _PAUSE)
        if run := next((run for run in recent if gap(run[-1].box, one.box) <= _NEAR), None):
            run.append(one)
        else:
            runs.append([one])
    for run in runs:
        first, repeats = run[0], len(run) > 1
        yield TimedChange(
            event="redrawn",
            time=first.time,
            until=run[-1].frame_time if repeats else None,
            count=len(run) if repeats else None,
            text=first.beside.text if first.beside else "",
            confidence=first.beside.confidence if first.beside else "high",
            box=enclosing(one.box for one in run),
            frame=first.frame,
            frame_time=first.frame_time,
        )
