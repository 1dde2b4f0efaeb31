"""Verifies a model's arrows against a measured diagram, and adds only those that it lacks."""

import re
from collections.abc import Iterator, Sequence

from foveal.schema.evidence import Claim, Observation
from foveal.schema.vlm_response import ReportedArrow
from foveal.vlm.verification.tokens import same_names

_ARROW = re.compile(r"[\"'`”*]* ?(?:-+>|→) ?[\"'`“*]*")
_DENIES = re.compile(r"(?:\b(?:no|not|never|if|should|would|instead)\b|n['’]t\b)[^.\n]*$", re.I)


def match_diagram(arrow: ReportedArrow, diagrams: Sequence[Observation]) -> Observation:
    """Return the diagram whose nodes match the most ends of the arrow."""

    def known_ends(diagram: Observation) -> int:
        return sum(bool(same_names(end, diagram.nodes or ())) for end in (arrow.start, arrow.end))

    return max(diagrams, key=known_ends)


def empty_diagram(image_id: str) -> Observation:
    """Return a diagram to hold the model's arrows where none was measured."""
    return Observation(kind="diagram", text="", image_id=image_id, confidence="low", source="vlm")


def check_arrows(
    diagram: Observation, arrows: Sequence[ReportedArrow]
) -> tuple[Observation, list[Claim]]:
    """Return the diagram with the new arrows added, and a claim for each measured one."""
    nodes, edges = list(diagram.nodes or ()), list(diagram.edges or ())

    def node(name: str) -> str:
        return next((nodes[n] for n in same_names(name, diagram.nodes or ())), name)

    labels = {(node(arrow.start), node(arrow.end)): arrow.label for arrow in arrows}
    claims = []
    for (start, end), label in labels.items():
        claim = _check_edge(f"{start} -> {end}", start, end, diagram)
        # Where it gives both directions, it has not reversed an arrow but seen a second one.
        is_return = claim and claim.status == "contradicted" and (end, start) in labels
        if claim and not is_return:
            claims.append(claim)
        else:
            nodes += [name for name in dict.fromkeys((start, end)) if name not in nodes]
            edges.append((start, end, label) if label else (start, end))
    if not (added := range(len(diagram.edges or ()), len(edges))):
        return diagram, claims
    filled = {
        "nodes": tuple(nodes),
        "edges": tuple(edges),
        "prompted_edges": tuple(added),
        "confidence": "low" if diagram.confidence == "low" else "medium",
    }
    return diagram.model_copy(update=filled), claims


def stated_arrows(text: str, diagram: Observation) -> Iterator[Claim]:
    """Yield a claim for each "A -> B" between two of the diagram's nodes."""
    nodes = sorted(filter(None, diagram.nodes or ()), key=len, reverse=True)
    for arrow in _ARROW.finditer(text):
        before, after = text[: arrow.start()], text[arrow.end() :]
        starts = (n for n in nodes if re.search(rf"(?<!\w){re.escape(n)}$", before, re.I))
        ends = (n for n in nodes if re.match(rf"{re.escape(n)}(?!\w)", after, re.I))
        start, end = next(starts, None), next(ends, None)
        if start and end and not _DENIES.search(before[: -len(start)]):
            said = text[arrow.start() - len(start) : arrow.end() + len(end)]
            yield _check_edge(said, start, end, diagram) or Claim(text=said, status="unchecked")


def _check_edge(text: str, start: str, end: str, diagram: Observation) -> Claim | None:
    """Return the verdict on an edge, or None if none was measured between the two nodes."""
    unclear = diagram.undirected_edges or ()
    between = {
        (edge[0] == start, number in unclear)
        for number, edge in enumerate(diagram.edges or ())
        if sorted(edge[:2]) == sorted((start, end))
    }
    if not between:
        return None
    if (True, False) in between:
        return Claim(text=text, status="confirmed", observation=diagram.id)
    is_reversed = between == {(False, False)}
    return Claim(
        text=text,
        status="contradicted" if is_reversed and diagram.confidence != "low" else "unchecked",
        observation=diagram.id,
        measured=f"{end} -> {start}" if is_reversed else f"{start} --- {end}",
    )
