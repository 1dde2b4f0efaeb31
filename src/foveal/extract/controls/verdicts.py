"""Finds the coloured ticks and crosses beside text that is no interface: output, or a diagram."""

from collections.abc import Iterator

import cv2
import numpy as np

from foveal.geometry import covered, grown, sized
from foveal.imaging.arrays import square, window
from foveal.imaging.background import median_colour
from foveal.imaging.colour import Colour, hex_of
from foveal.imaging.components import find_contours
from foveal.page.icon_names.naming import Naming, name_icons
from foveal.page.marks.hues import INK_CHROMA, hue_of
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import Control

# Ranges of OpenCV's hue, saturation and value: from red by way of yellow to green, and red again.
_SIGNALS = np.array([[(0, 130, 120), (85, 255, 255)], [(168, 130, 120), (180, 255, 255)]], np.uint8)
_BY_HUE = {
    "green": ("check", {"check", "check circle", "checkbox"}),
    "red": ("close", {"close", "close circle"}),
    "yellow": ("warning", {"warning"}),
}
_LIKELY = 0.5
_MOST_LINES, _MOST_GLYPHS = 150, 40
_TALLEST_LINE = 80  # Pixels.
_SOLID = 0.95
"""A shape that fills more of its box is a swatch or a bar, and not worth the icon model's time."""
# In line heights.
_REACH, _SMALLEST, _LARGEST = 2.2, 0.55, 1.4


def find_verdicts(scene: Scene) -> list[Control]:
    """Return the red, yellow and green glyphs at the ends of lines that name a verdict."""
    lines = [line.box for line in scene.lines if len(line.text) > 3]
    lines = [box for box in lines if box.height < min(box.width, _TALLEST_LINE)]
    if len(lines) > _MOST_LINES or scene.image_type != "drawn":
        return []
    words = [w.box for line in scene.lines for w in line.words if sum(map(str.isalnum, w.text)) > 1]
    glyphs: dict[Box, Colour] = {}
    for line in lines:
        scene.checkpoint()
        for box, colour in _glyphs_by(scene, line):
            if not any(covered(box, other) > 0.5 for other in (*glyphs, *words)):
                glyphs[box] = colour
    boxes = list(glyphs)[:_MOST_GLYPHS]
    names = map(_verdict, name_icons(scene.pixels, boxes), glyphs.values())
    return [
        Control(text=name, confidence="medium", box=box, role="icon", fill=hex_of(glyphs[box]))
        for box, name in zip(boxes, names, strict=True)
        if name
    ]


def _verdict(naming: Naming, colour: Colour) -> str:
    """Return the verdict that a glyph's shape and its colour agree on, or an empty string."""
    name, shapes = _BY_HUE.get(hue_of(colour, INK_CHROMA) or "", ("", set()))
    return name if sum(odds for one, odds in naming.guesses if one in shapes) > _LIKELY else ""


def _glyphs_by(scene: Scene, line: Box) -> Iterator[tuple[Box, Colour]]:
    """Yield the box and colour of each loud shape, about as large as a letter, at a line's ends."""
    unit, reach = line.height, _REACH * line.height
    top, bottom = line.y1 - unit / 3, line.y2 + unit / 3
    for x in (line.x1, line.x2):
        area = Box(*scene.within(Box(x - reach, top, x + reach, bottom)))
        if not (patch := scene.pixels[window(area)]).size:
            continue
        hsv = cv2.cvtColor(patch, cv2.COLOR_RGB2HSV)
        loud = np.asarray(cv2.bitwise_or(*(cv2.inRange(hsv, *ends) for ends in _SIGNALS)), np.uint8)
        if not cv2.countNonZero(loud):
            continue
        closed = np.asarray(cv2.morphologyEx(loud, cv2.MORPH_CLOSE, square(3)), np.uint8)
        for left, upper, width, height in map(cv2.boundingRect, find_contours(closed)):
            box = sized(area.x1 + left, area.y1 + upper, width, height)
            is_sized = _SMALLEST * unit < min(width, height) <= max(width, height) < _LARGEST * unit
            own = window(box, area)
            if is_sized and covered(grown(box, 1), area) == 1 and loud[own].mean() < 255 * _SOLID:
                yield box, median_colour(patch[own][loud[own] > 0])
