"""Reading order, from boxes alone."""

import random

import numpy as np
import pytest

from foveal.ocr.line import OcrLine, corners
from foveal.ocr.orientation import turn_back
from foveal.ocr.reading_order import arrange
from foveal.schema.base import Box

HEIGHT, STEP = 20, 26


def line(text, x, y, width):
    return OcrLine(text, corners(Box(x, y, x + width, y + HEIGHT)), "high")


def order(lines, rng):
    return [found.text for found, _ in arrange(rng.sample(lines, len(lines)))]


def article(rng):
    count, width = rng.randint(2, 4), rng.randint(260, 420)
    lines = [line("The headline", 0, 0, count * (width + 30) - 40)]
    for column in range(count):
        for row in range(rng.randint(6, 30)):
            length = width * (rng.uniform(0.3, 1) if row % 5 == 4 else 1)
            lines.append(
                line(f"column {column} row {row}", column * (width + 30), 60 + row * STEP, length)
            )
    return [*lines, line("The footer", 0, 950, count * (width + 30) - 40)]


@pytest.mark.parametrize("seed", range(15))
def test_columns_are_read_one_by_one_however_the_page_lies(seed):
    rng = random.Random(seed)
    lines = article(rng)
    angle = rng.randrange(4) * np.pi / 2 + rng.uniform(-0.1, 0.1)
    turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))], np.float32)
    turned = [OcrLine(one.text, one.quad @ turn, "high") for one in lines]
    assert order(turned, rng) == [one.text for one in lines]


@pytest.mark.parametrize("seed", range(15))
def test_a_table_is_read_row_by_row(seed):
    rng = random.Random(seed)
    columns = rng.randint(2, 6)
    cells = [
        line(
            f"cell {row} {column}",
            column * 170,
            row * 34 + rng.uniform(-2, 2),
            rng.randint(30, 135),
        )
        for row in range(rng.randint(2, 20))
        for column in range(columns)
        if column == 0 or rng.random() < 0.9
    ]
    assert order(cells, rng) == [cell.text for cell in cells]
    rows = {(place.block, place.row, found.text.split()[1]) for found, place in arrange(cells)}
    assert len(rows) == len({row[:2] for row in rows}) == len({row[2] for row in rows})


@pytest.mark.parametrize("seed", range(10))
def test_a_chat_is_read_in_turns(seed):
    rng = random.Random(seed)
    lines, y = [], 0
    for message in range(12):
        x = rng.choice((0, 500))
        for row in range(rng.randint(1, 4)):
            lines.append(line(f"message {message} row {row}", x, y, rng.randint(250, 300)))
            y += STEP
        y += 24
    assert order(lines, rng) == [one.text for one in lines]


def test_a_sidebar_comes_before_the_page_beside_it():
    menu = [line(f"menu {row}", 0, row * 43, 90) for row in range(8)]
    body = [line(f"body {row}", 200, 10 + row * STEP, 600) for row in range(14)]
    assert order(menu + body, random.Random(0)) == [one.text for one in menu + body]


@pytest.mark.parametrize("seed", range(20))
def test_any_boxes_are_each_placed_once(seed):
    rng = random.Random(seed)
    lines = [
        line(str(n), rng.uniform(0, 900), rng.uniform(0, 600), rng.uniform(1, 300))
        for n in range(rng.randrange(80))
    ]
    placed = arrange(lines)
    assert sorted(found.text for found, _ in placed) == sorted(one.text for one in lines)
    places = [(place.block, place.row) for _, place in placed]
    assert places == sorted(places)


@pytest.mark.parametrize("turns", range(4))
def test_a_point_on_the_turned_page_maps_back_to_its_pixel(turns):
    page = np.arange(35).reshape(5, 7)
    turned = np.rot90(page, turns)
    ys, xs = np.indices(turned.shape).reshape(2, -1)
    x, y = turn_back(np.stack([xs, ys], 1) + 0.5, turns, *turned.shape).astype(int).T
    assert (page[y, x] == turned[ys, xs]).all()
