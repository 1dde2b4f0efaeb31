"""The table reader on made-up text, whose places are known exactly."""

import random

import pytest
from PIL import Image, ImageDraw

from foveal.extract.tables import extract_tables
from foveal.images.picture import Picture
from foveal.ocr.reread import Rereader
from foveal.page.model import to_observations
from foveal.page.scene import Scene
from foveal.schema.base import Place
from foveal.schema.elements import TextLine
from tests.render.samples import result

WORDS = [
    "Total",
    "Mean age",
    "12.5",
    "7",
    "(n = 4)",
    "-",
    "|",
    "────",
    "a....... 3",
    "表 1",
    "x:",
    "A",
]


def text(words, box, source="pdf", place=None):
    return TextLine(text=words, confidence="high", source=source, box=box, place=place)


@pytest.mark.parametrize("seed", range(25))
def test_any_regular_grid_comes_back_as_it_was(seed):
    chance = random.Random(seed)
    width, height, step = chance.randint(2, 7), chance.randint(4, 30), chance.randint(20, 40)
    rows = [[f"Head{n}" for n in range(width)]] + [
        [f"Row{row}"]
        + [
            str(chance.randrange(10**5)) if n < 2 or chance.random() < 0.8 else ""
            for n in range(1, width)
        ]
        for row in range(height)
    ]
    leans = [chance.choice([0, 0.5, 1]) for _ in range(width)]
    texts = []
    for number, row in enumerate(rows):
        for column, words in enumerate(row):
            x = 20 + 110 * column + round(leans[column] * (70 - 9 * len(words)))
            y = 20 + step * number + chance.randint(-1, 1)
            texts += [text(words, (x, y, x + 9 * len(words), y + 16))] if words else []
    chance.shuffle(texts)
    scene = Scene(Picture(Image.new("RGB", (820, 1300), "white")), texts, Rereader("none"))
    (table,) = extract_tables(scene, True).elements
    assert table.rows == tuple(map(tuple, rows))


def jumble(seed):
    """Rectangles and words at random places."""
    chance = random.Random(seed)
    size = chance.choice([(1, 1), (300, 200), (300, 200), (500, 90)])
    image = Image.new("RGB", size, "white")
    for _ in range(chance.randrange(14)):
        x, y = chance.randrange(0, 300, 50), chance.randrange(0, 200, 20)
        box = x, y, x + chance.randrange(0, 250, 50), y + chance.randrange(0, 120, 20)
        ImageDraw.Draw(image).rectangle(box, outline="black")
    texts, source = [], chance.choice(["pdf", "ocr"])
    for row in range(chance.randrange(60)):
        x, y = chance.randrange(3, 300, 50), chance.randrange(3, 200, chance.choice([20, 20, 7]))
        box = x, y, x + chance.choice([0, 8, 30, 40, 90]), y + chance.choice([14, 14, 14, 3, 40])
        box = tuple(min(side, size[n % 2]) for n, side in enumerate(box))
        place = Place(block=0, row=row, column=0 if seed % 3 == 0 else None)
        texts.append(text(chance.choice(WORDS), box, source, place if seed % 2 else None))
    return Scene(Picture(image), texts, Rereader("none"))


def test_any_jumble_gives_only_well_formed_tables():
    tables = [
        table
        for seed in range(60)
        for asked in (True, False)
        for table in extract_tables(jumble(seed), asked).elements
    ]
    assert len(tables) >= 10 and any(table.spans for table in tables)
    for table in tables:
        assert len({len(row) for row in table.rows}) == 1
        covered = [
            (row + down, column + across)
            for row, column, rows, columns in table.spans
            for down in range(rows)
            for across in range(columns)
        ]
        assert len(covered) == len(set(covered))
        corners = {span[:2] for span in table.spans}
        assert not any(table.rows[row][column] for row, column in set(covered) - corners)


def test_a_doubtful_cell_is_named_and_marked_in_the_context():
    rows = [("Part", "Count", "Price"), ("Bolts", "12", "4.50"), ("Nuts", "3O", "2.25")]
    rows += [("Washers", "8", "0.75")]
    lines = [
        TextLine(
            text=cell, confidence="medium" if cell == "3O" else "high", box=(x, y, x + 50, y + 16)
        )
        for y, row in zip(range(20, 200, 30), rows, strict=False)
        for x, cell in zip((20, 150, 280), row, strict=True)
    ]
    scene = Scene(Picture(Image.new("RGB", (400, 200), "white")), lines, Rereader("none"))
    (table,) = to_observations(extract_tables(scene, True).elements, "img_1", 1)
    assert table.rows == tuple(rows) and table.doubtful_cells == ((2, 1),)
    context = result([table]).to_context()
    assert "| Nuts | ⟦?3O⟧ | 2.25 |" in context and "nor are words in ⟦?…⟧" in context
