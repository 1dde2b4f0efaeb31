"""Finds the coloured segments of a terminal's prompts and status lines."""

from collections import defaultdict
from collections.abc import Iterator

from foveal.imaging.colour import colour_distance
from foveal.page.marks.hues import Hue, hue_of
from foveal.page.marks.layout import Layout
from foveal.page.marks.words import Phrase

_STRONG, _OTHER_FILL = 70, 40


def find_segments(layout: Layout) -> dict[Phrase, Hue]:
    """Return the strongly coloured labels of the lines that have two fills besides the page's."""
    lines: dict[int, list[Phrase]] = defaultdict(list)
    for phrase in layout.wordy:
        is_label = phrase.line.is_monospaced and phrase.is_label
        if is_label and colour_distance(phrase.fill, layout.background) > _OTHER_FILL:
            lines[phrase.words[0].line].append(phrase)
    return {phrase: hue for own in lines.values() for phrase, hue in _coloured(own)}


def _coloured(phrases: list[Phrase]) -> Iterator[tuple[Phrase, Hue]]:
    if any(colour_distance(one.fill, phrases[0].fill) > _OTHER_FILL for one in phrases):
        yield from ((one, hue) for one in phrases if (hue := hue_of(one.fill, _STRONG)))
