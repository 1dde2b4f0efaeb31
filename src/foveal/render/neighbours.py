"""Finds the piece of text that a control, an icon or a figure stands by."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from foveal.geometry import are_level, covered, gap
from foveal.schema.base import Box
from foveal.schema.evidence import Observation

_MOSTLY = 0.6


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
        return min(level, key=lambda p: (p.text != seen.text, gap(box, box_of(p))), default=None)

    def touching(self, seen: Observation) -> Observation | None:
        """Return the nearest piece that is no further from it than it is high."""
        box = box_of(seen)
        near = [p for p in self._between(seen, 2 * box.height) if gap(box, box_of(p)) <= box.height]
        return min(
            near, key=lambda p: (not are_level(box, box_of(p)), gap(box, box_of(p))), default=None
        )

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


def _middle(seen: Observation) -> float:
    return box_of(seen).centre[1]


def _slice(pieces: list[Observation], top: float, bottom: float) -> list[Observation]:
    return pieces[bisect_left(pieces, top, key=_middle) : bisect_right(pieces, bottom, key=_middle)]
