"""Large things that heavy tests fetch once and keep in build/."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

DOWNLOADS = Path(__file__).resolve().parent.parent / "build" / "downloads"
# Taken on import, before each test is given a home and variables of its own.
REAL_ENVIRONMENT = dict(os.environ)


def conda_program(package, program):
    """The path of `program`, from the conda-forge `package` (a name, with a version if need be)."""
    prefix = DOWNLOADS / re.sub(r"\W+", "-", package).strip("-")
    path = prefix / "bin" / program
    if not path.exists():
        if not shutil.which("micromamba"):
            pytest.fail(f"This test installs {package} with micromamba. Install micromamba first.")
        command = ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", package]
        subprocess.run(command, env=REAL_ENVIRONMENT, check=True)
    return path
