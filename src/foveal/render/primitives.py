"""Chooses and writes the boxes that are worth a line of the context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from foveal.geometry import within
from foveal.render.figures import FIGURE_KINDS
from foveal.render.findings import is_finding
from foveal.render.quoting import quote_field
from foveal.render.relevance import pointed_to
from foveal.render.remarks import REMARK_KINDS
from foveal.render.transcript import TextRow, extent
from foveal.schema.base import Confidence, Corners, Source, weakest
from foveal.schema.evidence import Evidence, Observation

Grounding = Literal["prompted", "detected", "measured"]
WEAKEST_GROUNDING_FIRST: tuple[Grounding, ...] = ("prompted", "detected", "measured")

_GROUNDINGS: dict[Source, Grounding] = {"vlm": "prompted", "detector": "detected"}
_SCORES: dict[Confidence, float] = {"high": 0.99, "medium": 0.7, "low": 0.4}
_BEST_PROMPTED_SCORE = 0.9
_LABEL_LENGTH = 32
_NAME_LENGTH = 200
_MOST_ASKED = 5


@dataclass(frozen=True)
class Primitive:
    observation_id: str | None
    image_id: str
    box: Corners | None
    ref: str
    confidence: Confidence
    grounding: Grounding
    kind: str = "text"
    match: int | None = None
    """Its rank among the matches of `locate`."""
    named_by_model: bool = False
    details: tuple[tuple[str, str], ...] = ()
    is_control: bool = False

    @property
    def is_fact(self) -> bool:
        """Whether it says something new, and does not just locate a part of the transcript."""
        return self.kind != "text" or self.match is not None

    def render(self, name: str, with_image: bool) -> str:
        score = _SCORES[self.confidence]
        if self.grounding == "prompted":
            score = min(score, _BEST_PROMPTED_SCORE)
        shape = f"type: box | box: {list(self.box)}" if self.box else "type: label"
        line = f"- {name} | {shape} | ref: {self.ref} | confidence: {score}"
        line += f" | grounding: {self.grounding}"
        if self.named_by_model and self.grounding != "prompted":
            line += " | ref_source: vlm"
        if self.kind not in ("text", "object") and not self.is_control:
            line += f" | kind: {self.kind}"
        line += "".join(f" | {name}: {value}" for name, value in self.details)
        if self.match:
            line += f" | match: {self.match}"
        return f"{line} | image: {self.image_id}" if with_image else line


def choose_primitives(
    evidence: Evidence, lines: Sequence[TextRow], all_boxes: bool
) -> list[Primitive]:
    """Return the boxes, best first: matches, what is asked about, changes and objects.

    With `all_boxes`, the other controls, the blocks of text and the short labels follow.
    """
    seen = evidence.observations
    positions = {observation.id: index for index, observation in enumerate(seen)}
    matches = [positions[name] for name in evidence.matches if name in positions]
    ranks = {index: rank for rank, index in enumerate(matches, 1)}
    asked = pointed_to(evidence.task.instruction, [observation.text for observation in seen])
    things = [
        index
        for index, one in enumerate(seen)
        if one.kind != "text" and (all_boxes or not one.role or one.text_source == "vlm")
    ]
    leading = dict.fromkeys(
        [
            *matches,
            *[i for i in asked if seen[i].kind != "text"][: None if all_boxes else _MOST_ASKED],
            *[i for i in asked if seen[i].kind == "text" and seen[i].box][:_MOST_ASKED],
            *sorted(things, key=lambda index: _order(seen[index])),
        ]
    )
    taken = _spoken_for(seen)
    leading = {index: None for index in leading if index in ranks or seen[index].id not in taken}
    boxes = [_of_observation(seen[index], ranks.get(index)) for index in leading]
    if not all_boxes:
        return boxes
    others = [one for index, one in enumerate(seen) if index not in leading and one.id not in taken]
    return [
        *boxes,
        *_blocks([line for line in lines if not all(p.id in taken for p in line.pieces)]),
        *(_of_observation(label) for label in others if _is_label(label)),
    ]


def _order(seen: Observation) -> int:
    """Return a sort key that puts controls after other things, and unnamed icons last."""
    return 0 if not seen.role else 1 if seen.text or seen.role != "icon" else 2


def _spoken_for(seen: Sequence[Observation]) -> set[str | None]:
    """Return the ids of what has lines of its own in a context, or is part of such a thing."""
    texts = [one for one in seen if one.kind == "text"]
    holders = [one for one in seen if one.role or one.kind in FIGURE_KINDS]
    apart = {one.id for one in seen if one.kind in (*FIGURE_KINDS, *REMARK_KINDS, "comment")}
    apart |= {one.id for one in seen if is_finding(one)}
    return {*apart, *within(texts, holders), *(one.snapped_to for one in seen)}


def _details(seen: Observation) -> tuple[tuple[str, str], ...]:
    fields = {
        "role": seen.role,
        "checked": None if seen.checked is None else str(seen.checked).lower(),
        "disabled": "true" if seen.disabled else None,
        "value": _excerpt(seen.value, _NAME_LENGTH) if seen.value else None,
        "marks": ", ".join(dict.fromkeys(mark.mark for mark in seen.marks or () if seen.role)),
        "fill": seen.fill,
        "pane": _excerpt(seen.pane, _LABEL_LENGTH) if seen.pane else None,
        "click_px": list(seen.click) if seen.click else None,
        "change": seen.change,
        "symbology": seen.symbology,
    }
    return tuple((name, quote_field(str(value))) for name, value in fields.items() if value)


def _is_label(seen: Observation) -> bool:
    """Return whether it is short text that someone might click, and not a line of code."""
    on_grid = seen.place is not None and seen.place.column is not None
    short = len(seen.text) <= _LABEL_LENGTH and len(seen.text.split()) <= 4
    return seen.box is not None and short and not on_grid and any(map(str.isalnum, seen.text))


def _of_observation(seen: Observation, match: int | None = None) -> Primitive:
    ref = _excerpt(seen.text, _LABEL_LENGTH if seen.kind == "text" else _NAME_LENGTH)
    if seen.kind == "code":
        ref = quote_field(seen.text)  # Half of a QR code's address would mislead.
    grounding = _grounding([seen])
    return Primitive(
        seen.id,
        seen.image_id,
        seen.box,
        ref or "(unnamed)",
        seen.confidence,
        grounding,
        seen.kind,
        match,
        "vlm" in (seen.source, seen.text_source),
        _details(seen),
        seen.role is not None,
    )


def _blocks(lines: Sequence[TextRow]) -> Iterator[Primitive]:
    for (image_id, _), group in groupby(lines, lambda line: (line.image_id, line.block)):
        block = list(group)
        pieces = [piece for line in block for piece in line.pieces]
        box = extent(pieces)
        if box and not all(map(_is_label, pieces)):
            opening = _excerpt(block[0].text.strip(), _LABEL_LENGTH * 3 // 4)
            ref = f'{len(block)}-line text from "{opening}"'
            confidence = weakest(piece.confidence for piece in pieces)
            yield Primitive(None, image_id, box, ref, confidence, _grounding(pieces))


def _grounding(observations: Sequence[Observation]) -> Grounding:
    return min(map(_box_source, observations), key=WEAKEST_GROUNDING_FIRST.index)


def _box_source(seen: Observation) -> Grounding:
    """Return where the box came from. It may be measured even where the words are a model's."""
    is_measured = seen.snapped_to or seen.ocr_text is not None
    return "measured" if is_measured else _GROUNDINGS.get(seen.source, "measured")


def _excerpt(text: str, length: int) -> str:
    return quote_field(text if len(text) <= length else text[: length - 1].rstrip() + "…")
