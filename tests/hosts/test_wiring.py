"""Which provider an agent is set up with, and what it is told instead."""

import json
import sys
from pathlib import Path

import pytest

from foveal.bridges.hosts import claude, codex, opencode
from foveal.bridges.hosts.files import HostError
from foveal.bridges.hosts.launch import Launch


def route(url, sighted):
    return f"via({', '.join([url, *sighted])})"


@pytest.fixture
def wired(home, tmp_path, monkeypatch):
    (home / "project").mkdir()
    monkeypatch.chdir(home / "project")

    def wire(host, *arguments, files=(), program=(), **variables):
        for name, content in dict(files).items():
            (home / name).parent.mkdir(exist_ok=True)
            (home / name).write_text(content if isinstance(content, str) else json.dumps(content))
        launch = Launch([*program], [*arguments], variables, tmp_path, route)
        host.wire(launch)
        return launch

    return wire


def at(url, **more):
    return {"env": {"ANTHROPIC_BASE_URL": url, **more}}


def test_claudes_own_settings_option_is_kept(wired):
    own = json.dumps({"model": "m", **at("http://flag", KEY="secret")})
    launch = wired(claude, "--settings", own, "Hi", files={".claude/settings.json": at("http://a")})
    settings, _, prompt = launch.arguments
    written = json.loads(Path(settings.removeprefix("--settings=")).read_text())
    assert (written, prompt) == ({"model": "m", **at("via(http://flag)", KEY="secret")}, "Hi")


def test_a_project_names_claudes_provider_only_once_it_is_trusted(wired):
    with pytest.raises(HostError, match="not trust"):
        wired(claude, files={"project/.claude/settings.json": at("http://project")})
    trust = {"projects": {Path.cwd().as_posix(): {"hasTrustDialogAccepted": True}}}
    launch = wired(claude, files={".claude.json": trust}, ANTHROPIC_BASE_URL="http://shell")
    assert launch.environment["ANTHROPIC_BASE_URL"] == "via(http://project)"


def test_a_cloud_that_cannot_be_relayed_is_named(wired):
    with pytest.raises(HostError, match="BEDROCK"):
        wired(claude, CLAUDE_CODE_USE_BEDROCK="1")


PROVIDERS = """\
model_providers.a.base_url = "http://a"
model_providers."b.2".base_url = "http://b"
"""


@pytest.mark.parametrize(
    ("arguments", "files", "override"),
    [
        ([], {}, 'openai_base_url="via(https://api.openai.com/v1)"'),
        (
            [],
            {".codex/auth.json": {"tokens": {"id_token": "dummy"}}},
            'openai_base_url="via(https://chatgpt.com/backend-api/codex)"',
        ),
        (["exec", "-cmodel_provider=a"], {}, 'model_providers.a.base_url="via(http://a)"'),
        (
            ["--profile=b"],
            {".codex/b.config.toml": 'model_provider = "b.2"'},
            'model_providers={"b.2" = {base_url = "via(http://b)"}}',
        ),
    ],
)
def test_codexs_provider(wired, arguments, files, override):
    launch = wired(codex, *arguments, files={".codex/config.toml": PROVIDERS, **files})
    assert override in launch.arguments


def test_codex_passes_our_settings_on_by_name(wired):
    launch = wired(codex, "--oss", FOVEAL_API_KEY="secret", OTHER="1")
    assert launch.environment["CODEX_OSS_BASE_URL"] == "via(http://localhost:11434)/v1"
    assert 'mcp_servers.foveal.env_vars=["FOVEAL_API_KEY"]' in launch.arguments
    assert "secret" not in repr(launch.arguments)


def catalogued(provider, name, url, sees=False):
    api = {"id": name, "url": url, "npm": "@ai-sdk/openai-compatible"}
    capabilities = {"input": {"text": True, "image": sees}, "output": {"text": True}}
    model = {"id": name, "providerID": provider, "api": api, "capabilities": capabilities}
    return f"{provider}/{name}\n{json.dumps(model, indent=2)}\n"


def test_opencodes_catalogue_decides_what_is_relayed(wired):
    models = catalogued("mixed", "blind", "http://m") + catalogued(
        "mixed", "eyes", "http://m", True
    )
    models += catalogued("sighted", "a", "http://s", True) + catalogued("unknown", "a", "")

    def told(*arguments, config):
        printed = {"models": models, "debug": json.dumps(config, indent=2)}
        program = [sys.executable, "-Sc", f"import sys; print({printed!r}[sys.argv[1]])"]
        own = '{"theme": "mine"}'
        launch = wired(opencode, *arguments, program=program, OPENCODE_CONFIG_CONTENT=own)
        return json.loads(launch.environment["OPENCODE_CONFIG_CONTENT"])

    config = told(config={"model": "mixed/blind"})
    opened = {"modalities": {"input": ["text", "image", "pdf"], "output": ["text"]}}
    assert config["theme"] == "mine" and config["provider"] == {
        "mixed": {"options": {"baseURL": "via(http://m, eyes)"}, "models": {"blind": opened}}
    }
    # With no model chosen, naming another provider could make it the default.
    assert list(told(config={"provider": {"sighted": {}}})["provider"]) == ["sighted"]
