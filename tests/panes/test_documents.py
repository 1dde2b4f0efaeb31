"""Reading order on pages of several columns, from known lines."""

import random
from dataclasses import replace

import pytest

from foveal.ocr.line import OcrLine, corners
from foveal.ocr.reading_order import arrange
from foveal.schema.base import Box
from tests.panes.screens import Screen

HEIGHT, GUTTER = 20, 30


class Page:
    """Keeps its lines in the order in which they were written, which is the right one."""

    def __init__(self, seed, step=24):
        self.rng, self.step, self.lines = random.Random(seed), step, []

    def write(self, x, y, width, height=HEIGHT):
        y += self.rng.uniform(-1, 1)
        box = Box(x, y, x + width, y + height)
        self.lines.append(OcrLine(f"words {len(self.lines)}", corners(box), "high"))

    def prose(self, x, y, width, rows):
        for row in range(rows):
            indent = 2 * HEIGHT * (row % 7 == 0)
            share = self.rng.uniform(0.3, 0.9) if row % 7 == 6 else self.rng.uniform(0.93, 1)
            self.write(x + indent, y + row * self.step, share * width - indent)

    def questions(self, x, y, width, count):
        """Write questions of one or two lines, each with short answers under it."""
        for number in range(count):
            shares = [1, self.rng.uniform(0.2, 0.9)][number % 2 :]
            shares += [self.rng.uniform(0.1, 0.5) for _ in range(self.rng.randint(2, 4))]
            for share in shares:
                self.write(x, y, share * width)
                y += self.step

    def read(self, *others):
        lines = [*self.lines, *others]
        placed = arrange(self.rng.sample(lines, len(lines)))
        return [line.text for line, _ in placed if line not in others]

    @property
    def texts(self):
        return [line.text for line in self.lines]


@pytest.mark.parametrize("step", [22, 30, 38, 44])
@pytest.mark.parametrize("seed", range(4))
def test_a_paper_is_read_from_its_head_to_its_foot_at_any_leading(seed, step):
    page = Page(seed, step)
    page.write(0, 0, 200)
    page.write(850, 0, 80)
    page.write(150, 80, 630, 36)
    page.prose(60, 150, 810, 4)
    top = 150 + 6 * step
    page.prose(0, top, 450, 24)
    page.write(0, top + 25 * step, 380, 15)
    page.write(560, top + 8 * step, 280, 16)
    page.prose(450 + GUTTER, top + 10 * step, 450, 16)
    page.write(0, top + 29 * step, 160)
    page.write(890, top + 29 * step, 40)
    assert page.read() == page.texts


@pytest.mark.parametrize("step", [24, 36])
@pytest.mark.parametrize("seed", range(8))
def test_columns_of_mostly_short_lines_are_no_table(seed, step):
    page = Page(seed, step)
    for column in range(2 + seed % 2):
        page.questions(column * (450 + GUTTER), 0, 450, 8)
    assert page.read() == page.texts


@pytest.mark.parametrize("seed", range(8))
def test_a_table_of_two_wide_columns_keeps_its_rows(seed):
    page = Page(seed)
    for row in range(25):
        for x in (0, 480):
            page.write(x, 38 * row, page.rng.uniform(100, 450))
    assert page.read() == page.texts


@pytest.mark.parametrize("seed", range(4))
def test_a_stamp_across_the_gutter_does_not_mix_the_columns(seed):
    page = Page(seed)
    for x in (0, 450 + GUTTER):
        page.prose(x, 0, 450, 30)
    stamp = OcrLine("DRAFT", corners(Box(200, 10, 750, 700)), "high")
    assert page.read(stamp) == page.texts


@pytest.mark.parametrize("seed", range(4))
def test_articles_that_interlock_are_read_one_by_one(seed):
    page, pitch = Page(seed), 300 + GUTTER
    page.write(0, 0, 620, 50)
    for column in range(2):
        page.prose(column * pitch, 70, 300, 14)
    page.write(0, 440, 290, 44)
    page.prose(0, 500, 300, 30)
    page.prose(2 * pitch, 0, 300, 31)
    page.write(pitch, 780, 620, 50)
    for column in (1, 2):
        page.prose(column * pitch, 850, 300, 15)
    read = page.read()
    for start, stop in ((0, 29), (29, 60), (60, 91), (91, 122)):
        first = read.index(page.texts[start])
        assert read[first : first + stop - start] == page.texts[start:stop]


@pytest.mark.parametrize("rows", [20, 32])
def test_the_box_of_a_figure_cuts_no_column_beside_it(rows):
    screen = Screen(900, 620)
    screen.pen.rectangle((305, 120, 590, 330), outline="black")
    texts = [
        [f"the {side} column runs on in row {row:02}" for row in range(rows)]
        for side in ("first", "other")
    ]
    for x, column in zip((20, 620), texts, strict=True):
        screen.column(x, 20, column, 18)
    assert [row for _, held in screen.outline() for row in held] == [*texts[0], *texts[1]]


def broken(page, rows):
    """Break these lines in two, as OCR does at a symbol that it passes over."""
    for row in sorted(rows, reverse=True):
        box = page.lines[row].box
        x = box.x1 + page.rng.uniform(0.3, 0.7) * box.width
        parts = box._replace(x2=x - 8), box._replace(x1=x + 8)
        page.lines[row : row + 1] = [
            OcrLine(f"part {n} of {row}", corners(part), "high") for n, part in enumerate(parts)
        ]


@pytest.mark.parametrize("seed", range(4))
def test_lines_in_pieces_are_still_prose(seed):
    page = Page(seed)
    for x in (0, 450 + GUTTER):
        page.prose(x, 0, 450, 24)
    broken(page, range(1, 48, 3))
    stamp = OcrLine("DRAFT", corners(Box(200, 10, 750, 560)), "high")
    assert page.read(stamp) == page.texts


def test_a_wide_table_does_not_hide_the_gutter_of_the_prose_below():
    page = Page(0)
    for row in range(6):
        for column in range(18):
            page.write(52 * column, 24 * row, 30)
    page.write(0, 170, 930)
    cells = len(page.lines)
    for x in (0, 450 + GUTTER):
        page.prose(x, 220, 450, 6)
    page.lines[cells:] = [replace(x, text=x.text * 10) for x in page.lines[cells:]]
    assert page.read() == page.texts


@pytest.mark.parametrize("seed", range(4))
def test_a_headline_after_a_break_in_both_columns_starts_a_new_article(seed):
    page = Page(seed)
    for top in (0, 460):
        page.write(0, top, 430, 44)
        for x in (0, 450 + GUTTER):
            page.prose(x, top + 60, 450, 14)
    assert page.read() == page.texts


def test_vertical_lines_do_not_interrupt_the_prose_beside_them():
    page = Page(0)
    page.write(470, 0, 50, 500)
    page.prose(0, 0, 450, 30)
    page.write(540, 100, 16, 400)
    assert page.read() == page.texts
