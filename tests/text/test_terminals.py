"""Short terminals are read whole, and what a terminal or an editor draws is not taken for text."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import foveal
from foveal.ocr.cell_check import check_cells
from foveal.ocr.cell_decoration import clear_decoration
from foveal.ocr.cell_model import SURE, read_cells
from foveal.ocr.gutters import check_line_numbers
from tests.drawing import MONO, draw_terminal, font

SIZE, MARGIN, STEP = 20, 16, 29
PITCH = font(MONO, SIZE).getlength("m")
CODE = ["def total(rows):", "    prices = load(rows)", "    return sum(prices)", "print(total([]))"]


def read(image):
    return foveal.analyze(image, mode="ocr").to_text()


def cell(row, column):
    x, y = MARGIN + column * PITCH, MARGIN + row * STEP - 2
    return x, y, x + PITCH - 1, y + STEP - 2


def misread(lines, *errors):
    """The pixels of some lines, and their cells with each (row, column, character) put in."""
    pixels, count = np.asarray(draw_terminal("\n".join(lines), SIZE)), max(map(len, lines))
    middles = [MARGIN + 12 + STEP * row for row in range(len(lines))]
    rows = {y: read_cells(pixels, MARGIN, y, PITCH, count) for y in middles}
    for row, column, character in errors:
        rows[middles[row]].put(column, character, 0.99)
    return pixels, rows


def spelt(rows):
    return ["".join(row.characters).rstrip() for row in rows.values()]


@pytest.mark.parametrize(
    ("first", "prompt"), [("$ ls -a", "$"), ("$ rm -rf x", ">"), ("% make -j", "%")]
)
def test_a_short_command_and_the_prompt_beside_a_block_cursor(first, prompt):
    image = draw_terminal(f"{first}\n{prompt}", SIZE)
    ImageDraw.Draw(image).rectangle(cell(1, 2), "#d4d4d4")
    assert read(image) == f"{first}\n{prompt}"


def test_indent_guides_and_marks_of_white_space_are_left_out():
    pen = ImageDraw.Draw(image := draw_terminal("\n".join(CODE), SIZE))
    pen.line((MARGIN, cell(1, 0)[1], MARGIN, cell(2, 0)[3]), "#606060")
    for row in (1, 2):
        for column in range(4):
            x, y, _, _ = cell(row, column)
            pen.rectangle((x + 5, y + 13, x + 6, y + 14), "#707070")
    assert read(image) == "\n".join(CODE)


def test_a_bar_that_joins_the_next_row_is_drawn_and_not_typed():
    pixels, rows = misread([" first line", " other line", " third line"], (1, 0, "|"))
    pixels = pixels.copy()
    pixels[:, MARGIN + 5 : MARGIN + 7] = 212
    clear_decoration(pixels, rows, MARGIN, PITCH, STEP)
    assert spelt(rows)[1] == "│other line"


def test_a_typed_table_keeps_its_bars():
    lines = ["| id | name |", "| 7  | Mira |", "| 12 | Omar |", "| 30 | Lena |"]
    pixels, rows = misread(lines, (2, 5, "!"))
    clear_decoration(pixels, rows, MARGIN, PITCH, STEP)
    assert spelt(rows) == lines


def test_a_heading_above_rising_numbers_keeps_its_letters():
    lines = ["order", "1", "2", "3", "4"]
    pixels, rows = misread(lines)
    check_line_numbers(pixels, rows, MARGIN, PITCH)
    assert spelt(rows) == lines


@pytest.mark.parametrize(
    ("text", "column", "wrong"),
    [("is visible now", 8, "]"), ("the tables here", 7, "1"), ("run --watch", 4, "─")],
)
def test_a_character_that_does_not_suit_its_place_is_read_again(text, column, wrong):
    pixels, rows = misread([text], (0, column, wrong))
    ((middle, row),) = rows.items()
    check_cells(pixels, row, MARGIN, middle, PITCH)
    assert spelt(rows) == [text]
    assert row.probabilities[column] < SURE


def test_line_numbers_half_a_cell_off_the_grid_are_put_in_one_column():
    face, rows = font(MONO, 24), {}
    pen = ImageDraw.Draw(image := Image.new("RGB", (320, 500), "#1d1f21"))
    pitch, numbers = face.getlength("0"), range(10, 24)
    for number in numbers:
        y = 30 * (number - 9)
        pen.text((2.5 * pitch, y), str(number), "#c5c8c6", face, "lm")
        pen.text((6 * pitch, y), "let sum = 0;", "#c5c8c6", face, "lm")
        rows[y] = read_cells(np.asarray(image), 0, y, pitch, 18)
        rows[y].put(slice(0, 6), f"  {number}  " if number % 3 else f"   {number} ")
    check_line_numbers(np.asarray(image), rows, 0, pitch)
    read = ["".join(row.characters) for row in rows.values()]
    assert read == [f"  {number}  let sum = 0;" for number in numbers]
