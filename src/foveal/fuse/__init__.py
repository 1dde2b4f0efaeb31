"""Readings in, evidence out. No I/O."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from foveal.evidence import (
    Backend,
    CacheInfo,
    Evidence,
    ImageInfo,
    Observation,
    PageReading,
    Request,
    Task,
)
from foveal.fuse.checking import Checked, check
from foveal.fuse.placing import place, with_click
from foveal.fuse.relations import relate
from foveal.fuse.summary import summarise
from foveal.sight import Sight


@dataclass(frozen=True)
class Sheet:
    """One image or page of a request, once it is read."""

    sha256: str
    page: int | None
    page_count: int | None
    reading: PageReading
    cached: bool = False
    notes: Sequence[str] = ()
    changes: Sequence[Observation] = ()
    """What differs from another sheet and is boxed in this one."""

    def with_changes(
        self, changes: Sequence[Observation], notes: Sequence[str], cached: bool
    ) -> "Sheet":
        changes, notes = [*self.changes, *changes], [*self.notes, *notes]
        return replace(self, changes=changes, notes=notes, cached=self.cached and cached)


def fuse(
    request: Request,
    sheets: Sequence[Sheet],
    backend: Backend,
    notes: Sequence[str] = (),
    sight: Sight | None = None,
) -> Evidence:
    images: list[ImageInfo] = []
    observations: list[Observation] = []
    doubts: dict[str, list[str]] = {}
    scores: dict[str, float] = {}
    for number, sheet in enumerate(sheets, 1):
        image = ImageInfo(
            id=f"img_{number}",
            sha256=sheet.sha256,
            width=sheet.reading.width,
            height=sheet.reading.height,
            page=sheet.page,
            page_count=sheet.page_count,
        )
        placed, warnings = place(sheet.reading, image.id, first=len(observations) + 1)
        images.append(image)
        observations += placed
        scores |= {placed[match.index].id: match.score for match in sheet.reading.matches}
        for doubt in dict.fromkeys([*sheet.notes, *sheet.reading.uncertainties, *warnings]):
            doubts.setdefault(doubt, []).append(image.id)
    # Changes are numbered last, since a model is shown the other numbers before they are known.
    for image, sheet in zip(images, sheets, strict=True):
        changed = sheet.reading.model_copy(update={"observations": sheet.changes})
        observations += place(changed, image.id, first=len(observations) + 1)[0]
    named = [f"{', '.join(ids)}: {doubt}" if sheets[1:] else doubt for doubt, ids in doubts.items()]

    checked, matches = Checked(observations), sorted(scores, key=lambda name: -scores[name])
    if sight:
        is_choosing = request.mode == "locate"
        offered = {*matches, *(seen.id for seen in observations if seen.role)}
        readings = [sheet.reading for sheet in sheets]
        checked = check(sight, observations, images, readings, offered if is_choosing else ())
        checked.notes += sight.notes
        if is_choosing:
            checked.notes += ["The first match is the model's choice."] * bool(checked.pointed_to)
            matches = _chosen_first(checked, matches)
    found = [with_click(seen) if seen.id in matches else seen for seen in checked.observations]
    by_image = [[seen for seen in found if seen.image_id == image.id] for image in images]
    ordered = [seen for own in by_image for seen in own]
    described = f" The model says: {checked.summary}" if checked.summary else ""
    return Evidence(
        images=images,
        task=Task(**request.model_dump(include=set(Task.model_fields))),
        summary=summarise(images, ordered) + described,
        observations=ordered,
        relations=[relation for own in by_image for relation in relate(_distinct(own))],
        matches=matches,
        uncertainties=[*checked.notes, *named, *notes],
        answer=checked.answer or None,
        claims=checked.claims or None,
        backend=backend,
        cache=CacheInfo(hit=all(sheet.cached for sheet in sheets)),
    )


def _chosen_first(checked: Checked, matches: Sequence[str]) -> list[str]:
    own = [s.id for s in checked.observations if s.kind == "object" and s.source == "vlm"]
    taken = {seen.snapped_to for seen in checked.observations}
    return list(dict.fromkeys([*checked.pointed_to, *own, *(m for m in matches if m not in taken)]))


def _distinct(observations: Sequence[Observation]) -> list[Observation]:
    """An object that took a line's box stands for that line, and is not its neighbour."""
    taken = {seen.snapped_to for seen in observations}
    return [seen for seen in observations if seen.id not in taken]
