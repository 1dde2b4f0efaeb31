"""Marks: how words are set apart from those around them, measured from the pixels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from foveal.images.picture import TextSpan
from foveal.imaging.arrays import Pixels
from foveal.page.marks.annotations import Annotation
from foveal.page.marks.diffs import find_changes
from foveal.page.marks.hues import FILL_CHROMA, INK_CHROMA, SIGNALS, hue_of
from foveal.page.marks.layout import Layout
from foveal.page.marks.passages import find_passages
from foveal.page.marks.pdf_strikes import struck_stretches
from foveal.page.marks.pointing import pointed_words
from foveal.page.marks.segments import find_segments
from foveal.page.marks.signals import find_signals
from foveal.page.marks.squiggles import squiggled_stretches
from foveal.page.marks.states import find_states
from foveal.page.marks.strikes import struck_words
from foveal.page.marks.underlines import underlined_stretches
from foveal.page.marks.words import Phrase, StyledWord
from foveal.schema.base import Checkpoint, Mark, MarkName
from foveal.schema.elements import TextLine

Medium = Literal["screen", "document", "paper"]
"""Nothing is selected in a document, and the colours of scanned paper mean little."""


class _Kind(NamedTuple):
    name: MarkName
    is_fill: bool = False


def mark_lines(
    pixels: Pixels,
    lines: Sequence[TextLine],
    annotations: Sequence[Annotation],
    medium: Medium,
    checkpoint: Checkpoint,
    text_layer: Sequence[TextSpan] = (),
) -> list[TextLine]:
    """Return the lines with their marks. They must have their words."""
    layout = Layout(pixels, lines, checkpoint)
    marked: dict[int, dict[_Kind, set[StyledWord]]] = defaultdict(lambda: defaultdict(set))
    for word, kind in _find(layout, annotations, medium):
        marked[word.line][kind].add(word)
    drawn: dict[int, list[Mark]] = defaultdict(list)
    for phrase in layout.wordy if medium == "screen" else ():
        checkpoint()
        drawn[phrase.words[0].line] += _lines_under(pixels, phrase)
    result, struck = [], [span for span in text_layer if span.struck]
    for number, line in enumerate(lines):
        marks = [
            _mark(name, line.text, *stretch, is_fill)
            for (name, is_fill), own in marked[number].items()
            for stretch in _stretches(layout.words[number], own)
        ]
        marks += drawn[number]
        if line.source == "pdf":
            marks += [_mark("struck", line.text, *one) for one in struck_stretches(line, struck)]
        result.append(line.model_copy(update={"marks": tuple(marks)}) if marks else line)
    return result


def _lines_under(pixels: Pixels, phrase: Phrase) -> list[Mark]:
    text = phrase.line.text
    wavy = [_mark("squiggle", text, *one) for one in squiggled_stretches(pixels, phrase)]
    return wavy or [_mark("underlined", text, *one) for one in underlined_stretches(pixels, phrase)]


def _find(
    layout: Layout, annotations: Sequence[Annotation], medium: Medium
) -> Iterator[tuple[StyledWord, _Kind]]:
    pointed = set(pointed_words(layout, annotations))
    yield from ((word, _Kind("pointed")) for word in pointed)
    for phrase in layout.wordy:
        layout.checkpoint()
        if phrase.line.source != "pdf":
            yield from ((word, _Kind("struck")) for word in struck_words(layout.pixels, phrase))
    if medium == "paper":
        return
    passages = find_passages(layout) if _has_signal_hue(layout) else []
    changes = find_changes(layout, passages)
    states = find_states(layout) if medium == "screen" else {}
    segments = {one: hue for one, hue in find_segments(layout).items() if one not in changes}
    fills = {one: state for one, state in states.items() if one not in segments} | changes
    yield from ((word, _Kind(hue, True)) for one, hue in segments.items() for word in one.words)
    yield from ((word, _Kind(name)) for phrase, name in fills.items() for word in phrase.words)
    # A colour that shows a state or a change, or that the sender's pen left, is not told again.
    told = {word for phrase in (*fills, *segments) for word in phrase.words}
    selected = [phrase for phrase, name in fills.items() if name == "selected"]
    for word, hue, is_fill in find_signals(layout, passages, selected, changes):
        is_senders = (hue == "yellow" and word in pointed) or any(
            one.crosses(word.box) for one in annotations
        )
        if word not in told and not is_senders:
            yield word, _Kind(hue, is_fill)


def _has_signal_hue(layout: Layout) -> bool:
    """Return whether any word could be a signal or a change, which on many pages none is."""
    return any(
        hue_of(word.ink, INK_CHROMA) in SIGNALS or hue_of(word.fill, FILL_CHROMA // 3) in SIGNALS
        for words in layout.words
        for word in words
    )


def _stretches(words: Iterable[StyledWord], marked: set[StyledWord]) -> Iterator[tuple[int, int]]:
    """Yield the offsets of each run of marked words. Signs between them do not end a run."""
    start = stop = -1
    for word in words:
        if word in marked:
            start, stop = word.start if start < 0 else start, word.start + len(word.text)
        elif word.has_letters and start >= 0:
            yield start, stop
            start = -1
    if start >= 0:
        yield start, stop


def _mark(name: MarkName, text: str, start: int, stop: int, is_fill: bool = False) -> Mark:
    is_repeated = text.find(text[start:stop]) < start
    offset = start if is_repeated else None
    return Mark(mark=name, text=text[start:stop], start=offset, background=is_fill or None)
