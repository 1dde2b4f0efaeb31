"""Recognises dialogs, and the page that a modal one puts out of reach."""

from foveal.extract.controls.contents import Contents
from foveal.extract.controls.parts import Control
from foveal.extract.controls.screen import middle
from foveal.geometry import covered
from foveal.schema.base import Box

_DIMMED = 0.78  # The brightness under a backdrop, as a share of the dialog's.
_TITLE_BAR = 3.5  # em
_FEWEST_DIM_WORDS = 3


def is_dialog(contents: Contents, card: Box) -> bool:
    """It dims the page around it, or has a cross in its top right corner."""
    reach = _TITLE_BAR * contents.screen.em
    corner = Box(card.x2 - reach, card.y1, card.x2, card.y1 + reach)
    has_cross = any(shape.text == "close" for shape in contents.shapes.within(corner))
    return has_cross or _backdrop(contents, card) is not None


def without_dimmed(contents: Contents, controls: list[Control]) -> list[Control]:
    """A click on what lies under a backdrop does not reach it. The browser's own bars stay."""
    screen = contents.screen
    for card in sorted(contents.cards, key=lambda box: -box.area):
        if (brightest := _backdrop(contents, card)) is not None:
            return [
                control
                for control in controls
                if covered(control.box, card) > 0.5 or screen.patch(control.box).max() > brightest
            ]
    return controls


def _backdrop(contents: Contents, card: Box) -> float | None:
    """The most brightness that the page around a centred card has, if that page is dimmed."""
    screen, whole = contents.screen, contents.screen.box
    if abs(card.centre[0] - whole.centre[0]) > 0.05 * whole.width:
        return None
    inside = screen.patch(card)
    if middle(screen.rim(card, screen.em / 2)) >= _DIMMED * middle(inside[::4, ::4]):
        return None
    # A card on a page that is simply dark has bright words around it, or none.
    limit = _DIMMED * int(inside.max())
    words = [phrase.box for phrase in contents.phrases if not covered(phrase.box, card)]
    dim = sum(int(screen.patch(box).max()) < limit for box in words)
    return limit if dim >= max(len(words) / 2, _FEWEST_DIM_WORDS) else None
