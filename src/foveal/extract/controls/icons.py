"""Gives icons their names and their boxes."""

from collections.abc import Sequence

from foveal.extract.controls.candidates import ControlCandidate
from foveal.extract.controls.screen import Screen
from foveal.geometry import enclosing, grown
from foveal.page.icon_names.naming import name_icons
from foveal.schema.base import Box

_BATCH = 256


def finish_icons(screen: Screen, icons: Sequence[ControlCandidate]) -> None:
    """Name each icon, and widen the box of its ink to the cell that it is drawn in."""
    for start in range(0, len(icons), _BATCH):
        screen.scene.checkpoint()
        batch = icons[start : start + _BATCH]
        namings = name_icons(screen.scene.pixels, [screen.to_scene(icon.box) for icon in batch])
        for icon, naming in zip(batch, namings, strict=True):
            icon.text, icon.guesses = naming.name, naming.guesses
            icon.box = _cell(icon, screen.em)


def _cell(icon: ControlCandidate, em: float) -> Box:
    """Return the square around an icon's ink. A cross has a wider margin."""
    side = max(icon.box.width, icon.box.height) * (1.5 if icon.text == "close" else 1.12)
    x, y = icon.box.centre
    return enclosing([icon.box, grown(Box(x, y, x, y), max(side, em) / 2)])
