"""A region's text comes from the whole page's stored text, where that reads no worse."""

import pytest

import foveal
from foveal import measuring
from foveal.page.cropping import crop_text, has_unread_ink
from foveal.schema.base import Box, Place
from foveal.schema.elements import PagePane, PageText, TextLine, Word
from tests.drawing import draw_text
from tests.pdfs import make_pdf, show

SHOT = draw_text("Payment failed\n\n\nOrder 4711", size=28)
LOWER_PART = [0, 600, 1000, 1000]
RIGHT_HALF = Box(100, 0, 200, 100)


@pytest.fixture
def readings(monkeypatch):
    """The size of each picture that was given to the OCR."""
    sizes, read_text = [], measuring.read_text

    def counted(picture, *options):
        sizes.append(picture.image.size)
        return read_text(picture, *options)

    monkeypatch.setattr(measuring, "read_text", counted)
    return sizes


def line(text, x, y, **fields):
    box = Box(x, y, x + 40, y + 10)
    words = (Word(text=text, box=box),)
    return TextLine(text=text, box=box, words=words, **{"confidence": "high"} | fields)


def test_a_region_of_a_stored_page_is_not_read_again(readings):
    whole = foveal.analyze(SHOT, mode="ocr")
    part = foveal.analyze(SHOT, mode="ocr", region=LOWER_PART)
    assert part.to_text() == "Order 4711" and readings == [SHOT.size]
    assert part.observations[0].pixel_box == whole.observations[-1].pixel_box


def test_high_detail_and_a_pdfs_region_are_read_afresh(readings):
    pdf = make_pdf(show("Total 12", 20, 20), entries="/MediaBox [0 0 200 100]")
    for image, detail, text in ((SHOT, "high", "Order 4711"), (pdf, "auto", "Total 12")):
        foveal.analyze(image, mode="ocr", detail=detail)
        part = foveal.analyze(image, mode="ocr", detail=detail, region=LOWER_PART)
        assert part.to_text() == text
    assert len(readings) == 4


@pytest.mark.parametrize(
    "fields",
    [
        {"lines": [line("left", 0, 0)]},
        {"lines": [line("safe", 110, 0), line("d0ubt", 110, 20, confidence="medium")]},
        {"lines": [line("safe", 110, 0), line("cut", 80, 20)]},
        {"lines": [line("safe", 110, 0)], "unread": [(110, 20, 150, 30)], "uncertainties": ["1"]},
        {"lines": [line("safe", 110, 0)], "uncertainties": ["Small print may be missing."]},
    ],
)
def test_a_region_that_a_closer_look_could_mend_is_not_cut_out(fields):
    assert crop_text(PageText(**fields), RIGHT_HALF) is None


def test_text_that_the_first_reading_missed_is_noticed():
    upper, lower = (
        TextLine(text="x", confidence="high", box=Box(*seen.pixel_box))
        for seen in foveal.analyze(SHOT, mode="ocr").observations
    )
    assert has_unread_ink(SHOT, [upper]) and not has_unread_ink(SHOT, [upper, lower])


def test_panes_boxes_and_columns_are_those_of_the_region():
    panes = [
        PagePane(role="sidebar", box=Box(0, 0, 105, 100)),
        PagePane(role="main", box=Box(105, 0, 200, 100)),
        PagePane(role="terminal", box=Box(105, 0, 200, 50), parent=1),
    ]
    lines = [
        line("d0ubt", 0, 0, pane_index=0, confidence="low"),
        line("if a:", 110, 0, pane_index=2, place=Place(block=1, row=0, column=9)),
        line("b()", 130, 20, pane_index=2, place=Place(block=1, row=1, column=13)),
    ]
    whole = PageText(lines=lines, panes=panes, unread=[(0, 50, 9, 59)], uncertainties=["1"])
    part = crop_text(whole, RIGHT_HALF)
    assert [(one.role, one.parent, one.box.x1) for one in part.panes] == [
        ("main", None, 5),
        ("terminal", 0, 5),
    ]
    assert [(one.text, one.place.column, one.pane_index) for one in part.lines] == [
        ("if a:", 0, 1),
        ("b()", 4, 1),
    ]
    assert part.lines[1].words[0].box == (30, 20, 70, 30) and not part.uncertainties
