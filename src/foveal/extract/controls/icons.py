"""Gives icons their names and their boxes."""

from collections.abc import Sequence

from foveal.extract.controls.candidates import ControlCandidate
from foveal.extract.controls.icon_templates import classify_icon, foreground_mask
from foveal.extract.controls.screen import Screen
from foveal.geometry import enclosing, grown
from foveal.schema.base import Box


def finish_icons(screen: Screen, icons: Sequence[ControlCandidate]) -> None:
    """Name each icon, and widen the box of its ink to the cell that it is drawn in."""
    for icon in icons:
        icon.text = classify_icon(foreground_mask(screen, icon.box))
        icon.box = _cell(icon, screen.em)


def _cell(icon: ControlCandidate, em: float) -> Box:
    """Return the square around an icon's ink. A cross has a wider margin."""
    side = max(icon.box.width, icon.box.height) * (1.5 if icon.text == "close" else 1.12)
    x, y = icon.box.centre
    return enclosing([icon.box, grown(Box(x, y, x, y), max(side, em) / 2)])
