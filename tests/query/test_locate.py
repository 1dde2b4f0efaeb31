"""From words to the thing on a screen."""

from functools import cached_property

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import foveal
from foveal.images.picture import Picture
from foveal.page.model import Page
from foveal.page.scene import Scene
from foveal.query.locate import locate
from foveal.query.locate.text_similarity import fit
from foveal.schema.base import Box
from foveal.schema.elements import Code, Control, DetectedObject, Excerpt, TextLine
from foveal.schema.page_reading import Frame
from tests.drawing import SANS, font

seeded = settings(derandomize=True, deadline=None, database=None)


class Screen:
    """A drawn screen whose texts and controls are known. Each is kept under a short name."""

    def __init__(self):
        self.image = Image.new("RGB", (800, 600), "white")
        self.pen = ImageDraw.Draw(self.image)
        self.texts, self.found, self.boxes = [], [], {}

    def write(self, name, words, x, y, ink="black"):
        self.pen.text((x, y), words, ink, font(SANS, 16))
        box = (x - 2, y - 1, x + round(font(SANS, 16).getlength(words)) + 2, y + 20)
        self.boxes[name] = Box(*box)
        self.texts.append(TextLine(text=" ".join(words.split()), confidence="high", box=box))

    def add(self, name, box, text="", kind=Control, **fields):
        self.found.append(kind(text=text, box=box, confidence="high", **fields))
        self.boxes[name] = Box(*box)

    def button(self, name, words, x, y, fill="#555555", **fields):
        box = (x, y, x + round(font(SANS, 16).getlength(words)) + 24, y + 32)
        self.pen.rectangle(box, fill)
        self.write(name, words, x + 12, y + 6, "white")
        self.add(name, box, words, role="button", **fields)

    @cached_property
    def page(self):
        scene = Scene(Picture(self.image), self.texts)
        frame = Frame(width=800, height=600, area=(0, 0, 800, 600), picture_size=self.image.size)
        return Page(frame, scene.indexed_lines(), [*map(scene.with_colours, self.found)])

    def find(self, target):
        page = locate(self.page, target)
        return [element for element, _ in page.matches], list(page.uncertainties)

    def name_at(self, seen):
        x, y = seen.box.centre
        return next(n for n, b in self.boxes.items() if b.x1 <= x <= b.x2 and b.y1 <= y <= b.y2)


@pytest.fixture(scope="module")
def app():
    screen = Screen()
    screen.boxes["edit menu"] = Box(55, 5, 100, 35)
    screen.write("menu bar", "File    Edit    View    Help", 10, 10)
    screen.add("back", (10, 50, 34, 74), "back", role="icon")
    screen.add("bell", (690, 8, 714, 32), role="icon")
    screen.add("more", (760, 8, 784, 32), "more", role="icon")
    screen.add("search", (300, 6, 600, 36), "Search orders", role="input")
    screen.write("email label", "Email", 40, 100)
    screen.add("email", (40, 124, 300, 156), "Email", role="input")
    screen.write("phone label", "Phone", 40, 170)
    screen.add("phone", (40, 194, 300, 226), role="input")
    for row, name in enumerate(["Alice Moreau", "Bob Tanaka", "Cy Okafor"]):
        y = 100 + 44 * row
        screen.add(f"tick {row}", (400, y + 8, 416, y + 24), role="checkbox", checked=row == 2)
        screen.write(name, name, 430, y + 6)
        screen.button(f"delete {row}", "Delete", 620, y)
        screen.add(f"pencil {row}", (730, y + 6, 750, y + 26), role="icon")
    screen.write("dark label", "Dark mode", 40, 260)
    screen.add("dark", (260, 260, 300, 280), "Dark mode", role="toggle", checked=False)
    screen.write("help text", "Press the Save button to keep your work", 40, 320)
    screen.button("save", "Save", 40, 360, "#0d6efd")
    screen.button("cart", "Add to cart", 140, 360, "#198754")
    screen.button("reserve", "I'll pay", 290, 360)
    screen.button("select all", "Select all", 400, 360)
    screen.write("wrapped", "Export the yearly", 40, 440)
    screen.write("wrapped end", "report", 40, 460)
    screen.boxes["wrapped"] = Box(38, 439, 190, 480)
    screen.write("invoice", "Invoice 1042", 300, 440)
    screen.write("unsubscribe", "Unsubscribe", 300, 480)
    screen.write("sign in", "Log in", 500, 440)
    screen.write("first name", "First name", 500, 480)
    screen.write("chinese", "下载", 680, 440)
    screen.add("code", (700, 500, 780, 580), "https://example.org", kind=Code, symbology="QR Code")
    return screen


@pytest.mark.parametrize(
    ("target", "name"),
    [
        ("Save", "save"),
        ("the Save button", "save"),
        ("Where is the save button?", "save"),
        ("Where do I click to save?", "save"),
        ("In the form, locate and click on 'Save' to store the changes.", "save"),
        ("Click the button labelled Save", "save"),
        ("the blue button", "save"),
        ("the button to the right of Save", "cart"),
        ("Click Add to cart to buy it", "cart"),
        ("Click 'I'll pay'", "reserve"),
        ("Please select all", "select all"),
        ("Email", "email label"),
        ("the Email field", "email"),
        ("the field under Email", "email"),
        ("the field above Phone", "email"),
        ("Type 'Save' into the Phone field.", "phone"),
        ("Enter your email", "email"),
        ("Search for 'red shoes'", "search"),
        ("the second Delete", "delete 1"),
        ("the last Delete button", "delete 2"),
        ("Delete next to Bob", "delete 1"),
        ("the Delete button in Cy Okafor's row", "delete 2"),
        ("delete Bob Tanaka", "delete 1"),
        ("the checkbox for Bob", "tick 1"),
        ("the checked box", "tick 2"),
        ("the icon for Cy Okafor", "pencil 2"),
        ("turn on dark mode", "dark"),
        ("the icon at top right", "more"),
        ("the leftmost icon", "back"),
        ("More options", "more"),
        ("go back", "back"),
        ("Open the Edit menu", "edit menu"),
        ("Open the Edit menu and click 'Paste'", "edit menu"),
        ("Export the yearly report", "wrapped"),
        ("click first name", "first name"),
        ("Sign in", "sign in"),
        ("the Download link", "chinese"),
        ("点击保存按钮", "save"),
        ("邮箱下方的输入框", "email"),
        ("第二个删除", "delete 1"),
        ("the QR code", "code"),
    ],
)
def test_the_best_match_is_what_was_meant(app, target, name):
    matches, _ = app.find(target)
    assert matches and app.name_at(matches[0]) == name


@pytest.mark.parametrize(
    "target",
    [
        "the Print button",
        "the Password field",
        "the fourth Delete",
        "Delete next to Dora",
        "the field under Country",
        "Invoice 1043",
        "Subscribe",
        "Log out",
        "close the dialog",
        "the purple button",
        pytest.param(" under ".join(["the Print icon"] * 40), id="a long chain"),
        "",
    ],
)
def test_what_is_not_there_is_not_found(app, target):
    matches, (doubt,) = app.find(target)
    assert not matches and "No measured text or control matches" in doubt


def test_one_sure_match_comes_without_doubts(app):
    for target in ("the Save button", "the Email field", "the second Delete", "Dark mode"):
        assert app.find(target)[1] == []


def test_equal_matches_are_all_given_and_named(app):
    matches, (doubt,) = app.find("Delete")
    assert [app.name_at(seen) for seen in matches] == ["delete 0", "delete 1", "delete 2"]
    assert doubt.startswith("3 things match")


def test_a_near_match_says_what_it_is(app):
    (match,), (doubt,) = app.find("Unsubscribe now")
    assert match.text == "Unsubscribe" and "The nearest is “Unsubscribe”" in doubt
    assert "only the text" in app.find("the Invoice 1042 checkbox")[1][0]
    assert "“Billing” was not found" in app.find("Save in the Billing section")[1][0]


def test_a_part_of_a_line_becomes_an_observation(app):
    (match,), _ = app.find("View")
    assert (type(match), match.source, match.text) == (Excerpt, "ocr", "View")
    assert match.box.width == pytest.approx(font(SANS, 16).getlength("View"), abs=3)


@pytest.mark.parametrize("has_cross", [True, False])
def test_a_dialog_is_closed_by_its_own_cross_or_else_by_cancel(has_cross):
    screen = Screen()
    screen.add("window", (776, 4, 796, 24), "close", role="icon")
    screen.button("cancel", "Cancel", 400, 360, pane="dialog")
    if has_cross:
        screen.add("cross", (540, 200, 560, 220), "close", role="icon", pane="dialog")
    first = [screen.find(f"close the {what}")[0][0] for what in ("dialog", "window")]
    assert list(map(screen.name_at, first)) == ["cross" if has_cross else "cancel", "window"]


def test_objects_in_a_photo_are_told_apart_by_place_and_size():
    screen = Screen()
    for name, box in {"small": (20, 300, 120, 500), "large": (500, 100, 760, 580)}.items():
        screen.add(name, box, "person", kind=DetectedObject)
    targets = ["the woman on the left", "the largest person"]
    assert [screen.name_at(screen.find(one)[0][0]) for one in targets] == ["small", "large"]


def test_the_whole_way_gives_a_click_in_the_original_pixels(app):
    result = foveal.analyze(
        app.image, mode="locate", instruction="Unsubscribe", region=[300, 700, 600, 900]
    )
    (match,) = [seen for seen in result.observations if seen.id == result.matches[0]]
    assert match.click == pytest.approx(app.boxes["unsubscribe"].centre, abs=5)
    assert f"click_px: {list(match.click)}" in result.to_context()


GRAMMAR = (
    "the to of in under left top second button field 's ' \" ( ) , . click type Save Delete and "
    "close dialog red 的 下方 按钮 \ue000 icon for labelled 0th ß İ"
)
grammar = st.sampled_from(GRAMMAR.split())


@seeded
@given(st.one_of(st.text(max_size=40), st.lists(grammar, max_size=12).map(" ".join)))
def test_any_words_give_matches_or_say_that_there_are_none(app, target):
    matches, doubts = app.find(target)
    assert (matches or doubts) and all(seen.box.area for seen in matches)


@seeded
@given(st.lists(st.sampled_from(["Save", "as", "é", "12", "文", "x-ray"]), min_size=1), st.data())
def test_a_run_of_words_is_found_where_it_stands(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    label, line = " ".join(words[start : start + data.draw(st.integers(1, 3))]), " ".join(words)
    score, span = fit(label, line)
    assert score > 0.5 and (span is None or line[span[0] : span[1]] == label)
