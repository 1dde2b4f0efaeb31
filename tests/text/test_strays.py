"""Rules, ticks, menus' dots and plotted lines are no text, and lines keep to their cells."""

import random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

import foveal
from foveal.ocr.ctc import spell
from foveal.ocr.line import OcrLine, bounds, corners
from foveal.ocr.line_fit import read_fitted
from foveal.ocr.strays import without_strays
from foveal.schema.base import Box
from tests.drawing import SANS, draw_text, font

NAMES = ["Harbour office", "Night shift", "Spare parts", "Field visits"]


def texts(image):
    return [seen.text for seen in foveal.analyze(image, mode="ocr").observations]


def draw_list():
    image = Image.new("RGB", (620, 260), "white")
    for row, name in enumerate(NAMES):
        ImageDraw.Draw(image).text((20, 20 + 50 * row), name, "#222222", font(SANS, 16))
    return image


def test_the_dots_of_a_menu_and_the_ticks_of_an_axis_are_left_out():
    pen = ImageDraw.Draw(image := draw_list())
    for row in range(4):
        for dot in range(3):
            pen.ellipse((400, 22 + 50 * row + 6 * dot, 402, 24 + 50 * row + 6 * dot), "#222222")
        pen.line((250 + 70 * row, 230, 250 + 70 * row, 246), "#cccccc", 2)
    assert texts(image) == NAMES


def test_a_jagged_plot_is_not_read_as_letters():
    pen, rng = ImageDraw.Draw(image := draw_list()), random.Random(1)
    for colour in ("#e0a030", "#3090e0"):
        pen.line([(x, rng.randint(70, 200)) for x in range(200, 600, 16)], colour, 2)
    assert texts(image) == NAMES


def test_a_lone_ideograph_is_an_icon_unless_the_page_is_chinese():
    def kept(*words):
        boxes = (Box(0, 30 * row, 100, 30 * row + 20) for row in range(len(words)))
        lines = [
            OcrLine(word, corners(box), "high") for word, box in zip(words, boxes, strict=True)
        ]
        return [line.text for line in without_strays(lines)]

    assert kept(*NAMES, "木", "田田", "十") == [*NAMES, "+"]
    assert kept(*NAMES, "木", "木材") == [*NAMES, "木", "木材"]


def test_a_rule_between_two_tight_cells_splits_them():
    image, rows = Image.new("RGB", (300, 130), "white"), [("4800", "March"), ("7150", "April")]
    pen = ImageDraw.Draw(image)
    pen.line((150, 0, 150, 130), "#d8d8d8")
    for row, (number, month) in enumerate(rows):
        pen.text((148, 40 + 26 * row), number, "black", font(SANS, 15), anchor="ra")
        pen.text((153, 40 + 26 * row), month, "black", font(SANS, 15))
    assert sorted(texts(image)) == ["4800", "7150", "April", "March"]


def test_a_loose_box_is_fitted_to_its_letters():
    output = read_fitted(np.asarray(draw_list()), corners(Box(14, 16, 150, 56)))
    _, top, _, bottom = bounds(output.quad)
    assert 17 <= top <= 22 and 38 <= bottom <= 43


def test_a_lone_seven_that_touches_its_cell_is_kept():
    pen = ImageDraw.Draw(image := Image.new("RGB", (260, 170), "white"))
    for row, figure in enumerate("34975286"):
        top = 10 + 18 * row
        pen.rectangle((10, top, 50, top + 18), outline="#999999")
        pen.rectangle((50, top, 250, top + 18), outline="#999999")
        pen.text((70, top + 14), f"{480 + row}", "black", font(SANS, 14), anchor="ls")
        if figure == "7":
            pen.line([(27, top + 2), (33, top + 2), (29, top + 13)], "black")
        else:
            pen.text((26, top + 14), figure, "black", font(SANS, 14), anchor="ls")
    assert [text for text in texts(image) if len(text) == 1] == list("34975286")


def test_small_print_in_a_tall_toolbar_keeps_its_thin_letters():
    pen = ImageDraw.Draw(image := Image.new("RGB", (420, 44), "#292a2d"))
    pen.ellipse((12, 8, 38, 34), "#f28b82")
    pen.text((56, 27), "Still filling little bills", "#bdc1c6", font(SANS, 15), anchor="ls")
    output = read_fitted(np.asarray(image), corners(Box(4, 0, 260, 44)))
    assert spell(output.symbols).endswith("Still filling little bills")


def test_large_thin_figures_are_one_line():
    figures = draw_text("418.1k", SANS, 90).filter(ImageFilter.MaxFilter(5))
    (image := draw_list()).paste(figures, (240, 40))
    assert "418.1k" in texts(image)


def test_a_gridline_of_tall_dashes_is_not_read_as_letters():
    pen = ImageDraw.Draw(image := draw_list())
    for x in (300, 400, 500):
        for y in range(10, 240, 17):
            pen.rectangle((x, y, x + 2, y + 11), "#888888")
    assert texts(image) == NAMES


def test_small_captions_are_found_among_large_pictures():
    pen = ImageDraw.Draw(image := Image.new("RGB", (760, 200), "white"))
    captions = ["gateway", "db", "scheduler", "warehouse", "mailer"]
    for column, caption in enumerate(captions):
        x = 30 + 145 * column
        for part in range(9):
            left, top = x + 36 * (part % 3), 20 + 36 * (part // 3)
            pen.rectangle((left, top, left + 27, top + 27), "#3355cc")
        pen.text((x + 50, 150), caption, "black", font(SANS, 12), anchor="ms")
    assert set(captions) <= set(texts(image))


def test_a_word_is_read_in_the_box_of_a_tall_logo():
    pen = ImageDraw.Draw(image := Image.new("RGB", (220, 110), "white"))
    pen.ellipse((24, 30, 68, 74), "#cc2222")
    pen.text((80, 52), "Shops", "black", font(SANS, 20), anchor="lm")
    assert "Shops" in spell(read_fitted(np.asarray(image), corners(Box(14, 12, 160, 92))).symbols)


def test_a_word_read_twice_and_a_ring_are_left_out():
    lines = [
        OcrLine(name, corners(Box(0, 30 * row, 100, 30 * row + 20)), "high")
        for row, name in enumerate(NAMES)
    ]
    again = OcrLine("shift", corners(Box(60, 30, 99, 51)), "high")
    ring = OcrLine("0", corners(Box(200, 0, 330, 130)), "medium")
    assert [line.text for line in without_strays([*lines, again, ring])] == NAMES


def test_an_edge_that_is_barely_read_as_dashes_is_left_out():
    edge, typed = (OcrLine("-" * 30, corners(Box(0, 0, 240, 11)), one) for one in ("low", "high"))
    assert without_strays([edge]) == [] and without_strays([typed]) == [typed]
