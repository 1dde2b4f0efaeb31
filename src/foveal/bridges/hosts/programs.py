"""Finds the command that starts an agent."""

import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from foveal.bridges.hosts.files import HostError

_BATCH_SUFFIXES = (".cmd", ".bat")
_WINDOWS_SUFFIXES = (".com", ".exe", *_BATCH_SUFFIXES)
# The line with which a shim of npm, pnpm or Yarn hands over to the real program.
_SHIM_TARGET = re.compile(r'"%(?:dp0%|~dp0)\\?([^"%]+)"\s+%\*')
_SPECIAL_TO_CMD = re.compile(r'["%!^&|<>\r\n]')


class NoSuchProgramError(HostError):
    status = 127


class CannotStartError(HostError):
    status = 126


def find_program(
    name: str, environment: Mapping[str, str], windows: bool = sys.platform == "win32"
) -> list[str]:
    """Return the command for a program's name, past any npm shim on Windows."""
    search_path = environment.get("PATH", "")
    if windows:
        found = _on_windows_path(name, search_path)
    else:
        found = shutil.which(name, path=search_path)
        if not found and "/" in name and Path(name).exists():
            found = name  # Starting it gives the real cause.
    if not found:
        raise NoSuchProgramError(f"There is no program {name}. Install it, or give its full path.")
    program = Path(found).absolute()
    if windows and program.suffix.lower() in _BATCH_SUFFIXES:
        return _behind_shim(program, search_path) or [str(program)]
    return [str(program)]


def check_arguments(program: Sequence[str], arguments: Sequence[str]) -> None:
    """Refuse arguments that cmd.exe would interpret, if the program is a batch file."""
    is_batch = program[0].lower().endswith(_BATCH_SUFFIXES)
    if is_batch and (special := _SPECIAL_TO_CMD.search(" ".join(arguments))):
        raise CannotStartError(
            f"{program[0]} is a batch file, which cannot safely be given {special[0]!r}. "
            "Give the path of the program that it starts."
        )


def _on_windows_path(name: str, search_path: str) -> str | None:
    """Find a program on a Windows PATH.

    It skips the shell script without an extension that npm puts beside its .cmd file.
    """
    suffixes = ("",) if name.lower().endswith(_WINDOWS_SUFFIXES) else _WINDOWS_SUFFIXES
    folders = ["."] if Path(name).name != name else filter(None, search_path.split(";"))
    paths = (Path(folder.strip('"'), name + suffix) for folder in folders for suffix in suffixes)
    return next((str(path) for path in paths if path.is_file()), None)


def _behind_shim(shim: Path, search_path: str) -> list[str] | None:
    text = shim.read_text(errors="replace")
    found = _SHIM_TARGET.search(text)
    if not found or not (target := shim.parent / found[1].replace("\\", "/")).is_file():
        return None
    if target.suffix.lower() == ".exe":
        return [str(target)]
    node = "node.exe" in text and _on_windows_path("node.exe", f"{shim.parent};{search_path}")
    return [node, str(target)] if node else None
