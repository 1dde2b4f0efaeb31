"""Which provider an agent is set up with, and what it is told instead."""

import json
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest

from foveal.bridges.hosts import claude, claude_settings, codex, opencode, sdk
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


def agent(printed):
    return [sys.executable, "-Sc", f"print({printed!r})"]


@pytest.fixture
def subfolder(home, wired, monkeypatch):
    subprocess.run(["git", "init", "-q", home / "project"], check=True)
    (home / "project" / "sub").mkdir()
    monkeypatch.chdir(home / "project" / "sub")


ROOT_SETTINGS = {
    ".claude/settings.json": at("http://user"),
    "project/.claude/settings.local.json": at("http://root", ANTHROPIC_API_KEY="root-key"),
}


def test_claude_in_a_subfolder_takes_the_repositorys_local_settings(wired, subfolder):
    launch = wired(claude, "-p", files=ROOT_SETTINGS, program=agent("2.1.358 (Claude Code)"))
    assert launch.environment["ANTHROPIC_BASE_URL"] == "via(http://root)"
    launch = wired(claude, "--setting-sources", "user", program=agent("2.1.358"))
    assert launch.environment["ANTHROPIC_BASE_URL"] == "via(http://user)"


@pytest.mark.parametrize(
    ("version", "files"),
    [
        ("2.0.1", ROOT_SETTINGS),
        ("", ROOT_SETTINGS),
        ("2.1.358", {"project/.claude/settings.json": at("http://root")}),
    ],
)
def test_a_file_that_claude_may_not_read_stops_the_run(wired, subfolder, version, files):
    with pytest.raises(HostError, match=r"names http://root.*--upstream"):
        wired(claude, "-p", files=files, program=agent(version))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("managed-settings.d/10-gateway.json", json.dumps(at("http://fixed")).encode()),
        ("com.anthropic.claudecode.plist", plistlib.dumps(at("http://fixed"))),
    ],
)
def test_policy_that_fixes_claudes_url_is_named(wired, home, monkeypatch, name, content):
    (home / "policy" / name).parent.mkdir(parents=True)
    (home / "policy" / name).write_bytes(content)
    for folder in ("_MANAGED_FOLDER", "_MANAGED_PREFERENCES"):
        monkeypatch.setattr(claude_settings, folder, home / "policy")
    with pytest.raises(HostError, match=f"{name} fixes ANTHROPIC_BASE_URL"):
        wired(claude)


def test_codex_is_asked_about_a_login_in_its_keyring(wired):
    files = {".codex/config.toml": 'cli_auth_credentials_store = "keyring"'}
    for status, host in [("Logged in using ChatGPT", "chatgpt"), ("API key configured", "api")]:
        launch = wired(codex, files=files, program=agent(status))
        assert f'openai_base_url="via(https://{host}.' in " ".join(launch.arguments)
    with pytest.raises(HostError, match="--upstream"):
        wired(codex, program=agent("Not logged in"))


def test_codex_waits_longer_than_foveal_takes(wired, monkeypatch):
    monkeypatch.setenv("FOVEAL_TIMEOUT", "600")
    launch = wired(codex, "-c", "mcp_servers.foveal.tool_timeout_sec=20")
    assert launch.arguments.count("mcp_servers.foveal.tool_timeout_sec=660") == 1


def test_a_program_whose_dotenv_names_a_provider_gets_no_default(wired):
    assert wired(sdk).environment["OPENAI_BASE_URL"] == "via(https://api.openai.com/v1)"
    with pytest.raises(HostError, match=r"OPENAI_BASE_URL from .*\.env.*--upstream"):
        wired(sdk, files={"project/.env": "OPENAI_BASE_URL=http://other\nOPENAI_API_KEY=k"})
