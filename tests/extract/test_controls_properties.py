"""Seeded properties of the geometry behind controls. No OCR runs here."""

import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foveal.extract.controls import extract_controls
from foveal.extract.controls.colours import fill_of
from foveal.extract.controls.model_input import CLOSE_ROWS, views_of
from foveal.extract.controls.phrases import split_by_widths
from foveal.extract.controls.proposals import Proposal
from foveal.extract.controls.screen import prepare_screen
from foveal.images.picture import Picture
from foveal.ocr.reread import Rereader
from foveal.page.model import to_observations
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine
from tests.drawing import SANS, font


@pytest.mark.parametrize("seed", range(30))
def test_a_rounded_rectangle_is_found_once_with_its_box_and_fill(seed):
    rng = random.Random(seed)
    x, y, width, height = (rng.randint(*span) for span in ((5, 30), (5, 30), (50, 200), (20, 48)))
    fill, background = bytes(rng.randint(60, 190) for _ in "rgb"), rng.choice(["white", "black"])
    image = Image.new("RGB", (240 * 4, 90 * 4), background)
    corners = 4 * x, 4 * y, 4 * (x + width) - 1, 4 * (y + height) - 1
    ImageDraw.Draw(image).rounded_rectangle(corners, rng.randint(0, 2 * height), tuple(fill))
    screen = prepare_screen(Scene(Picture(image.reduce(4)), []))
    (rectangle,) = screen.find_rectangles()
    assert np.allclose(rectangle.box, Box(x, y, x + width, y + height), atol=1)
    assert fill_of(screen, rectangle.box) == f"#{fill.hex()}"


@pytest.mark.parametrize("seed", range(20))
def test_a_view_shows_both_ends_of_its_box_at_any_size_and_place(seed):
    rng = random.Random(seed)
    height = rng.randint(16, 150)
    width = round(height * rng.uniform(1, 9))
    # OpenCV cannot remap from a picture as tall as the second.
    x, y = rng.randint(60, 99), rng.choice([80, 33_000]) if width < 200 else 80
    image = Image.new("RGB", (x + width + 60, y + height + 60), "white")
    image.paste("red", (x, y, x + width // 2, y + height))
    image.paste("blue", (x + width // 2, y, x + width, y + height))
    screen = prepare_screen(Scene(Picture(image), []))
    boxes = Box(0, 0, 9, 9), screen.from_scene(Box(x, y, x + width, y + height))
    row = views_of(screen, [Proposal(box) for box in boxes])[1, CLOSE_ROWS // 2].tolist()
    assert row[0] == row[-1] == [255, 255, 255]
    assert (row[14], row[-15]) == ([255, 0, 0], [0, 0, 255])


@pytest.mark.parametrize("seed", range(20))
def test_sharing_text_out_loses_and_moves_no_letter(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("abiW 中:", k=rng.randint(0, 30)))
    widths = [rng.uniform(1, 90) for _ in range(rng.randint(1, 6))]
    pieces = split_by_widths(text, widths)
    assert len(pieces) == len(widths)
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


def test_labels_that_ocr_ran_together_are_parted():
    assert split_by_widths("CentralHarborValley", [45, 43, 38]) == ["Central", "Harbor", "Valley"]


def clutter(rng):
    width, height = (rng.choice([1, 2, 9, 60, 300, 300]) for _ in "xy")
    image = Image.new("RGB", (width, height), rng.choice(["white", "black"]))
    pen, texts = ImageDraw.Draw(image), []
    for _ in range(rng.randint(0, 30)):
        x, y = rng.randrange(width), rng.randrange(height)
        box = x, y, min(x + rng.randint(1, 120), width), min(y + rng.randint(1, 40), height)
        colour = tuple(rng.randbytes(3))
        if rng.random() < 0.5:
            pen.rounded_rectangle(
                box, rng.randint(0, 20), **{rng.choice(["fill", "outline"]): colour}
            )
        else:
            text = rng.choice(["O", "Save", "Name: value", "- -", "设置"])
            pen.text((x, y), text, colour)
            texts.append(TextLine(text=text, confidence="high", source="ocr", box=box))
    return Scene(Picture(image), texts, Rereader("none"))


@pytest.mark.parametrize("seed", range(120))
def test_any_clutter_gives_clicks_inside_boxes_inside_the_picture(seed):
    scene = clutter(random.Random(seed))
    extraction = extract_controls(scene, asked=True)
    assert extraction.elements or extraction.uncertainties
    assert extraction == extract_controls(scene, asked=True)
    for observation in to_observations(extraction.elements, "img_1", 1):
        (x1, y1, x2, y2), (x, y) = observation.pixel_box, observation.click
        assert 0 <= x1 <= x < x2 <= scene.picture.image.width
        assert 0 <= y1 <= y < y2 <= scene.picture.image.height


@pytest.mark.parametrize(
    "lines",
    [
        [("Email [", (16, 28, 70, 52)), ("ann@example.org", (72, 28, 204, 52))],
        [("Email [ann@example.org", (16, 28, 204, 52))],
        [("Email [ ann@example.org", (16, 28, 204, 52))],
        [("Email| ann@example.org", (16, 28, 204, 52))],
    ],
)
def test_a_border_that_ocr_read_as_a_bracket_is_in_neither_label_nor_value(lines):
    image = Image.new("RGB", (320, 80), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((65, 25, 270, 55), outline="black", width=2)
    for x, text in ((20, "Email"), (74, "ann@example.org")):
        pen.text((x, 40), text, "black", font(SANS, 15), anchor="lm")
    texts = [TextLine(text=text, confidence="medium", source="ocr", box=box) for text, box in lines]
    (field,) = extract_controls(Scene(Picture(image), texts), asked=True).elements
    assert (field.role, field.text, field.value) == ("input", "Email", "ann@example.org")
