"""Panes and reading order, from drawn pixels and known lines."""

import random

import numpy as np
import pytest
from PIL import Image

from foveal.geometry import covered
from foveal.ocr.line import GridSpacing, OcrLine, corners
from foveal.page.panes.cells import split_at
from foveal.schema.base import Box
from tests.panes.screens import MENU, PITCH, STEP, Screen, admin_page

CODE = ["def total(rows):", "    amount = 0", "    for row in rows:", "        amount += row.price"]
TABLE = [("Item", "Place", "Owner"), ("Bolts", "Shelf", "Maria"), ("Nuts", "Drawer", "Kenji")]
TABLE += [("Washers", "Cellar", "Amara"), ("Rivets", "Attic", "Jonas")]


def test_a_bar_a_sidebar_and_cards_are_read_one_after_the_other():
    screen = admin_page()
    assert screen.outline() == [
        ("toolbar", ["Northwind | Sign out"]),
        ("sidebar", MENU),
        ("card", ["Billing", "Plan renews in May", "Card ends in 4242"]),
        ("card", ["Storage", "Backups are kept", "Archive is off"]),
    ]
    bar, menu, billing, storage = screen.layout().panes
    assert [pane.title for pane in (bar, menu, billing, storage)] == [
        None,
        None,
        "Billing",
        "Storage",
    ]
    assert (bar.fill, billing.fill) == ("#1f5fbf", "#ffffff")
    assert billing.box == pytest.approx((200, 70, 520, 220), abs=3)


def test_a_page_of_text_with_buttons_has_no_panes():
    screen = Screen()
    screen.column(40, 40, [f"This is line {n} of a paragraph that runs on" for n in range(9)], 22)
    for x, label in ((40, "Accept"), (170, "Decline")):
        screen.pen.rounded_rectangle((x, 300, x + 100, 336), 5, "#dde6f5")
        screen.write(x + 22, 310, label)
    assert not screen.layout().panes


@pytest.mark.parametrize("rules", ["grid", "columns", "stripes", "first column"])
def test_a_table_keeps_its_rows_and_its_cells_are_no_panes(rules):
    screen = Screen(600, 200)
    for row, cells in enumerate(TABLE):
        y = row * 40
        if rules == "stripes" and row % 2 == 0:
            screen.pen.rectangle((0, y, 600, y + 39), "#eeeeee")
        if rules == "first column":
            screen.pen.rectangle((0, y, 199, y + 39), "#eeeeee")
        for column, cell in enumerate(cells):
            if rules == "grid":
                screen.pen.rectangle((column * 200, y, column * 200 + 200, y + 40), outline="gray")
            if rules == "columns":
                screen.pen.line((column * 200, y, column * 200, y + 40), "gray")
            screen.write(column * 200 + 12, y + 11, cell)
    assert screen.outline() == [(None, [" | ".join(cells) for cells in TABLE])]


def test_line_numbers_stay_with_their_lines_beside_a_sidebar_of_the_same_step():
    screen = Screen(700, 300)
    screen.pen.rectangle((0, 0, 150, 300), "#e8e8e8")
    screen.pen.line((196, 0, 196, 300), "gray")
    screen.column(12, 10, MENU, STEP)
    screen.type(205, 10, CODE * 2)
    screen.column(170, 10, "12345678", STEP)
    numbered = [f"{n} | {row.strip()}" for n, row in enumerate(CODE * 2, 1)]
    assert screen.outline() == [("sidebar", MENU), ("editor", numbered)]


def test_the_sides_of_a_diff_on_one_grid_are_cut_apart():
    screen = Screen(760, 120)
    screen.type(10, 10, [f"{n} {row:<30} {n + 5} {row}" for n, row in enumerate(CODE, 11)])
    assert screen.outline() == [
        ("editor", [f"{n} {row}" for n, row in enumerate(CODE, first)]) for first in (11, 16)
    ]


def boxed(title, rows, width=26):
    top = f"┌{title:─<{width}}┐"
    return [top, *(f"│{row:<{width}}│" for row in rows), f"└{'─' * width}┘"]


def test_boxes_in_a_terminal_are_panes_with_the_titles_in_their_borders():
    files, log = ["cart.py", "orders.py", "README.md"], ["Fix the total", "Add a test", "Start"]
    screen = Screen(560, 130)
    screen.type(
        10, 10, [a + b for a, b in zip(boxed("Files", files), boxed("Log", log), strict=True)]
    )
    assert screen.outline() == [("card", ["Files", *files]), ("card", ["Log", *log])]
    assert [pane.title for pane in screen.layout().panes] == ["Files", "Log"]


def test_a_lone_box_of_characters_is_kept_as_text():
    screen, rows = Screen(400, 160), ["$ notes", *boxed("", ["Update ready", "Run the installer"])]
    screen.type(10, 10, rows)
    assert screen.outline() == [(None, rows)]


@pytest.mark.parametrize("gap", [None, 6, 20])
def test_a_tile_keeps_its_label_with_its_value(gap):
    screen, tiles = (
        Screen(660, 140, "#f0f0f0"),
        [("Orders", "1,204"), ("Refunds", "37"), ("Revenue", "$9,310")],
    )
    for x, (label, value) in zip((20, 230, 440), tiles, strict=True):
        if gap:
            screen.pen.rectangle((x, 20, x + 209 - gap, 120), "white")
        screen.write(x + 14, 34, label)
        screen.write(x + 14, 64, value, 26)
    assert [row for _, rows in screen.outline() for row in rows] == [
        t for tile in tiles for t in tile
    ]


def test_a_dialog_comes_after_the_page_that_it_dims():
    screen = admin_page()
    screen.image.paste(screen.image.point(lambda level: level // 2))
    screen.pen.rectangle((300, 240, 600, 380), "white")
    screen.column(320, 256, ["Delete the order?", "This cannot be undone."], 44)
    assert screen.outline()[-1] == ("dialog", ["Delete the order?", "This cannot be undone."])
    assert screen.layout().panes[-1].title == "Delete the order?"


def test_a_light_card_on_a_dark_page_is_no_dialog():
    screen = Screen(fill="#202020")
    screen.column(20, 20, MENU, ink="white")
    screen.pen.rectangle((300, 240, 600, 380), "white")
    screen.column(320, 256, ["Welcome back", "Sign in to go on."], 44)
    assert [pane.role for pane in screen.layout().panes] == ["card"]


def test_chat_bubbles_are_messages_in_turn():
    screen = Screen(480, 260)
    said = ["Is the build green yet?", "Not yet, one test fails", "Which one is it?"]
    for turn, text in enumerate(said):
        x, y = (280, 20)[turn % 2 == 0], 20 + 60 * turn
        screen.write(x + 14, y + 9, text)
        right = screen.lines.pop().box.x2 + 14
        screen.pen.rounded_rectangle((x, y, right, y + 34), 17, ("#e5e5ea", "#b5e8a8")[turn % 2])
        screen.write(x + 14, y + 9, text)
    assert screen.outline() == [("message", [text]) for text in said]
    assert [pane.fill for pane in screen.layout().panes] == ["#e5e5ea", "#b5e8a8", "#e5e5ea"]


@pytest.mark.parametrize(("underline", "role"), [(True, "tabs"), (False, "toolbar")])
def test_a_bar_with_one_label_underlined_is_tabs(underline, role):
    screen = Screen(600, 300)
    screen.pen.line((0, 40, 600, 40), "#cccccc")
    for x, label in ((20, "General"), (110, "Network"), (200, "Privacy")):
        screen.write(x, 10, label)
    if underline:
        screen.pen.rectangle((104, 38, 174, 40), "#1f5fbf")
    screen.column(50, 90, ["Use a proxy for all hosts", "Ask before each download"])
    assert screen.outline()[0] == (role, ["General | Network | Privacy"])


def test_a_photo_in_a_page_is_a_picture():
    screen, rng = admin_page(), np.random.default_rng(1)
    coarse = Image.fromarray(rng.integers(0, 256, (20, 30, 3), np.uint8))
    screen.image.paste(coarse.resize((300, 200), Image.Resampling.BICUBIC), (220, 280))
    (picture,) = [pane for pane in screen.layout().panes if pane.role == "picture"]
    assert picture.box == pytest.approx((220, 280, 520, 480), abs=16)


def test_a_legend_is_not_mixed_with_the_ticks_of_its_plot():
    screen, names = Screen(760, 260), ["Used", "Free", "Cached", "Shared"]
    for row in range(5):
        screen.write(10, 22 + 44 * row, f"{400 - 100 * row}")
        screen.pen.line((50, 30 + 44 * row, 600, 30 + 44 * row), "#cccccc")
    screen.column(630, 22, names, 22)
    assert screen.outline() == [(None, ["400", "300", "200", "100", "0", *names])]


@pytest.mark.parametrize("seed", range(25))
def test_any_screen_keeps_each_line_once_and_each_pane_in_one_piece(seed):
    rng = random.Random(seed)
    screen = Screen(rng.randint(40, 900), rng.randint(40, 600))
    width, height = screen.image.size
    for _ in range(rng.randrange(14)):
        x, y = rng.uniform(-50, width), rng.uniform(-50, height)
        box = x, y, x + rng.uniform(1, width), y + rng.uniform(1, height)
        screen.pen.rectangle(box, rng.choice(["white", "#dddddd", "#888888", None]), "gray")
    for n in range(rng.randrange(60)):
        screen.write(
            rng.uniform(-9, width), rng.uniform(-9, height), f"word {n}", rng.choice([11, 14, 30])
        )
    lines, panes = screen.layout()
    assert sorted(line.text for line, _, _ in lines) == sorted(line.text for line in screen.lines)
    places = [(place.block, place.row) for _, place, _ in lines]
    assert places == sorted(places)
    held = {index: [] for index in range(len(panes))}
    for position, (_, _, index) in enumerate(lines):
        while index is not None:
            held[index].append(position)
            index = panes[index].parent
    for index, pane in enumerate(panes):
        assert covered(pane.box, Box(0, 0, width, height)) == 1
        assert pane.parent is None or pane.parent < index
        assert not held[index] or held[index][-1] - held[index][0] == len(held[index]) - 1


@pytest.mark.parametrize("seed", range(10))
def test_cutting_a_row_loses_no_word_and_cuts_none(seed):
    rng = random.Random(seed)
    words = [rng.choice(["a", "cart.py", "总计", "12", "│"]) for _ in range(8)]
    text = " ".join(words)
    width = PITCH * (len(text) + 2 * words.count("总计"))
    line = OcrLine(text, corners(Box(0, 0, width, STEP)), "high", grid=GridSpacing(PITCH, STEP))
    for x in range(-5, int(width) + 5):
        kept = [word for part in split_at(line, x) for word in part.text.split()]
        assert [word for word in kept if word != "│"] == [word for word in words if word != "│"]


def test_a_wall_goes_on_past_a_break():
    screen = Screen(600, 400)
    screen.pen.line((180, 0, 180, 150), "#999999")
    screen.pen.line((180, 170, 180, 400), "#999999")
    screen.column(16, 30, MENU, step=70)
    rows = [f"Note {row} about the spring delivery" for row in range(9)]
    screen.column(200, 12, rows, step=41)
    assert [run for _, run in screen.outline()] == [MENU, rows]


def test_a_table_of_two_rows_is_not_cut_at_its_columns():
    screen = Screen(900, 140)
    screen.pen.rectangle((10, 10, 890, 130), outline="#999999")
    screen.pen.line((10, 55, 890, 55), "#999999")
    for column, (head, cell) in enumerate(zip(*TABLE[:2], strict=True)):
        x = 10 + 293 * column
        screen.pen.line((x, 10, x, 130), "#999999")
        screen.write(x + 12, 24, head)
        screen.write(x + 12, 66 + 14 * column, cell)
    assert "panel" not in dict(screen.outline())


def test_bars_between_the_columns_of_a_listing_are_no_walls():
    cells = [f"{word} of the north depot" for word in ("Bolts", "Nails", "Rings", "Pipes")]
    screen = Screen(1000, 6 * STEP)
    screen.type(4, 0, ["   ".join(cells)] * 6)
    for column in (1, 2, 3):
        x = 4 + (27 * column - 1.5) * PITCH
        screen.pen.line((x, 0, x, 6 * STEP), "black")
    assert not screen.layout().panes


def test_an_axis_is_no_wall():
    screen = Screen(600, 300)
    screen.pen.line((90, 0, 90, 300), "black")
    screen.column(56, 10, ["400", "300", "200", "100"], step=75)
    screen.write(2, 130, "Units")
    screen.column(400, 30, ["Northern depot", "Southern depot", "Harbour"], step=22)
    assert not screen.layout().panes


@pytest.mark.parametrize("labels", [["41.5", "38.0"], ["a third less", "than last year"]])
def test_a_plot_is_no_card(labels):
    screen = Screen(600, 300)
    screen.write(200, 8, "Parcels by depot")
    screen.pen.rectangle((60, 40, 560, 240), outline="black")
    screen.column(300, 100, labels)
    for tick in range(5) if labels[0][0].isalpha() else ():
        screen.write(52 + 120 * tick, 246, f"{tick}00")
    assert not screen.layout().panes


def test_the_brightest_of_a_row_of_cards_is_no_dialog():
    screen = Screen(fill="#101214")
    for x, ink in ((20, "#909090"), (315, "white"), (610, "#909090")):
        screen.pen.rectangle((x, 60, x + 270, 400), "#1c1f23", "#33363b")
        screen.column(x + 16, 80, MENU, ink=ink)
    assert [role for role, _ in screen.outline()] == ["card"] * 3


def test_a_centred_head_of_a_ruled_table_is_no_bar():
    screen = Screen(900, 220)
    for column in range(6):
        screen.pen.line((150 * column, 0, 150 * column, 220), "#999999")
        screen.write(150 * column + 50, 12, f"Week {column + 1}")
        screen.column(150 * column + 8, 54, ["open", "closed", "open", "late"], step=44)
    for y in range(42, 220, 44):
        screen.pen.line((0, y, 900, y), "#999999")
    assert not screen.layout().panes
