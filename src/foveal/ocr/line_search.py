"""Finds the lines of a picture: from its segments in a screenshot, otherwise with the detector."""

import math
from dataclasses import replace
from statistics import median

import numpy as np
from numpy.typing import NDArray

from foveal.geometry import covered, enclosing, grown, holds, linked, whole_pixels
from foveal.imaging.arrays import Pixels, border_pixels, window
from foveal.imaging.background import median_colour
from foveal.ocr.box_arrays import Boxes, touching
from foveal.ocr.cell_format import cut_padded
from foveal.ocr.column_gaps import split_at_column_gaps
from foveal.ocr.detection import detect_in_patch, detect_lines, in_page_order
from foveal.ocr.foreground import Foreground
from foveal.ocr.line import Quad, bounds, corners, sides, slope
from foveal.ocr.memo import memoised
from foveal.ocr.models import in_parallel, in_parallel_detection
from foveal.ocr.rotated_zones import find_vertical_lines
from foveal.ocr.segmentation import Segment, segment_page
from foveal.ocr.verification import Verifier
from foveal.schema.base import Box, Checkpoint
from foveal.schema.request import Detail

_MARGIN = 16
_LARGEST_PATCH, _TALLEST_PATCH = 600_000, 400
_TINY_HEIGHT, _CLEAR_LETTER = 9, 9.5
_PIXELS_A_CALL_COSTS = 4000
_MOST_SEGMENTS = 20_000
_FEWEST_LINES, _FAR_LOWER = 3, 0.75
_SLANTED, _MOST_TALLER = 0.25, 6
_CELL = 64


def find_lines(
    pixels: Pixels, foreground: Foreground | None, detail: Detail, checkpoint: Checkpoint
) -> list[Quad]:
    """Return a quad for each line of text. `foreground` is given for a screenshot."""
    if (
        not foreground
        or detail == "high"
        or len(segments := segment_page(foreground)) > _MOST_SEGMENTS
    ):
        return split_at_column_gaps(pixels, detect_lines(pixels, detail, checkpoint))
    foreground = replace(foreground, letter=_letter_height(foreground.letter, segments))
    lines, zones = _sort_segments(pixels, foreground, segments, checkpoint)
    shrink = float(np.clip(foreground.letter // _CLEAR_LETTER, 1, 3))
    cost = sum(grown(zone, _MARGIN * shrink).area + _PIXELS_A_CALL_COSTS for zone in zones)
    if cost > 1.2 * pixels.shape[0] * pixels.shape[1]:
        found, zones = detect_lines(pixels, detail, checkpoint), [Box(0, 0, *pixels.shape[1::-1])]
    else:

        def search(zone: Box) -> list[Quad]:
            return _search(pixels, zone, shrink, detail, checkpoint)

        small = [zone for zone in zones if _is_small(zone)]
        parts = in_parallel_detection(search, small, checkpoint) if small else []
        parts += [search(zone) for zone in zones if not _is_small(zone)]
        found = [quad for quads in parts for quad in quads]
    return in_page_order(split_at_column_gaps(pixels, _combined(lines, found, zones)))


def _letter_height(usual: float, segments: list[Segment]) -> float:
    """Return the usual component's height, unless pictures have made that more than a line's."""
    heights = [segment.area.height for segment in segments if segment.is_plain]
    line = median(heights) if len(heights) >= _FEWEST_LINES else usual
    return line if line < _FAR_LOWER * usual else usual


def _sort_segments(
    pixels: Pixels, foreground: Foreground, segments: list[Segment], checkpoint: Checkpoint
) -> tuple[list[Box], list[Box]]:
    """Return the boxes of the segments that are lines, and the zones that need the detector."""
    verifier = Verifier(pixels, segments, foreground.letter)
    rest = [segment for segment in segments if not verifier.is_plain(segment)]
    areas = np.array([segment.area for segment in rest], np.int32).reshape(-1, 4)
    vertical, zones = find_vertical_lines(pixels, areas, 1.5 * foreground.letter)
    rest = [one for one in rest if not any(holds(box, *one.area.centre) for box in vertical)]
    verdicts = in_parallel(verifier.classify, rest, checkpoint)
    zones += [Box(*zone) for zone in foreground.clutter.tolist()]
    zones += [box for kind, box in verdicts if kind == "unclear"]
    lines = verifier.lines + [box for kind, box in verdicts if kind == "text"]
    lines = _rejoined(lines, foreground.edges)
    lines += vertical + [box for kind, box in verdicts if kind == "doubtful icon"]
    return lines, _merged(zones, segments, foreground.letter)


def _rejoined(lines: list[Box], edges: Pixels) -> list[Box]:
    """Join the lines of one row that overlap: what was split off as an icon proved to be text."""
    rows = [
        line._replace(y1=line.y1 + 0.35 * line.height, y2=line.y2 - 0.35 * line.height)
        for line in lines
    ]
    joined = []
    for group in linked(rows, _CELL):
        parts = [lines[n] for n in group]
        widest, whole = max(parts, key=lambda part: part.width), enclosing(parts)
        is_ruled = parts[1:] and edges[window(grown(whole, 2))].all(0).any()
        if whole.height < 1.5 * widest.height and not is_ruled:
            parts = [widest._replace(x1=whole.x1, x2=whole.x2)]
        joined += parts
    return joined


def _merged(zones: list[Box], segments: list[Segment], letter: float) -> list[Box]:
    """Return the zones, grown to hold whole the segments that they touch, and then joined."""
    areas = np.array([segment.area for segment in segments], np.int32).reshape(-1, 4)
    joined = np.zeros((0, 4), np.int32)
    for zone in zones:
        reach = zone._replace(x1=zone.x1 - letter / 2, x2=zone.x2 + letter / 2)
        zone = enclosing([zone, *(Box(*one) for one in areas[touching(areas, reach)].tolist())])
        while (overlaps := touching(joined, zone) | _is_next_letter(joined, zone)).any():
            zone = enclosing([zone, *(Box(*one) for one in joined[overlaps].tolist())])
            joined = joined[~overlaps]
        joined = np.vstack([joined, zone])
    return [Box(*zone) for zone in joined.tolist()]


def _is_next_letter(zones: Boxes, zone: Box) -> NDArray[np.bool_]:
    """Return which zones are level with this one and a letter's gap away, as in large thin type."""
    slack = 0.15 * zone.height
    is_level = (np.abs(zones[:, 1::2] - (zone.y1, zone.y2)) < slack).all(1)
    reach = zone._replace(x1=zone.x1 - 2 * slack, x2=zone.x2 + 2 * slack)
    return np.asarray(is_level & touching(zones, reach))


def _combined(lines: list[Box], detected: list[Quad], searched: list[Box]) -> list[Quad]:
    """Return each line once. A detected one wins only if it holds more than the segments in it."""
    cores = np.array([*map(_core, lines)]).reshape(-1, 4)
    replaced: set[Box] = set()
    added = []
    for quad in detected:
        box = bounds(quad)
        touched = [lines[n] for n in np.flatnonzero(touching(cores, _core(box)))]
        if abs(slope(quad)) > _SLANTED or box.height > 2.5 * box.width:
            held = [
                one for one in touched if holds(box, *one.centre) and one.width < 2 * one.height
            ]
        elif any(one.width > 2 * one.height < 1.2 * box.height for one in touched):
            continue  # Far taller than a word that it touches, it has taken in a shape or arrow.
        else:
            held = [one for one in touched if covered(_core(one), box) > 0.8]
            shares = {one: covered(_core(box), one) for one in touched}
            if (
                sum(shares.values()) > 0.75
                or sum(shares[one] for one in shares.keys() - held) > 0.4
            ):
                continue
        if any(covered(_core(box), one) > 0.5 for one in touched if one not in held):
            continue
        # A quad's margin reaches past what the detector was shown.
        held = [one for one in held if any(holds(zone, *one.centre) for zone in searched)]
        # What is far smaller than the quad's letters would be is a label beside a drawing.
        replaced.update(one for one in held if min(sides(quad)) < _MOST_TALLER * one.height)
        added.append(quad)
    return [corners(line) for line in lines if line not in replaced] + added


def _core(box: Box) -> Box:
    """Return a line's box without its margin."""
    return grown(box, -0.22 * min(box.height, box.width))


def _is_small(zone: Box) -> bool:
    return zone.area <= _LARGEST_PATCH and zone.height <= _TALLEST_PATCH


def _search(
    pixels: Pixels, zone: Box, shrink: float, detail: Detail, checkpoint: Checkpoint
) -> list[Quad]:
    """Return the lines that the detector finds in a zone, set alone on its background."""
    x1, y1, x2, y2 = whole_pixels(zone)
    patch = cut_padded(pixels, x1 - 1, y1 - 1, x2 + 1, y2 + 1)
    scale = 1.5 if zone.height < _TINY_HEIGHT else 1 / shrink
    margin = math.ceil(_MARGIN / scale)

    def ask() -> Quad:
        background = median_colour(border_pixels(patch))
        alone = np.full(np.add(patch.shape, (2 * margin, 2 * margin, 0)), background, np.uint8)
        alone[margin:-margin, margin:-margin] = patch
        if _is_small(zone):
            return np.array(detect_in_patch(alone, scale))
        return np.array(detect_lines(alone, detail, checkpoint))

    quads = memoised(f"lines {scale} {margin} {detail}", patch, ask).reshape(-1, 4, 2)
    # Eighths add to whole pixels without rounding, so a line is cut alike wherever it lies.
    return list(np.round(quads * 8) / 8 + np.array([x1, y1], np.float32) - (1 + margin))
