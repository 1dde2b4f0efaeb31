"""Labels that are not one line of the reading: a part of a line, or several lines."""

import re
from collections.abc import Iterator, Sequence

from foveal.evidence import Box, Observation, weakest
from foveal.geometry import enclosing, whole_pixels
from foveal.readers.pixels.locate.wording import key_of, likeness
from foveal.readers.pixels.scene import Scene, box_of

_MOST_LINES = 16
_MOST_STARTS = 40
_OPENING_LETTERS = 4
_SEPARATOR = re.compile(r"[|·•›»>/]")
# In heights of the line's box. A space is under a third.
_WIDE_GAP = 0.5


def part_of(scene: Scene, line: Observation, span: tuple[int, int]) -> tuple[Observation, bool]:
    """Those characters of a line, and whether they stand apart, as in a menu bar."""
    box, words = box_of(line), scene.words(line)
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
    return _piece(text, part, [line]), is_apart


def runs_of_lines(scene: Scene, label: str) -> Iterator[tuple[Observation, float]]:
    """Lines that spell the label together, wrapped or side by side, and how well they do."""
    wanted = key_of(label)
    starts = [
        line
        for line in scene.texts
        if 0 < len(key := key_of(line.text)) < len(wanted)
        and wanted.startswith(key[:_OPENING_LETTERS])
    ]
    for start in starts[:_MOST_STARTS]:
        scene.checkpoint()
        run = [start]
        while len(run) < _MOST_LINES and (following := _next_line(scene.texts, run, wanted)):
            run.append(following)
            text = " ".join(line.text for line in run)
            if score := likeness(label, text):
                yield _piece(text, enclosing(map(box_of, run)), run), score


def _next_line(
    lines: Sequence[Observation], run: Sequence[Observation], wanted: str
) -> Observation | None:
    done = sum(len(key_of(line.text)) for line in run)
    ahead = wanted[max(done - 2, 0) : done + _OPENING_LETTERS + 2]
    last, whole = box_of(run[-1]), enclosing(map(box_of, run))
    for line in lines if done < len(wanted) else ():
        box, opening = box_of(line), key_of(line.text)[:_OPENING_LETTERS]
        if opening and opening in ahead and line not in run:
            is_beside = last.y1 < box.centre[1] < last.y2 and abs(box.x1 - last.x2) < 2 * box.height
            is_under = last.y2 < box.centre[1] < last.y2 + 1.4 * box.height
            if is_beside or (is_under and box.x1 < whole.x2 and box.x2 > whole.x1):
                return line
    return None


def _piece(text: str, box: Box, lines: Sequence[Observation]) -> Observation:
    return Observation(
        kind="object",
        text=text,
        confidence=weakest(line.confidence for line in lines),
        source=lines[0].source,
        pixel_box=whole_pixels(box),
    )
