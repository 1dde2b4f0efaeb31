"""Finds the piece of text that a control, an icon or a figure stands by."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from foveal.geometry import are_level, covered, gap
from foveal.schema.base import Box
from foveal.schema.evidence import Observation

_MOSTLY = 0.6
_REACH, _PADDING = 2.5, 0.25  # In heights of an icon.
_LEFTWARD_COST = 2.5
"""Words mostly follow their icon or checkbox, so those to its left count as further off."""


class Neighbours:
    """The pieces of text of each pane, sorted by height on the page."""

    def __init__(self, pieces: Iterable[Observation]) -> None:
        self._in_pane: dict[tuple[str, str | None], list[Observation]] = {}
        for piece in sorted((one for one in pieces if one.pixel_box), key=_middle):
            self._in_pane.setdefault((piece.image_id, piece.pane_id), []).append(piece)

    def level_with(self, seen: Observation) -> Observation | None:
        """Return the piece in its row that is its label, or else the nearest one there."""
        box = box_of(seen)
        level = [one for one in self._between(seen, box.height / 2) if are_level(box, box_of(one))]
        label = None if seen.role == "icon" else seen.text
        return min(level, key=lambda p: (p.text != label, _apart(box, box_of(p))), default=None)

    def touching(self, seen: Observation) -> Observation | None:
        """Return the nearest piece that is close beside it, or else straight above or below."""
        box = box_of(seen)
        beside = self.level_with(seen)
        if beside and _apart(box, box_of(beside)) <= _REACH * box.height:
            return beside
        stacked = [
            piece
            for piece in self._between(seen, _REACH * box.height)
            if box_of(piece).x1 < box.centre[0] < box_of(piece).x2
            and gap(box, box_of(piece)) <= box.height
        ]
        return min(stacked, key=lambda piece: gap(box, box_of(piece)), default=None)

    def above(self, seen: Observation) -> Observation | None:
        """Return the last piece of its pane that is higher on the page."""
        pieces = self._in_pane.get((seen.image_id, seen.pane_id), [])
        before = bisect_left(pieces, box_of(seen).y1, key=_middle)
        return pieces[before - 1] if before else None

    def inside(self, seen: Observation) -> list[Observation]:
        """Return the pieces, of any pane, that lie in its box; from the top down."""
        box = box_of(seen)
        held = (
            piece
            for (image_id, _), pieces in self._in_pane.items()
            if image_id == seen.image_id
            for piece in _slice(pieces, box.y1, box.y2)
            if covered(box_of(piece), box) >= _MOSTLY
        )
        return sorted(held, key=_middle)

    def _between(self, seen: Observation, margin: float) -> list[Observation]:
        box, pieces = box_of(seen), self._in_pane.get((seen.image_id, seen.pane_id), [])
        return _slice(pieces, box.y1 - margin, box.y2 + margin)


def box_of(seen: Observation) -> Box:
    """Return an observation's box in pixels. One that has none gets an empty box."""
    return Box(*seen.pixel_box or (0, 0, 0, 0))


def side_of(seen: Observation, piece: Observation) -> str:
    """Return where something is as seen from a piece of text, such as "left of"."""
    box, words = box_of(seen), box_of(piece)
    if not are_level(box, words):
        return "above" if box.centre[1] < words.centre[1] else "below"
    if words.x1 + box.width < box.centre[0] < words.x2 - box.width:
        return "within"
    return "left of" if box.centre[0] < words.centre[0] else "right of"


def _apart(box: Box, words: Box) -> float:
    # A line's box is padded, and so may touch an icon from either side.
    apart = gap(box, words) + box.height * _PADDING
    return apart * (_LEFTWARD_COST if words.centre[0] < box.x1 else 1)


def _middle(seen: Observation) -> float:
    return box_of(seen).centre[1]


def _slice(pieces: list[Observation], top: float, bottom: float) -> list[Observation]:
    return pieces[bisect_left(pieces, top, key=_middle) : bisect_right(pieces, bottom, key=_middle)]
