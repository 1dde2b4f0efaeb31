"""QR and bar codes. zxing-cpp decodes them; this file shows it where to look, and which way up."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from foveal.geometry import clamp, covered, grown, scaled, sized, whole_pixels
from foveal.imaging.arrays import Pixels, square, window
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import Code, Extraction

_BLOCK = 8
_EDGE_CONTRAST = 85
_SMALLEST_AREA = 9
"""In blocks: the smallest QR code, at one pixel a module."""
_OVERVIEW_SHRINK, _SMALLEST_SCREEN = 4, 400
_CROWDED = 150**2
"""In a larger patch, bars may lie beside something that hides their direction."""
_MOST_PIXELS = 4_000_000
_MOST_PATCHES = 200
_LEAST_TONE, _FEWEST_CHANGES, _FEWEST_BARS = 0.12, 9, 12
_HINT_OF_BARS, _BAR_LIKE = 0.35, 0.5
_ASKEW = 3
_SHORTEST_BARS = 6
_Format = zxingcpp.BarcodeFormat
_ALL = zxingcpp.BarcodeFormats(_Format.AllReadable)
_MATRIX = zxingcpp.BarcodeFormats(_Format.AllMatrix)
_LINEAR = list(zxingcpp.barcode_formats_list(zxingcpp.BarcodeFormats(_Format.AllLinear)))
_UNCHECKED = (_Format.ITF, _Format.Codabar, _Format.Code39)
"""These need not have a check digit, so a misreading can pass."""
_SHORTEST_UNCHECKED = 4


def extract_codes(scene: Scene, asked: bool) -> Extraction:
    found: list[Code] = []
    # Where one code was read twice, the smaller reading may be of a part of it.
    for code in sorted(_search(scene), key=lambda code: -code.box.area):
        if not any(_is_part_of(code, seen) for seen in found):
            found.append(code)
    return Extraction(elements=sorted(found, key=lambda code: code.box[1::-1]))


def _is_part_of(code: Code, other: Code) -> bool:
    return covered(code.box, other.box) > (0 if code.text in other.text else 0.5)


def _search(scene: Scene) -> Iterator[Code]:
    """On a screen, only patches dense with edges are read at full size, which is much quicker."""
    size = scene.picture.image.size
    if min(size) < _BLOCK:
        return
    whole = Box(0, 0, *size)
    for patch in _busy_patches(scene):
        scene.checkpoint()
        if _is_two_toned(scene.grey, patch):
            margin = _BLOCK + max(patch.width, patch.height) / 8
            yield from _read(
                scene.grey, clamp(grown(patch, _BLOCK + margin), *size), 1, patch.area > _CROWDED
            )
    is_screen = scene.image_type == "drawn" and min(size) > _SMALLEST_SCREEN
    yield from _read(scene.grey, whole, _OVERVIEW_SHRINK if is_screen else 1, not is_screen)


def _busy_patches(scene: Scene) -> list[Box]:
    """The largest areas with edges all over that are not text."""
    rows, columns = (side // _BLOCK for side in scene.grey.shape)
    half = cv2.resize(
        scene.grey[: rows * _BLOCK, : columns * _BLOCK],
        (columns * _BLOCK // 2, rows * _BLOCK // 2),
        interpolation=cv2.INTER_NEAREST,
    )
    steep = cv2.morphologyEx(half, cv2.MORPH_GRADIENT, square(2))
    edges = cv2.threshold(steep, _EDGE_CONTRAST, 255, cv2.THRESH_BINARY)[1]
    busy = cv2.resize(edges, (columns, rows), interpolation=cv2.INTER_AREA)
    busy = cv2.threshold(busy, 30, 1, cv2.THRESH_BINARY)[1]
    for text in scene.lines:
        # OCR also makes a few letters of a code itself.
        if text.confidence != "low" and len(set(text.text)) > 3:
            busy[window(scaled(text.box, 1 / _BLOCK))] = 0
    busy = cv2.morphologyEx(busy, cv2.MORPH_CLOSE, square(3))
    busy = cv2.morphologyEx(busy, cv2.MORPH_OPEN, square(3))
    parts = cv2.connectedComponentsWithStats(busy)[2][1:].tolist()
    parts = sorted((part for part in parts if part[4] >= _SMALLEST_AREA), key=lambda p: -p[4])
    return [scaled(sized(*part[:4]), _BLOCK) for part in parts[:_MOST_PATCHES]]


def _is_two_toned(grey: Pixels, area: Box) -> bool:
    """A code has much of both its tones, and they change often, unlike an icon or a frame."""
    dark = cv2.threshold(grey[window(area)], 0, 1, cv2.THRESH_OTSU)[1]
    fewer, more = sorted(int(np.diff(dark.view(bool), axis=n).sum(n).max()) for n in (0, 1))
    is_busy = fewer >= _FEWEST_CHANGES or more >= _FEWEST_BARS * 2
    return is_busy and _LEAST_TONE < float(dark.mean()) < 1 - _LEAST_TONE


def _read(grey: Pixels, area: Box, shrink: int, may_hide_bars: bool) -> Iterator[Code]:
    left, top, right, bottom = whole_pixels(area)
    patch = grey[top:bottom, left:right]
    shrink = min(max(shrink, math.ceil(math.sqrt(patch.size / _MOST_PIXELS))), *patch.shape)
    if shrink > 1:
        patch = np.asarray(cv2.resize(patch, None, None, 1 / shrink, 1 / shrink, cv2.INTER_AREA))
    strength, angle = _direction(patch)
    has_bars = strength > _HINT_OF_BARS
    formats = _ALL if has_bars or may_hide_bars else _MATRIX
    for view, back in _views(patch, angle) if has_bars else [(patch, np.eye(2, 3))]:
        codes = [code for code in zxingcpp.read_barcodes(view, formats) if _is_credible(code, view)]
        for code in codes:
            corners = (_corners(code) @ back[:, :2].T + back[:, 2]) * shrink + (left, top)
            box = Box(*corners.min(0).tolist(), *(corners.max(0) + 1).tolist())
            yield Code(
                text=code.text,
                confidence="medium" if code.symbology in _UNCHECKED else "high",
                box=clamp(box, grey.shape[1], grey.shape[0]),
                symbology=str(code.format),
            )
        if codes:
            return


def _views(patch: Pixels, angle: float) -> Iterator[tuple[Pixels, NDArray[np.float64]]]:
    """With the way back to the patch. The library reads bars only when dark and near an axis."""
    back = np.eye(2, 3)
    yield patch, back
    if _is_askew(angle, _ASKEW):
        height, width = patch.shape
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
        size = np.abs(turn[:, :2]) @ (width, height)
        turn[:, 2] += (size - (width, height)) / 2
        turned = cv2.warpAffine(
            patch, turn, size.astype(int).tolist(), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
        )
        patch, back = np.asarray(turned), np.asarray(cv2.invertAffineTransform(turn))
        yield patch, back
    yield 255 - patch, back


def _direction(patch: Pixels) -> tuple[float, float]:
    """How much its edges keep to one direction, from 0 to 1, and the angle across them."""
    across, down = (cv2.Scharr(patch, cv2.CV_32F, dx, 1 - dx).ravel() for dx in (1, 0))
    xx, yy, xy = float(across @ across), float(down @ down), float(across @ down)
    strength = math.hypot(xx - yy, 2 * xy) / max(xx + yy, 1)
    return strength, math.degrees(math.atan2(2 * xy, xx - yy)) / 2


def _is_credible(code: zxingcpp.Barcode, view: Pixels) -> bool:
    """A scan line through text or stripes may spell a short bar code, but it shows no bars."""
    if not code.text or code.format in (_Format.DXFilmEdge, _Format.AztecRune):
        return False
    if code.format not in _LINEAR:
        return True
    if code.symbology in _UNCHECKED and len(code.text) < _SHORTEST_UNCHECKED:
        return False
    corners = _corners(code).clip(0)
    (x1, y1), (x2, y2) = corners.min(0), corners.max(0) + 1
    bars = view[y1:y2, x1:x2]
    if min(bars.shape) < _SHORTEST_BARS:
        return False
    strength, angle = _direction(bars)
    # A scan line that leaves slanting bars early reads a part of the code as the whole.
    return strength >= _BAR_LIKE and not (
        code.symbology in _UNCHECKED and _is_askew(angle, 2 * _ASKEW)
    )


def _is_askew(angle: float, degrees: float) -> bool:
    return degrees < angle % 90 < 90 - degrees


def _corners(code: zxingcpp.Barcode) -> NDArray[np.int_]:
    at = code.position
    points = at.top_left, at.top_right, at.bottom_right, at.bottom_left
    return np.array([(point.x, point.y) for point in points])
