"""Fetches npm packages into build/npm.

A package is unpacked without its dependencies. Browser bundles need none, and so an exact version
means the same files without a lock file.
"""

import json
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock

from corpus.errors import CorpusError

BUILD = Path(__file__).resolve().parent.parent / "build"
STORE = BUILD / "npm"


def folder(name: str, version: str) -> Path:
    return STORE / f"{name.replace('/', '+')}@{version}"


def install(packages: Mapping[str, str]) -> dict[str, Path]:
    """Fetch those of `packages` (name to exact version) that are missing. Returns their folders."""
    folders = {name: folder(name, version) for name, version in packages.items()}
    if not all(path.exists() for path in folders.values()):
        STORE.mkdir(parents=True, exist_ok=True)
        with FileLock(STORE / "lock"):
            missing = [f"{name}@{packages[name]}" for name in folders if not folders[name].exists()]
            if missing:
                _fetch(missing)
    return folders


def _fetch(specifiers: list[str]) -> None:
    npm = shutil.which("npm")
    if not npm:
        raise CorpusError("npm is not on PATH. Install Node.js 20 or newer.")
    with tempfile.TemporaryDirectory(dir=STORE) as scratch:
        command = [npm, "pack", "--json", "--ignore-scripts", *specifiers]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            raise CorpusError(f"npm could not fetch {', '.join(specifiers)}:\n{done.stderr}")
        for packed in json.loads(done.stdout):
            unpacked = Path(tempfile.mkdtemp(dir=scratch))
            with tarfile.open(Path(scratch, packed["filename"])) as archive:
                archive.extractall(unpacked, filter="data")
            # Moved last, so that an interrupted run leaves no half of a package.
            next(unpacked.iterdir()).rename(folder(packed["name"], packed["version"]))
