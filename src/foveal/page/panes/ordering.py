"""Puts the contents of a box in reading order, by cutting at walls, bars and gutters."""

from collections.abc import Iterator

from foveal.geometry import grown
from foveal.imaging.rules import Rule
from foveal.ocr.line import OcrLine
from foveal.ocr.text_blocks import core, find_blocks
from foveal.page.panes.bars import peel_bars, split_into_bands
from foveal.page.panes.cells import split_at
from foveal.page.panes.gutters import find_gutter
from foveal.page.panes.line_numbers import diff_wall
from foveal.page.panes.region import Contents, Origin, Part, Region
from foveal.page.panes.surface import Surface
from foveal.page.panes.tiles import split_tiles
from foveal.page.panes.walls import find_wall
from foveal.schema.base import Box

DEEPEST = 40
_TALL = 0.6


def in_order(surface: Surface, contents: Contents, has_bars: bool, depth: int) -> Iterator[Part]:
    """Yield the regions and the runs of lines. Only a window and its panes may have bars."""
    surface.checkpoint()
    if len(contents.lines) + len(contents.frames) < 2 or depth >= DEEPEST:
        yield from _band_by_band(contents)
        return
    wall = find_wall(surface, contents)
    if not has_bars or (wall and wall.end - wall.start > contents.box.height - surface.em):
        yield from _divided(surface, contents, wall, has_bars, depth)
        return
    tops, rest, bottoms = peel_bars(surface, contents, wall)
    if tops or bottoms:
        yield from (Region(bar.box, "bar", [bar.lines]) for bar in tops)
        wall = find_wall(surface, rest)
        if parts := list(_banded(surface, rest, wall, depth)):
            yield Region(rest.box, "band", parts)
        yield from (Region(bar.box, "bar", [bar.lines]) for bar in bottoms)
    else:
        yield from _banded(surface, contents, wall, depth)


def _banded(surface: Surface, contents: Contents, wall: Rule | None, depth: int) -> Iterator[Part]:
    bands = split_into_bands(surface, contents)
    if not bands or (wall and wall.start + surface.em < bands[0].box.y2 < wall.end - surface.em):
        yield from _divided(surface, contents, wall, True, depth)
        return
    for band in bands:
        yield Region(band.box, "band", list(in_order(surface, band, True, depth + 1)))


def _divided(
    surface: Surface, contents: Contents, wall: Rule | None, has_bars: bool, depth: int
) -> Iterator[Part]:
    """Yield what lies above, left of, right of and below the tallest wall or gutter."""
    origin: Origin = "wall"
    divider = wall
    if not wall or wall.end - wall.start < _TALL * contents.box.height:
        divider = wall or diff_wall(surface, contents.box, contents.lines)
        gutter = find_gutter(surface, contents)
        if gutter and (
            not divider or divider.end - divider.start < _TALL * (gutter.end - gutter.start)
        ):
            origin, divider = "gutter", gutter
    sides = _around(contents, divider) if divider else []
    if not sides or not all(side.lines or side.frames for side in sides[1:3]):
        yield from _band_by_band(contents)
        return
    above, left, right, below = sides
    has_bars &= origin == "wall"
    yield from in_order(surface, above, has_bars, depth + 1)
    for side in (left, right):
        yield Region(side.box, origin, list(in_order(surface, side, has_bars, depth + 1)))
    yield from in_order(surface, below, has_bars, depth + 1)


def _around(contents: Contents, divider: Rule) -> list[Contents]:
    (x1, y1, x2, y2), (x, top, bottom) = contents.box, divider
    boxes = (
        Box(x1, y1, x2, top),
        Box(x1, top, x, bottom),
        Box(x, top, x2, bottom),
        Box(x1, bottom, x2, y2),
    )
    sides = [Contents(box, [], []) for box in boxes]

    def side_of(box: Box) -> Contents:
        across, down = box.centre
        return sides[0 if down < top else 3 if down > bottom else 1 if across < x else 2]

    # A paragraph that runs past the divider's end stays in one piece.
    middles = {one: run[len(run) // 2] for run in find_blocks(contents.lines) for one in run}
    for line in contents.lines:
        for part in split_at(line, x) if top <= line.box.centre[1] <= bottom else [line]:
            side_of(middles.get(part, part).box).lines.append(part)
    for frame in contents.frames:
        side_of(frame.box).frames.append(frame)
    return sides


def _band_by_band(contents: Contents) -> Iterator[Part]:
    """Yield the frames among the lines from the top down, and side by side from the left."""
    run: list[OcrLine] = []
    for band in _sliced(contents, 1) if contents.frames else [contents]:
        if not band.frames:
            run += band.lines
            continue
        yield from split_tiles(run)
        run = []
        if len(columns := _sliced(band, 0)) > 1:
            for column in columns:
                yield from _band_by_band(column)
        else:
            yield from split_tiles(band.lines)
            yield from sorted(band.frames, key=lambda frame: (frame.box.y1, frame.box.x1))
    yield from split_tiles(run)


def _sliced(contents: Contents, axis: int) -> list[Contents]:
    """Cut at the clear gaps beside frames: into columns for axis 0, and bands for axis 1."""
    items: list[tuple[Box, OcrLine | Region]] = [(core(line), line) for line in contents.lines]
    items += [
        (grown(frame.box, -0.08 * min(frame.box.width, frame.box.height)), frame)
        for frame in contents.frames
    ]
    groups: list[Contents] = []
    reached = float("-inf")
    for box, item in sorted(items, key=lambda pair: pair[0][axis]):
        if box[axis] > reached:
            groups.append(Contents(contents.box, [], []))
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
