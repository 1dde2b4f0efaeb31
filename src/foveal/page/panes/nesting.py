"""Builds the tree of regions: gives each frame its lines, and the frames inside it."""

from collections.abc import Iterable
from typing import NamedTuple

from foveal.geometry import covered, enclosing, grown, holds
from foveal.ocr.line import OcrLine
from foveal.ocr.reading_order import rows_of
from foveal.page.panes.bubbles import find_bubbles
from foveal.page.panes.cells import divide, without_borders
from foveal.page.panes.dialogs import find_dialog
from foveal.page.panes.frames import find_frames
from foveal.page.panes.ordering import DEEPEST, in_order
from foveal.page.panes.pictures import find_pictures
from foveal.page.panes.region import Contents, Origin, Region
from foveal.page.panes.rows import are_ticks, count_words, is_numbering, rows_in_line
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

_WINDOW_SHARE = 0.9
"""A frame with this share of the text around it is the program's window."""


class _Shape(NamedTuple):
    box: Box
    origin: Origin


def build_tree(surface: Surface, lines: list[OcrLine]) -> Region:
    """Return the whole screen as a region. A dialog comes last, after the page under it."""
    frames = find_frames(surface, lines)
    known = [_Shape(box, "bubble") for box in find_bubbles(surface)]
    known += [_Shape(box, "picture") for box in find_pictures(surface)]
    dialog = find_dialog(surface, frames)
    plain = [box for box in frames if not any(covered(box, one.box) > 0.7 for one in known)]
    shapes = sorted([*known, *(_Shape(box, "frame") for box in plain)], key=lambda s: -s.box.area)
    if not dialog:
        return _nested(surface, _Shape(surface.box, "screen"), lines, shapes, 0)
    inside, outside = divide(lines, dialog)
    over = [one for one in shapes if covered(one.box, dialog) > 0.9]
    under = [one for one in shapes if one not in over]
    root = _nested(surface.without(dialog), _Shape(surface.box, "screen"), outside, under, 0)
    over = [one for one in over if one.box != dialog]
    root.parts.append(_nested(surface, _Shape(dialog, "dialog"), inside, over, 1))
    return root


def _nested(
    surface: Surface, outer: _Shape, lines: list[OcrLine], shapes: list[_Shape], depth: int
) -> Region:
    children: list[Region] = []
    count, has_bars = len(lines), outer.origin in ("screen", "window")
    for index, (box, origin) in enumerate(shapes if depth < DEEPEST else []):
        surface.checkpoint()
        if any(covered(box, child.box) > 0.5 for child in children):
            continue
        inside, outside = divide(lines, box)
        others = (one.box for one in shapes if _is_beside(one.box, box))
        if origin == "frame" and not _is_pane(surface, box, inside, outside, others):
            continue
        is_window = origin == "frame" and has_bars and len(inside) >= _WINDOW_SHARE * count
        inner = [one for one in shapes[index + 1 :] if covered(one.box, box) > 0.9]
        shape = _Shape(box, "window" if is_window else origin)
        children.append(_nested(surface, shape, inside, inner, depth + 1))
        lines = outside
    contents = Contents(outer.box, lines, children)
    return Region(outer.box, outer.origin, list(in_order(surface, contents, has_bars, depth)))


def _is_beside(one: Box, other: Box) -> bool:
    return one.y1 < other.y2 and other.y1 < one.y2 and covered(other, grown(one, -2)) < 0.1


def _is_highlight(frame: Box, inside: list[OcrLine], outside: list[OcrLine]) -> bool:
    """Return whether the rows of a grid run on straight above or below a frame."""
    grids = {line.grid for line in inside if line.grid}
    return any(
        line.grid in grids
        and frame.x1 < line.box.centre[0] < frame.x2
        and min(abs(line.box.y2 - frame.y1), abs(line.box.y1 - frame.y2)) < 0.2 * line.box.height
        and without_borders(line)
        for line in outside
    )


def _has_axis_below(frame: Box, outside: list[OcrLine]) -> bool:
    """Return whether numbers are spread along the bottom of a frame, just under it."""
    under = [
        line
        for line in outside
        if abs(line.box.y1 - frame.y2) < 0.7 * line.box.height
        and frame.x1 < line.box.x2
        and line.box.x1 < frame.x2
    ]
    is_spread = bool(under) and enclosing(line.box for line in under).width > 0.7 * frame.width
    return is_spread and are_ticks(under) and not count_words(under)


def _is_of_gridlines(surface: Surface, frame: Box) -> bool:
    """Return whether a frame's left side is one of several alike, and rules run through it."""
    em = surface.em
    upright = surface.rules.vertical_between(frame.x1 + em, frame.x2 - em)
    if sum(rule.covers(frame.y1 + em, frame.y2 - em) for rule in upright) < 2:
        return False
    level = surface.rules.horizontal_between(frame.y1 + em / 2, frame.y2 - em / 2)
    return sum(rule.covers(frame.x1 - 1.5 * em, frame.x1 + 1.5 * em) for rule in level) >= 2


def _is_pane(
    surface: Surface,
    frame: Box,
    inside: list[OcrLine],
    outside: list[OcrLine],
    others: Iterable[Box],
) -> bool:
    """Return whether a frame holds a text of its own, unlike a button or a highlight."""
    words = [part for line in inside for part in without_borders(line)]
    rows = len(rows_of(words))
    if not rows or (rows == 1 and frame.height < 4 * max(line.box.height for line in words)):
        return False
    outside = [
        line for line in outside if frame.y1 - 3 * surface.em < line.box.y1 < frame.y2 + surface.em
    ]
    if _is_highlight(frame, words, outside):
        return False
    # Rows line up by chance with those beyond a wall.
    walls = [
        rule.at
        for rule in surface.rules.vertical
        if rule.covers(frame.y1, frame.y2) and rule.end - rule.start > 3 * frame.height
    ]
    start = max((x for x in walls if x < frame.x1 - surface.em / 2), default=0)
    stop = min((x for x in walls if x > frame.x2 + surface.em / 2), default=surface.box.x2)
    strip, others = frame._replace(x1=start, x2=stop), list(others)
    beside = [
        part
        for line in outside
        if holds(strip, *line.box.centre)
        and not any(holds(other, *line.box.centre) for other in others)
        for part in without_borders(line)
    ]
    left = [line for line in beside if line.box.centre[0] < frame.x1]
    right = [line for line in beside if line.box.centre[0] > frame.x2]
    # Numbers along its left side are those of an editor, a sheet or an axis.
    near = [line for line in left if line.box.x2 > frame.x1 - 1.5 * line.box.height]
    if are_ticks(near) or _has_axis_below(frame, outside) or _is_of_gridlines(surface, frame):
        return False
    if rows > 2 and is_numbering(words) and rows_in_line(words, right, 0.5)[0] >= 0.6 * rows:
        return False
    return not any(
        shared >= max(2, 0.8 * more)
        for shared, _, more in (rows_in_line(left, words), rows_in_line(words, right))
    )
