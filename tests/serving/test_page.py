"""The page, in a real Chromium."""

import io
import json

import pytest
from playwright.sync_api import expect

from tests.bridges.program import write_pdf
from tests.chromium import launched
from tests.drawing import draw_text
from tests.render.samples import piece, result, thing
from tests.scripted import Service, fails, says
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
def browser():
    expect.set_options(timeout=60_000)
    with launched() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a server's page. It may ask no other place for anything, and throw no error."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []

    def visit(served):
        page = context.new_page()
        ours = (f"{served.url}/", f"blob:{served.url}/")
        page.on("request", lambda request: request.url.startswith(ours) or faults.append(request))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(served.url)
        return page

    yield visit
    context.close()
    assert not faults


@pytest.fixture(scope="module")
def shot():
    encoded = io.BytesIO()
    draw_text("\n\n\n".join(LINES), size=28).save(encoded, "PNG")
    return encoded.getvalue()


def pick(page, data, name="shot.png"):
    page.locator("#file").set_input_files({"name": name, "mimeType": "", "buffer": data})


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
    page.evaluate(GIVE_A_FILE, [kind, list(png())])
    expect(page.locator(".box")).to_have_count(2)
    page.evaluate(GIVE_A_FILE, [kind, list(b"not an image")])
    expect(page.get_by_role("alert")).to_contain_text("not in an image format")
    expect(page.locator(".words")).to_have_count(0)


def test_it_works_by_keyboard_on_a_narrow_screen(visit, mock_server):
    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("s => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}.")

    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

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
    assert fits()
    tab_to("#to-settings")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Backend")).to_be_disabled()
    expect(page.locator("#backend-hint")).to_contain_text("FOVEAL_BACKEND")
    assert fits()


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
    later = io.BytesIO()
    draw_text("Deploy failed\n\n\nServer 47 is down", size=28).save(later, "PNG")
    page = visit(real_server)
    pick(page, shot)
    with page.expect_file_chooser() as asked:
        page.get_by_role("button", name="Compare with").click()
    asked.value.set_files({"name": "later.png", "mimeType": "", "buffer": later.getvalue()})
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
    reply = {"evidence": result(seen, matches=["obs_6"]).to_dict(), "context": "", "text": ""}
    page = visit(mock_server)
    page.route("**/v1/vision/analyze?*", lambda route: route.fulfill(json=reply))
    pick(page, png())

    expect(page.locator(".fact").first).to_contain_text("checkbox · checked · click 300, 200")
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


def test_settings_are_tested_saved_and_used(visit):
    key, answer = "sk-page-0123456789", "<b>Teal</b>, all over."
    with Service() as model, serving(FOVEAL_OCR="none") as served:
        page = visit(served)
        status = page.locator("#settings-status")
        page.get_by_role("link", name="Settings").click()
        page.get_by_label("Backend").select_option("vllm")
        for field, value in {"#model": "seer", "#base_url": model.url, "#api_key": key}.items():
            page.fill(field, value)
        model.script = [fails(401, "Wrong key")]
        page.get_by_role("button", name="Test the connection").click()
        expect(status).to_contain_class("bad")
        model.script = [says({"summary": "A colour.", "answer": answer, "objects": []})]
        page.get_by_role("button", name="Test the connection").click()
        expect(status).to_contain_text("on this machine")
        page.get_by_role("button", name="Save").click()
        expect(status).to_have_text("Saved.")
        expect(page.locator("#api_key")).to_have_value("")

        pick(page, png())
        expect(page.locator("#remarks")).to_contain_text(answer)
        assert model.calls[-1].headers["authorization"] == f"Bearer {key}"
        model.script = [fails(401, "Wrong key")]
        page.get_by_label("Question").fill("And now?")
        page.get_by_role("button", name="Ask").click()
        expect(page.get_by_role("alert")).to_contain_text("key")
        expect(page.locator("#remarks")).to_contain_text("Do not guess")

        page.get_by_role("link", name="Settings").click()
        page.fill("#base_url", f"{model.root}/elsewhere")
        page.get_by_role("button", name="Save").click()
        expect(status).to_have_text("Saved. The key was forgotten.")


def test_it_asks_for_the_token_and_draws_without_a_store(visit):
    with serving(FOVEAL_TOKEN="sesame", FOVEAL_CACHE_MAX_MB="0", **MOCK) as served:
        page = visit(served)
        for token, note in (("guess", "FOVEAL_TOKEN"), ("sesame", "is wrong")):
            expect(page.get_by_role("dialog")).to_contain_text(note)
            page.fill("#token", token)
            page.keyboard.press("Enter")
        pick(page, png())
        expect(page.locator("#picture")).to_have_js_property("naturalWidth", 64)
