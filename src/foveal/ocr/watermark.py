"""Finds a watermark that is only pixels, names it, and takes it out of the picture."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
from PIL import Image

from foveal.images.picture import Picture, TextSpan
from foveal.imaging.arrays import Pixels, channel_max, morph, runs, square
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
_BOLDEST_PRINT, _WORD_GAPS = 0.005, (0.045, 0.11)
_ELONGATED = 2.2
_MOST_READ, _FEWEST_STROKES = 3, 5
_LEGIBLE, _FEWEST_BYTES = 0.8, 4
_LARGE, _PRINTED_OVER = 2.5, 0.012
_FULLEST = 150
"""Of 255. More ink is a banner, whose letters are the paper."""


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
    zoom = np.array(np.divide(picture.image.size, size), np.float32)
    return (
        _without_large_words(picture, sample, paper, zoom)
        or _without_pale_words(picture, sample, paper, zoom)
        or picture
    )


def _without_large_words(
    picture: Picture, sample: Pixels, paper: int, zoom: Quad
) -> Picture | None:
    """Take out thick lettering of any shade that print runs through, unlike a headline's."""
    reach = _BOLDEST_PRINT * max(sample.shape)
    thick = morph(sample, cv2.MORPH_CLOSE, reach, reach)
    ink = np.asarray(thick < paper - _NOISE, np.uint8) * np.uint8(255)
    if cv2.countNonZero(ink) < ink.size / 200:
        return None

    def is_printed_over(quad: Quad) -> bool:
        if not _is_long(quad, max(sample.shape)) or ink[_inside(quad, ink) > 0].mean() > _FULLEST:
            return False
        if picture.text_layer:
            return _crosses_spans(np.asarray(quad * zoom, np.float32), picture.text_layer)
        return _share_of_print(sample, thick, quad) > _PRINTED_OVER

    # Only a text layer tells print from the other thin strokes that cross a level headline.
    found = (_words(ink, gap, bool(picture.text_layer)) for gap in _WORD_GAPS)
    if not (quads := [quad for own in found for quad in islice(filter(is_printed_over, own), 1)]):
        return None
    pixels, width = np.asarray(picture.image), reach * float(zoom[0])
    layer = morph(pixels, cv2.MORPH_CLOSE, width, width)
    readings = (recognise(layer, np.asarray(quad * zoom, np.float32)) for quad in quads)
    if not (legible := [read for read in readings if _is_legible(read)]):
        return None
    read = max(legible, key=_merit)
    # Closing rounded the letters' corners off. Dividing keeps the print that shows through them.
    layer = morph(layer, cv2.MORPH_ERODE, width, width)
    clean = channel_max(cv2.divide(pixels, np.maximum(layer, 1), scale=paper))
    tint = channel_max(255 - layer) > 255 - paper + _NOISE / 2
    is_marked = tint & (_inside(read.quad, pixels) > 0)
    erased = np.where(is_marked[..., None], clean[..., None], pixels)
    return _named(picture, Image.fromarray(erased), read)


def _share_of_print(grey: Pixels, thick: Pixels, quad: Quad) -> float:
    """Return the share of the quad that thin, dark strokes cover."""
    return float((cv2.subtract(thick, grey)[_inside(quad, grey) > 0] > _STRONGEST).mean())


def _crosses_spans(quad: Quad, spans: Sequence[TextSpan]) -> bool:
    """Return whether several of a PDF's own lines, in far smaller type, run through the quad."""
    height = sides(quad)[1]
    small = (span.box for span in spans if _LARGE * min(span.box.width, span.box.height) < height)
    return sum(cv2.pointPolygonTest(quad, box.centre, True) > height / 6 for box in small) > 1


def _inside(quad: Quad, pixels: Pixels) -> Pixels:
    mask = np.zeros(pixels.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, quad.astype(np.int32), (1,))
    return mask


def _named(picture: Picture, image: Image.Image, read: Recognition) -> Picture:
    watermark = Watermark(text=read.text, confidence="medium", source="ocr")
    return replace(picture, image=image, watermark=watermark)


def _without_pale_words(picture: Picture, sample: Pixels, paper: int, zoom: Quad) -> Picture | None:
    """Take out pale, slanted words that are very long or repeat."""
    side, pale = max(picture.image.size), _pale_ink(sample, paper, 3)
    by_gap: list[list[Quad]] = [
        [np.asarray(quad * zoom, np.float32) for quad in _words(pale, gap)] for gap in _LETTER_GAPS
    ]
    by_gap = [own for own in by_gap if own[1:] or (own and _is_long(own[0], side))]
    if not by_gap:
        return None

    grey = np.asarray(picture.image.convert("L"))
    pale = _pale_ink(grey, paper, 2 * (side // 1200) + 3)
    if not pale.any():
        return None
    alone = _without_print(grey, pale, paper)
    readings = [[recognise(alone, quad) for quad in own[:_MOST_READ]] for own in by_gap]
    if not (likely := [one for own in readings for one in _long_or_repeated(own, side)]):
        return None
    found = max(likely, key=_merit)
    alike = [q for own in by_gap for q in own if abs(slope(q) - slope(found.quad)) < _SAME_SLANT]
    image = Image.fromarray(_erased(np.asarray(picture.image), grey, pale, found.quad, alike))
    return _named(picture, image, found)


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


def _words(ink: Pixels, letter_gap: float, may_be_level: bool = False) -> list[Quad]:
    """Return the long, slanted shapes that the ink forms across such gaps, the fullest first."""
    side = max(ink.shape)
    reach = max(round(letter_gap * side), 2)
    # Stray specks would tie the words to each other.
    dense = cv2.blur(ink, (reach + 1, reach + 1)) > 28
    found: list[tuple[float, Quad]] = []
    for contour in find_contours(dense):
        if len(contour) < 12:
            continue
        (x, y), (length, height), degrees = cv2.minAreaRect(contour)
        if length < height:
            length, height, degrees = height, length, degrees + 90
        angle = math.radians((degrees + 90) % 180 - 90)
        is_line = length > max(_SHORTEST * side, _ELONGATED * height)
        is_line &= may_be_level or _SLANTS[0] < abs(angle) < _SLANTS[1]
        if is_line and height - reach / 2 > _THINNEST * side:
            along = np.array([math.cos(angle), math.sin(angle)]) * (length + 0.3 * height) / 2
            down = np.array([-math.sin(angle), math.cos(angle)]) * 0.6 * height
            offsets = [-along - down, along - down, along + down, down - along]
            quad = np.array(offsets, np.float32) + np.array([x, y], np.float32)
            if _count_strokes(ink, quad) >= _FEWEST_STROKES:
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


def _is_legible(read: Recognition) -> bool:
    return read.quality > _LEGIBLE and len(read.text.encode()) >= _FEWEST_BYTES


def _merit(read: Recognition) -> float:
    return len(read.text) * read.quality**4


def _long_or_repeated(readings: list[Recognition], side: int) -> list[Recognition]:
    """Return the readings that are very long or repeat, as a chart's slanted labels do not."""
    legible = [one for one in readings if _is_legible(one)]
    counts = Counter(one.text for one in legible)
    return [one for one in legible if counts[one.text] > 1 or _is_long(one.quad, side)]


def _erased(pixels: Pixels, grey: Pixels, pale: Pixels, read: Quad, alike: list[Quad]) -> Pixels:
    """Paint over all that is no darker than the watermark, along each line of it."""
    inside, lines = _inside(read, grey), np.zeros(grey.shape, np.uint8)
    for quad in alike:
        # The page's edge and its print cut repeats short, so each line is followed to both ends.
        ahead = (read[1] - read[0]) / sides(read)[0] * max(grey.shape)
        strip = quad + ahead * np.array([[-1], [1], [1], [-1]])
        cv2.fillConvexPoly(lines, strip.astype(np.int32), (1,))
    darkest = np.percentile(grey[(inside & pale) > 0], 15) - _NOISE
    erased = pixels.copy()
    erased[(lines > 0) & (grey > darkest)] = median_colour(pixels[::8, ::8])
    return erased
