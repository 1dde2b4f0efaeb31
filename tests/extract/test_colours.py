import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

import foveal
from foveal.extract.colours import extract_colours
from foveal.images.picture import Picture
from foveal.page.scene import Scene
from tests.drawing import SANS, font


def colours_in(image, **options):
    return [seen for seen in foveal.analyze(image, **options).observations if seen.kind == "color"]


def draw_screen():
    image = Image.new("RGB", (400, 200), "#fafafa")
    pen = ImageDraw.Draw(image)
    pen.text((20, 20), "Your changes are not saved yet", font=font(SANS, 20), fill="#444444")
    pen.rectangle((200, 100, 359, 159), fill="#0d6efd")
    pen.text((245, 115), "Save", font=font(SANS, 26), fill="#ffe08a")
    return image


def test_a_question_about_colour_gets_fills_and_text_but_no_blends():
    found = colours_in(draw_screen(), instruction="What colour is the button?")
    assert [seen.text for seen in found[:2]] == ["#fafafa", "#0d6efd"]
    assert {seen.text for seen in found[2:]} == {"#444444", "#ffe08a"}
    assert {seen.confidence for seen in found} == {"high"}


def test_a_region_has_its_own_colours():
    found = colours_in(draw_screen(), region=[500, 500, 900, 800])
    assert [seen.text for seen in found] == ["#0d6efd", "#ffe08a"]
    assert found[0].share > 0.9


def test_a_screen_with_text_has_no_palette_unless_asked():
    assert colours_in(draw_screen()) == []


def test_a_photo_gets_a_few_colours_that_occur_in_it():
    halves = np.repeat([[60, 120, 220], [40, 140, 50]], [130, 70], axis=0)[:, None]
    noise = np.random.default_rng(0).normal(0, 4, (200, 300, 3))
    pixels = (halves + noise).astype(np.uint8)
    sky, grass = colours_in(Image.fromarray(pixels))
    for seen, wanted, share in ((sky, halves[0], 0.65), (grass, halves[-1], 0.35)):
        value = list(bytes.fromhex(seen.text[1:]))
        assert (pixels == value).all(-1).any()
        assert np.abs(wanted - value).max() < 12
        assert (seen.share, seen.confidence) == (pytest.approx(share, abs=0.03), "medium")


@pytest.mark.parametrize("seed", range(15))
def test_flat_colours_come_back_exactly_with_their_shares(seed):
    chance = random.Random(seed)
    widths = chance.sample(range(10, 90), chance.randint(1, 8))
    values = [[30 * n, chance.randrange(256), chance.randrange(256)] for n in range(len(widths))]
    pixels = np.repeat(np.uint8(values), widths, axis=0)[None].repeat(chance.choice([1, 40]), 0)
    found = extract_colours(Scene(Picture(Image.fromarray(pixels)), []), True).elements
    assert [(seen.text, seen.share) for seen in found] == [
        (f"#{bytes(value).hex()}", round(width / sum(widths), 4))
        for width, value in sorted(zip(widths, values, strict=True), reverse=True)
    ]


def test_one_pixel():
    assert [seen.text for seen in colours_in(Image.new("RGB", (1, 1), "#123456"))] == ["#123456"]
