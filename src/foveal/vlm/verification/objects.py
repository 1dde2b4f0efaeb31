"""A model's objects: each is a measured thing, or takes a line's box, or stays its own word."""

from collections.abc import Collection, Mapping, Sequence

from foveal.geometry import covered
from foveal.page.coordinates import place_box
from foveal.schema.base import Box
from foveal.schema.evidence import ImageInfo, Observation
from foveal.schema.page_reading import PageReading
from foveal.schema.vlm_response import Thing
from foveal.vlm.verification.box_matching import find_anchor, find_twin

_SAME_OBJECT = 0.7
_SMALLEST_SIDE = 3
_LONGEST_NAME = 60


def place_thing(
    thing: Thing,
    shown: Mapping[int, Observation],
    images: Sequence[ImageInfo],
    readings: Sequence[PageReading],
    offered: Collection[str],
) -> Observation | None:
    """One of `shown`, or a new one without an id. Of those `offered`, the number alone decides."""
    cited = shown.get(thing.line or 0)
    if cited and cited.id in offered:
        return cited
    sheet = thing.sheet if thing.box or not cited else [i.id for i in images].index(cited.image_id)
    measured = [seen for seen in shown.values() if seen.image_id == images[sheet].id]
    placed = place_box(thing.box, readings[sheet]) if thing.box else {}
    guess = Box(*placed["pixel_box"]) if placed else None
    names = [thing.label, thing.text]
    line = find_anchor(guess, names, cited, measured)
    if twin := find_twin(guess, names, cited, line, measured):
        return twin
    if line:
        placed = {"box": line.box, "pixel_box": line.pixel_box, "snapped_to": line.id}
    elif guess is None or max(guess.width, guess.height) <= _SMALLEST_SIDE:
        return None
    return Observation(
        kind="object",
        text=thing.label,
        image_id=images[sheet].id,
        confidence="medium",
        source="vlm",
        **placed,
    )


def named(seen: Observation, name: str) -> Observation:
    """Only a control without a label takes a name."""
    if not seen.role or seen.text:
        return seen
    confidence = "low" if seen.confidence == "low" else "medium"
    update = {"text": name[:_LONGEST_NAME], "text_source": "vlm", "confidence": confidence}
    return seen.model_copy(update=update)


def is_same(a: Observation, b: Observation) -> bool:
    """An object where two parts of a long image overlap is reported from both."""
    if (a.text, a.image_id) != (b.text, b.image_id) or not a.pixel_box or not b.pixel_box:
        return False
    small, large = sorted((Box(*a.pixel_box), Box(*b.pixel_box)), key=lambda box: box.area)
    return covered(small, large) >= _SAME_OBJECT
