"""The page, in a real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from tests.bridges.program import write_pdf
from tests.drawing import draw_text
from tests.render.samples import piece, result, thing
from tests.serving.browsing import PHONE, answer_with, encoded, fits, pick, read
from tests.serving.hostile import HOSTILE_LINES
from tests.serving.running import MOCK, serving
from tests.website import png

pytestmark = pytest.mark.heavy
LINES = ["Deploy failed", "Server 42 is down"]
GIVE_A_FILE = """([kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], `${kind}.png`));
  document.body.dispatchEvent(kind === "drop"
    ? new DragEvent(kind, { dataTransfer: data, bubbles: true })
    : new ClipboardEvent(kind, { clipboardData: data, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def shot():
    return encoded(draw_text("\n\n\n".join(LINES), size=28))


def test_boxes_evidence_and_context_are_linked(visit, real_server, shot):
    page = visit(real_server)
    pick(page, shot)
    expect(page.locator(".of-text")).to_have_text(LINES)
    expect(page.locator("#picture")).to_be_visible()
    whole = real_server.upload(shot, form="all").json()
    assert page.locator("#context").text_content() == whole["context"]

    box, picture = page.locator(".box[data-id=obs_2]"), page.locator("#picture").bounding_box()
    drawn, measured = box.bounding_box(), whole["evidence"]["observations"][1]["box"]
    assert 1000 * (drawn["y"] - picture["y"]) / picture["height"] == pytest.approx(
        measured[1], abs=3
    )
    assert 1000 * (drawn["x"] - picture["x"]) / picture["width"] == pytest.approx(
        measured[0], abs=3
    )
    box.click()
    expect(page.locator("li.lit .words")).to_have_text(LINES[1])
    expect(page.locator("#context .lit").last).to_contain_text(LINES[1])
    page.locator(".fact:has(.of-text)").first.click()
    expect(page.locator(".box.lit")).to_have_attribute("data-id", "obs_1")


def test_dragging_looks_closer(visit, real_server, shot):
    page = visit(real_server)
    pick(page, shot)
    expect(page.locator("#picture")).to_be_visible()
    area = page.locator("#picture").bounding_box()
    page.mouse.move(area["x"] + 2, area["y"] + area["height"] / 2)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] + 9, area["y"] + area["height"] + 9, steps=3)
    page.mouse.up()
    expect(page.locator(".of-text")).to_have_text(LINES[1:])
    region = json.loads(page.locator("#json").text_content())["task"]["region"]
    assert region == pytest.approx([0, 500, 1000, 1000], abs=6)
    page.get_by_role("button", name="Whole image").click()
    expect(page.locator(".of-text")).to_have_text(LINES)


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_an_image_can_be_dropped_or_pasted(visit, mock_server, kind):
    page = visit(mock_server)
    page.evaluate(GIVE_A_FILE, [kind, list(b"not an image")])
    expect(page.get_by_role("alert")).to_contain_text("not in an image format")
    expect(page.locator("#welcome")).to_be_visible()
    page.evaluate(GIVE_A_FILE, [kind, list(png())])
    expect(page.locator(".box")).to_have_count(2)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_it_works_by_keyboard_on_a_narrow_screen(visit, mock_server):
    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("s => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}.")

    page = visit(mock_server)
    page.set_viewport_size({"width": 320, "height": 640})
    file = {"name": "long" * 40, "mimeType": "", "buffer": png(2000, 900)}
    page.on("filechooser", lambda chooser: chooser.set_files(file))
    tab_to("#pick")
    page.keyboard.press("Enter")
    expect(page.locator(".box")).to_have_count(2)
    tab_to("[name=instruction]")
    page.keyboard.type("What failed?\n")
    expect(page.locator("#json")).to_contain_text('"instruction": "What failed?"')
    tab_to("#region")
    page.keyboard.type("0, 0, 500, 500\n")
    expect(page.locator("#context")).to_contain_text("region: [0, 0, 500, 500]")
    tab_to(".fact")
    expect(page.locator(".box.lit")).to_have_count(1)
    tab_to(".zoom")
    page.keyboard.press("Enter")
    expect(page.locator("#context")).not_to_contain_text("region: [0, 0, 500, 500]")
    tab_to("[role=tab]")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#context")).to_be_visible()
    assert fits(page)
    tab_to("#to-settings")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Backend")).to_be_disabled()
    expect(page.locator("#backend-hint")).to_contain_text("FOVEAL_BACKEND")
    assert fits(page)


def test_markup_in_an_image_stays_text_on_every_page_of_it(visit, real_server, tmp_path):
    pdf = write_pdf(tmp_path / "a.pdf", "\n".join(HOSTILE_LINES), "The end").read_bytes()
    page = visit(real_server)
    pick(page, pdf, name="<img src=x>.pdf")
    expect(page.locator(".of-text")).to_have_text([*HOSTILE_LINES, "The end"])
    expect(page.locator("#file-name")).to_have_text("<img src=x>.pdf")
    assert page.locator("#workspace :is(script, img:not(#picture))").count() == 0
    assert page.title() == "Foveal"
    page.locator(".fact:has(.of-text)").last.click()
    expect(page.locator("#sheet option:checked")).to_have_text("Page 2 of 2")
    expect(page.locator(".box")).to_have_count(1)


def test_a_second_image_is_compared_with_the_first(visit, real_server, shot):
    later = encoded(draw_text("Deploy failed\n\n\nServer 47 is down", size=28))
    page = visit(real_server)
    pick(page, shot)
    with page.expect_file_chooser() as asked:
        page.get_by_role("button", name="Compare with").click()
    asked.value.set_files({"name": "later.png", "mimeType": "", "buffer": later})
    expect(page.locator(".words").first).to_contain_text('to "Server 47 is down"')
    expect(page.locator("#sheet option:checked")).to_have_text("After")
    expect(page.locator(".box.change-text")).to_be_visible()
    expect(page.locator("#keys .key")).to_have_text(["text changed"])
    page.locator("#sheet").select_option(label="Before")
    expect(page.locator(".box.change-text")).to_have_count(0)
    pick(page, shot)
    expect(page.locator("[name=mode]")).to_have_value("auto")


def test_structure_is_shown_as_what_it_is_and_its_words_stay_text(visit, mock_server):
    markup, place = "<img src=x>", {"source": "pixels", "pixel_box": (100, 100, 500, 300)}
    plot = {"type": "bar", "origins": [["", ""], ["", "measured"]]}
    seen = [
        piece("Terms", pixel_box=(0, 0, 50, 20)),
        thing(
            "Stock", kind="table", rows=[["Both", ""], [markup, "4"]], spans=[(0, 0, 1, 2)], **place
        ),
        thing("Sales", kind="chart", rows=[["", "Tea"], ["May", "12"]], plot=plot, **place),
        thing(
            "Flow", kind="diagram", nodes=["A", markup, "C"], edges=[["A", markup, "yes"]], **place
        ),
        thing("#123456", kind="color", share=0.25, **place),
        thing("Terms", kind="control", role="checkbox", checked=True, click=(300, 200), **place),
    ]
    page = visit(mock_server)
    answer_with(page, result(seen, matches=["obs_6"]))
    pick(page, png())

    expect(page.locator(".fact").first).to_contain_text(
        "checkbox · checked · click at x 300 px, y 200 px"
    )
    table, chart = page.get_by_role("table").all()
    expect(table.locator("th, td")).to_have_text(["Both", markup, "4"])
    expect(table.locator("th")).to_have_attribute("colspan", "2")
    expect(chart.locator(".measured")).to_have_text("12")
    expect(page.locator(".edge")).to_have_text([f"A → {markup} yes", "C"])
    expect(page.locator(".swatch")).to_have_css("background-color", "rgb(18, 52, 86)")
    assert page.locator("#workspace img:not(#picture)").count() == 0
    expect(page.locator("#picture")).to_be_visible()
    target, picture = (page.locator(name).bounding_box() for name in (".target", "#picture"))
    assert target["x"] - picture["x"] == pytest.approx(picture["width"] / 4, abs=1)
    assert target["y"] - picture["y"] == pytest.approx(picture["height"] / 4, abs=1)


def test_it_asks_for_the_token_and_draws_without_a_store(visit, tmp_path):
    with serving(FOVEAL_TOKEN="sesame", FOVEAL_CACHE_MAX_MB="0", **MOCK) as served:
        page = visit(served)
        for token, note in (("guess", "FOVEAL_TOKEN"), ("sesame", "is wrong")):
            expect(page.get_by_role("dialog")).to_contain_text(note)
            page.fill("#token", token)
            page.keyboard.press("Enter")
        pick(page, png())
        expect(page.locator("#picture")).to_have_js_property("naturalWidth", 64)

        pdf = write_pdf(tmp_path / "a.pdf", "One", "Two\nand\nlonger").read_bytes()
        read(page, pdf, "a.pdf")
        for index, drawn in enumerate(json.loads(page.locator("#json").text_content())["images"]):
            page.locator("#sheet").select_option(index=index)
            expect(page.locator("#picture")).to_have_js_property("naturalHeight", drawn["height"])
            expect(page.locator("#picture")).to_be_visible()


def test_a_tall_drag_on_a_phone_selects_a_region(visit, mock_server):
    page = visit(mock_server, **PHONE)
    read(page, png(300, 900))
    area, touch = page.locator("#picture").bounding_box(), page.context.new_cdp_session(page)
    path = [
        {"x": area["x"] + 40 + 3 * step, "y": area["y"] + 250 - 20 * step} for step in range(11)
    ]
    for kind, points in [("Start", path[:1]), *(("Move", [at]) for at in path[1:]), ("End", [])]:
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page.locator("#json")).to_contain_text('"region"')
    region = json.loads(page.locator("#json").text_content())["task"]["region"]
    sides = [area["width"], area["height"]] * 2
    dragged = [1000 * edge / side for edge, side in zip([40, 50, 70, 250], sides, strict=True)]
    assert region == pytest.approx(dragged, abs=4)
    expect(page.locator("#backend-in-use")).to_be_visible()
    assert fits(page)
