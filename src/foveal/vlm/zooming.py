"""A second, enlarged look at small things that a model pointed to and nothing measured."""

import asyncio
from collections.abc import Sequence

from PIL import Image

from foveal.geometry import clamp, covered, grown, iou, project, whole_pixels
from foveal.schema.base import Box
from foveal.schema.vlm_response import VlmResponse
from foveal.vlm.faults import Fault
from foveal.vlm.profiles import Profile
from foveal.vlm.prompt import write_closer_look
from foveal.vlm.prompt_inputs import Exhibit, Measured
from foveal.vlm.response import read_reply
from foveal.vlm.retries import Model
from foveal.vlm.uploads import Copy, Part, encode

_MOST_LOOKS = 2
# As shares of the side of a square with the picture's area.
_SMALL, _LEAST_REACH = 0.07, 0.1
_REACH_IN_SIDES = 2.5
_ENLARGED_SIDE = 896
_SAME_AREA = 0.6


async def look_closer(
    model: Model, sight: VlmResponse, target: str, exhibits: Sequence[Exhibit], deadline: float
) -> VlmResponse:
    """The first look has answered already, so a failure here costs only precision."""
    things, notes = list(sight.things), list(sight.notes)
    for index, thing in enumerate(sight.things[:_MOST_LOOKS]):
        exhibit = exhibits[thing.sheet]
        copy, guess = exhibit.picture.result(), thing.box
        if not copy or not guess or max(guess.width, guess.height) > _SMALL * _side(copy):
            continue
        if _is_measured(guess, thing.line, exhibit.measured.result()):
            continue
        part = await asyncio.to_thread(_around, guess, thing.sheet, copy, model.profile)
        try:
            box = await _find(model, thing.label, target, part, deadline)
        except Fault as fault:
            notes.append(
                f"A closer look at “{thing.label}” failed ({fault.cause}): its box is rough."
            )
            break
        if box:
            things[index] = thing.model_copy(update={"box": box})
        else:
            notes.append(f"On a closer look, the model did not find “{thing.label}” in its box.")
    return sight.model_copy(update={"things": things, "notes": notes})


async def _find(model: Model, label: str, target: str, part: Part, deadline: float) -> Box | None:
    prompt = write_closer_look(label, target, model.profile, part)
    closer = await model.ask(
        prompt, [part.upload], lambda reply: read_reply(reply, model.profile, [part]), deadline
    )
    # A box around the whole crop is a model's way of having nothing to point to.
    boxes = (one.box for one in closer.things if one.box and covered(part.area, one.box) < 0.5)
    return next(boxes, None)


def _is_measured(guess: Box, cited: int | None, measured: Measured) -> bool:
    boxes = [*(line.box for line in measured.lines), *(item.box for item in measured.structure)]
    return (
        any(item.number == cited for item in measured.structure)
        or any(line.number == cited and covered(line.box, guess) > 0.5 for line in measured.lines)
        or any(iou(guess, box) >= _SAME_AREA for box in boxes)
    )


def _around(box: Box, sheet: int, copy: Copy, profile: Profile) -> Part:
    """Wide enough to hold the thing, though the first guess missed it."""
    reach = max(_REACH_IN_SIDES * max(box.width, box.height), _LEAST_REACH * _side(copy))
    wanted = clamp(grown(Box(*box.centre, *box.centre), reach), *copy.full_size)
    corners = whole_pixels(project(wanted, copy.full_size, Box(0, 0, *copy.image.size)))
    crop = copy.image.crop(corners)
    size = [max(round(side * _ENLARGED_SIDE / max(crop.size)), 1) for side in crop.size]
    upload = encode(crop.resize(size, Image.Resampling.BICUBIC), profile)
    return Part(sheet, project(Box(*corners), copy.image.size, Box(0, 0, *copy.full_size)), upload)


def _side(copy: Copy) -> float:
    return float((copy.full_size[0] * copy.full_size[1]) ** 0.5)
