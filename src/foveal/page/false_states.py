"""Removes the states that what the extractors found shows to be false. It needs no pixels."""

from collections.abc import Sequence

from foveal.geometry import are_level, covered
from foveal.schema.elements import AnyElement, Chart, Control, Diagram, TextLine

_STATES = "selected", "disabled"
_MOSTLY = 0.6


def without_false_states(everything: Sequence[AnyElement]) -> list[AnyElement]:
    """Return the lines and elements in their order, each with only the states that can be."""
    drawings = [one.box for one in everything if isinstance(one, Chart | Diagram)]
    controls = [one for one in everything if isinstance(one, Control)]
    switches = [one for one in controls if one.role == "toggle"]
    tabs = [one for one in controls if one.role == "tab"]
    lines = [one for one in everything if isinstance(one, TextLine) and _is_selected(one)]
    marked = [t for t in tabs if any(covered(n.box, t.box) > _MOSTLY for n in lines)]

    def checked(one: AnyElement) -> AnyElement:
        if isinstance(one, TextLine) and one.marks:
            is_drawn = any(covered(one.box, box) > _MOSTLY for box in drawings)
            # A switch's row stands out by the switch.
            is_label = any(s.text == one.text and are_level(s.box, one.box) for s in switches)
            false = _STATES if is_drawn else _STATES[:1] if is_label else ()
            marks = tuple(mark for mark in one.marks if mark.mark not in false)
            return one.model_copy(update={"marks": marks or None})
        if isinstance(one, Control) and one.role == "tab" and one.checked and one not in marked:
            # The state model has seen more of a tab than its icon's colour.
            has_rival = any(_are_of_one_bar(one, other) for other in marked if not other.checked)
            return one.model_copy(update={"checked": None}) if has_rival else one
        return one

    return list(map(checked, everything))


def _is_selected(line: TextLine) -> bool:
    return any(mark.mark == "selected" for mark in line.marks or ())


def _are_of_one_bar(tab: Control, other: Control) -> bool:
    return tab.pane == other.pane and are_level(tab.box, other.box)
