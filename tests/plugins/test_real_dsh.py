"""The real dsh in both versions, in a scratch home and against a provider that rejects images."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml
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
from tests.scripted import HANG, SEEN, fails

pytestmark = [pytest.mark.heavy, pytest.mark.hosts]
PLUGIN = ROOT / "adapters" / "dsh"
WAITS_FOR_A_FILE = "import os, time\nwhile not os.path.exists('done'): time.sleep(0.1)"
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
    runtime = desk.home / "dsh/foveal/runtime" / (plugin / "core" / "build-id").read_text()
    shutil.copytree(plugin / "core", runtime)
    seed_environment(runtime)
    # By itself, since only this step may reach the package index.
    module = (plugin / "src" / "program.js").as_uri()
    find = f"import('{module}').then((one) => one.findFoveal({{ pythonBin: '' }}, String, Object))"
    (desk.home / "bin" / "python3").symlink_to(os.path.realpath(sys.executable))
    desk.run("node", "-e", find, variables=with_package_index(desk.variables))
    assert (runtime / ".venv" / "bin" / "foveal").exists() and not (plugin / "core/.venv").exists()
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


def first_message(turn):
    return next(one for one in turn.body["messages"] if "[Image attachment" in str(one))


def test_dsh_keeps_the_text_through_faults_restarts_and_removal(desk, version, tarball, browser):
    desk.run("dsh", "plugin", "--profile", "web", "add", tarball)
    patch = desk.write("dsh/profiles/web/cordis.patch.yml", models(desk))
    desk.script()
    with web(desk, version, browser) as ui:
        ui.send("No image here.")
        vision = {"Backend": "openai-compatible", "Model": "m", "URL": desk.vision.url, "Key": "k"}
        ui.change(vision)
        with ui.settings() as form:
            form.get_by_text("Advanced").click()
            form.get_by_label("Paste timeout (ms)").fill("2000")
            form.get_by_role("button", name="Save").click()
            expect(form.locator("footer p")).to_have_text("Saved.")
        for fault, advice in [
            (fails(401, "No such key."), 'Set "Key" in Settings > Foveal'),
            (fails(429, "Slow down.", {"retry-after": "60"}), "pause of 60 seconds"),
            (HANG, 'Raise "Paste timeout" in Settings > Foveal'),
        ]:
            desk.vision.script = [fault]
            ui.send("What failed?", desk.shot)
            sent = str(first_message(desk.turns[-1]))
            assert TEXT in sent and advice in sent and "FOVEAL_" not in sent
        failed = first_message(desk.turns[-1])
        ui.change({"Backend": "dsh", "Model": "seeing/eye-1"})

    # The borrowed model is deleted, and Foveal's store with it.
    rows = yaml.safe_load(patch.read_text())
    del next(row for row in rows if row["id"] == "llm-pi-ai")["config"]["providers"]["seeing"]
    patch.write_text(json.dumps(rows))
    shutil.rmtree(desk.home / "cache")
    with web(desk, version, browser) as ui:
        ui.open(0)
        ui.reply("And this one?", desk.shot)
        assert first_message(desk.turns[-1]) == failed
        pasted = str([one for one in desk.turns[-1].body["messages"] if "And this" in str(one)])
        assert TEXT in pasted and "Choose another vision model" in pasted

    desk.run("dsh", "plugin", "--profile", "web", "remove", "@foveal/dsh")
    with web(desk, version, browser) as ui:
        # dsh 0.1 itself refuses a text-only model any conversation that holds an image.
        ui.open(0 if version == "0.2" else 3)
        ui.reply("Are you still there?")


def test_a_conversation_on_a_route_of_release_0_2_0_leaves_it(desk, version, tarball, browser):
    desk.run("dsh", "plugin", "--profile", "web", "add", tarball)
    providers, default = models(desk)
    old_default = {**default, "config": {"provider": "foveal-plain", "model": "text-1"}}
    desk.write("dsh/profiles/web/cordis.patch.yml", [providers, old_default])
    desk.script()
    with web(desk, version, browser) as ui:
        expect(ui.page.get_by_role("treeitem", name="New Session", selected=True)).to_be_visible()
        ui.reply("Hello.")
    desk.run("dsh", "plugin", "--profile", "web", "remove", "@foveal/dsh")
    desk.write("dsh/profiles/web/cordis.patch.yml", [providers, default])
    with web(desk, version, browser) as ui:
        ui.open(0)
        ui.reply("Are you still there?")


@pytest.mark.parametrize("version", ["0.2"])
def test_the_settings_page_saves_only_what_changed(desk, version, tarball, browser):
    desk.run("dsh", "plugin", "--profile", "web", "add", tarball)
    desk.write("dsh/profiles/web/cordis.patch.yml", models(desk))
    desk.script()
    with web(desk, version, browser) as ui, Provider() as endpoint:
        own = {"Main model": "custom", "Endpoint URL": f"{endpoint.url}/v1"}
        vision = {"Backend": "openai-compatible", "Model": "m", "URL": desk.vision.url, "Key": "k"}
        ui.change({**vision, **own, "Endpoint model": "own-1"})
        ui.send("Hello.")
        with ui.settings() as stale:
            ui.second_tab().change({"Backend": "local", "Endpoint model": "own-2"})
            stale.get_by_label("Model", exact=True).fill("unsaved")
            for backend in ("local", "openai-compatible"):
                stale.get_by_label("Backend").select_option(backend)
            stale.get_by_role("button", name="Forget the key").click()
            expect(stale.locator("footer p")).to_have_text("The key is gone.")
            expect(stale.get_by_label("Model", exact=True)).to_have_value("unsaved")
            stale.get_by_role("button", name="Save").click()
            expect(stale.locator("footer p")).to_contain_text("changed in another window")
            stale.get_by_label("Model", exact=True).fill("m")
            stale.get_by_label("OCR").select_option("ppocr")
            stale.get_by_role("button", name="Save").click()
            expect(stale.locator("footer p")).to_have_text("Saved.")
            expect(stale.get_by_label("Backend")).to_have_value("local")
        ui.reply("What failed?", desk.shot)
        assert endpoint.requests[-1].body["model"] == "own-1" and not desk.vision.calls


@pytest.mark.parametrize("version", ["0.2"])
def test_an_update_takes_and_asks_for_a_restart(desk, version, browser, tmp_path):
    clone = tmp_path / "clone"
    skipped = shutil.ignore_patterns(".*", "build", "node_modules", "core", "tests", "docs")
    shutil.copytree(ROOT, clone, ignore=skipped)
    (desk.home / "bin" / "npm").symlink_to(programs(version)[1].with_name("npm"))
    install = ["node", clone / "adapters/dsh/install.js", "web"]
    desk.run(*install)
    desk.write("dsh/profiles/web/cordis.patch.yml", models(desk))
    desk.script()
    # A set-up that lasts until the test lets it end.
    slow = desk.write("checkout/scripts/set_up.py", WAITS_FOR_A_FILE).parents[1]
    (slow / ".venv/bin").mkdir(parents=True)
    desk.write("checkout/.venv/bin/python", f'#!/bin/sh\nexec {sys.executable} "$@"').chmod(0o755)
    (desk.home / "bin" / "python3").symlink_to(os.path.realpath(sys.executable))
    desk.variables["FOVEAL_CLI"] = str(slow / "cli.py")
    with web(desk, version, browser) as ui:
        notice = ui.page.get_by_role("status").filter(has_text="Foveal")
        expect(notice).to_contain_text("installing itself")
        (slow / "done").touch()
        expect(notice).to_have_count(0)
        with (clone / "adapters/dsh/src/guard.js").open("a") as source:
            source.write("// Changed.\n")
        assert "restart it" in desk.run(*install)
        expect(notice).to_contain_text("Restart dsh")
        ui.send("What failed?", desk.shot)
        assert TEXT in desk.turns[-1].data.decode()
    installed = desk.home / "dsh/profiles/web/node_modules/@foveal/dsh/src/guard.js"
    assert installed.read_text().endswith("// Changed.\n")
