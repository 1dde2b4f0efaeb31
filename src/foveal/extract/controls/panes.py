"""Sorts controls into the parts of the screen, and puts both in reading order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foveal.extract.controls.contents import Contents
from foveal.extract.controls.dialogs import is_dialog
from foveal.extract.controls.parts import Control, Item, Layer, rows_of
from foveal.extract.controls.screen import Screen
from foveal.geometry import covered, enclosing
from foveal.schema.base import Box

_LINE = 3  # Levels of brightness.
_LONGEST_NAME = 40  # Characters.
# In em.
_BAR_HEIGHTS = (1.8, 7)
_SIDEBAR_WIDTHS = (2.5, 26)
_HEADING_DEPTH = 3.8


@dataclass(eq=False)
class Pane:
    box: Box
    name: str
    controls: list[Control] = field(default_factory=list)


def arrange(contents: Contents, controls: Sequence[Control]) -> list[Pane]:
    """The panes that hold controls."""
    screen, layer = contents.screen, Layer(controls)
    labels = {control.label.box for control in controls if control.label}
    placed: set[Control] = set()
    panes = []
    for pane in [*_cards(contents, labels), *_margins(screen), Pane(screen.box, "main")]:
        screen.scene.checkpoint()
        held = [c for c in layer.within(pane.box) if c not in placed and c.box != pane.box]
        placed.update(held)
        for part in _columns(held, screen.em) if held else []:
            ordered = [control for row in rows_of(part, 0.7 * screen.em) for control in row]
            box = enclosing(c.box for c in part) if pane.name == "main" else pane.box
            panes.append(Pane(box, pane.name, ordered))
    return _in_reading_order(panes)


def _cards(contents: Contents, labels: set[Box]) -> list[Pane]:
    """From the smallest. One without a heading is left to the card around it, if there is one."""
    em, whole = contents.screen.em, contents.screen.box
    boxes = contents.cards
    cards = []
    for box in sorted(boxes, key=lambda box: box.area):
        head = contents.phrases.within(box._replace(y2=box.y1 + _HEADING_DEPTH * em))
        first = next(iter(rows_of(head, 0.5 * em)), [])
        has_heading = len(first) in (1, 2) and first[0].box not in labels and len(first[0].text) > 1
        heading = first[0].text[:_LONGEST_NAME] if has_heading else ""
        if is_dialog(contents, box):
            cards.append(Pane(box, f"{heading} dialog".strip()))
        elif heading:
            cards.append(Pane(box, heading))
        elif not any(other.area > box.area and covered(box, other) > 0.9 for other in boxes):
            cards.append(Pane(box, _place_name(box, whole)))
    return cards


def _place_name(box: Box, whole: Box) -> str:
    x, y = box.centre
    across = ("left ", "", "right ")[int(3 * x / whole.width)]
    down = ("top ", "", "bottom ")[int(3 * y / whole.height)]
    return f"{down + across or 'middle '}panel"


def _margins(screen: Screen) -> list[Pane]:
    """The bars and sidebars that a line or a change of colour parts from the rest."""
    em, (_, _, width, height) = screen.em, screen.box
    rules = np.flatnonzero((screen.edges[:-1, ::16] > _LINE).mean(1) > 0.85)
    walls = np.flatnonzero((screen.edges[::16] > _LINE).mean(0) > 0.8)

    def depth(lines: NDArray[Any], limits: tuple[float, float], extent: float) -> float:
        fitting = lines[(lines > limits[0] * em) & (lines < min(limits[1] * em, extent / 3))]
        return float(fitting.max(initial=0))

    top, bottom = (depth(lines, _BAR_HEIGHTS, height) for lines in (rules, height - rules))
    left, right = (depth(lines, _SIDEBAR_WIDTHS, width) for lines in (walls, width - walls))
    return [
        Pane(Box(0, 0, width, top), "top bar"),
        Pane(Box(0, height - bottom, width, height), "bottom bar"),
        Pane(Box(0, top, left, height - bottom), "left sidebar"),
        Pane(Box(width - right, top, width, height - bottom), "right sidebar"),
    ]


def _columns(controls: list[Control], em: float) -> list[list[Control]]:
    """Forms that stand side by side with only a gutter between them are read one by one."""
    columns = _split(controls, [_with_label(control) for control in controls], 2 * em, axis=0)
    named = [[c for c in column if c.label and c.role != "button"] for column in columns]
    are_forms = all(len(rows_of(column, em)) >= 3 for column in named)
    return columns if are_forms else [controls]


def _with_label(control: Control) -> Box:
    return enclosing([control.box, control.label.box]) if control.label else control.box


def _split(items: Sequence[Item], boxes: Sequence[Box], gap: float, axis: int) -> list[list[Item]]:
    """Groups with a clear gap between them: columns for axis 0, bands for axis 1."""
    groups: list[list[Item]] = []
    end = -np.inf
    for box, item in sorted(zip(boxes, items, strict=True), key=lambda pair: pair[0][axis]):
        if box[axis] - end >= gap:
            groups.append([])
        groups[-1].append(item)
        end = max(end, box[axis + 2])
    return groups


def _in_reading_order(panes: list[Pane]) -> list[Pane]:
    """Column by column; whatever spans the columns from above comes before them."""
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
