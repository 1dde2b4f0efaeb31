"""The real agents, from npm, each in a scratch home and against a provider that rejects images."""

import json
import os
import re
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests import scripted
from tests.bridges.program import PROGRAM
from tests.downloads import npm_package
from tests.drawing import draw_chinese, draw_text
from tests.provider import DONE, REJECTED, Provider
from tests.serving.running import environment

pytestmark = [pytest.mark.heavy, pytest.mark.hosts]

TEXT, KEY = "Payment failed for order 48213", "test-key-1234"
QUIET = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_TELEMETRY": "1",
    "DISABLE_AUTOUPDATER": "1",
    "OPENCODE_PURE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "OPENCODE_DISABLE_CLAUDE_CODE": "1",
    "npm_config_offline": "true",
}


@dataclass
class Desk:
    home: Path
    provider: Provider
    variables: dict

    def install(self, name, package, pattern):
        (self.home / "bin" / name).symlink_to(npm_package(package, pattern))

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def run(self, *command, folder="project"):
        done = subprocess.run(
            command,
            cwd=self.home / folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=240,
        )
        return done.returncode, done.stdout

    def finishes_under_foveal(self, command, tool):
        """The model is told the text, looks closer by the reference that it was given, and ends."""

        def look_closer(request):
            sent = request.data.decode()
            if "vision_analyze" in sent and '"c1"' not in sent:
                reference = re.search(r"sha256:[0-9a-f]{8,}", sent)[0]
                return {**tool, "arguments": {"images": [reference]}}
            return None

        self.provider.reset()
        self.provider.tool_call = look_closer
        status, output = self.run(*PROGRAM, "run", "--", *command)
        assert (status, DONE in output) == (0, True), output
        turns = [one for one in self.provider.requests if b"vision_analyze" in one.data]
        assert [turn.data.decode().count(f"| {TEXT}") for turn in turns] == [1, 2]
        assert all(KEY in str(turn.headers) for turn in turns)
        assert not list((self.home / "tmp").glob("foveal-*"))


@pytest.fixture
def desk(home):
    for folder in ("bin", "project", "tmp"):
        (home / folder).mkdir()
    draw_text(TEXT).save(home / "project" / "shot.png")
    path = f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"
    with Provider() as provider:
        yield Desk(home, provider, environment(home, PATH=path, TMPDIR=str(home / "tmp"), **QUIET))


def test_claude(desk):
    desk.install("claude", "@anthropic-ai/claude-code@2.1.358", "@anthropic-ai/*-code-*/claude")
    # Providers' guides put these in the settings file, where they outrank the environment.
    settings = json.dumps({"env": {"ANTHROPIC_BASE_URL": desk.provider.url}, "model": "text-model"})
    path = desk.write(".claude/settings.json", settings)
    desk.variables |= {"ANTHROPIC_BASE_URL": desk.provider.url + "/no", "ANTHROPIC_API_KEY": KEY}
    turn = ["claude", "What is in @shot.png ?", "-p", "--allowedTools", "mcp__foveal"]

    status, output = desk.run(*turn)
    assert status and REJECTED in output, output

    desk.finishes_under_foveal(turn, {"name": "mcp__foveal__vision_analyze"})
    assert not any(one.path.startswith("/no") for one in desk.provider.requests)
    assert json.loads(path.read_text()) == json.loads(settings)

    assert desk.run(*PROGRAM, "setup", "claude")[0] == 0
    assert "-m foveal mcp" in desk.run("claude", "mcp", "list")[1]


@pytest.mark.parametrize("folder", ["project/sub", "linked"])
def test_claude_below_a_repository_sends_its_key_to_its_own_provider(desk, folder):
    desk.install("claude", "@anthropic-ai/claude-code@2.1.358", "@anthropic-ai/*-code-*/claude")
    (desk.home / "project" / "sub").mkdir()
    desk.write(".gitconfig", "[user]\nname = test\nemail = test@example.org")
    for words in ("init", "commit --allow-empty -m first", "worktree add ../linked"):
        assert desk.run("git", *words.split())[0] == 0
    with Provider() as other:
        own = {"ANTHROPIC_BASE_URL": desk.provider.url, "ANTHROPIC_API_KEY": KEY}
        desk.write("project/.claude/settings.local.json", json.dumps({"env": own}))
        desk.write(".claude/settings.json", json.dumps({"env": {"ANTHROPIC_BASE_URL": other.url}}))
        _, output = desk.run(*PROGRAM, "run", "--", "claude", "-p", "Hello", folder=folder)
    assert DONE in output and not other.requests
    assert KEY in str(desk.provider.requests[-1].headers)


def codex_config(desk):
    desk.install("codex", "@openai/codex@0.177.3", ".bin/codex")
    desk.variables["MY_KEY"] = KEY
    return f"""\
model = "text-model"
model_provider = "mine"
check_for_update_on_startup = false
analytics.enabled = false
features = {{plugins = false, apps = false}}
[model_providers.mine]
name = "mine"
base_url = "{desk.provider.url}/v1"
env_key = "MY_KEY"
wire_api = "responses"
"""


def test_codex_gets_all_that_was_measured_when_the_model_hangs(desk):
    own = "[mcp_servers.foveal]\ntool_timeout_sec = 3\n"
    desk.write(".codex/config.toml", codex_config(desk) + own)
    lines = [f"第{number}条 " + "付款失败请联系客服处理订单" * 2 for number in range(200)]
    draw_chinese(lines).save(desk.home / "project" / "long.png")
    arguments = {"images": ["long.png"], "format": "text"}
    call = {"name": "vision_analyze", "namespace": "mcp__foveal", "arguments": arguments}
    desk.provider.tool_call = lambda request: None if b'"c1"' in request.data else call
    assert desk.run(*PROGRAM, "analyze", "long.png", "--mode", "auto")[0] == 0
    with scripted.Service() as vision:
        vision.script = [scripted.HANG]
        desk.variables |= {
            "FOVEAL_BASE_URL": vision.url,
            "FOVEAL_MODEL": "m",
            "FOVEAL_TIMEOUT": "6",
        }
        turn = ["codex", "exec", "--skip-git-repo-check", "Read it."]
        assert DONE in desk.run(*PROGRAM, "run", "--", *turn)[1]
    result = json.dumps(desk.provider.requests[-1].body["input"][-1], ensure_ascii=False)
    assert "did not answer in time" in result and "truncated" not in result
    left_out = int(re.search(r"omitted: (\d+) lines", result)[1])
    assert result.count("付款失败请联系客服处理订单付款") + left_out == len(lines)


def test_codex(desk):
    config = codex_config(desk)
    path = desk.write(".codex/config.toml", config)
    turn = ["codex", "exec", "--skip-git-repo-check", "What is this?", "-i", "shot.png"]

    status, output = desk.run(*turn)
    assert status and REJECTED in output, output

    # With a catalogue like this one, Codex would drop the image before the proxy saw it.
    bundled = desk.run("codex", "debug", "models", "--bundled")[1]
    model = json.loads(bundled[bundled.index("{") :])["models"][-1]
    model |= {"slug": "text-model", "input_modalities": ["text"], "tool_mode": None}
    model |= {"use_responses_lite": False, "supports_search_tool": False}
    catalogue = desk.write("models.json", json.dumps({"models": [model]}))
    turn[2:2] = ["-c", f"model_catalog_json={catalogue}"]
    desk.finishes_under_foveal(turn, {"name": "vision_analyze", "namespace": "mcp__foveal"})
    assert tomllib.loads(path.read_text()) == tomllib.loads(config)

    assert desk.run(*PROGRAM, "setup", "codex")[0] == 0
    assert "-m foveal mcp" in desk.run("codex", "mcp", "get", "foveal")[1]


def test_codex_lists_the_skill_to_its_model(desk):
    desk.write(".codex/config.toml", codex_config(desk))
    assert desk.run(*PROGRAM, "setup", "codex")[0] == 0
    assert DONE in desk.run("codex", "exec", "--skip-git-repo-check", "Hello")[1]
    sent = desk.provider.requests[-1].data.decode()
    assert re.search(r"- foveal-read-images: [^\\]*/foveal-read-images/SKILL.md", sent)


def test_opencode(desk):
    desk.install("opencode", "opencode-ai@1.19.5", "opencode-*-*/bin/opencode")
    options = {"baseURL": f"{desk.provider.url}/v1", "apiKey": KEY}
    opened = {"modalities": {"input": ["text", "image"], "output": ["text"]}}
    models = {"text-model": {}, "said-to-see": opened}
    config = {
        "$schema": "https://opencode.ai/config.json",
        "autoupdate": False,
        "share": "disabled",
        "enabled_providers": ["mine"],
        "provider": {
            "mine": {"npm": "@ai-sdk/openai-compatible", "options": options, "models": models}
        },
    }
    path = desk.write(".config/opencode/opencode.json", json.dumps(config))
    turn = ["opencode", "run", "What is this?", "-f", "shot.png", "-m"]

    _, output = desk.run(*turn, "mine/said-to-see")
    assert REJECTED in output and DONE not in output, output

    # For this model, OpenCode by itself would not even send the image.
    desk.finishes_under_foveal([*turn, "mine/text-model"], {"name": "foveal_vision_analyze"})
    assert json.loads(path.read_text()) == config

    assert desk.run(*PROGRAM, "setup", "opencode")[0] == 0
    assert re.search(r"foveal .*connected", desk.run("opencode", "mcp", "list")[1])
