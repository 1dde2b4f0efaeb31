import io
import random
import struct
import sys
import zlib
from contextlib import closing, suppress
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFile, ImageOps, ImageStat

import foveal
from foveal.images.formats import open_document
from foveal.images.resolve import Original
from tests.drawing import draw_text
from tests.pdfs import locked_pdf, make_pdf, show

PAGE = draw_text("Invoice 4711\nTotal due")
INK = ImageOps.invert(PAGE.convert("L"))
FORMATS = ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"]


def encoded(image, file_format="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, file_format, **options)
    return stream.getvalue()


def seen(data, page=1):
    with closing(open_document(Original(data))) as document:
        return document.view(page).picture.image


def assert_looks_like(image, expected):
    assert (image.mode, image.size) == ("RGB", expected.size)
    assert max(ImageStat.Stat(ImageChops.difference(image, expected)).mean) < 4


def lettering(shade):
    image = Image.new("RGBA", PAGE.size, (shade,) * 3)
    image.putalpha(INK)
    return image


def contrast(image):
    darkest, lightest = image.convert("L").getextrema()
    return lightest - darkest


@pytest.mark.parametrize("file_format", FORMATS)
def test_every_format_is_known_by_its_content(file_format):
    assert_looks_like(seen(encoded(PAGE, file_format)), PAGE)


@pytest.mark.parametrize(
    ("mode", "file_format"),
    [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "PNG"), ("LA", "PNG"), ("LAB", "TIFF")],
)
def test_colour_modes(mode, file_format):
    assert_looks_like(seen(encoded(PAGE.convert(mode), file_format)), PAGE)


@pytest.mark.parametrize(
    ("mode", "gain", "file_format"),
    [("I;16", 257, "PNG"), ("I;16", 16, "PNG"), ("I;16B", 257, "TIFF"), ("F", 1 / 255, "TIFF")],
)
def test_deep_grey_is_scaled_and_not_clipped(mode, gain, file_format):
    deep = PAGE.convert("L").convert("F" if mode == "F" else "I").point(lambda v: v * gain)
    assert_looks_like(seen(encoded(deep.convert(mode), file_format)), PAGE)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        (2, "FLIP_LEFT_RIGHT"),
        (3, "ROTATE_180"),
        (4, "FLIP_TOP_BOTTOM"),
        (5, "TRANSPOSE"),
        (6, "ROTATE_90"),
        (7, "TRANSVERSE"),
        (8, "ROTATE_270"),
    ],
)
def test_exif_orientation(file_format, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = encoded(PAGE.transpose(Image.Transpose[stored]), file_format, exif=exif)
    assert_looks_like(seen(data), PAGE)


def test_a_heic_is_turned_once():
    """The file is 128x64 with a black left half, and is tagged to be turned clockwise."""
    expected = Image.new("RGB", (64, 128), "white")
    expected.paste("black", (0, 0, 64, 64))
    assert_looks_like(seen(Path(__file__).with_name("turned.heic").read_bytes()), expected)


def test_damaged_exif_does_not_cost_the_image():
    assert_looks_like(seen(encoded(PAGE, "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff")), PAGE)


@pytest.mark.parametrize("shade", [0, 90, 128, 210, 255])
@pytest.mark.parametrize("file_format", ["PNG", "WEBP", "GIF"])
def test_text_of_any_shade_shows_on_a_transparent_ground(shade, file_format):
    assert contrast(seen(encoded(lettering(shade), file_format))) > 100


def test_dark_and_light_text_both_show_on_one_transparent_ground():
    both = Image.new("RGBA", (PAGE.width, 2 * PAGE.height))
    both.paste(lettering(0))
    both.paste(lettering(255), (0, PAGE.height))
    image = seen(encoded(both))
    for top in (0, PAGE.height):
        assert contrast(image.crop((0, top, PAGE.width, top + PAGE.height))) > 100


def test_white_boxes_behind_labels_do_not_darken_a_transparent_ground():
    pen = ImageDraw.Draw(image := Image.new("RGBA", (400, 120)))
    for x in (10, 290):
        pen.rectangle((x, 45, x + 100, 75), "white")
        pen.text((x + 50, 60), "Mail queue", "black", font_size=18, anchor="mm")
    pen.line((112, 60, 288, 60), "black")
    assert seen(encoded(image)).getpixel((200, 10)) == (255, 255, 255)


def test_later_pages_and_frames_can_be_viewed():
    second = ImageOps.invert(PAGE)
    for file_format in ("TIFF", "GIF", "WEBP", "PNG"):
        data = encoded(PAGE, file_format, save_all=True, append_images=[second], lossless=True)
        assert_looks_like(seen(data, 2), second)


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        (b"", foveal.EmptyImageError, "empty"),
        (b"BMW sales are up this year", foveal.UnsupportedFormatError, "PNG, JPEG"),
        (b"<!DOCTYPE html><title>404</title>", foveal.UnsupportedFormatError, "web page"),
        (b'<?xml version="1.0"?>\n<svg><g>', foveal.DamagedImageError, "SVG"),
        (b"version https://git-lfs.github.com/spec/v1", foveal.UnsupportedFormatError, "lfs pull"),
        (locked_pdf(), foveal.LockedFileError, "password"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", foveal.DamagedImageError, "HEIF"),
    ],
    ids=["empty", "text", "html", "svg", "lfs", "locked", "heic"],
)
def test_each_bad_file_has_its_own_error(data, error, words):
    with pytest.raises(error, match=words):
        seen(data)


@pytest.mark.parametrize("share", [0.2, 0.5, 0.9])
@pytest.mark.parametrize("file_format", [*FORMATS, "PDF"])
def test_a_cut_off_file_is_never_half_read(file_format, share):
    data = encoded(PAGE, file_format)
    with pytest.raises(foveal.DamagedImageError, match="cut-off"):
        seen(data[: int(len(data) * share)])


@pytest.mark.parametrize("file_format", [*FORMATS, "PDF"])
def test_random_damage_raises_only_our_errors(file_format):
    chance = random.Random(file_format)
    small_pdf = make_pdf(show("Total", 5, 5), entries="/MediaBox [0 0 99 30]")
    whole = small_pdf if file_format == "PDF" else encoded(PAGE, file_format)
    for _ in range(25):
        data = bytearray(whole)
        data[chance.randrange(len(data) // 2)] = chance.randrange(256)
        with suppress(foveal.InvalidImageError, foveal.LimitError):
            assert seen(bytes(data)).mode == "RGB"


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_without_decoding(side, monkeypatch):
    data = encoded(PAGE)
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    forged = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("decoded"))
    with pytest.raises(foveal.LimitError, match="120 megapixels"):
        foveal.analyze(forged)


def test_a_decoder_that_is_gone_is_not_taken_for_damage(monkeypatch):
    data = io.BytesIO()
    Image.new("RGB", (20, 20)).save(data, "PNG")
    monkeypatch.setitem(sys.modules, "PIL.PngImagePlugin", None)
    with pytest.raises(foveal.FovealError, match=r"cannot load PIL\.PngImagePlugin.*restart"):
        foveal.analyze(data.getvalue())
