import random

import numpy as np
import pytest

import foveal
from foveal.page.marks import neighbours
from foveal.page.marks.highlights import weigh_selection
from foveal.page.marks.layout import Layout
from foveal.page.marks.neighbours import DOWN, LEFT, NONE, RIGHT, UP, link_neighbours
from tests.drawing import SANS, draw_text, font
from tests.marks.screens import Screen

NAMES = ["Overview", "Members", "Billing", "Security", "History"]
THEMES = [{"paper": "white"}, {"paper": "#202124", "ink": "#d0d0d0"}]


def tabs(theme, chosen):
    screen, x = Screen(**theme), 30
    screen.pen.line((0, 62, 760, 62), "#888888")
    for name in NAMES:
        (box,) = screen.text(x, 40, name)
        if name == chosen:
            screen.pen.rectangle((box.x1 - 10, 60, box.x2 + 10, 62), "#3b82f6")
        x = round(box.x2) + 34
    screen.paragraph(30, 120)
    return screen


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("chosen", ["Overview", "Billing", "History"])
def test_the_tab_over_a_bar_is_selected(theme, chosen):
    assert tabs(theme, chosen).marks() == [("selected", chosen)]


@pytest.mark.parametrize("theme", THEMES)
def test_a_bar_of_like_labels_has_no_selection(theme):
    assert tabs(theme, None).marks() == []


@pytest.mark.parametrize("fill", ["#dbeafe", "#e4e4e4"])
def test_the_filled_entry_of_a_menu_is_selected(fill):
    screen = Screen()
    screen.pen.rectangle((0, 0, 200, 420), "#f8f8f8")
    screen.pen.rounded_rectangle((8, 95, 192, 129), 5, fill)
    for row, name in enumerate(NAMES):
        screen.text(24, 40 + 36 * row, name)
    screen.paragraph(240, 50)
    assert screen.marks() == [("selected", "Billing")]


def test_a_heading_row_and_stripes_are_not_selected():
    screen = Screen()
    for row in range(8):
        y = 40 + 34 * row
        fill = "#dddddd" if row == 0 else "#f2f2f2" if row % 2 == 0 else "white"
        screen.pen.rectangle((20, y - 17, 740, y + 16), fill)
        cells = (f"Order {row}", "Lisbon", f"{row * 17}.50") if row else ("Name", "City", "Total")
        for column, cell in enumerate(cells):
            screen.text(32 + 220 * column, y, cell)
    assert screen.marks() == []


def test_a_faint_button_is_disabled_and_the_default_one_is_not_selected():
    screen = Screen(paper="#f4f4f4")
    screen.paragraph(30, 40)
    looks = [
        ("Save", "#2563eb", "white"),
        ("Close", "white", "#222222"),
        ("Reset", "#f0f0f0", "#b0b0b0"),
    ]
    for index, (label, fill, ink) in enumerate(looks):
        x = 380 + 110 * index
        screen.pen.rounded_rectangle((x, 340, x + 96, 376), 4, fill, "#cccccc")
        screen.text(x + 26, 358, (label, ink))
    assert screen.marks() == [("disabled", "Reset")]


@pytest.mark.parametrize("seed", range(5))
def test_links_follow_the_rows_and_columns_of_a_grid(seed, monkeypatch):
    monkeypatch.setattr(neighbours, "_CHUNK", 7)
    rng = random.Random(seed)
    rows, columns = rng.randint(1, 9), rng.randint(1, 6)
    corners = [(150 * column, 30 * row) for row in range(rows) for column in range(columns)]
    boxes = np.array([(x, y, x + rng.uniform(20, 110), y + 18) for x, y in corners], np.float32)
    for index, own in enumerate(link_neighbours(boxes, np.zeros(len(boxes), bool))):
        row, column = divmod(index, columns)
        assert own[LEFT] == (index - 1 if column else NONE)
        assert own[RIGHT] == (index + 1 if column < columns - 1 else NONE)
        assert own[UP] == (index - columns if row else NONE)
        assert own[DOWN] == (index + columns if row < rows - 1 else NONE)


def test_a_fault_in_marks_costs_only_the_marks(tmp_path, monkeypatch):
    def fail(*_):
        raise ValueError

    path = tmp_path / "failed.png"
    draw_text("Build failed", ink="#d01010").save(path)
    with monkeypatch.context() as patch:
        patch.setattr("foveal.page.scene.find_annotations", fail)
        broken = foveal.analyze(path, mode="ui")
    assert broken.to_text().strip() == "Build failed"
    assert [note[:19] for note in broken.uncertainties if "fault" in note] == [
        "Marks were not read"
    ]
    (line,) = foveal.analyze(path, mode="ocr").observations
    assert [(mark.mark, mark.text) for mark in line.marks] == [("red", "Build failed")]


def test_stripes_on_every_third_row_are_not_selected():
    screen = Screen(height=480)
    for row in range(14):
        y = 40 + 28 * row
        screen.pen.rectangle((20, y - 14, 300, y + 13), "#e6ecfa" if row % 3 == 2 else "white")
        screen.text(32, y, f"{NAMES[row % 5]} of week {row + 1}")
    assert screen.marks() == []


def test_a_banner_is_not_selected():
    screen = Screen()
    screen.pen.rectangle((0, 0, 760, 30), "#3b6fd4")
    screen.text(330, 15, ("Staging", "white"))
    screen.paragraph(30, 90)
    assert screen.marks() == []


@pytest.mark.parametrize("chosen", [0, 2, 4])
def test_a_tall_entry_in_a_signal_colour_is_selected_and_not_coloured(chosen):
    screen = Screen(height=560, paper="#f6f6f6")
    screen.pen.rectangle((10, 20, 130, 530), "white", "#bbbbbb")
    screen.pen.rectangle((11, 21 + 100 * chosen, 129, 120 + 100 * chosen), "#9cc48a")
    for row, name in enumerate(NAMES):
        screen.pen.ellipse((55, 40 + 100 * row, 85, 70 + 100 * row), "#444444")
        screen.text(70 - font(SANS, 16).getlength(name) / 2, 95 + 100 * row, name)
    screen.paragraph(200, 60)
    assert screen.marks() == [("selected", NAMES[chosen])]


def test_a_numbered_disc_is_not_a_selected_page():
    screen = Screen()
    screen.paragraph(30, 60)
    screen.pen.ellipse((480, 45, 510, 75), "#1d6fa5")
    screen.text(490, 60, ("3", "white"))
    assert screen.marks() == []


def test_the_faint_one_of_stacked_buttons_is_disabled():
    screen = Screen(paper="#f0f0f0")
    for row, label in enumerate(["Import all files", "Import chosen files", "Empty the list"]):
        y, ink = 60 + 34 * row, "#8c8c8c" if row == 1 else "black"
        screen.pen.rectangle(
            (20, y - 14, 280, y + 14), "#d2d2d2" if row == 1 else "#e1e1e1", "#aaa"
        )
        screen.text(150 - font(SANS, 16).getlength(label) / 2, y, (label, ink))
    assert screen.marks() == [("disabled", "Import chosen files")]


def test_one_coloured_cell_of_a_table_keeps_its_colour():
    screen = Screen()
    screen.pen.rectangle((180, 94, 330, 122), "#f6a5a5")
    for row, name in enumerate(NAMES):
        for x, cell in ((70, name), (190, "Failed" if row == 2 else "Passed"), (340, "Lisbon")):
            screen.text(x, 48 + 30 * row, cell)
    assert screen.marks() == [("red", "Failed")]


@pytest.mark.parametrize("has_tabs", [True, False])
def test_a_bar_speaks_for_a_label_only_beside_other_tabs(has_tabs):
    screen = Screen()
    (box,) = screen.text(100, 30, "Shipping")
    screen.pen.rectangle((box.x1 - 6, 48, box.x2 + 6, 50), "#2563eb")
    if has_tabs:
        screen.text(340, 30, "Returns")
    screen.paragraph(30, 100)
    scene = screen.scene()
    layout = Layout(scene.pixels, scene.indexed_lines(), scene.checkpoint)
    label = next(one for one in layout.wordy if one.text == "Shipping")
    assert bool(weigh_selection(layout, label, [], 0)) == has_tabs
