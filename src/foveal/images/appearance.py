"""Normalizes decoded pixels to what a viewer shows: upright, opaque, 8-bit RGB."""

import io
from contextlib import suppress

from PIL import ExifTags, Image, ImageChops, ImageFilter, ImageMath

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_BACKGROUNDS_BEST_FIRST = (255, 0, 128, 192, 64)
_LEAST_CONTRAST = 56
_PALE = 255 - _LEAST_CONTRAST
_NEGLIGIBLE_SHARE = 0.005
_SHRINK, _BACKING_MARGIN = 3, 48
_FULL_16_BIT, _FULL_12_BIT = 2**16 - 1, 2**12 - 1


def to_upright_rgb(image: Image.Image) -> Image.Image:
    """Convert an image to upright, opaque, 8-bit RGB.

    May return `image` itself, stripped of its metadata.
    """
    image.load()
    turn = _turn_to_upright(image)
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        image = _eight_bit(image)
    elif image.mode == "CMYK":
        image = _apply_icc_profile(image)
    if image.has_transparency_data:
        image = _flattened(image if image.mode == "RGBA" else image.convert("RGBA"))
    if image.mode != "RGB":
        image = image.convert("RGB")
    if turn is not None:
        image = image.transpose(turn)
    image.info = {}
    return image


def _turn_to_upright(image: Image.Image) -> Image.Transpose | None:
    # Viewers ignore damaged EXIF. `ImageOps.exif_transpose` rewrites it, and fails.
    with suppress(Exception):
        return _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return None


def _eight_bit(image: Image.Image) -> Image.Image:
    """Rescale a 16-bit, integer or float image to 8-bit grey.

    Pillow's own conversion clips at 255, which leaves a 16-bit scan white.
    """
    values = image if image.mode == "F" else image.convert("I")
    low, high = values.getextrema()
    assert not isinstance(low, tuple) and not isinstance(high, tuple)
    if image.mode != "F" and low >= 0 and _FULL_12_BIT < high <= _FULL_16_BIT:
        low, high = 0, _FULL_16_BIT
    elif low == high:
        low, high = 0, max(high, 1)
    grey = values.point(lambda value: (value - low) * (255 / (high - low))).convert("L")
    if isinstance(clear := image.info.get("transparency"), int):
        opaque = ImageMath.lambda_eval(lambda names: (names["v"] != clear) * 255, v=values)
        grey.putalpha(opaque.convert("L"))
    return grey


def _apply_icc_profile(image: Image.Image) -> Image.Image:
    if profile := image.info.get("icc_profile"):
        from PIL import ImageCms

        with suppress(ImageCms.PyCMSError):
            screen = ImageCms.createProfile("sRGB")
            shown = ImageCms.profileToProfile(image, io.BytesIO(profile), screen, outputMode="RGB")
            return shown or image
    return image


def _flattened(image: Image.Image) -> Image.Image:
    alpha = image.getchannel("A")
    if not any(alpha.histogram()[:255]):
        return image
    background = Image.new("RGB", image.size, (_background_for(image, alpha),) * 3)
    background.paste(image, mask=alpha)
    return background


def _background_for(image: Image.Image, alpha: Image.Image) -> int:
    """Return the grey level to put behind a transparent image.

    It is white, unless what borders on the transparent part would vanish against that.
    """
    most_opaque = max(level for level, count in enumerate(alpha.histogram()) if count)
    solid = alpha.point(lambda level: 255 * (level > most_opaque / 2))
    grey = image.convert("L")
    edge = ImageChops.darker(solid, _near(ImageChops.invert(solid), 1))
    if any(grey.histogram(edge)[_PALE:]):
        edge = ImageChops.subtract(edge, _backings(grey, solid))
    rim = grey.histogram(edge)

    def lost(background: int) -> float:
        alike = sum(rim[max(background - _LEAST_CONTRAST, 0) : background + _LEAST_CONTRAST])
        return max(alike, sum(rim) * _NEGLIGIBLE_SHARE)

    return min(_BACKGROUNDS_BEST_FIRST, key=lost)


def _backings(grey: Image.Image, solid: Image.Image) -> Image.Image:
    """Return the mask of what is pale and may vanish: boxes behind dark labels, and halos."""
    pale = grey.point(lambda level: 255 * (level >= _PALE))
    ink = ImageChops.subtract(solid, pale)
    clear = ImageChops.invert(solid).reduce(_SHRINK)
    thick = _near(ImageChops.invert(_near(clear, 1)), 3)
    boxes = ImageChops.darker(thick, _near(ink.reduce(_SHRINK), _BACKING_MARGIN // _SHRINK))
    boxes = boxes.resize(solid.size, Image.Resampling.NEAREST)
    return ImageChops.darker(pale, ImageChops.lighter(boxes, _near(ink, 2)))


def _near(mask: Image.Image, radius: int) -> Image.Image:
    return mask.filter(ImageFilter.BoxBlur(radius)).point(lambda level: 255 * (level > 0))
