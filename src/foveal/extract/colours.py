"""Extracts the palette: exact colours from a drawn picture, and clusters from a photo."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.imaging.colour import as_colour, colour_distance
from foveal.page.scene import Scene
from foveal.schema.base import Confidence
from foveal.schema.elements import Extraction, Swatch

Packed = NDArray[np.int32]
"""Colours as 0xrrggbb."""

_LONG_PALETTE, _SHORT_PALETTE, _MAX_TEXT_COLOURS, _MAX_CLUSTERS = 12, 5, 4, 8
_COUNTED, _CLUSTERED, _SAMPLED_LINES = 600_000, 6_000, 60
_SAMPLED_ROWS, _SOLID_RUN = 40, 5
_MOSTLY_EXACT, _MAX_SCATTERED = 0.6, 0.25
# Each is a share of the picture.
_MIN_FILL, _SMALL_FILL, _LARGE_FILL, _PLAIN_FILL = 0.0002, 0.002, 0.02, 0.04
_MIN_CLUSTER = 0.01
# The largest difference in any channel.
_ALIKE, _SAME_INK, _SAME_CLUSTER, _LEGIBLE = 6, 24, 14, 30
_ITERATIONS = 12


class _PaletteEntry(NamedTuple):
    """A colour with its share of the picture."""

    share: float
    colour: int
    confidence: Confidence


def extract_colours(scene: Scene, asked: bool) -> Extraction:
    """Return the picture's main colours, the largest share first."""
    if not asked and scene.lines and scene.image_type != "photo":
        return Extraction()
    count, notes = _LONG_PALETTE if asked else _SHORT_PALETTE, []
    palette = _exact_palette(scene, count, with_text=asked)
    if not palette:
        palette = _clusters(scene, min(count, _MAX_CLUSTERS))
        if asked:
            notes.append(
                "The colours vary from pixel to pixel, as in a photo or a gradient, so each one"
                " given stands for those like it. For an exact value, ask for a smaller region."
            )
    swatches = [
        Swatch(
            text=f"#{entry.colour:06x}", confidence=entry.confidence, share=round(entry.share, 4)
        )
        for entry in sorted(palette, reverse=True)
    ]
    return Extraction(elements=swatches, uncertainties=notes)


def _exact_palette(scene: Scene, count: int, with_text: bool) -> list[_PaletteEntry]:
    """Return the colours of fills, lines and text, or nothing if they cover too little.

    The blends at their edges are left out.
    """
    step = _sampling_stride(scene, _COUNTED)
    sample = _pack(scene.pixels[::step, ::step])
    text_mask = np.zeros(sample.shape, bool)
    for x1, y1, x2, y2 in (scene.within(text.box) for text in scene.lines):
        text_mask[y1 // step : y2 // step + 1, x1 // step : x2 // step + 1] = True
    histogram = _Histogram(sample)
    solid, solid_counts = np.unique(sample[_is_solid(sample, text_mask)], return_counts=True)
    fills = _fills(solid[np.argsort(-solid_counts, kind="stable")[: 4 * count]].tolist(), histogram)
    explained = histogram.share_near([fill.colour for fill in fills]) + text_mask.mean() / 2
    if sum(fill.share for fill in fills) < _MOSTLY_EXACT / 2 or explained < _MOSTLY_EXACT:
        return []
    is_lossless = all(fill.confidence == "high" for fill in fills if fill.share >= _LARGE_FILL)
    inks = [
        _PaletteEntry(
            histogram.share(colour), colour, "high" if is_pure and is_lossless else "medium"
        )
        for colour, is_pure in (_text_colours(scene, is_lossless) if with_text else [])
    ]
    palette = {fill.colour: fill for fill in fills[: count - len(inks)]}
    palette |= {
        ink.colour: ink for ink in inks if ink.confidence == "high" or ink.colour not in palette
    }
    return list(palette.values())


class _Histogram:
    """The share of each exact colour in a sample."""

    def __init__(self, sample: Packed) -> None:
        self._colours, counts = np.unique(sample, return_counts=True)
        self._shares, self._channels = counts / sample.size, _unpack(self._colours).T.copy()

    def share(self, colour: int) -> float:
        """Return the share of pixels that have exactly this colour."""
        return float(self._shares[self._colours == colour].sum())

    def share_near(self, colours: list[int], rarer_than: float = math.inf) -> float:
        """Return the share of pixels in colours like any of these, each under `rarer_than`."""
        near = np.zeros(len(self._colours), bool)
        for colour in colours:
            near |= np.abs(self._channels - _unpack(colour)[:, None]).max(0) <= _ALIKE
        return float(self._shares[near & (self._shares < rarer_than)].sum())


def _fills(candidates: list[int], histogram: _Histogram) -> list[_PaletteEntry]:
    """Return the candidates that are fills, with high confidence where the colour is exact."""
    fills: list[_PaletteEntry] = []
    for colour in candidates:
        if (share := histogram.share(colour)) < _MIN_FILL:
            continue
        # Compression and gradients scatter a colour over its neighbours.
        is_exact = histogram.share_near([colour], min(share, _LARGE_FILL)) < _MAX_SCATTERED * share
        nearest = min((_distance(colour, fill.colour) for fill in fills), default=255)
        if is_exact and (nearest > _ALIKE or share >= _LARGE_FILL):
            fills.append(_PaletteEntry(share, colour, "high"))
        elif share >= _PLAIN_FILL or (share >= _SMALL_FILL and nearest > _SAME_INK):
            fills.append(_PaletteEntry(share, colour, "medium"))
    return fills


def _is_solid(sample: Packed, text_mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return the mask of horizontal or vertical runs of one colour.

    In text a pixel must be in both, as the stems of letters have blended runs.
    """
    runs = []
    for image in (sample, sample.T):
        length = min(_SOLID_RUN, len(image))
        run = np.zeros(image.shape, bool)
        last = len(image) - length + 1
        run[:last] = np.all([image[n : last + n] == image[:last] for n in range(length)], axis=0)
        runs.append(run)
    vertical, horizontal = runs[0], runs[1].T
    return np.asarray((vertical & horizontal) | ((vertical | horizontal) & ~text_mask))


def _text_colours(scene: Scene, is_lossless: bool) -> list[tuple[int, bool]]:
    """Return the text's colours, most used first, and whether any stroke shows each unblended."""
    found: dict[int, tuple[int, int]] = {}
    for text in scene.lines[:: len(scene.lines) // _SAMPLED_LINES + 1]:
        x1, y1, x2, y2 = map(int, text.box)
        margin = (y2 - y1) // 6  # Leaves out a border or an underline that the box caught.
        patch = scene.pixels[y1 + margin : y2 - margin, x1:x2]
        if not patch.size:
            continue
        packed = _pack(patch[:: len(patch) // _SAMPLED_ROWS + 1])
        colours, counts = np.unique(packed, return_counts=True)
        # Smoothing mixes the ink with the background, so the ink is the colour furthest from that.
        contrast = np.abs(_unpack(colours) - _unpack(colours[counts.argmax()])).sum(-1)
        if contrast.max() > _LEGIBLE:
            ink = contrast.argmax()
            # A blend repeats along one stroke; the ink itself fills both stems and bars.
            inked = packed == colours[ink]
            is_pure = (inked[1:] & inked[:-1]).any() and (inked[:, 1:] & inked[:, :-1]).any()
            letters, pure = found.get(int(colours[ink]), (0, 0))
            found[int(colours[ink])] = letters + len(text.text), pure + int(is_pure)
    inks: list[tuple[int, bool]] = []
    apart = _SAME_INK if is_lossless else 3 * _SAME_INK
    for colour in sorted(found, key=lambda colour: (not found[colour][1], -found[colour][0])):
        if all(_distance(colour, other) > apart for other, _ in inks):
            inks.append((colour, found[colour][1] > 0))
    return inks[:_MAX_TEXT_COLOURS]


def _clusters(scene: Scene, count: int) -> list[_PaletteEntry]:
    """Cluster the pixels by k-means in Lab, and name each cluster by a pixel that occurs."""
    step = _sampling_stride(scene, _CLUSTERED)
    sample = np.ascontiguousarray(scene.pixels[::step, ::step])
    points = cv2.cvtColor(sample, cv2.COLOR_RGB2Lab).reshape(-1, 3).astype(np.float32)
    labels = np.zeros(len(points), int)
    # Splitting the most varied cluster is a start that needs no random numbers.
    for new in range(1, count):
        spreads = [points[labels == n].var(0) * (labels == n).sum() for n in np.unique(labels)]
        which, channel = divmod(int(np.argmax(spreads)), 3)
        members = labels == np.unique(labels)[which]
        labels[members & (points[:, channel] > points[members, channel].mean())] = new
    for _ in range(_ITERATIONS):
        centres = np.array([points[labels == n].mean(0) for n in np.unique(labels)])
        distances = (centres**2).sum(1) - 2 * points @ centres.T
        labels = distances.argmin(1)

    shares: dict[int, float] = {}
    colours = _pack(sample).ravel()
    for label in sorted(np.unique(labels), key=lambda label: -(labels == label).sum()):
        members = labels == label
        offsets = np.abs(points[members] - np.median(points[members], axis=0)).sum(1)
        colour = int(colours[members][offsets.argmin()])
        colour = next((c for c in shares if _distance(c, colour) <= _SAME_CLUSTER), colour)
        shares[colour] = shares.get(colour, 0) + float(members.mean())
    return [_PaletteEntry(s, colour, "medium") for colour, s in shares.items() if s >= _MIN_CLUSTER]


def _sampling_stride(scene: Scene, most_pixels: int) -> int:
    """Return a stride that is odd, so that it does not keep step with stripes and dither."""
    width, height = scene.picture.image.size
    return int(math.sqrt(width * height / most_pixels)) | 1


def _pack(pixels: NDArray[np.uint8]) -> Packed:
    red, green, blue = (pixels[..., channel].astype(np.int32) for channel in range(3))
    return red << 16 | green << 8 | blue


def _unpack(colours: Packed | int) -> Packed:
    return np.asarray(np.asarray(colours)[..., None] >> (16, 8, 0) & 255, np.int32)


def _distance(one: int, other: int) -> int:
    return colour_distance(as_colour(one.to_bytes(3)), as_colour(other.to_bytes(3)))
