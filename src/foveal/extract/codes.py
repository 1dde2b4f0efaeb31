"""Finds QR and bar codes: proposes regions and deskews them, and zxing-cpp decodes them."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from foveal.geometry import clamp, covered, grown, scaled, sized, whole_pixels
from foveal.imaging.arrays import Pixels, morph, square, window
from foveal.imaging.components import connected_components
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import Code, Extraction

_BLOCK = 8
_EDGE_CONTRAST = 85
_MIN_AREA = 9
"""In blocks: the smallest QR code, at one pixel a module."""
_OVERVIEW_SHRINK, _MIN_SCREEN_SIDE = 4, 400
_CROWDED = 150**2
"""In a larger patch, bars may lie beside something that hides their direction."""
_MAX_PIXELS = 4_000_000
_MAX_PATCHES = 200
_MIN_TONE_SHARE, _MIN_TRANSITIONS, _MIN_BARS = 0.12, 9, 12
_WEAK_COHERENCE, _BAR_COHERENCE = 0.35, 0.5
_MAX_SKEW = 3
_MIN_BAR_LENGTH = 6
_Format = zxingcpp.BarcodeFormat
_ALL = zxingcpp.BarcodeFormats(_Format.AllReadable)
_MATRIX = zxingcpp.BarcodeFormats(_Format.AllMatrix)
_LINEAR = list(zxingcpp.barcode_formats_list(zxingcpp.BarcodeFormats(_Format.AllLinear)))
_UNCHECKED = (_Format.ITF, _Format.Codabar, _Format.Code39)
"""These need not have a check digit, so a misreading can pass."""
_MIN_UNCHECKED_LENGTH = 4


def extract_codes(scene: Scene, asked: bool) -> Extraction:
    """Return the decoded QR and bar codes, from the top."""
    found: list[Code] = []
    # Where one code was read twice, the smaller result may be of a part of it.
    for code in sorted(_search(scene), key=lambda code: -code.box.area):
        if not any(_is_part_of(code, kept) for kept in found):
            found.append(code)
    return Extraction(elements=sorted(found, key=lambda code: code.box[1::-1]))


def _is_part_of(code: Code, other: Code) -> bool:
    """Return whether `code` is a second or partial decoding of `other`."""
    return covered(code.box, other.box) > (0 if code.text in other.text else 0.5)


def _search(scene: Scene) -> Iterator[Code]:
    """Yield every decoding. On a screen, only edge-dense patches are read at full size."""
    size = scene.picture.image.size
    if min(size) < _BLOCK:
        return
    whole = Box(0, 0, *size)
    for patch in _edge_dense_patches(scene):
        scene.checkpoint()
        if _is_two_toned(scene.grey, patch):
            margin = _BLOCK + max(patch.width, patch.height) / 8
            yield from _decode(
                scene.grey, clamp(grown(patch, _BLOCK + margin), *size), 1, patch.area > _CROWDED
            )
    is_screen = scene.image_type == "drawn" and min(size) > _MIN_SCREEN_SIDE
    yield from _decode(scene.grey, whole, _OVERVIEW_SHRINK if is_screen else 1, not is_screen)


def _edge_dense_patches(scene: Scene) -> list[Box]:
    """Return the largest areas that have edges all over and are not text."""
    rows, columns = (side // _BLOCK for side in scene.grey.shape)
    half = cv2.resize(
        scene.grey[: rows * _BLOCK, : columns * _BLOCK],
        (columns * _BLOCK // 2, rows * _BLOCK // 2),
        interpolation=cv2.INTER_NEAREST,
    )
    gradient = cv2.morphologyEx(half, cv2.MORPH_GRADIENT, square(2))
    edges = cv2.threshold(gradient, _EDGE_CONTRAST, 255, cv2.THRESH_BINARY)[1]
    dense = cv2.resize(edges, (columns, rows), interpolation=cv2.INTER_AREA)
    dense = cv2.threshold(dense, 30, 1, cv2.THRESH_BINARY)[1]
    for text in scene.lines:
        # OCR also makes a few letters of a code itself.
        if text.confidence != "low" and len(set(text.text)) > 3:
            dense[window(scaled(text.box, 1 / _BLOCK))] = 0
    closed = morph(np.asarray(dense, np.uint8), cv2.MORPH_CLOSE, 3, 3)
    stats = connected_components(morph(closed, cv2.MORPH_OPEN, 3, 3)).stats.tolist()
    stats = sorted((row for row in stats if row[4] >= _MIN_AREA), key=lambda p: -p[4])
    return [scaled(sized(*row[:4]), _BLOCK) for row in stats[:_MAX_PATCHES]]


def _is_two_toned(grey: Pixels, area: Box) -> bool:
    """Return whether the area has much of two tones that change often, unlike an icon."""
    dark = cv2.threshold(grey[window(area)], 0, 1, cv2.THRESH_OTSU)[1]
    fewer, more = sorted(int(np.diff(dark.view(bool), axis=n).sum(n).max()) for n in (0, 1))
    is_dense = fewer >= _MIN_TRANSITIONS or more >= _MIN_BARS * 2
    return is_dense and _MIN_TONE_SHARE < float(dark.mean()) < 1 - _MIN_TONE_SHARE


def _decode(grey: Pixels, area: Box, shrink: int, may_hide_bars: bool) -> Iterator[Code]:
    """Yield the codes in `area`, from the first view of it that has any."""
    left, top, right, bottom = whole_pixels(area)
    patch = grey[top:bottom, left:right]
    shrink = min(max(shrink, math.ceil(math.sqrt(patch.size / _MAX_PIXELS))), *patch.shape)
    if shrink > 1:
        patch = np.asarray(cv2.resize(patch, None, None, 1 / shrink, 1 / shrink, cv2.INTER_AREA))
    coherence, angle = _edge_orientation(patch)
    has_bars = coherence > _WEAK_COHERENCE
    formats = _ALL if has_bars or may_hide_bars else _MATRIX
    for view, inverse in _views(patch, angle) if has_bars else [(patch, np.eye(2, 3))]:
        codes = [code for code in zxingcpp.read_barcodes(view, formats) if _is_credible(code, view)]
        for code in codes:
            corners = (_corners(code) @ inverse[:, :2].T + inverse[:, 2]) * shrink + (left, top)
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
    """Yield the patch as it is, deskewed and inverted, each with the transform back to it.

    The library reads bars only when they are dark and near an axis.
    """
    inverse = np.eye(2, 3)
    yield patch, inverse
    if _is_skewed(angle, _MAX_SKEW):
        height, width = patch.shape
        rotation = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
        size = np.abs(rotation[:, :2]) @ (width, height)
        rotation[:, 2] += (size - (width, height)) / 2
        rotated = cv2.warpAffine(
            patch, rotation, size.astype(int).tolist(), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
        )
        patch, inverse = np.asarray(rotated), np.asarray(cv2.invertAffineTransform(rotation))
        yield patch, inverse
    yield 255 - patch, inverse


def _edge_orientation(patch: Pixels) -> tuple[float, float]:
    """Return the coherence of the patch's edges, from 0 to 1, and the angle across them."""
    gx, gy = (cv2.Scharr(patch, cv2.CV_32F, dx, 1 - dx).ravel() for dx in (1, 0))
    xx, yy, xy = float(gx @ gx), float(gy @ gy), float(gx @ gy)
    coherence = math.hypot(xx - yy, 2 * xy) / max(xx + yy, 1)
    return coherence, math.degrees(math.atan2(2 * xy, xx - yy)) / 2


def _is_credible(code: zxingcpp.Barcode, view: Pixels) -> bool:
    """Return whether a decoding is real. Text may spell a short code, but shows no bars."""
    if not code.text or code.format in (_Format.DXFilmEdge, _Format.AztecRune):
        return False
    if code.format not in _LINEAR:
        return True
    if code.symbology in _UNCHECKED and len(code.text) < _MIN_UNCHECKED_LENGTH:
        return False
    corners = _corners(code).clip(0)
    (x1, y1), (x2, y2) = corners.min(0), corners.max(0) + 1
    bars = view[y1:y2, x1:x2]
    if min(bars.shape) < _MIN_BAR_LENGTH:
        return False
    coherence, angle = _edge_orientation(bars)
    # A scan line that leaves slanting bars early reads a part of the code as the whole.
    return coherence >= _BAR_COHERENCE and not (
        code.symbology in _UNCHECKED and _is_skewed(angle, 2 * _MAX_SKEW)
    )


def _is_skewed(angle: float, degrees: float) -> bool:
    return degrees < angle % 90 < 90 - degrees


def _corners(code: zxingcpp.Barcode) -> NDArray[np.int_]:
    at = code.position
    points = at.top_left, at.top_right, at.bottom_right, at.bottom_left
    return np.array([(point.x, point.y) for point in points])
