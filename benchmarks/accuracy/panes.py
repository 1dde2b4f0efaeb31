"""Measures of panes, and of the order in which their text is read."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.matching import box_of, centre, found_and_real, holds, pair, place, plain
from corpus.labels import Labels
from foveal import Observation
from foveal.schema.evidence import Pane

MEASURES = ("panes_found", "panes_real", "pane_role", "order_panes", "order_rows")

_SAME_TEXT = 0.8
# The corpus tells more kinds apart than Foveal does.
_ROLES = {
    "titlebar": ("toolbar",),
    "statusbar": ("toolbar",),
    "list": ("card", "panel", "main"),
    "diff": ("editor", "card"),
}


def judge(
    labels: Labels, observations: Sequence[Observation], panes: Sequence[Pane]
) -> Iterator[Case]:
    """A pane is judged by the text that it holds, since a box may be drawn in many ways."""
    owners = [
        (seen, line.pane)
        for seen in observations
        if seen.kind == "text" and plain(seen.text)
        for line in [
            line for line in labels.lines if holds(line.box, centre(box_of(seen)), slack=2)
        ][-1:]
    ]
    wanted = _contents({p.id: p.parent for p in labels.panes}, [pane for _, pane in owners])
    found = _contents({p.id: p.parent for p in panes}, [seen.pane_id for seen, _ in owners])
    labelled = [pane for pane in labels.panes if wanted[pane.id]]
    reported = [pane for pane in panes if found[pane.id]]
    # From the inside out, since a card may hold nearly all the text of the pane around it.
    labelled, reported = labelled[::-1], reported[::-1]
    pairs = pair(labelled, reported, lambda a, b: _agree(wanted[a.id], found[b.id]))
    names = [f"{pane.role} {place(pane.box)}" for pane in labelled]
    # Neither all of a page nor what is left beside its other panes needs a pane of its own.
    spared = {
        index
        for index, pane in enumerate(labelled)
        if pane.role == "main" or len(wanted[pane.id]) == len(owners)
    }
    reported_names = [f"{pane.role} {place(pane.pixel_box)}" for pane in reported]
    yield from found_and_real("panes", names, reported_names, pairs, spared)
    for index, match in pairs.items():
        role, given = labelled[index].role, reported[match].role
        yield Case("pane_role", given in _ROLES.get(role, (role,)), names[index], given)
    for pane, name in zip(labelled, names, strict=True):
        if 1 < len(held := wanted[pane.id]) < len(owners):
            yield Case("order_panes", max(held) - min(held) < len(held), name)
    yield from _rows(labels, owners)


def _contents(
    parents: Mapping[str, str | None], holders: Sequence[str | None]
) -> dict[str, set[int]]:
    """The indexes of the pieces in each pane, at any depth."""
    contents: dict[str, set[int]] = {pane: set() for pane in parents}
    for index, pane in enumerate(holders):
        while pane is not None:
            contents[pane].add(index)
            pane = parents[pane]
    return contents


def _agree(wanted: set[int], found: set[int]) -> bool:
    return len(wanted & found) >= _SAME_TEXT * len(wanted | found)


def _rows(labels: Labels, owners: Sequence[tuple[Observation, str | None]]) -> Iterator[Case]:
    """A case for each row of a table or an editor that was read in several pieces."""
    groups = [
        [
            seen
            for seen, pane in owners
            if pane == table.pane and holds(table.box, centre(box_of(seen)))
        ]
        for table in labels.tables
    ]
    editors = [pane.id for pane in labels.panes if pane.role == "editor"]
    groups += [[seen for seen, pane in owners if pane == editor] for editor in editors]
    for group in groups:
        group.sort(key=lambda seen: centre(box_of(seen))[1])
        rows = [group[:1]]
        for before, seen in pairwise(group):
            _, top, _, bottom = box_of(seen)
            if centre(box_of(seen))[1] - centre(box_of(before))[1] > (bottom - top) / 4:
                rows.append([])
            rows[-1].append(seen)
        for row in (row for row in rows if len(row) > 1):
            places = {(seen.place.block, seen.place.row) for seen in row if seen.place}
            yield Case("order_rows", len(places) == 1, f"{row[0].text!r} {place(box_of(row[0]))}")
