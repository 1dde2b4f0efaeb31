"""Readings in, evidence out. No I/O."""

from collections.abc import Sequence
from dataclasses import dataclass

from foveal.evidence import (
    NORM,
    Backend,
    Box,
    CacheInfo,
    Evidence,
    ImageInfo,
    Observation,
    PageReading,
    Relation,
    Request,
    Task,
)
from foveal.fuse.relations import relate
from foveal.fuse.summary import summarise
from foveal.geometry import clamp, project, whole_pixels


@dataclass(frozen=True)
class Sheet:
    """One image or page of a request, once it is read."""

    sha256: str
    page: int | None
    page_count: int | None
    reading: PageReading
    cached: bool = False
    notes: Sequence[str] = ()


def fuse(
    request: Request,
    sheets: Sequence[Sheet],
    backend: Backend,
    notes: Sequence[str] = (),
    answer: str | None = None,
) -> Evidence:
    images: list[ImageInfo] = []
    observations: list[Observation] = []
    relations: list[Relation] = []
    doubts: dict[str, list[str]] = {}
    for number, sheet in enumerate(sheets, 1):
        image = ImageInfo(
            id=f"img_{number}",
            sha256=sheet.sha256,
            width=sheet.reading.width,
            height=sheet.reading.height,
            page=sheet.page,
            page_count=sheet.page_count,
        )
        placed, warnings = _place(sheet.reading, image.id, first=len(observations) + 1)
        images.append(image)
        observations += placed
        relations += relate(placed)
        for doubt in dict.fromkeys([*sheet.notes, *sheet.reading.uncertainties, *warnings]):
            doubts.setdefault(doubt, []).append(image.id)
    named = [f"{', '.join(ids)}: {doubt}" if sheets[1:] else doubt for doubt, ids in doubts.items()]
    return Evidence(
        images=images,
        task=Task(**request.model_dump(include=set(Task.model_fields))),
        summary=summarise(images, observations),
        observations=observations,
        relations=relations,
        uncertainties=[*named, *notes],
        answer=answer,
        backend=backend,
        cache=CacheInfo(hit=all(sheet.cached for sheet in sheets)),
    )


def _place(reading: PageReading, image_id: str, first: int) -> tuple[list[Observation], list[str]]:
    """Number the observations, and move their boxes into the whole image's coordinates."""
    size = reading.width, reading.height
    placed, clamped = [], []
    for number, seen in enumerate(reading.observations, first):
        update: dict[str, object] = {"id": f"obs_{number}", "image_id": image_id}
        if seen.pixel_box:
            given = Box(*seen.pixel_box)
            inside = clamp(given, *reading.picture_size)
            if inside != given:
                clamped.append(f"obs_{number}")
            whole = clamp(project(inside, reading.picture_size, reading.area), *size)
            pixels = whole_pixels(whole)
            norm = whole_pixels(project(Box(*pixels), size, Box(0, 0, NORM, NORM)))
            # A box with nothing left in the image is dropped; what was read stays.
            update |= {"pixel_box": pixels, "box": norm} if inside.area else {"pixel_box": None}
        placed.append(seen.model_copy(update=update))
    if not clamped:
        return placed, []
    which = clamped[0] + (f" and {len(clamped) - 1} more" if clamped[1:] else "")
    return placed, [f"The box of {which} reached past the edge and was clamped."]
