"""Changing the model while the server runs, and what a failing model looks like."""

import asyncio

import pytest
from mcp import Client

from foveal import SettingsError, load_settings
from foveal.settings import config_path, write_config
from foveal.settings.editing import plan_edit
from tests.bridges.program import write_pdf
from tests.scripted import Service, fails
from tests.serving.running import serving
from tests.website import png

SETTINGS, KEY = "/page-api/settings", "sk-first-0123456789"
FIRST, SECOND = "https://first.test/v1", "https://second.test/v1"


def test_a_change_takes_effect_at_once_and_the_key_stays_with_its_url():
    with Service() as first, Service() as second, serving(FOVEAL_OCR="none") as served:
        chosen = {"base_url": first.url, "model": "seer", "api_key": KEY}
        replies = [served.http.post(f"{SETTINGS}/test", json=chosen)]
        assert first.calls[-1].headers["authorization"] == f"Bearer {KEY}"
        assert served.upload(png()).json()["answer"] is None

        replies += [served.http.put(SETTINGS, json=chosen), served.http.get(SETTINGS)]
        assert replies[-1].json()["hasKey"]
        assert served.upload(png()).json()["answer"] == "It failed."
        assert first.calls[-1].headers["authorization"] == f"Bearer {KEY}"

        moved = {"base_url": second.url}
        replies += [served.http.post(f"{SETTINGS}/test", json=moved)]
        assert served.http.get(SETTINGS).json()["hasKey"]
        assert not served.http.put(SETTINGS, json=moved).json()["hasKey"]
        assert served.upload(png()).json()["answer"] == "It failed."
        assert len(second.calls) >= 2
        assert KEY not in str([call.headers for call in second.requests])
        assert KEY not in served.log + "".join(reply.text for reply in replies)


def test_settings_can_be_read_only():
    with serving("--no-edit-settings", FOVEAL_BACKEND="mock") as served:
        assert not served.http.get(SETTINGS).json()["editable"]
        assert served.http.put(SETTINGS, json={"ocr": "none"}).status_code == 403
        assert served.http.post(f"{SETTINGS}/test", json={}).status_code == 403


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        ({"ocr": "guess"}, "ocr"),
        ({"base_url": "first.test"}, "http://"),
        ({"roots": "/"}, "foveal config"),
        ({"backend": "local"}, "FOVEAL_BACKEND"),
        ({"api_key": "a\r\nb"}, "one line"),
        ({"model": 7}, "one line"),
    ],
)
def test_a_bad_change_is_refused_and_nothing_is_written(mock_server, sent, words):
    reply = mock_server.http.put(SETTINGS, json=sent)
    assert reply.status_code == 400
    assert words in reply.json()["error"]["message"]
    assert not (mock_server.home / "config.toml").exists()


@pytest.mark.parametrize(
    "change", [{"base_url": SECOND}, {"base_url": ""}, {"backend": "openai"}, {"backend": "local"}]
)
def test_every_stored_secret_stays_behind(change):
    secrets = {"api_key": KEY, "text_api_key": KEY, "headers": {"x-key": KEY}}
    write_config({"base_url": FIRST, "ocr": "none", **secrets})
    plan_edit(change).save()
    assert "ocr" in config_path().read_text()
    assert KEY not in config_path().read_text()
    assert load_settings().base_url != FIRST


def test_other_changes_keep_the_key():
    write_config({"base_url": FIRST, "api_key": KEY})
    plan_edit({"model": "other", "base_url": FIRST + "/", "backend": "openai-compatible"}).save()
    assert load_settings().api_key.get_secret_value() == KEY


def test_a_key_in_the_environment_pins_the_address(monkeypatch):
    write_config({"base_url": FIRST})
    monkeypatch.setenv("FOVEAL_API_KEY", KEY)
    with pytest.raises(SettingsError, match="FOVEAL_API_KEY would be sent"):
        plan_edit({"base_url": SECOND})


def test_a_vendors_key_goes_only_to_that_vendor(monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    assert plan_edit({"base_url": SECOND}).settings.api_key is None
    write_config({"base_url": SECOND})
    assert plan_edit({"backend": "openrouter"}).settings.key_source == "OPENROUTER_API_KEY"


def test_a_failed_model_leaves_what_was_measured(tmp_path):
    async def call_tool(url, reference):
        async with Client(f"{url}/mcp") as client:
            return await client.call_tool("vision_translate", {"image": reference})

    pdf = write_pdf(tmp_path / "a.pdf", "Total 42.00").read_bytes()
    with (
        Service() as model,
        serving(FOVEAL_BASE_URL=model.url, FOVEAL_MODEL="seer", FOVEAL_OCR="none") as served,
    ):
        model.script = [fails(429, "Slow down", {"Retry-After": "900"})]
        reply = served.upload(pdf)
        error, partial = reply.json()["error"], reply.json()["partial"]
        assert (reply.status_code, reply.headers["Retry-After"]) == (502, "900")
        assert (error["code"], error["reason"]) == ("unavailable", "rate_limited")
        assert (partial["text"], partial["evidence"]["partial"]) == ("Total 42.00", True)

        reference = f"sha256:{partial['evidence']['images'][0]['sha256']}"
        result = asyncio.run(call_tool(served.url, reference))
        assert not result.is_error
        assert result.content[0].text.startswith("vision unavailable (reason: rate_limited)\n")
        assert all(words in result.content[0].text for words in ("| Total 42.00", "Do not guess"))
