"""Writes a recording's timeline, for a context and as plain text."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

from foveal.render.quoting import quote, quote_field
from foveal.schema.evidence import Event, Evidence, ImageInfo

_SAFE_EVENT, _SAFE_LINE, _UNSURE = "-", "|", "?"


def recordings(images: Sequence[ImageInfo]) -> list[list[ImageInfo]]:
    """Return the key frames of each recording."""
    found: list[list[ImageInfo]] = []
    for image in images:
        if image.duration is not None:
            found.append([image])
        elif image.time is not None:
            found[-1].append(image)
    return found


def told_by_timeline(images: Sequence[ImageInfo]) -> set[str]:
    """Return the ids of the key frames whose text is only what the timeline says."""
    return {image.id for own in recordings(images) for image in own[1:-1]}


def events_of(evidence: Evidence, first: ImageInfo) -> dict[int, Event]:
    """Return the events of the recording with this first frame, by their place among all."""
    return {n: one for n, one in enumerate(evidence.timeline or ()) if one.image_id == first.id}


def with_timelines(evidence: Evidence, outline: list[str], kept: Collection[int]) -> list[str]:
    """Return an outline's lines with the `kept` events of each recording after its first frame."""
    lines = [*outline]
    for place, first in enumerate(evidence.images):
        if first.duration is not None:
            later = {f"[{quote_field(image.id)}]" for image in evidence.images[place + 1 :]}
            at = next((n for n, line in enumerate(lines) if line in later), len(lines))
            lines[at:at] = _section(evidence, first, kept)
    return lines


def _section(evidence: Evidence, first: ImageInfo, kept: Collection[int]) -> Iterator[str]:
    events = events_of(evidence, first)
    is_still = not (events or evidence.task.lines)
    of = f"{quote_field(first.id)}, " if recordings(evidence.images)[1:] else ""
    yield f"timeline: {of}{first.duration:.1f} s{', in which no text changes' * is_still}"
    for is_kept, numbers in groupby(events, kept.__contains__):
        run = [events[number] for number in numbers]
        yield from _context_lines(run) if is_kept else [f"[{len(run)} left out]"]


def plain_timeline(evidence: Evidence, first: ImageInfo) -> Iterator[str]:
    """Yield the events of the recording with this first frame, as a person reads them."""
    for group in _groups(events_of(evidence, first).values()):
        if len(group) == 1:
            yield _sentence(group[0], group[0].text, group[0].before)
        else:
            yield f"{_block_heading(group)}:"
            yield from (one.text for one in group)


def _context_lines(events: Iterable[Event]) -> Iterator[str]:
    """Yield the events with their marks, and with the frame to look at."""
    for group in _groups(events):
        first = group[0]
        place = f" | page: {first.page}"
        if first.event == "redrawn" and first.box:
            place += f" | box: {list(first.box)}"
        is_verbatim = quote_field(first.text) == first.text
        if len(group) == 1 and (is_verbatim or first.event not in ("appeared", "typed")):
            mark = _SAFE_EVENT if first.confidence == "high" and is_verbatim else _UNSURE
            sentence = _sentence(first, quote_field(first.text), quote_field(first.before or ""))
            yield f"{mark} {sentence}{place}"
            continue
        yield f"{_SAFE_EVENT} {_block_heading(group)}{place}"
        for one in group:
            is_safe = one.confidence == "high" and quote(one.text) == one.text
            yield f"{_SAFE_LINE if is_safe else _UNSURE} {quote(one.text)}"


def _groups(events: Iterable[Event]) -> Iterator[list[Event]]:
    def key(event: Event) -> object:
        if event.event == "output":
            return event.event
        return (event.time, event.until) if event.event == "appeared" else object()

    return (list(group) for _, group in groupby(events, key))


def _block_heading(group: Sequence[Event]) -> str:
    times = [one.time for one in group]
    return f"{_span(min(times), max(times))}: {group[0].event}{_gone(group[0])}"


def _sentence(event: Event, text: str, before: str | None) -> str:
    when = _span(event.time, event.until if event.count else None)
    often = f" {event.count} times" if event.count else ""
    match event.event:
        case "changed":
            return f"{when}: changed{often}: {before} -> {text}{_gone(event)}"
        case "redrawn":
            motion = "keeps moving" if event.count else "redrawn"
            return f"{when}: {motion}, with no new text{f', at: {text}' if text else ''}"
        case "gone" if event.count:
            return f"{when}: gone: {event.count} lines of the first frame, from: {text}"
    return f"{when}: {event.event}: {text}{_gone(event)}"


def _span(start: float, end: float | None) -> str:
    first, last = f"{start:.1f}", f"{start if end is None else end:.1f}"
    return f"{first} s" if first == last else f"{first} to {last} s"


def _gone(event: Event) -> str:
    return "" if event.until is None or event.count else f"; gone at {event.until:.1f} s"
