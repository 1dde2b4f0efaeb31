"""Chooses the Mermaid syntax for a diagram."""

from foveal.render.mermaid import Statement, flowchart_lines
from foveal.render.mermaid_notations import class_lines, er_lines, sequence_lines
from foveal.schema.evidence import Observation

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


def is_unread(seen: Observation) -> bool:
    """Whether it is a diagram that was found, but whose arrows failed their check."""
    return seen.diagram_type is not None and not seen.edges
