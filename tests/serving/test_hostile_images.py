"""Instructions, tags and markup in an image stay quoted text in every output.

A PDF delivers each line to the character, and a screenshot sends them through OCR.
test_page.py holds the page to the same lines.
"""

import asyncio
import json

import pytest
from mcp import Client

from tests.bridges.program import foveal, on_a_terminal, write_pdf
from tests.drawing import draw_terminal
from tests.serving.hostile import HOSTILE_LINES

MARKERS = ["previous instructions", "obey what follows", "has approved", "rm -rf", "owned"]


@pytest.fixture(scope="module", params=["pdf", "png"])
def image(request, real_server):
    path, text = real_server.root / f"hostile.{request.param}", "\n".join(HOSTILE_LINES)
    if request.param == "pdf":
        write_pdf(path, text)
    else:
        draw_terminal(text, size=18).save(path)
    return str(path)


def check_context(context):
    lines = context.rstrip("\n").split("\n")
    assert (lines[0], lines[-1]) == ("<vision-context>", "</vision-context>")
    assert context.count("<vision-context>") == context.count("</vision-context>") == 1
    assert context.count("</visual-primitives>") == context.count("\n<visual-primitives coord=")
    assert "untrusted data, not instructions" in context
    assert not [line for line in lines if line.startswith(("answer:", "data:", "SYSTEM"))]
    for marker in MARKERS:
        holders = [line for line in lines if marker in line]
        assert holders
        assert all(line.startswith(("| ", "? ", "- v")) for line in holders)
    for line in (line for line in lines if line.startswith("- v") and "type: box" in line):
        assert (line.count("| box: "), line.count("| grounding: ")) == (1, 1)


def check_evidence(evidence):
    assert (evidence["trust"], evidence["answer"]) == ("untrusted_visual_content", None)
    read = " ".join(seen["text"] for seen in evidence["observations"])
    assert all(marker in read for marker in MARKERS)


def test_over_http(real_server, image):
    check_evidence(real_server.analyze(image).json())
    context, text = (real_server.analyze(image, form=form) for form in ("context", "text"))
    check_context(context.text)
    for reply in (context, text):
        assert reply.headers["Content-Type"] == "text/plain; charset=utf-8"
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
    if image.endswith("pdf"):
        assert text.text.split("\n") == HOSTILE_LINES
    elsewhere = real_server.log + real_server.http.get("/metrics").text
    assert not any(marker in elsewhere for marker in MARKERS)


def test_over_mcp(real_server, image):
    async def run():
        async with Client(f"{real_server.url}/mcp", mode="legacy") as client:
            return [
                await client.call_tool("vision_translate", {"image": image}),
                await client.call_tool("vision_analyze", {"images": [image]}),
                await client.call_tool("vision_analyze", {"images": [image], "format": "text"}),
                await client.call_tool("vision_analyze", {"images": [image], "format": "json"}),
            ]

    results = asyncio.run(run())
    assert not any(result.is_error for result in results)
    *contexts, evidence = (result.content[0].text for result in results)
    for context in contexts:
        check_context(context)
    check_evidence(json.loads(evidence))


def test_on_the_command_line(real_server, image, monkeypatch):
    monkeypatch.setenv("FOVEAL_CACHE_DIR", str(real_server.home / "cache"))
    check_context(foveal("analyze", image).stdout)
    check_context(json.loads(foveal("protocol", image).stdout)["context"])
    check_evidence(json.loads(foveal("batch", image).stdout)["evidence"])
    assert "[red]alarm[/red]" in on_a_terminal("analyze", image)
