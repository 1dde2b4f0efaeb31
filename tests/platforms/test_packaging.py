"""What users install: the wheel, the git URL, the plugins' copies, and the dependencies' wheels."""

import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.bridges.program import ROOT, run
from tests.downloads import download, uv
from tests.platforms import main_job

pytestmark = pytest.mark.heavy

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
INTEL_MAC = "x86_64-apple-darwin"
# Those that the README names, and `scripts/environment.py` when pip fails.
SYSTEMS = {
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    INTEL_MAC: PYTHONS[:3],
}
OLDEST_MACOS = "14.0"
WITHOUT_NETWORK = ["unshare", "--map-root-user", "--net"]


def resolve(system, python):
    """Return what set-up would install there, as requirements. It fails if a wheel is missing."""
    return uv(
        *("pip", "compile", ROOT / "pyproject.toml", "--constraint", ROOT / "constraints.txt"),
        *("--python-platform", system, "--python-version", python, "--python", sys.executable),
        *("--only-binary=:all:", "--no-header", "--no-annotate"),
        MACOSX_DEPLOYMENT_TARGET=OLDEST_MACOS,
    )


def test_the_tested_versions_have_wheels_on_every_system():
    targets = [(system, python) for system, pythons in SYSTEMS.items() for python in pythons]
    with ThreadPoolExecutor(4) as pool:
        assert all("opencv" in pins for pins in pool.map(lambda pair: resolve(*pair), targets))


def test_the_wheel_and_the_plugins_hold_every_file_of_the_package(clone, wheel, tmp_path):
    source = ROOT / "src"
    files = [path for path in (source / "foveal").rglob("*") if "__pycache__" not in path.parts]
    names = {path.relative_to(source).as_posix() for path in files if path.is_file()}
    assert {".onnx", ".gz", ".txt", ".md", ".js"} <= {path.suffix for path in files}
    # Hermes' copy is a clone.
    assert not {name for name in names if not (clone / "src" / name).exists()}
    with zipfile.ZipFile(wheel) as archive:
        assert not names - set(archive.namelist())
    download("npm", "pack", "--pack-destination", tmp_path, clone / "adapters" / "dsh")
    with tarfile.open(next(tmp_path.glob("*.tgz"))) as archive:
        assert not names - {name.removeprefix("package/core/src/") for name in archive.getnames()}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_does_the_main_job_offline(origin, clone, wheel, tmp_path, monkeypatch):
    """The git URL gets the older libraries of an Intel Mac, so that those are tested too."""
    pins, target = ROOT / "constraints.txt", wheel
    if origin == "git":
        pins, target = tmp_path / "pins.txt", f"git+{clone.as_uri()}"
        pins.write_text(resolve(INTEL_MAC, "{}.{}".format(*sys.version_info)))
    prefix = tmp_path / "environment"
    uv("venv", "--python", sys.executable, prefix)
    uv("pip", "install", "--python", prefix, "--constraint", pins, target)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    main_job.draw(tmp_path)

    done = run([*WITHOUT_NETWORK, prefix / "bin" / "python", main_job.RUNNER, tmp_path])
    assert main_job.check(done).is_relative_to(prefix)
    done = run([*WITHOUT_NETWORK, prefix / "bin" / "foveal", "analyze", "terminal.png"])
    assert "| KeyError: 'qty'" in done.stdout
