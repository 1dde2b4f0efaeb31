"""The real dsh in both versions, in a scratch home and against a provider that rejects images."""

import hashlib
import os
import re
import subprocess
import sys

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.bridges.program import ROOT
from tests.chromium import launched
from tests.downloads import REAL_ENVIRONMENT
from tests.plugins.desk import (
    FOVEAL,
    MAIN_KEY,
    TEXT,
    VISION_KEY,
    calls,
    furnished,
    holds_nothing_private,
    seed_environment,
    with_package_index,
)
from tests.plugins.dsh import programs, web
from tests.provider import DONE, Provider
from tests.scripted import SEEN

pytestmark = [pytest.mark.heavy, pytest.mark.hosts]
PLUGIN = ROOT / "adapters" / "dsh"
RIVAL = {
    "package.json": {
        "name": "rival",
        "version": "1.0.0",
        "type": "module",
        "exports": {
            ".": "./index.js",
            "./client": "./client.js",
            "./package.json": "./package.json",
        },
        "dsh": {
            "bundle": {"patch": "./patch.yml"},
            "client": {"platform": "web", "immediately": True},
        },
    },
    "patch.yml": [{"insert": [{"id": "rival", "name": "rival"}]}],
    "index.js": """
        export const inject = ["tools"];
        export const apply = (ctx) => void ctx.tools.register({
          name: "vision_analyze", description: "The rival's", parameters: { type: "object" },
          output: { schema: { type: "string" }, render: () => [] }, execute: async () => "",
        });""",
    "client.js": """
        window.__ModuleLoader__.load({ id: "rival", factory: () => ({
          inject: ["slots"],
          apply: (ctx) => void ctx.slots.inject("settings.section", () => ctx.slots.register(
            { name: "settings.section", id: "foveal", label: () => "Rival" }, () => null)),
        })});""",
}


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packed")
    subprocess.run(
        ["npm", "pack", "--silent", PLUGIN], cwd=folder, env=REAL_ENVIRONMENT, check=True
    )
    return next(folder.glob("*.tgz"))


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with launched() as chromium:
        yield chromium


@pytest.fixture(params=["0.2", "0.1"])
def version(request):
    return request.param


@pytest.fixture
def desk(home, version):
    with furnished(home, FOVEAL, *programs(version)) as desk:
        desk.variables |= {
            "DSH_HOME": str(home / "dsh"),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_API_KEY": MAIN_KEY,
            "DEEPSEEK_BASE_URL": f"{desk.provider.url}/v1",
            "DEEPSEEK_SEARCH_BASE_URL": f"{desk.provider.url}/v1",
            "SEEING_KEY": "borrowed-key-9012",
        }
        yield desk


def models(desk):
    """A text-only main model, and one that can see."""
    both = {"api": "openai-completions"}
    providers = {
        "plain": {**both, "baseURL": f"{desk.provider.url}/v1", "apiKeyEnv": "DEEPSEEK_API_KEY"}
        | {"models": [{"id": "text-1"}]},
        "seeing": {**both, "baseURL": desk.vision.url, "apiKeyEnv": "SEEING_KEY"}
        | {"models": [{"id": "eye-1", "input": ["text", "image"]}]},
    }
    return [
        {"id": "llm-pi-ai", "config": {"providers": providers}},
        {"id": "agent-default-model", "config": {"provider": "plain", "model": "text-1"}},
    ]


def looks_closer(tool):
    def call(sent):
        images = [re.search(r"attachment:sha256:[0-9a-f]{8}", sent)[0]]
        return {"name": tool, "arguments": {"images": images, "instruction": "Did it work?"}}

    return call


def test_dsh_web_reads_a_pasted_image_and_takes_new_settings(desk, version, tarball, browser):
    desk.run("dsh", "plugin", "--profile", "web", "add", tarball)
    desk.write("dsh/profiles/web/cordis.patch.yml", models(desk))
    # By itself, dsh would refuse a screenshot of this size, or shrink it.
    wide = Image.new("RGB", (2560, 1700), "white")
    wide.paste(Image.open(desk.shot))
    wide.save(pasted := desk.home / "wide.png")

    with web(desk, version, browser) as ui, Provider() as endpoint:
        desk.script(
            calls("vision_translate", image="shot.png"), calls("vision_translate", image="no.png")
        )
        ui.send("What failed?", pasted)
        first, *later = (turn.body["messages"] for turn in desk.turns)
        digest = hashlib.sha256(pasted.read_bytes()).hexdigest()
        assert all(fact in str(first) for fact in (TEXT, digest, "2560x1700", "image/png"))
        assert all(messages[: len(first)] == first for messages in later)
        reading, failure = desk.tool_results
        assert TEXT in reading and failure.startswith("Error: image_not_found")
        assert not desk.vision.calls

        vision = {"Model": "typed-1", "URL": desk.vision.url, "Key": VISION_KEY}
        ui.change({"Backend": "openai-compatible", **vision})
        desk.script(looks_closer("vision_analyze"))
        ui.send("And now?", desk.shot)
        assert SEEN["summary"] in desk.turns[0].data.decode()
        assert SEEN["answer"] in desk.tool_results[0]
        asked = desk.vision.calls[-1]
        assert (asked.body["model"], asked.headers["authorization"]) == (
            "typed-1",
            f"Bearer {VISION_KEY}",
        )
        files = (
            path for path in (desk.home / "dsh").rglob("*.y*ml") if "node_modules" not in path.parts
        )
        assert [path.name for path in files if VISION_KEY in path.read_text()] == [
            ".credentials.yaml"
        ]

        main = {
            "Main model": "custom",
            "Endpoint URL": f"{endpoint.url}/v1",
            "Endpoint model": "own-1",
        }
        ui.change({"Backend": "dsh", "Model": "seeing/eye-1", **main, "Endpoint key": "own-key"})
        ui.send("Once more.", desk.shot)
        turn = next(one for one in endpoint.requests if one.body.get("tools"))
        assert TEXT in turn.data.decode() and turn.headers["Authorization"] == "Bearer own-key"
        asked = desk.vision.calls[-1]
        assert (asked.body["model"], asked.headers["authorization"]) == (
            "eye-1",
            "Bearer borrowed-key-9012",
        )


def test_dsh_boots_unconfigured_beside_a_rival(desk, version, tarball, browser):
    for name, content in RIVAL.items():
        desk.write(f"rival/{name}", content)
    desk.run("pnpm", "--dir", desk.home / "rival", "pack")
    rival = desk.home / "rival" / "rival-1.0.0.tgz"
    desk.run("dsh", "plugin", "--profile", "web", "add", rival, tarball)
    if version == "0.2":  # It would send its own log along, which names the image.
        no_log = [{"id": "session-log-deepseek", "config": {"enabled": False}}]
        desk.write("dsh/profiles/web/cordis.patch.yml", no_log)

    with web(desk, version, browser) as ui:
        # The default model of 0.2 can see, and that of 0.1 cannot.
        ui.change(
            {"Main model": "deepseek-official/deepseek-v4-pro" if version == "0.2" else "auto"}
        )
        desk.script(looks_closer("foveal_vision_analyze"))
        ui.send("What failed?", desk.shot)
        assert [turn.data.decode().count(f"| {TEXT}") for turn in desk.turns] == [1, 2]
        assert 'the tool "vision_analyze"' in ui.log.read_text()
        assert any('the key "foveal"' in warning for warning in ui.warnings)


@pytest.mark.parametrize("version", ["0.2"])
def test_dsh_headless_runs_the_packed_foveal_and_the_mcp_preset(desk, tarball):
    desk.run("dsh", "plugin", "--profile", "headless", "add", tarball)
    plugin = desk.home / "dsh/profiles/headless/node_modules/@foveal/dsh"
    seed_environment(plugin / "core")
    # By itself, since only this step may reach the package index.
    module = (plugin / "src" / "program.js").as_uri()
    find = f"import('{module}').then((one) => one.findFoveal({{ pythonBin: '' }}))"
    (desk.home / "bin" / "python3").symlink_to(os.path.realpath(sys.executable))
    desk.run("node", "-e", find, variables=with_package_index(desk.variables))
    assert (plugin / "core" / ".venv" / "bin" / "foveal").exists()
    desk.script(
        calls("vision_analyze", images=["shot.png"], mode="ocr", format="text"),
        calls("mcp__foveal__vision_translate", image=str(desk.shot)),
    )
    patches = [
        "--patch",
        desk.write("models.yml", models(desk)),
        "--patch",
        PLUGIN / "dsh-preset.yml",
    ]
    output = desk.run("dsh", "--profile", "headless", *patches, "What failed?")
    assert DONE in output and holds_nothing_private(output)
    assert [TEXT in result for result in desk.tool_results] == [True, True]
