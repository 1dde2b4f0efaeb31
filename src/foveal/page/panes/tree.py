"""Divides the screen into nested regions: by frames, then by walls and by gutters."""

from collections.abc import Iterator
from typing import NamedTuple

from foveal.geometry import covered, enclosing, grown
from foveal.imaging.rules import Rule
from foveal.ocr.line import OcrLine
from foveal.ocr.reading_order import rows_of
from foveal.ocr.xy_cut import as_units, core, cuts
from foveal.page.panes.cells import divide, split_at, without_borders
from foveal.page.panes.region import Origin, Region
from foveal.page.panes.surface import Surface
from foveal.page.panes.walls import rows_in_line, walls_in
from foveal.schema.base import Box

Part = Region | list[OcrLine]
_DEEPEST = 40


class _Contents(NamedTuple):
    """What is still to be put in order within a box."""

    box: Box
    lines: list[OcrLine]
    frames: list[Region]


def build_tree(surface: Surface, lines: list[OcrLine], frames: list[Box]) -> Region:
    """Return the whole screen as a region. `frames` come largest first."""
    return _framed(surface, surface.box, "screen", lines, frames, 0)


def _framed(
    surface: Surface, box: Box, origin: Origin, lines: list[OcrLine], frames: list[Box], depth: int
) -> Region:
    children: list[Region] = []
    taken: list[Box] = []
    for index, frame in enumerate(frames if depth < _DEEPEST else []):
        surface.checkpoint()
        if any(covered(frame, other) > 0.9 for other in taken):
            continue
        inside, outside = divide(lines, frame)
        others = [other for other in frames if covered(frame, other) < 0.1]
        if _is_pane(surface, frame, inside, outside, others):
            inner = [one for one in frames[index + 1 :] if covered(one, frame) > 0.9]
            children.append(_framed(surface, frame, "frame", inside, inner, depth + 1))
            taken.append(frame)
            lines = outside
    return Region(box, origin, list(_ordered(surface, _Contents(box, lines, children), depth)))


def _is_pane(
    surface: Surface, frame: Box, inside: list[OcrLine], outside: list[OcrLine], others: list[Box]
) -> bool:
    """Return whether a frame holds a text of its own, unlike a button or a highlight."""
    words = [part for line in inside for part in without_borders(line)]
    rows = len(rows_of(words))
    if not rows or (rows == 1 and frame.height < 4 * max(line.box.height for line in words)):
        return False
    beside = [
        part
        for line in outside
        if frame.y1 < line.box.centre[1] < frame.y2
        and not any(covered(line.box, other) > 0.5 for other in others)
        for part in without_borders(line)
    ]
    left = [line for line in beside if line.box.centre[0] < frame.x1]
    right = [line for line in beside if line.box.centre[0] > frame.x2]
    return not any(
        shared >= max(2, 0.8 * more)
        for shared, _, more in (rows_in_line(left, words), rows_in_line(words, right))
    )


def _ordered(surface: Surface, contents: _Contents, depth: int) -> Iterator[Part]:
    """Yield the contents in reading order: above, left of, right of and below each divider."""
    while contents.lines or contents.frames:
        surface.checkpoint()
        if depth >= _DEEPEST or not (found := _divider(surface, contents)):
            yield from _band_by_band(surface, contents, depth)
            return
        origin, (above, left, right, contents) = found
        yield from _ordered(surface, above, depth + 1)
        for side in (left, right):
            yield Region(side.box, origin, list(_ordered(surface, side, depth + 1)))


def _divider(surface: Surface, contents: _Contents) -> tuple[Origin, list[_Contents]] | None:
    """Return the kind of the tallest wall or gutter, and what lies around it."""
    box, lines, frames = contents
    wall = next(walls_in(surface, box, lines, [frame.box for frame in frames]), None)
    if not wall or wall.end - wall.start < 0.6 * box.height:
        gutter = _gutter(surface, contents)
        if gutter and (not wall or wall.end - wall.start < 0.6 * (gutter.end - gutter.start)):
            return "gutter", _around(contents, gutter)
    return ("wall", _around(contents, wall)) if wall else None


def _gutter(surface: Surface, contents: _Contents) -> Rule | None:
    """Return the best strip of white space. Cards alone are left to be read row by row."""
    loose = set(contents.lines)
    if len(loose) < 3:
        return None
    framed = [(frame.box, held) for frame in contents.frames if (held := frame.lines)]
    for cut in cuts(as_units(contents.lines) + framed):
        own = [
            sum(line in loose for _, held in side for line in held)
            for side in (cut.left, cut.right)
        ]
        if contents.frames and max(own) < 3:
            continue
        left, right = (enclosing(box for box, _ in side) for side in (cut.left, cut.right))
        return Rule((left.x2 + right.x1) / 2, min(left.y1, right.y1), max(left.y2, right.y2))
    return None


def _around(contents: _Contents, divider: Rule) -> list[_Contents]:
    (x1, y1, x2, y2), (x, top, bottom) = contents.box, divider
    boxes = (
        Box(x1, y1, x2, top),
        Box(x1, top, x, bottom),
        Box(x, top, x2, bottom),
        Box(x1, bottom, x2, y2),
    )
    sides = [_Contents(box, [], []) for box in boxes]

    def side_of(box: Box) -> _Contents:
        across, down = box.centre
        return sides[0 if down < top else 3 if down > bottom else 1 if across < x else 2]

    for line in contents.lines:
        for part in split_at(line, x) if top <= line.box.centre[1] <= bottom else [line]:
            side_of(part.box).lines.append(part)
    for frame in contents.frames:
        side_of(frame.box).frames.append(frame)
    return sides


def _band_by_band(surface: Surface, contents: _Contents, depth: int) -> Iterator[Part]:
    """Yield the frames among the lines from the top down, and side by side from the left."""
    run: list[OcrLine] = []
    for band in _sliced(contents, 1) if contents.frames else [contents]:
        if not band.frames:
            run += band.lines
            continue
        yield from [run] if run else []
        run = []
        if len(columns := _sliced(band, 0)) > 1:
            for column in columns:
                yield from _band_by_band(surface, column, depth)
        else:
            yield from [band.lines] if band.lines else []
            yield from sorted(band.frames, key=lambda frame: (frame.box.y1, frame.box.x1))
    yield from [run] if run else []


def _sliced(contents: _Contents, axis: int) -> list[_Contents]:
    """Cut at the clear gaps beside frames: into columns for axis 0, and bands for axis 1."""
    items: list[tuple[Box, OcrLine | Region]] = [(core(line), line) for line in contents.lines]
    items += [(grown(frame.box, -2), frame) for frame in contents.frames]
    groups: list[_Contents] = []
    reached = float("-inf")
    for box, item in sorted(items, key=lambda pair: pair[0][axis]):
        if box[axis] > reached:
            groups.append(_Contents(contents.box, [], []))
        if isinstance(item, Region):
            groups[-1].frames.append(item)
        else:
            groups[-1].lines.append(item)
        reached = max(reached, box[axis + 2])
    merged = groups[:1]
    for group in groups[1:]:
        if group.frames or merged[-1].frames:
            merged.append(group)
        else:
            merged[-1].lines.extend(group.lines)
    return merged
