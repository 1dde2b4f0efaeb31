"""Gives icons their names, their boxes and their state."""

from collections.abc import Iterator, Sequence
from statistics import median_low

from foveal.extract.controls.candidates import ControlCandidate
from foveal.extract.controls.colours import hue_of_glyph, ink_contrast
from foveal.extract.controls.screen import Screen
from foveal.extract.controls.spatial_index import rows_of
from foveal.geometry import enclosing, gap, grown
from foveal.page.icon_names.naming import Naming, name_icons
from foveal.schema.base import Box

_BATCH = 256
_FEWEST_IN_A_TOOLBAR, _DIM = 3, 0.5
_TOOLBAR_REACH = 3.5  # In an icon's heights.


def finish_icons(screen: Screen, icons: Sequence[ControlCandidate]) -> None:
    """Name each icon, and widen the box of its ink to the cell that it is drawn in."""
    for icon, naming in zip(icons, namings_of(screen, [one.box for one in icons]), strict=True):
        icon.text, icon.guesses = naming.name, naming.guesses
        icon.box = _cell(icon, screen.em)


def mark_dimmed(screen: Screen, icons: Sequence[ControlCandidate]) -> None:
    """Call those icons disabled that are far fainter than the others of their toolbar."""
    for row in rows_of([icon for icon in icons if icon.text], 0.3 * screen.em):
        if len(row) < _FEWEST_IN_A_TOOLBAR:
            continue
        screen.scene.checkpoint()
        contrasts = {icon: ink_contrast(screen, icon.box) for icon in row}
        for icon in row:
            near = [
                contrasts[other]
                for other in row
                if other is not icon and gap(icon.box, other.box) < _TOOLBAR_REACH * icon.box.height
            ]
            is_faint = len(near) >= 2 and contrasts[icon] < _DIM * median_low(near)
            if is_faint and not hue_of_glyph(screen, icon.box):
                icon.disabled = True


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
