"""Controls in drawn screens, through `foveal.analyze` with real OCR."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import foveal
from tests.drawing import SANS, draw_terminal, draw_text, font

LIGHT = {"page": "#f3f4f6", "card": "#ffffff", "line": "#a9afb8", "ink": "#1b1d21"}
DARK = {"page": "#111317", "card": "#22252b", "line": "#767d88", "ink": "#eceef1"}
ACCENT = "#2c6fb5"
FINE = 4  # Pillow draws jagged curves, so the screen is drawn larger and then reduced.
EXPECTED = [
    ("Account", "input", "Email", None),
    ("Account", "select", "Country", None),
    ("Account", "button", "Save", None),
    ("Alerts", "checkbox", "Weekly digest", True),
    ("Alerts", "checkbox", "Product news", False),
    ("Alerts", "radio", "Morning", False),
    ("Alerts", "radio", "Evening", True),
    ("Alerts", "toggle", "Sounds", True),
]


def draw_settings(theme, density=1, accent=ACCENT):
    image = Image.new("RGB", (560 * FINE, 250 * FINE), theme["page"])
    pen = ImageDraw.Draw(image)

    def shape(box, radius, fill=None, outline=None):
        x1, y1, x2, y2 = (side * FINE for side in box)
        pen.rounded_rectangle((x1, y1, x2 - 1, y2 - 1), radius * FINE, fill, outline, FINE)

    def stroke(points, colour):
        pen.line([(x * FINE, y * FINE) for x, y in points], colour, 2 * FINE, joint="curve")

    def write(x, y, text, colour=theme["ink"]):
        pen.text((x * FINE, y * FINE), text, colour, font(SANS, 14 * FINE), anchor="lm")

    for left, heading in ((12, "Account"), (290, "Alerts")):
        shape((left, 12, left + 258, 238), 6, theme["card"], theme["line"])
        write(left + 16, 34, heading)
    for top, label, value in ((76, "Email", "ada@example.org"), (140, "Country", "Norway")):
        write(28, top - 13, label)
        shape((28, top, 254, top + 32), 4, outline=theme["line"])
        write(38, top + 16, value)
    stroke([(232, 153), (237, 158), (242, 153)], theme["ink"])
    shape((28, 190, 92, 222), 4, accent)
    write(43, 206, "Save", "white")

    for top, (_, role, label, on) in zip((62, 92, 126, 156), EXPECTED[3:7], strict=True):
        radius, box = 3 if role == "checkbox" else 8, (306, top, 322, top + 16)
        shape(box, radius, accent if on else None, accent if on else theme["line"])
        write(332, top + 8, label)
    stroke([(310, 70), (313, 73), (319, 66)], "white")
    shape((311, 161, 317, 167), 3, "white")
    write(306, 206, "Sounds")
    shape((492, 196, 530, 216), 10, accent)
    shape((512, 198, 528, 214), 8, "white")
    return image.reduce(FINE // density)


def as_jpeg(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=80)
    return file.getvalue()


def controls(evidence):
    return [seen for seen in evidence.observations if seen.role]


def summary(evidence):
    return [(seen.pane, seen.role, seen.text, seen.checked) for seen in controls(evidence)]


@pytest.mark.parametrize(("theme", "density"), [(LIGHT, 1), (DARK, 2)])
def test_controls_come_pane_by_pane_with_label_state_and_fill(theme, density):
    evidence = foveal.analyze(draw_settings(theme, density), mode="ui")
    assert summary(evidence) == EXPECTED
    email, country, save, *_ = controls(evidence)
    assert (email.value, country.value, save.fill) == ("ada@example.org", "Norway", ACCENT)
    assert np.allclose(save.pixel_box, np.multiply((28, 190, 92, 222), density), atol=1)
    assert np.allclose(save.click, (60 * density, 206 * density), atol=1)


def test_auto_finds_the_controls_of_a_jpeg_and_ui_says_that_fills_are_inexact():
    evidence = foveal.analyze(as_jpeg(draw_settings(LIGHT)))
    assert summary(evidence) == EXPECTED
    fill = controls(evidence)[2].fill
    assert np.allclose(list(bytes.fromhex(fill[1:])), list(bytes.fromhex(ACCENT[1:])), atol=6)
    assert not any("Use a PNG" in note for note in evidence.uncertainties)
    asked = foveal.analyze(as_jpeg(draw_settings(LIGHT)), mode="ui")
    assert any("Use a PNG" in note for note in asked.uncertainties)


def test_a_jpeg_gives_the_measured_fill_and_no_stock_colour_near_it():
    evidence = foveal.analyze(as_jpeg(draw_settings(LIGHT, accent="#3d84f3")), mode="ui")
    fill = bytes.fromhex(controls(evidence)[2].fill[1:])
    assert np.allclose(list(fill), (0x3D, 0x84, 0xF3), atol=3) and fill.hex() != "3b82f6"


def test_a_png_gives_the_exact_fill():
    evidence = foveal.analyze(draw_settings(LIGHT, accent="#0d6efc"), mode="ui")
    assert controls(evidence)[2].fill == "#0d6efc"


def test_a_modal_dialog_hides_the_controls_under_its_backdrop():
    page = Image.new("RGB", (560, 420), LIGHT["page"])
    page.paste(draw_settings(LIGHT))
    page = page.point(lambda level: level // 2)
    pen = ImageDraw.Draw(page)
    pen.rectangle((160, 270, 399, 390), "white")
    pen.text((176, 284), "Discard draft?", "black", font(SANS, 14))
    pen.rectangle((300, 342, 383, 373), ACCENT)
    pen.text((342, 358), "Discard", "white", font(SANS, 14), anchor="mm")
    found = summary(foveal.analyze(page, mode="ui"))
    assert found == [("Discard draft? dialog", "button", "Discard", None)]


def photographed(image):
    noise = np.random.default_rng(1).normal(0, 6, (image.height, image.width, 3))
    light = np.linspace(0.6, 1, image.width)[:, None]
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(0.8))) * light + noise
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize(
    "draw",
    [
        lambda: draw_terminal("$ make check\n[x] lint      OK\n[ ] tests     O\n$ echo done"),
        lambda: draw_text("O Captain, a ship is in sight.\nI saw 0 gulls + 1 seal."),
        lambda: photographed(draw_settings(LIGHT)),
    ],
    ids=["terminal", "prose", "photograph"],
)
def test_auto_finds_no_controls_where_there_is_no_screen(draw):
    assert controls(foveal.analyze(draw())) == []


def test_mode_ui_says_when_it_finds_none():
    evidence = foveal.analyze(draw_text("Nothing to press here"), mode="ui")
    assert any(note.startswith("No controls were found") for note in evidence.uncertainties)
