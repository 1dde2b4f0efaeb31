"""Places a model's objects: on a measured element, on a line's box, or in the model's own box."""

from collections.abc import Collection, Mapping, Sequence

from foveal.geometry import covered
from foveal.page.coordinates import place_box
from foveal.schema.base import Box
from foveal.schema.evidence import ImageInfo, Observation
from foveal.schema.page_reading import PageReading
from foveal.schema.vlm_response import ReportedObject
from foveal.vlm.verification.box_matching import match_element, match_line

_SAME_OBJECT = 0.7
_SMALLEST_SIDE = 3
_LONGEST_NAME = 60


def place_object(
    reported: ReportedObject,
    shown: Mapping[int, Observation],
    images: Sequence[ImageInfo],
    readings: Sequence[PageReading],
    offered: Collection[str],
) -> Observation | None:
    """Return the one of `shown` that the object is, or a new observation without an id.

    For those `offered`, the cited number alone decides. An object with no usable box gives None.
    """
    cited = shown.get(reported.line or 0)
    if cited and cited.id in offered:
        return cited
    page = (
        reported.sheet
        if reported.box or not cited
        else [i.id for i in images].index(cited.image_id)
    )
    measured = [seen for seen in shown.values() if seen.image_id == images[page].id]
    placed = place_box(reported.box, readings[page]) if reported.box else {}
    model_box = Box(*placed["pixel_box"]) if placed else None
    names = [reported.label, reported.text]
    line = match_line(model_box, names, cited, measured)
    if element := match_element(model_box, names, cited, line, measured):
        return element
    if line:
        placed = {"box": line.box, "pixel_box": line.pixel_box, "snapped_to": line.id}
    elif model_box is None or max(model_box.width, model_box.height) <= _SMALLEST_SIDE:
        return None
    return Observation(
        kind="object",
        text=reported.label,
        image_id=images[page].id,
        confidence="medium",
        source="vlm",
        **placed,
    )


def named(seen: Observation, name: str) -> Observation:
    """Return an unlabelled control with the model's name for it, and anything else unchanged."""
    if not seen.role or seen.text:
        return seen
    confidence = "low" if seen.confidence == "low" else "medium"
    update = {"text": name[:_LONGEST_NAME], "text_source": "vlm", "confidence": confidence}
    return seen.model_copy(update=update)


def is_same(a: Observation, b: Observation) -> bool:
    """Whether two objects are duplicates, as happens where two tiles of a long image overlap."""
    if (a.text, a.image_id) != (b.text, b.image_id) or not a.pixel_box or not b.pixel_box:
        return False
    small, large = sorted((Box(*a.pixel_box), Box(*b.pixel_box)), key=lambda box: box.area)
    return covered(small, large) >= _SAME_OBJECT
