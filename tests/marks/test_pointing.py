import math
import random

import pytest

from foveal.schema.base import Box
from foveal.schema.elements import Control
from tests.marks.screens import Screen

PEN = "#ed1c24"


def page():
    screen = Screen()
    screen.paragraph(30, 30)
    return screen, screen.text(330, 250, "Export all")[0]


def draw_arrow(screen, tip, angle, length=110):
    def at(back, aside):
        cos, sin = math.cos(angle), math.sin(angle)
        return tip[0] - back * cos - aside * sin, tip[1] - back * sin + aside * cos

    screen.pen.line([at(length, 0), at(18, 0)], PEN, 4)
    screen.pen.polygon([tip, at(22, 10), at(22, -10)], PEN)


@pytest.mark.parametrize("shape", ["rectangle", "ellipse"])
def test_what_is_boxed_or_circled_is_pointed(shape):
    screen, box = page()
    getattr(screen.pen, shape)((box.x1 - 22, 226, box.x2 + 22, 274), outline=PEN, width=3)
    assert screen.marks() == [("pointed", "Export all")]


@pytest.mark.parametrize("seed", range(8))
def test_an_arrow_points_from_any_side(seed):
    screen, box = page()
    angle = (seed + random.Random(seed).random()) * math.pi / 4
    x, y = box.centre
    draw_arrow(screen, (x - 55 * math.cos(angle), y - 24 * math.sin(angle)), angle)
    assert screen.marks() == [("pointed", "Export all")]


def test_a_marker_points_at_its_words_only():
    screen = Screen()
    screen.paragraph(30, 30)
    _, box, _ = Screen().text(30, 140, "The fee is ", "not refundable", " after that.")
    screen.pen.rectangle((box.x1 - 2, 130, box.x2 + 2, 150), "#fff200")
    screen.text(30, 140, "The fee is not refundable after that.")
    assert screen.marks() == [("pointed", "not refundable")]


def test_borders_of_the_page_point_at_nothing():
    screen = Screen()
    screen.paragraph(30, 30)
    screen.pen.rectangle((30, 130, 330, 166), outline=PEN)
    screen.text(40, 148, "an invalid value")
    screen.pen.rectangle((30, 200, 130, 236), outline=PEN, width=2)
    screen.text(52, 218, ("Delete", PEN))
    screen.pen.rectangle((30, 270, 330, 306), outline="#2563eb", width=3)
    screen.text(40, 288, "a focused field")
    screen.pen.ellipse((450, 150, 650, 350), outline=PEN, width=34)
    screen.text(530, 250, "72%")
    assert "pointed" not in dict(screen.marks())


def test_an_icon_in_a_box_or_at_an_arrow_is_pointed():
    screen, _ = page()
    screen.pen.rectangle((590, 190, 634, 234), outline=PEN, width=3)
    draw_arrow(screen, (194, 352), 0)
    scene = screen.scene()
    icons = [
        Control(text="gear", role="icon", confidence="high", box=Box(x, y, x + 24, y + 24))
        for x, y in [(600, 200), (200, 340), (660, 200), (50, 340)]
    ]
    marks = [[mark.mark for mark in scene.with_colours(icon).marks or ()] for icon in icons]
    assert marks == [["pointed"], ["pointed"], [], []]
