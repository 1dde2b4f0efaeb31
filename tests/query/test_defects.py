"""Defects, on a drawn page that is sound until a test damages it."""

import pytest
from PIL import Image, ImageDraw

import foveal
from foveal.imaging.colour import contrast_ratio
from tests.drawing import MONO, SANS, font

MENU = ["Overview", "Invoices", "Customers", "Reports", "Settings"]
NOTES = ["Payments are sent on Monday", "Refunds take three days", "Export the yearly report"]


def page(lowered=0, note_ink="#222222", zoom=1):
    image = Image.new("RGB", (640 * zoom, 260 * zoom), "white")
    pen, face = ImageDraw.Draw(image), font(SANS, 15 * zoom)
    for index, word in enumerate(MENU):
        y = 24 + lowered * (word == "Customers")
        pen.text(((24 + 120 * index) * zoom, y * zoom), word, "#222222", face)
    for index, note in enumerate(NOTES):
        ink = note_ink if index == 1 else "#222222"
        pen.text((24 * zoom, (100 + 44 * index) * zoom), note, ink, face)
    return image


def defects(image, **request):
    result = foveal.analyze(image, **{"mode": "design", **request})
    return [seen for seen in result.observations if seen.kind == "defect"]


def test_a_sound_page_has_none_and_says_so():
    result = foveal.analyze(page(), mode="design")
    assert not [seen for seen in result.observations if seen.defect]
    assert "No defect was found" in result.to_context()


def test_faint_text_is_told_with_its_ratio():
    (found,) = defects(page(note_ink="#aaaaaa", zoom=2))
    assert found.defect == "contrast"
    assert found.text.startswith('"Refunds take three days" is #a')
    assert "contrast of 2." in found.text and found.text.endswith("WCAG asks for 4.5:1.")
    assert found.pixel_box[1] == pytest.approx(292, abs=6)


def test_grey_that_just_passes_is_no_defect():
    assert defects(page(note_ink="#767676")) == []


@pytest.mark.parametrize("zoom", [1, 2])
def test_one_of_a_row_out_of_line_is_told_in_css_pixels(zoom):
    (found,) = defects(page(lowered=6, zoom=zoom))
    assert (found.defect, found.text) == (
        "misaligned",
        '"Customers" is 6 px below the others in its row.',
    )


def test_overlapping_text():
    image = page()
    ImageDraw.Draw(image).text((120, 148), "Account holder", "#222222", font(SANS, 15))
    (found,) = defects(image)
    assert found.defect == "overlap"
    assert 110 < found.pixel_box[0] < found.pixel_box[2] < 225


MID_LETTER = 24 + round(font(SANS, 15).getlength("Refunds take thre") + 5)


@pytest.mark.parametrize(
    ("left", "top", "words"), [(20, 155, "at the bottom"), (MID_LETTER, 140, "on the right")]
)
def test_clipped_text(left, top, words):
    image = page()
    image.paste("white", (left, top, 300, 170))
    (found,) = defects(image)
    assert found.defect == "clipped" and words in found.text


def test_text_that_the_window_cuts_is_not_clipped():
    assert defects(page().crop((0, 0, 640, 199))) == []


def test_half_a_letter_that_looks_like_a_narrow_one_is_clipped():
    image = page(zoom=2)
    image.paste("white", (48 + round(font(SANS, 30).getlength("Refunds tak")) - 7, 280, 600, 340))
    (found,) = defects(image)
    assert found.defect == "clipped" and "on the right" in found.text


@pytest.mark.parametrize(
    "text", ["Due on 7 Feb 2021", "Reset to default", "@@ -338,7 +338,7 @@ class", "193" + "·" * 30]
)
def test_narrow_last_letters_and_signs_are_sound(text):
    image = page()
    ImageDraw.Draw(image).text((340, 210), text, "#222222", font(SANS, 15))
    assert defects(image) == []


def test_a_faint_heading_is_not_taken_for_a_disabled_item():
    image = page()
    ImageDraw.Draw(image).text((400, 120), "Traffic", "#b0b0b0", font(SANS, 18))
    (found,) = defects(image)
    assert found.defect == "contrast" and found.text.startswith('"Traffic"')


def test_faint_text_on_a_button_that_has_not_faded():
    image = page()
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((400, 120, 520, 156), 6, "#1d4ed8")
    pen.text((460, 138), "Publish", "#6c8ce6", font(SANS, 15), "mm")
    (found,) = defects(image)
    assert found.defect == "contrast" and found.text.startswith('"Publish"')


def test_faint_text_in_a_faded_field_may_be_disabled():
    image = page()
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((340, 120, 600, 156), 6, "#f0f1f3")
    pen.text((352, 138), "Standard", "#9aa3b2", font(SANS, 15), "lm")
    assert defects(image) == []


def test_text_under_a_scrim_is_not_examined():
    assert defects(page().point(lambda level: level * 0.4)) == []


@pytest.mark.parametrize(
    ("shift", "said"), [(0, []), (7, ['"Customers" is 7 px right of the others in its column.'])]
)
def test_the_selected_item_of_a_list(shift, said):
    image = Image.new("RGB", (400, 260), "white")
    pen = ImageDraw.Draw(image)
    for index, word in enumerate(["Overview", "Orders", "Customers", "Groups", "Options"]):
        x, y = 30 + shift * (index == 2), 30 + 44 * index
        if index == 2:
            pen.rounded_rectangle((x - 12, y - 9, x + 170, y + 26), 6, "#dbe4f5")
        pen.polygon([(x, y + 16), (x + 8, y), (x + 16, y + 16)], "#222222")
        pen.text((x + 32, y), word, "#222222", font(SANS, 15))
    assert [one.text for one in defects(image)] == said


def test_a_dark_page_behind_a_dialog_with_no_edge_is_not_examined():
    image = Image.new("RGB", (900, 420), "#09090b")
    pen = ImageDraw.Draw(image)
    for row in range(9):
        pen.text((24, 20 + 44 * row), NOTES[row % 3], "#4d5056", font(SANS, 15))
    pen.text((450, 170), "Delete this report?", "white", font(SANS, 18))
    pen.text((450, 210), "It cannot be restored.", "#dddddd", font(SANS, 15))
    assert defects(image) == []


def test_the_top_row_of_a_scrolled_terminal_is_not_clipped():
    image = Image.new("RGB", (480, 200), "#1e1e1e")
    pen = ImageDraw.Draw(image)
    for row in range(6):
        pen.text((16, 40 + 21 * row), NOTES[row % 3], "#dddddd", font(MONO, 16))
    image.paste("#1e1e1e", (0, 0, 480, 48))
    assert defects(image) == []


def test_a_cell_that_wraps_is_not_out_of_line():
    image = page(lowered=-9)
    ImageDraw.Draw(image).text((264, 33), "and partners", "#222222", font(SANS, 15))
    assert defects(image) == []


def test_only_a_question_about_look_brings_defects_in_auto():
    image = page(lowered=6)
    assert defects(image, mode="auto") == []
    context = foveal.analyze(image, instruction="Why does this look broken?").to_context()
    assert (
        'defect: misaligned | "Customers" is 6 px below the others in its row. | box: [' in context
    )


def test_the_ratio_is_wcags():
    assert contrast_ratio((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    assert contrast_ratio((255, 255, 255), (118, 118, 118)) == pytest.approx(4.54, abs=0.01)
    assert contrast_ratio((0, 0, 255), (255, 255, 255)) == pytest.approx(8.59, abs=0.01)
