"""Finds rows of tabs by the one that is drawn as open."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from foveal.extract.controls.candidates import ControlCandidate, ScreenPhrase
from foveal.extract.controls.contents import ScreenContents
from foveal.extract.controls.screen import Screen, crop
from foveal.extract.controls.spatial_index import SpatialIndex, outside, rows_of
from foveal.geometry import covered, grown
from foveal.imaging.arrays import Pixels
from foveal.imaging.background import grey_contrast, median_level
from foveal.schema.base import Box

_MAX_NAME_LENGTH = 28  # Characters.
_BAR, _LINE = 45, 7  # Levels of brightness.
# In em.
_DEPTH = 1.9
_MAX_GAP = 7
_MAX_TAB_WIDTH = 16
_MAX_BAR_THICKNESS = 0.4


def find_tabs(
    contents: ScreenContents, free: SpatialIndex[ScreenPhrase], fields: Sequence[ControlCandidate]
) -> list[ControlCandidate]:
    """Return the tabs of each row of phrases in which one is underlined or outlined."""
    screen, boxed = contents.screen, SpatialIndex(fields)
    found = []
    for row in rows_of(
        (p for p in free if len(p.text) > 1 and p.text[0].isalpha() and not p.monospaced),
        0.45 * screen.em,
    ):
        if any(b.box.x1 - a.box.x1 < _MAX_TAB_WIDTH * screen.em for a, b in pairwise(row)):
            screen.scene.checkpoint()
            found += _tabs_in(screen, row, boxed)
    return found


def find_segments(
    contents: ScreenContents, free: SpatialIndex[ScreenPhrase], fields: Sequence[ControlCandidate]
) -> list[ControlCandidate]:
    """Find segmented controls: low tracks that hold one raised button among bare names.

    The names are returned as tabs, and the button becomes the open tab.
    """
    buttons = SpatialIndex(field for field in fields if field.role in ("button", "tab"))
    found = []
    for rectangle in contents.rectangles:
        held = buttons.within(rectangle.box) if rectangle.isolated else []
        if (
            len(held) == 1
            and 0 < rectangle.box.height - held[0].box.height < 0.9 * contents.screen.em
        ):
            names = free.within(rectangle.box)
            if names and rectangle.box.width < 1.7 * held[0].box.width * (len(names) + 1):
                held[0].role, held[0].checked = "tab", True
                found += [_tab(name, contents.screen.em, is_open=False) for name in names]
    return found


def demote_lone_tabs(fields: Sequence[ControlCandidate], contents: ScreenContents) -> None:
    """Turn into buttons the framed tabs that have no other name beside them."""
    em, buttons = contents.screen.em, [field.box for field in fields if field.role != "tab"]
    names = SpatialIndex(outside(contents.phrases, buttons))
    for tab in fields:
        if tab.role == "tab":
            row = names.in_band(tab.box.y1, tab.box.y2)
            gaps = (max(name.box.x1 - tab.box.x2, tab.box.x1 - name.box.x2) for name in row)
            if not any(0 < gap < _MAX_GAP * em for gap in gaps):
                tab.role, tab.checked = "button", None


def _tab(name: ScreenPhrase, em: float, is_open: bool) -> ControlCandidate:
    return ControlCandidate(
        grown(name.box, 0.35 * em), "tab", name.text, checked=is_open, label=name
    )


def _tabs_in(
    screen: Screen, row: list[ScreenPhrase], fields: SpatialIndex[ControlCandidate]
) -> list[ControlCandidate]:
    """Return the tabs in one row, or none if no phrase is drawn as open."""
    em = screen.em
    top = max(phrase.box.y2 for phrase in row) + 2
    strip = crop(screen.edges, Box(0, top, screen.box.x2, top + _DEPTH * em))
    # For each phrase and each height under it, the strength of a line that runs all along it.
    lines = np.array([crop(strip, Box(p.box.x1, 0, p.box.x2, len(strip))).min(1) for p in row])
    for index, phrase in enumerate(row):
        near = [n for n in (index - 1, index + 1) if 0 <= n < len(row)]
        near = [
            n
            for n in near
            if abs(row[n].box.centre[0] - phrase.box.centre[0]) < _MAX_TAB_WIDTH * em
        ]
        if not near:
            continue
        others = lines[near]
        own = lines[index]
        bars = np.flatnonzero((own > _BAR) & (others.max(0) < 0.6 * own))
        reach = 0.0
        if len(bars) and _is_blank(strip[: bars[0], int(phrase.box.x1) : int(phrase.box.x2)]):
            reach = _bar_width(screen, phrase.box, top + int(bars[0]))
        if not reach and not _is_folder_tab(screen, phrase.box, own, others):
            continue
        x, y = phrase.box.centre
        under = fields.in_band(y, y + 4 * em)
        if any(covered(Box(x, top, x + 1, top + _DEPTH * em), field.box) for field in under):
            continue
        names = _run_around(row, index, max(_MAX_GAP * em, reach))
        if len(names) > 1:
            return [_tab(name, em, is_open=name is phrase) for name in names]
    return []


def _is_blank(edges: Pixels) -> bool:
    """Return whether no text lies between a name and a bar, which would be its underline."""
    return bool((edges[:-1] > _BAR).sum() <= 0.05 * edges.size)


def _bar_width(screen: Screen, name: Box, y: float) -> float:
    """Return the width of a thin bar that starts at `y` and is centred under the name, or 0."""
    em, x = screen.em, round(name.centre[0])
    background = median_level(screen.patch(Box(name.x1, y - 2, name.x2, y - 1)))
    column = grey_contrast(screen.patch(Box(x, y, x, y + em)), background)[:, 0]
    strong = column > 0.6 * column[:3].max()
    if (
        not 1.5
        < strong.sum() * screen.downscale
        <= max(_MAX_BAR_THICKNESS * em, 4) * screen.downscale
    ):
        return 0
    y += int(strong.argmax())
    along = grey_contrast(screen.patch(Box(0, y, screen.box.x2, y)), background)[0]
    ends = np.flatnonzero(np.r_[True, along < 0.6 * along[min(x, len(along) - 1)], True]) - 1
    left, right = ends[ends < x].max(), ends[ends >= x].min()
    is_centred = abs((left + right) / 2 - x) < 1.3 * em
    return float(right - left) if is_centred and right - left < 0.6 * screen.box.width else 0


def _is_folder_tab(screen: Screen, name: Box, own: Pixels, others: Pixels) -> bool:
    """Return whether the line under the neighbours breaks off here and goes over the top."""
    heights = np.flatnonzero(others.min(0) > _LINE)
    if not len(heights) or own[: heights[0] + 2].max() > _LINE:
        return False
    em = screen.em
    over = crop(screen.edges, Box(name.x1, name.y1 - 1.4 * em, name.x2, name.y1 - 1))
    sides = [
        Box(name.x1 - 3 * em, name.y1, name.x1 - 1, name.y2 + 3),
        Box(name.x2 + 2, name.y1, name.x2 + 3 * em, name.y2 + 3),
    ]
    borders = [crop(screen.edges, side).min(0).max() > _LINE for side in sides]
    return bool(over.min(1).max() > _LINE and all(borders))


def _run_around(row: list[ScreenPhrase], index: int, widest_gap: float) -> list[ScreenPhrase]:
    """Return the short phrases that follow one another closely around the one at `index`."""

    def joins(left: int) -> bool:
        a, b = row[left], row[left + 1]
        are_short = max(len(a.text), len(b.text)) <= _MAX_NAME_LENGTH
        return are_short and b.box.x1 - a.box.x2 < widest_gap

    first = last = index
    while first > 0 and joins(first - 1):
        first -= 1
    while last + 1 < len(row) and joins(last):
        last += 1
    return row[first : last + 1]
