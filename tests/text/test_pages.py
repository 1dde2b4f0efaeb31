"""Pictures of every size and shape."""

import numpy as np
import pytest
from PIL import Image

import foveal
from foveal.images.picture import Picture, TextSpan
from foveal.ocr import read_text
from foveal.schema.base import Box
from tests.drawing import SANS, draw_text, font


def test_no_line_of_a_long_page_is_lost_or_doubled_between_tiles():
    text = "\n".join(f"Parcel {7000 + n * 13} was sent" for n in range(130))
    assert foveal.analyze(draw_text(text, size=17, spacing=2.1, margin=60)).to_text() == text


def test_a_line_wider_than_a_tile_stays_whole():
    text = " ".join(f"station {n} reports clear weather" for n in range(21, 33))
    assert foveal.analyze(draw_text(text, size=16)).to_text() == text


@pytest.mark.parametrize(("size", "margin"), [(10, 8), (16, 0), (420, 90)])
def test_tiny_tight_and_huge_text(size, margin):
    assert foveal.analyze(draw_text("Sale 25", size=size, margin=margin)).to_text() == "Sale 25"


@pytest.mark.parametrize("shape", [(1, 1), (1, 3000), (3000, 2), (300, 400)])
@pytest.mark.parametrize("spread", [1, 256])
def test_a_picture_without_text_gives_none(shape, spread):
    pixels = np.random.default_rng(0).integers(0, spread, (*shape, 3), np.uint8)
    assert foveal.analyze(Image.fromarray(pixels), mode="ocr").observations == []


def test_a_code_in_a_font_with_look_alikes_is_not_high():
    found = foveal.analyze(draw_text("Your order has shipped\nVoucher K7Il0O-19")).observations
    assert [seen.confidence == "high" for seen in found] == [True, False]


def with_layer(claimed):
    image = draw_text("Invoice for March\n\nStamped as received", size=24)
    box = Box(16, 16, 16 + font(SANS, 24).getlength("Invoice for March"), 44)
    return read_text(Picture(image, (TextSpan(claimed, box),)))


def test_a_text_layer_is_used_and_the_rest_is_read_from_pixels():
    assert [(seen.text, seen.source) for seen in with_layer("Invoice for March").lines] == [
        ("Invoice for March", "pdf"),
        ("Stamped as received", "ocr"),
    ]


def test_a_text_layer_that_the_pixels_contradict_is_dropped():
    reading = with_layer("Lqyrlfh iru Pdufk")
    assert [seen.text for seen in reading.lines] == [
        "Invoice for March",
        "Stamped as received",
    ]
    assert "differs" in reading.uncertainties[0]
