"""From a reader's picture to the coordinates of the whole image."""

from typing import Any

from foveal.evidence import NORM, Box, Observation, PageReading
from foveal.geometry import clamp, project, whole_pixels


def place_box(box: Box, reading: PageReading) -> dict[str, Any]:
    """An observation's `box` and `pixel_box`, or nothing if no part of it is in the picture."""
    size = reading.width, reading.height
    inside = clamp(box, *reading.picture_size)
    pixels = whole_pixels(clamp(project(inside, reading.picture_size, reading.area), *size))
    norm = whole_pixels(project(Box(*pixels), size, Box(0, 0, NORM, NORM)))
    return {"pixel_box": pixels, "box": norm} if inside.area else {}


def place(reading: PageReading, image_id: str, first: int) -> tuple[list[Observation], list[str]]:
    """Number the observations and move their boxes. The warnings come second."""
    placed, clamped = [], []
    for number, seen in enumerate(reading.observations, first):
        update: dict[str, object] = {"id": f"obs_{number}", "image_id": image_id}
        if seen.pixel_box:
            given = Box(*seen.pixel_box)
            if clamp(given, *reading.picture_size) != given:
                clamped.append(f"obs_{number}")
            # A box with nothing left in the image is dropped; what was read stays.
            update |= place_box(given, reading) or {"pixel_box": None}
        if seen.click:
            x, y, _, _ = project(Box(*seen.click, *seen.click), reading.picture_size, reading.area)
            update["click"] = min(int(x), reading.width - 1), min(int(y), reading.height - 1)
        placed.append(seen.model_copy(update=update))
    if not clamped:
        return placed, []
    which = clamped[0] + (f" and {len(clamped) - 1} more" if clamped[1:] else "")
    return placed, [f"The box of {which} reached past the edge and was clamped."]


def with_click(seen: Observation) -> Observation:
    """At the middle of its box, unless its reader knows better."""
    if seen.click or not seen.pixel_box:
        return seen
    x, y = Box(*seen.pixel_box).centre
    return seen.model_copy(update={"click": (int(x), int(y))})
