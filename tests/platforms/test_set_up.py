"""Set-up with the real pip, in a small checkout whose OpenCV comes only as source."""

import shutil
import sys
import tarfile

from scripts.environment import PYTHON
from tests.bridges.program import ROOT, run

BUILD_SYSTEM = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
CHECKOUT_BACKEND = """
from pathlib import Path

build_editable = None

def prepare_metadata_for_build_editable(folder, config_settings=None):
    Path(folder, "foveal-1.dist-info").mkdir()
    fields = "Metadata-Version: 2.1\\nName: foveal\\nVersion: 1\\n"
    fields += "Requires-Dist: opencv-python-headless"
    Path(folder, "foveal-1.dist-info", "METADATA").write_text(fields)
    return "foveal-1.dist-info"
"""


def write_project(folder, backend):
    folder.mkdir()
    (folder / "pyproject.toml").write_text(BUILD_SYSTEM)
    (folder / "backend.py").write_text(backend)
    return folder


def test_without_a_wheel_nothing_is_compiled_and_the_remedy_is_named(tmp_path, monkeypatch):
    started = tmp_path / "the build started"
    source = write_project(tmp_path / "opencv", f"open({str(started)!r}, 'w')")
    with tarfile.open(tmp_path / "opencv_python_headless-5.0.tar.gz", "w:gz") as archive:
        archive.add(source, "opencv_python_headless-5.0")
    checkout = write_project(tmp_path / "checkout", CHECKOUT_BACKEND)
    shutil.copytree(ROOT / "scripts", checkout / "scripts")
    (checkout / "constraints.txt").touch()
    monkeypatch.chdir(checkout)

    index = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    done = run([sys.executable, "-m", "scripts.set_up"], **index)
    assert "No matching distribution found for opencv-python-headless" in done.stderr
    assert done.returncode == 1 and not started.exists()
    assert "use a Python that has wheels" in done.stderr
    assert not (checkout / PYTHON.relative_to(ROOT)).exists(), "It would hold on to this Python."
