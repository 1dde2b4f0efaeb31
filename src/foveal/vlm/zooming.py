"""Refines the boxes of small, unmeasured objects by asking again on an enlarged crop."""

import asyncio
from collections.abc import Sequence

from PIL import Image

from foveal.geometry import clamp, covered, grown, iou, project, whole_pixels
from foveal.schema.base import Box
from foveal.schema.vlm_response import VlmResponse
from foveal.vlm.faults import ModelFault
from foveal.vlm.profiles import Profile
from foveal.vlm.prompt import write_zoom_prompt
from foveal.vlm.prompt_inputs import Measurements, PromptInput
from foveal.vlm.response import read_reply
from foveal.vlm.retries import ModelClient
from foveal.vlm.uploads import DownscaledImage, Tile, encode

_MOST_ZOOMS = 2
# As shares of the side of a square with the picture's area.
_SMALL, _LEAST_REACH = 0.07, 0.1
_REACH_IN_SIDES = 2.5
_ENLARGED_SIDE = 896
_SAME_IOU = 0.6


async def refine_boxes(
    model: ModelClient,
    response: VlmResponse,
    target: str,
    prompt_inputs: Sequence[PromptInput],
    deadline: float,
) -> VlmResponse:
    """Return the response with the boxes of its first small objects refined.

    The first call has answered already, so a failure here costs only precision.
    """
    objects, notes = list(response.things), list(response.notes)
    for index, reported in enumerate(response.things[:_MOST_ZOOMS]):
        prompt_input = prompt_inputs[reported.sheet]
        source, model_box = prompt_input.picture.result(), reported.box
        if (
            not source
            or not model_box
            or max(model_box.width, model_box.height) > _SMALL * _side(source)
        ):
            continue
        if _is_measured(model_box, reported.line, prompt_input.measured.result()):
            continue
        tile = await asyncio.to_thread(
            _crop_around, model_box, reported.sheet, source, model.profile
        )
        try:
            box = await _find(model, reported.label, target, tile, deadline)
        except ModelFault as fault:
            notes.append(
                f"A closer look at “{reported.label}” failed ({fault.cause}): its box is rough."
            )
            break
        if box:
            objects[index] = reported.model_copy(update={"box": box})
        else:
            notes.append(f"On a closer look, the model did not find “{reported.label}” in its box.")
    return response.model_copy(update={"things": objects, "notes": notes})


async def _find(
    model: ModelClient, label: str, target: str, tile: Tile, deadline: float
) -> Box | None:
    prompt = write_zoom_prompt(label, target, model.profile, tile)
    zoomed = await model.ask(
        prompt, [tile.upload], lambda reply: read_reply(reply, model.profile, [tile]), deadline
    )
    # A box around the whole crop is a model's way of having nothing to point to.
    boxes = (one.box for one in zoomed.things if one.box and covered(tile.area, one.box) < 0.5)
    return next(boxes, None)


def _is_measured(model_box: Box, cited: int | None, measured: Measurements) -> bool:
    boxes = [*(line.box for line in measured.lines), *(item.box for item in measured.structure)]
    return (
        any(item.number == cited for item in measured.structure)
        or any(
            line.number == cited and covered(line.box, model_box) > 0.5 for line in measured.lines
        )
        or any(iou(model_box, box) >= _SAME_IOU for box in boxes)
    )


def _crop_around(box: Box, page: int, source: DownscaledImage, profile: Profile) -> Tile:
    """Return an enlarged crop around a box, wide enough to hold an object that the box missed."""
    reach = max(_REACH_IN_SIDES * max(box.width, box.height), _LEAST_REACH * _side(source))
    wanted = clamp(grown(Box(*box.centre, *box.centre), reach), *source.full_size)
    corners = whole_pixels(project(wanted, source.full_size, Box(0, 0, *source.image.size)))
    crop = source.image.crop(corners)
    size = [max(round(side * _ENLARGED_SIDE / max(crop.size)), 1) for side in crop.size]
    upload = encode(crop.resize(size, Image.Resampling.BICUBIC), profile)
    return Tile(
        page, project(Box(*corners), source.image.size, Box(0, 0, *source.full_size)), upload
    )


def _side(source: DownscaledImage) -> float:
    return float((source.full_size[0] * source.full_size[1]) ** 0.5)
