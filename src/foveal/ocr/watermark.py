"""Finds pale, slanted words under the print of a scan, and takes them out of its pixels."""

import math
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from foveal.images.picture import Picture
from foveal.imaging.arrays import Pixels, morph, runs, square
from foveal.imaging.background import median_colour, median_level
from foveal.imaging.components import find_contours
from foveal.ocr.line import Quad, sides, slope
from foveal.ocr.recognition import Recognition, recognise
from foveal.schema.elements import Watermark

_SAMPLED_SIDE, _SMALLEST_SIDE = 700, 200
# In grey levels.
_DARKEST_PAPER, _NOISE, _STRONGEST = 190, 16, 135
_MOSTLY_PAPER = 0.55
_SLANTS = (math.radians(12), math.radians(78))
_SAME_SLANT = math.radians(6)
# In shares of the picture's longer side.
_LETTER_GAPS, _SHORTEST, _SHORTEST_ALONE, _THINNEST = (0.007, 0.018, 0.045), 0.06, 0.22, 0.007
_ELONGATED = 2.2
_MOST_READ, _FEWEST_STROKES = 3, 5
_LEGIBLE, _FEWEST_BYTES = 0.8, 4


def without_watermark(picture: Picture) -> Picture:
    """Return the picture with any such watermark named and erased."""
    side = max(picture.image.size)
    if picture.watermark or min(picture.image.size) < _SMALLEST_SIDE:
        return picture
    step = math.ceil(side / _SAMPLED_SIDE)
    size = picture.image.width // step + 1, picture.image.height // step + 1
    sample = np.asarray(picture.image.resize(size, Image.Resampling.NEAREST).convert("L"))
    paper = median_level(sample)
    if paper < _DARKEST_PAPER or (sample >= paper - _NOISE).mean() < _MOSTLY_PAPER:
        return picture
    pale = _pale_ink(sample, paper, 3)
    zoom = np.array(picture.image.size, np.float32) / np.array(size, np.float32)
    by_gap: list[list[Quad]] = [
        [np.asarray(quad * zoom, np.float32) for quad in _slanted_words(pale, gap)]
        for gap in _LETTER_GAPS
    ]
    by_gap = [own for own in by_gap if own[1:] or (own and _is_long(own[0], side))]
    if not by_gap:
        return picture

    grey = np.asarray(picture.image.convert("L"))
    pale = _pale_ink(grey, paper, 2 * (side // 1200) + 3)
    if not pale.any():
        return picture
    alone = _without_print(grey, pale, paper)
    readings = [[recognise(alone, quad) for quad in own[:_MOST_READ]] for own in by_gap]
    if not (likely := [one for own in readings for one in _long_or_repeated(own, side)]):
        return picture
    found = max(likely, key=lambda one: len(one.text) * one.quality**4)
    alike = [q for own in by_gap for q in own if abs(slope(q) - slope(found.quad)) < _SAME_SLANT]
    image = Image.fromarray(_erased(np.asarray(picture.image), grey, pale, found.quad, alike))
    watermark = Watermark(text=found.text, confidence="medium", source="ocr")
    return replace(picture, image=image, watermark=watermark)


def _pale_ink(grey: Pixels, paper: int, fringe: int) -> Pixels:
    """Return a mask of the ink that is pale, and is not the soft edge of darker print."""
    pale = cv2.inRange(grey, np.array(paper - _STRONGEST), np.array(paper - _NOISE))
    dark = cv2.dilate((grey < paper - _STRONGEST).view(np.uint8), square(fringe))
    return np.asarray(pale * (dark == 0), np.uint8)


def _without_print(grey: Pixels, pale: Pixels, paper: int) -> Pixels:
    """Return the pale ink as black on white, bridged where darker print runs over it."""
    gain = 255 / (paper - float(np.percentile(grey[pale > 0], 30)))
    ink = cv2.convertScaleAbs(paper - np.minimum(grey, paper), alpha=gain)
    reach = max(grey.shape) / 300
    is_hidden = (pale == 0) & (grey < paper - _NOISE)
    layer = np.where(is_hidden, morph(pale, cv2.MORPH_CLOSE, reach, reach), ink)
    return np.asarray(cv2.cvtColor(255 - layer, cv2.COLOR_GRAY2RGB))


def _slanted_words(pale: Pixels, letter_gap: float) -> list[Quad]:
    """Return the long, slanted shapes that pale ink forms across such gaps, the fullest first."""
    side = max(pale.shape)
    reach = max(round(letter_gap * side), 2)
    # Stray specks would tie the words to each other.
    dense = cv2.blur(pale, (reach + 1, reach + 1)) > 28
    found: list[tuple[float, Quad]] = []
    for contour in find_contours(dense):
        if len(contour) < 12:
            continue
        (x, y), (length, height), degrees = cv2.minAreaRect(contour)
        if length < height:
            length, height, degrees = height, length, degrees + 90
        angle = math.radians((degrees + 90) % 180 - 90)
        is_line = length > max(_SHORTEST * side, _ELONGATED * height)
        if (
            is_line
            and height - reach / 2 > _THINNEST * side
            and _SLANTS[0] < abs(angle) < _SLANTS[1]
        ):
            along = np.array([math.cos(angle), math.sin(angle)]) * (length + 0.3 * height) / 2
            down = np.array([-math.sin(angle), math.cos(angle)]) * 0.6 * height
            offsets = [-along - down, along - down, along + down, down - along]
            quad = np.array(offsets, np.float32) + np.array([x, y], np.float32)
            if _count_strokes(pale, quad) >= _FEWEST_STROKES:
                found.append((cv2.contourArea(contour) / height, quad))
    return [quad for _, quad in sorted(found, key=lambda one: -one[0])]


def _count_strokes(pale: Pixels, quad: Quad) -> int:
    """Count the runs of ink along the middle. A plotted line or a filled shape has few."""
    ends = (quad[0] + quad[3]) / 2, (quad[1] + quad[2]) / 2
    points = np.linspace(*ends, int(sides(quad)[0])).clip(0, np.array(pale.shape[::-1]) - 1)
    xs, ys = points.astype(int).T
    return len(runs(pale[ys, xs]))


def _is_long(quad: Quad, side: int) -> bool:
    return sides(quad)[0] > _SHORTEST_ALONE * side


def _long_or_repeated(readings: list[Recognition], side: int) -> list[Recognition]:
    """Return the readings that are very long or repeat, as a chart's slanted labels do not."""
    legible = [
        r for r in readings if r.quality > _LEGIBLE and len(r.text.encode()) >= _FEWEST_BYTES
    ]
    counts = Counter(one.text for one in legible)
    return [one for one in legible if counts[one.text] > 1 or _is_long(one.quad, side)]


def _erased(pixels: Pixels, grey: Pixels, pale: Pixels, read: Quad, alike: list[Quad]) -> Pixels:
    """Paint over all that is no darker than the watermark, along each line of it."""
    inside, lines = np.zeros((2, *grey.shape), np.uint8)
    cv2.fillConvexPoly(inside, read.astype(np.int32), (1,))
    for quad in alike:
        # The page's edge and its print cut repeats short, so each line is followed to both ends.
        ahead = (read[1] - read[0]) / sides(read)[0] * max(grey.shape)
        strip = quad + ahead * np.array([[-1], [1], [1], [-1]])
        cv2.fillConvexPoly(lines, strip.astype(np.int32), (1,))
    darkest = np.percentile(grey[(inside & pale) > 0], 15) - _NOISE
    erased = pixels.copy()
    erased[(lines > 0) & (grey > darkest)] = median_colour(pixels[::8, ::8])
    return erased
