"""Claude Code."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from foveal.bridges.hosts.editing import jsonc
from foveal.bridges.hosts.files import HostError, parse_settings, read_settings
from foveal.bridges.hosts.launch import MCP_NAME, MCP_SERVER, Launch, merged, table
from foveal.bridges.hosts.registration import Registration
from foveal.settings.services import origin

_BASE_URL = "ANTHROPIC_BASE_URL"
_ANTHROPIC = "https://api.anthropic.com"
_CLOUDS = ("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY")
_MANAGED_FOLDERS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}
_SERVER = {"type": "stdio", **MCP_SERVER}


def registration(environment: Mapping[str, str]) -> Registration:
    return Registration(_state_file(environment), jsonc, "mcpServers", _SERVER)


def wire(launch: Launch) -> None:
    """Settings files outrank the environment in Claude Code, and `--settings` outranks them."""
    own = _take_settings_option(launch)
    url = launch.route(launch.upstream or _provider(launch, own), ())
    launch.environment[_BASE_URL] = url
    settings = launch.write("settings.json", json.dumps(merged(own, {"env": {_BASE_URL: url}})))
    servers = launch.write("mcp.json", json.dumps({"mcpServers": {MCP_NAME: _SERVER}}))
    # Without the "=", --mcp-config would take the user's prompt for a second file.
    launch.arguments[:0] = [f"--settings={settings}", f"--mcp-config={servers}"]


def _take_settings_option(launch: Launch) -> dict[str, Any]:
    given = launch.option("--settings")
    for _, words in reversed(list(launch.options("--settings"))):
        del launch.arguments[words]
    if given is None or given.lstrip().startswith("{"):
        return parse_settings(given or "", jsonc.parse, "--settings")
    if not Path(given).is_file():
        raise HostError(f"There is no settings file {given}. Check the path after --settings.")
    return read_settings(Path(given), jsonc.parse)


def _provider(launch: Launch, own: dict[str, Any]) -> str:
    def variables_in(path: Path) -> dict[str, Any]:
        return table(read_settings(path, jsonc.parse), "env")

    state = read_settings(_state_file(launch.environment), jsonc.parse)
    home = Path(launch.environment.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    managed = Path(_MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code"), "managed-settings.json")
    if _BASE_URL in variables_in(managed):
        raise HostError(
            f"{managed} fixes {_BASE_URL}, so no proxy can be put in. Use `foveal setup claude`."
        )
    files = {
        "user": home / "settings.json",
        "project": Path(".claude/settings.json"),
        "local": Path(".claude/settings.local.json"),
    }
    sources = launch.option("--setting-sources")
    layers = {
        name: variables_in(path)
        for name, path in files.items()
        if sources is None or name in sources
    }
    base = launch.environment | table(state, "env")
    users = merged(base, layers.get("user", {}), table(own, "env"))
    variables = merged(base, *layers.values(), table(own, "env"))
    for cloud in _CLOUDS:
        if str(variables.get(cloud, "")).lower() in ("1", "true", "yes", "on"):
            raise HostError(f"The proxy cannot relay {cloud}. Use `foveal setup claude` instead.")
    url = str(variables.get(_BASE_URL) or _ANTHROPIC)
    if url != (users.get(_BASE_URL) or _ANTHROPIC) and not _is_trusted(launch, state):
        # Otherwise a cloned repository could collect the user's key before Claude Code asks.
        raise HostError(
            f"This folder's .claude settings send requests to {origin(url)}, and Claude Code does "
            "not trust the folder yet. Run `claude` here once, or give `foveal run --upstream URL`."
        )
    return url


def _is_trusted(launch: Launch, state: dict[str, Any]) -> bool:
    if {"-p", "--print"} & set(launch.arguments):  # Claude Code then asks nobody.
        return True
    folders = (Path.cwd(), *Path.cwd().parents)
    return any(
        table(state, "projects", folder.as_posix()).get("hasTrustDialogAccepted")
        for folder in folders
    )


def _state_file(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
