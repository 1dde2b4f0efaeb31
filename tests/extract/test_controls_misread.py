"""Fields that are none, the state and colour of icons, and states that other elements refute."""

from dataclasses import replace

from foveal.extract.controls import extract_controls
from foveal.extract.controls.candidates import ControlCandidate, ScreenPhrase
from foveal.extract.controls.checkables import find_checkables
from foveal.extract.controls.colours import hue_of_glyph
from foveal.extract.controls.contents import find_contents
from foveal.extract.controls.frames import find_framed
from foveal.extract.controls.icons import mark_dimmed
from foveal.extract.controls.labels import label_controls
from foveal.extract.controls.screen import prepare_screen
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.page.false_states import without_false_states
from foveal.render.colour_words import hue_word
from foveal.schema.base import Box, Mark, Place
from foveal.schema.elements import Control, Diagram, TextLine
from tests.drawing import MONO
from tests.marks.screens import Screen


def test_a_button_joined_to_a_field_is_not_its_value():
    screen = Screen()
    for y, label in ((60, "Title"), (140, "Coupon")):
        screen.text(40, y, label)
        screen.pen.rounded_rectangle((130, y - 19, 600, y + 19), 5, outline="#c4c4c4")
    screen.text(142, 60, "Spring offer")
    screen.pen.line((490, 121, 490, 159), "#c4c4c4")
    screen.text(506, 140, "Generate")
    contents = find_contents(prepare_screen(screen.scene()), thorough=True)
    field = next(
        one for one in contents.predictions if one.proposal.box.y2 < 100 < one.proposal.box.width
    )
    # The model takes some such pairs for one field.
    pair = replace(field, proposal=replace(field.proposal, box=Box(130, 121, 601, 160)))
    (found,) = find_framed(replace(contents, predictions=[pair]))
    assert (found.role, found.value, round(found.box.x2, -1)) == ("input", "", 490)


def labelled(screen, *controls):
    contents = find_contents(prepare_screen(screen.scene()), thorough=True)
    label_controls(contents, controls, contents.phrases)
    return [(one.role, one.text) for one in controls]


def test_a_switch_is_named_by_the_title_over_its_hint():
    screen = Screen()
    for row, text in enumerate(("Night mode", "Dims the screen after sunset and", "on battery")):
        screen.text(30, 100 + 22 * row, text)
    switch = ControlCandidate(Box(600, 112, 640, 132), "toggle", checked=True)
    assert labelled(screen, switch) == [("toggle", "Night mode")]


def test_text_under_a_translucent_window_is_no_label():
    screen = Screen(paper="#272727", ink="white")
    screen.paragraph(30, 300)
    screen.text(100, 100, ("Behind", "#343434"))
    screen.text(190, 100, "Logging")
    box = ControlCandidate(Box(60, 92, 76, 108), "checkbox", checked=True)
    label, hidden = (ScreenPhrase(one.box, one.text, True) for one in screen.lines[:-3:-1])
    contents = find_contents(prepare_screen(screen.scene()), thorough=True)
    label_controls(contents, [box], SpatialIndex([hidden, label]))
    assert box.text != "Behind" and not box.disabled


def test_a_large_lone_radio_is_a_logo():
    screen = Screen()
    for y, text in ((30, "Preferences"), (130, "Metric units"), (170, "Imperial units")):
        screen.text(70, y, text)
    boxes = Box(26, 14, 58, 46), Box(40, 122, 56, 138), Box(40, 162, 56, 178)
    radios = (ControlCandidate(box, "radio", checked=True) for box in boxes)
    assert [role for role, _ in labelled(screen, *radios)] == ["icon", "radio", "radio"]


def test_an_icon_far_fainter_than_its_toolbar_is_disabled():
    screen, icons = Screen(), []
    screen.paragraph(30, 200)
    for x, ink in ((20, "#444444"), (54, "#cccccc"), (88, "#444444")):
        screen.pen.polygon([(x + 3, 23), (x + 17, 30), (x + 3, 37)], ink)
        icons.append(ControlCandidate(Box(x, 20, x + 20, 40), "icon", "play"))
    mark_dimmed(prepare_screen(screen.scene()), icons)
    assert [icon.disabled for icon in icons] == [None, True, None]


def test_a_shaded_pictogram_has_its_hue():
    screen = Screen()
    for step in range(30):
        screen.pen.line((20, 20 + step, 50, 20 + step), (255 - 5 * step, 40, 40))
    assert "red" in hue_word(hue_of_glyph(prepare_screen(screen.scene()), Box(17, 17, 54, 53)))


def test_ticks_and_crosses_are_found_in_a_terminal():
    screen = Screen(paper="#101418", ink="#f0f0f0", size=20)
    for y, name in ((40, "lint the sources"), (80, "build the wheel"), (120, "send a report")):
        screen.text(56, y, name, face=MONO)
    screen.pen.line([(22, 41), (29, 48), (42, 31)], "#20c040", 3)
    screen.pen.line((23, 71, 41, 89), "#f03030", 3)
    screen.pen.line((23, 89, 41, 71), "#f03030", 3)
    screen.pen.rectangle((23, 111, 41, 129), "#20c040")
    found = extract_controls(screen.scene(), asked=False).elements
    assert [(one.text, hue_word(one.fill)) for one in found] == [
        ("check", "green"),
        ("close", "red"),
    ]


def selected(text, box):
    marks, place = (Mark(mark="selected", text=text),), Place(block=0, row=0)
    return TextLine(text=text, confidence="high", box=box, place=place, marks=marks)


def test_nothing_in_a_diagram_is_selected():
    box = Box(0, 0, 300, 300)
    diagram = Diagram(text="", confidence="high", box=box, nodes=("Queue",), edges=())
    lines = selected("Queue", Box(20, 20, 80, 40)), selected("Preview", Box(400, 20, 480, 40))
    inside, outside, _ = without_false_states([*lines, diagram])
    assert not inside.marks and outside.marks


def test_one_tab_of_a_bar_is_open():
    tabs = [
        Control(text=name, confidence="high", box=Box(x, 0, x + 80, 40), role="tab", checked=x > 0)
        for x, name in ((0, "Home"), (100, "Cart"))
    ]
    line, *after = without_false_states([selected("Home", Box(10, 20, 70, 38)), *tabs])
    assert line.marks and not any(tab.checked for tab in after)


def test_the_buttons_of_an_inactive_window_and_a_lone_ring_are_no_radios():
    screen = Screen()
    screen.text(110, 20, "Preferences")
    screen.text(620, 300, "Volume")
    for y, text in ((130, "Metric units"), (170, "Imperial units")):
        screen.text(270, y, text)
    corners = (60, 12), (82, 12), (420, 292), (240, 122), (240, 162)
    radios = (ControlCandidate(Box(x, y, x + 16, y + 16), "radio") for x, y in corners)
    assert [role for role, _ in labelled(screen, *radios)] == ["icon"] * 3 + ["radio"] * 2


def test_a_checkbox_does_not_take_the_label_of_the_row_above():
    screen = Screen()
    screen.text(62, 100, "Red")
    screen.paragraph(30, 300)
    boxes = (ControlCandidate(Box(40, y, 54, y + 14), "checkbox", checked=True) for y in (93, 115))
    assert labelled(screen, *boxes) == [("checkbox", "Red"), ("checkbox", "")]


def test_thick_checkboxes_at_the_ends_of_rows_are_found():
    screen = Screen(720, 420, paper="#f2f0f8", ink="#1c1b20", size=32)
    for row, text in enumerate(("Sync contacts", "Sync calendar", "Sync photos")):
        y = 80 + 130 * row
        screen.text(50, y - 22, text)
        screen.text(50, y + 24, ("Only over a wireless network", "#4a4550"))
        if row == 1:
            screen.pen.rounded_rectangle((600, y - 20, 639, y + 19), 4, "#5f509e")
            screen.pen.line([(607, y), (616, y + 9), (633, y - 9)], "white", 4)
        else:
            screen.pen.rounded_rectangle((600, y - 20, 639, y + 19), 4, None, "#4a4550", 4)
    found = extract_controls(screen.scene(), asked=False).elements
    assert [(one.role, one.text, one.checked) for one in found] == [
        ("checkbox", "Sync contacts", False),
        ("checkbox", "Sync calendar", True),
        ("checkbox", "Sync photos", False),
    ]


def test_a_doubtful_checkbox_counts_in_a_column_of_likely_ones():
    screen = Screen()
    for row in range(5):
        screen.pen.rectangle((40, 52 + 30 * row, 55, 67 + 30 * row), outline="#555555")
        screen.text(66, 60 + 30 * row, f"Parcel {row + 14}")
    contents = find_contents(prepare_screen(screen.scene()), thorough=True)
    boxes = [one for one in contents.predictions if one.proposal.box[::2] == (40, 56)]
    nothing, all_odds = dict.fromkeys(boxes[0].kinds, 0.0), (0.75, 0.6, 0.8, 0.75, 0.1)
    doubtful = [
        replace(one, kinds=nothing | {"checkbox": odds})
        for one, odds in zip([b for b in boxes if b.proposal.rectangle], all_odds, strict=True)
    ]
    assert [one in find_checkables(doubtful, {}) for one in doubtful] == [True] * 4 + [False]
