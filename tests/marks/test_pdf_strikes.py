import pytest

import foveal
from foveal.images.pdf import Pdf
from tests.pdfs import make_pdf, show

TEXT = "Pay in thirty ten days"
CELL = 7.2
PAGE = "/MediaBox [0 0 300 120]"


def line(first, stop, rise=3.4, width=0.6, colour="0 0 0", y=60):
    """The operators of a line over some characters of 12-point Courier that starts at 40."""
    x1, x2 = 40 + first * CELL, 40 + stop * CELL
    return f"q {colour} RG {width} w {x1} {y + rise} m {x2} {y + rise} l S Q "


def annotation(kind, first, stop):
    x1, x2 = 40 + first * CELL, 40 + stop * CELL
    places = f"/Rect [{x1} 57 {x2} 70] /QuadPoints [{x1} 70 {x2} 70 {x1} 57 {x2} 57]"
    return f"/Annots [<< /Type /Annot /Subtype /{kind} /C [1 0 0] /F 4 {places} >>]"


def struck(drawing="", entries=""):
    pdf = Pdf(make_pdf(show(TEXT, 40, 60, "Mono") + drawing, entries=f"{PAGE} {entries}"), "a.pdf")
    spans = pdf.view(1).picture.text_layer
    pdf.close()
    return [span.text[start:stop].strip() for span in spans for start, stop in span.struck]


@pytest.mark.parametrize(
    "drawing",
    [
        line(7, 13, width=0.2),
        line(7, 13, width=3),
        line(7, 13, colour="1 0 0"),
        line(7, 13, colour="0.6 0.6 0.6"),
        line(7, 13, rise=2.4) + line(7, 13, rise=4.4),
        line(7, 13) + line(0, 22, rise=-1.5),
        line(6.6, 13.4, rise=5),
        "90.4 63 43.2 0.7 re f",
        "90 62 m 134 65 l S",
    ],
)
def test_any_line_through_a_word_strikes_it(drawing):
    assert struck(drawing) == ["thirty"]


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_an_annotation_strikes_its_words_however_the_page_is_turned(turn):
    assert struck(entries=f"/Rotate {turn} {annotation('StrikeOut', 4, 13)}") == ["in thirty"]


def test_a_line_may_strike_part_of_a_word_or_a_whole_row():
    assert struck(line(0, 3) + line(21, 22)) == ["Pay", "s"]
    assert struck(line(-5, 34)) == [TEXT]


@pytest.mark.parametrize(
    ("drawing", "entries"),
    [
        (line(7, 13, rise=-1), ""),
        (line(-5, 34, rise=-2.5) + line(-5, 34, rise=9.5) + "89 50 m 89 75 l S", ""),
        (line(-5, 34, colour="0.8 0.8 0.8"), ""),
        ("", annotation("Underline", 7, 13)),
        ("", annotation("Highlight", 7, 13)),
    ],
)
def test_underlines_rules_grids_and_highlights_strike_nothing(drawing, entries):
    assert struck(drawing, entries) == []


def test_struck_words_stand_between_tildes(tmp_path):
    content = show(TEXT, 40, 60, "Mono") + show("The fee is 3045 euros", 40, 40, "Mono")
    entries = f"{PAGE} {annotation('StrikeOut', 7, 13)}"
    path = tmp_path / "terms.pdf"
    path.write_bytes(make_pdf(content + line(11, 13, y=40), entries=entries))
    result = foveal.analyze(path, mode="ocr")
    for wanted in ("Pay in ~~thirty~~ ten days", "The fee is ~~30~~45 euros"):
        assert wanted in result.to_text()
        assert wanted in result.to_context()
