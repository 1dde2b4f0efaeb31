"""The labeller, on a page whose content is known."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from corpus import browser, scene
from corpus.errors import CorpusError
from corpus.program import Page, Program
from corpus.rendering import render

pytestmark = pytest.mark.heavy

SCENE = replace(
    scene.choose(1, "known", "admin", "train", 0), width=800, height=520, scale=2, theme="light"
)


def rendered(chromium, body):
    return render(chromium, Program("known", "admin", "train", {}, lambda _: Page(body)), SCENE)


@pytest.fixture(scope="module")
def results():
    """All are rendered at once, since a Playwright left running would disturb other tests."""
    known = Path(__file__).with_name("known.html").read_text(encoding="utf-8")
    veil = '<p>behind</p><div style="position: fixed; inset: 0; background: #0006">before</div>'
    with browser.launched("smooth") as chromium:
        with pytest.raises(CorpusError) as missing:
            rendered(chromium, '<img src="/npm/absent/logo.png">')
        return *rendered(chromium, known), rendered(chromium, veil)[1], missing.value


@pytest.fixture
def page(results):
    return results[1]


@pytest.fixture
def lines(page):
    return {line.text: line for line in page.lines}


def test_the_lines_are_the_visible_text_and_no_more(page):
    assert [line.text for line in page.lines] == [
        *("ACCOUNT", "Build FAILED at noon", "if x:   pass", "left", "right"),
        *("wrapped", "sentence", "abcdef…", "first row"),
        *("Save", "Undo", "Notify me", "Weekly", "Email", "a@b.test", "City", "Optional", "Large"),
        *("Name", "Qty", "Bolt", "12", "Start", "End", "Q1", "shadow slotted", "half", "Sure?"),
    ]
    assert [line.text for line in page.lines if line.clipped] == ["abcdef…", "half"]


def test_boxes_fit_the_ink(results, lines):
    ink = np.asarray(Image.open(io.BytesIO(results[0])).convert("L")) < 100
    for text in ("ACCOUNT", "first row", "Bolt", "Start", "End", "Q1", "shadow slotted"):
        x1, y1, x2, y2 = lines[text].box
        ys, xs = np.nonzero(ink[y1 - 6 : y2 + 6, x1 - 6 : x2 + 6])
        found = xs.min() + x1 - 6, ys.min() + y1 - 6, xs.max() + x1 - 5, ys.max() + y1 - 5
        assert found == pytest.approx(lines[text].box, abs=lines[text].style.size / 3), text


def test_styles_and_marks(lines):
    heading = lines["ACCOUNT"].style
    assert (heading.color, heading.size, heading.weight) == ("#111111", 40, 700)
    assert heading.font == SCENE.font.name
    assert (lines["if x:   pass"].style.family, lines["if x:   pass"].indent) == ("mono", 2)
    marks = [(mark.mark, mark.text) for mark in lines["Build FAILED at noon"].marks]
    assert marks == [("red", "FAILED"), ("struck", "noon")]
    assert (lines["Start"].style.size, lines["Q1"].style.size, lines["End"].angle) == (32, 40, -90)


def test_panes_nest(page, lines):
    card, toolbar, dialog = page.panes
    assert (card.role, card.title, card.box) == ("card", "ACCOUNT", (20, 20, 620, 460))
    assert (toolbar.parent, toolbar.title, dialog.parent) == (card.id, None, None)
    assert [lines[text].pane for text in ("wrapped", "left", "Save")] == [card.id, toolbar.id, None]


def test_controls_have_their_states(page):
    assert [(c.role, c.label, c.checked, c.disabled, c.value) for c in page.controls] == [
        ("button", "Save", None, False, None),
        ("button", "Undo", None, True, None),
        ("checkbox", "Notify me", True, False, None),
        ("radio", "Weekly", False, False, None),
        ("input", "Email", None, False, "a@b.test"),
        ("input", "City", None, False, ""),
        ("select", "", None, False, "Large"),
    ]
    save = page.controls[0]
    assert save.box == (1000, 20, 1200, 100)
    assert dict(save.style) == {
        "fill": "#2060c0",
        "border": "#102030",
        "radius": 12,
        "padding": (8, 16, 8, 16),
    }


def test_icons_tables_charts_and_diagrams(page):
    assert [(i.name, i.set, i.box) for i in page.icons] == [("plus", "own", (1240, 300, 1280, 340))]
    assert [table.rows for table in page.tables] == [[["Name", "Qty"], ["Bolt", "12"]]]
    assert [(c.box, c.series[0].values) for c in page.charts] == [((1000, 480, 1400, 680), [3])]
    assert [diagram.edges for diagram in page.diagrams] == [[("Start", "End", "")]]


def test_text_under_a_backdrop_is_dimmed(results):
    assert [(line.text, line.dimmed) for line in results[2].lines] == [
        ("behind", True),
        ("before", False),
    ]


def test_a_page_that_lacks_a_file_fails(results):
    assert "/npm/absent/logo.png, which is not in its packages" in str(results[3])
