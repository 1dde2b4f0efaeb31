"""Finds the settings that Claude Code takes its environment variables from."""

import getpass
import os
import plistlib
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from foveal.bridges.hosts.editing import jsonc
from foveal.bridges.hosts.files import HostError, parse_settings, read_settings
from foveal.bridges.hosts.launch import Launch, table

Variables = dict[str, Any]

_PROJECT, _LOCAL = ".claude/settings.json", ".claude/settings.local.json"
_MANAGED_FOLDER = Path(
    {
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": "C:/Program Files/ClaudeCode",
    }.get(sys.platform, "/etc/claude-code")
)
_MANAGED_PREFERENCES = Path("/Library/Managed Preferences")
_PLIST = "com.anthropic.claudecode.plist"
_REGISTRY_KEY = r"SOFTWARE\Policies\ClaudeCode"
# The oldest release that is known to read the local settings at a repository's root.
_READS_THE_ROOT = (2, 1, 358)


def variables_in(path: Path) -> Variables:
    """Return the `env` table of a settings file."""
    return table(read_settings(path, jsonc.parse), "env")


def user_folder(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def reads_source(launch: Launch, name: str) -> bool:
    """Whether --setting-sources leaves the `user`, `project` or `local` settings in force."""
    sources = launch.option("--setting-sources")
    return sources is None or name in sources


def project_files(launch: Launch) -> tuple[list[Path], list[Path]]:
    """Return the project's files that Claude Code reads, weakest first, and those that it may."""
    here = Path.cwd()
    names = [
        name
        for source, name in (("project", _PROJECT), ("local", _LOCAL))
        if reads_source(launch, source)
    ]
    read = [here / name for name in names]
    if not (roots := _repository_roots()):
        return read, []
    checkout, main = roots
    if _LOCAL in names and main != here and _reads_root_settings(launch, main):
        read.append(main / _LOCAL)
    folders = [main, *(folder for folder in here.parents if folder.is_relative_to(checkout))]
    others = [folder / name for folder in folders for name in names]
    known = {*read, user_folder(launch.environment) / "settings.json"}
    return read, [path for path in others if path not in known]


def policies(launch: Launch) -> Iterator[tuple[object, Variables]]:
    """Yield each source of managed settings, with its variables. They outrank `--settings`."""
    drop_ins = sorted((_MANAGED_FOLDER / "managed-settings.d").glob("[!.]*.json"))
    from_server = user_folder(launch.environment) / "remote-settings.json"
    for path in (_MANAGED_FOLDER / "managed-settings.json", *drop_ins, from_server):
        yield path, variables_in(path)
    if _MANAGED_PREFERENCES.is_dir():
        for folder in (_MANAGED_PREFERENCES, _MANAGED_PREFERENCES / getpass.getuser()):
            yield folder / _PLIST, table(_read_plist(folder / _PLIST), "env")
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            name, text = f"The registry key {_REGISTRY_KEY}", ""
            with suppress(FileNotFoundError), winreg.OpenKey(hive, _REGISTRY_KEY) as key:
                text = winreg.QueryValueEx(key, "Settings")[0]
            yield name, table(parse_settings(text, jsonc.parse, name), "env")


def _read_plist(path: Path) -> object:
    try:
        return plistlib.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise HostError(f"{path} cannot be read: {error}. Ask your administrator.") from error


def _repository_roots() -> tuple[Path, Path] | None:
    """Return the top of this checkout, and of the main one if this is a linked worktree."""
    here = Path.cwd()
    top = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), None)
    if top is None:
        return None
    with suppress(OSError, subprocess.SubprocessError):
        asked = ["git", "rev-parse", "--git-common-dir"]
        common = Path(
            os.fsdecode(subprocess.check_output(asked, stderr=subprocess.DEVNULL).strip())
        )
        if common.name == ".git":
            return top, common.resolve().parent
    return top, top


def _reads_root_settings(launch: Launch, root: Path) -> bool:
    """Whether Claude Code is sure to read the local settings at `root` from a folder below it."""
    if sys.platform == "win32" or root == Path.home().resolve() or not (root / _LOCAL).is_file():
        return False
    if any((root / name).stat().st_uid != os.geteuid() for name in ("", ".git", ".claude")):
        return False
    version = re.search(r"(\d+)\.(\d+)\.(\d+)", launch.ask("--version"))
    return version is not None and tuple(map(int, version.groups())) >= _READS_THE_ROOT
