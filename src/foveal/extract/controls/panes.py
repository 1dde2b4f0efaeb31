"""Sorts controls into the panes of the screen, and puts both in reading order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foveal.extract.controls.candidates import ControlCandidate
from foveal.extract.controls.contents import ScreenContents
from foveal.extract.controls.dialogs import is_dialog
from foveal.extract.controls.screen import Screen
from foveal.extract.controls.spatial_index import Item, SpatialIndex, rows_of
from foveal.geometry import covered, enclosing
from foveal.schema.base import Box

_LINE = 3  # Levels of brightness.
_MAX_NAME_LENGTH = 40  # Characters.
# In em.
_BAR_HEIGHTS = (1.8, 7)
_SIDEBAR_WIDTHS = (2.5, 26)
_HEADING_DEPTH = 3.8


@dataclass(eq=False)
class ControlPane:
    """A named part of the screen, with its controls."""

    box: Box
    name: str
    controls: list[ControlCandidate] = field(default_factory=list)


def group_into_panes(
    contents: ScreenContents, controls: Sequence[ControlCandidate]
) -> list[ControlPane]:
    """Return the panes that hold controls, in reading order."""
    screen, index = contents.screen, SpatialIndex(controls)
    labels = {control.label.box for control in controls if control.label}
    placed: set[ControlCandidate] = set()
    panes = []
    for pane in [*_cards(contents, labels), *_edge_panes(screen), ControlPane(screen.box, "main")]:
        screen.scene.checkpoint()
        held = [c for c in index.within(pane.box) if c not in placed and c.box != pane.box]
        placed.update(held)
        for part in _columns(held, screen.em) if held else []:
            ordered = [control for row in rows_of(part, 0.7 * screen.em) for control in row]
            box = enclosing(c.box for c in part) if pane.name == "main" else pane.box
            panes.append(ControlPane(box, pane.name, ordered))
    return _in_reading_order(panes)


def _cards(contents: ScreenContents, labels: set[Box]) -> list[ControlPane]:
    """Return the cards, smallest first. One without a heading is left to any card around it."""
    em, whole = contents.screen.em, contents.screen.box
    boxes = contents.cards
    cards = []
    for box in sorted(boxes, key=lambda box: box.area):
        head = contents.phrases.within(box._replace(y2=box.y1 + _HEADING_DEPTH * em))
        first = next(iter(rows_of(head, 0.5 * em)), [])
        has_heading = len(first) in (1, 2) and first[0].box not in labels and len(first[0].text) > 1
        heading = first[0].text[:_MAX_NAME_LENGTH] if has_heading else ""
        if is_dialog(contents, box):
            cards.append(ControlPane(box, f"{heading} dialog".strip()))
        elif heading:
            cards.append(ControlPane(box, heading))
        elif not any(other.area > box.area and covered(box, other) > 0.9 for other in boxes):
            cards.append(ControlPane(box, _place_name(box, whole)))
    return cards


def _place_name(box: Box, whole: Box) -> str:
    """Return a name such as "top left panel"."""
    x, y = box.centre
    column = ("left ", "", "right ")[int(3 * x / whole.width)]
    row = ("top ", "", "bottom ")[int(3 * y / whole.height)]
    return f"{row + column or 'middle '}panel"


def _edge_panes(screen: Screen) -> list[ControlPane]:
    """Return the bars and sidebars that a line or a change of colour parts from the rest."""
    em, (_, _, width, height) = screen.em, screen.box
    horizontal = np.flatnonzero((screen.edges[:-1, ::16] > _LINE).mean(1) > 0.85)
    vertical = np.flatnonzero((screen.edges[::16] > _LINE).mean(0) > 0.8)

    def depth(lines: NDArray[Any], limits: tuple[float, float], extent: float) -> float:
        fitting = lines[(lines > limits[0] * em) & (lines < min(limits[1] * em, extent / 3))]
        return float(fitting.max(initial=0))

    top, bottom = (
        depth(lines, _BAR_HEIGHTS, height) for lines in (horizontal, height - horizontal)
    )
    left, right = (depth(lines, _SIDEBAR_WIDTHS, width) for lines in (vertical, width - vertical))
    return [
        ControlPane(Box(0, 0, width, top), "top bar"),
        ControlPane(Box(0, height - bottom, width, height), "bottom bar"),
        ControlPane(Box(0, top, left, height - bottom), "left sidebar"),
        ControlPane(Box(width - right, top, width, height - bottom), "right sidebar"),
    ]


def _columns(controls: list[ControlCandidate], em: float) -> list[list[ControlCandidate]]:
    """Split forms that stand side by side with only a gutter between them."""
    columns = _split(controls, [_with_label(control) for control in controls], 2 * em, axis=0)
    named = [[c for c in column if c.label and c.role != "button"] for column in columns]
    are_forms = all(len(rows_of(column, em)) >= 3 for column in named)
    return columns if are_forms else [controls]


def _with_label(control: ControlCandidate) -> Box:
    return enclosing([control.box, control.label.box]) if control.label else control.box


def _split(items: Sequence[Item], boxes: Sequence[Box], gap: float, axis: int) -> list[list[Item]]:
    """Split the items at clear gaps: into columns for axis 0, and bands for axis 1."""
    groups: list[list[Item]] = []
    end = -np.inf
    for box, item in sorted(zip(boxes, items, strict=True), key=lambda pair: pair[0][axis]):
        if box[axis] - end >= gap:
            groups.append([])
        groups[-1].append(item)
        end = max(end, box[axis + 2])
    return groups


def _in_reading_order(panes: list[ControlPane]) -> list[ControlPane]:
    """Order the panes by XY-cut: by column, after whatever spans the columns from above."""
    ordered, waiting = [], [panes] if panes else []
    while waiting:
        group = waiting.pop()
        columns = _split(group, [pane.box for pane in group], -2, axis=0)
        if len(columns) > 1:
            waiting += reversed(columns)
            continue
        first, *rest = sorted(group, key=lambda pane: (pane.box.y1, pane.box.x1))
        last = [pane for pane in rest if pane.name == "bottom bar"]
        ordered.append(first)
        waiting += [part for part in (last, [p for p in rest if p not in last]) if part]
    return ordered
