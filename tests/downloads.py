"""Large things that heavy tests fetch once and keep in build/."""

import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

DOWNLOADS = Path(__file__).resolve().parent.parent / "build" / "downloads"
# Taken on import, before each test is given a home and variables of its own.
REAL_ENVIRONMENT = dict(os.environ)
_LONGEST_DOWNLOAD_SECONDS = 600


def _one_at_a_time(fetch):
    """Tests run in several processes, and two may want the same package."""

    @functools.wraps(fetch)
    def locked(package, *rest):
        with FileLock(f"{_folder(package)}.lock"):
            return fetch(package, *rest)

    return locked


@_one_at_a_time
def conda_program(package, program):
    """The path of `program`, from the conda-forge `package` (a name, with a version if need be)."""
    prefix = _folder(package)
    path = prefix / "bin" / program
    if not path.exists():
        if not shutil.which("micromamba"):
            pytest.fail(f"This test installs {package} with micromamba. Install micromamba first.")
        command = ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", package]
        download(*command)
    return path


@_one_at_a_time
def npm_package(package, pattern):
    """Install scripts do not run, so `pattern` finds the program in its platform's package."""
    prefix = _folder(package)
    if not (prefix / "package-lock.json").exists():
        npm = shutil.which("npm") or pytest.fail("This test needs Node.js 20 or newer, with npm.")
        prefix.mkdir(parents=True, exist_ok=True)
        flags = ["--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund"]
        download(npm, "install", *flags, package)
    return min((prefix / "node_modules").glob(pattern), key=lambda path: len(str(path)))


@_one_at_a_time
def pypi_program(package, program):
    """The path of `program`, in an environment that holds only `package` and what it needs."""
    prefix = _folder(package)
    path = prefix / "bin" / program
    if not path.exists():
        uv("venv", "--clear", "--python", sys.executable, prefix)
        uv("pip", "install", "--python", prefix, package)
    return path


def uv(*words, **variables):
    return download(conda_program("uv", "uv"), *words, **variables)


def download(*command, **variables):
    """Run a package manager with this machine's own index and cache, and return its output."""
    done = subprocess.run(
        command,
        env=REAL_ENVIRONMENT | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=_LONGEST_DOWNLOAD_SECONDS,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def _folder(package):
    return DOWNLOADS / re.sub(r"\W+", "-", package).strip("-")
