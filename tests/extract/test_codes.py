import numpy as np
import pytest
import zxingcpp
from PIL import Image, ImageOps

import foveal
from foveal.extract.codes import extract_codes
from foveal.images.picture import Picture
from foveal.page.scene import Scene
from tests.drawing import draw_text

LINK = "https://example.com/pay?id=42"
CONTENTS = {"QR Code": LINK, "EAN-13": "4006381333931", "Code 128": "PKG-20394", "Aztec": "Seat 4"}


def draw_code(symbology, scale=3):
    code = zxingcpp.create_barcode(CONTENTS[symbology], zxingcpp.barcode_format_from_str(symbology))
    bars = Image.fromarray(np.asarray(zxingcpp.write_barcode_to_image(code, scale=scale)))
    return ImageOps.expand(bars, 10, "white").convert("RGB")


def codes_in(image):
    return extract_codes(Scene(Picture(image), []), False).elements


def test_codes_beside_text_are_given_from_the_top_with_their_boxes():
    page = Image.new("RGB", (700, 480), "white")
    page.paste(draw_text("Scan this to pay your invoice"), (0, 0))
    page.paste(draw_code("QR Code"), (500, 60))
    page.paste(draw_code("EAN-13", 2), (40, 280))
    qr, bars = [seen for seen in foveal.analyze(page).observations if seen.kind == "code"]
    assert (qr.text, qr.symbology, qr.confidence) == (LINK, "QR Code", "high")
    x1, y1, x2, y2 = ImageOps.invert(draw_code("QR Code")).getbbox()
    assert qr.pixel_box == pytest.approx((500 + x1, 60 + y1, 500 + x2, 60 + y2), abs=2)
    assert (bars.text, bars.symbology) == ("4006381333931", "EAN-13")


@pytest.mark.parametrize("symbology", CONTENTS)
@pytest.mark.parametrize(
    ("scale", "angle", "inverted"), [(2, 0, False), (3, 90, True), (4, 35, False), (4, 200, True)]
)
def test_any_way_up_and_inverted(symbology, scale, angle, inverted):
    screen = Image.new("RGB", (1000, 800), "white")
    screen.paste(
        draw_code(symbology, scale).rotate(angle, Image.BICUBIC, True, fillcolor="white"), (203, 51)
    )
    found = codes_in(ImageOps.invert(screen) if inverted else screen)
    assert [(seen.text, seen.symbology) for seen in found] == [(CONTENTS[symbology], symbology)]


def test_a_code_that_fills_the_screen():
    assert [seen.text for seen in codes_in(draw_code("QR Code", 28))] == [LINK]


@pytest.mark.parametrize("seed", range(10))
def test_stripes_and_noise_are_no_codes(seed):
    chance = np.random.default_rng(seed)
    stripes = np.repeat(np.arange(200) % 2 * 255, chance.choice([2, 2, 5], 200))
    noise = chance.choice([0, 255], (60, 60)).repeat(3, 0).repeat(3, 1)
    for pixels in (np.tile(stripes, (60, 1)), noise):
        image = ImageOps.expand(Image.fromarray(pixels.astype(np.uint8)), 40, "white")
        assert codes_in(image.convert("RGB")) == []


def test_text_and_tiny_images_are_no_codes():
    text = draw_text("Illlil1|Il lIl1 ||| IIllII 1l1l1\n" * 12, size=14)
    for image in (text, Image.new("RGB", (1, 1)), Image.new("RGB", (9, 900))):
        assert codes_in(image) == []
