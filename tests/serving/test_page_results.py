"""How the page shows tables, pages, matches, screens and recordings, in Chromium."""

import re

import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from foveal.schema.evidence import Pane
from tests.bridges.program import write_pdf
from tests.drawing import SANS, font
from tests.recordings import TOAST, animation, form
from tests.render.samples import piece, result, thing
from tests.serving.browsing import (
    PHONE,
    answer_with,
    ask,
    clipboard,
    encoded,
    fits,
    pick,
    press,
    read,
)
from tests.website import png

pytestmark = pytest.mark.heavy
MARKUP = "<img src=x>"


def shown(visit, server, observations, device=None, **fields):
    """Open the page on evidence that was made to order."""
    page = visit(server, **(device or {}))
    answer_with(page, result(observations, **fields))
    read(page, png())
    assert page.locator("#workspace img:not(#picture)").count() == 0
    return page


def test_a_table_is_copied_and_downloaded_with_formulas_as_text(visit, real_server, tmp_path):
    rows = [["Item", "Formula", "Cost"], ["Tea, green", "=SUM(A1:A9)", "-4"], ["Café", "@x", "7"]]
    figure = Figure(figsize=(5, 2))
    axes = figure.add_subplot()
    axes.axis("off")
    axes.table(rows, loc="center", cellLoc="left").scale(1, 2)
    figure.savefig(tmp_path / "table.pdf")
    page = visit(real_server)
    read(page, (tmp_path / "table.pdf").read_bytes())
    wanted = "Item,Formula,Cost\n\"Tea, green\",'=SUM(A1:A9),-4\nCafé,'@x,7\n"
    press(page, "Copy")
    expect(page.locator("#status")).to_have_text("Copied as CSV.")
    assert clipboard(page) == wanted
    with page.expect_download() as download:
        press(page, "Download CSV")
    assert download.value.suggested_filename == "table.csv"
    assert download.value.path().read_bytes() == wanted.encode("utf-8-sig")


def test_each_table_has_its_own_csv(visit, mock_server):
    tables = [thing("", kind="table", rows=[[name], ["1"]]) for name in ("First", MARKUP)]
    page = shown(visit, mock_server, tables)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").last.click()
    assert download.value.path().read_bytes() == f"{MARKUP}\n1\n".encode()


def test_the_text_tab_marks_doubtful_lines_and_copies_them_bare(visit, mock_server):
    lines = [piece("Sure"), piece(MARKUP, 1, confidence="low"), piece("Told", 2, source="vlm")]
    page = shown(visit, mock_server, [*lines, piece(MARKUP, 3)])
    page.get_by_role("tab", name="Text", exact=True).click()
    expect(page.locator("#text mark")).to_have_text([MARKUP, "Told"])
    expect(page.locator("#text")).to_contain_text("Lines marked ? are doubtful")
    press(page, "Copy")
    expect(page.locator("#status")).to_have_text("Copied.")
    assert clipboard(page) == f"Sure\n{MARKUP}\nTold\n{MARKUP}"


def test_a_pdf_is_shown_by_page_and_takes_ranges(visit, real_server, tmp_path):
    pdf = write_pdf(tmp_path / "a.pdf", *(f"Sheet {n}" for n in range(1, 8))).read_bytes()
    page = visit(real_server)
    read(page, pdf, "a.pdf")
    headings = page.locator("#observations h2")
    expect(headings).to_have_text([f"Page {n} of 7" for n in range(1, 6)])
    expect(page.locator("#remarks")).to_contain_text("Not read: 2 of the file's 7 pages")
    expect(page.locator("#evidence")).not_to_contain_text("img_")

    page.get_by_label("Pages").fill("5-6")
    press(page, "Ask")
    expect(headings).to_have_text(["Page 5 of 7", "Page 6 of 7"])
    expect(page.locator("#observations section").last.locator(".of-text")).to_have_text("Sheet 6")
    expect(page.locator("#text h2")).to_have_text(["Page 5 of 7", "Page 6 of 7"])

    page.get_by_label("Pages").fill("six")
    press(page, "Ask")
    expect(page.get_by_role("alert")).to_have_text(
        "Pages: give page numbers or rising ranges, as in 1,4-6."
    )
    expect(headings).to_have_count(2)


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_a_match_far_down_scrolls_into_view(visit, real_server, device):
    tall = Image.new("RGB", (360, 1800), "white")
    pen = ImageDraw.Draw(tall)
    pen.text((30, 30), "Your profile", "black", font(SANS, 22))
    pen.rounded_rectangle((30, 1700, 150, 1744), 6, "#1f5fd0")
    pen.text((90, 1722), "Save", "white", font(SANS, 18), "mm")
    page = visit(real_server, **device)
    read(page, encoded(tall))
    page.locator("[name=mode]").select_option("locate")
    ask(page, "Save")
    expect(page.locator(".box.match").first).to_be_in_viewport(ratio=0.9)
    hint = page.locator(".fact.match .hint").first
    expect(hint).to_contain_text(re.compile(r"click at x \d\d px, y 17\d\d px"))
    expect(hint).to_contain_text(re.compile(r"box \d+, 9\d\d, \d+, 9\d\d of 1000"))


def test_a_screen_is_listed_by_pane_with_its_marks_and_icons(visit, mock_server):
    def pane(number, role, box, **fields):
        places = {"box": box, "pixel_box": box}
        return Pane(id=f"pane_{number}", image_id="img_1", role=role, **places, **fields)

    panes = [
        pane(1, "sidebar", (0, 0, 200, 800)),
        pane(2, "main", (200, 0, 1000, 800)),
        pane(3, "card", (300, 100, 600, 400), title=MARKUP, parent="pane_2"),
    ]
    icon = {"kind": "control", "role": "icon", "source": "pixels", "pane_id": "pane_2"}
    seen = [
        piece("Admin", pane_id="pane_1", marks=[{"mark": "selected", "text": "Admin"}]),
        piece(f"2 {MARKUP}", pane_id="pane_3", marks=[{"mark": "red", "text": MARKUP}]),
        thing("search", **icon),
        thing("", **icon),
    ]
    page = shown(visit, mock_server, seen, PHONE, panes=panes)
    sidebar, main = (page.get_by_role("list", name=name) for name in ("sidebar", "main"))
    expect(sidebar.locator(".words")).to_have_text(["Admin"])
    expect(sidebar.locator(".mark")).to_have_text("selected")
    expect(main.locator(".of-control")).to_have_text(["search", "(unnamed icon)"])
    card = main.get_by_role("list", name=f"card: {MARKUP}")
    expect(card.locator(".mark")).to_have_text(f"red: {MARKUP}")
    expect(page.locator(".box.pane")).to_have_count(3)
    card.locator(".fact.pane").click()
    expect(page.locator(".box.lit")).to_have_attribute("data-id", "pane_3")
    assert fits(page)


def test_an_event_of_a_recording_leads_to_its_frame_and_the_timeline_stays(visit, real_server):
    frames = [form(), form(toast=TOAST), form(status="Total: 43.00 EUR")]
    page = visit(real_server)
    read(page, animation(frames, milliseconds=1000), "clip.gif")
    events = page.locator(".fact.event")
    toast = events.filter(has_text=TOAST)
    expect(toast).to_contain_text("1.0 s · appeared · until 2.0 s")
    expect(page.locator("#time-strip .tick")).to_have_count(events.count())
    with page.expect_request(re.compile(r"v1/images/\w+\?page=2")):
        toast.click()
    expect(page.locator("#sheet option:checked")).to_have_text("1.0 s, frame 2")
    expect(page.locator(".box.event.lit")).to_have_attribute("title", TOAST)
    page.locator("#time-strip .tick").last.click()
    expect(page.locator("li.lit")).to_contain_text("43.00")
    expect(toast).to_be_visible()
    expect(page.locator("#text")).to_contain_text(f"1.0 s: appeared: {TOAST}")


def notice(button, note):
    screen = Image.new("RGB", (420, 200), "white")
    pen = ImageDraw.Draw(screen)
    pen.text((30, 24), "Your profile", "#111111", font(SANS, 24))
    pen.text((30, 72), "Changes are saved at once", note, font(SANS, 16))
    pen.rounded_rectangle((30, 120, 150, 164), 6, button)
    pen.text((90, 142), "Save", "white", font(SANS, 18), "mm")
    return encoded(screen)


def test_a_design_shows_its_styles_and_a_build_its_defects_and_differences(visit, real_server):
    page = visit(real_server)
    read(page, notice("#1f5fd0", "#111111"))
    page.locator("[name=mode]").select_option("design")
    press(page, "Ask")
    expect(page.locator(".design dl")).to_contain_text("#111111")
    expect(page.locator(".fact.control .style")).to_contain_text("fill #1f5fd0")
    heading = page.locator(".fact", has_text="Your profile")
    expect(heading.locator(".style")).to_contain_text(re.compile(r"^2[345](\.\d)? px.*colour #"))
    page.get_by_text("Layout", exact=True).click()
    expect(page.locator(".layout").get_by_text("Save", exact=True)).to_be_visible()

    pick(page, notice("#15803d", "#bbbbbb"), "build.png", "#second-file")
    expect(page.locator("#sheet option")).to_have_text(["Mock-up", "Build"])
    expect(page.locator("#sheet option:checked")).to_have_text("Build")
    expect(page.locator(".fact.defect")).to_contain_text("defect · contrast")
    expect(page.locator(".box.defect")).to_be_visible()
    expect(page.locator(".fact.difference", has_text="#15803d")).to_contain_text("#1f5fd0")
    expect(page.get_by_role("heading", name="Differences from the mock-up")).to_be_visible()
