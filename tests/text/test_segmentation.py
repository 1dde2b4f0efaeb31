"""Cutting a screenshot into segments loses no text."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import foveal
from foveal.ocr import line_search
from foveal.ocr.foreground import Foreground, find_foreground
from foveal.ocr.line import bounds, corners
from foveal.ocr.screens import is_screen
from foveal.ocr.segmentation import segment_page
from foveal.schema.base import Box
from tests.drawing import SANS, draw_text, font

PAGE = "\n".join(["Delivery of the parcel is delayed", "Please update the address"] * 3)
components = st.tuples(*[st.integers(0, 300)] * 2, st.integers(1, 9), st.integers(5, 11))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(components, min_size=1, max_size=60))
def test_every_component_lies_in_exactly_one_segment(found):
    boxes = np.array([(x, y, x + across, y + down) for x, y, across, down in found], np.int32)
    segments = segment_page(Foreground(np.ones((320, 320), np.uint8), boxes, boxes[:0], 8))
    for x1, y1, x2, y2 in boxes:
        areas = [segment.area for segment in segments]
        assert sum(a <= x1 and b <= y1 and x2 <= c and y2 <= d for a, b, c, d in areas) == 1


def test_lines_of_prose_need_no_detector():
    segments = segment_page(find_foreground(np.asarray(draw_text(PAGE, size=15))))
    assert [segment.is_plain for segment in segments] == [True] * 6


def test_a_noisy_scan_is_searched_whole():
    pixels = np.asarray(draw_text(PAGE, size=15, paper="#eeeeee")).astype(int)
    noise = np.random.default_rng(0).integers(-4, 5, (*pixels.shape[:2], 1))
    assert not is_screen((pixels + noise).clip(0, 255).astype(np.uint8))


def page_with(draw):
    image = Image.new("RGB", (700, 420), "white")
    image.paste(draw_text(PAGE, size=15))
    draw(ImageDraw.Draw(image))
    return foveal.analyze(image, mode="ocr").to_text()


def test_a_number_that_a_rule_runs_through_is_read_whole():
    def draw(pen):
        pen.rectangle((20, 260, 680, 400), outline="#bbbbbb")
        pen.line((310, 260, 310, 400), "#bbbbbb")
        pen.text((300, 320), "24.6", "black", font(SANS, 15))

    assert "24.6" in page_with(draw)


def test_huge_straight_letters_are_not_taken_for_frames():
    assert "HELL" in page_with(lambda pen: pen.text((60, 200), "HELL", "black", font(SANS, 200)))


@pytest.mark.parametrize("size", [14, 24])
def test_an_empty_checkbox_is_no_zero(size):
    def draw(pen):
        for row in range(3):
            top = 260 + 45 * row
            pen.rounded_rectangle((30, top, 30 + size, top + size), 3, outline="#555555")
            pen.text((120, top), f"Order {random.Random(row).randint(100, 999)}", 0, font(SANS, 15))

    assert all(line.startswith("Order") for line in page_with(draw).split("\n\n")[-3:])


def test_labels_close_under_a_large_shape_are_a_row_of_their_own():
    boxes = [(20, 10, 300, 240), *((30 + 70 * n, 250, 56 + 70 * n, 261) for n in range(4))]
    foreground = Foreground(np.ones((320, 320), np.uint8), np.array(boxes, np.int32), [], 12)
    assert sorted(segment.area for segment in segment_page(foreground)) == sorted(boxes)


def test_a_caption_between_interlocking_shapes_is_a_line():
    image = Image.new("RGB", (420, 300), "white")
    image.paste(draw_text("Cache", size=14, margin=2), (190, 140))
    foreground = find_foreground(np.asarray(image))
    shapes = [(60, 20, 260, 130), (255, 20, 400, 190), (170, 170, 400, 290), (60, 125, 180, 290)]
    boxes = np.concatenate([foreground.boxes[:1], shapes, foreground.boxes[1:]], dtype=np.int32)
    segments = segment_page(replace(foreground, boxes=boxes))
    assert [one.area.x1 // 10 for one in segments if one.is_plain] == [19]


def test_a_drawing_that_is_detected_as_text_leaves_the_labels_beside_it():
    ticks = [Box(100 + 80 * n, 560, 135 + 80 * n, 590) for n in range(5)]
    found = line_search._combined(ticks, [corners(Box(0, 0, 700, 700))], [Box(0, 0, 700, 550)])
    assert set(ticks) <= {bounds(quad) for quad in found}


def test_a_slanted_stroke_of_an_icon_leaves_the_caption_under_it():
    caption, stroke = Box(64, 120, 94, 137), [(57, 115), (88, 102), (100, 129), (69, 142)]
    found = line_search._combined([caption], [np.float32(stroke)], [Box(62, 108, 95, 122)])
    assert caption in map(bounds, found)


def test_a_box_on_a_dashed_line_keeps_its_name():
    def draw(pen):
        pen.rectangle((300, 200, 417, 258), outline="black")
        pen.text((359, 229), "Search", "black", font(SANS, 14), "mm")
        for y in range(258, 410, 16):
            pen.line((359, y, 359, y + 9), "black")

    assert "Search" in page_with(draw)


def test_a_label_in_the_corner_of_a_discs_box_is_a_line():
    pen = ImageDraw.Draw(image := Image.new("RGB", (640, 640), "white"))
    pen.ellipse((60, 60, 580, 580), "#2a7ab0")
    pen.text((470, 52), "Harbour", "black", font(SANS, 22))
    segments = segment_page(find_foreground(np.asarray(image)))
    assert [one.area.x1 // 10 for one in segments if one.is_plain] == [47]
