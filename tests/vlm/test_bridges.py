"""The model through the real program: analyze, batch, protocol, ask and doctor."""

import json
import random
import re
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.bridges.program import foveal, run
from tests.scripted import Service, fails, says
from tests.vlm.pages import KEY, NOTICE


@pytest.fixture(autouse=True)
def configured(service, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notice.pdf").write_bytes(NOTICE)
    values = {"BASE_URL": service.url, "MODEL": "seer", "API_KEY": KEY, "OCR": "none"}
    for name, value in values.items():
        monkeypatch.setenv(f"FOVEAL_{name}", value)


def test_a_failure_reaches_every_caller_with_what_was_measured(service):
    service.script = [fails(401, f"Bad key {KEY}")]
    runs = [foveal(command, "notice.pdf") for command in ("analyze", "batch", "protocol")]
    assert [done.returncode for done in runs] == [1, 1, 0]
    for done in runs:
        assert "Order 4711 failed" in done.stdout and KEY not in done.stdout + done.stderr
    assert "partial: vision unavailable (reason: auth)" in runs[0].stdout
    assert "FOVEAL_API_KEY" in runs[0].stderr
    for reply in (json.loads(done.stdout) for done in runs[1:]):
        assert (reply["status"], reply["unavailable"]["reason"]) == ("unavailable", "auth")
        assert reply["partial"] and "FOVEAL_API_KEY" in reply["unavailable"]["message"]


def test_a_cached_answer_loads_no_http_library(service):
    first = foveal("analyze", "notice.pdf", "-p", "Why?").stdout
    command = [sys.executable, "-X", "importtime", "-m", "foveal", "analyze", "notice.pdf"]
    for arguments in (["-p", "Why?"], ["--mode", "ocr"]):
        foveal("analyze", "notice.pdf", *arguments)
        done = run([*command, *arguments])
        assert not re.search(r"\| +(httpx2|http\.client|asyncio|numpy)$", done.stderr, re.MULTILINE)
    assert "answer: It failed." in first and len(service.requests) == 1


def test_r8_every_bridge_sends_a_copy_that_fits(service):
    noise = Image.frombytes("RGB", (4000, 3000), random.Random(1).randbytes(36_000_000))
    noise.save("noise.png", compress_level=0)
    seen = says({"summary": "Noise.", "objects": [{"label": "dot", "box": [0, 0, 500, 500]}]})
    service.script = [lambda call: fails(413, "") if len(str(call.body)) > 5_000_000 else seen]
    for command in ("protocol", "batch", "analyze"):
        as_json = ["--format", "json"] * (command == "analyze")
        done = foveal(command, "noise.png", *as_json, FOVEAL_CACHE_MAX_MB="0")
        assert done.returncode == 0 and "Noise." in done.stdout
    assert json.loads(done.stdout)["observations"][-1]["pixelBox"] == [0, 0, 2000, 1500]
    assert len(service.calls) == 3


def test_ask_gives_the_text_model_the_context_and_no_image(service):
    service.script = [says(), says("<think>Hm.</think>Order 4711 did.")]
    done = foveal("ask", "notice.pdf", "What", "failed?", "--text-model", "blind")
    assert (done.stdout, done.returncode) == ("Order 4711 did.\n", 0)
    assert "vision 100 and 20" in done.stderr
    call = service.calls[1]
    assert call.body["model"] == "blind" and not call.uploads and "response_format" not in call.body
    assert "\n| Order 4711 failed" in call.prompt
    assert call.prompt.endswith("Question: What failed?")


def test_ask_keeps_each_key_with_its_service_and_goes_on_without_vision(service):
    service.script = [fails(402, "Pay up")]
    with Service() as other:
        other.script, other.pages = [says("It failed.")], {"/v1/models": {"data": [{"id": "t"}]}}
        done = foveal("ask", "notice.pdf", "Why?", FOVEAL_TEXT_BASE_URL=other.url)
    assert (done.stdout, done.returncode) == ("It failed.\n", 1) and "credit" in done.stderr
    assert "do not guess" in other.calls[0].prompt and KEY not in str(other.requests)


def test_ask_without_a_text_model_says_how_to_get_one():
    done = foveal("ask", "notice.pdf", "Why?", FOVEAL_BASE_URL="")
    assert done.returncode == 2 and "FOVEAL_TEXT_MODEL" in done.stderr


def test_doctor_tries_the_model_and_finds_local_ones(service):
    service.script = [says({"missed_text": ["Ready to read 42"]})]
    with Service() as ollama, Service() as stranger:
        ollama.pages = {
            "/api/version": {"version": "0.24.0"},
            "/api/tags": {"models": [{"name": "blind"}, {"name": "eyes"}]},
            "/api/show": lambda call: {"capabilities": ["vision"] * (call.body["model"] == "eyes")},
        }
        report = foveal("doctor", FOVEAL_LOCAL_SERVERS=f"{stranger.root},{ollama.root}").stdout
    assert re.search("ok +vision model +seer read a test image", report)
    assert f"ollama is at {ollama.root}. Models that can see: eyes." in report
    assert stranger.root not in report and KEY not in str(ollama.requests + stranger.requests)
