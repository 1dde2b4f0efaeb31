"""Converts boxes from the picture that was measured to the whole image."""

from collections.abc import Iterable
from typing import Any

from foveal.geometry import clamp, project, whole_pixels
from foveal.schema.base import NORM, Box
from foveal.schema.evidence import Observation
from foveal.schema.page_reading import Frame


def place_box(box: Box, frame: Frame) -> dict[str, Any]:
    """Return an observation's `box` and `pixel_box`, or nothing if it is outside the picture."""
    size = frame.width, frame.height
    inside = clamp(box, *frame.picture_size)
    pixels = whole_pixels(clamp(project(inside, frame.picture_size, frame.area), *size))
    norm = whole_pixels(project(Box(*pixels), size, Box(0, 0, NORM, NORM)))
    return {"pixel_box": pixels, "box": norm} if inside.area else {}


def place(observations: Iterable[Observation], frame: Frame) -> tuple[list[Observation], list[str]]:
    """Return the observations boxed in the whole image, and a warning if any was clamped."""
    placed, clamped = [], []
    for seen in observations:
        update: dict[str, object] = {}
        if seen.pixel_box:
            given = Box(*seen.pixel_box)
            if clamp(given, *frame.picture_size) != given:
                clamped.append(seen.id)
            # A box with nothing left in the image is dropped; what was read stays.
            update |= place_box(given, frame) or {"pixel_box": None}
        if seen.click:
            x, y, _, _ = project(Box(*seen.click, *seen.click), frame.picture_size, frame.area)
            update["click"] = min(int(x), frame.width - 1), min(int(y), frame.height - 1)
        placed.append(seen.model_copy(update=update))
    if not clamped:
        return placed, []
    which = clamped[0] + (f" and {len(clamped) - 1} more" if clamped[1:] else "")
    return placed, [f"The box of {which} reached past the edge and was clamped."]


def with_click(seen: Observation) -> Observation:
    """Return the observation with a point to click, by default the middle of its box."""
    if seen.click or not seen.pixel_box:
        return seen
    x, y = Box(*seen.pixel_box).centre
    return seen.model_copy(update={"click": (int(x), int(y))})
