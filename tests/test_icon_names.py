"""Icons drawn here, in designs that the model never saw, get their names."""

import io
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import foveal
from foveal.page.icon_names.glyph_input import SIDE, glyph_input
from foveal.page.icon_names.naming import classes, name_icons
from foveal.page.icon_names.vocabulary import STATUS_GLYPHS
from foveal.schema.base import Box
from tests.drawing import SANS, font


def around(count, *radii):
    turns = [(2 * math.pi * n / count, radii[n % len(radii)]) for n in range(count)]
    return [(50 + radius * math.sin(turn), 50 - radius * math.cos(turn)) for turn, radius in turns]


def search(pen):
    pen.ellipse((5, 5, 72, 72), outline=255, width=10)
    pen.line((62, 62, 94, 94), 255, 11)


def gear(pen):
    pen.polygon(around(32, 48, 48, 35, 35), 255)
    pen.ellipse((34, 34, 66, 66), 0)


def warning(pen):
    pen.polygon([(50, 6), (98, 92), (2, 92)], 255)
    pen.line((50, 36, 50, 66), 0, 10)
    pen.ellipse((44, 73, 56, 85), 0)


def lock(pen):
    pen.rounded_rectangle((28, 4, 72, 70), 22, outline=255, width=9)
    pen.rounded_rectangle((14, 40, 86, 96), 8, 255)


def mail(pen):
    pen.rectangle((4, 16, 96, 84), outline=255, width=8)
    pen.line((6, 20, 50, 56, 94, 20), 255, 8)


def home(pen):
    pen.polygon([(50, 6), (98, 50), (84, 50), (84, 92), (16, 92), (16, 50), (2, 50)], 255)
    pen.rectangle((40, 62, 60, 92), 0)


def tick(pen):
    pen.line((8, 54, 36, 82, 92, 20), 255, 12, "curve")


DESIGNS = {
    "search": search,
    "settings": gear,
    "warning": warning,
    "lock": lock,
    "mail": mail,
    "home": home,
    "check": tick,
    "star": lambda pen: pen.polygon(around(10, 50, 22), 255),
    "close": lambda pen: [pen.line((10, y, 90, 100 - y), 255, 10) for y in (10, 90)],
    "menu": lambda pen: [pen.line((4, y, 96, y), 255, 10) for y in (22, 50, 78)],
    "more vertical": lambda pen: [pen.ellipse((40, y, 60, y + 20), 255) for y in (4, 40, 76)],
    "chevron left": lambda pen: pen.line((70, 8, 28, 50, 70, 92), 255, 12, "curve"),
    "dot": lambda pen: pen.ellipse((5, 5, 95, 95), 255),
}


def screen_with(design, side, ink="black", paper="white", disc=None):
    """Return a screen with the design in its middle, and the box of the design or its disc."""
    mask = Image.new("L", (100, 100))
    design(ImageDraw.Draw(mask))
    image, start = Image.new("RGB", (160, 160), paper), 80 - side // 2
    box = Box(start, start, start + side, start + side)
    if disc:
        box = Box(80 - side, 80 - side, 80 + side, 80 + side)
        ImageDraw.Draw(image).ellipse(box, disc)
    image.paste(ink, (start, start), mask.resize((side, side), Image.Resampling.BOX))
    return image, box


def naming_of(image, box):
    return name_icons(np.asarray(image), [box])[0]


@pytest.mark.parametrize("name", DESIGNS)
@pytest.mark.parametrize(
    ("side", "ink", "paper"),
    [(16, "#444444", "white"), (24, "#e8e8e8", "#1e1e1e"), (56, "#ffd600", "#283593")],
)
def test_an_icon_is_named_at_any_size_and_in_any_colours(name, side, ink, paper):
    assert naming_of(*screen_with(DESIGNS[name], side, ink, paper)).name == name


@pytest.mark.parametrize("name", ["search", "settings", "home"])
def test_a_loose_box_and_jpeg_do_not_change_the_name(name):
    image, box = screen_with(DESIGNS[name], 20, "#1565c0")
    image.save(saved := io.BytesIO(), "JPEG", quality=60)
    loose = Box(box.x1 - 7, box.y1 - 3, box.x2 + 4, box.y2 + 6)
    assert naming_of(Image.open(saved), loose).name == name


@pytest.mark.parametrize(("design", "name"), [(lock, "lock"), (tick, "check circle")])
def test_an_icon_is_named_with_the_disc_behind_it(design, name):
    assert naming_of(*screen_with(design, 18, "white", disc="#2e7d32")).name == name


@pytest.mark.parametrize("text", ["g", "42", "Kb"])
def test_letters_get_no_name(text):
    image = Image.new("RGB", (80, 60), "white")
    pen = ImageDraw.Draw(image)
    pen.text((20, 15), text, "black", font(SANS, 20))
    naming = naming_of(image, Box(*pen.textbbox((20, 15), text, font(SANS, 20))))
    assert naming.name == "" and naming.no_icon > max(dict(naming.guesses).values(), default=0)


def test_a_thin_icon_on_a_disc_gets_no_wrong_name():
    naming = naming_of(*screen_with(search, 18, "white", disc="#2e7d32"))
    assert naming.name in ("", "search") and "search" in dict(naming.guesses)


def test_each_box_gets_its_own_answer_in_order():
    image, box = screen_with(gear, 24)
    boxes = [box, Box(0, 0, 20, 20), Box(500, 500, 520, 520)] * 30
    names = [naming.name for naming in name_icons(np.asarray(image), boxes)]
    assert names == ["settings", "", ""] * 30
    assert name_icons(np.asarray(image), []) == []


def test_the_status_glyphs_are_names_of_the_model():
    assert set(classes()) >= STATUS_GLYPHS


def test_a_status_glyph_is_told_in_its_row_with_its_colour(tmp_path):
    rows = [
        ("Unit tests", "check", "green", 16),
        ("Browser tests", "close", "red", 16),
        ("Licence scan", "warning", "orange", 16),
        ("Preview server", "dot", "green", 11),
        ("Database", "dot", "red", 11),
    ]
    image = Image.new("RGB", (640, 330), "white")
    for row, (text, name, colour, side) in enumerate(rows):
        glyph, box = screen_with(DESIGNS[name], side, colour)
        image.paste(glyph.crop(box), (38 - side // 2, 79 + 48 * row - side // 2))
        ImageDraw.Draw(image).text((58, 70 + 48 * row), text, "black", font(SANS, 15))
    image.save(tmp_path / "checks.png")
    context = foveal.analyze(tmp_path / "checks.png").to_context()
    for text, name, colour, _ in rows:
        assert f"| {text}\n* {colour} {name} icon" in context


@settings(derandomize=True, deadline=None, database=None)
@given(st.tuples(*[st.floats(-20, 60)] * 4))
def test_any_box_gives_an_input_with_a_clear_margin(corners):
    noise = np.random.default_rng(0).integers(0, 256, (40, 40, 3), np.uint8)
    glyph = glyph_input(noise, Box(*corners))
    assert glyph.shape == (SIDE, SIDE) and glyph.sum() == glyph[2:-2, 2:-2].sum()
