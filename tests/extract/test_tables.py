"""Tables in screenshots, scans and PDFs, read through the whole pipeline."""

import pytest
from PIL import Image, ImageDraw, ImageFilter

import foveal
from tests.drawing import SANS, draw_terminal, draw_text, font
from tests.pdfs import make_pdf, show

STOCK = (
    ("Item", "Colour", "Count", "Price"),
    ("Bolts", "Silver", "4", "10.25"),
    ("Hinges", "", "120", "3.50"),
    ("Washers", "Black", "7", "22.05"),
    ("Springs", "Green", "36", "8.75"),
)
PROSE = "The review covers every team in the company and lists what was planned this year."


def tables_in(image, mode="auto"):
    return [seen for seen in foveal.analyze(image, mode=mode).observations if seen.kind == "table"]


def draw_table(rows, style, ink="black", paper="white"):
    image = Image.new("RGB", (500, 34 * len(rows) + 40), paper)
    pen = ImageDraw.Draw(image)
    for number, row in enumerate(rows):
        top = 20 + 34 * number
        if style == "zebra" and number % 2:
            pen.rectangle((20, top, 480, top + 33), fill="#20262e")
        for column, text in enumerate(row):
            left = 20 + 115 * column
            if style == "grid":
                pen.rectangle((left, top, left + 115, top + 34), outline=ink)
            pen.text((left + 10, top + 8), text, font=font(SANS, 15), fill=ink)
    return image


def place(rows, xs, top=700, step=18):
    return "".join(
        show(text, x, top - step * number, size=10)
        for number, row in enumerate(rows)
        for x, text in zip(xs, row, strict=False)
        if text
    )


def rule(x1, y1, x2, y2):
    return f"0.6 w {x1} {y1} m {x2} {y2} l S "


@pytest.mark.parametrize(
    "look", [("grid",), ("plain",), ("zebra", "#c9d1d9", "#0d1117")], ids=lambda look: look[0]
)
def test_a_screenshot_gives_its_rows(look):
    (table,) = tables_in(draw_table(STOCK, *look))
    assert (table.rows, table.spans, table.text, table.source) == (STOCK, (), "", "pixels")


def test_a_skewed_scan_is_read_and_boxed_where_it_lies():
    scan = draw_table(STOCK, "grid").rotate(2.5, Image.BICUBIC, expand=True, fillcolor="white")
    evidence = foveal.analyze(scan.filter(ImageFilter.GaussianBlur(0.5)), mode="table")
    (table,) = [seen for seen in evidence.observations if seen.kind == "table"]
    assert table.rows == STOCK
    left, top, right, bottom = table.pixel_box
    for x1, y1, x2, y2 in (s.pixel_box for s in evidence.observations if s.kind == "text"):
        assert left < (x1 + x2) / 2 < right
        assert top < (y1 + y2) / 2 < bottom


@pytest.mark.parametrize(("bar", "line"), [("│", "─"), ("|", "-"), (" ", "")])
def test_a_table_in_a_terminal(bar, line):
    rows = [f"{bar} " + f" {bar} ".join(f"{text:8}" for text in row) + f" {bar}" for row in STOCK]
    rows[1:1] = [line * len(rows[0])] if line else []
    (table,) = tables_in(
        draw_terminal("\n".join(["$ stock --list --everything", *rows]), spacing=1.2)
    )
    assert table.rows == STOCK


def test_tables_among_prose_keep_apart_and_get_their_captions():
    second = (("Region", "Sales", "Change"), ("North", "1,200", "+4%"), ("South", "980", "-2%"))
    page = (
        show(PROSE, y=750, size=10)
        + show("Table 1: Parts in stock", y=725, size=10)
        + place(STOCK, (72, 170, 270, 350))
        + show(PROSE, y=590, size=10)
        + show("Table 2: Sales", y=565, size=10)
        + place(second, (72, 220, 330), top=545)
    )
    found = tables_in(make_pdf(page))
    assert [(table.text, table.rows, table.confidence) for table in found] == [
        ("Table 1: Parts in stock", STOCK, "high"),
        ("Table 2: Sales", second, "high"),
    ]


def test_wrapped_cells_are_one_row():
    lines = [
        ("Option", "Default", "Meaning"),
        ("timeout", "30", "How many seconds to wait before the"),
        ("", "", "request is given up."),
        ("retries", "3", "How often to try again."),
        ("workers", "8", "How many run at once."),
    ]
    (table,) = tables_in(make_pdf(place(lines, (72, 150, 220), step=12)), "table")
    assert table.rows[1:3] == (
        ("timeout", "30", "How many seconds to wait before the request is given up."),
        lines[3],
    )


def test_merged_cells_have_their_text_at_the_top_left():
    lines = [
        ("Region", "2024", ""),
        ("", "Spring", "Autumn"),
        ("North", "10", "12"),
        ("", "11", "13"),
    ]
    grid = [rule(x, 714, x, 642) for x in (66, 166, 366)] + [rule(266, 696, 266, 642)]
    grid += [rule(66, y, 366, y) for y in (714, 678, 642)]
    grid += [rule(166, y, 366, y) for y in (696, 660)]
    (table,) = tables_in(make_pdf(place(lines, (72, 172, 272)) + "".join(grid)), "table")
    assert table.rows == tuple(lines)
    assert table.spans == ((0, 0, 2, 1), (0, 1, 1, 2), (2, 0, 2, 1))


def test_a_table_on_a_sideways_page():
    page = make_pdf("0 1 -1 0 800 100 cm " + place(STOCK, (72, 170, 270, 350)))
    assert [table.rows for table in tables_in(page)] == [STOCK]


def test_a_table_in_one_of_two_columns_leaves_the_other_out():
    prose = [("and the review covers every team that we have",)] * 9
    page = place(STOCK, (50, 115, 180, 235)) + place(prose, (320,), top=736)
    assert [table.rows for table in tables_in(make_pdf(page))] == [STOCK]


NO_TABLES = {
    "two columns": ([("and the review covers every team that we have",) * 2] * 8, (60, 320)),
    "list": ([(f"{n}.", f"Do step number {n} of the plan") for n in range(1, 7)], (72, 110)),
    "menu": ([(name, f"Ctrl+{name[0]}") for name in ("New", "Open", "Save", "Print")], (72, 200)),
    "form": (
        [("Name:", "Ada", "Age:", "36"), ("City:", "Rome", "Desk:", "14")] * 2,
        (72, 150, 250, 330),
    ),
    "contents": ([(f"Chapter on {n} things", str(7 * n)) for n in range(2, 8)], (72, 400)),
}


@pytest.mark.parametrize("name", NO_TABLES)
def test_auto_finds_no_table_in_other_text_that_lines_up(name):
    assert tables_in(make_pdf(place(*NO_TABLES[name]))) == []


def test_auto_finds_no_table_in_numbered_code():
    code = [f"{n:2}   size_{n} = grow({n})     # step {n}" for n in range(8, 14)]
    assert tables_in(draw_terminal("\n".join(code))) == []


def test_finding_nothing_is_said_only_when_asked():
    image = draw_text("Nothing but a sentence.")
    for mode, said in (("table", True), ("auto", False)):
        notes = foveal.analyze(image, mode=mode).uncertainties
        assert any("No table was found" in note for note in notes) is said


def test_a_dialog_over_a_table_stays_out_of_it():
    rows = [("Order", "Day", "Total", "State")]
    rows += [(f"#{400 + n}", f"{n + 10} May", f"{n + 20}.50", "Open") for n in range(12)]
    xs, hidden = (72, 220, 330, 480), range(4, 9)
    shown = [(row[0], "", "", row[3]) if n in hidden else row for n, row in enumerate(rows)]
    page = place(shown, xs) + "".join(rule(66, y, 520, y) for y in range(695, 470, -18))
    page += "1 g 180 548 240 92 re B 0 g "
    page += show("Delete this order?", 195, 620) + show(
        "It cannot be brought back.", 260, 598, size=10
    )
    page += show("Cancel", 280, 560, size=10) + show("Delete", 375, 560, size=10)
    evidence = foveal.analyze(make_pdf(page), mode="table")
    (table,) = [seen for seen in evidence.observations if seen.kind == "table"]
    assert (table.rows, table.confidence) == (tuple(shown), "medium")
    assert any("covers part of a table" in note for note in evidence.uncertainties)


def draw_page(rows, buttons):
    """Rows that are ruled off, and `buttons` as their left edge, middle height and label."""
    image = Image.new("RGB", (560, 300), "white")
    pen, typeface = ImageDraw.Draw(image), font(SANS, 15)
    for number, row in enumerate(rows):
        y = 95 + 39 * number
        pen.line((20, y + 19, 540, y + 19), fill="#c5cad3")
        for x, text in zip((30, 220, 410), row, strict=False):
            pen.text((x, y), text, "black", typeface, anchor="lm")
    for x, y, label in buttons:
        pen.rounded_rectangle((x, y - 15, x + typeface.getlength(label) + 28, y + 15), 5, "#dde1e8")
        pen.text((x + 14, y), label, "black", typeface, anchor="lm")
    return image


def test_buttons_above_a_table_are_not_its_header():
    rows = tuple((item, count, price) for item, _, count, price in STOCK)
    (table,) = tables_in(draw_page(rows, [(20, 42, "Dispatch"), (180, 42, "Export all")]))
    assert table.rows == rows


def test_a_first_row_with_a_button_stays():
    rows = [(item, price) for item, *_, price in STOCK[1:]]
    buttons = [(400, 95 + 39 * number, "Edit") for number in range(len(rows))]
    (table,) = tables_in(draw_page(rows, buttons), "table")
    assert table.rows == tuple((*row, "Edit") for row in rows)
