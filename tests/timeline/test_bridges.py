"""A recording, an SVG and a Word file through each way in."""

import asyncio
import io

import pytest
from mcp import Client
from PIL import Image
from playwright.sync_api import expect

from tests.bridges.program import foveal, on_a_terminal
from tests.chromium import launched
from tests.offices import paragraph, written
from tests.provider import Provider
from tests.proxy.talking import data_url, proxying, user
from tests.recordings import TOAST, form, video

SENTENCE = f"0.3 s: appeared: {TOAST}; gone at 0.8 s"


@pytest.fixture(scope="module")
def proxy():
    with Provider() as provider, proxying(provider, FOVEAL_PHOTOS="none") as proxy:
        yield proxy


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    frames = [form()] * 3 + [form(toast=TOAST)] * 5 + [form()] * 3
    video(path := tmp_path_factory.mktemp("video") / "report.webm", frames)
    return path


@pytest.fixture(
    scope="module", params=["webm", "svg", pytest.param("docx", marks=pytest.mark.heavy)]
)
def attached(request, recording):
    """A file, and the words that its context must hold."""
    path = recording.with_suffix(f".{request.param}")
    if request.param == "svg":
        path.write_text(f'<svg viewBox="0 0 300 60"><text x="20" y="36">{TOAST}</text></svg>')
    elif request.param == "docx":
        path.write_bytes(written(path.parent, "text", paragraph(TOAST), "docx"))
    return path, SENTENCE if path == recording else TOAST


def test_http_mcp_and_the_proxy(proxy, attached):
    path, words = attached
    url = data_url(path.read_bytes(), "application/octet-stream")
    answer = proxy.served.upload(path.read_bytes(), form="all").json()
    assert words in answer["context"]
    last = answer["evidence"]["images"][-1]
    picture = proxy.served.http.get(f"/v1/images/{last['sha256']}?page={last.get('page', 1)}")
    assert Image.open(io.BytesIO(picture.content)).size == (last["width"], last["height"])

    async def call():
        async with Client(f"{proxy.served.url}/mcp") as client:
            return await client.call_tool("vision_analyze", {"images": [url]})

    assert words in asyncio.run(call()).content[0].text
    part = {"type": "file", "file": {"filename": path.name, "file_data": url}}
    assert words in proxy.texts(user(part))[0]


def test_the_proxy_reads_a_video_part(proxy, recording):
    part = {
        "type": "video_url",
        "video_url": {"url": data_url(recording.read_bytes(), "video/webm")},
    }
    assert SENTENCE in proxy.texts(user(part))[0]


@pytest.mark.heavy
def test_a_terminal_shows_progress_and_a_pipe_does_not(recording):
    shown = on_a_terminal("analyze", str(recording), "--mode", "ocr")
    assert "Reading the recording" in shown and SENTENCE in shown
    piped = foveal("analyze", str(recording), "--mode", "ocr")
    assert SENTENCE in piped.stdout and not piped.stderr


@pytest.mark.heavy
def test_the_page(proxy, attached):
    path, words = attached
    with launched() as browser:
        page = browser.new_page()
        page.goto(proxy.served.url)
        page.locator("#file").set_input_files(path)
        expect(page.locator("#context")).to_contain_text(words, timeout=120_000)
        page.locator(".fact", has_text=TOAST).first.click()
        expect(page.locator("#picture")).to_be_visible(timeout=60_000)
        if words == SENTENCE:
            expect(page.locator("#sheet option:checked")).to_have_text("0.4 s, frame 5")
