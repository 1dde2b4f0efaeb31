"""Lists what was measured as numbered lines of a prompt."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from foveal.schema.evidence import Observation
from foveal.vlm.boxes import write_box
from foveal.vlm.profiles import Profile
from foveal.vlm.prompt_inputs import ListedElement
from foveal.vlm.uploads import Tile

_LONGEST_NAME = 120
_FIGURES = ("chart", "diagram")
_TEXT = "Text measured by OCR, which the reader already has:"
_STRUCTURE = "Measured from the pixels, with boxes. The reader has these too:"


@dataclass(frozen=True)
class Listing:
    """The prompt's text about what was measured, and the elements that it lists."""

    text: str = ""
    items: list[ListedElement] = field(default_factory=list)
    """Those that there was room for."""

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
    lines: Sequence[Mapping[int, str]],
    structure: Sequence[Sequence[ListedElement]],
) -> Listing:
    """List the measured text and structure within the profile's limit on characters.

    Each tile has its `lines` by number, and its `structure`, which gets up to half the room.
    """
    ordered = [sorted(own, key=_priority) for own in structure]
    rows = [
        {item.number: _describe(item, tile, profile) for item in own}
        for own, tile in zip(ordered, tiles, strict=True)
    ]
    elements, kept = _section(_STRUCTURE, rows, profile.max_text // 2)
    texts = [{number: quoted(text) for number, text in own.items()} for own in lines]
    words, _ = _section(_TEXT, texts, profile.max_text - len(elements))
    items = [item for own in ordered for item in own if item.number in kept]
    return Listing("\n\n".join(filter(None, (words, elements))), items)


def quoted(value: object) -> str:
    """Return a value as JSON, so that no text can pass for a line of the prompt."""
    return json.dumps(value, ensure_ascii=False)


def _section(heading: str, entries: Sequence[Mapping[int, str]], room: int) -> tuple[str, set[int]]:
    rows, kept = [], set()
    for image, own in enumerate(entries, 1):
        rows += [f"In image {image}:"] if own and entries[1:] else []
        left = room // len(entries)
        for number, entry in own.items():
            row = f"L{number} {entry}"
            if len(row) <= left:
                left -= len(row)
                rows.append(row)
                kept.add(number)
        rows += ["(further lines are not listed)"] if own.keys() - kept else []
    return "\n".join([heading, *rows]) if rows else "", kept


def _priority(item: ListedElement) -> tuple[bool, bool, bool]:
    """Return a sort key that puts candidates first, then figures, then unlabelled elements.

    A control with a label can be found by its text, so it is the first to be left out.
    """
    return not item.is_candidate, item.seen.kind not in _FIGURES, bool(item.seen.text)


def _describe(item: ListedElement, tile: Tile, profile: Profile) -> str:
    seen = item.seen
    words = [seen.role or seen.kind, quoted(seen.text[:_LONGEST_NAME])]
    if seen.pixel_box:
        words += ["at", quoted(write_box(item.box, tile.area, profile, tile.upload.size))]
    if seen.checked is not None:
        words.append("checked" if seen.checked else "unchecked")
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
