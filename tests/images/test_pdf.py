from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from PIL import ImageOps

from foveal.geometry import covered, project
from foveal.images.pdf import Pdf
from foveal.images.pdf.trust import is_trustworthy
from foveal.schema.base import Box
from tests.pdfs import make_pdf, show


def view(content, region=None, **options):
    with closing(Pdf(make_pdf(content, **options), "test.pdf")) as document:
        return document.view(1, region)


def texts(content):
    seen = view(content, entries="/MediaBox [0 570 300 730]")
    return [span.text for span in seen.picture.text_layer]


def assert_box_fits_the_ink(picture):
    (span,) = picture.text_layer
    ink = Box(*ImageOps.invert(picture.image).getbbox())
    assert covered(ink, span.box) > 0.9
    assert covered(span.box, ink) > 0.7


def test_lines_and_cells_are_separate_spans():
    content = show("Item • ©") + show("Unit price", x=200) + show("Total (net)", y=686)
    assert texts(content) == ["Item • ©", "Unit price", "Total (net)"]


def test_a_rule_parts_cells_that_stand_close():
    cells = show("one") + show("two", x=100)
    assert texts(cells) == ["one two"]
    assert texts(cells + "96 690 m 96 720 l S") == ["one", "two"]


def test_close_columns_of_figures_are_cells_but_thousands_stay_together():
    assert texts(show("1 000") + show("2 000", x=109)) == ["1 000", "2 000"]


def test_a_line_painted_in_several_goes_is_one_span():
    content = show("Do") + show("touch", x=112) + show("x", y=600) + show("not", 90.5, font="Bold")
    assert texts(content) == ["Do not touch", "x"]


def test_an_unknown_bullet_does_not_cost_its_line():
    assert texts(show("o", font="Broken") + show("First point", x=86)) == ["First point"]


def test_a_power_does_not_join_its_number():
    assert texts(show("10") + show("3", x=85.4, y=705, size=8)) == ["10³"]


def test_monospaced_text_keeps_its_spaces_and_has_a_pitch():
    content = show("if (a):  # why", font="Mono") + show("0123456789", y=600)
    code, digits = view(content).picture.text_layer
    assert code.text == "if (a):  # why"
    assert code.pitch == pytest.approx(7.2 * 200 / 72, rel=0.01)
    assert digits.pitch is None


@pytest.mark.parametrize(
    "untrusted",
    [
        pytest.param(show("hidden", y=600, before="3 Tr"), id="invisible OCR layer"),
        pytest.param(show("hidden", before="3 Tr"), id="invisible layer over real text"),
        pytest.param(show("hidden", y=600, before="1 g"), id="white on white"),
        pytest.param(show("hidden", y=600) + "60 590 200 30 re f", id="under a redaction bar"),
        pytest.param(f"q 0 0 9 9 re W n {show('hidden', y=600)} Q", id="clipped"),
        pytest.param(show("hidden", x=900), id="off the page"),
        pytest.param(show("garbled", y=600, font="Broken"), id="broken encoding"),
        pytest.param(f"q .87 .5 -.5 .87 0 0 cm {show('DRAFT', 300, 100)} Q", id="askew"),
        pytest.param(
            show("100", y=600) + "q 1 g 60 590 200 30 re f Q " + show("999", y=600),
            id="pasted over",
        ),
    ],
)
def test_text_that_may_differ_from_the_pixels_is_left_to_ocr(untrusted):
    assert texts(show("Visible") + untrusted) == ["Visible"]


def test_scripts_whose_order_is_uncertain_are_left_to_ocr():
    assert not any(map(is_trustworthy, ["שָׁלוֹם", "مَرحبا", "किताब"]))
    assert all(map(is_trustworthy, ["Привет", "مرحبا", "你好", "naïve 🙂"]))


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "boxes", ["[0 0 200 120]", "[0 0 612 792] /CropBox [50 60 200 130]", "[-90 40 160 130]"]
)
def test_boxes_lie_on_the_ink_of_rotated_and_cropped_pages(rotate, boxes):
    picture = view(show("Happy days", y=90), entries=f"/MediaBox {boxes} /Rotate {rotate}").picture
    assert_box_fits_the_ink(picture)
    assert (picture.text_layer[0].text, picture.text_layer[0].turn) == ("Happy days", -rotate % 360)


def test_a_region_is_drawn_more_sharply_and_maps_back():
    content = show("Happy days") + show("elsewhere", y=200)
    whole, part = view(content), view(content, [100, 80.5, 400, 150])
    assert (part.width, part.height) == (whole.width, whole.height)
    assert part.picture.image.width == pytest.approx(2 * part.area.width, rel=0.01)
    assert_box_fits_the_ink(part.picture)
    back = project(part.picture.text_layer[0].box, part.picture.image.size, part.area)
    assert back == pytest.approx(whole.picture.text_layer[0].box, abs=1)


def test_a_vast_page_is_drawn_smaller_and_says_so():
    seen = view(show("Plan"), entries="/MediaBox [0 0 14400 14400]")
    assert seen.width * seen.height < 17_000_000
    assert "region" in seen.notes[0]


def test_threads_can_read_pdfs_at_once():
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda number: texts(show(f"page {number}")), range(8)))
    assert found == [[f"page {number}"] for number in range(8)]
