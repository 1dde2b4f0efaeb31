"""Writes any selection of an outline's entries as the lines under `visible_text:`."""

from collections.abc import Iterator, Mapping, Set
from itertools import accumulate

from foveal.render.doubts import SAFE_MARK, UNSURE_MARK, enclose, marked_line
from foveal.render.figures import FIGURE_KINDS
from foveal.render.headings import Headings
from foveal.render.items import Item, items, numbers_of
from foveal.render.notes import NOTE_MARK, NoteLine
from foveal.render.omissions import count
from foveal.render.outline import Outline
from foveal.render.quoting import quote_field
from foveal.render.transcript import STRUCK, written
from foveal.schema.evidence import Evidence

_NO_NOTES = NoteLine()


class OutlineText:
    """The text for any selection of an outline, in time that follows the selection."""

    def __init__(self, evidence: Evidence, outline: Outline) -> None:
        self._outline = outline
        self._several_images = len(evidence.images) > 1
        self._headings = Headings(evidence.panes or (), evidence.observations)
        self._marked_lines = [marked_line(line) for line in outline.lines]
        self._places = {entry.item: place for place, entry in enumerate(outline.entries)}
        is_line = (entry.item.part == "line" for entry in outline.entries)
        self._lines_before = list(accumulate(is_line, initial=0))
        pieces = (piece for line in outline.transcript for piece in line.pieces)
        self._struck = {outline.carriers[p.id] for p in pieces if p.marks and written(p) != p.text}
        marked = enumerate(zip(outline.lines, self._marked_lines, strict=True))
        mixed = (n for n, (line, text) in marked if text[0] == SAFE_MARK and not line.safe_to_copy)
        doubtful = (n for n, figure in enumerate(outline.figures) if figure.has_doubts)
        self._enclosing = {*items("line", mixed), *items("figure", doubtful)}
        self._is_in_design = bool(evidence.designs) and not outline.transcript

    def render(self, kept: Set[Item], boxed: Set[str | None]) -> list[str]:
        """Return the lines. `boxed` are the ids of the controls that have a primitive."""
        entries = self._entries(kept, boxed)
        if self._is_in_design:
            return [*entries]
        opening = "visible_text:" if self._outline.transcript else "visible_text: (none read)"
        return [opening, *entries]

    def legend(self, kept: Set[Item], lines: list[str]) -> list[str]:
        """Return what a reader must know of the signs in the rendered `lines`."""
        notes = [line for line in lines if line.startswith(NOTE_MARK)]
        signs = {
            f'"{UNSURE_MARK}" lines are not safe to copy': True,
            f"nor are words in {enclose('…')}": not self._enclosing.isdisjoint(kept),
            f'"{NOTE_MARK}" lines describe what is above them': bool(notes),
            "boxes are x1,y1,x2,y2 in 0-1000": any(map(_is_heading, lines)),
            "@x,y is a pixel to click": any(" @" in line for line in notes),
            f"{STRUCK} encloses struck-out words": not self._struck.isdisjoint(kept),
        }
        return [meaning for meaning, is_used in signs.items() if is_used]

    def _entries(self, kept: Set[Item], boxed: Set[str | None]) -> Iterator[str]:
        outline, opened = self._outline, set[str]()
        rows: dict[int, dict[int, Item]] = {}
        for number in numbers_of(kept, "row"):
            row = outline.rows[number]
            rows.setdefault(row.figure, {})[row.number] = Item("row", number)
        image_id, pane_id, lines_passed, after_line = None, None, 0, False
        for place in sorted(self._places[item] for item in kept if item in self._places):
            entry = outline.entries[place]
            body = self._body(entry.item, rows, boxed)
            if not body and outline.notes[entry.item.number].notes:
                continue  # All of its controls have primitives.
            lead = _gap(self._lines_before[place] - lines_passed)
            if entry.image_id != image_id:
                lead += [f"[{quote_field(entry.image_id)}]"] * self._several_images
                pane_id = None
            if entry.pane_id != pane_id:
                lead += self._headings.entering(entry.pane_id, opened)
            if entry.item.part == "line" and after_line and not lead:
                lead = [SAFE_MARK] * outline.lines[entry.item.number].blanks_before
            yield from (*lead, *body)
            image_id, pane_id, after_line = entry.image_id, entry.pane_id, entry.item.part == "line"
            lines_passed = self._lines_before[place + 1]
        yield from _gap(len(outline.lines) - lines_passed)

    def _body(
        self, item: Item, rows: Mapping[int, Mapping[int, Item]], boxed: Set[str | None]
    ) -> list[str]:
        def notes_on(one: Item) -> list[str]:
            return self._outline.notes_on.get(one, _NO_NOTES).render(boxed)

        if item.part == "line":
            return [self._marked_lines[item.number], *notes_on(item)]
        if item.part == "note":
            return self._outline.notes[item.number].render(boxed)
        shown = {number: notes_on(row) for number, row in rows.get(item.number, {}).items()}
        return self._outline.figures[item.number].render(shown, notes_on(item))


def _is_heading(line: str) -> bool:
    return line.startswith(("[", *FIGURE_KINDS)) and "box: [" in line


def _gap(lines: int) -> list[str]:
    return [f"[{count(lines, 'line')} left out]"] if lines else []
