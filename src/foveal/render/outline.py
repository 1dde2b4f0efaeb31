"""Arranges the evidence as an outline: each line, figure and note once, in its pane."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from foveal.render import repeats
from foveal.render.asides import comment_line, commented_piece
from foveal.render.cell_names import with_cell_names
from foveal.render.figures import FIGURE_KINDS, Figure, write_figure
from foveal.render.implied import ImpliedColours
from foveal.render.items import Item, items
from foveal.render.neighbours import Neighbours
from foveal.render.notes import (
    NoteLine,
    Placed,
    control_list,
    has_state,
    is_worth_listing,
    row_notes,
)
from foveal.render.reading_order import ReadingOrder, SortKey
from foveal.render.series import telling_rows
from foveal.render.status import status_icons
from foveal.render.transcript import TextRow, lay_out
from foveal.schema.evidence import Evidence, Kind, Observation

_FEWEST_ALIKE = 3


class Entry(NamedTuple):
    """A line, figure or line of notes, and where it stands in the outline."""

    item: Item
    image_id: str
    pane_id: str | None


class FigureRow(NamedTuple):
    """One row of a figure's body."""

    figure: int
    number: int


class Outline:
    """The lines, figures and notes of the evidence, and their order."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self.transcript = lay_out(evidence)
        self.lines: list[TextRow] = []
        """The rows of the transcript, less the pieces that a figure repeats."""
        self.figures: list[Figure] = []
        self.rows: list[FigureRow] = []
        self.notes: list[NoteLine] = []
        """Those that have an entry of their own."""
        self.notes_on: dict[Item, NoteLine] = {}
        """Those that come with a line, a row or a figure's heading."""
        self.carriers: dict[str, Item] = {}
        """For the id of each piece of text, the item that shows it."""

        pieces = [piece for line in self.transcript for piece in line.pieces]
        self._near, image_ids = Neighbours(pieces), [image.id for image in evidence.images]
        self._order = ReadingOrder(self.transcript, evidence.panes or (), image_ids)
        self._keyed: list[tuple[SortKey, Entry]] = []
        figures = [seen for seen in evidence.observations if seen.kind in FIGURE_KINDS]
        # A chart takes the numbers that are left in its box, so a table there must come first.
        for seen in sorted(figures, key=lambda one: one.kind == "chart"):
            self._add_figure(seen)
        for line in self.transcript:
            self._add_line(line)
        self._add_notes(pieces, [seen for seen in evidence.observations if seen.role])
        for number in range(len(self.figures)):
            self._tell_once_for_all_rows(number)
        for comment in (seen for seen in evidence.observations if seen.kind == "comment"):
            piece = commented_piece(comment, pieces)
            self._add_note(
                self._order.under(comment, piece), comment_line(comment), piece or comment
            )
        self._add_pictures()
        self.entries = [entry for _, entry in sorted(self._keyed, key=lambda pair: pair[0])]

    def rows_of(self, figure: int) -> list[Item]:
        first = bisect_left(self.rows, figure, key=lambda row: row.figure)
        return items("row", range(first, first + len(self.figures[figure].rows)))

    def text_carriers(self) -> dict[str, Item]:
        """Return `carriers` less the labels of charts, which a chart's rows fetch better."""
        return {name: one for name, one in self.carriers.items() if self._kind_of(one) != "chart"}

    def _kind_of(self, carrier: Item) -> Kind:
        if carrier.part == "line":
            return "text"
        figure = self.rows[carrier.number].figure if carrier.part == "row" else carrier.number
        return self.figures[figure].source.kind

    def _add_figure(self, seen: Observation) -> None:
        held, shown = self._near.inside(seen), None
        if seen.kind == "table":
            if self._is_code(held) and self._evidence.task.mode != "table":
                return
            seen = with_cell_names(seen)
            rows_of = repeats.in_table(seen, held)
            seen = repeats.with_struck_cells(seen, held, rows_of)
            seen = repeats.with_tree_indents(seen, held, rows_of)
        elif seen.kind == "chart":
            shown = telling_rows(seen, self._evidence.task)
            rows_of = repeats.in_labels(repeats.chart_labels(seen, shown), held)
        else:
            rows_of = repeats.in_labels(repeats.diagram_labels(seen), held)
        item = Item("figure", len(self.figures))
        for name, row in rows_of.items():
            own = item if row == repeats.HEADING else Item("row", len(self.rows) + row)
            self.carriers.setdefault(name, own)
        figure = write_figure(seen, len(self._evidence.images) > 1, shown)
        if seen.kind == "chart":
            left = [piece for piece in held if piece.id not in self.carriers]
            left.sort(key=lambda piece: (self._order.at(piece), piece.pixel_box))
            figure = figure.with_numbers(repeats.numbers_among(left))
            self.carriers |= {piece.id: item for piece in figure.numbers}
        self.figures.append(figure)
        self.rows += [FigureRow(item.number, row) for row in range(len(figure.rows))]
        if own_pieces := [piece for piece in held if piece.id in rows_of] or held:
            first = min(own_pieces, key=self._order.before)
            self._enter(self._order.before(first), item, first)
        else:
            self._enter(self._order.under(seen, self._near.above(seen)), item, seen)

    def _is_code(self, pieces: Sequence[Observation]) -> bool:
        """Whether some of the text is in an editor, whose indentation a table would lose."""
        editors = {pane.id for pane in self._evidence.panes or () if pane.role == "editor"}
        return any(piece.pane_id in editors for piece in pieces)

    def _add_line(self, line: TextRow) -> None:
        if not (own := [piece for piece in line.pieces if piece.id not in self.carriers]):
            return
        item = Item("line", len(self.lines))
        if len(own) < len(line.pieces):
            line = replace(line.with_pieces(own), blanks_before=0)
        self.lines.append(line)
        self.carriers |= {piece.id: item for piece in own}
        self._enter(self._order.at(own[0]), item, own[0])

    def _add_notes(self, pieces: Sequence[Observation], controls: Sequence[Observation]) -> None:
        near, statuses = self._near, status_icons(controls, self._near)
        in_row: dict[Item, list[Placed]] = defaultdict(list)
        listed: dict[tuple[str, str | None, str | None], list[Placed]] = defaultdict(list)
        for control in controls:
            is_status = control.id in statuses
            if (has_state(control) or is_status) and (piece := near.level_with(control)):
                in_row[self.carriers[piece.id]].append(Placed(control, piece, is_status))
            elif has_state(control):
                notes = row_notes([], [Placed(control, near.touching(control))])
                self._add_note(self._order.under(control, near.above(control)), notes, control)
            elif is_worth_listing(placed := Placed(control, near.touching(control))):
                listed[control.image_id, control.pane_id, control.role].append(placed)

        implied = ImpliedColours(self._evidence.panes or (), controls)
        shown_by: dict[Item, list[Observation]] = defaultdict(list)
        numbers = {piece.id for figure in self.figures for piece in figure.numbers}
        for piece in (one for one in pieces if one.id not in numbers):
            shown_by[self.carriers[piece.id]].append(implied.without(piece))
        marked = (item for item, own in shown_by.items() if any(piece.marks for piece in own))
        for item in dict.fromkeys([*marked, *in_row]):
            is_whole_row = self._kind_of(item) in ("text", "table")
            self.notes_on[item] = row_notes(shown_by[item], in_row[item], is_whole_row)
        for (image_id, pane_id, _), group in listed.items():
            key = self._order.end_of(image_id, pane_id)
            self._add_note(key, control_list(group), group[0].control)

    def _tell_once_for_all_rows(self, figure: int) -> None:
        """Move a status that every row of a figure has to its head."""
        rows = self.rows_of(figure)
        if len(rows) < _FEWEST_ALIKE or not all(row in self.notes_on for row in rows):
            return
        told = ({note.text for note in self.notes_on[row].notes if note.control_id} for row in rows)
        shared = set.intersection(*told)
        moved = [
            replace(note, text=f"in every row below: {note.text}")
            for note in self.notes_on[rows[0]].notes
            if note.text in shared
        ]
        for row in rows:
            rest = [note for note in self.notes_on[row].notes if note.text not in shared]
            self.notes_on[row] = NoteLine(rest)
        head = Item("figure", figure)
        self.notes_on[head] = NoteLine([*self.notes_on.get(head, NoteLine()).notes, *moved])

    def _add_pictures(self) -> None:
        """Give an entry to each picture that holds nothing else, so that its heading is shown."""
        filled = {entry.pane_id for _, entry in self._keyed}
        for pane in self._evidence.panes or ():
            if pane.role == "picture" and pane.id not in filled:
                entry = Entry(Item("note", len(self.notes)), pane.image_id, pane.id)
                self._keyed.append((self._order.end_of(pane.image_id, pane.id), entry))
                self.notes.append(NoteLine())

    def _add_note(self, key: SortKey, line: NoteLine, seen: Observation) -> None:
        self._enter(key, Item("note", len(self.notes)), seen)
        self.notes.append(line)

    def _enter(self, key: SortKey, item: Item, seen: Observation) -> None:
        self._keyed.append((key, Entry(item, seen.image_id, seen.pane_id)))
