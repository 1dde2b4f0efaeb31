"""Leaves out the page that a modal dialog puts out of reach."""

from foveal.extract.controls.candidates import ControlCandidate
from foveal.extract.controls.contents import ScreenContents
from foveal.extract.controls.spatial_index import outside
from foveal.geometry import covered
from foveal.imaging.background import median_level
from foveal.schema.base import Box

_DIMMED = 0.78  # The brightness under a backdrop, as a share of the dialog's.
_MIN_DIM_WORDS, _SAMPLED_WORDS = 3, 40


def without_dimmed(
    contents: ScreenContents, controls: list[ControlCandidate]
) -> list[ControlCandidate]:
    """Return the controls that no backdrop covers, such as the dialog's and the browser's own."""
    screen = contents.screen
    for card in sorted(contents.cards, key=lambda box: -box.area):
        if (brightest := _backdrop_level(contents, card)) is not None:
            return [
                control
                for control in controls
                if covered(control.box, card) > 0.5 or screen.patch(control.box).max() > brightest
            ]
    return controls


def _backdrop_level(contents: ScreenContents, card: Box) -> float | None:
    """Return the most brightness of the page around a centred card, or None if not dimmed."""
    screen, whole = contents.screen, contents.screen.box
    if abs(card.centre[0] - whole.centre[0]) > 0.05 * whole.width:
        return None
    inside = screen.patch(card)
    if screen.level_around(card, screen.em / 2) >= _DIMMED * median_level(inside[::4, ::4]):
        return None
    # A card on a page that is simply dark has bright words around it, or none.
    limit = _DIMMED * int(inside.max())
    words = [phrase.box for phrase in outside(contents.phrases, [card])]
    words = words[:: len(words) // _SAMPLED_WORDS + 1]
    dim = sum(int(screen.patch(box).max()) < limit for box in words)
    return limit if dim >= max(len(words) / 2, _MIN_DIM_WORDS) else None
