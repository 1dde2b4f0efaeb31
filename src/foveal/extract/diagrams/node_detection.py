"""Detects nodes: closed, regular shapes, found by flood-filling the background of each text."""

from collections.abc import Sequence

import cv2
import numpy as np

from foveal.extract.diagrams.crop import Points
from foveal.extract.diagrams.node_regions import (
    NodeRegion,
    convex_hull,
    distance_map,
    fill_gradient,
    fill_to_outline,
    flood_fill,
    is_rectangular,
    is_regular,
    symmetry_and_solidity,
)
from foveal.extract.diagrams.records import as_record, heading_band
from foveal.geometry import covered, enclosing, gap, grown, holds, iou, scaled, sized
from foveal.imaging.arrays import morph, window
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.imaging.colour import colour_distance
from foveal.imaging.components import connected_components
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

# The widest gets through JPEG noise; the narrowest stops at the edge of a pale, unlined fill.
_TOLERANCES = (40, 18, 6)
_OUTLINE_SHARES = 0.3, 0.6
_WHOLE = 0.93
"""The solidity of a shape that no hatching or gradient has cut into."""
_FULL = 0.15
"""The least share of a node that its text covers, if there is no room for others in it."""
_LOOSE, _LARGER = 1.6, 1.1
_FAINTEST_EDGE, _MOST_LINES, _VIVID = 12, 6, 100
_REACH = 7
"""How far from its label a node's outline may lie, in line heights."""


def find_nodes(scene: Scene, texts: Sequence[TextLine]) -> list[NodeRegion]:
    """Return the innermost shapes around these texts, each with all the lines that it holds."""
    shapes: list[NodeRegion] = []
    centres = np.array([text.box.centre for text in scene.lines])
    members: set[TextLine] = set()
    for text in sorted(texts, key=lambda text: text.box.y1):
        scene.checkpoint()
        if text in members:
            continue
        box = text.box
        if not box.area or any(s.holds(*box.centre) and _is_on(scene, box, s) for s in shapes):
            continue
        if (shape := _record_or_shape(scene, text, centres)) and not _is_bullet(scene, shape):
            members.update(shape.members or ())
            if all(iou(shape.box, other.box) < 0.9 for other in shapes):
                shapes.append(shape)
    shapes = [shape for shape in shapes if shape.members or members.isdisjoint(shape.texts)]
    shapes = [shape for shape in shapes if not any(_is_part(shape, other) for other in shapes)]
    return [shape for shape in shapes if not any(_encloses(shape, other) for other in shapes)]


def find_large_nodes(
    scene: Scene, texts: Sequence[TextLine], nodes: Sequence[NodeRegion]
) -> list[NodeRegion]:
    """Return the shapes whose outline is far from their text, and which are clear of `nodes`."""
    texts = [text for text in texts if sum(map(str.isalnum, text.text)) > 1]
    if not (texts and nodes):
        return []
    line = scene.text_height
    step = max(int(line / 6), 1)
    edges = morph(scene.grey, cv2.MORPH_GRADIENT, 3, 3) > _FAINTEST_EDGE
    walls = morph(edges, cv2.MORPH_DILATE, 0.4 * line, 0.4 * line)[::step, ::step]
    spaces = connected_components(np.ascontiguousarray(walls) == 0, connectivity=4)
    centres = np.array([text.box.centre for text in scene.lines])
    found: list[NodeRegion] = []

    def is_clear(box: Box) -> bool:
        return all(gap(box, one.box) > line / 2 for one in (*nodes, *found))

    for text in texts:
        around = spaces.labels[window(scaled(grown(text.box, line / 2), 1 / step))]
        if not around.any() or any(text in one.texts for one in found):
            continue
        scene.checkpoint()
        number = np.bincount(around[around > 0]).argmax()
        space = scaled(sized(*spaces.stats[number - 1, :4].tolist()), step)
        if is_clear(space):
            reach = np.abs(np.subtract(space, text.box)).max() + line
            shape = _shape_around(scene, text, text.box, centres, reach)
            if shape and len(shape.texts) <= _MOST_LINES and is_clear(shape.box):
                found.append(shape)
    return found


def _record_or_shape(scene: Scene, text: TextLine, centres: Points) -> NodeRegion | None:
    box, excess = text.box, text.box.height - scene.text_height
    shape = _shape_around(scene, text, box, centres)
    if not shape and box.width > box.height > _LOOSE * scene.text_height:
        # OCR has boxed the outline and an arrow with the words.
        inner = grown(box, -excess / 2)._replace(
            x1=box.x1 + box.width / 3, x2=box.x2 - box.width / 3
        )
        shape = _shape_around(scene, text, inner, centres)
        shape = shape if shape and shape.box.width > 0.6 * box.width else None
    if shape and (record := as_record(scene, shape, scene.lines)):
        return record
    band = heading_band(scene, text) if not shape or len(shape.texts) > 1 else None
    record = as_record(scene, band, scene.lines) if band else None
    return record if record and record.members else shape


def _shape_around(
    scene: Scene, text: TextLine, box: Box, centres: Points, reach: float = 0
) -> NodeRegion | None:
    """Return the node behind `box`, a text's. `centres` are those of the scene's lines."""

    def checked(shape: NodeRegion | None) -> NodeRegion | None:
        if not (shape and _fits(box, shape) and is_regular(shape.mask)):
            return None
        near = ((centres >= shape.corners[:2]) & (centres < shape.corners[2:])).all(1)
        shape.texts = [
            scene.lines[n] for n in np.flatnonzero(near).tolist() if _is_in(scene.lines[n], shape)
        ]
        return shape if text in shape.texts and _is_node(scene, shape) else None

    reach = reach or _REACH * min(box.height, 2 * scene.text_height) + box.width / 4
    fills = (checked(flood_fill(scene, box, tolerance, reach)) for tolerance in _TOLERANCES)
    even = next(filter(None, fills), None)
    shaded = checked(fill_gradient(scene, box, reach))
    if shaded and (not even or shaded.box.area > _LARGER * even.box.area):
        even = shaded
    if _is_whole(even):
        return even
    fills = (checked(fill_to_outline(scene, box, reach, share)) for share in _OUTLINE_SHARES)
    outlined = next(filter(_is_whole, fills), None)
    if not outlined:
        return even
    # Between lines and other nodes, a label is enclosed too, but seldom in the middle.
    words = enclosing(one.box for one in outlined.texts)
    is_centred = abs(words.centre[0] - outlined.box.centre[0]) < box.height / 2
    return outlined if is_centred and (not even or even.texts == outlined.texts) else even


def _is_bullet(scene: Scene, shape: NodeRegion) -> bool:
    """Return whether a shape is a lettered badge that stands right before a line of text."""
    box, line = shape.box, scene.text_height
    if sum(len(text.text) for text in shape.texts) > 1 or box.height > _LOOSE * line:
        return False
    return any(holds(text.box, box.x2 + line, box.centre[1]) for text in scene.lines)


def is_tab(scene: Scene, shape: NodeRegion) -> bool:
    """Return whether a shape holds a package's title: its left side and its foot run on."""
    (x1, _, x2, y2), line = shape.box, scene.text_height
    if shape.members is not None or shape.box.height > 2 * line:
        return False
    side, foot = (
        scene.grey[window(Box(*scene.within(box)))]
        for box in (Box(x1 - 4, y2, x1 + 2, y2 + 2 * line), Box(x2, y2 - 2, x2 + line, y2 + 4))
    )
    if len(side) < line or not (side.size and foot.size):
        return False
    return bool(min(np.ptp(side, axis=1).min(), np.ptp(foot, axis=0).min()) > _TOLERANCES[0])


def _is_whole(shape: NodeRegion | None) -> bool:
    return shape is not None and symmetry_and_solidity(shape.mask)[1] > _WHOLE


def _fits(box: Box, shape: NodeRegion) -> bool:
    """Return whether a line lies within a shape, allowing for the margin of OCR's box."""
    inset = min(0.9 * box.height, box.width / 2)
    is_spanned = shape.box.x1 < box.x1 + inset and box.x2 - inset < shape.box.x2
    return is_spanned and shape.box.height > 0.7 * box.height and shape.box.width > 0.6 * box.width


def _is_on(scene: Scene, box: Box, shape: NodeRegion) -> bool:
    """Return whether a line is written on the shape itself, and not on a smaller one within it."""
    is_sparse = sum(text.box.area for text in shape.texts) < _FULL * shape.box.area
    if is_sparse or shape.box.height >= 2 * box.height * len(shape.texts):
        return False
    return colour_distance(dominant_colour(scene.pixels[window(box)]), shape.fill) < _TOLERANCES[1]


def _is_node(scene: Scene, shape: NodeRegion) -> bool:
    """Reject holes in letters or arrowheads, wedges between lines, and labels' backgrounds."""
    centre = cv2.moments(shape.mask, binaryImage=True)
    offset = abs(centre["m01"] / centre["m00"] / shape.box.height - 0.5)
    is_lopsided = abs(centre["m10"] / centre["m00"] / shape.box.width - 0.5) > 0.13
    is_wedge = is_lopsided or (
        offset > 0.09 and enclosing(one.box for one in shape.texts).width > 0.7 * shape.box.width
    )
    # Lines cut a group's frame into large, uneven pieces.
    is_sparse = sum(one.box.area for one in shape.texts) < _FULL * shape.box.area
    is_wedge = is_wedge or (is_sparse and symmetry_and_solidity(shape.mask)[0] < _WHOLE)
    is_tiny = min(shape.box.width, shape.box.height) < 0.7 * scene.text_height
    return not (is_wedge or is_tiny or _is_label_background(scene, shape)) and _stands_out(
        scene, shape
    )


def _stands_out(scene: Scene, shape: NodeRegion) -> bool:
    """Return whether a shape has a visible outline or fill, unlike a background grid's cells."""
    area, outside = distance_map(scene, shape, 6)
    contrast = colour_contrast(scene.pixels[area], shape.fill)[(outside > 0) & (outside < 6)]
    return bool(len(contrast) and (np.median(contrast) > 5 or (contrast > 30).mean() > 0.12))


def _is_label_background(scene: Scene, shape: NodeRegion) -> bool:
    """Return whether it is the patch behind an edge label: tight, dull, and with no outline."""
    text_box = enclosing(one.box for one in shape.texts)
    line = max(shape.line_height, scene.text_height)
    if (
        shape.box.width - text_box.width > 0.5 * line
        or shape.box.height - text_box.height > 0.6 * line
    ):
        return False
    if max(shape.fill) - min(shape.fill) > _VIVID:
        return False
    reach = max(round(line / 6), 5)
    around = scene.grey[window(grown(shape.box, reach))]
    fill = float(cv2.cvtColor(np.array([[shape.fill]], np.uint8), cv2.COLOR_RGB2GRAY)[0, 0])
    outlined = 0
    for turns in range(4):
        side = np.rot90(around, turns)
        third = side.shape[1] // 3
        across = np.median(side[: reach + 1, third : 2 * third + 1], axis=1)
        low, high = sorted((across[0], fill))
        outlined += across.min() < low - 25 or across.max() > high + 25
    return outlined < 2 and is_rectangular(shape.mask)


def _is_part(inner: NodeRegion, outer: NodeRegion) -> bool:
    """Return whether a shape is a piece of a record, or a lettered badge within a node."""
    least = 0.5 if outer.members else 0.9
    if inner.box.area >= outer.box.area or covered(inner.box, outer.box) < least:
        return False
    is_badge = sum(len(text.text) for text in inner.texts) == 1
    is_low = outer.box.height < 2.5 * inner.box.height
    return outer.members is not None or (is_badge and is_low and len(outer.texts) > 1)


def _encloses(outer: NodeRegion, inner: NodeRegion) -> bool:
    if outer.box.area <= inner.box.area or covered(inner.box, outer.box) < 0.5:
        return False
    # The lines that reach a node cut it out of its group's fill.
    return _in_hull(outer, *inner.box.centre)


def _is_in(text: TextLine, shape: NodeRegion) -> bool:
    """Return whether a line is in a shape. Letters on the outline are cut out of its fill."""
    return shape.holds(*text.box.centre) or (
        len(text.text) > 2 and _in_hull(shape, *text.box.centre)
    )


def _in_hull(shape: NodeRegion, x: float, y: float) -> bool:
    point = x - shape.box.x1, y - shape.box.y1
    return cv2.pointPolygonTest(convex_hull(shape.mask), point, measureDist=False) > 0
