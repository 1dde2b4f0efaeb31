"""Gives icons their names and their boxes."""

from collections.abc import Iterator, Sequence

from foveal.extract.controls.candidates import ControlCandidate
from foveal.extract.controls.screen import Screen
from foveal.geometry import enclosing, grown
from foveal.page.icon_names.naming import Naming, name_icons
from foveal.schema.base import Box

_BATCH = 256


def finish_icons(screen: Screen, icons: Sequence[ControlCandidate]) -> None:
    """Name each icon, and widen the box of its ink to the cell that it is drawn in."""
    for icon, naming in zip(icons, namings_of(screen, [one.box for one in icons]), strict=True):
        icon.text, icon.guesses = naming.name, naming.guesses
        icon.box = _cell(icon, screen.em)


def namings_of(screen: Screen, boxes: Sequence[Box]) -> Iterator[Naming]:
    """Yield what the icon model makes of each box."""
    for start in range(0, len(boxes), _BATCH):
        screen.scene.checkpoint()
        batch = [screen.to_scene(box) for box in boxes[start : start + _BATCH]]
        yield from name_icons(screen.scene.pixels, batch)


def _cell(icon: ControlCandidate, em: float) -> Box:
    """Return the square around an icon's ink. A cross has a wider margin."""
    side = max(icon.box.width, icon.box.height) * (1.5 if icon.text == "close" else 1.12)
    x, y = icon.box.centre
    return enclosing([icon.box, grown(Box(x, y, x, y), max(side, em) / 2)])
