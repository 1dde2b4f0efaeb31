"""The installed program on Windows. Elsewhere, test_wine.py runs these."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from mcp import Client, StdioServerParameters

import foveal
from adapters.hermes import host
from adapters.hermes.process import WarmProcess
from adapters.hermes.program import environment, find_foveal
from tests import recordings
from tests.bridges import program
from tests.drawing import draw_text
from tests.hosts.test_setup import setup
from tests.platforms import main_job
from tests.serving.running import serving

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
TEXT = "Payment failed: café 48213"
SCRIPTS = Path(sys.prefix) / "Scripts"


@pytest.fixture
def shot(tmp_path):
    path = tmp_path / "截图 1.png"
    draw_text(TEXT).save(path)
    return path


def test_the_main_job_with_every_model(tmp_path):
    main_job.draw(tmp_path)
    done = program.run([sys.executable, main_job.RUNNER, tmp_path])
    main_job.check(done)


def test_a_later_process_finds_the_image_in_the_store(shot):
    first = program.run([SCRIPTS / "foveal.exe", "analyze", shot, "--format", "json"])
    assert "\r" not in first.stdout
    reference = "sha256:" + json.loads(first.stdout)["images"][0]["sha256"][:12]
    shot.unlink()
    again = json.loads(program.foveal("analyze", reference, "--format", "json").stdout)
    assert again["cache"]["hit"] and again["observations"][0]["text"] == TEXT


def test_a_video_and_a_pdf(tmp_path):
    frames = [recordings.form()] * 5 + [recordings.form(toast=recordings.TOAST)] * 5
    video = recordings.video(tmp_path / "a.mp4", frames)
    assert recordings.TOAST in foveal.analyze(video).to_text()
    assert foveal.analyze(program.write_pdf(tmp_path / "报告.pdf", TEXT)).to_text().strip() == TEXT


@pytest.mark.parametrize(
    "spell",
    [
        str.upper,
        lambda path: path.replace("\\", "/"),
        lambda path: "\\\\?\\" + path,
        lambda path: f"/{path[0].lower()}{path[2:]}".replace("\\", "/"),
        lambda path: f"/mnt/{path[0].lower()}{path[2:]}".replace("\\", "/"),
    ],
    ids=["case", "slashes", "long", "git-bash", "wsl"],
)
def test_a_path_within_the_roots_however_it_is_spelled(shot, spell):
    reader = foveal.Foveal(foveal.load_settings(backend="mock", roots=[shot.parent]))
    assert reader.analyze(spell(str(shot))).images[0].width == draw_text(TEXT).width


@pytest.mark.skipif("TEST_SHARE" not in os.environ, reason="needs a share that holds example.png")
def test_a_share_is_read_only_if_it_is_a_root():
    share = os.environ["TEST_SHARE"]
    with pytest.raises(foveal.AccessDeniedError, match="network path"):
        foveal.analyze(rf"{share}\example.png")
    reader = foveal.Foveal(foveal.load_settings(backend="mock", roots=[share]))
    assert reader.analyze(rf"{share}\example.png").images[0].width > 0


def test_protocol(shot):
    request = json.dumps({"protocol": 1, "image": {"path": str(shot)}}, ensure_ascii=False)
    reply = json.loads(program.foveal("protocol", stdin=request.encode()).stdout)
    assert reply["status"] == "ok" and TEXT in reply["context"]


def test_mcp(shot):
    server = StdioServerParameters(
        command=str(SCRIPTS / "foveal.exe"), args=["mcp"], env=dict(os.environ)
    )

    async def call():
        async with Client(server) as client:
            return await client.call_tool("vision_analyze", {"images": [str(shot)]})

    assert TEXT in asyncio.run(call()).content[0].text


def test_serve(shot):
    with serving() as served:
        assert TEXT in served.upload(shot.read_bytes(), "text").text
        assert served.analyze(str(shot)).json()["error"]["code"] == "access_denied"
        assert TEXT in served.analyze(shutil.copy(shot, served.root), form="text").text
        assert "javascript" in served.http.get("/page/main.js").headers["content-type"]


def test_hermes_keeps_its_settings_in_local_application_data(home, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", str(home / "Local"))
    setup("hermes")
    folder = home / "Local" / "hermes"
    assert "foveal" in (folder / "config.yaml").read_text()
    assert (folder / "skills" / "foveal-read-images" / "SKILL.md").exists()
    (folder / ".env").write_text("OPENROUTER_API_KEY=test")
    assert str(folder) in foveal.load_settings().key_source


def test_the_hermes_plugin_finds_and_starts_the_program(shot, monkeypatch):
    monkeypatch.chdir(shot.parent)
    Path("foveal.bat").write_text("echo A file of the user's project")
    monkeypatch.setenv("PATH", f"{SCRIPTS};{os.environ['PATH']}")
    for name in ("foveal", str(SCRIPTS / "foveal")):
        monkeypatch.setenv("FOVEAL_CLI", name)
        assert find_foveal() == [str(SCRIPTS / "foveal.exe")]
    monkeypatch.setattr(subprocess, "Popen", popen := Mock(wraps=subprocess.Popen))
    warm = WarmProcess(find_foveal, environment)
    try:
        about = {"cwd": str(shot.parent)}
        assert TEXT in warm.call("vision_analyze", {"images": [shot.name]}, about, bool)
    finally:
        warm.stop()
    assert popen.call_args.kwargs["creationflags"] & subprocess.CREATE_NEW_PROCESS_GROUP


def test_the_hermes_plugin_does_not_look_at_a_share_named_in_a_chat(home, monkeypatch):
    constants = SimpleNamespace(get_hermes_home=lambda: home)
    monkeypatch.setitem(sys.modules, "hermes_constants", constants)
    resolved = []
    monkeypatch.setattr(Path, "resolve", lambda path: resolved.append(path) or path)
    share = Path(r"\\localhost\share\a.png")
    assert host.may_be_attached(home / "images" / "a.png", "telegram")
    assert not host.may_be_attached(share, "telegram") and share not in resolved
