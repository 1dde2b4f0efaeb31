"""Proportional text on a screen keeps its spaces and symbols, and icons are no text."""

import io

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw

import foveal
from foveal.ocr import detection, engine, recognition, tesseract
from foveal.ocr.line import corners
from foveal.ocr.screen_text import read_screen_line
from foveal.schema.base import Box
from tests.drawing import SANS, SERIF, draw_terminal, draw_text, font

MENU = ["Dashboard", "Search orders", "Settings", "Export report", "Sign out"]


def read(image):
    return foveal.analyze(image, mode="ocr")


@pytest.mark.parametrize("size", [14, 26])
@pytest.mark.parametrize(
    "text",
    [
        "Schedule 5 4 * * * daily",
        "at Billing.SendReminder() in worker",
        "Invoice 4418",
        "UserId: 20931",
        "print(__name__, __file__)",
        "Total €1,204.50 (up 3.5%)",
        r"C:\Users\dana\report.txt",
    ],
)
def test_spaces_and_symbols(text, size):
    assert read(draw_text(text, size=size)).to_text() == text


@pytest.mark.parametrize("fill", ["#1a66d9", "#b4d5fe"])
def test_a_selection_that_starts_and_ends_in_mid_line(fill):
    before, chosen, after = "Your booking is ", "KT-7204 until Monday", " at nine"
    image, face = draw_text(before + chosen + after, size=16), font(SANS, 16)
    pen, x = ImageDraw.Draw(image), 16 + face.getlength(before)
    pen.rectangle((x, 15, x + face.getlength(chosen), 35), fill)
    pen.text((x, 16), chosen, "white" if fill == "#1a66d9" else "black", face)
    assert read(image).to_text() == before + chosen + after


def draw_menu():
    image = Image.new("RGB", (260, 220), "#f4f5f7")
    pen, ink = ImageDraw.Draw(image), "#333333"
    for row, label in enumerate(MENU):
        pen.text((44, 20 + 38 * row), label, ink, font(SANS, 15))
    for x in (20, 29):
        for y in (21, 30):
            pen.rectangle((x, y, x + 6, y + 6), outline=ink, width=2)
    pen.ellipse((20, 58, 32, 70), outline=ink, width=2)
    pen.line((30, 69, 36, 75), ink, 2)
    pen.ellipse((20, 97, 36, 113), outline=ink, width=2)
    pen.ellipse((26, 103, 30, 107), ink)
    pen.rectangle((21, 134, 35, 151), outline=ink, width=2)
    pen.line((25, 140, 31, 140), ink)
    pen.line((25, 145, 31, 145), ink)
    pen.rounded_rectangle((20, 173, 36, 189), 3, outline=ink)
    return image


def test_icons_are_left_out_of_the_text_and_its_boxes():
    found = read(draw_menu()).observations
    assert [seen.text for seen in found] == MENU
    assert all(37 <= seen.pixel_box[0] <= 45 for seen in found)


def test_icons_start_no_tesseract_and_earn_no_advice(monkeypatch):
    monkeypatch.setattr(tesseract, "installed_languages", lambda: ["eng", "kor", "rus"])
    monkeypatch.setattr(tesseract, "read_lines", lambda *_: pytest.fail("Tesseract was run."))
    assert not read(draw_menu()).uncertainties


def test_a_lone_sign_in_a_table_is_read():
    rows = [
        ("Nitrate level", "-"),
        ("Chlorine level", "+"),
        ("Sulphide level", "±"),
        ("Acidity", "7"),
    ]
    image = Image.new("RGB", (320, 170), "white")
    for row, cells in enumerate(rows):
        for x, cell in zip((20, 220), cells, strict=True):
            ImageDraw.Draw(image).text((x, 18 + 34 * row), cell, "black", font(SANS, 16))
    assert read(image).to_text().splitlines() == ["  ".join(row) for row in rows]


def test_a_traceback_in_a_proportional_font_keeps_its_indentation_and_carets():
    text = """\
Traceback (most recent call last):
  File "shop/cart.py", line 12, in total
    return add_up(prices)
           ^^^^^^^^^^^^^^
  File "shop/sums.py", line 3, in add_up
    raise KeyError(name)
KeyError: price"""
    assert (
        read(draw_text(text, size=16, ink="white", paper="#300a24", spacing=1.3)).to_text() == text
    )


def test_the_text_in_a_field_is_not_lost_to_its_border():
    image = Image.new("RGB", (460, 170), "white")
    pen, values = ImageDraw.Draw(image), ["Grace Hopper", "grace@example.org", "555-0199"]
    for row, value in enumerate(values):
        pen.rounded_rectangle((20, 16 + 50 * row, 420, 48 + 50 * row), 2, outline="#767676")
        pen.text((30, 24 + 50 * row), value, "black", font(SANS, 13))
    assert [seen.text for seen in read(image).observations] == values


@pytest.mark.parametrize("quality", [None, 85])
def test_plain_lines_need_no_detector(quality, monkeypatch):
    monkeypatch.setattr(detection, "_as_batch", lambda _: pytest.fail("The detector was run."))
    text = "Your order has shipped\nPlease update the address\nContact customer support"
    image, saved = draw_text(text, size=18, ink="#eeeeee", paper="#20242c"), io.BytesIO()
    image.save(saved, **({"format": "JPEG", "quality": quality} if quality else {"format": "PNG"}))
    assert read(saved.getvalue()).to_text() == text


def test_clear_text_needs_no_second_reading(monkeypatch):
    monkeypatch.setattr(recognition, "_read", lambda _: pytest.fail("PP-OCR was run."))
    found = read(draw_text("Your order has been sent\nUpdate the address", size=18)).observations
    assert [seen.confidence for seen in found] == ["high", "high"]


def test_a_letter_that_the_line_model_lacks_comes_from_the_second_reading():
    text = "The angle θ stays the same"
    assert read(draw_text(text, SERIF, 22)).to_text() == text


def test_slanted_labels_are_not_misread_as_safe():
    image = Image.new("RGB", (900, 200), "white")
    image.paste(draw_text("Segment backlog: partial items", size=22), (200, 0))
    years = [str(year) for year in range(2016, 2024)]
    for at, year in enumerate(years):
        label = draw_text(year, size=21, margin=6)
        label = label.rotate(30, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        image.paste(label, (30 + 105 * at, 90))
    assert set(years) <= set(foveal.analyze(image, mode="ocr").to_text().split())


@pytest.mark.parametrize("word", ["source", "Source", "ocean", "Users", "SUM on", "versus"])
def test_a_capital_is_told_by_its_height_where_no_letter_is_tall(word):
    image = draw_text(word, SANS, 20)
    ink = ImageChops.invert(image).getbbox()
    quad = corners(Box(ink[0] - 4, ink[1] - 4, ink[2] + 4, ink[3] + 4))
    assert [line.text for line in read_screen_line(np.asarray(image), quad).lines] == [word]


def test_a_caret_that_touches_the_last_letter_costs_no_letter():
    pen, face = ImageDraw.Draw(image := Image.new("RGB", (400, 90), "white")), font(SANS, 14)
    pen.text((20, 12), "Project name", "black", face)
    pen.text((20, 50), "billing-service v2", "black", face)
    x = 20 + pen.textlength("billing-service v2", face)
    pen.line((x, 46, x, 68), "black")
    assert read(image).to_text().split() == ["Project", "name", "billing-service", "v2"]


def test_a_listing_too_short_for_a_grid_keeps_its_names():
    image = draw_terminal(listing := ".git  README.md  src  tests", 16)
    assert read(image).to_text().split() == listing.split()


@pytest.mark.parametrize("size", [16, 36])
def test_accents_stay_on_a_word_whose_tall_letters_are_at_its_ends(size):
    text = "Zürich\nMünch"
    assert read(draw_text(text, SANS, size)).to_text() == text


@pytest.mark.parametrize("room", [0.5, 1])
def test_room_around_a_plus_makes_no_space_on_one_side(room):
    pen, x = ImageDraw.Draw(image := Image.new("RGB", (200, 44), "white")), 12
    for part, gap in (("Save Ctrl", 0), ("+", room), ("B", 0)):
        pen.text((x, 12), part, "black", font(SANS, 15))
        x += font(SANS, 15).getlength(part) + gap
    assert read(image).to_text() == "Save Ctrl+B"


def test_clear_lines_of_tiny_print_need_no_second_model(monkeypatch):
    monkeypatch.setattr(engine, "_TINY_LETTER", 99)
    monkeypatch.setattr(engine, "recognise_any_way_up", None)
    text = "The parcel was sent on Monday\nand should arrive before the weekend"
    assert read(draw_text(text, size=12)).to_text() == text
