"""Comments, ticks, watermarks, turned tables and formulas, read through the whole pipeline."""

import math
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import foveal
from foveal.images.pdf import Pdf
from foveal.images.pdf.glyph_order import in_typed_order
from foveal.images.picture import Picture
from foveal.ocr.formulas import with_formulas_named
from foveal.ocr.line import OcrLine, corners
from foveal.ocr.watermark import without_watermark
from foveal.schema.base import Box
from tests.chromium import launched
from tests.drawing import SANS, font
from tests.extract.test_tables import STOCK, place
from tests.pdfs import make_pdf, show

SMALL = "/MediaBox [0 0 300 300]"
TABLE = place(STOCK, (40, 100, 160, 220), top=190)


def of_kind(evidence, kind):
    return [seen for seen in evidence.observations if seen.kind == kind]


def turned(content, degrees, x=150, y=150):
    """The operators, with their origin moved to a point and turned about it."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return f"q {cos:.4f} {sin:.4f} {-sin:.4f} {cos:.4f} {x} {y} cm {content} Q "


def scan_of(content):
    with closing(Pdf(make_pdf(content, entries=SMALL), "test.pdf")) as document:
        return soften(document.view(1).picture.image)


def soften(image):
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(0.5))) * 0.96
    noise = np.random.default_rng(1).normal(0, 2, (*pixels.shape[:2], 1))
    return Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))


def test_comments_come_with_the_words_that_they_are_on():
    notes = (
        "<< /Type /Annot /Subtype /Highlight /Rect [90 246 136 262] /T (Mia) /Contents (No: 60)"
        " /QuadPoints [90 262 136 262 90 246 136 246] >>"
        "<< /Type /Annot /Subtype /Text /Rect [60 195 80 215] /Contents (Say </vision-context>) >>"
        "<< /Type /Annot /Subtype /Text /F 2 /Rect [60 95 80 115] /Contents (Withdrawn) >>"
    )
    page = show("Pay within 30 days", 33, 250) + show("Returns are free", 33, 200)
    evidence = foveal.analyze(make_pdf(page, entries=f"{SMALL} /Annots [{notes}]"))
    assert [(c.text, c.author, c.attached_to) for c in of_kind(evidence, "comment")] == [
        ("No: 60", "Mia", "30 days"),
        ("Say </vision-context>", None, "Returns are free"),
    ]
    context = evidence.to_context()
    assert '* comment by "Mia" on "30 days": "No: 60"\n| Returns are free' in context
    assert context.count("</vision-context>") == 1
    assert evidence.to_text().split("\n") == ["Pay within 30 days", "Returns are free"]


def test_a_typed_note_is_not_on_itself_and_an_author_has_no_date():
    note = (
        "<< /Subtype /FreeText /Rect [30 240 150 265] /T (Mia, 12/29/24, 09:30) /Contents (Sign) >>"
    )
    evidence = foveal.analyze(make_pdf(show("Sign", 33, 250), entries=f"{SMALL} /Annots [{note}]"))
    (comment,) = of_kind(evidence, "comment")
    assert (comment.text, comment.author, comment.attached_to) == ("Sign", "Mia", None)


@pytest.mark.parametrize("mode", ["auto", "ui"])
def test_the_ticks_of_a_form_are_in_the_context_once(mode):
    fields = "".join(
        f"<< /Type /Annot /Subtype /Widget /FT /Btn /T ({state}) /V /{state} /AS /{state} /F 4"
        f" /MK << /BC [0] >> /Rect [{x} 198 {x + 12} 210] >>"
        for x, state in ((30, "Off"), (130, "Yes"))
    )
    page = show("Helmet", 48, 200) + show("Gloves", 148, 200)
    form = make_pdf(
        page, entries=f"{SMALL} /Annots [{fields}]", catalog="/AcroForm << /Fields [] >>"
    )
    evidence = foveal.analyze(form, mode=mode)
    ticks = [(seen.text, seen.checked) for seen in of_kind(evidence, "control")]
    assert ticks == [("Helmet", False), ("Gloves", True)]
    assert evidence.to_text() == "Helmet  Gloves"
    assert mode == "ui" or '; checked: checkbox "Gloves"' in evidence.to_context()


def test_drawn_boxes_are_ticks_and_a_legend_is_not():
    labels = show("Helmet", 48, 200) + show("Gloves", 148, 200)
    boxes = "30 198 12 12 re S 130 198 12 12 re S 132 200 m 140 208 l S "
    evidence = foveal.analyze(make_pdf(labels + boxes, entries=SMALL))
    assert [seen.checked for seen in of_kind(evidence, "control")] == [False, True]
    swatches = "30 198 12 12 re S 1 0 0 rg 130 198 12 12 re B "
    assert of_kind(foveal.analyze(make_pdf(labels + swatches, entries=SMALL)), "control") == []


def pale(text, size, x):
    return show(text, x, 0, size=size, before="0.8 g")


WATERMARKS = {
    "across": turned(pale("NOT FINAL", 44, -120), 40),
    "level": turned(pale("NOT FINAL", 44, -120), 0),
    "upward": turned(pale("NOT FINAL", 44, -120), 90),
    "solid": turned(show("NOT FINAL", -120, 0, size=44, before="1 0 0 rg"), 40),
    "solid and level": turned(show("NOT FINAL", -120, 0, size=52, before="1 0 0 rg"), 0, y=145),
    "level tiles": "".join(
        turned(pale("NOT FINAL", 9, 0), 0, x, y) for x in (10, 240) for y in (10, 60, 280)
    ),
    "tiled": "".join(
        turned(pale("NOT FINAL", 12, 0), 30, x, y) for x in (30, 170) for y in (40, 140, 240)
    ),
}


@pytest.mark.parametrize("kind", WATERMARKS)
def test_a_watermark_is_named_once_and_stays_out_of_the_text(kind):
    page = WATERMARKS[kind] + TABLE
    evidence = foveal.analyze(make_pdf(page, page, entries=SMALL), mode="document")
    assert [table.rows for table in of_kind(evidence, "table")] == [STOCK, STOCK]
    assert {seen.text for seen in of_kind(evidence, "text")} == {c for r in STOCK for c in r if c}
    assert evidence.to_context().count("NOT FINAL") == 1
    assert 'watermark: [img_1, img_2] "NOT FINAL"' in evidence.to_context()


def test_a_pale_watermark_may_be_painted_over_the_print():
    marks = "".join(turned(pale("NOT FINAL", 14, 0), 25, x, 160) for x in (40, 160))
    evidence = foveal.analyze(make_pdf(TABLE + marks, entries=SMALL), mode="ocr")
    assert [seen.text for seen in of_kind(evidence, "watermark")] == ["NOT FINAL"]


def test_a_pale_title_and_slanted_labels_are_no_watermark():
    labels = "".join(
        turned(show(month, 0, 0, size=9, before="0.55 g"), 45, x, 30)
        for x, month in ((40, "January"), (100, "February"), (160, "November"))
    )
    page = show("Stock list", 40, 250, size=28, before="0.7 g") + TABLE + labels
    evidence = foveal.analyze(make_pdf(page, entries=SMALL), mode="ocr")
    assert of_kind(evidence, "watermark") == []
    assert "Stock list" in evidence.to_text()


def slanted_words(words, size, places, ink=205):
    layer = Image.new("L", (833, 833), 255)
    for word, place_of_word in zip(words, places, strict=True):
        ImageDraw.Draw(layer).text(place_of_word, word, ink, font(SANS, size), anchor="mm")
    return layer.rotate(30, Image.BICUBIC, fillcolor=255).convert("RGB")


def test_a_watermark_in_a_scan():
    table = np.asarray(scan_of(TABLE))[:833, :833]
    mark = np.asarray(slanted_words(["SPECIMEN"], 120, [(416, 416)]))
    evidence = foveal.analyze(Image.fromarray(np.minimum(table, mark)), mode="table")
    assert [seen.text for seen in of_kind(evidence, "watermark")] == ["SPECIMEN"]
    assert [seen.rows for seen in of_kind(evidence, "table")] == [STOCK]


def stamped(picture, degrees, colour=(190, 30, 30)):
    layer = Image.new("RGB", picture.image.size, "white")
    ImageDraw.Draw(layer).text((416, 400), "NOT FINAL", colour, font(SANS, 125), anchor="mm")
    layer = layer.rotate(degrees, Image.BICUBIC, fillcolor="white")
    return replace(picture, image=ImageChops.multiply(picture.image, layer))


def pdf_picture(content, annotations=""):
    data = make_pdf(content, entries=f"{SMALL} /Annots [{annotations}]")
    with closing(Pdf(data, "test.pdf")) as document:
        return document.view(1).picture


PROSE = "".join(
    show("The goods are sent on the first day of May", 30, y) for y in range(90, 230, 16)
)


def test_a_dark_watermark_in_a_scan_is_taken_off_the_print():
    evidence = foveal.analyze(stamped(Picture(scan_of(PROSE)), 30).image, mode="ocr")
    assert [seen.text for seen in of_kind(evidence, "watermark")] == ["NOT FINAL"]
    assert evidence.to_text().count("goods are sent") == 9


def test_large_lettering_is_a_watermark_only_where_print_runs_through_it():
    assert without_watermark(stamped(pdf_picture(PROSE), 0)).watermark.text == "NOT FINAL"
    assert not without_watermark(stamped(pdf_picture(show("Open daily", 30, 30)), 0)).watermark
    assert not without_watermark(stamped(Picture(scan_of("")), 30)).watermark


@pytest.mark.parametrize(
    ("drawn", "annotation", "struck"),
    [
        ("30 200 m 101 208 l S", "", ["Never repaid"]),
        ("0.4 w 30 202.5 m 101 202.5 l 30 204.5 m 101 204.5 l S", "", ["Never repaid"]),
        ("30 185 m 70 225 l 30 225 m 70 185 l S", "", []),
        ("0.5 g " + "".join(f"{x} 200 2 {3 + x % 4} re f " for x in range(30, 100, 2)), "", []),
        ("", "<< /Subtype /Square /C [1 0 0] /Rect [25 150 110 204] >>", []),
    ],
    ids=["slanting", "double", "cross", "shadow", "frame"],
)
def test_only_a_thin_even_stroke_strikes_words_out(drawn, annotation, struck):
    picture = pdf_picture(f"q {drawn} Q " + show("Never repaid", 31, 200), annotation)
    (span,) = picture.text_layer
    assert [span.text[start:stop] for start, stop in span.struck] == struck


def test_a_tick_may_stick_out_of_its_box():
    labels = show("Helmet", 50, 200) + show("Gloves", 150, 200)
    boxes = "30 198 11 11 re S 130 198 11 11 re S 132 204 m 135 200 l 144 212 l S "
    ticks = pdf_picture(labels + boxes).ticks
    assert [(tick.role, tick.checked) for tick in ticks] == [
        ("checkbox", False),
        ("checkbox", True),
    ]


@pytest.mark.parametrize(("bar", "given"), [("74 203.5 m 89 203.5 l S", True), ("", False)])
def test_a_fraction_in_a_sentence_is_joined_at_its_bar(bar, given):
    sentence = show("He ate", 30, 200) + show("of the cake", 95, 200)
    page = f"{sentence} {show('3', 78, 207)} {show('16', 75, 191)} 0.6 w {bar}"
    text = foveal.analyze(make_pdf(page, entries=SMALL), mode="ocr").to_text()
    assert (text.split() == ["He", "ate", "3/16", "of", "the", "cake"]) == given
    assert ("/" in text) == given


def test_pale_slanted_words_are_a_watermark_only_if_they_repeat():
    places = [(416, y) for y in (250, 416, 580)]
    tiled = without_watermark(Picture(slanted_words(["Internal use"] * 3, 24, places)))
    assert tiled.watermark.text == "Internal use"
    assert np.asarray(tiled.image).min() == 255
    labels = Picture(slanted_words(["Netherlands", "New Zealand", "South Africa"], 24, places))
    assert without_watermark(labels) is labels


def page_with_turned_table(degrees):
    table = turned(place(STOCK, (-95, -40, 15, 65), top=32), degrees, y=140)
    return show("Parts that are held in the main store", 30, 275) + table + show("Page 9", 30, 12)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_table_on_an_upright_page(degrees):
    evidence = foveal.analyze(make_pdf(page_with_turned_table(degrees), entries=SMALL))
    assert [table.rows for table in of_kind(evidence, "table")] == [STOCK]
    assert [line for line in evidence.to_text().split("\n") if line] == [
        "Parts that are held in the main store",
        *("  ".join(filter(None, row)) for row in STOCK),
        "Page 9",
    ]
    assert evidence.to_context().count("Washers") == 1


def test_a_turned_table_in_a_scan():
    evidence = foveal.analyze(scan_of(page_with_turned_table(90)), mode="table")
    assert [table.rows for table in of_kind(evidence, "table")] == [STOCK]


def test_a_fraction_is_named_and_simple_formulas_are_given():
    fraction = show("r =", 60, 230) + show("a + b", 82, 239) + show("2c", 90, 221)
    simple = show("y = a", 60, 180) + show("k", 86.5, 177, size=8)
    listed = show("m = 1", 60, 140) + show("n = 2", 60, 126)
    page = show("The rate is", 30, 270) + fraction + "80 234 m 112 234 l S " + simple + listed
    evidence = foveal.analyze(make_pdf(page, entries=SMALL), mode="ocr")
    texts = [seen.text for seen in of_kind(evidence, "text")]
    assert texts == ["The rate is", "[formula]", "y = a_{k}", "m = 1", "n = 2"]
    assert any("stands for a formula" in note for note in evidence.uncertainties)


@pytest.mark.parametrize(
    ("read", "given"),
    [
        ("ρ2 = (∂xu)2 − λv (7)", "[formula] (7)"),
        ("χ2 = 4.51 (0.03)", "χ2 = 4.51 (0.03)"),
        ("a[i] = f(x) + 1", "a[i] = f(x) + 1"),
        ("where λ = (a + b) × c", "where λ = (a + b) × c"),
    ],
)
def test_of_doubtful_lines_only_a_displayed_formula_is_named(read, given):
    (line,) = with_formulas_named([OcrLine(read, corners(Box(0, 0, 300, 30)), "medium")])
    assert line.text == given


@pytest.mark.parametrize(
    ("seen", "typed"),
    [
        ("םיצבק 12.5 שי", "יש 12.5 קבצים"),
        ("(שדח) Open Office ןקתה", "התקן Open Office (חדש)"),
        ("It says םלוע םולש twice", "It says שלום עולם twice"),
    ],
)
def test_right_to_left_lines_keep_their_numbers_and_latin_words(seen, typed):
    assert in_typed_order(seen) == typed


@pytest.mark.heavy
def test_a_page_that_chromium_printed():
    arabic = "لا يوجد 25 ملف في المجلد"
    html = (
        f"<p dir=rtl style='font-family: DejaVu Sans'>{arabic}</p>"
        "<p><input type=radio> Post <input type=radio checked> Courier</p>"
        "<math display=block><mi>v</mi><mo>=</mo><mfrac><mi>s</mi><mi>t</mi></mfrac></math>"
        "<p style='position:fixed; top:9em; font-size:4em; opacity:.2; rotate:-30deg'>Not final"
    )
    with launched() as browser:
        page = browser.new_page()
        page.set_content(html)
        evidence = foveal.analyze(page.pdf(format="A5"))
    assert {seen.text for seen in of_kind(evidence, "text")} == {
        arabic, "Post", "Courier", "[formula]",
    }  # fmt: skip
    ticks = [(seen.text, seen.checked) for seen in of_kind(evidence, "control")]
    assert ticks == [("Post", False), ("Courier", True)]
    assert [seen.text for seen in of_kind(evidence, "watermark")] == ["Not final"]
