"""Spreadsheets, data grids, terminal listings, and tables beside other panes."""

from PIL import Image, ImageDraw

import foveal
from foveal.extract.tables.fragments import to_fragments
from foveal.schema.base import Box, Place
from foveal.schema.elements import TextLine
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


def rows_in(image):
    return [table.rows for table in tables_in(image)]


def blank(width, height):
    image = Image.new("RGB", (width, height), "white")
    return image, ImageDraw.Draw(image)


JOBS = (
    ("Job", "Owner", "Runs", "Started"),
    ("backup", "Ann", "14", "2031-04-02"),
    ("export", "Lee", "230", "2031-04-09"),
    ("import", "Kim", "8", "2031-05-17"),
    ("report", "Ann", "61", "2031-06-21"),
    ("upload", "Lee", "37", "2031-06-30"),
)
JOB_XS = (20, 220, 380, 520)


def test_two_listings_between_prompts_with_single_spaces_and_one_row():
    lines = [
        "$ disks",
        "Volume Size Used Use% Mounted on",
        "system 468G 201G  46% /srv/data",
        "swap    16G   2G  12% /var/spool",
        "backup 900G 810G  90% /mnt/archive",
        "$ images",
        "NAME     TAG      IMAGE ID       CREATED",
        "worker   stable   47c94e258dcb   9 months ago",
    ]
    disks = (
        ("Volume", "Size", "Used", "Use%", "Mounted on"),
        *map(tuple, map(str.split, lines[2:5])),
    )
    images = (
        ("NAME", "TAG", "IMAGE ID", "CREATED"),
        ("worker", "stable", "47c94e258dcb", "9 months ago"),
    )
    assert rows_in(draw_terminal("\n".join(lines), spacing=1.25)) == [disks, images]


def test_a_log_and_a_folder_in_columns_are_no_listings():
    lines = [
        "INFO  starting server on port",
        "INFO  loaded   12     routes",
        "WARN  retry    3      times",
        "INFO  worker   4      ready",
        "$ ls",
        "AUTHORS    COPYING   INSTALL  NEWS",
        "build.sh   setup     docs     lib",
    ]
    assert rows_in(draw_terminal("\n".join(lines), spacing=1.25)) == []


def test_a_boxed_table_whose_cells_look_like_code():
    rows = (
        ("Field", "Type", "Null", "Key"),
        ("count", "int(11)", "NO", "PRI"),
        ("email", "char(255)", "NO", "UNI"),
        ("name", "char(80)", "YES", "MUL"),
        ("price", "float(8)", "YES", "MUL"),
    )
    lines = ["| {:5} | {:9} | {:4} | {:3} |".format(*row) for row in rows]
    rule = "+-------+-----------+------+-----+"
    text = "\n".join([rule, lines[0], rule, *lines[1:], rule])
    assert rows_in(draw_terminal(text, spacing=1.25)) == [rows]


def test_a_toolbar_and_a_status_bar_are_not_rows():
    image, pen = blank(660, 290)
    write_rows(pen, [("Open", "Save", "Reload", "Pause", "Help")], (20, 90, 160, 380, 460), 24)
    write_rows(pen, JOBS, JOB_XS, 56, rules=(0, 660))
    write_rows(pen, [("Ready", "Online", "Page 1")], (20, 110, 400), 248)
    for y in (6, 40, 264):
        pen.line((0, y, 660, y), "#c5cad3")
    assert rows_in(image) == [JOBS]


def test_a_selected_second_row_does_not_make_the_first_a_heading():
    image, pen = blank(660, 180)
    pen.rectangle((0, 57, 660, 79), "#cce4ff")
    write_rows(pen, JOBS, JOB_XS, 24, 22)
    assert rows_in(image) == [JOBS]


def test_a_title_parts_two_tables_that_stand_one_on_the_other():
    image, pen = blank(660, 380)
    write_rows(
        pen, [*JOBS[:4], ("Archived", "", "", ""), JOBS[0], *JOBS[3:]], JOB_XS, 30, rules=(0, 660)
    )
    assert rows_in(image) == [JOBS[:4], (JOBS[0], *JOBS[3:])]


def test_a_header_over_two_rows_without_rules():
    rows = tuple(
        (job, owner, runs, "Weekly" if n else "Plan")
        for n, (job, owner, runs, _) in enumerate(JOBS[:3])
    )
    image, pen = blank(660, 130)
    write_rows(pen, rows, JOB_XS, 30)
    assert rows_in(image) == [rows]


def test_a_rows_links_share_one_cell_and_a_column_of_icons_keeps_its_heading():
    image, pen = blank(760, 230)
    write_rows(pen, [("Job", "Active", "Runs", "Actions")], (20, 160, 300, 520), 24, rules=(0, 760))
    cells = [(job, runs, "Edit", "Delete") for job, _, runs, _ in JOBS[1:]]
    write_rows(pen, cells, (20, 300, 520, 572), 56, rules=(0, 760))
    body = [(job, "", runs, "Edit Delete") for job, runs, *_ in cells]
    assert rows_in(image) == [(("Job", "Active", "Runs", "Actions"), *body)]


def test_two_spreadsheets_side_by_side():
    left = (("Rent", "April", "950"), ("Fuel", "March", "64"))
    right = (("Tea", "June", "12"), ("Bread", "July", "31"))
    image, _ = blank(1100, 200)
    for x, cells, letters in ((0, left, "ABCD"), (500, right, "ABCDE")):
        image.paste(draw_sheet(cells, letters, "123456"), (x, 0))
    assert sorted(rows_in(image)) == [left, right]


def test_a_side_pane_with_rules_of_its_own_is_not_a_column():
    image, pen = blank(860, 260)
    folders = ("Inbox", "Drafts", "Sent", "Archive", "Spam", "Trash", "Notes", "Tasks")
    write_rows(pen, [(name,) for name in folders], (20,), 24, 24, rules=(0, 190))
    write_rows(pen, JOBS, [x + 190 for x in JOB_XS], 24, 32, rules=(190, 860))
    pen.line((190, 0, 190, 260), "#c5cad3")
    assert rows_in(image) == [JOBS]


def test_a_form_with_required_fields_is_no_table():
    fields = (
        ("Owner*", "Enter a name", "Queue*", "Choose one"),
        ("Schedule*", "Daily", "Handler*", "Enter a class"),
        ("Retries*", "None", "Timeout*", "In seconds"),
        ("Mode*", "Serial", "Alerts*", "Enter an address"),
    )
    image, pen = blank(700, 200)
    write_rows(pen, fields, JOB_XS, 30, 40, rules=(0, 700))
    assert rows_in(image) == []


def test_the_two_axes_of_a_chart_are_no_table():
    image, pen = blank(500, 260)
    ticks = [(str(100 - 20 * n), str(20 - 4 * n)) for n in range(6)]
    write_rows(pen, ticks, (20, 450), 30, 36, rules=(10, 490))
    for x in (60, 440):
        pen.line((x, 10, x, 230), "black")
    assert rows_in(image) == []


def test_a_bar_that_was_read_as_another_sign_still_parts_cells():
    texts = ("| north | 12", "| south ! 31", "| west  | 46")
    lines = [
        TextLine(
            text=text,
            box=Box(0, 20 * n, 96, 20 * n + 18),
            confidence="high",
            place=Place(block=0, row=n, column=0),
        )
        for n, text in enumerate(texts)
    ]
    assert [p.text for p in to_fragments(lines)[0]] == ["north", "12", "south", "31", "west", "46"]


def test_a_ruled_table_whose_columns_are_mostly_empty():
    names = ("Job", "Owner", "Runs", "Team", "Note", "Due", "Cost", "Tag", "Link")
    rows = (names, *((job, owner, runs, *[""] * 6) for job, owner, runs, _ in JOBS[1:]))
    image, pen = blank(860, 230)
    write_rows(pen, rows, range(20, 830, 90), 24, rules=(0, 860))
    assert rows_in(image) == [rows]


def test_a_centred_heading_in_a_grid_has_one_column():
    image, pen = blank(760, 200)
    cells = [(job, owner, runs, "used", day) for job, owner, runs, day in JOBS[1:5]]
    write_rows(pen, [("Job", "Owner", "Runs", "State")], (20, 140, 260, 530), 30, rules=(8, 750))
    write_rows(pen, cells, (20, 140, 260, 380, 640), 62, rules=(8, 750))
    for x in (8, 128, 248, 368, 750):
        pen.line((x, 14, x, 174), "#c5cad3")
    body = [(*row[:3], " ".join(row[3:])) for row in cells]
    assert rows_in(image) == [(("Job", "Owner", "Runs", "State"), *body)]


def test_an_underline_that_was_read_as_text_is_dropped():
    line = TextLine(text="Load_____Memory", box=Box(0, 0, 150, 18), confidence="medium")
    assert [fragment.text for fragment in to_fragments([line])[0]] == ["Load", "Memory"]


def button(pen, x, y, text):
    pen.rectangle((x - 8, y - 13, x + pen.textlength(text, FACE) + 8, y + 13), "#d5e3fb")
    pen.text((x, y), text, "black", FACE, anchor="lm")


def test_buttons_a_little_lower_than_their_rows_are_one_column():
    rows = [("Mailbox", "Waiting"), ("sales", "14"), ("support", "27"), ("press", "35")]
    image = Image.new("RGB", (640, 260), "white")
    pen = ImageDraw.Draw(image)
    write_rows(pen, rows, (30, 280), 40, 54, rules=(20, 620))
    for y in (102, 156, 210):
        button(pen, 540, y, "Empty")
    (table,) = tables_in(image)
    assert table.rows == ((*rows[0], ""), *((*row, "Empty") for row in rows[1:]))


def test_a_header_far_above_tall_rows_and_under_a_toolbar():
    rows = [("Number", "Report", "Due", "Actions")]
    image = Image.new("RGB", (700, 460), "white")
    pen = ImageDraw.Draw(image)
    for x, text in ((70, "Create"), (150, "Import"), (230, "Archive")):
        button(pen, x, 28, text)
    write_rows(pen, rows, (30, 200, 380, 560), 80, 48, rules=(20, 680))
    for n, name in enumerate(("Payroll", "Freight", "Returns")):
        row, y = (f"4{n}7", name, f"2031-04-1{n}"), 160 + 112 * n
        write_rows(pen, [row], (30, 200, 380), y, 112, rules=(20, 680))
        button(pen, 560, y - 30, "Open")
        button(pen, 560, y + 30, "Remove")
        rows.append((*row, "Open Remove"))
    assert [table.rows for table in tables_in(image)] == [tuple(rows)]


def test_many_buttons_under_one_of_two_headings():
    rows = [("Channel", "Actions")]
    image = Image.new("RGB", (560, 240), "white")
    pen = ImageDraw.Draw(image)
    write_rows(pen, rows, (30, 260), 30, 42, rules=(20, 540))
    for n, name in enumerate(("orders", "refunds", "alerts", "audit")):
        write_rows(pen, [(name,)], (30,), 72 + 42 * n, 42, rules=(20, 540))
        for x, text in ((260, "Open"), (326, "Pause"), (396, "Remove")):
            button(pen, x, 72 + 42 * n, text)
        rows.append((name, "Open Pause Remove"))
    assert [table.rows for table in tables_in(image)] == [tuple(rows)]


def test_ruled_settings_are_no_table():
    rows = [("Language", "English"), ("Theme", "Dark"), ("Start page", "Inbox"), ("Sound", "Off")]
    image = Image.new("RGB", (560, 230), "white")
    pen = ImageDraw.Draw(image)
    write_rows(pen, rows, (30, 260), 36, 48, rules=(20, 540))
    assert not tables_in(image)


def test_a_drawn_rule_with_a_misread_corner_is_no_row():
    line = TextLine(text="·──────┼──────┤", box=Box(0, 0, 150, 16), confidence="high")
    fragments, drawn = to_fragments([line])
    assert (fragments, len(drawn.horizontal)) == ([], 1)
