"""The real extra and weights, in an environment of their own so that `.venv` has neither."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.bridges.program import ROOT, run
from tests.downloads import DOWNLOADS, REAL_ENVIRONMENT
from tests.drawing import draw_terminal
from tests.photos.pictures import PORTRAIT

pytestmark = pytest.mark.heavy
FOLDER = DOWNLOADS / "photos"


@pytest.fixture(scope="module")
def python():
    """It borrows what `.venv` has, so that only the extra is installed."""
    venv.create(FOLDER / "env")
    layout = sysconfig.get_paths("venv", {"base": FOLDER / "env", "platbase": FOLDER / "env"})
    borrowed = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    Path(layout["purelib"], "borrowed.pth").write_text(borrowed)
    program = Path(layout["scripts"], "python")
    install = [sys.executable, "-m", "pip", "--python", program, "install", "-q", "--no-compile"]
    install += ["--constraint", "constraints.txt", "--editable", ".[photos]"]
    subprocess.run(install, cwd=ROOT, env=REAL_ENVIRONMENT, check=True)
    return program


def in_python(python, *arguments, **variables):
    settings = {"FOVEAL_PHOTOS": "auto", "FOVEAL_PHOTOS_DIR": str(FOLDER / "models"), **variables}
    done = run([python, *arguments], **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def analyze(python, **variables):
    arguments = ["-m", "foveal", "analyze", PORTRAIT, "--format", "json"]
    return json.loads(in_python(python, *arguments, **variables))


def test_a_portrait_offline_then_online_then_from_the_store(python, home):
    offline = analyze(python, HF_HUB_OFFLINE="1", FOVEAL_PHOTOS_DIR=str(home / "empty"))
    assert "could not be downloaded" in " ".join(offline["uncertainties"])

    evidence = analyze(python, FOVEAL_TIMEOUT="3000")
    found = {one["text"]: one for one in evidence["observations"] if one["kind"] == "object"}
    assert {"person", "tie"} <= set(found), evidence["uncertainties"]
    assert {one["source"] for one in found.values()} == {"detector"}
    inside = {"subject": found["tie"]["id"], "predicate": "inside", "object": found["person"]["id"]}
    assert inside in evidence["relations"]
    (caption,) = (one for one in evidence["observations"] if one["kind"] == "caption")
    assert (caption["source"], caption["confidence"], caption.get("box")) == ("vlm", "low", None)
    assert any(word in caption["text"] for word in ("person", "woman", "uniform", "cap"))

    assert analyze(python)["cache"]["hit"]


def test_a_screenshot_does_not_load_torch(python, tmp_path):
    draw_terminal("$ make\nall 12 tests passed\n" * 3).save(tmp_path / "shot.png")
    script = "import sys, foveal; foveal.analyze(sys.argv[1]); print('torch' in sys.modules)"
    assert in_python(python, "-c", script, tmp_path / "shot.png") == "False\n"
