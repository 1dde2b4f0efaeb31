"""Finds the nodes that are an icon with a caption under, over or beside it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, get_args

import cv2
import numpy as np

from foveal.extract.diagrams.node_regions import (
    ByteMask,
    NodeRegion,
    fill_holes,
    is_rectangular,
    solid_parts,
)
from foveal.geometry import covered, enclosing, gap, grown, moved, scaled, whole_pixels
from foveal.imaging.arrays import morph, window
from foveal.imaging.background import colour_contrast, dominant_colour, grey_contrast, median_level
from foveal.imaging.components import bounding_box, connected_components, find_contours
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

Side = Literal["above", "below", "left"]
"""Where an icon stands, seen from its caption."""
_SIDES: tuple[Side, ...] = get_args(Side)

# In line heights.
_SMALLEST, _LARGEST, _LARGEST_BESIDE, _FURTHEST = 1.3, 9, 5.5, 1.6
_SLIMMEST = 0.28
_CONTRAST, _LOGO_LETTERS = 32, 4
_DENSE = 0.2
"""The share of its box that line art inks, and an arrow does not."""
_WORKING_LINE = 12
"""Larger print is looked at in steps of several pixels."""


def find_icon_nodes(
    scene: Scene, texts: Sequence[TextLine], shapes: Sequence[NodeRegion], sides: int = 3
) -> list[NodeRegion]:
    """Return the icons that these texts are captions of. `shapes` are known nodes, and no icons.

    With `sides` 1, icons are looked for only above their captions.
    """
    found: list[NodeRegion] = []
    for side in _SIDES[:sides]:
        ordered = sorted(texts, key=lambda text: text.box.y1, reverse=side == "below")
        for text in ordered:
            scene.checkpoint()
            if sum(map(str.isalnum, text.text)) < 2 or any(text in one.texts for one in found):
                continue
            # Above a caption, the line before it may be the lettering of a logo.
            if side != "above" and len(_caption(text, ordered[::-1])) > 1:
                continue
            caption, box = _caption(text, ordered), text.box
            if side == "left":
                block = enclosing(line.box for line in caption)
                box = moved(box, block.x1 - box.x1, block.centre[1] - box.centre[1])
            if icon := _icon_at(scene, box, [one.box for one in (*shapes, *found)], side):
                found.append(_node(scene, icon, caption))
    return found


def is_icon_group(scene: Scene, shape: NodeRegion) -> bool:
    """Return whether a shape is a frame around captioned icons, whose texts stand far apart."""
    boxes = [text.box for text in shape.texts if sum(map(str.isalnum, text.text)) > 1]
    if shape.members or all(gap(a, b) < 2 * a.height for a, b in pairwise(boxes)):
        return False
    icons = find_icon_nodes(scene, shape.texts, [], sides=1)
    inner = [icon for icon in icons if covered(icon.box, shape.box) > 0.99]
    return any(icon.box.area < shape.box.area / 3 for icon in inner)


def may_be_logo(shape: NodeRegion) -> bool:
    """Return whether a shape is a small tile with a few letters, which a caption may name."""
    width, height = shape.box.width, shape.box.height
    letters = "".join(text.text for text in shape.texts if text.confidence != "low")
    is_sure = all(text.confidence == "high" for text in shape.texts)
    is_short = len(letters) <= _LOGO_LETTERS and (letters.isascii() or not is_sure)
    return is_short and 0.4 < width / height < 1.25 and is_rectangular(shape.mask)


def _icon_at(scene: Scene, caption: Box, taken: Sequence[Box], side: Side) -> Box | None:
    """Return the picture that is centred on one side of a caption."""
    axis = int(side == "left")
    line, (x, y) = min(caption.height, 1.3 * scene.text_height), caption.centre
    largest = _LARGEST_BESIDE if axis else _LARGEST

    def area(half: float, depth: float) -> Box:
        above = Box(x - half * line, caption.y1 - depth * line, x + half * line, caption.y1)
        beside = Box(caption.x1 - depth * line, y - half * line, caption.x1, y + half * line)
        below = above._replace(y1=caption.y2, y2=caption.y2 + depth * line)
        return Box(*scene.within({"above": above, "below": below, "left": beside}[side]))

    close = scene.grey[window(area(1, _FURTHEST))]
    paper = median_level(scene.grey[window(caption)])
    if not close.size or max(np.ptp(close), grey_contrast(close, paper).max()) < _CONTRAST:
        return None
    around = area(largest / 2 + 1, largest + _FURTHEST)
    for icon in _pictures(scene, around, caption, taken, side):
        short, long = sorted((icon.width, icon.height))
        is_sized = max(_SMALLEST * line, long * _SLIMMEST) < short and long < largest * line
        is_centred = abs(icon.centre[axis] - caption.centre[axis]) < 0.25 * short
        if not (is_sized and is_centred and gap(icon, caption) < _FURTHEST * line):
            continue
        # A line's label stands over its loop, or beside the shape that the line leaves.
        is_loop = side == "below" and any(gap(icon, other) < line / 2 for other in taken)
        if not (is_loop or (side == "left" and _is_bridged(scene, icon, caption))):
            return icon
    return None


def _is_bridged(scene: Scene, icon: Box, caption: Box) -> bool:
    """Return whether a line runs all the way from an icon to the text on its right."""
    between = scene.grey[window(caption._replace(x1=icon.x2, x2=caption.x1 + 1))]
    return between.size > 0 and bool(np.ptp(between, axis=0).min() > _CONTRAST)


def _pictures(
    scene: Scene, area: Box, caption: Box, taken: Sequence[Box], side: Side
) -> Iterator[Box]:
    """Yield the boxes of tiles, then of solid shapes and drawings, then of figures on a line."""
    step = max(int(caption.height // _WORKING_LINE), 1)
    line = caption.height / step
    paper = dominant_colour(scene.pixels[window(caption)])
    drawn = (colour_contrast(scene.pixels[window(area)], paper) > _CONTRAST).astype(np.uint8)
    near = [one for one in scene.lines if not gap(one.box, area)]
    words = [one.box for one in near if len(one.text) > 3 and one.confidence != "low"]
    for box in (*(grown(one, line / 3) for one in taken), *words):
        drawn[window(box, area)] = 0
    drawn = np.ascontiguousarray(morph(drawn, cv2.MORPH_DILATE, step, step)[::step, ::step])

    def in_picture(boxes: Iterable[Box]) -> list[Box]:
        largest_first = sorted(boxes, key=lambda box: -box.area)
        return [moved(scaled(box, step), area.x1, area.y1) for box in largest_first]

    # An outline may be dotted, and the caption's box may cut a piece off it.
    closed = morph(drawn, cv2.MORPH_CLOSE, line / 4, line / 4)
    closed[window(scaled(moved(grown(caption, step), -area.x1, -area.y1), 1 / step))] = 1
    tiles = _tiles(closed, line)
    squares = [box for box in tiles if 0.9 < box.width / box.height < 1.2]
    yield from (box for box in in_picture(squares) if gap(box, caption) < line * step)
    solid = solid_parts(drawn, line, 0.5 * line)
    joined = morph(solid, cv2.MORPH_CLOSE, 0.9 * line, 0.9 * line)
    strokes = _inner_strokes(drawn, line, side)
    figures = find_contours(morph(strokes, cv2.MORPH_CLOSE, line / 2, line / 2))
    trimmed = [_without_stalks(strokes, bounding_box(figure), line) for figure in figures]
    free = [box for box in trimmed if _is_drawing(strokes[window(box)], line)]
    if side == "above":
        # A box with words in it is a table's cell or a frame.
        free += [
            box
            for box in tiles
            if not any(covered(one, *in_picture([box])) for one in words if one != caption)
        ]
    yield from in_picture(
        [*map(bounding_box, (*find_contours(joined), *find_contours(solid))), *free]
    )
    if side != "left":
        middle = (caption.centre[0] - area.x1) / step
        # Lines that run side by side into a node are symmetric too.
        for box in in_picture(_symmetric_figures(drawn, middle, line)):
            if all(gap(box, other) > caption.height / 2 for other in taken):
                yield box


def _tiles(drawn: ByteMask, line: float) -> list[Box]:
    """Return the large boxes and discs, filled or not, without the lines that touch them."""
    broad = morph(drawn, cv2.MORPH_OPEN, line / 3, line / 3)
    bodies = (morph(fill_holes(mask), cv2.MORPH_OPEN, line, line) for mask in (broad, drawn))
    outlines = [outline for body in bodies for outline in find_contours(body)]
    return [
        box
        for outline, box in zip(outlines, map(bounding_box, outlines), strict=True)
        if box.width > 2 * line
        and 0.75 < box.width / box.height < 1.8
        and cv2.contourArea(outline) > 0.7 * box.area
        and drawn[window(grown(box, -box.width / 4))].any()
    ]


def _symmetric_figures(drawn: ByteMask, middle: float, line: float) -> list[Box]:
    """Return the figures that are upright, symmetric about `middle` and have a head."""
    centre = round(middle)
    half = min(centre, drawn.shape[1] - centre)
    if half < line:
        return []
    part = np.ascontiguousarray(drawn[:, centre - half : centre + half])
    part = part & morph(part, cv2.MORPH_DILATE, line / 2, line / 4)[:, ::-1]
    spine = part[:, window(Box(half - line / 2, 0, half + line / 2, 0))[1]].any(1)
    outlines = find_contours(morph(part, cv2.MORPH_CLOSE, line / 2, line / 2))
    boxes = [_without_stalks(part, bounding_box(outline), line) for outline in outlines]
    return [
        moved(box, centre - half, 0)
        for box in boxes
        if box.height > max(2 * line, box.width)
        and spine[window(box)[0]].mean() > 0.6
        and solid_parts(part, line, line / 2)[window(box)].any()
    ]


def _inner_strokes(mask: ByteMask, line: float, side: Side) -> ByteMask:
    """Return a mask without what runs out of it, and without long straight lines."""
    labels, stats, _ = connected_components(mask)
    x, y, width, height, _ = stats.T
    is_line = (np.minimum(width, height) < 0.7 * line) & (np.maximum(width, height) > 3 * line)
    is_inside = y + height < len(mask) if side == "below" else y > 0
    kept = is_inside & (x > 0) & (x + width < mask.shape[1]) & ~is_line
    return np.append(False, kept)[labels].view(np.uint8)


def _without_stalks(strokes: ByteMask, box: Box, line: float) -> Box:
    """Return a figure's box without the lines that run straight up to it."""
    if min(box.width, box.height) < _SMALLEST * line:
        return box
    part, bounds = strokes[window(box)], []
    for across in (part.T, part):
        spans = across.shape[1] - across.argmax(1) - across[:, ::-1].argmax(1)
        wide = np.flatnonzero(across.any(1) & (spans > 0.8 * line))
        first, last = (wide[0], wide[-1] + 1) if len(wide) else (0, 0)
        bounds.append(
            (first * (first > line / 2), last if len(spans) - last > line / 2 else len(spans))
        )
    (x1, x2), (y1, y2) = np.array(bounds).tolist()
    return moved(Box(x1, y1, x2, y2), box.x1, box.y1)


def _is_drawing(mask: ByteMask, line: float) -> bool:
    """Return whether strokes are dense, or balanced left and right, as a figure's are."""
    if min(mask.shape) < _SMALLEST * line:
        return False
    if mask.mean() > _DENSE:
        return True
    wide = morph(mask, cv2.MORPH_DILATE, line / 3, line / 3)
    return bool(np.count_nonzero(wide & mask[:, ::-1]) > 0.8 * np.count_nonzero(mask))


def _caption(first: TextLine, texts: Sequence[TextLine]) -> list[TextLine]:
    """Return a line with those that follow it, which `texts` has in order away from the icon."""
    lines = [first]
    for text in texts[texts.index(first) + 1 :]:
        last, box = lines[-1].box, text.box
        shift = min(abs(box.centre[0] - last.centre[0]), abs(box.x1 - last.x1))
        apart = max(box.y1 - last.y2, last.y1 - box.y2)
        if abs(apart) < 0.45 * last.height and shift < 0.4 * last.height:
            lines.append(text)
    return lines


def _node(scene: Scene, icon: Box, caption: list[TextLine]) -> NodeRegion:
    words = enclosing(text.box for text in caption)
    whole = Box(*scene.within(enclosing([icon, words])))
    mask = np.zeros((int(whole.height), int(whole.width)), np.uint8)
    x, y = words.centre
    between = Box(x, y, x, y)
    for part in (enclosing([icon, between]), words):
        mask[window(part, whole)] = 1
    paper = dominant_colour(scene.pixels[window(words)])
    return NodeRegion(whole_pixels(whole), mask, paper, caption, is_icon=True)
