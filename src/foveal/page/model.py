"""A page's lines and elements, and their one conversion to numbered observations."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any, Self

from foveal.geometry import covered, iou, whole_pixels
from foveal.page.coordinates import place_box
from foveal.page.false_states import without_false_states
from foveal.page.icon_names.vocabulary import VERDICTS
from foveal.page.layout import PageLayout
from foveal.page.membership import in_pane_order, innermost, without_panes_inside
from foveal.schema.base import Corners
from foveal.schema.design import Design
from foveal.schema.elements import (
    AnyElement,
    BoxedElement,
    Chart,
    Code,
    Control,
    DesignElement,
    DetectedObject,
    Diagram,
    Element,
    Extraction,
    PagePane,
    Table,
    TextLine,
)
from foveal.schema.evidence import Kind, Observation, Pane
from foveal.schema.page_reading import Frame, Match, PageReading

_USUAL_LINE_HEIGHT = 18.0
_SCRAP = re.compile(r"[^\w+±-]{1,2}")
_EXCLUSIVE_OWNERS = Code, Chart, Diagram
_KINDS: dict[str, Kind] = {
    "line": "text",
    "excerpt": "object",
    "difference": "change",
    "swatch": "color",
}
_SHARED_FIELDS = Observation.model_fields.keys() - {"box"}


@dataclass(frozen=True)
class Page:
    """All that is known of one image or page. It holds no pixels."""

    frame: Frame
    lines: Sequence[TextLine]
    elements: Sequence[AnyElement] = ()
    uncertainties: Sequence[str] = ()
    unread: Sequence[Corners] = ()
    text_has_gaps: bool = False
    matches: Sequence[tuple[BoxedElement, float]] = ()
    """What `locate` found among the lines and elements, best first, with scores."""
    unfinished: bool = False
    """Whether time ran out on this page."""
    panes: Sequence[PagePane] = ()
    painted: Sequence[DesignElement] = ()
    """The runs of text, the shapes and the canvas, where the design was asked for."""

    def with_extraction(self, found: Extraction, asked: bool = True) -> Self:
        """Return the page with an extractor's elements, but for those on pixels already owned.

        A chart's bars are no buttons, and its gridlines no table, unless the user asked for those.
        """
        if painted := [one for one in found.elements if isinstance(one, DesignElement)]:
            notes = [*self.uncertainties, *found.uncertainties]
            return replace(self, painted=painted, uncertainties=notes)
        owners = [one for one in self.elements if isinstance(one, _EXCLUSIVE_OWNERS)]
        seen = found.elements if asked else [_as_drawn(one, owners) for one in found.elements]
        kept = [one for one in seen if asked or not _is_owned(one, owners)]
        # The ticks that came with a PDF's text are not given twice.
        ticks = [one for one in self.elements if isinstance(one, Control)]
        kept = [one for one in kept if not (isinstance(one, Control) and _is_owned(one, ticks))]
        if found.elements and not kept:
            return self
        kept = in_pane_order(kept, self.panes, self.frame.picture_size)
        notes = [*self.uncertainties, *found.uncertainties]
        return replace(self, elements=[*self.elements, *kept], uncertainties=notes)

    def cut_short(self, why: str) -> Self:
        """Return the page marked as unfinished, with the reason first among its uncertainties."""
        return replace(self, unfinished=True, uncertainties=[why, *self.uncertainties])

    def _real_lines(self) -> list[TextLine]:
        """Return the lines without those that OCR made of a figure's strokes or of a named icon."""
        strays = [box for one in self.elements if isinstance(one, Chart) for box in one.strays]
        controls = (one for one in self.elements if isinstance(one, Control))
        icons = [one.box for one in controls if one.role == "icon" and one.text]
        diagrams = [one for one in self.elements if isinstance(one, Diagram) and one.edges]
        matched = {id(one) for one, _ in self.matches}

        def is_stray(line: TextLine) -> bool:
            is_letter = len(line.text) <= 2 and line.text.isascii() and line.text.isalpha()
            is_scrap = line.confidence != "high" and _SCRAP.fullmatch(line.text)
            if (is_letter or is_scrap) and any(covered(box, line.box) > 0.5 for box in icons):
                return True
            if _SCRAP.fullmatch(line.text) and any(_is_arrowhead(line, one) for one in diagrams):
                return True
            return any(iou(line.box, box) > 0.9 for box in strays)

        return [line for line in self.lines if id(line) in matched or not is_stray(line)]

    def design(self, image_id: str) -> Design | None:
        """Return the layout and look in the whole image's pixels, if they were measured."""
        return self.flatten(image_id, 1).design

    def _layout(self, panes: Sequence[PagePane]) -> PageLayout | None:
        if not self.painted:
            return None
        return PageLayout(self.frame, self.painted, self.lines, self.elements, panes)

    def flatten(self, image_id: str, first_number: int, first_pane: int = 1) -> PageReading:
        """Return the page as observations, numbered from `first_number` with the lines first."""
        everything = [*self._real_lines(), *self.elements]
        indexes = {id(element): index for index, element in enumerate(everything)}
        figures = [one.box for one in self.elements if isinstance(one, Table | Chart | Diagram)]
        panes, new_indexes = without_panes_inside(self.panes, figures)
        boxes = [pane.box for pane in panes]

        def pane_id(index: int | None) -> str | None:
            return None if index is None else f"pane_{first_pane + index}"

        def holder(element: AnyElement) -> int | None:
            if isinstance(element, TextLine):
                return new_indexes[element.pane_index]
            return innermost(boxes, element.box) if isinstance(element, BoxedElement) else None

        observations = to_observations(without_false_states(everything), image_id, first_number)
        layout = self._layout(panes)
        if layout:
            observations = [
                seen.model_copy(update={"style": layout.style_of(element)})
                for seen, element in zip(observations, everything, strict=True)
            ]
        return PageReading(
            **dict(self.frame),
            observations=[
                seen.model_copy(update={"pane_id": pane_id(holder(element))}) if panes else seen
                for seen, element in zip(observations, everything, strict=True)
            ],
            panes=[
                Pane(
                    id=f"pane_{number}",
                    image_id=image_id,
                    role=pane.role,
                    title=pane.title,
                    fill=pane.fill,
                    style=layout.style_of(pane) if layout else None,
                    parent=pane_id(pane.parent),
                    box=place_box(pane.box, self.frame)["box"],
                    pixel_box=whole_pixels(pane.box),
                )
                for number, pane in enumerate(panes, first_pane)
            ],
            design=layout.design(image_id) if layout else None,
            uncertainties=list(self.uncertainties),
            unread=list(self.unread),
            text_has_gaps=self.text_has_gaps,
            matches=[Match(index=indexes[id(one)], score=score) for one, score in self.matches],
            unfinished=self.unfinished,
        )


def line_height(lines: Sequence[TextLine]) -> float:
    """Return the median height of a line's box: the unit that frees sizes of pixel density."""
    heights = [min(line.box.width, line.box.height) for line in lines]
    return median(heights) if heights else _USUAL_LINE_HEIGHT


def observation_id(number: int) -> str:
    return f"obs_{number}"


def number_of(observation: Observation) -> int:
    """Return the number in an observation's id, by which a vision model cites it."""
    return int(observation.id.removeprefix("obs_"))


def to_observations(
    elements: Iterable[AnyElement], image_id: str, first_number: int
) -> list[Observation]:
    """Convert elements to observations with consecutive ids."""
    return [
        Observation(id=observation_id(number), image_id=image_id, **_public_fields(element))
        for number, element in enumerate(elements, first_number)
    ]


def _public_fields(element: AnyElement) -> dict[str, Any]:
    fields = {name: value for name, value in vars(element).items() if name in _SHARED_FIELDS}
    fields["kind"] = _KINDS.get(element.type, element.type)
    if isinstance(element, BoxedElement):
        x1, y1, x2, y2 = fields["pixel_box"] = whole_pixels(element.box)
        if isinstance(element, Control):
            fields["click"] = (x1 + x2) // 2, (y1 + y2) // 2
            fields["kind"] = "object" if element.role in ("link", "tab") else "control"
    return fields


def _as_drawn(element: AnyElement, owners: Iterable[BoxedElement]) -> AnyElement:
    """Return a ticked box that is part of a drawing as an icon, and anything else as it is."""
    is_ticked = isinstance(element, Control) and element.role == "checkbox" and element.checked
    if is_ticked and _is_owned(element, owners):
        return element.model_copy(update={"role": "icon", "text": "check", "checked": None})
    return element


def _is_owned(element: Element, owners: Iterable[BoxedElement]) -> bool:
    """Return whether an element lies mostly on an owner. A photo may show a chart or a code."""
    if not isinstance(element, BoxedElement) or isinstance(element, DetectedObject):
        return False
    # A diagram's nodes may have ticks and crosses in them.
    if isinstance(element, Control) and element.role == "icon" and element.text in VERDICTS:
        owners = (one for one in owners if not isinstance(one, Diagram))
    return any(covered(element.box, owner.box) > 0.5 for owner in owners)


def _is_arrowhead(line: TextLine, diagram: Diagram) -> bool:
    """Return whether a lone sign lies in a flowchart that has no use for it."""
    labels = [*diagram.nodes, *(edge[-1] for edge in diagram.edges)]
    is_inside = diagram.diagram_type == "flowchart" and covered(line.box, diagram.box) > 0.9
    return is_inside and not any(line.text in label for label in labels)
