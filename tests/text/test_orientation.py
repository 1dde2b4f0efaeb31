"""Turned pages are set upright, and upright text is left alone."""

import pytest
from PIL import Image, ImageDraw

import foveal
from tests.drawing import SANS, SERIF, draw_terminal, draw_text, font

LETTER = (
    "Dear customer,\nyour parcel left our depot on Monday\nand should arrive before the weekend."
)


@pytest.mark.parametrize("face", [SANS, SERIF])
def test_lone_digits_in_tall_cells_are_read_as_drawn(face):
    """R4: a tall box is not enough to call text vertical."""
    image = Image.new("RGB", (720, 110), "white")
    pen = ImageDraw.Draw(image)
    for cell, digit in enumerate("1234567890"):
        pen.rectangle([10 + cell * 70, 10, 80 + cell * 70, 100], outline="grey")
        pen.text((45 + cell * 70, 55), digit, "black", font(face, 30), anchor="mm")
    assert "".join(foveal.analyze(image).to_text().split()) == "1234567890"


@pytest.mark.parametrize("digit", "1679")
def test_an_image_of_one_digit(digit):
    assert foveal.analyze(draw_text(digit, size=40)).to_text() == digit


@pytest.mark.parametrize("label", ["986-906", "6119", "806 1669", "NO SOS"])
@pytest.mark.parametrize("size", [14, 36])
def test_text_that_also_reads_upside_down_stays_upright(label, size):
    """R5: upright wins a close call."""
    assert foveal.analyze(draw_text(label, size=size)).to_text() == label


@pytest.mark.parametrize("degrees", [90, 270])
def test_a_turn_that_could_go_either_way_is_never_high(degrees):
    """R5: on its side, 986-906 is as good a number as 906-986."""
    found = foveal.analyze(draw_text("986-906", size=30).rotate(degrees, expand=True)).observations
    assert [seen.text for seen in found] in (["986-906"], ["906-986"])
    assert found[0].confidence != "high"


@pytest.mark.parametrize("degrees", [90, 180, 270, 4, -7])
def test_a_turned_page_reads_in_order_with_boxes_on_the_original(degrees):
    page = draw_text(LETTER, SERIF, 22, margin=30).rotate(
        degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white"
    )
    evidence = foveal.analyze(page)
    assert evidence.to_text() == LETTER
    for seen in evidence.observations:
        ImageDraw.Draw(page).rectangle(seen.pixel_box, "white")
    assert page.convert("L").getextrema()[0] > 200


def test_a_turned_terminal_keeps_its_indentation():
    code = "while queue:\n    job = queue.pop()\n    if job.ready:\n        job.start()"
    assert foveal.analyze(draw_terminal(code, 16).rotate(90, expand=True)).to_text() == code


@pytest.mark.parametrize("degrees", [90, 270])
def test_a_sideways_label_on_an_upright_page(degrees):
    page = Image.new("RGB", (620, 260), "white")
    page.paste(draw_text(LETTER, size=22), (70, 40))
    page.paste(
        draw_text("Monthly revenue", size=20, margin=8).rotate(degrees, expand=True), (5, 20)
    )
    texts = {seen.text for seen in foveal.analyze(page).observations}
    assert texts == {"Monthly revenue", *LETTER.split("\n")}
