"""Chooses the Mermaid syntax for a diagram, and words its layout."""

from foveal.render.colour_words import hue_word
from foveal.render.mermaid import Statement, flowchart_lines
from foveal.render.mermaid_notations import class_lines, er_lines, sequence_lines
from foveal.render.quoting import cite
from foveal.schema.evidence import Observation

_MOST_PLACED, _LONGEST_NAME = 24, 24
_WRITERS = {
    "flowchart": flowchart_lines,
    "sequence": sequence_lines,
    "class": class_lines,
    "er": er_lines,
}


def mermaid_lines(diagram: Observation) -> tuple[list[str], list[Statement]]:
    """Return the lines that open a diagram, and its statements. Both are empty if it is unread."""
    if is_unread(diagram):
        return [], []
    return _WRITERS[diagram.diagram_type or "flowchart"](diagram)


def layout_lines(diagram: Observation) -> list[str]:
    """Return a line that says where the nodes lie and, if they differ in it, their colours."""
    nodes, numbers = diagram.nodes or (), diagram.node_rows or ()
    if not numbers or len(numbers) > _MOST_PLACED:
        return []
    hues = [hue_word(fill) for fill in diagram.node_fills or [None] * len(numbers)]
    rows: dict[int, list[str]] = {}
    for node, number, hue in zip(nodes, numbers, hues, strict=False):
        name = node if len(node) <= _LONGEST_NAME else f"{node[: _LONGEST_NAME - 1]}…"
        colour = f" ({hue})" if hue and len(set(hues)) > 1 else ""
        rows.setdefault(number, []).append(cite(name) + colour)
    return [f"rows as drawn, from the top: {' / '.join(map(', '.join, rows.values()))}"]


def is_unread(seen: Observation) -> bool:
    """Whether it is a diagram that was found, but whose arrows failed their check."""
    return seen.diagram_type is not None and not seen.edges
