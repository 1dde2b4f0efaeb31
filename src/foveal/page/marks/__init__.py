"""Marks: how words are set apart from those around them, measured from the pixels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from foveal.imaging.arrays import Pixels
from foveal.page.marks.decorations import squiggled_words, struck_words
from foveal.page.marks.diffs import find_changes
from foveal.page.marks.layout import Layout
from foveal.page.marks.passages import find_passages
from foveal.page.marks.signals import find_signals
from foveal.page.marks.words import StyledWord, measure_words, split_phrases
from foveal.page.model import line_height
from foveal.schema.base import Checkpoint, Mark, MarkName
from foveal.schema.elements import TextLine


def mark_lines(pixels: Pixels, lines: Sequence[TextLine], checkpoint: Checkpoint) -> list[TextLine]:
    """Return the lines with their marks. They must have their words."""
    words = measure_words(pixels, lines, checkpoint)
    phrases = [p for line, own in zip(lines, words, strict=True) for p in split_phrases(line, own)]
    layout = Layout(pixels, phrases, checkpoint)
    marked: dict[int, dict[MarkName, set[StyledWord]]] = defaultdict(lambda: defaultdict(set))
    for word, name in _find(layout, line_height(lines)):
        marked[word.line][name].add(word)
    result = list(lines)
    for number, by_name in marked.items():
        line = lines[number]
        marks = [
            Mark(mark=name, text=text)
            for name, own in by_name.items()
            for text in _stretches(line.text, words[number], own)
        ]
        result[number] = line.model_copy(update={"marks": tuple(marks) or None})
    return result


def _find(layout: Layout, unit: float) -> Iterator[tuple[StyledWord, MarkName]]:
    for phrase in layout.phrases:
        layout.checkpoint()
        yield from ((word, "struck") for word in struck_words(layout.pixels, phrase))
    passages = find_passages(layout, unit)
    changes = find_changes(layout, passages)
    yield from ((word, name) for phrase, name in changes.items() for word in phrase.words)
    taken = {phrase.words[0].line for phrase in changes}
    yield from (one for one in find_signals(layout, passages, ()) if one[0].line not in taken)


def _stretches(text: str, words: Iterable[StyledWord], marked: set[StyledWord]) -> Iterator[str]:
    """Yield the text of each run of marked words. Signs between them do not end a run."""
    start = stop = -1
    for word in words:
        if word in marked:
            start, stop = word.start if start < 0 else start, word.start + len(word.text)
        elif word.has_letters and start >= 0:
            yield text[start:stop]
            start = -1
    if start >= 0:
        yield text[start:stop]
