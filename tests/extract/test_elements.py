"""What the element model must tell apart, in drawn screens and with real OCR."""

import math

import numpy as np
import pytest
from PIL import Image, ImageDraw

import foveal
from foveal.page.model import Page
from foveal.schema.base import Box
from foveal.schema.elements import Control, TextLine
from foveal.schema.page_reading import Frame
from tests.drawing import MONO, SANS, font

FINE = 4  # Pillow draws jagged curves, so a screen is drawn larger and then reduced.
THEMES = {"light": ("#ffffff", "#202226", "#b9bdc4"), "dark": ("#1b1c20", "#e4e6ea", "#55585f")}


class Drawing:
    def __init__(self, width, height, theme="light"):
        self.paper, self.ink, self.faint = THEMES[theme]
        self.image = Image.new("RGB", (width * FINE, height * FINE), self.paper)
        self.pen = ImageDraw.Draw(self.image)

    def box(self, box, fill=None, outline=None, radius=0):
        x1, y1, x2, y2 = (side * FINE for side in box)
        self.pen.rounded_rectangle((x1, y1, x2 - 1, y2 - 1), radius * FINE, fill, outline, FINE)

    def line(self, *points, colour=None, weight=2):
        path = [(x * FINE, y * FINE) for x, y in points]
        self.pen.line(path, colour or self.ink, round(weight * FINE), joint="curve")

    def disc(self, x, y, radius, colour=None):
        self.pen.circle((x * FINE, y * FINE), radius * FINE, colour or self.ink)

    def gear(self, x, y):
        for angle in np.arange(8) * math.pi / 4:
            self.line((x, y), (x + 9 * math.cos(angle), y + 9 * math.sin(angle)), weight=3.5)
        self.disc(x, y, 6.5)
        self.disc(x, y, 3, self.paper)

    def write(self, x, y, text, colour=None, face=SANS, size=14):
        place = x * FINE, y * FINE
        self.pen.text(place, text, colour or self.ink, font(face, size * FINE), anchor="lm")

    def controls(self, density=1, mode="ui"):
        evidence = foveal.analyze(self.image.reduce(FINE // density), mode=mode)
        return [seen for seen in evidence.observations if seen.role]


@pytest.mark.parametrize("theme", THEMES)
def test_a_gear_is_an_icon_and_no_radio(theme):
    screen = Drawing(300, 130, theme)
    for y, text in ((30, "General settings"), (65, "Advanced options"), (100, "Manage devices")):
        screen.gear(26, y)
        screen.write(46, y, text)
    assert [seen.role for seen in screen.controls(2) if seen.role != "link"] == ["icon"] * 3


@pytest.mark.parametrize("theme", THEMES)
def test_round_letters_are_neither_radios_nor_icons(theme):
    screen = Drawing(320, 150, theme)
    for row, text in enumerate(
        ["O   Oxygen", "0   errors found", "o   other files", "Q   Quit now"]
    ):
        screen.write(20, 24 + 32 * row, text, size=16)
    assert screen.controls() == []


def test_a_class_diagram_has_no_checkboxes_or_fields():
    screen = Drawing(520, 190)
    for x, name in ((20, "Invoice"), (300, "Customer")):
        screen.box((x, 20, x + 180, 160), "#f4f2d8", "#44403a")
        screen.write(x + 58, 36, name)
        for y in (52, 146):
            screen.line((x, y), (x + 180, y), weight=1)
        for y, member in ((72, "number: int"), (98, "created: Date"), (124, "total: float")):
            screen.box((x + 8, y - 3, x + 15, y + 4), outline="#b02a30")
            screen.write(x + 22, y, member)
    screen.line((200, 90), (300, 90), weight=1)
    screen.line((288, 84), (300, 90), (288, 96), weight=1)
    assert not {seen.role for seen in screen.controls()} - {"icon", "link"}
    assert screen.controls(mode="auto") == []


def test_the_shaded_lines_of_a_traceback_are_no_fields():
    screen = Drawing(620, 220)
    screen.write(16, 20, "Traceback (most recent call last)", size=16)
    for row, code in enumerate(
        ["return view(request)", "total = add_up(rows)", "raise KeyError(name)"]
    ):
        y = 54 + 56 * row
        screen.write(16, y, f'File "shop/orders.py", line {31 + 17 * row}, in handle')
        screen.box((16, y + 12, 604, y + 36), "#e9edf1")
        screen.write(44, y + 24, code, face=MONO, size=13)
    assert screen.controls() == []


@pytest.mark.parametrize("cell", [14, 20])
def test_graph_paper_has_no_controls(cell):
    screen = Drawing(420, 320)
    screen.write(20, 20, "Sketch the floor plan below")
    for at in range(0, 380, cell):
        screen.line((20.5 + at, 40), (20.5 + at, 320), colour="#8fa8c8", weight=1)
        screen.line((20, 40.5 + at), (400, 40.5 + at), colour="#8fa8c8", weight=1)
    assert screen.controls() == []


def test_a_narrow_grey_dropdown_is_no_button():
    screen = Drawing(300, 90)
    screen.write(16, 30, "Country:")
    screen.box((86, 20, 168, 40), "#efefef", "#767676", 2)
    screen.write(91, 30, "Portugal", size=13)
    screen.line((156, 28), (160, 32), (164, 28))
    screen.box((16, 56, 82, 78), "#efefef", "#767676", 2)
    screen.write(26, 67, "Submit", size=13)
    found = [(seen.role, seen.text, seen.value) for seen in screen.controls()]
    assert found == [("select", "Country", "Portugal"), ("button", "Submit", None)]


def test_a_badge_is_no_button():
    screen = Drawing(340, 110)
    for y, name, state, fill in (
        (30, "Nightly backup", "Done", "#d5f2dc"),
        (70, "Weekly report", "Late", "#fbdada"),
    ):
        screen.write(16, y, name)
        screen.box((140, y - 9, 186, y + 9), fill, radius=9)
        screen.write(149, y, state, size=11)
    assert screen.controls() == []


@pytest.mark.parametrize(("theme", "density"), [("light", 1), ("dark", 1), ("dark", 2)])
def test_each_icon_has_one_box_wherever_it_stands(theme, density):
    screen = Drawing(420, 150, theme)
    screen.write(16, 26, "Recent builds of the project")
    for offset in (-6, 0, 6):
        screen.disc(390, 26 + offset, 1.7)
        screen.line((342, 26 + offset), (358, 26 + offset))
    screen.line((316, 19), (309, 26), (316, 33), colour=screen.faint)
    screen.line((17, 66), (22, 71), (30, 60), colour="#22a34a")
    screen.write(37, 66, "Packaging passed")
    screen.disc(226, 66, 5, "#e0352b")
    screen.write(238, 66, "Server offline")
    screen.box((16, 98, 130, 132), "#2c6fb5", radius=5)
    screen.line((29, 115), (43, 115), colour="white")
    screen.line((36, 108), (36, 122), colour="white")
    screen.write(51, 115, "New build", "white")
    found = screen.controls(density)
    icons = [seen for seen in found if seen.role == "icon"]
    centres = [(312, 26), (350, 26), (390, 26), (23, 66), (226, 66), (36, 115)]
    assert len(icons) == len(centres)
    for centre in centres:
        assert min(math.dist(np.divide(seen.click, density), centre) for seen in icons) < 3
    assert [seen.text for seen in found if seen.role == "button"] == ["New build"]
    fills = [list(bytes.fromhex(seen.fill[1:])) for seen in icons if seen.fill]
    assert np.allclose(fills, [(0x22, 0xA3, 0x4A), (0xE0, 0x35, 0x2B)], atol=10)


def test_the_points_of_a_scatter_plot_are_no_controls():
    screen = Drawing(520, 400)
    screen.write(16, 20, "Response time against load")
    screen.box((420, 8, 500, 36), "#2c6fb5", radius=5)
    screen.write(444, 22, "Save", "white")
    for x, y in np.random.default_rng(1).uniform((30, 110), (500, 380), (900, 2)):
        screen.disc(x, y, 3.2, "#c0562a")
    evidence = foveal.analyze(screen.image.reduce(FINE))
    assert [(seen.role, seen.text) for seen in evidence.observations if seen.role] == [
        ("button", "Save")
    ]
    assert any("crowded" in note for note in evidence.uncertainties)


def test_the_cells_of_a_highlighted_row_are_no_links_or_buttons():
    screen = Drawing(420, 190)
    rows = ["Owner Town Plan", "Anna Graz Basic", "Boris Lyon Team", "Carla Porto Free"]
    screen.box((10, 74, 410, 106), "#9cc0ee")
    for row, cells in enumerate([*rows, "Denis Bern Trial"]):
        screen.line((10, 42.5 + 32 * row), (410, 42.5 + 32 * row), colour=screen.faint, weight=1)
        for column, cell in enumerate(cells.split()):
            screen.write(18 + 133 * column, 26 + 32 * row, cell)
    for x in (10.5, 143.5, 276.5, 409.5):
        screen.line((x, 10), (x, 170), colour=screen.faint, weight=1)
    assert screen.controls() == []


def test_a_phone_has_rows_that_lead_on_and_a_bar_of_tabs():
    screen = Drawing(330, 260)
    for y, text in ((100, "Privacy"), (140, "Storage")):
        screen.write(20, y, text)
        screen.line((302, y - 6), (308, y), (302, y + 6))
    for x, text, colour in (
        (55, "General", "#888"),
        (165, "Devices", "#27e"),
        (275, "Account", "#888"),
    ):
        screen.line(
            (x - 9, 218),
            (x, 208),
            (x + 9, 218),
            (x + 9, 228),
            (x - 9, 228),
            (x - 9, 218),
            colour=colour,
        )
        screen.write(x - 23, 244, text, colour, size=12)
    found = [(s.role, s.text, s.checked) for s in screen.controls(2) if s.role != "icon"]
    assert found == [
        ("link", "Privacy", None),
        ("link", "Storage", None),
        ("tab", "General", False),
        ("tab", "Devices", True),
        ("tab", "Account", False),
    ]


def test_the_underline_of_the_next_row_opens_no_tab():
    screen = Drawing(330, 110)
    for y, kind in ((30, "script"), (52, "image"), (74, "style")):
        screen.write(20, y, kind)
        screen.write(110, y, "dashboard.html")
        screen.line((110, y + 8), (218, y + 8))
    assert "tab" not in {seen.role for seen in screen.controls()}


def test_a_window_has_no_checkbox_in_its_title_bar():
    screen = Drawing(420, 90)
    screen.write(16, 18, "Install the backup agent")
    screen.line((300, 18.5), (310, 18.5), weight=1)
    screen.box((345, 13, 356, 24), outline=screen.ink)
    screen.line((391, 13), (401, 23), (396, 18), (401, 13), (391, 23), weight=1.2)
    screen.box((16, 55, 30, 69), outline=screen.ink, radius=2)
    screen.write(38, 62, "Create a shortcut")
    found = [(seen.role, seen.text) for seen in screen.controls() if seen.role != "icon"]
    assert found == [("checkbox", "Create a shortcut")]


def test_a_letter_that_ocr_made_of_a_named_icon_is_no_text():
    boxes = [Box(x, 10, x + 16, 26) for x in (10, 50, 90)]
    lines = [
        TextLine(text=text, box=box, confidence="high")
        for text, box in zip("QQ7", boxes, strict=True)
    ]
    icons = [
        Control(role="icon", text=name, box=box, confidence="medium")
        for name, box in zip(("search", "", "filter"), boxes, strict=True)
    ]
    frame = Frame(width=120, height=40, area=(0, 0, 120, 40), picture_size=(120, 40))
    seen = Page(frame, lines, icons).flatten("img_1", 1).observations
    assert [(one.text, one.pixel_box[0]) for one in seen if one.kind == "text"] == [
        ("Q", 50),
        ("7", 90),
    ]


def test_a_faint_line_is_a_field_only_under_a_floating_label():
    screen = Drawing(320, 150)
    screen.write(20, 18, "Nickname", "#666", size=11)
    screen.write(20, 37, "Happy otter", size=16)
    screen.write(20, 92, "Battery saver", size=16)
    screen.write(20, 112, "Off until tomorrow", "#666", size=12)
    for y in (52.5, 126.5):
        screen.line((20, y), (290, y), colour="#d4d4d4", weight=1)
    found = [(seen.role, seen.text, seen.value) for seen in screen.controls(2)]
    assert found == [("input", "Nickname", "Happy otter")]
