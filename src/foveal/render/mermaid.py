"""Writes a flowchart as Mermaid statements, each of which can stand without the others."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from foveal.render.quoting import quote
from foveal.schema.base import Group
from foveal.schema.evidence import Observation

# Mermaid would take these for the end of a label, an entity, markup, a comment or a formula.
_SYNTAX = re.compile(r'["#<>`|\\]|&(?=\w+;)|%(?=%)|\$(?=\$)')
_LINES = {(False, False): "-->", (False, True): "---", (True, False): "-.->", (True, True): "-.-"}
"""By whether an edge is dashed, and whether its direction is unclear."""


class Statement(NamedTuple):
    """A line of Mermaid, with the labels in it: of nodes, and of edges or groups."""

    text: str
    nodes: Sequence[str]
    captions: Sequence[str] = ()


def flowchart_lines(diagram: Observation) -> tuple[list[str], list[Statement]]:
    """Return the opening, and statements for groups, edges, and the nodes that neither names."""
    edges, groups = diagram.edges or (), diagram.groups or ()
    joined = [end for edge in edges for end in edge[:2]]
    grouped = [label for group in groups for label in group.nodes]
    labels = dict.fromkeys([*(diagram.nodes or ()), *joined, *grouped])
    nodes = {label: f"n{number}[{_label(label)}]" for number, label in enumerate(labels, 1)}
    for number, group in enumerate(groups, 1):
        if group.label in joined and group.label not in (*grouped, *(diagram.nodes or ())):
            nodes[group.label] = f"g{number}"
    dashed = {number for number, link in enumerate(diagram.links or ()) if link.dashed}

    lines = [_subgraph(n, groups, nodes) for n, group in enumerate(groups) if group.parent is None]
    for number, (start, end, *captions) in enumerate(edges):
        unclear = number in (diagram.undirected_edges or ())
        words = [*captions, *remarks(diagram, number)]
        caption = f"|{_label(' '.join(words))}|" if any(words) else ""
        text = f"{nodes[start]} {_LINES[number in dashed, unclear]}{caption} {nodes[end]}"
        lines.append(Statement(text, (start, end), captions))
    named = {*joined, *grouped}
    lines += [Statement(node, [label]) for label, node in nodes.items() if label not in named]
    return ["flowchart TD"], lines


def remarks(diagram: Observation, number: int) -> list[str]:
    """Return what is added to an edge's label where the edge is less than measured."""
    unclear = ["(direction unclear)"] * (number in (diagram.undirected_edges or ()))
    return unclear + ["(model's word)"] * (number in (diagram.prompted_edges or ()))


def escape(text: str, also: str = "") -> str:
    """Return text that Mermaid shows as it is. `also` has the signs that end it in this place."""
    signs = "|".join([_SYNTAX.pattern, *map(re.escape, also)])
    return quote(re.sub(signs, lambda found: f"#{ord(found[0])};", text))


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
    return f'"{escape(text) or " "}"'
