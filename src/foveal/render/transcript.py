"""Lays text observations out as the rows that a person sees."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from foveal.geometry import enclosing, whole_pixels
from foveal.render.timeline import events_of, plain_timeline, told_by_timeline
from foveal.schema.base import Box, Confidence, Corners, Mark, weakest
from foveal.schema.evidence import Evidence, Observation

STRUCK = "~~"
# Scripts from U+2E80 on have no spaces, so a word may end after any character.
_INSIDE_WORD = re.compile(r"[^\W\u2e80-\U0010ffff]{2}")


@dataclass(frozen=True)
class TextRow:
    """The pieces of text that share a row, joined."""

    text: str
    pieces: tuple[Observation, ...]
    image_id: str
    block: int | None
    blanks_before: int
    number: int
    """Its place among the rows of its image, from 1, as a request's `lines` counts them."""

    @property
    def pane_id(self) -> str | None:
        return self.pieces[0].pane_id

    @property
    def confidence(self) -> Confidence:
        return weakest(piece.confidence for piece in self.pieces)

    @property
    def safe_to_copy(self) -> bool:
        return all(piece.safe_to_copy for piece in self.pieces)

    def with_pieces(self, pieces: Iterable[Observation]) -> Self:
        """Return the row with only these pieces."""
        kept = tuple(pieces)
        return replace(self, text=join_pieces(kept), pieces=kept)


def render_text(evidence: Evidence) -> str:
    """Return all the text, with its blank lines and indentation."""
    rows = lay_out(evidence)
    if not evidence.timeline:
        return "\n".join("\n" * line.blanks_before + line.text for line in rows)
    parts = []
    for image in evidence.images:
        own = ("\n" * line.blanks_before + line.text for line in rows if line.image_id == image.id)
        parts += ["\n".join(own).lstrip("\n"), "\n".join(plain_timeline(evidence, image))]
    return "\n\n".join(filter(None, parts))


def lay_out(evidence: Evidence) -> list[TextRow]:
    """Return the rows of every image, in reading order."""
    told = told_by_timeline(evidence.images)
    observations = (seen for seen in evidence.observations if seen.image_id not in told)
    return text_rows(observations, evidence.task.lines[0] if evidence.task.lines else 1)


def text_rows(observations: Iterable[Observation], first: int = 1) -> list[TextRow]:
    """Return the rows of the text among these observations, numbered from `first` in each image."""
    rows: dict[tuple[str, int | None, int], list[Observation]] = {}
    for index, seen in enumerate(observations):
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
        follows = lines and lines[-1].image_id == image_id
        number = lines[-1].number + 1 if follows else first
        lines.append(TextRow(join_pieces(pieces), tuple(pieces), image_id, block, blanks, number))
        previous_row = row
    return lines


def only_asked_lines(whole: Evidence) -> Evidence:
    """Return the evidence with each image's text and timeline cut to the `lines` of its task."""
    if not whole.task.lines or whole.task.mode == "design":  # There they count in the tree.
        return whole
    first, last = whole.task.lines
    rows = text_rows(whole.observations)
    others = [line for line in rows if not first <= line.number <= last]
    none_left = [f"No text is in lines {first} to {last}. Ask for earlier ones."]
    gone = {piece.id for line in others for piece in line.pieces}
    own_events = ([*events_of(whole, image).values()] for image in whole.images)
    events = [event for own in own_events for event in own[first - 1 : last]]
    rest = {
        "timeline": events or None,
        "uncertainties": none_left * (0 < len(rows) == len(others) and not events)
        + whole.uncertainties,
        "observations": [seen for seen in whole.observations if seen.id not in gone],
        "relations": [r for r in whole.relations if gone.isdisjoint((r.subject, r.object))],
        "matches": [name for name in whole.matches if name not in gone],
    }
    return whole.model_copy(update=rest)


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
        text += written(piece)
    return text


def written(piece: Observation) -> str:
    """Return a piece's text with its struck words between `~~`, since without that it lies."""
    struck = (mark for mark in piece.marks or () if mark.mark == "struck")
    spans = [span for mark in struck if (span := _span(mark, piece.text))]
    text, done = "", 0
    for start, end in sorted(spans):
        if start >= done:
            text += f"{piece.text[done:start]}{STRUCK}{piece.text[start:end]}{STRUCK}"
            done = end
    return text + piece.text[done:]


def _span(mark: Mark, text: str) -> tuple[int, int] | None:
    """Return where the words of a mark start and end in the text, if they are there."""
    start = text.find(mark.text, mark.start or 0)
    return (start, start + len(mark.text)) if start >= 0 and mark.text.strip() else None


def find_words(words: str, text: str) -> int:
    """Return where `words` first stand in the text, not as part of a longer word; or -1."""
    start = text.find(words)
    while start >= 0:
        end = start + len(words)
        if not any(at and _INSIDE_WORD.fullmatch(text, at - 1, at + 1) for at in (start, end)):
            break
        start = text.find(words, start + 1)
    return start


def _columns(text: str) -> int:
    """Count the cells on a character grid: two for a wide character, none for an accent."""
    spacing = (one for one in text if unicodedata.category(one) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(one) in ("W", "F") else 1 for one in spacing)
