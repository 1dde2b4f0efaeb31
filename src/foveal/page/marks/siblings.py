"""Checks the state model's answers against the phrases that stand in the same row or list."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from foveal.geometry import are_level, gap, grown
from foveal.imaging.colour import chroma, colour_distance
from foveal.page.marks.highlights import is_stripe_or_heading
from foveal.page.marks.layout import Layout
from foveal.page.marks.passages import is_code
from foveal.page.marks.words import Phrase
from foveal.schema.base import MarkName

_STRONG, _SAME_FILL = 70, 20
_FEWEST_KEYS, _DIM, _LONGEST_ENTRY = 4, 0.5, 100
# In line heights.
_ROW_REACH, _LIST_REACH, _INDENT, _TALLEST_BAND = 6, 4, 2.5, 2.5


def dimmed_keys(layout: Layout) -> Iterator[Phrase]:
    """Yield the faint ones in a line of commands that each have a patch of one colour."""
    lines: dict[int, list[Phrase]] = defaultdict(list)
    for phrase in layout.wordy:
        if phrase.is_label and chroma(phrase.fill) > _STRONG:
            lines[phrase.words[0].line].append(phrase)
    for keys in (own for own in lines.values() if len(own) >= _FEWEST_KEYS):
        if all(colour_distance(key.fill, keys[0].fill) < _SAME_FILL for key in keys):
            usual = median(map(_legibility, keys))
            yield from (key for key in keys if _legibility(key) < _DIM * usual)


def _legibility(phrase: Phrase) -> int:
    """Return how far the ink is from the fill in green, which carries most of the brightness."""
    return abs(phrase.ink[1] - phrase.fill[1])


def without_contradicted(
    layout: Layout, states: Mapping[Phrase, MarkName]
) -> dict[Phrase, MarkName]:
    """Return the states but for those that have a plainer explanation."""
    kept = {}
    for phrase, state in states.items():
        layout.checkpoint()
        near = layout.near(phrase.box._replace(x1=0, x2=layout.pixels.shape[1]))
        row = [one for one in near if one is not phrase and one.is_label]
        if state == "disabled":
            # Of two tabs, the dim one is just not open.
            beside = (one for one in row if gap(one.box, phrase.box) < _ROW_REACH * phrase.height)
            is_explained = {states.get(one) for one in beside} == {"selected"}
        elif is_stripe_or_heading(layout, phrase):
            is_explained = True
        elif any(states.get(one) == "selected" and one.fill == phrase.fill for one in row):
            is_explained = False
        else:
            is_explained = _is_repeated(layout, phrase, states) or _is_prose(layout, phrase, row)
        if not is_explained:
            kept[phrase] = state
    return kept


def _is_repeated(layout: Layout, phrase: Phrase, states: Mapping[Phrase, MarkName]) -> bool:
    """Return whether it is one of a column of badges, or a dropdown's value over its open list."""
    listed = _in_its_list(layout, phrase)
    twins = [one for one in listed if one.text == phrase.text]
    if twins and any(states.get(one) == "selected" for one in listed):
        return True
    has_own_fill = colour_distance(phrase.fill, layout.background) > 2 * _SAME_FILL
    return has_own_fill and any(colour_distance(t.fill, phrase.fill) < _SAME_FILL for t in twins)


def _is_prose(layout: Layout, phrase: Phrase, row: Sequence[Phrase]) -> bool:
    """Return whether a phrase is a field's caption, or output with nothing behind it."""
    is_long = len(phrase.text) > _LONGEST_ENTRY and chroma(phrase.fill) < _SAME_FILL
    if is_long or (phrase.text.endswith((":", "：")) and not is_code(phrase.line.text)):
        return True
    if not phrase.line.is_monospaced or (row and not is_code(phrase.line.text)):
        return False
    is_on_page = colour_distance(phrase.fill, layout.background) < _SAME_FILL / 4
    return is_on_page or layout.patch(phrase, 6).height > _TALLEST_BAND * phrase.height


def _in_its_list(layout: Layout, phrase: Phrase) -> list[Phrase]:
    """Return the phrases just above and below a phrase that begin about where it does."""
    return [
        one
        for one in layout.near(grown(phrase.box, _LIST_REACH * phrase.height))
        if abs(one.box.x1 - phrase.box.x1) < _INDENT * phrase.height
        and not are_level(one.box, phrase.box)
    ]
