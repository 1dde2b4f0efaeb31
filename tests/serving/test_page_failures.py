"""What the page keeps and what it takes away when a request fails, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.serving.browsing import ANALYZE, ask, clipboard, pick, press, read
from tests.website import png

pytestmark = pytest.mark.heavy
ANSWER = "This is a mock answer."


def test_a_file_that_was_renamed_can_still_be_asked_about(visit, mock_server, tmp_path):
    (file := tmp_path / "shot.png").write_bytes(png())
    page = visit(mock_server)
    page.locator("#file").set_input_files(file)
    expect(page.locator(".box")).to_have_count(2)
    file.rename(tmp_path / "moved.png")
    ask(page, "What failed?")
    expect(page.locator("#json")).to_contain_text('"instruction": "What failed?"')
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize("field", ["#file", "#second-file"])
def test_a_bad_second_file_leaves_the_first_result(visit, mock_server, field):
    page = visit(mock_server)
    read(page, png())
    pick(page, b"not an image", "notes.txt", field)
    expect(page.get_by_role("alert")).to_contain_text("notes.txt was not read.")
    expect(page.locator("#file-name")).to_have_text("shot.png")
    expect(page.locator(".box")).to_have_count(2)
    expect(page.locator("#picture")).to_be_visible()
    expect(page.locator("#remarks")).to_contain_text(ANSWER)
    expect(page.locator("[name=mode]")).to_have_value("auto")
    ask(page, "And this?")
    expect(page.locator("#json")).to_contain_text('"instruction": "And this?"')


def test_a_failed_question_shows_no_old_answer_and_copies_nothing(visit, mock_server):
    page = visit(mock_server)
    read(page, png())
    page.get_by_role("tab", name="Context").click()
    press(page, "Copy")
    expect(page.locator("#status")).to_have_text("Copied.")
    context = clipboard(page)
    assert ANSWER in context

    page.route(ANALYZE, lambda route: route.abort())
    ask(page, "And now?")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("#result-card")).not_to_contain_text(ANSWER)
    expect(page.locator("#picture")).to_be_visible()
    expect(page.locator("#copy")).to_be_disabled()
    page.locator("#copy").click(force=True)
    assert clipboard(page) == context


def test_a_mistyped_region_leaves_the_result(visit, mock_server):
    page = visit(mock_server)
    read(page, png())
    page.fill("#region", "top left")
    press(page, "Look closer")
    expect(page.get_by_role("alert")).to_contain_text("Region: give four numbers")
    expect(page.locator("#remarks")).to_contain_text(ANSWER)


def test_the_picture_is_there_before_the_server_has_answered(visit, mock_server):
    page, held = visit(mock_server), []
    page.route(ANALYZE, lambda route: held.append(route))
    pick(page, png(200, 100))
    expect(page.locator("#picture")).to_be_visible()
    expect(page.locator("#picture")).to_have_js_property("naturalWidth", 200)
    press(page, "Cancel")
    expect(page.locator("#welcome")).to_be_visible()
    for route in held:
        route.abort()
