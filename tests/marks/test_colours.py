import pytest

from tests.drawing import MONO
from tests.marks.screens import Screen

RED, GREEN, BLUE = "#e5484d", "#2fb35a", "#4a8df8"
CODE = ["rate = load(path)", "total = rate * 2", "total = rate * 3", "print(total)", "close(path)"]


def test_a_terminal_tells_its_signal_colours_only():
    screen = Screen(paper="#1e1e1e", ink="#d4d4d4")
    screen.text(20, 30, "test_login ", ("PASSED", GREEN), face=MONO)
    screen.text(20, 52, "test_logout ", ("FAILED", RED), " at once", face=MONO)
    screen.text(20, 74, ("2 warnings", "#e5c510"), " in ", ("tests", BLUE), face=MONO)
    assert screen.marks() == [("green", "PASSED"), ("red", "FAILED"), ("yellow", "2 warnings")]


def test_syntax_colours_are_left_out():
    screen = Screen()
    for row in range(4):
        spans = ("const ", BLUE), f"name{row} = ", ("find", "#9040c0"), "( ", ("'text'", RED), " );"
        screen.text(20, 30 + 22 * row, *spans, (" // why", GREEN), face=MONO)
    assert screen.marks() == []


def test_a_badge_has_its_colour_and_a_button_has_none():
    screen = Screen()
    screen.paragraph(30, 40)
    screen.pen.rounded_rectangle((30, 148, 116, 172), 10, "#fde2e2")
    screen.text(40, 160, "Overdue")
    screen.pen.rounded_rectangle((400, 300, 500, 344), 4, "#1f9d4d")
    screen.text(422, 322, ("Submit", "white"))
    assert screen.marks() == [("red", "Overdue")]


def listing(paper, ink, bands):
    screen = Screen(paper=paper, ink=ink)
    for row, text in enumerate(CODE):
        y = 40 + 24 * row
        screen.pen.rectangle((10, y - 12, 740, y + 11), bands.get(row, paper))
        screen.text(16, y, str(row + 1), face=MONO)
        screen.text(60, y, text, face=MONO)
    return screen


@pytest.mark.parametrize(
    ("paper", "ink", "bands"),
    [
        ("white", "black", {1: "#ffeef0", 2: "#e6ffed"}),
        ("#1e1e1e", "#d4d4d4", {1: "#4b1818", 2: "#373d29"}),
    ],
)
def test_tinted_rows_of_code_are_a_diff(paper, ink, bands):
    assert listing(paper, ink, bands).marks() == [("removed", CODE[1]), ("added", CODE[2])]


def test_one_red_row_is_no_removal():
    marks = listing("white", "black", {1: "#ffdddd"}).marks()
    assert ("red", CODE[1]) in marks
    assert "removed" not in dict(marks)


def test_signed_lines_in_a_terminal_are_a_diff():
    screen = Screen(paper="black", ink="#d4d4d4")
    rows = ["@@ -1,2 +1,2 @@", ("-limit = 10", RED), ("+limit = 20", GREEN), "retries = 3"]
    for row, span in enumerate(rows):
        screen.text(20, 30 + 22 * row, span, face=MONO)
    assert screen.marks() == [("removed", "-limit = 10"), ("added", "+limit = 20")]


def test_an_amber_row_with_a_minus_is_removed():
    screen = Screen()
    rows = [(CODE[0], "white"), (f"- {CODE[1]}", "#fdf2d0"), (f"+ {CODE[2]}", "#ddffdd")]
    for row, (text, band) in enumerate([*rows, *((text, "white") for text in CODE[3:])]):
        screen.pen.rectangle((10, 28 + 24 * row, 740, 51 + 24 * row), band)
        screen.text(30, 40 + 24 * row, text, face=MONO)
    changes = [(name, text.lstrip("+- ")) for name, text in screen.marks()]
    assert changes == [("removed", CODE[1]), ("added", CODE[2])]


@pytest.mark.parametrize(
    ("paper", "removed", "added"),
    [("#2a2a2a", "#382f34", "#303a33"), ("#0a2c38", "#222c38", "#143c30")],
    ids=["faint", "teal page"],
)
def test_each_side_of_a_dark_diff_has_its_own_mark(paper, removed, added):
    screen = Screen(paper=paper, ink="#d4d4d4")
    for row, text in enumerate(CODE):
        y = 40 + 24 * row
        for x, band in ((0, removed), (380, added)):
            screen.pen.rectangle((x, y - 12, x + 379, y + 11), band if row == 1 else paper)
            screen.text(x + 10, y, text[:34], face=MONO)
    assert screen.marks() == [("removed", CODE[1][:34]), ("added", CODE[1][:34])]


def test_a_list_of_passed_checks_is_green_though_it_fills_the_page():
    screen, checks = Screen(), [f"Drive {name} is mounted and has room left" for name in "CDEFGH"]
    for row, text in enumerate(checks):
        screen.pen.rectangle((20, 28 + 34 * row, 600, 52 + 34 * row), "#8ef0a0")
        screen.text(30, 40 + 34 * row, text)
    assert screen.marks() == [("green", text) for text in checks]
