"""Python for Windows with Foveal's dependencies, under Wine. Both are kept in build/downloads."""

import hashlib
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

from tests.bridges.program import ROOT
from tests.downloads import DOWNLOADS, download, uv

# Hermes installs this one. Later ones also call a function of WMI that Wine 8 lacks.
VERSION = "3.11"
_FOLDER = DOWNLOADS.resolve() / "wine"
_PREFIX, _PYTHON = _FOLDER / "prefix", _FOLDER / "python"
_FOR_TESTS = ("filelock", "hypothesis", "matplotlib", "pip", "pytest")
_LINKER = "x86_64-w64-mingw32-ld"
# Rust asks this library for random numbers, and Wine 8 has only the older RtlGenRandom.
_RANDOM_LIBRARY = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# Microsoft's C library in place of Wine's. The rest are off: the installers and the debugger would
# wait for a click, and the desktop would keep open the pipes of the process that needed it first.
_OVERRIDES = "ucrtbase=n,b;mscoree,mshtml,winedbg.exe,explorer.exe,winemenubuilder.exe="
_SECONDS, _IDLE_SECONDS = 120, 60


@contextmanager
def windows():
    """Set all up if need be, and at the end stop every process of this prefix."""
    if not (shutil.which("wine") and shutil.which(_LINKER)):
        pytest.fail("This test needs: apt install wine wine64 binutils-mingw-w64-x86-64")
    stamp = _FOLDER / "stamp"
    sources = (ROOT / "pyproject.toml", ROOT / "constraints.txt", Path(__file__))
    wanted = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
    with FileLock(f"{_FOLDER}.lock"):
        try:
            if not stamp.exists():
                _install_python()
            if not stamp.exists() or stamp.read_text() != wanted:
                _install_packages()
                stamp.write_text(wanted)
            _PREFIX.mkdir(exist_ok=True)
            _run("wineserver", f"--persistent={_IDLE_SECONDS}")
            _run("wine", "winecfg", "-v", "win10")
            yield
        finally:
            subprocess.run(["wineserver", "--kill"], env=_environment(), timeout=_SECONDS)


def python(*arguments, seconds=_SECONDS, **variables):
    """Run python.exe in the checkout, and return its output."""
    try:
        output = subprocess.check_output(
            ["wine", _PYTHON / "python.exe", *arguments],
            cwd=ROOT,
            env=_environment() | variables,
            input=b"",
            stderr=subprocess.STDOUT,
            timeout=seconds,
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        pytest.fail(f"{error}\n{(error.output or b'').decode(errors='replace')}", pytrace=False)
    return output.decode(errors="replace")


@contextmanager
def shared(folder):
    """Yield a network path that Wine resolves to `folder`, with no network."""
    link = _PREFIX / "dosdevices" / "unc" / "localhost" / "share"
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(folder)
    try:
        yield r"\\localhost\share"
    finally:
        link.unlink()


def _install_python():
    shutil.rmtree(_FOLDER, ignore_errors=True)
    place = ["--platform", "win-64", "--prefix", _PYTHON, "--channel", "conda-forge"]
    download("micromamba", "create", "-qy", *place, f"python={VERSION}")
    # conda's pip, laid out for Linux. To Windows it has the same name as Lib.
    shutil.rmtree(_PYTHON / "lib", ignore_errors=True)
    (exports := _FOLDER / "random.def").write_text(_RANDOM_LIBRARY)
    _run(_LINKER, "--shared", "--entry=0", exports, "-o", _PYTHON / "bcryptprimitives.dll")


def _install_packages():
    uv(
        *("pip", "install", "--target", _PYTHON / "Lib" / "site-packages", "--only-binary=:all:"),
        *("--python-platform", "windows", "--python-version", VERSION),
        *("-r", ROOT / "pyproject.toml", "-c", ROOT / "constraints.txt", *_FOR_TESTS),
    )


def _environment():
    folders = (_PYTHON, _PYTHON / "Library" / "bin", _PYTHON / "Scripts")
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(_FOLDER),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(_PREFIX),
        "WINEPATH": ";".join(f"Z:{folder}".replace("/", "\\") for folder in folders),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": _OVERRIDES,
    }


def _run(*command):
    """Run without pipes, which Wine's services would inherit and keep open."""
    silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.run(command, env=_environment(), timeout=_SECONDS, check=True, **silent)
