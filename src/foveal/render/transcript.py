"""Lays text observations out as the rows that a person sees."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from foveal.geometry import enclosing, whole_pixels
from foveal.schema.base import Box, Confidence, Corners, weakest
from foveal.schema.evidence import Evidence, Observation


@dataclass(frozen=True)
class TextRow:
    """The pieces of text that share a row, joined."""

    text: str
    pieces: tuple[Observation, ...]
    image_id: str
    block: int | None
    blanks_before: int

    @property
    def confidence(self) -> Confidence:
        return weakest(piece.confidence for piece in self.pieces)

    @property
    def safe_to_copy(self) -> bool:
        return all(piece.safe_to_copy for piece in self.pieces)


def render_text(evidence: Evidence) -> str:
    """Return all the text, with its blank lines and indentation."""
    return "\n".join("\n" * line.blanks_before + line.text for line in lay_out(evidence))


def lay_out(evidence: Evidence) -> list[TextRow]:
    """Return the rows of every image, in reading order."""
    rows: dict[tuple[str, int | None, int], list[Observation]] = {}
    for index, seen in enumerate(evidence.observations):
        if seen.kind == "text":
            block, row = (seen.place.block, seen.place.row) if seen.place else (None, index)
            rows.setdefault((seen.image_id, block, row), []).append(seen)

    lines: list[TextRow] = []
    previous_row = 0
    for (image_id, block, row), pieces in rows.items():
        if not lines:
            blanks = 0
        elif (lines[-1].image_id, lines[-1].block) != (image_id, block):
            blanks = 1
        else:
            blanks = 0 if block is None else max(row - previous_row - 1, 0)
        lines.append(TextRow(join_pieces(pieces), tuple(pieces), image_id, block, blanks))
        previous_row = row
    return lines


def extent(observations: Iterable[Observation]) -> Corners | None:
    """Return the norm-1000 box around those that have one."""
    boxes = [Box(*seen.box) for seen in observations if seen.box]
    return whole_pixels(enclosing(boxes)) if boxes else None


def join_pieces(pieces: Iterable[Observation]) -> str:
    """Join a row's pieces: at their columns on a character grid, or else two spaces apart."""
    text = ""
    for piece in pieces:
        column = piece.place.column if piece.place else None
        if column is None:
            text += "  " if text else ""
        elif (gap := column - _columns(text)) >= 0:
            text += " " * gap
        elif text:
            text += " "  # The previous piece overran its cell; the two must not fuse into a word.
        text += piece.text
    return text


def _columns(text: str) -> int:
    """Count the cells on a character grid: two for a wide character, none for an accent."""
    spacing = (one for one in text if unicodedata.category(one) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(one) in ("W", "F") else 1 for one in spacing)
