"""Finds the entries of menus, which are links without a link's colour."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from foveal.extract.controls.candidates import ControlCandidate, ScreenPhrase
from foveal.extract.controls.contents import ScreenContents
from foveal.extract.controls.links import as_link
from foveal.extract.controls.spatial_index import SpatialIndex, rows_of
from foveal.geometry import enclosing
from foveal.schema.base import Box

Phrases = SpatialIndex[ScreenPhrase]

_MAX_ENTRY_LENGTH = 28  # Characters.
_MIN_ENTRIES = 3
_MIN_CELLS = 3
# In em.
_MENU_BAR_DEPTH = 5
_TWO_STEPS = 6.5


def find_menus(
    contents: ScreenContents, free: Phrases, fields: Sequence[ControlCandidate]
) -> list[ControlCandidate]:
    """Find a bar of short names at the top, and lists of names that each follow an icon.

    The names in line with a highlighted entry are entries too, as are rows that end in a chevron.
    """
    em = contents.screen.em
    listed = SpatialIndex(p for p in free if _is_entry(p) and not _is_a_record(contents, p))
    after_icons = SpatialIndex(p for p in listed if _follows_icon(contents, p.box))
    entries = [
        *_menu_bar(free, em),
        *(p for p in after_icons if len(_column_at(after_icons, p, em)) >= _MIN_ENTRIES - 1),
        *_before_chevrons(contents, listed),
    ]
    for field in fields:
        if field.role == "link" and field.label:
            entries += _column_at(listed, field.label, em)
    return [as_link(entry) for entry in dict.fromkeys(entries)]


def is_in_a_menu(contents: ScreenContents, entry: ControlCandidate, free: Phrases) -> bool:
    """Return whether a highlighted entry has others in line with it, and is no row of a table."""
    label = entry.label
    if not label or not _is_entry(label) or _is_a_record(contents, label):
        return False
    return any(map(_is_entry, _column_at(free, label, contents.screen.em)))


def without_column_heads(
    links: Sequence[ControlCandidate], free: Phrases, em: float
) -> list[ControlCandidate]:
    """Return the links but for a table's header, which passes for a menu bar and may be blue."""
    linked = {link.label for link in links}
    plain = SpatialIndex(phrase for phrase in free if phrase not in linked)
    kept = []
    for row in rows_of(links, 0.45 * em):
        left, _, right, top = enclosing(one.box for one in row)
        below = plain.within(Box(left - em, top, right + em, top + _TWO_STEPS * em))
        full = [cells for cells in rows_of(below, 0.45 * em) if len(cells) >= len(row) - 1]
        is_header = len(row) > _MIN_CELLS and len(full) >= 2
        kept += [] if is_header else row
    return kept


def heads_a_column(phrase: ScreenPhrase, phrases: Phrases, em: float) -> bool:
    """Return whether the next two rows have text that starts where this does."""
    return sum(p.box.y1 > phrase.box.y2 for p in _column_at(phrases, phrase, em)) >= 2


def _menu_bar(free: Phrases, em: float) -> Iterator[ScreenPhrase]:
    top = [p for p in free.in_band(0, _MENU_BAR_DEPTH * em) if _is_entry(p)]
    for row in rows_of(top, 0.45 * em):
        close = [(a, b) for a, b in pairwise(row) if b.box.x1 - a.box.x2 < 3.5 * em]
        if len(close) >= _MIN_ENTRIES - 1:
            yield from (phrase for pair in close for phrase in pair)


def _before_chevrons(contents: ScreenContents, listed: Phrases) -> Iterator[ScreenPhrase]:
    """Yield the name of each row that ends in a chevron, where several end at one place."""
    em, scene = contents.screen.em, contents.screen.scene
    ends = [shape.box for shape in contents.shapes if shape.text == "chevron right"]
    for end in ends:
        if sum(abs(other.x2 - end.x2) <= 2 for other in ends) < 2:
            continue
        pane, y = scene.pane_of(contents.screen.to_scene(end)), end.centre[1]
        row = [p for p in contents.phrases.in_band(y - em, y + em) if p.pane == pane]
        if row and row[-1].box.x2 < end.x1 - em / 4 and row[0] in listed.within(row[0].box):
            yield row[0]


def _is_entry(phrase: ScreenPhrase) -> bool:
    return (
        1 < len(phrase.text) <= _MAX_ENTRY_LENGTH
        and phrase.text[0].isalpha()
        and not phrase.monospaced
    )


def _is_a_record(contents: ScreenContents, phrase: ScreenPhrase) -> bool:
    """Return whether the phrase is one of a row's several cells, or a checkable's label."""
    _, top, _, bottom = phrase.box
    cells = [p for p in contents.phrases.in_band(top, bottom) if p.pane == phrase.pane]
    is_label = any(shape.label is phrase for shape in contents.shapes.in_band(top, bottom))
    return len(cells) >= _MIN_CELLS or is_label


def _follows_icon(contents: ScreenContents, box: Box) -> bool:
    before = Box(box.x1 - 2.8 * contents.screen.em, box.y1 - 2, box.x1, box.y2 + 2)
    return any(shape.role == "icon" for shape in contents.shapes.within(before))


def _column_at(phrases: Phrases, phrase: ScreenPhrase, em: float) -> list[ScreenPhrase]:
    """Return the other phrases that start where this one does, within two steps of a list."""
    box = phrase.box
    near = phrases.in_band(box.y1 - _TWO_STEPS * em, box.y2 + _TWO_STEPS * em)
    return [p for p in near if abs(p.box.x1 - box.x1) <= 2 and p.box != box]
