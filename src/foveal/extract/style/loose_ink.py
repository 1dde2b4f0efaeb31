"""Finds the ink that is neither text nor a box: rules, icons, logos and cut-out pictures."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from foveal.extract.style.boxes import picture_shape
from foveal.extract.style.screen import Screen
from foveal.geometry import covered, grown, moved, swapped
from foveal.imaging.arrays import Mask, border_pixels, morph, window
from foveal.imaging.background import colour_contrast, median_colour
from foveal.imaging.colour import hex_of
from foveal.imaging.components import bounding_box, connected_components
from foveal.page.icon_names.naming import name_icons
from foveal.schema.base import Box
from foveal.schema.design import Style
from foveal.schema.elements import Shape

# In ems.
_SHORTEST_RULE, _SMALLEST, _JOINED, _LARGEST_ICON = 2.2, 0.35, 0.3, 5.0
_ICON_BOX, _LONG = 1.5, 3.0
_SLENDER = 8
_SHADED = 6
"""In CSS pixels: the darkest band of a shadow, which is no rule."""
_FAINTEST_RULE, _FAINTEST = 4, 22
_ONE_COLOUR = 0.6
_MOST = 400


def find_loose_ink(screen: Screen, boxes: Sequence[Shape]) -> list[Shape]:
    """Return the rules, the graphics, and the pictures that have no frame."""
    taken = _outlines(screen, boxes) | screen.is_text
    rules = screen.largest(list(_rules(screen, taken)), _MOST, lambda one: one.box.area)
    for rule in rules:
        taken[window(grown(rule.box, 1 + screen.unit))] = True
    screen.scene.checkpoint()
    found = list(_graphics(screen, taken))
    pictures = [one.box for one in found if one.form == "picture"]
    kept = [
        one
        for one in (*rules, *found)
        if not any(box != one.box and covered(one.box, box) > 0.9 for box in pictures)
    ]
    return [_extended(one, boxes, screen) if one.form == "rule" else one for one in kept]


def with_icon_names(screen: Screen, shapes: Sequence[Shape]) -> list[Shape]:
    """Name the graphics, and the boxes that are small enough to be the outline of an icon."""
    small = [
        index
        for index, one in enumerate(shapes)
        if one.form == "graphic"
        or (one.form == "box" and max(one.box.width, one.box.height) <= _ICON_BOX * screen.em)
    ]
    named = list(shapes)
    namings = name_icons(screen.scene.pixels, [shapes[index].box for index in small])
    for index, naming in zip(small, namings, strict=True):
        named[index] = shapes[index].model_copy(update={"text": naming.name})
    return named


def _extended(rule: Shape, boxes: Sequence[Shape], screen: Screen) -> Shape:
    """Take a rule's ends through to the edges that hid them."""
    is_upright = rule.box.height > rule.box.width
    own, *others = (swapped(one.box) if is_upright else one.box for one in (rule, *boxes))
    edges = [x for one in others if one.y1 < own.y1 < one.y2 for x in (one.x1, one.x2)]
    reach = 2 + 3 * screen.unit
    start = max((x for x in edges if 0 <= own.x1 - x <= reach), default=own.x1)
    end = min((x for x in edges if 0 <= x - own.x2 <= reach), default=own.x2)
    box = own._replace(x1=start, x2=end)
    return rule.model_copy(update={"box": swapped(box) if is_upright else box})


def _outlines(screen: Screen, boxes: Sequence[Shape]) -> Mask:
    """Return the mask of the boxes' edges with their corners and shadows, and of the pictures."""
    mask = np.zeros(screen.edges.shape, np.uint8)
    for shape in boxes:
        x1, y1, x2, y2 = (round(side) for side in shape.box)
        if shape.form == "picture":
            mask[window(grown(shape.box, 2))] = 1
            continue
        radius = int(shape.style.radius or 0)
        centres = [(x2 - radius, y2 - radius), (x1 + radius, y2 - radius)]
        centres += [(x1 + radius, y1 + radius), (x2 - radius, y1 + radius)]
        arcs = [
            cv2.ellipse2Poly(centre, (radius, radius), 0, 90 * turn, 90 * turn + 90, 15)
            for turn, centre in enumerate(centres)
        ]
        width = 2 * round((shape.style.border_width or 0) + screen.unit + screen.lossy) + 1
        cv2.polylines(mask, [np.concatenate(arcs)], True, (1,), width)
        if shape.style.shadow:
            out = round(_SHADED * screen.unit / 2)
            cv2.rectangle(mask, (x1 - out, y1 - out), (x2 + out, y2 + out), (1,), 2 * out)
    return mask.view(bool)


def _rules(screen: Screen, taken: Mask) -> Iterator[Shape]:
    """Yield the thin straight lines, which are lighter or darker than both their sides."""
    grey, across, length = screen.scene.grey, 3 + 3 * screen.unit, _SHORTEST_RULE * screen.em
    for thin, long in (((1, across), (length, 1)), ((across, 1), (1, length))):
        ridges = cv2.max(
            *(morph(grey, way, *thin) for way in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT))
        )
        # The faint ridges beside a strong edge are its ringing.
        is_strong = ridges > morph(screen.edges, cv2.MORPH_DILATE, *(2 * n for n in thin)) // 3
        is_ridge = (ridges > _FAINTEST_RULE + screen.noise) & is_strong & ~taken
        lines = morph(is_ridge, cv2.MORPH_OPEN, *long)
        bridge = (min(side, across + screen.em * screen.lossy) for side in long)
        for box in connected_components(morph(lines, cv2.MORPH_CLOSE, *bridge)).boxes:
            if min(box.width, box.height) <= across:
                style = Style(fill=hex_of(median_colour(screen.scene.pixels[window(box)])))
                yield Shape(text="", confidence="medium", box=box, form="rule", style=style)


def _graphics(screen: Screen, taken: Mask) -> Iterator[Shape]:
    em, pixels = screen.em, screen.scene.pixels
    inked = ((screen.edges > _FAINTEST + 8 * screen.noise) & ~taken).view(np.uint8)
    found = connected_components(morph(inked, cv2.MORPH_CLOSE, _JOINED * em, _JOINED * em))
    stats = found.stats[found.stats[:, 2:4].max(1) > _SMALLEST * em + 1].tolist()
    for x, y, width, height, _ in screen.largest(stats, _MOST, lambda one: one[4]):
        rows, columns = window(Box(x - 1, y - 1, x + width, y + height))
        patch = pixels[rows, columns]
        contrast = colour_contrast(patch, median_colour(border_pixels(patch)))
        ink = contrast > 0.25 * contrast.max()
        box = moved(bounding_box(ink.view(np.uint8)), columns.start, rows.start)
        long, short = max(box.width, box.height), min(box.width, box.height)
        is_bar = long > min(_LONG * em, _SLENDER * short) and ink.sum() > 0.85 * box.area
        is_outline = long > _LONG * em and ink.sum() < 4 * screen.unit * (long + short)
        if not short or (not is_bar and (short < 2 or is_outline)):
            continue
        colour = median_colour(patch[contrast >= 0.95 * np.percentile(contrast[ink], 95)])
        is_plain = (colour_contrast(patch, colour)[ink] < 0.4 * contrast.max()).mean() > _ONE_COLOUR
        if short > (_LARGEST_ICON if is_plain else _LARGEST_ICON / 2) * em:
            yield picture_shape(screen, box)
        elif is_bar:
            style = Style(fill=hex_of(colour))
            yield Shape(text="", confidence="medium", box=box, form="rule", style=style)
        else:
            style = Style(color=hex_of(colour))
            yield Shape(text="", confidence="medium", box=box, form="graphic", style=style)
