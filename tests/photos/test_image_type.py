import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from foveal.imaging.image_type import classify_image
from foveal.schema.base import Box
from tests.drawing import draw_terminal, draw_text
from tests.photos.pictures import portrait

TEXT = "\n".join(f"Line {n}: three green tents were sent on the tenth" for n in range(30))


def lines_of(image):
    step = (image.height - 32) / 30
    return [Box(16, 16 + n * step, image.width - 16, 16 + (n + 0.8) * step) for n in range(30)]


def as_jpeg(image, quality):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file).convert("RGB")


@pytest.mark.parametrize(
    "change",
    [
        lambda photo: photo,
        lambda photo: as_jpeg(photo, 30),
        lambda photo: photo.resize((3072, 3600)),
        lambda photo: photo.resize((128, 150)),
        lambda photo: photo.convert("L").convert("RGB"),
        lambda photo: ImageOps.pad(photo, (512, 1000), color="black"),
        lambda photo: ImageOps.expand(photo, 120, "white"),
    ],
    ids=["plain", "coarse", "large", "small", "grey", "letterboxed", "framed"],
)
def test_a_photo(change):
    assert classify_image(change(portrait()), []) == "photo"


@pytest.mark.parametrize("image", [draw_terminal(TEXT), draw_text(TEXT)], ids=["dark", "light"])
def test_text_that_a_program_drew(image):
    assert classify_image(image, lines_of(image)) == "drawn"
    assert classify_image(image, []) == "drawn"


@pytest.mark.parametrize("quality", [60, 95])
def test_a_desktop_with_a_photo_for_wallpaper(quality):
    desktop = portrait().resize((1280, 800))
    pen = ImageDraw.Draw(desktop)
    pen.rectangle((0, 756, 1280, 800), "#202020")
    pen.rectangle((700, 200, 1200, 500), "#f0f0f0")
    pen.rectangle((700, 200, 1200, 236), "#3060c0")
    labels = [Box(720, top, 820, top + 16) for top in (210, 260, 300)]
    assert classify_image(as_jpeg(desktop, quality), labels) == "drawn"


@pytest.mark.parametrize("grain", [0, 5])
def test_a_scan(grain):
    page = draw_text(TEXT).rotate(0.6, Image.Resampling.BICUBIC, fillcolor="white")
    soft = np.asarray(page.convert("L").filter(ImageFilter.GaussianBlur(0.6))) * 0.93
    noisy = soft + np.random.default_rng(0).normal(0, grain, soft.shape)
    scan = Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).convert("RGB")
    assert classify_image(scan, lines_of(scan)) == "paper"


@pytest.mark.parametrize("size", [(1, 1), (1, 9000), (9000, 1), (3, 5), (640, 480)])
def test_a_blank_image_of_any_size(size):
    assert classify_image(Image.new("RGB", size, "white"), [Box(0, 0, 1, 1)] * 20) == "drawn"
