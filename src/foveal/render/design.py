"""Writes the layout and look of an image as an indented tree, in CSS pixels."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from foveal.render.design_repeats import is_repeat, subtree
from foveal.render.design_words import Wording
from foveal.schema.design import Design
from foveal.schema.evidence import Evidence, Observation

_LEGEND = (
    "x,y WxH is from the top left; a text's box is its ink's width, and one font size from "
    'its top (line-height 1); pad is from the outer edge; "same" repeats the last sibling that is '
    "written out, with other contents; > is a box's only child"
)
_MODELS_TRIED = 5
_OUTLINE_DEPTH = 1
"""Containers down to this depth are kept before any detail."""


@dataclass(frozen=True)
class DesignLine:
    """A node, or a run of nodes that repeat an earlier one."""

    text: str
    design: int
    needs: tuple[int, ...]
    """The lines without which it could not be understood."""
    is_outline: bool


def without_designed(evidence: Evidence) -> Evidence:
    """In mode design, drop what the tree says: the text, controls, tables and panes."""
    if evidence.task.mode != "design":
        return evidence
    designed = {design.image_id for design in evidence.designs or ()}
    observations = [
        seen.model_copy(update={"pane_id": None}) if seen.image_id in designed else seen
        for seen in evidence.observations
        if seen.image_id not in designed or not _is_in_tree(seen)
    ]
    panes = [pane for pane in evidence.panes or () if pane.image_id not in designed]
    return evidence.model_copy(update={"observations": observations, "panes": panes})


def _is_in_tree(seen: Observation) -> bool:
    """Whether the tree tells it. Turned text has no style, and stays in the transcript."""
    return seen.source != "vlm" and bool(seen.style or seen.role or seen.kind == "table")


class DesignText:
    """The lines of the evidence's designs, and the text for any selection of them."""

    def __init__(self, evidence: Evidence) -> None:
        # Of a build and its mock-up, the differences are what was asked for.
        compared = {image.id for image in evidence.images if image.compared_as}
        self.designs = [one for one in evidence.designs or () if one.image_id not in compared]
        self._wordings = [Wording(design) for design in self.designs]
        self.lines: list[DesignLine] = []
        self._asked: dict[int, int] = {}
        """From a line that was asked for to its number within its design."""
        task = evidence.task
        first, last = task.lines if task.lines and task.mode == "design" else (1, math.inf)
        for number, design in enumerate(self.designs):
            children = defaultdict(list)
            for index, node in enumerate(design.nodes):
                children[node.parent].append(index)
            start = len(self.lines)
            self._add(number, children, [0], (), 0)
            numbered = enumerate(range(start, len(self.lines)), 1)
            self._asked |= {line: own for own, line in numbered if first <= own <= last}

    def ranked(self) -> list[int]:
        """Return the lines that were asked for: the pages' outlines, then the rest from the top."""
        return sorted(self._asked, key=lambda n: not self.lines[n].is_outline)

    def needed_by(self, kept: Sequence[int]) -> set[int]:
        return {needed for number in kept for needed in self.lines[number].needs}

    def render(self, kept: Sequence[int]) -> Iterator[str]:
        if self.lines and not self._asked:
            yield "design: it ends before the lines that were asked for. Ask for earlier ones."
        for number, wording in enumerate(self._wordings):
            if own := [self.lines[n].text for n in kept if self.lines[n].design == number]:
                yield self._heading(self.designs[number])
                yield from wording.tokens(own)
                yield from own

    def lost(self, kept: Sequence[int]) -> tuple[list[str], list[int]]:
        """Return the image of each line that is asked for and not kept, and its number there."""
        lost = sorted(self._asked.keys() - set(kept))
        images = [self.designs[self.lines[n].design].image_id for n in lost]
        return images, [self._asked[n] for n in lost]

    def _heading(self, design: Design) -> str:
        name = f"{design.image_id} | " * (len(self.designs) > 1)
        density = f"in CSS px, each {design.density:g} image px (inferred)"
        return f"design: {name}{density}; {_LEGEND}"

    def _add(
        self,
        number: int,
        children: dict[int | None, list[int]],
        siblings: Sequence[int],
        needs: tuple[int, ...],
        depth: int,
    ) -> None:
        nodes, wording = self.designs[number].nodes, self._wordings[number]
        slack = 2 * self.designs[number].density
        written: list[tuple[list[int], range]] = []
        repeated: set[int] = set()
        for place, index in enumerate(siblings):
            if index in repeated:
                continue
            node, own, first = nodes[index], subtree(children, index), len(self.lines)
            indent = " " * depth
            if node.kind == "rule":
                copies = [n for n in siblings[place + 1 :] if is_repeat(nodes, own, [n], slack)]
                repeated.update(copies)
                text = wording.node(node) + wording.copies(node, [nodes[n] for n in copies])
                self.lines.append(DesignLine(indent + text, number, needs, False))
            elif like := next(
                (
                    one
                    for one in written[::-1][:_MODELS_TRIED]
                    if own[1:] and is_repeat(nodes, one[0], own, slack)
                ),
                None,
            ):
                model, shown = like
                text = wording.repeat(
                    [nodes[n] for n in model], [nodes[n] for n in own], like is written[-1]
                )
                self.lines.append(DesignLine(indent + text, number, (*needs, *shown), False))
            else:
                inner = children[index]
                label = nodes[inner[0]] if len(inner) == 1 and not children[inner[0]] else None
                text = wording.node(node) + (f" > {wording.node(label)}" if label else "")
                is_outline = bool(inner) and depth <= _OUTLINE_DEPTH and node.kind != "group"
                self.lines.append(DesignLine(indent + text, number, needs, is_outline))
                if not label:
                    self._add(number, children, inner, (*needs, first), depth + 1)
                written.append((own, range(first, len(self.lines))))
