"""Finds the bar of tabs at the foot of a phone's screen, where each name is under an icon."""

import numpy as np
from numpy.typing import NDArray

from foveal.extract.controls.candidates import ControlCandidate, ScreenPhrase
from foveal.extract.controls.colours import ink_colour
from foveal.extract.controls.contents import ScreenContents
from foveal.extract.controls.spatial_index import SpatialIndex, rows_of
from foveal.geometry import enclosing
from foveal.schema.base import Box

_MIN_TABS = 3
_ALIKE, _APART = 30, 50  # Levels of one channel, between the colours of two icons.
# In em.
_DEPTH = 4.5
_ICON_ABOVE = 2.2


def find_tab_bar(
    contents: ScreenContents, free: SpatialIndex[ScreenPhrase]
) -> list[ControlCandidate]:
    """Return the tabs. The open one is the only one whose icon has another colour."""
    screen, em = contents.screen, contents.screen.em
    for row in rows_of(free.in_band(screen.box.y2 - _DEPTH * em, screen.box.y2), 0.45 * em):
        named = [(name, icon) for name in row if (icon := _icon_above(contents, name.box))]
        if len(named) >= max(_MIN_TABS, len(row) - 1):
            opened = _odd_one(np.array([ink_colour(screen, icon) for _, icon in named], int))
            return [
                ControlCandidate(
                    enclosing([icon, name.box]),
                    "tab",
                    name.text,
                    checked=None if opened is None else index == opened,
                    label=name,
                )
                for index, (name, icon) in enumerate(named)
            ]
    return []


def _icon_above(contents: ScreenContents, name: Box) -> Box | None:
    em, x = contents.screen.em, name.centre[0]
    above = contents.shapes.within(Box(x - em / 2, name.y1 - _ICON_ABOVE * em, x + em / 2, name.y1))
    return above[-1].box if above else None


def _odd_one(colours: NDArray[np.int_]) -> int | None:
    """Return the index of the one colour that differs, where all the others are alike."""
    distances = np.abs(colours - np.median(colours, axis=0)).max(1)
    *_, next_furthest, furthest = np.argsort(distances)
    is_odd = distances[furthest] > _APART and distances[next_furthest] < _ALIKE
    return int(furthest) if is_odd else None
