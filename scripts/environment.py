"""The checkout's `.venv`, made and kept current with nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_OLDEST_PYTHON = (3, 11)
_NO_WHEEL = (
    "Set-up compiles nothing. If the network works and pip found no matching distribution, use a "
    "Python that has wheels: 3.11 to 3.14 on Linux with glibc 2.28, macOS 14 (up to 3.13 on Intel) "
    "or Windows (the x64 build, on ARM too). On any other system, use the Dockerfile."
)


def prepare(*, dev: bool = False) -> None:
    """Install Foveal into `.venv`, unless it is there and its requirements have not changed."""
    stamp = VENV / ("foveal-dev.stamp" if dev else "foveal.stamp")
    wanted = _fingerprint()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up {VENV}. This happens once, and takes a minute or two.", file=sys.stderr)
    is_new = not _has_pip()
    if is_new:
        _create()
    if not _install(".[dev]" if dev else "."):
        if is_new:  # The next try may be with another Python.
            for program in PYTHON.parent.glob("python*"):
                program.unlink()
        system = f"Python {sys.version.split()[0]}, {sysconfig.get_platform()}"
        sys.exit(f"pip could not install Foveal ({system}), and says why above. {_NO_WHEEL}")
    for done in {stamp, VENV / "foveal.stamp"}:
        done.write_text(wanted)


def hand_over(*arguments: str) -> NoReturn:
    """Become `.venv`'s Python, so that signals and the exit code are its own."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # On Windows, exec returns to the shell at once and loses the exit code.
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


def _fingerprint() -> str:
    # The path counts too: a checkout that was moved leaves the install pointing at its old place.
    files = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"".join([os.fsencode(ROOT), *files])).hexdigest()


def _has_pip() -> bool:
    return PYTHON.exists() and _succeeds(str(PYTHON), "-m", "pip", "--version", quiet=True)


def _create() -> None:
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit(f"Foveal needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    # Links to a Python that has since been removed would stay as they are.
    for link in PYTHON.parent.glob("python*"):
        if not link.exists():
            link.unlink()
    if not _succeeds(sys.executable, "-m", "venv", str(VENV)):
        sys.exit(f"Could not create {VENV}. On Debian and Ubuntu, run: apt install python3-venv")


def _install(target: str) -> bool:
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--quiet"]
    # Where a wheel is missing, pip would otherwise start compiling OpenCV without a word.
    pip += ["--only-binary", ":all:", "--editable", target]
    if _succeeds(*pip, "--constraint", "constraints.txt"):
        return True
    print("The tested versions did not install. Trying others that fit.", file=sys.stderr)
    return _succeeds(*pip)


def _succeeds(*command: str, quiet: bool = False) -> bool:
    # Standard input and output belong to the command that the user asked for.
    log = subprocess.DEVNULL if quiet else sys.stderr
    done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    return done.returncode == 0
