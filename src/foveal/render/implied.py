"""Removes the colour marks that only repeat the colour of a piece's pane or button."""

from collections.abc import Sequence

from foveal.render.colour_words import HUES, hue_word
from foveal.schema.evidence import Observation, Pane


class ImpliedColours:
    """The colours that a context gives in its panes' headings and with its buttons."""

    def __init__(self, panes: Sequence[Pane], controls: Sequence[Observation]) -> None:
        # Text may well be green on dark green, so a dark pane implies nothing.
        self._hues = {p.id: (hue_word(p.fill) or "").removeprefix("light ") for p in panes}
        self._buttons = {
            (one.image_id, one.pane_id, one.text)
            for one in controls
            if one.role == "button" and hue_word(one.fill)
        }

    def without(self, piece: Observation) -> Observation:
        """Return the piece with only the marks that say something new."""
        if not piece.marks:
            return piece
        is_button = (piece.image_id, piece.pane_id, piece.text) in self._buttons
        implied = HUES if is_button else [self._hues.get(piece.pane_id or "")]
        marks = tuple(mark for mark in piece.marks if mark.mark not in implied)
        return piece.model_copy(update={"marks": marks})
