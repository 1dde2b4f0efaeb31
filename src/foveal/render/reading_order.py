"""Places what is not text among the rows of the transcript, which are in reading order already."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from foveal.render.transcript import TextRow
from foveal.schema.evidence import Observation, Pane


class _Side(IntEnum):
    EARLIER_PANE = 0
    BEFORE = 1
    AT = 2
    AFTER = 3
    END_OF_PANE = 4


class SortKey(NamedTuple):
    """A place beside one row of the transcript."""

    image: int
    row: int
    side: _Side
    pane: int = 0


class ReadingOrder:
    """Gives the keys by which an outline's entries are sorted."""

    def __init__(
        self, transcript: Sequence[TextRow], panes: Sequence[Pane], image_ids: Sequence[str] = ()
    ) -> None:
        self._images = {name: number for number, name in enumerate(image_ids)}
        self._end = len(transcript)
        self._rows = {p.id: row for row, line in enumerate(transcript) for p in line.pieces}
        places = [((line.image_id, line.pane_id), row) for row, line in enumerate(transcript)]
        self._first, self._last = dict(reversed(places)), dict(places)
        # A pane without text stands before the first text of the panes that follow it.
        self._textless: dict[str | None, tuple[int, int]] = {}
        following: dict[str, int] = {}
        for number, pane in reversed(list(enumerate(panes))):
            row = following.get(pane.image_id, self._end)
            following[pane.image_id] = self._first.get((pane.image_id, pane.id), row)
            self._textless[pane.id] = row, number

    def at(self, piece: Observation) -> SortKey:
        return self._key(piece.image_id, self._rows[piece.id], _Side.AT)

    def before(self, piece: Observation) -> SortKey:
        return self._key(piece.image_id, self._rows[piece.id], _Side.BEFORE)

    def under(self, seen: Observation, piece: Observation | None) -> SortKey:
        """Return the place after a piece's row or, with no piece, at the start of seen's pane."""
        if piece:
            return self._key(piece.image_id, self._rows[piece.id], _Side.AFTER)
        if (first := self._first.get((seen.image_id, seen.pane_id))) is None:
            return self.end_of(seen.image_id, seen.pane_id)
        return self._key(seen.image_id, first, _Side.BEFORE)

    def end_of(self, image_id: str, pane_id: str | None) -> SortKey:
        if (last := self._last.get((image_id, pane_id))) is not None:
            return self._key(image_id, last, _Side.END_OF_PANE)
        row, number = self._textless.get(pane_id, (self._end, len(self._textless)))
        return self._key(image_id, row, _Side.EARLIER_PANE, number)

    def _key(self, image_id: str, row: int, side: _Side, pane: int = 0) -> SortKey:
        return SortKey(self._images.get(image_id, 0), row, side, pane)
