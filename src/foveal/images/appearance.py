"""Decoded pixels, as a person sees them: upright, opaque, 8-bit RGB."""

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
_GROUNDS_BEST_FIRST = (255, 0, 128, 192, 64)
_LEAST_CONTRAST = 56
_NEGLIGIBLE_SHARE = 0.005
_FULL_16_BIT, _FULL_12_BIT = 2**16 - 1, 2**12 - 1


def as_seen(image: Image.Image) -> Image.Image:
    """May return `image` itself, stripped of its metadata."""
    image.load()
    turn = _turn_to_upright(image)
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        image = _eight_bit(image)
    elif image.mode == "CMYK":
        image = _as_printed(image)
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
    """Pillow's own conversion clips at 255, which leaves a 16-bit scan white."""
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


def _as_printed(image: Image.Image) -> Image.Image:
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
    ground = Image.new("RGB", image.size, (_ground_for(image, alpha),) * 3)
    ground.paste(image, mask=alpha)
    return ground


def _ground_for(image: Image.Image, alpha: Image.Image) -> int:
    """White, unless what borders on the transparent part would vanish against it."""
    most_opaque = max(level for level, count in enumerate(alpha.histogram()) if count)
    solid = alpha.point(lambda level: 255 * (level > most_opaque / 2))
    near_clear = solid.filter(ImageFilter.BoxBlur(1)).point(lambda level: 255 * (level < 255))
    rim = image.convert("L").histogram(ImageChops.darker(solid, near_clear))

    def lost(ground: int) -> float:
        alike = sum(rim[max(ground - _LEAST_CONTRAST, 0) : ground + _LEAST_CONTRAST])
        return max(alike, sum(rim) * _NEGLIGIBLE_SHARE)

    return min(_GROUNDS_BEST_FIRST, key=lost)
