"""`foveal/host`, through the client of the Hermes plugin and the real program."""

import os
import threading

import pytest

from adapters.hermes import host
from adapters.hermes.process import WarmProcess
from adapters.hermes.program import PluginError, find_foveal
from foveal.bridges.mcp.plugins import HostServices, parse_host
from foveal.bridges.serving.service import Service
from foveal.errors import UsageError
from tests import scripted
from tests.bridges.program import PROGRAM
from tests.drawing import draw_text
from tests.serving.running import MOCK, serving

OWN = {"FOVEAL_BASE_URL": "https://own.example/v1", "FOVEAL_API_KEY": "own", "FOVEAL_MODEL": "m"}
OTHER = {"base_url": "https://other.example/v1", "model": "x"}
OFFER = {**OTHER, "api_key": "lent"}


@pytest.mark.parametrize(
    ("variables", "sent", "expected"),
    [
        (OWN, {"settings": {"ocr": "none", "backend": ""}}, ("own.example", "own", "m")),
        (OWN, {"settings": OTHER}, ("other.example", None, "x")),
        (OWN, {"settings": {"backend": "openai", "api_key": "k"}}, ("api.openai.com", "k", None)),
        (OWN, {"offer": OFFER}, ("own.example", "own", "m")),
        ({}, {"offer": OFFER}, ("other.example", "lent", "x")),
        ({"OPENROUTER_API_KEY": "or"}, {"offer": OFFER}, ("other.example", "lent", "x")),
        ({"OPENROUTER_API_KEY": "or"}, {"settings": {"model": "y"}}, ("openrouter.ai", "or", "y")),
        ({"FOVEAL_BACKEND": "local"}, {"offer": OFFER}, (None, None, None)),
    ],
)
def test_a_key_goes_only_to_its_own_service(monkeypatch, variables, sent, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings = HostServices(Service({})).under(parse_host(sent)).settings
    place = settings.service_url and settings.service_url.split("/")[2]
    key = settings.api_key.get_secret_value() if settings.api_key else None
    assert (place, key, settings.model or None) == expected


def test_a_bad_choice_is_refused_without_being_shown():
    with pytest.raises(UsageError, match=r"settings\.api_key") as caught:
        parse_host({"settings": {"api_key": ["secret"]}})
    assert "secret" not in str(caught.value)
    with pytest.raises(UsageError, match="belongs to"):
        HostServices(Service({})).under(parse_host({"settings": {"api_key": "secret"}}))


def test_a_client_over_http_cannot_choose_settings():
    call = {
        "name": "vision_analyze",
        "arguments": {"images": ["a.png"]},
        "_meta": {"foveal/host": {}},
    }
    with serving(**MOCK) as served:
        reply = served.http.post(
            "/mcp",
            json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call},
            headers={"accept": "application/json, text/event-stream"},
        )
    assert "only on standard input" in reply.text


def test_calls_are_anchored_replayed_and_interrupted(tmp_path):
    draw_text("Paid").save(tmp_path / "my shot.png")
    foveal = WarmProcess(lambda: PROGRAM, lambda: {**os.environ, "FOVEAL_OCR": "none"})

    def read(image="my shot.png", given_up=lambda: False, model="m", **about):
        about |= {"cwd": str(tmp_path), "settings": {"base_url": vision.url, "model": model}}
        about["settings"]["api_key"] = "dummy"
        return foveal.call("vision_analyze", {"images": [image]}, about, given_up)

    with scripted.Service() as vision:
        vision.script = [scripted.fails(401, "Bad key")]
        first = read(replay="message 1")
        assert first.startswith("vision unavailable (reason: auth)")
        vision.script = [scripted.says()]
        assert scripted.SEEN["summary"] in read('"@my shot.png"')
        foveal.stop()
        assert read(replay="message 1") == first

        vision.script, vision.called = [scripted.HANG], threading.Event()
        with pytest.raises(PluginError, match="interrupted"):
            read(given_up=vision.called.is_set, model="another")
        assert vision.hung_up.wait(60)
    foveal.stop()


def test_a_program_that_does_not_start_says_why(monkeypatch, tmp_path):
    monkeypatch.setenv("FOVEAL_CLI", str(tmp_path / "absent"))
    with pytest.raises(PluginError, match="FOVEAL_CLI"):
        WarmProcess(find_foveal, dict).call("vision_analyze", {}, {}, bool)
    broken = WarmProcess(lambda: PROGRAM, lambda: {**os.environ, "FOVEAL_OCR": "wrong"})
    with pytest.raises(PluginError, match="FOVEAL_OCR"):
        broken.call("vision_analyze", {}, {}, bool)


def test_a_chat_message_cannot_name_any_file_as_its_attachment(tmp_path):
    assert host.may_be_attached(tmp_path / "a.png", "cli")
    assert not host.may_be_attached(tmp_path / "a.png", "telegram")


@pytest.fixture
def warm():
    process = WarmProcess(lambda: PROGRAM, lambda: dict(os.environ))
    yield lambda image, **about: process.call("vision_analyze", {"images": [image]}, about, bool)
    process.stop()


def test_a_name_with_a_time_in_it_is_a_relative_path(warm, tmp_path):
    draw_text("Paid").save(tmp_path / "shot-2026-12-27T10:44:00.png")
    assert "| Paid" in warm("shot-2026-12-27T10:44:00.png", cwd=str(tmp_path))


def test_advice_is_in_the_hosts_names_and_the_images_text_is_not(warm, tmp_path):
    draw_text(
        "\n".join(["FOVEAL_API_KEY"] + ["A long line of many words to fill it"] * 240), size=14
    ).save(shot := tmp_path / "shot.png")
    with scripted.Service() as vision:
        vision.script = [scripted.fails(401, "Bad key")]
        service = {"backend": "openai", "base_url": vision.url, "model": "m", "api_key": "dummy"}
        names = {"FOVEAL_API_KEY": "the field Key"}
        text = warm(str(shot), settings={**service, "names": names}, tool="look")
    assert "Set the field Key." in text and text.count("FOVEAL_API_KEY") >= 1
    assert '| fetch: look {"images":["sha256:' in text and "foveal analyze" not in text


@pytest.mark.parametrize(
    ("about", "words"),
    [
        ({"unavailable": "That model is gone."}, "That model is gone."),
        ({"settings": {"base_url": "nowhere"}}, "base_url"),
    ],
)
def test_a_model_that_cannot_be_set_up_costs_no_text(warm, tmp_path, about, words):
    draw_text("Paid").save(tmp_path / "shot.png")
    text = warm(str(tmp_path / "shot.png"), **about)
    assert text.startswith("vision unavailable") and words in text and "| Paid" in text
