"""Finds labels that are a part of a line, or that run over several lines."""

import re
from collections.abc import Iterator, Sequence

from foveal.geometry import enclosing, whole_pixels
from foveal.query.locate.text_similarity import key_of, similarity
from foveal.schema.base import Box, weakest
from foveal.schema.elements import BoxedElement, Excerpt, TextLine, Word

_MOST_LINES = 16
_MOST_STARTS = 40
_OPENING_LETTERS = 4
_SEPARATOR = re.compile(r"[|·•›»>/]")
# In heights of the line's box. A space is under a third.
_WIDE_GAP = 0.5


def part_of(line: TextLine, span: tuple[int, int]) -> tuple[BoxedElement, bool]:
    """Return those characters of a line, and whether they stand apart, as in a menu bar."""
    box, words = line.box, line.words
    places = [found.span() for found in re.finditer(r"\S+", line.text)]
    if box.height > box.width or len(words) != len(places):
        return line, False
    inside = [n for n, (start, end) in enumerate(places) if start < span[1] and end > span[0]]
    first, last = inside[0], inside[-1]

    def edge(word: int, character: int) -> float:
        start, end = places[word]
        return words[word].box.x1 + words[word].box.width * (character - start) / (end - start)

    def parts_from(word: int, other: int) -> bool:
        if not 0 <= other < len(words) or _SEPARATOR.fullmatch(words[other].text):
            return True
        left, right = sorted((word, other))
        is_unspaced = not words[word].text.isascii() and len(words[word].text) < 8
        return is_unspaced or words[right].box.x1 - words[left].box.x2 >= _WIDE_GAP * box.height

    text = line.text[span[0] : span[1]]
    is_whole = key_of(text) == key_of(line.text[places[first][0] : places[last][1]])
    is_apart = is_whole and parts_from(first, first - 1) and parts_from(last, last + 1)
    part = Box(edge(first, span[0]), box.y1, edge(last, span[1]), box.y2)
    return _span(text, part, [line], words[first : last + 1]), is_apart


def runs_of_lines(lines: Sequence[TextLine], label: str) -> Iterator[tuple[Excerpt, float]]:
    """Yield the runs of lines, wrapped or side by side, that spell the label, with scores."""
    wanted = key_of(label)
    starts = [
        line
        for line in lines
        if 0 < len(key := key_of(line.text)) < len(wanted)
        and wanted.startswith(key[:_OPENING_LETTERS])
    ]
    for start in starts[:_MOST_STARTS]:
        run = [start]
        while len(run) < _MOST_LINES and (following := _next_line(lines, run, wanted)):
            run.append(following)
            text = " ".join(line.text for line in run)
            if score := similarity(label, text):
                words = [word for line in run for word in line.words]
                yield _span(text, enclosing(line.box for line in run), run, words), score


def _next_line(lines: Sequence[TextLine], run: Sequence[TextLine], wanted: str) -> TextLine | None:
    """Return the line beside or under the run that goes on spelling `wanted`."""
    done = sum(len(key_of(line.text)) for line in run)
    ahead = wanted[max(done - 2, 0) : done + _OPENING_LETTERS + 2]
    last, whole = run[-1].box, enclosing(one.box for one in run)
    for line in lines if done < len(wanted) else ():
        box, opening = line.box, key_of(line.text)[:_OPENING_LETTERS]
        if opening and opening in ahead and line not in run:
            is_beside = last.y1 < box.centre[1] < last.y2 and abs(box.x1 - last.x2) < 2 * box.height
            is_under = last.y2 < box.centre[1] < last.y2 + 1.4 * box.height
            if is_beside or (is_under and box.x1 < whole.x2 and box.x2 > whole.x1):
                return line
    return None


def _span(text: str, box: Box, lines: Sequence[TextLine], words: Sequence[Word]) -> Excerpt:
    return Excerpt(
        text=text,
        confidence=weakest(line.confidence for line in lines),
        source=lines[0].source,
        box=Box(*whole_pixels(box)),
        colours=tuple(dict.fromkeys(name for word in words for name in word.colours)),
    )
