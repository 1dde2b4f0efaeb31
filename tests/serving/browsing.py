"""What a person does on the page, for its tests in Chromium."""

import hashlib
import io
import json
import re

from playwright.sync_api import expect

from foveal.bridges.http.result_view import result_view
from tests.website import png

ANALYZE = "**/page-api/analyze"
DONE = re.compile("Read in|From the store")
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


def encoded(image):
    saved = io.BytesIO()
    image.save(saved, "PNG")
    return saved.getvalue()


def pick(page, data, name="shot.png", field="#file"):
    page.locator(field).set_input_files({"name": name, "mimeType": "", "buffer": data})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def ask(page, question):
    page.get_by_label("Question").fill(question)
    press(page, "Ask")


def read(page, data, name="shot.png"):
    """Pick a file, and wait until it has been read."""
    pick(page, data, name)
    expect(page.locator("#file-name")).to_have_text(name)
    expect(page.locator("#status")).to_contain_text(DONE)


def answer_with(page, result):
    """Have every request answered with evidence that was made to order, as if of `png()`."""
    image = result.images[0].model_copy(update={"sha256": hashlib.sha256(png()).hexdigest()})
    result = result.model_copy(update={"images": [image]})
    line = json.dumps({"result": result_view(result) | {"notes": []}})
    page.route(ANALYZE, lambda route: route.fulfill(body=f"{line}\n"))


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()").replace("\r\n", "\n")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
