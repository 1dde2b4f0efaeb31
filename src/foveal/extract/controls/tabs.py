"""Finds rows of tabs by the one that is drawn as open."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from foveal.extract.controls.contents import Contents
from foveal.extract.controls.parts import Control, Layer, Phrase, rows_of
from foveal.extract.controls.screen import Screen, contrast, crop, middle
from foveal.geometry import covered, grown
from foveal.imaging.arrays import Pixels
from foveal.schema.base import Box

_LONGEST_NAME = 28  # Characters.
_BAR, _LINE = 45, 7  # Levels of brightness.
# In em.
_DEPTH = 1.9
_WIDEST_GAP = 7
_WIDEST_TAB = 16
_THICKEST_BAR = 0.4


def find_tabs(contents: Contents, free: Layer[Phrase], fields: Sequence[Control]) -> list[Control]:
    screen, boxed = contents.screen, Layer(fields)
    found = []
    for row in rows_of(
        (p for p in free if len(p.text) > 1 and p.text[0].isalpha() and not p.monospaced),
        0.45 * screen.em,
    ):
        if any(b.box.x1 - a.box.x1 < _WIDEST_TAB * screen.em for a, b in pairwise(row)):
            screen.scene.checkpoint()
            found += _tabs_in(screen, row, boxed)
    return found


def find_segments(
    contents: Contents, free: Layer[Phrase], fields: Sequence[Control]
) -> list[Control]:
    """A low track that holds one raised button among bare names. That button becomes a tab."""
    buttons = Layer(field for field in fields if field.role == "button")
    found = []
    for frame in contents.frames:
        held = buttons.within(frame.box) if frame.free else []
        if len(held) == 1 and 0 < frame.box.height - held[0].box.height < 0.9 * contents.screen.em:
            names = free.within(frame.box)
            if names and frame.box.width < 1.7 * held[0].box.width * (len(names) + 1):
                held[0].role, held[0].checked = "tab", True
                found += [_tab(name, contents.screen.em, is_open=False) for name in names]
    return found


def _tab(name: Phrase, em: float, is_open: bool) -> Control:
    return Control(grown(name.box, 0.35 * em), "tab", name.text, checked=is_open, label=name)


def _tabs_in(screen: Screen, row: list[Phrase], fields: Layer[Control]) -> list[Control]:
    em = screen.em
    top = max(phrase.box.y2 for phrase in row) + 2
    strip = crop(screen.edges, Box(0, top, screen.box.x2, top + _DEPTH * em))
    # For each phrase and each height under it, the strength of a line that runs all along it.
    lines = np.array([crop(strip, Box(p.box.x1, 0, p.box.x2, len(strip))).min(1) for p in row])
    for index, phrase in enumerate(row):
        near = [n for n in (index - 1, index + 1) if 0 <= n < len(row)]
        near = [
            n for n in near if abs(row[n].box.centre[0] - phrase.box.centre[0]) < _WIDEST_TAB * em
        ]
        if not near:
            continue
        others = lines[near]
        own = lines[index]
        bars = np.flatnonzero((own > _BAR) & (others.max(0) < 0.6 * own))
        reach = _bar_width(screen, phrase.box, top + int(bars[0])) if len(bars) else 0
        if not reach and not _is_folder_tab(screen, phrase.box, own, others):
            continue
        x, y = phrase.box.centre
        under = fields.across(y, y + 4 * em)
        if any(covered(Box(x, top, x + 1, top + _DEPTH * em), field.box) for field in under):
            continue
        names = _run_around(row, index, max(_WIDEST_GAP * em, reach))
        if len(names) > 1:
            return [_tab(name, em, is_open=name is phrase) for name in names]
    return []


def _bar_width(screen: Screen, name: Box, y: float) -> float:
    """The width of a thin bar that starts at this height and is centred under the name, or 0."""
    em, x = screen.em, round(name.centre[0])
    ground = middle(screen.patch(Box(name.x1, y - 2, name.x2, y - 1)))
    column = contrast(screen.patch(Box(x, y, x, y + em)), ground)[:, 0]
    strong = column > 0.6 * column[:3].max()
    if not 1.5 < strong.sum() * screen.step <= max(_THICKEST_BAR * em, 4) * screen.step:
        return 0
    y += int(strong.argmax())
    along = contrast(screen.patch(Box(0, y, screen.box.x2, y)), ground)[0]
    ends = np.flatnonzero(np.r_[True, along < 0.6 * along[min(x, len(along) - 1)], True]) - 1
    left, right = ends[ends < x].max(), ends[ends >= x].min()
    is_centred = abs((left + right) / 2 - x) < 1.3 * em
    return float(right - left) if is_centred and right - left < 0.6 * screen.box.width else 0


def _is_folder_tab(screen: Screen, name: Box, own: Pixels, others: Pixels) -> bool:
    """The line under its neighbours breaks off for it, and goes round over its top."""
    heights = np.flatnonzero(others.min(0) > _LINE)
    if not len(heights) or own[: heights[0] + 2].max() > _LINE:
        return False
    em = screen.em
    over = crop(screen.edges, Box(name.x1, name.y1 - 1.4 * em, name.x2, name.y1 - 1))
    sides = [
        Box(name.x1 - 3 * em, name.y1, name.x1 - 1, name.y2 + 3),
        Box(name.x2 + 2, name.y1, name.x2 + 3 * em, name.y2 + 3),
    ]
    walls = [crop(screen.edges, side).min(0).max() > _LINE for side in sides]
    return bool(over.min(1).max() > _LINE and all(walls))


def _run_around(row: list[Phrase], index: int, widest_gap: float) -> list[Phrase]:
    def joins(left: int) -> bool:
        a, b = row[left], row[left + 1]
        are_short = max(len(a.text), len(b.text)) <= _LONGEST_NAME
        return are_short and b.box.x1 - a.box.x2 < widest_gap

    first = last = index
    while first > 0 and joins(first - 1):
        first -= 1
    while last + 1 < len(row) and joins(last):
        last += 1
    return row[first : last + 1]
