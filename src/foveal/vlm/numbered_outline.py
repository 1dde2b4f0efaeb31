"""Arranges a prompt's numbered entries as the context's outline is: by pane, and row by row."""

from collections.abc import Mapping, Sequence

from foveal.render.headings import Headings
from foveal.render.neighbours import Neighbours
from foveal.render.reading_order import ReadingOrder
from foveal.render.transcript import text_rows
from foveal.schema.evidence import Observation, Pane


def numbered_outline(
    entries: Mapping[Observation, str], panes: Sequence[Pane], room: int
) -> list[str]:
    """Return one page's entries in order, under the headings of their panes if those fit `room`.

    The pieces of a row share a line, and anything else follows the row that it is level with.
    """
    rows = text_rows(entries)
    near = Neighbours(piece for row in rows for piece in row.pieces)
    order = ReadingOrder(rows, panes)
    keyed = [
        (order.at(row.pieces[0]), row.pane_id, "  ".join(entries[piece] for piece in row.pieces))
        for row in rows
    ]
    keyed += [
        (order.under(seen, near.level_with(seen) or near.above(seen)), seen.pane_id, entry)
        for seen, entry in entries.items()
        if seen.kind != "text"
    ]
    keyed.sort(key=lambda one: one[0])

    headings, opened, current = Headings(panes, ()), set[str](), None
    lines: list[str] = []
    for _, pane_id, entry in keyed:
        lines += [*(headings.entering(pane_id, opened) if pane_id != current else ()), entry]
        current = pane_id
    bare = [entry for _, _, entry in keyed]
    return lines if sum(map(len, lines)) - sum(map(len, bare)) <= room else bare
