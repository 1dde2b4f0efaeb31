"""Converts boxes between each model family's notation and norm-1000 coordinates."""

from collections.abc import Mapping
from typing import Any

from foveal.schema.base import NORM, Box
from foveal.vlm.json_recovery import numbers_in
from foveal.vlm.profiles import Profile

_KEYS = ("box", "bbox_2d", "box_2d", "bbox", "bounding_box")
_NAMED_CORNERS = (
    ("x_min", "y_min", "x_max", "y_max"),
    ("xmin", "ymin", "xmax", "ymax"),
    ("x1", "y1", "x2", "y2"),
)
# Beyond this, a number has run away, and clamping it would invent a box.
_FARTHEST = 10 * NORM
_LARGEST_FRACTION = 1.5


def has_box(item: Mapping[str, Any]) -> bool:
    return any(item.get(key) for key in _KEYS) or _named_corners(item) is not None


def read_box(item: Mapping[str, Any], profile: Profile, size: tuple[int, int]) -> Box | None:
    """Parse an item's box as norm-1000 xyxy, not yet clamped, or return None.

    `size` is that of the image as it was sent.
    """
    given = next((item[key] for key in _KEYS if item.get(key)), item)
    named = _named_corners(given) if isinstance(given, Mapping) else None
    numbers = _numbers(named or given)
    if len(numbers) != 4:
        return None
    if profile.box_order == "yxyx" and not named:
        numbers = [numbers[1], numbers[0], numbers[3], numbers[2]]
    across, down = _extent(numbers, profile, size)
    x1, x2 = sorted(x * NORM / across for x in numbers[0::2])
    y1, y2 = sorted(y * NORM / down for y in numbers[1::2])
    box = Box(x1, y1, x2, y2)
    return box if all(abs(edge) <= _FARTHEST for edge in box) else None  # Also false for NaN.


def write_box(box: Box, area: Box, profile: Profile, size: tuple[int, int]) -> list[float]:
    """Return a box in this family's notation, for an image of `size` that shows `area`."""
    scale = profile.box_scale
    across, down = size if scale == "pixels" else (scale, scale)
    xs = [(x - area.x1) * across / area.width for x in (box.x1, box.x2)]
    ys = [(y - area.y1) * down / area.height for y in (box.y1, box.y2)]
    first, second = (xs, ys) if profile.box_order == "xyxy" else (ys, xs)
    edges = first[0], second[0], first[1], second[1]
    return [round(edge, 3) if scale == 1 else round(edge) for edge in edges]


def _extent(numbers: list[float], profile: Profile, size: tuple[int, int]) -> tuple[int, int]:
    """Return the numbers that stand for the right and bottom edges."""
    if max(numbers) <= _LARGEST_FRACTION and (
        profile.box_scale == 1 or any(n % 1 for n in numbers)
    ):
        return 1, 1
    if profile.box_scale == "pixels" or profile.box_scale == 1:
        return size
    return profile.box_scale, profile.box_scale


def _named_corners(item: Mapping[str, Any]) -> list[Any] | None:
    names = next((names for names in _NAMED_CORNERS if all(name in item for name in names)), None)
    return [item[name] for name in names] if names else None


def _numbers(given: object) -> list[float]:
    match given:
        case list() | tuple():
            return [number for one in given for number in _numbers(one)]
        case str():
            return numbers_in(given)
        case float():
            return [given]
        case int() if not isinstance(given, bool):
            return [float(str(given))]  # By way of text, a huge one is infinite and not an error.
    return []
