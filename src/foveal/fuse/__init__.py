"""Fuses measured pages and a vision model's response into the evidence. No I/O."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from foveal.fuse.relations import relate
from foveal.fuse.summary import summarise
from foveal.page.coordinates import place, place_box, with_click
from foveal.page.membership import innermost
from foveal.schema.base import Box
from foveal.schema.evidence import Backend, Event, Evidence, ImageInfo, Observation, Pane, Task
from foveal.schema.page_reading import PageReading
from foveal.schema.request import Request
from foveal.schema.vlm_response import VlmResponse
from foveal.vlm.verified import VerifiedResponse


@dataclass(frozen=True)
class PageResult:
    """One image or page of a request, once it is read."""

    image: ImageInfo
    reading: PageReading
    notes: Sequence[str] = ()
    changes: Sequence[Observation] = ()
    """What differs from another page and is boxed in this one."""
    events: Sequence[Event] = ()
    """Of a recording's first frame: its timeline."""

    def with_changes(self, changes: Sequence[Observation], notes: Sequence[str]) -> "PageResult":
        """Return a copy with these changes and notes added."""
        return replace(self, changes=[*self.changes, *changes], notes=[*self.notes, *notes])


def fuse(
    request: Request,
    pages: Sequence[PageResult],
    backend: Backend,
    notes: Sequence[str] = (),
    response: VlmResponse | None = None,
) -> Evidence:
    """Join the pages, and the model's response once it is verified, into the evidence."""
    images = [page.image for page in pages]
    observations: list[Observation] = []
    images_by_note: dict[str, list[str]] = {}
    scores: dict[str, float] = {}
    for page in pages:
        placed, warnings = place([*page.reading.observations, *page.changes], page.reading)
        observations += placed
        scores |= {placed[match.index].id: match.score for match in page.reading.matches}
        for note in dict.fromkeys([*page.notes, *page.reading.uncertainties, *warnings]):
            images_by_note.setdefault(note, []).append(page.image.id)
    named = [
        f"{', '.join(ids)}: {note}" if pages[1:] else note for note, ids in images_by_note.items()
    ]

    verified, matches = (
        VerifiedResponse(observations),
        sorted(scores, key=lambda name: -scores[name]),
    )
    if response:
        from foveal.vlm.verification import verify_response  # Slow to load, for a cached call.

        is_choosing = request.mode == "locate"
        offered = {*matches, *(seen.id for seen in observations if seen.role)}
        readings = [page.reading for page in pages]
        verified = verify_response(
            response, observations, images, readings, offered if is_choosing else ()
        )
        verified.notes += response.notes
        if is_choosing:
            verified.notes += ["The first match is the model's choice."] * bool(verified.pointed_to)
            matches = _chosen_first(verified, matches)
    found = [with_click(seen) if seen.id in matches else seen for seen in verified.observations]
    panes = [_placed_panes(page.reading) for page in pages]
    by_image = [
        [_in_its_pane(seen, own) for seen in found if seen.image_id == image.id]
        for image, own in zip(images, panes, strict=True)
    ]
    ordered = [seen for own in by_image for seen in own]
    described = f" The model says: {verified.summary}" if verified.summary else ""
    return Evidence(
        images=images,
        task=Task(**request.model_dump(include=set(Task.model_fields))),
        summary=summarise(images, ordered) + described,
        observations=ordered,
        panes=[pane for own in panes for pane in own] or None,
        designs=[page.reading.design for page in pages if page.reading.design] or None,
        timeline=[event for page in pages for event in page.events] or None,
        relations=[
            relation for own in by_image for relation in relate(_without_snapped_lines(own))
        ],
        matches=matches,
        uncertainties=[*verified.notes, *named, *notes],
        answer=verified.answer or None,
        claims=verified.claims or None,
        backend=backend,
    )


def _placed_panes(reading: PageReading) -> list[Pane]:
    """Return a page's panes, boxed in the whole image."""
    return [
        pane.model_copy(update=place_box(Box(*pane.pixel_box), reading)) for pane in reading.panes
    ]


def _in_its_pane(seen: Observation, panes: Sequence[Pane]) -> Observation:
    """Give a pane to what was added after the page was measured: changes, and a model's finds."""
    if seen.pane_id or seen.place or not seen.pixel_box:
        return seen
    index = innermost([Box(*pane.pixel_box) for pane in panes], Box(*seen.pixel_box))
    return seen if index is None else seen.model_copy(update={"pane_id": panes[index].id})


def _chosen_first(verified: VerifiedResponse, matches: Sequence[str]) -> list[str]:
    """Return the matches with the model's choices first, less the lines that they snapped to."""
    own = [s.id for s in verified.observations if s.kind == "object" and s.source == "vlm"]
    taken = {seen.snapped_to for seen in verified.observations}
    return list(
        dict.fromkeys([*verified.pointed_to, *own, *(m for m in matches if m not in taken)])
    )


def _without_snapped_lines(observations: Sequence[Observation]) -> list[Observation]:
    """Drop the lines whose box an object took.

    Such an object stands for its line, and is not its neighbour.
    """
    taken = {seen.snapped_to for seen in observations}
    return [seen for seen in observations if seen.id not in taken]
