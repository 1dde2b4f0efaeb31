"""Prepares the images for a model: always decoded pixels encoded afresh, never the file."""

import io
import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from PIL import Image

from foveal.geometry import clamp, grown, project, whole_pixels
from foveal.schema.base import Box, Corners
from foveal.schema.request import Detail
from foveal.vlm.profiles import Profile

# Eight of these in base64 stay under the smallest limits: 5 MB an image, 20 MB a request.
_MOST_BYTES = 1_800_000
_JPEG_QUALITIES = (90, 75, 55, 30, 10)
_LONGEST_ASPECT: dict[Detail, float] = {"low": 5, "auto": 2.5, "high": 1.5}
_LOW_DETAIL_PIXELS = 768 * 768
_LEAST_SIDE = 32
_LEAST_TILE_LENGTH = 1024
_MOST_TILES = 24
_OVERLAP = 0.08
_KEPT_SHORT_SIDE, _KEPT_PIXELS = 1600, 32_000_000
_CROP_SIZE = (1100, 48)
_CROP_LABEL_WIDTH, _CROP_GAP = 90, 14


@dataclass(frozen=True)
class Upload:
    """An encoded image, ready to send."""

    media_type: str
    size: tuple[int, int]
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Tile:
    """A whole page's image, or one section of a long one."""

    page: int
    area: Box
    """In the pixels of the picture that was measured."""
    upload: Upload
    time: float | None = None


@dataclass(frozen=True)
class DownscaledImage:
    """An image scaled down to the most that any model is shown, so that many fit in memory."""

    image: Image.Image
    full_size: tuple[int, int]
    time: float | None = None
    """Of a recording's key frame: the seconds from its start."""

    @classmethod
    def of(cls, image: Image.Image, time: float | None = None) -> "DownscaledImage":
        area = image.width * image.height
        scale = min(_KEPT_SHORT_SIDE / min(image.size), math.sqrt(_KEPT_PIXELS / area))
        size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
        return cls(_resized(image, size) if scale < 1 else image.copy(), image.size, time)


def split_into_tiles(
    source: DownscaledImage, page: int, profile: Profile, detail: Detail
) -> list[Tile]:
    """Return the image as one tile, or as overlapping ones if it is too long to stay legible."""
    tiles = []
    for corners in _tile_corners(source.image.size, _LONGEST_ASPECT[detail]):
        area = project(Box(*corners), source.image.size, Box(0, 0, *source.full_size))
        upload = encode(source.image.crop(corners), profile, detail)
        tiles.append(Tile(page, area, upload, source.time))
    return tiles


def encode(image: Image.Image, profile: Profile, detail: Detail = "auto") -> Upload:
    """Resize an image for the model, and encode it as PNG, or as JPEG if that is too large."""
    image = _resized(image, _fitting_size(image.size, profile, detail))
    image.info = {}  # Pillow would otherwise carry comments and colour profiles over.
    for quality in (None, *_JPEG_QUALITIES):
        stream = io.BytesIO()
        image.save(stream, "JPEG" if quality else "PNG", quality=quality, compress_level=3)
        if stream.tell() <= _MOST_BYTES:
            break
    return Upload("image/jpeg" if quality else "image/png", image.size, stream.getvalue())


def crop_line(image: Image.Image, corners: Corners) -> Image.Image:
    """Crop one line from the original pixels, and scale it to a size that is easy to read."""
    box = Box(*corners)
    margin = max(min(box.width, box.height) * 0.15, 2)
    crop = image.crop(whole_pixels(clamp(grown(box, margin), *image.size)))
    if crop.height > 3 * crop.width:
        crop = crop.transpose(Image.Transpose.ROTATE_90)
    scale = min(_CROP_SIZE[0] / max(crop.width, 1), _CROP_SIZE[1] / max(crop.height, 1))
    return _resized(crop, (max(round(crop.width * scale), 1), max(round(crop.height * scale), 1)))


def stack_crops(crops: Mapping[int, Image.Image]) -> Image.Image:
    """Stack line crops into one image, each beside its number."""
    from PIL import ImageDraw, ImageFont

    step = _CROP_SIZE[1] + _CROP_GAP
    width = _CROP_LABEL_WIDTH + max(crop.width for crop in crops.values()) + _CROP_GAP
    canvas = Image.new("RGB", (width, step * len(crops) + _CROP_GAP), "white")
    pen, font = ImageDraw.Draw(canvas), ImageFont.load_default(size=24)
    for row, (line, crop) in enumerate(crops.items()):
        top = _CROP_GAP + row * step
        pen.text((6, top + crop.height / 2), f"L{line}", "red", font, anchor="lm")
        canvas.paste(crop, (_CROP_LABEL_WIDTH, top))
    return canvas


def _tile_corners(size: tuple[int, int], longest_aspect: float) -> list[Corners]:
    short, length = sorted(size)
    wanted = max(short * 1.4, _LEAST_TILE_LENGTH)
    if length <= max(short * longest_aspect, wanted * 1.5):
        return [(0, 0, *size)]
    count = min(math.ceil(length / wanted), _MOST_TILES)
    step = length / count
    spans = [
        (max(round((index - _OVERLAP) * step), 0), min(round((index + 1) * step), length))
        for index in range(count)
    ]
    return [(0, a, short, b) if size[1] > size[0] else (a, 0, b, short) for a, b in spans]


def _fitting_size(size: tuple[int, int], profile: Profile, detail: Detail) -> tuple[int, int]:
    area = size[0] * size[1]
    most = min(profile.max_pixels, _LOW_DETAIL_PIXELS) if detail == "low" else profile.max_pixels
    scale = min(
        max(1, math.sqrt(profile.min_pixels / area), _LEAST_SIDE / min(size)),
        math.sqrt(max(most, profile.min_pixels) / area),
        profile.max_side / max(size),
        profile.max_short_side / min(size),
    )
    least = math.ceil(_LEAST_SIDE / profile.patch)
    width, height = (max(int(side * scale / profile.patch), least) * profile.patch for side in size)
    return width, height


def _resized(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
