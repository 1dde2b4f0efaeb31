"""Finds the Foveal program. Hermes pins its own packages, so the two share no environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_OWN_PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_HERMES_ONLY = ("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV")
STDERR_TAIL_LENGTH = 600


class PluginError(Exception):
    """A failure of the plugin. Its message is for the model, and names the cause and the remedy."""


def environment() -> dict[str, str]:
    """Return the variables for Foveal's process, without those of Hermes' Python."""
    return {name: value for name, value in os.environ.items() if name not in _HERMES_ONLY}


def find_foveal(show_progress: bool = False) -> list[str]:
    """Return the command that starts Foveal. If there is none, the plugin's own copy is set up."""
    if named := os.environ.get("FOVEAL_CLI"):
        if not (program := _find_program(named)):
            raise PluginError(
                f"FOVEAL_CLI names {named}, which is no program. Correct or unset it."
            )
        return [program]
    if not _OWN_PYTHON.exists() and (program := _find_program("foveal")):
        return [program]
    done = subprocess.run(
        [sys.executable, "-m", "scripts.set_up"],
        cwd=ROOT,
        env=environment(),
        stdin=subprocess.DEVNULL,
        stderr=None if show_progress else subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise PluginError(
            "Foveal could not be set up. Run `hermes foveal doctor` to try again, or install it "
            f"yourself and set FOVEAL_CLI. {(done.stderr or '')[-STDERR_TAIL_LENGTH:]}".strip()
        )
    return [str(_OWN_PYTHON), "-P", "-m", "foveal"]


def _find_program(name: str) -> str | None:
    """Return the program with this path, or with this name on PATH.

    Given a bare name on Windows, `shutil.which` would prefer a file in the working folder.
    """
    if Path(name).name == name:
        paths = [Path(folder, name) for folder in os.get_exec_path() if Path(folder).is_absolute()]
    else:
        paths = [Path(name).expanduser().absolute()]
    suffixes = (".exe", ".cmd", ".bat", "") if os.name == "nt" else ("",)
    found = (shutil.which(f"{path}{suffix}") for path in paths for suffix in suffixes)
    return next(filter(None, found), None)
