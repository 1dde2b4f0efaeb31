"""Seeded screens whose text is known, so that many can be compared without OCR."""

import io
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foveal.images.picture import Picture
from foveal.ocr.reread import Rereader
from foveal.page.scene import Scene
from foveal.query.compare import compare
from foveal.query.compare.side import Snapshot
from foveal.schema.elements import TextLine
from tests.drawing import MONO, SANS, SERIF, font

WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron", "inlet", "jetty"]
THEMES = [("white", "#222222"), ("#1e1e1e", "#d4d4d4"), ("#fdf6e3", "#586e75")]


class Listing:
    """A column of rows beside a menu that stays."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.paper, self.ink = self.rng.choice(THEMES)
        self.size = self.rng.randint(12, 22)
        self.face = font(self.rng.choice([MONO, SANS, SERIF]), self.size)
        self.step = round(self.size * self.rng.uniform(1.5, 2.4))
        self.rows = [self.row() for _ in range(self.rng.randint(5, 9))]

    def row(self):
        words = self.rng.sample(WORDS, self.rng.randint(1, 3))
        return f"{' '.join(words)} {self.rng.randint(100, 999)}"

    def scene(self, rows, form="PNG", quality=75):
        image = Image.new("RGB", (560, 15 * self.step), self.paper)
        pen, texts = ImageDraw.Draw(image), []
        for left, column in ((10, ["Home", "Orders", "Help"]), (150, rows)):
            for number, text in enumerate(column, 1):
                top = number * self.step
                pen.text((left, top), text, self.ink, self.face)
                right = left + round(self.face.getlength(text))
                box = left - 3, top - 2, right + 3, top + self.size + 6
                known = {"confidence": "high", "source": "ocr"}
                texts.append(TextLine(text=text, box=box, **known))
        encoded = io.BytesIO()
        image.save(encoded, form, quality=quality)
        return Snapshot(Scene(Picture(Image.open(encoded).convert("RGB")), texts, Rereader("none")))


def told(before, after):
    return [(one.change, one.before, one.after) for one in compare(before, after, True).elements]


@pytest.mark.parametrize("seed", range(20))
def test_an_inserted_row_is_one_addition_and_backwards_one_removal(seed):
    listing = Listing(seed)
    at, row = listing.rng.randint(0, len(listing.rows)), listing.row()
    short = listing.scene(listing.rows)
    long = listing.scene([*listing.rows[:at], row, *listing.rows[at:]], ["PNG", "JPEG"][seed % 2])
    assert told(short, long) == [("added", None, row)]
    assert told(long, short) == [("removed", row, None)]


@pytest.mark.parametrize("seed", range(20))
def test_any_changed_digit_is_found(seed):
    listing = Listing(seed)
    old = listing.rng.choice(listing.rows)
    new = old[:-1] + listing.rng.choice([digit for digit in "0123456789" if digit != old[-1]])
    edited = [new if row == old else row for row in listing.rows]
    after = listing.scene(edited, ["PNG", "JPEG"][seed % 2], 85)
    assert told(listing.scene(listing.rows), after) == [("text", old, new)]


@pytest.mark.parametrize("seed", range(20))
def test_no_compression_is_a_change(seed):
    listing = Listing(seed)
    lossy = listing.scene(listing.rows, ["JPEG", "WEBP"][seed % 2], listing.rng.randint(40, 98))
    assert told(listing.scene(listing.rows), lossy) == []


@pytest.mark.parametrize("seed", range(30))
def test_any_two_pictures_give_boxes_inside_them(seed):
    rng = np.random.default_rng(seed)

    def scribble(width, height):
        pixels = np.full((height, width, 3), 255, np.uint8)
        for x, y, across, down in rng.integers(0, [width, height, 40, 40], (6, 4)):
            pixels[y : y + down, x : x + across] = rng.integers(0, 255, 3)
        return Snapshot(Scene(Picture(Image.fromarray(pixels)), [], Rereader("none")))

    sizes = rng.choice([1, 2, 9, 120, 300], (2, 2))
    before, after = scribble(*sizes[0]), scribble(*sizes[seed % 2])
    reading = compare(before, after, True)
    assert reading.elements or reading.uncertainties
    for seen in reading.elements:
        width, height = (before if seen.change == "removed" else after).scene.picture.image.size
        x1, y1, x2, y2 = seen.box
        assert 0 <= x1 < x2 <= width and 0 <= y1 < y2 <= height
