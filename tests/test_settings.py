import os
from pathlib import Path
from typing import get_args

import pytest

from foveal import Foveal, Settings, SettingsError, load_settings
from foveal.settings import config_path, describe_settings, unset_config, write_config
from foveal.settings.loading import text_model_settings
from foveal.settings.services import SERVICES, BackendName

URL = "http://localhost:8000/v1"


@pytest.fixture
def load(monkeypatch):
    def with_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return with_variables


def key(settings):
    return settings.api_key and settings.api_key.get_secret_value()


def test_precedence(load, home):
    (home / ".env").write_text("VISION_TRANSLATE_VLM=dotenv")
    assert load().model == "dotenv"
    write_config({"model": "file"})
    assert load(FOVEAL_MODEL="").model == "file"
    assert load(INTELLIGENTEYES_OPENAI_MODEL="oldest").model == "oldest"
    assert load(VISION_TRANSLATE_VLM="older").model == "older"
    assert load(FOVEAL_MODEL="variable").model == "variable"
    assert load_settings(model="flag").model == "flag"


@pytest.mark.parametrize(
    ("variables", "backend", "expected_key"),
    [
        ({}, "local", None),
        ({"ANTHROPIC_API_KEY": "a", "OPENAI_API_KEY": "b"}, "local", None),
        ({"ANTHROPIC_API_KEY": "a", "FOVEAL_BACKEND": "Anthropic"}, "anthropic", "a"),
        ({"OPENROUTER_API_KEY": "r"}, "openrouter", "r"),
        ({"GEMINI_API_KEY": "g", "OPENAI_API_KEY": "b", "FOVEAL_BACKEND": "gemini"}, "gemini", "g"),
        (
            {"OPENAI_API_KEY": "b", "FOVEAL_BACKEND": "openai", "FOVEAL_BASE_URL": URL},
            "openai",
            None,
        ),
        (
            {"OPENAI_API_KEY": "b", "FOVEAL_BASE_URL": "https://api.openai.com/v1"},
            "openai-compatible",
            None,
        ),
        (
            {
                "VISION_TRANSLATE_BASE_URL": URL,
                "VISION_TRANSLATE_API_KEY": "v",
                "FOVEAL_BASE_URL": "http://other.invalid",
            },
            "openai-compatible",
            None,
        ),
        ({"OPENROUTER_API_KEY": "r", "INTELLIGENTEYES_BACKEND": "local"}, "local", None),
        ({"OPENROUTER_API_KEY": "r", "FOVEAL_BASE_URL": URL}, "openai-compatible", None),
        (
            {"OPENROUTER_API_KEY": "r", "FOVEAL_BASE_URL": URL, "FOVEAL_BACKEND": "openrouter"},
            "openrouter",
            None,
        ),
        (
            {"OPENROUTER_API_KEY": "r", "FOVEAL_BASE_URL": "https://openrouter.ai/api/v1"},
            "openai-compatible",
            "r",
        ),
        (
            {"VISION_TRANSLATE_BASE_URL": URL, "VISION_TRANSLATE_API_KEY": "v"},
            "openai-compatible",
            "v",
        ),
    ],
)
def test_backend_and_key_choice(load, variables, backend, expected_key):
    settings = load(**variables)
    assert (settings.backend, key(settings)) == (backend, expected_key)


def test_dotenv_files_give_only_the_named_variables(load, home):
    (home / ".env").write_text("OPENROUTER_API_KEY=second\nFOVEAL_OCR=none\n")
    (home / ".hermes").mkdir()
    (home / ".hermes/.env").write_text('\ufeffexport OPENROUTER_API_KEY="first"\r\n', "utf-8")
    settings = load()
    assert (key(settings), settings.model, settings.ocr) == ("first", "xiaomi/mimo-v2.5", "auto")
    assert settings.key_source == "OPENROUTER_API_KEY in ~/.hermes/.env"


def test_a_stored_key_does_not_follow_another_url(load):
    write_config({"base_url": URL, "api_key": "stored"})
    assert key(load(FOVEAL_BASE_URL=f"{URL}/chat/completions/")) == "stored"
    assert load().base_url == URL
    assert key(load(FOVEAL_BASE_URL="http://localhost:9000/v1")) is None


def test_naming_a_service_leaves_behind_what_was_set_up_for_another(load, home):
    (home / ".env").write_text(f"VISION_TRANSLATE_BASE_URL={URL}\nVISION_TRANSLATE_API_KEY=old")
    assert key(load()) == "old"
    write_config({"base_url": URL, "api_key": "stored", "model": "stored"})
    settings = load(FOVEAL_BACKEND="anthropic", ANTHROPIC_API_KEY="a")
    assert (settings.service_url, key(settings)) == ("https://api.anthropic.com/v1", "a")
    assert settings.model is None


def test_every_preset_is_a_backend_and_is_in_the_manual():
    assert set(get_args(BackendName)) == {"local", "mock", "openai-compatible", *SERVICES}
    manual = (Path(__file__).parents[1] / "docs/models.md").read_text(encoding="utf-8")
    for name, service in SERVICES.items():
        assert all(word in manual for word in (f"`{name}`", service.url, *service.key_variables))


def test_the_text_model_shares_the_key_only_with_the_service(load):
    shared = text_model_settings(load(OPENROUTER_API_KEY="r", FOVEAL_TEXT_MODEL="blind"))
    assert (shared.backend, shared.model, key(shared)) == ("openrouter", "blind", "r")
    assert key(text_model_settings(load(FOVEAL_TEXT_BASE_URL=URL))) is None


def test_lists(load, home):
    settings = load(
        FOVEAL_ROOTS=f"~/a{os.pathsep}~/b",
        FOVEAL_PASSTHROUGH="gpt-*, claude-*",
        FOVEAL_ALLOW_NETWORKS="10.1.2.3/8",
    )
    assert settings.roots == (home / "a", home / "b")
    assert (settings.passthrough, settings.allow_networks) == (
        ("gpt-*", "claude-*"),
        ("10.0.0.0/8",),
    )


def test_explicit_settings_ignore_the_environment(load):
    load(FOVEAL_BACKEND="mock")
    assert Settings().backend == "local"


@pytest.mark.parametrize(
    "variable", ["FOVEAL_TIMEOUT", "FOVEAL_OCR", "FOVEAL_BACKEND", "VISION_TRANSLATE_BASE_URL"]
)
def test_a_bad_value_names_its_source_and_is_not_repeated(load, variable):
    with pytest.raises(SettingsError, match=variable) as caught:
        load(**{variable: "sk-secret"})
    assert "sk-secret" not in str(caught.value)


def test_secrets_are_never_shown(load):
    write_config({"headers": {"X-Key": "secret"}, "fallbacks": [{"model": "second"}]})
    settings = load(FOVEAL_API_KEY="secret", FOVEAL_TOKEN="secret", FOVEAL_CACHE_URL="r://secret")
    assert "secret" not in f"{settings!r} {settings.model_dump_json()}"
    rows = describe_settings(load(FOVEAL_BASE_URL="http://me:secret@localhost/v1?key=secret"))
    assert "secret" not in str(rows)
    assert ("fallbacks", "second", str(config_path()), None) in rows


def test_editing_keeps_comments_and_refuses_bad_values():
    config_path().write_text('# mine\nocr = "none"\ntimeuot = 1\n\n[body]\nseed = 1\n')
    write_config({"timeout": "12"})
    with pytest.raises(SettingsError, match="Did you mean timeout"):
        load_settings()
    assert unset_config("timeuot") and unset_config("ocr") and not unset_config("ocr")
    with pytest.raises(SettingsError, match="timeout"):
        write_config({"timeout": "-1"})
    settings, text = load_settings(), config_path().read_text()
    assert (settings.timeout, settings.ocr, settings.body) == (12, "auto", {"seed": 1})
    assert "# mine" in text and "version = 1" in text
    assert os.name != "posix" or config_path().stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("text", "words"), [("ocr = ", "TOML"), ("version = 2", "Upgrade")])
def test_a_file_that_cannot_be_understood_is_left_alone(text, words):
    config_path().write_text(text)
    for action in (load_settings, lambda: write_config({"ocr": "none"})):
        with pytest.raises(SettingsError, match=words):
            action()
    assert config_path().read_text() == text


def test_a_shared_store_is_not_silently_replaced_by_the_disk():
    with pytest.raises(SettingsError, match="FOVEAL_CACHE_URL"):
        Foveal(Settings(cache_url="postgres://store.test"))
