"""Lists what was measured as numbered lines of a prompt."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from foveal.geometry import intersection
from foveal.render.colour_words import hue_word
from foveal.render.notes import mark_words, states_of
from foveal.render.transcript import written
from foveal.schema.base import Box
from foveal.schema.evidence import Observation, Pane
from foveal.vlm.boxes import write_box
from foveal.vlm.numbered_outline import numbered_outline
from foveal.vlm.profiles import Profile
from foveal.vlm.prompt_inputs import ListedElement, ListedLine
from foveal.vlm.uploads import Tile

_LONGEST_NAME = 120
_FIGURES = ("chart", "diagram")
_HEADING = "Text and things measured from the pixels, pane by pane. The reader has all of it:"


@dataclass(frozen=True)
class Listing:
    """The prompt's text about what was measured, and the elements that it lists."""

    text: str = ""
    items: list[ListedElement] = field(default_factory=list)
    """Those that there was room for."""
    has_state: bool = False
    """Whether it lists a mark or a control."""

    @property
    def candidates(self) -> list[int]:
        return list(dict.fromkeys(item.number for item in self.items if item.is_candidate))

    @property
    def unnamed(self) -> list[int]:
        return [item.number for item in self.items if item.seen.role and not item.seen.text]

    def has(self, kind: str) -> bool:
        return any(item.seen.kind == kind for item in self.items)


def list_measured(
    profile: Profile,
    tiles: Sequence[Tile],
    lines: Sequence[Sequence[ListedLine]],
    structure: Sequence[Sequence[ListedElement]],
    panes: Sequence[Sequence[Pane]],
) -> Listing:
    """List what was measured as an outline, within the profile's limit on characters.

    Each tile has its `lines`, its `panes`, and its `structure`, which gets up to half the room.
    """
    room = profile.max_text // max(len(tiles), 1)
    rows, items, has_state = [], [], False
    for image, tile in enumerate(tiles):
        ordered = sorted(structure[image], key=_priority)
        elements = _fitting({one.seen: _describe(one, tile, profile) for one in ordered}, room // 2)
        left = room - sum(map(len, elements.values()))
        texts = _fitting({one.seen: _line(one) for one in lines[image]}, left)
        left -= sum(map(len, texts.values()))
        own = numbered_outline(texts | elements, _boxed(panes[image], tile, profile), left)
        if len(texts) + len(elements) < len(lines[image]) + len(ordered):
            own.append("(further lines are not listed)")
        rows += [f"In image {image + 1}:", *own] if own and tiles[1:] else own
        items += [one for one in ordered if one.seen in elements]
        has_state |= any(seen.marks or seen.role for seen in texts | elements)
    return Listing("\n".join([_HEADING, *rows]) if rows else "", items, has_state)


def quoted(value: object) -> str:
    """Return a value as JSON, so that no text can pass for a line of the prompt."""
    return json.dumps(value, ensure_ascii=False)


def _fitting(entries: Mapping[Observation, str], room: int) -> dict[Observation, str]:
    kept = {}
    for seen, entry in entries.items():
        if len(entry) <= room:
            room -= len(entry)
            kept[seen] = entry
    return kept


def _boxed(panes: Sequence[Pane], tile: Tile, profile: Profile) -> list[Pane]:
    """Return the panes boxed as the model boxes things. A title is among the lines already."""
    boxes = (intersection(Box(*pane.pixel_box), tile.area) for pane in panes)
    written_boxes = (write_box(box, tile.area, profile, tile.upload.size) for box in boxes)
    return [
        pane.model_copy(update={"box": box, "title": None})
        for pane, box in zip(panes, written_boxes, strict=True)
    ]


def _line(line: ListedLine) -> str:
    marks = [
        mark_words(mark.mark) + f": {quoted(mark.text)}" * (mark.text != line.text)
        for mark in line.seen.marks or ()
        if mark.mark != "struck"
    ]
    return f"L{line.number} {quoted(written(line.seen))}" + f" ({'; '.join(marks)})" * bool(marks)


def _priority(item: ListedElement) -> tuple[bool, bool, bool]:
    """Return a sort key that puts candidates first, then figures, then unlabelled elements.

    A control with a label can be found by its text, so it is the first to be left out.
    """
    return not item.is_candidate, item.seen.kind not in _FIGURES, bool(item.seen.text)


def _describe(item: ListedElement, tile: Tile, profile: Profile) -> str:
    seen = item.seen
    words = [f"L{item.number}", seen.role or seen.kind, quoted(seen.text[:_LONGEST_NAME])]
    if seen.pixel_box:
        words += ["at", quoted(write_box(item.box, tile.area, profile, tile.upload.size))]
    if traits := [*states_of(seen), *filter(None, [hue_word(seen.fill)])]:
        words.append(f"({'; '.join(traits)})")
    return " ".join([*words, *_content(seen)])


def _content(seen: Observation) -> list[str]:
    if seen.kind == "chart":
        return ["rows", quoted(seen.rows)] if seen.rows else ["whose values were not measured"]
    if seen.kind == "diagram":
        edges, unclear = seen.edges or (), seen.undirected_edges or ()
        named = {
            "nodes": seen.nodes,
            "arrows": [edge for number, edge in enumerate(edges) if number not in unclear],
            "lines of unclear direction": [edges[number] for number in unclear],
        }
        return [f"{name} {quoted(listed)}" for name, listed in named.items() if listed]
    return ["showing", quoted(seen.value[:_LONGEST_NAME])] if seen.value else []
