"""Spreadsheets, data grids, terminal listings, and tables beside other panes."""

from PIL import Image, ImageDraw

import foveal
from tests.drawing import SANS, draw_terminal, font
from tests.extract.test_tables import STOCK, tables_in

FACE = font(SANS, 15)


def write_rows(pen, rows, xs, top, step=32, rules=None):
    for number, row in enumerate(rows):
        y = top + step * number
        if rules:
            pen.line((rules[0], y + step // 2, rules[1], y + step // 2), fill="#c5cad3")
        for x, text in zip(xs, row, strict=True):
            pen.text((x, y), text, "black", FACE, anchor="lm")


def draw_sheet(cells, letters, numbers):
    image = Image.new("RGB", (50 + 110 * len(letters), 30 + 28 * len(numbers)), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, image.width, 28), "#eceef0")
    pen.rectangle((0, 0, 44, image.height), "#eceef0")
    for column, letter in enumerate(letters):
        pen.text((99 + 110 * column, 14), letter, "#333333", FACE, anchor="mm")
    for row, number in enumerate(numbers):
        pen.text((22, 42 + 28 * row), number, "#333333", FACE, anchor="mm")
    for x in range(44, image.width, 110):
        pen.line((x, 0, x, image.height), fill="#c8c8c8")
    for y in range(28, image.height, 28):
        pen.line((0, y, image.width, y), fill="#c8c8c8")
    write_rows(pen, cells, (50, 160, 270), 42, 28)
    return image


def test_a_scrolled_spreadsheet_keeps_the_names_of_its_cells():
    cells = (("Rent", "", "950"), ("", "", ""), ("Fuel", "March", "64"), ("Total", "", "1014"))
    numbers = tuple(map(str, range(21, 29)))
    evidence = foveal.analyze(draw_sheet(cells, "DEFGH", numbers))
    (table,) = [seen for seen in evidence.observations if seen.kind == "table"]
    assert table.rows == cells
    assert (table.column_letters, table.row_numbers) == (tuple("DEF"), numbers[:4])
    assert "| 23 | Fuel | March | 64 |" in evidence.to_context()


def test_a_listing_with_dashes_under_each_heading():
    lines = [
        "Handles  Id ProcessName",
        "-------  -- -----------",
        "    412 988 spooler",
        "   1730  64 explorer",
        "     95 310 notepad",
    ]
    (table,) = tables_in(draw_terminal("\n".join(lines), spacing=1.25))
    assert table.rows == tuple(tuple(line.split()) for line in lines if "--" not in line)


def test_badges_are_cell_text_and_icons_are_not():
    rows = (
        ("Service", "State", "Uptime"),
        ("billing", "Running", "14 days"),
        ("search", "Stopped", "2 days"),
        ("mailer", "Running", "31 days"),
        ("gateway", "Pending", "5 days"),
    )
    image = Image.new("RGB", (560, 220), "white")
    pen = ImageDraw.Draw(image)
    for y in range(70, 200, 36):
        pen.rounded_rectangle((24, y - 7, 38, y + 7), 3, outline="#555555")
        pen.rounded_rectangle((220, y - 11, 302, y + 11), 11, "#bfe8c8")
        pen.polygon([(510, y - 6), (522, y), (510, y + 6)], "#555555")
    write_rows(pen, rows, (60, 230, 390), 34, 36, rules=(16, 544))
    assert [table.rows for table in tables_in(image)] == [rows]


def test_tables_in_panes_side_by_side_stay_apart_though_their_rows_line_up():
    left = tuple((item, count, price) for item, _, count, price in STOCK)
    right = (("Host", "Load", "Port"), *((f"node{n}", f"0.{n}5", f"80{n}0") for n in range(2, 6)))
    image = Image.new("RGB", (800, 300), "#dfe3ea")
    pen = ImageDraw.Draw(image)
    for x, rows in ((20, left), (410, right)):
        pen.rectangle((x, 30, x + 370, 270), "white", "#9aa3b0")
        write_rows(pen, rows, (x + 20, x + 160, x + 280), 70, 38)
    assert [table.rows for table in tables_in(image)] == [left, right]


def test_tall_rows_whose_first_and_last_cells_both_wrap():
    rows = [("Change", "Days", "Owner")]
    image = Image.new("RGB", (560, 260), "white")
    pen = ImageDraw.Draw(image)
    write_rows(pen, rows, (20, 340, 440), 24)
    for n, thing in enumerate(("invoice", "receipt", "summary", "backlog")):
        lines = [
            (f"Move the {thing} to the new", f"{n + 2}.5", "Ann"),
            ("store by Friday", "", "Lee"),
        ]
        write_rows(pen, lines, (20, 340, 440), 56 + 50 * n, 20)
        rows.append((f"{lines[0][0]} store by Friday", f"{n + 2}.5", "Ann Lee"))
    assert [table.rows for table in tables_in(image)] == [tuple(rows)]


def test_centred_headings_in_the_bar_of_a_title_belong_to_the_table():
    rows = [STOCK[0], *(row for row in STOCK[1:] * 2 if all(row))]
    image = Image.new("RGB", (520, 320), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 520, 88), "#e4e8f0")
    pen.line((0, 88, 520, 88), "#3759d7", 3)
    pen.text((10, 12), "Warehouse", "black", FACE)
    write_rows(pen, rows[:1], (30, 160, 290, 420), 70)
    write_rows(pen, rows[1:], (10, 140, 270, 400), 110, rules=(0, 520))
    assert [table.rows for table in tables_in(image)] == [tuple(rows)]
