"""The page's settings, and the page with a model that answers, fails or hangs, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.bridges.program import write_pdf
from tests.scripted import HANG, Service, fails, says
from tests.serving.browsing import ask, pick, press, read
from tests.serving.running import serving
from tests.website import eventually, png

pytestmark = pytest.mark.heavy
SETTINGS, KEY, TEST = "/page-api/settings", "sk-page-0123456789", "Test the connection"
READS_THE_SAMPLE = says({"missed_text": ["Ready to read 42"]})


@pytest.fixture(scope="module")
def one_server():
    with serving(FOVEAL_OCR="none") as served:
        yield served


@pytest.fixture
def served(one_server):
    """The server, with `local` saved."""
    local = {"backend": "local", "base_url": "", "model": "", "api_key": ""}
    one_server.http.put(SETTINGS, json=local).raise_for_status()
    return one_server


@pytest.fixture
def model():
    with Service() as model:
        yield model


def use(served, model):
    chosen = {"backend": "vllm", "base_url": model.url, "model": "seer"}
    served.http.put(SETTINGS, json=chosen).raise_for_status()


def open_settings(page):
    page.get_by_role("link", name="Settings").click()
    expect(page.get_by_label("Backend")).not_to_be_empty()
    return page.locator("#settings-status")


def test_settings_are_tested_saved_and_used(visit, served, model):
    answer, page = "<b>Teal</b>, all over.", visit(served)
    status = open_settings(page)
    page.get_by_label("Backend").select_option("vllm")
    for field, value in {"#model": "seer", "#base_url": model.url, "#api_key": KEY}.items():
        page.fill(field, value)
    model.script = [says({"summary": "A colour.", "answer": answer, "objects": []})]
    press(page, TEST)
    expect(status).to_contain_text("on this machine")
    press(page, "Save")
    expect(status).to_have_text("Saved.")
    expect(page.locator("#api_key")).to_have_value("")

    pick(page, png())
    expect(page.locator("#remarks")).to_contain_text(answer)
    assert model.calls[-1].headers["authorization"] == f"Bearer {KEY}"

    open_settings(page)
    page.fill("#base_url", f"{model.root}/elsewhere")
    press(page, "Save")
    expect(status).to_have_text("Saved. The key was forgotten.")


def test_the_header_follows_a_model_that_another_window_saved(visit, served, model):
    page = visit(served)
    sibling = page.context.new_page()
    sibling.goto(served.url)
    stranger = visit(served)  # Another browser, which the others cannot tell.
    for window in (page, sibling, stranger):
        expect(window.locator("#backend-in-use")).to_have_text("Nothing leaves this machine")
    status = open_settings(page)
    page.fill("#base_url", model.url)
    page.fill("#model", "seer")
    press(page, "Save")
    expect(status).to_have_text("Saved.")

    where = f"Images go to seer at {model.root}, on this machine"
    expect(sibling.locator("#backend-in-use")).to_have_text(where)
    model.script = [HANG]
    pick(stranger, png())
    expect(stranger.locator("#backend-in-use")).to_have_text(where)
    assert model.called.wait(60)


def test_a_hanging_model_leaves_what_was_measured_and_can_be_cancelled(
    visit, served, model, tmp_path
):
    use(served, model)
    model.script = [HANG]
    page = visit(served)
    pick(page, write_pdf(tmp_path / "a.pdf", "Total 42.00").read_bytes())
    expect(page.locator(".of-text")).to_have_text("Total 42.00")
    expect(page.locator("#picture")).to_be_visible()
    expect(page.locator("#status")).to_contain_text("Waiting for the model")
    expect(page.locator("#evidence")).to_have_css("opacity", "1")
    assert model.called.wait(60)

    press(page, "Cancel")
    expect(page.locator("#status")).to_contain_text("Cancelled")
    assert model.hung_up.wait(60)
    expect(page.locator(".of-text")).to_have_text("Total 42.00")
    expect(page.locator("#cancel")).to_be_hidden()
    expect(page.get_by_role("alert")).to_be_hidden()

    model.script = [says()]
    ask(page, "What happened?")
    expect(page.locator("#remarks")).to_contain_text("It failed.")


def test_a_test_that_hangs_is_given_up_for_the_next(visit, served, model):
    use(served, model)
    model.script = [HANG, READS_THE_SAMPLE]
    page = visit(served)
    status = open_settings(page)
    press(page, TEST)
    assert model.called.wait(60)
    press(page, TEST)
    expect(status).to_contain_class("good")
    assert model.hung_up.wait(30)  # Sooner than the test's own time limit.
    eventually(lambda: served.metric("foveal_jobs_running") == 0)
    expect(status).to_contain_class("good")


def test_a_url_and_key_are_tried_although_local_is_saved(visit, served, model):
    model.script = [READS_THE_SAMPLE]
    page = visit(served)
    status = open_settings(page)
    press(page, TEST)
    expect(status).to_contain_text("Nothing was tried")
    expect(status).not_to_contain_class("good")

    typed = {"#model": "seer", "#base_url": model.url, "#api_key": KEY}
    for field, value in typed.items():
        page.fill(field, value)
    expect(page.get_by_label("Backend")).to_have_value("openai-compatible")
    press(page, TEST)
    expect(status).to_contain_class("good")
    assert model.calls[-1].headers["authorization"] == f"Bearer {KEY}"

    page.get_by_label("Backend").select_option("vllm")
    for field, value in typed.items():
        expect(page.locator(field)).to_have_value(value)


def test_another_backend_does_not_inherit_the_saved_address(visit, served, model):
    use(served, model)
    page = visit(served)
    open_settings(page)
    page.get_by_label("Backend").select_option("local")
    expect(page.locator("#base_url")).to_have_value("")
    page.get_by_label("Backend").select_option("vllm")
    expect(page.locator("#base_url")).to_have_value(model.url)


def test_messages_name_the_fields_and_not_their_variables(visit, served, model):
    use(served, model)
    model.script = [fails(401, "Wrong key")]
    page = visit(served)
    pick(page, png())
    expect(page.get_by_role("alert")).to_contain_text("Set the Key field in Settings.")
    expect(page.locator("#remarks")).to_contain_text("FOVEAL_OCR")  # That variable is set.
    status = open_settings(page)
    press(page, TEST)
    expect(status).to_contain_text("Set the Key field.")
    page.fill("#base_url", "no address")
    press(page, "Save")
    expect(status).to_contain_text("The URL field cannot be used: give a URL")


def test_no_old_answer_stays_under_a_question_that_the_model_failed(visit, served, model):
    use(served, model)
    page = visit(served)
    read(page, png())
    expect(page.locator("#remarks")).to_contain_text("It failed.")
    model.script = [fails(401, "Wrong key")]
    ask(page, "And now?")
    expect(page.get_by_role("alert")).to_contain_text("401: Wrong key")
    expect(page.locator("#remarks")).to_contain_text("Do not guess")
    expect(page.locator("#result-card")).not_to_contain_text("It failed.")
