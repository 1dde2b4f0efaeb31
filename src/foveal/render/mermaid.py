"""Writes a diagram as Mermaid statements, each of which can stand without the others."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from foveal.render.quoting import quote
from foveal.schema.base import Group
from foveal.schema.evidence import Observation

HEADER = "flowchart TD"
# Mermaid would take these for the end of a label, an entity, markup, a comment or a formula.
_SYNTAX = re.compile(r'["#<>`|\\]|&(?=\w+;)|%(?=%)|\$(?=\$)')


class Statement(NamedTuple):
    """A line of Mermaid, with the labels in it: of nodes, and of edges or groups."""

    text: str
    nodes: Sequence[str]
    captions: Sequence[str] = ()


def statements(diagram: Observation) -> list[Statement]:
    """Return statements for the groups, the edges, and then the nodes that neither names."""
    edges, groups = diagram.edges or (), diagram.groups or ()
    joined = [end for edge in edges for end in edge[:2]]
    grouped = [label for group in groups for label in group.nodes]
    labels = dict.fromkeys([*(diagram.nodes or ()), *joined, *grouped])
    nodes = {label: f"n{number}[{_label(label)}]" for number, label in enumerate(labels, 1)}

    lines = [_subgraph(n, groups, nodes) for n, group in enumerate(groups) if group.parent is None]
    for number, (start, end, *captions) in enumerate(edges):
        unclear = number in (diagram.undirected_edges or ())
        words = [*captions, *["(direction unclear)"] * unclear]
        words += ["(model's word)"] * (number in (diagram.prompted_edges or ()))
        caption = f"|{_label(' '.join(words))}|" if any(words) else ""
        text = f"{nodes[start]} {'---' if unclear else '-->'}{caption} {nodes[end]}"
        lines.append(Statement(text, (start, end), captions))
    named = {*joined, *grouped}
    return lines + [Statement(node, [label]) for label, node in nodes.items() if label not in named]


def is_verbatim(label: str) -> bool:
    """Whether a statement holds the label unchanged."""
    return _label(label) == f'"{label}"'


def _subgraph(number: int, groups: Sequence[Group], nodes: dict[str, str]) -> Statement:
    inner = [_subgraph(n, groups, nodes) for n, one in enumerate(groups) if one.parent == number]
    group = groups[number]
    parts = [*(one.text for one in inner), *(nodes[label] for label in group.nodes)]
    return Statement(
        "; ".join([f"subgraph g{number + 1}[{_label(group.label)}]", *parts, "end"]),
        [*group.nodes, *(label for one in inner for label in one.nodes)],
        [group.label, *(label for one in inner for label in one.captions)],
    )


def _label(text: str) -> str:
    plain = _SYNTAX.sub(lambda found: f"#{ord(found[0])};", text)
    return f'"{quote(plain) or " "}"'
