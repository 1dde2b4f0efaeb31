"""Measures the plainest signs of a state, which add to what the state model makes of a phrase.

The model learned from drawn screens, and doubts many a real one that any reader would be sure of.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from foveal.geometry import are_level, gap, holds, iou, whole_pixels
from foveal.imaging.arrays import runs
from foveal.imaging.background import colour_contrast, median_colour
from foveal.imaging.colour import chroma, colour_distance
from foveal.page.marks.layout import Layout
from foveal.page.marks.passages import is_code
from foveal.page.marks.words import Phrase
from foveal.schema.base import Box

STRONG, WEAK = 10.0, 4.5
"""What a sign adds to a logit."""

# Levels of a channel.
_OTHER_FILL, _TINTED, _SATURATED, _VIVID, _BAR_CONTRAST, _GREY = 6, 9, 40, 70, 40, 24
# In line heights.
_TALLEST_ENTRY, _TALLEST_TAB, _WIDEST_MENU, _INDENT, _ROW_REACH = 7.5, 3.2, 25.0, 2.5, 5.0
_BAR_DEPTH, _PADDING, _THICKEST_BAR, _WIDEST_BUTTON, _FLUSH = 1.7, 3.5, 0.4, 20.0, 0.5
_ENTRIES_SEEN, _STRIPES_SEEN = 2.6, 7
"""How far a list is followed each way, in heights of an entry."""
_SAME_SIZE, _DIM, _FAINTER, _MOST_TRIED = 1.4, 0.66, 0.75, 6


def weigh_selection(
    layout: Layout, phrase: Phrase, neighbours: Sequence[Phrase], doubt: float
) -> float:
    """Return how much speaks for a label's being selected, given the nearest on each side.

    Signs that could not outweigh `doubt` are not looked for.
    """
    is_saturated = chroma(phrase.fill) > _SATURATED
    is_source = is_code(phrase.line.text) or phrase.line.text.startswith("@@")
    if doubt >= (STRONG if is_saturated else WEAK) or is_source:
        return 0
    contrast = max((colour_distance(phrase.fill, one.fill) for one in neighbours), default=0)
    patch = _fill_patch(layout, phrase, contrast)
    if contrast >= _OTHER_FILL and (weight := _weigh_entry(layout, phrase, patch)):
        return weight
    row = _in_its_row(layout, phrase)
    if not row and _is_snug(patch, phrase):
        return 0
    # With no other tab in sight, what has a bar under it is a heading.
    has_tabs = bool(row or _in_its_row(layout, phrase, _WIDEST_MENU / 2))
    has_bar = has_tabs and _has_bar(layout, phrase)
    has_bar = has_bar and not any(_has_bar(layout, one) for one in row)
    return WEAK * (
        has_bar or _is_filled_tab(phrase, patch, row) or _is_open_tab(layout, phrase, patch)
    )


def is_stripe_or_heading(layout: Layout, phrase: Phrase) -> bool:
    """Return whether a phrase's band is one of several alike, or a title bar."""
    patch, height = layout.patch(phrase, _OTHER_FILL / 2), phrase.height
    if patch.height > _TALLEST_TAB * height or _has_bar(layout, phrase):
        return False
    above, below = _around(layout, phrase, patch, _STRIPES_SEEN)
    listed = [one for side in (above, below) for one in _entries(side, phrase, patch)]
    alike = [one for one in listed if colour_distance(one.fill, phrase.fill) <= 1]
    for one in alike[:_MOST_TRIED] if chroma(phrase.fill) < _SATURATED else ():
        band = layout.patch(one, _OTHER_FILL / 2)
        is_same = iou(band._replace(y1=patch.y1, y2=patch.y1 + band.height), patch) > 0.8
        if is_same and gap(band, patch) > height / 2:
            return True
    is_first = not above or gap(above[0].box, patch) > patch.height
    is_alone = sum(one.is_label for one in layout.near(patch)) == 1
    is_wide = patch.width > _WIDEST_MENU * height
    return is_first and is_alone and is_wide


def is_greyed_button(layout: Layout, phrase: Phrase, others: Sequence[Phrase]) -> bool:
    """Return whether a grey label on a button is far fainter than that on one of the others."""
    if max(chroma(phrase.ink), chroma(phrase.fill)) > _GREY:
        return False
    clear = [one for one in others if phrase.contrast < _DIM * one.contrast and one.is_label]
    if not (own := clear and _button_of(layout, phrase)):
        return False
    buttons = filter(None, (_button_of(layout, one) for one in clear))
    return any(abs(one.height - own.height) < 0.3 * phrase.height for one in buttons)


def _fill_patch(layout: Layout, phrase: Phrase, contrast: int) -> Box:
    """Return how far a phrase's fill reaches, given its contrast with what lies around."""
    return layout.patch(phrase, min(max(contrast / 2, _OTHER_FILL / 2), 24))


def _button_of(layout: Layout, phrase: Phrase) -> Box | None:
    """Return the patch that has a label in its middle, if it has a button's size."""
    patch, height = layout.patch(phrase, _OTHER_FILL), phrase.height
    offsets = np.subtract(patch.centre, phrase.box.centre)
    is_tall = height < patch.height < _TALLEST_TAB * height
    is_wide = phrase.box.width + height < patch.width < _WIDEST_BUTTON * height
    return patch if is_tall and is_wide and np.abs(offsets).max() < 0.4 * height else None


def _weigh_entry(layout: Layout, phrase: Phrase, patch: Box) -> float:
    """Return how surely a patch spans one entry of a list whose others share another fill."""
    if patch.height > _TALLEST_ENTRY * phrase.height or _is_snug(patch, phrase):
        return 0
    above, below = (
        list(_entries(side, phrase, patch))
        for side in _around(layout, phrase, patch, _ENTRIES_SEEN)
    )
    # Several rows of a table may be selected, but several in a pale colour are its stripes.
    has_twin = any(colour_distance(one.fill, phrase.fill) < _OTHER_FILL for one in above + below)
    if (has_twin and chroma(phrase.fill) < _VIVID) or _is_cell(layout, phrase, patch):
        return 0
    # Only a tree indents its entries, and it has many in one font.
    nearest = above[:1] + below[:1]
    is_tree = len(nearest) == 2 < len(above + below) - 1 and all(
        one.line.is_monospaced == phrase.line.is_monospaced for one in nearest
    )
    if not is_tree:
        above, below = (
            list(takewhile(lambda one: _offset(one, phrase) < _FLUSH, side))
            for side in (above, below)
        )
    others = [above[0], below[0]] if above and below else above or below
    if len(others) < 2 or not _is_odd_one_out(phrase, others):
        return 0
    is_tinted = chroma(phrase.fill) > chroma(others[0].fill) + _TINTED
    # Dim words on a grey band are a field's placeholder.
    is_dim = phrase.contrast < _FAINTER * max(one.contrast for one in others)
    if is_dim and not is_tinted and patch.height < 2.5 * phrase.height:
        return 0
    is_wide = patch.width > min(_WIDEST_MENU * phrase.height, 0.8 * layout.pixels.shape[1])
    if has_twin:
        return WEAK / 2
    if above:
        return STRONG if is_tinted and not is_wide else WEAK
    # A band at the head of a list is as often its heading, or a table's.
    is_alone = not any(holds(patch, *one.box.centre) for one in _in_its_row(layout, phrase))
    return WEAK * (is_tinted and is_alone and not is_wide)


def _is_cell(layout: Layout, phrase: Phrase, patch: Box) -> bool:
    """Return whether a patch's row goes on in another fill, as beside a coloured cell."""
    reach = _ROW_REACH * phrase.height
    return any(
        one.line.pane_index == phrase.line.pane_index
        and one.is_label
        and are_level(one.box, phrase.box)
        and not holds(patch, *one.box.centre)
        and colour_distance(one.fill, phrase.fill) > _SATURATED
        for one in layout.near(patch._replace(x1=patch.x1 - reach, x2=patch.x2 + reach))
    )


def _around(
    layout: Layout, phrase: Phrase, patch: Box, entries: float
) -> tuple[list[Phrase], list[Phrase]]:
    """Return the labels above and below a patch that line up with its own, nearest first."""
    reach = entries * max(patch.height, 1.3 * phrase.height)

    def lined_up(top: float, bottom: float) -> Iterator[Phrase]:
        for one in layout.near(patch._replace(y1=top, y2=bottom)):
            if _is_sibling(one, phrase) and _offset(one, phrase) < _INDENT:
                yield one

    above = list(lined_up(patch.y1 - reach, patch.y1))
    return above[::-1], list(lined_up(patch.y2, patch.y2 + reach))


def _entries(side: Sequence[Phrase], phrase: Phrase, patch: Box) -> Iterator[Phrase]:
    """Yield the labels that go on from a patch as a list, until one is too wide or too far."""
    last, step = patch, max(patch.height, 1.3 * phrase.height)
    for one in side:
        is_spanned = patch.x1 - one.height / 2 < one.box.x1 and one.box.centre[0] < patch.x2
        if not is_spanned or gap(one.box, last) > step:
            return
        last = one.box
        yield one


def _offset(one: Phrase, phrase: Phrase) -> float:
    """Return how far two phrases are from sharing a left edge or a middle, in line heights."""
    offsets = one.box.x1 - phrase.box.x1, 3 * (one.box.centre[0] - phrase.box.centre[0])
    return min(map(abs, offsets)) / phrase.height


def _is_snug(patch: Box, phrase: Phrase) -> bool:
    """Return whether a patch is made to fit its label, as a button or a badge is."""
    height = phrase.height
    return patch.width < phrase.box.width + 2.5 * height and patch.height < 2 * height


def _is_filled_tab(phrase: Phrase, patch: Box, row: Sequence[Phrase]) -> bool:
    """Return whether a patch holds one label of a row whose others share another fill."""
    others = [one for one in row if not holds(patch, *one.box.centre)]
    is_small = patch.height < _TALLEST_TAB * phrase.height and _is_narrow(patch, phrase)
    # A coloured one is as often the default button.
    is_grey = chroma(phrase.fill) < _GREY
    return is_small and is_grey and len(others) >= 2 and _is_odd_one_out(phrase, others)


def _is_open_tab(layout: Layout, phrase: Phrase, patch: Box) -> bool:
    """Return whether a label's patch is closed above and at its sides, and opens into the page."""
    height, box = phrase.height, phrase.box
    if not (_is_narrow(patch, phrase) and box.y1 - patch.y1 < min(height, patch.y2 - box.y2)):
        return False
    bottom, right = int(min(patch.y2, box.y2 + _BAR_DEPTH * height)), int(patch.x2 + 2 * height)
    strip = layout.pixels[int(box.y2) : bottom, int(box.x1) : right]
    if not strip.size or right > layout.pixels.shape[1]:
        return False
    is_open = colour_contrast(strip, phrase.fill).max(1) < _OTHER_FILL
    return not is_open[0] and is_open.sum() > 2


def _has_bar(layout: Layout, phrase: Phrase) -> bool:
    """Return whether a thin bar, about as long as a label, runs under it and not around it."""
    x1, top, x2, bottom = whole_pixels(phrase.ink_box)
    height, pixels = int(phrase.height), layout.pixels
    left, inset = max(x1 - int(_PADDING * height), 0), (x2 - x1) // 8
    # A link's underline is nearer than this.
    first = max(bottom + 1, int(phrase.box.y2) - height // 10)
    strip = pixels[first : first + int(_BAR_DEPTH * height), left : x2 + int(_PADDING * height)]
    under = strip[:, x1 + inset - left : x2 - inset - left]
    if not under.size:
        return False
    contrast = colour_contrast(under, phrase.fill).min(1)
    for start, stop in runs(contrast > _BAR_CONTRAST)[:1]:
        row = start + int(contrast[start:stop].argmax())
        colour, tolerance = median_colour(under[row]), contrast[row] / 3
        spans = runs(colour_contrast(strip[row : row + 1], colour)[0] < tolerance)
        begin, end = next((one for one in spans if one[1] > x1 + inset - left), (0, 0))
        is_own = 0 < begin <= x1 + inset - left and x2 - inset - left <= end < strip.shape[1]
        if is_own and stop - start <= _THICKEST_BAR * height and stop < len(strip):
            over = pixels[max(top - (first + row - bottom) - height // 2, 0) : top, x1:x2]
            return not (over.size and (colour_contrast(over, colour).max(1) < tolerance).any())
    return False


def _in_its_row(layout: Layout, phrase: Phrase, reach: float = _ROW_REACH) -> list[Phrase]:
    """Return the labels that run on from a phrase to the left and the right, with no wide gap."""
    level = layout.near(phrase.box._replace(x1=0, x2=layout.pixels.shape[1]))
    row = sorted((one for one in level if _is_sibling(one, phrase)), key=lambda one: one.box.x1)
    found = []
    before = [one for one in row if one.box.x1 < phrase.box.x1]
    for side in (before[::-1], [one for one in row if one.box.x1 > phrase.box.x1]):
        last = phrase
        for one in side[:3]:
            if gap(one.box, last.box) > reach * phrase.height:
                break
            found.append(last := one)
    return found


def _is_narrow(patch: Box, phrase: Phrase) -> bool:
    return patch.width < phrase.box.width + 2 * _PADDING * phrase.height


def _is_sibling(one: Phrase, phrase: Phrase) -> bool:
    return one.is_label and 1 / _SAME_SIZE < one.height / phrase.height < _SAME_SIZE


def _is_odd_one_out(phrase: Phrase, others: Sequence[Phrase]) -> bool:
    """Return whether the others' fills are much nearer to each other than to the phrase's."""
    least = min(colour_distance(one.fill, phrase.fill) for one in others)
    spread = max(colour_distance(one.fill, others[0].fill) for one in others)
    return least >= _OTHER_FILL and spread <= least / 2
