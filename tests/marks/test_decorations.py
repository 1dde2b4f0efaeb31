import math

import pytest

from tests.drawing import MONO, SANS, SERIF
from tests.marks.screens import Screen


@pytest.mark.parametrize("face", [SANS, SERIF, MONO])
@pytest.mark.parametrize("size", [14, 20, 32])
def test_only_the_words_under_a_line_are_struck(face, size):
    screen = Screen(1000, 120, size=size)
    _, struck, _ = screen.text(60, 60, "Pay within ", "thirty working", " ten days.", face=face)
    y = 60 + size // 12
    screen.pen.line((struck.x1, y, struck.x2, y), "#222222", max(size // 14, 1))
    assert screen.marks() == [("struck", "thirty working")]


def test_a_struck_word_that_occurs_twice_says_which():
    screen = Screen()
    _, struck, _ = screen.text(60, 60, "It is not late and ", "not", " paid")
    screen.pen.line((struck.x1, 61, struck.x2, 61), "#cc0000")
    scene = screen.scene()
    (line,) = scene.marked(scene.indexed_lines())
    assert [(m.text, m.start) for m in line.marks if m.mark == "struck"] == [("not", 19)]


def test_rules_underlines_and_dashes_strike_nothing():
    screen = Screen()
    (link,) = screen.text(60, 40, "Terms and conditions")
    screen.pen.line((link.x1, 48, link.x2, 48), "#222222")
    screen.text(60, 80, "well——known ---- a—b === +++ HHHH eeee 4444")
    screen.text(60, 120, "──── Results ────", face=MONO)
    screen.text(60, 160, "A label on a connector")
    screen.pen.line((10, 161, 700, 161), "#222222")
    assert screen.marks() == []


@pytest.mark.parametrize("size", [14, 28])
def test_a_wavy_line_is_a_squiggle_and_a_dotted_one_is_not(size):
    screen, scale = Screen(900, 200, size=size), size / 14
    _, wrong, _ = screen.text(40, 50, "total = round(", "amuont", ") + tax", face=MONO)
    xs = range(int(wrong.x1), int(wrong.x2))
    wave = [(x, 50 + scale * (8 + 1.2 * math.sin(x / scale))) for x in xs]
    screen.pen.line(wave, "#e51400", round(scale))
    (hint,) = screen.text(40, 130, "deprecated_name", face=MONO)
    screen.pen.point([(x, 130 + 8 * scale) for x in range(40, int(hint.x2), 2)], "#222222")
    assert [mark for mark in screen.marks() if mark[0] == "squiggle"] == [("squiggle", "amuont")]


def test_red_dots_under_a_word_are_a_squiggle_and_a_solid_red_line_is_not():
    screen = Screen()
    _, wrong, _ = screen.text(40, 50, "Please ", "recieve", " the parcel")
    for x in range(int(wrong.x1), int(wrong.x2), 4):
        screen.pen.rectangle((x, 59, x + 1, 60), "#ff3b30")
    (link,) = screen.text(40, 130, "Remove this account")
    screen.pen.line((link.x1, 139, link.x2, 139), "#ff3b30", 2)
    assert [mark for mark in screen.marks() if mark[0] == "squiggle"] == [("squiggle", "recieve")]
