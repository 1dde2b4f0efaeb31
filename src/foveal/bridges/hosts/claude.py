"""Registers Foveal with Claude Code, and routes Claude Code through the proxy."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from foveal.bridges.hosts import claude_settings as sources
from foveal.bridges.hosts.editing import jsonc
from foveal.bridges.hosts.files import HostError, parse_settings, read_settings
from foveal.bridges.hosts.launch import (
    MCP_NAME,
    MCP_SERVER,
    Launch,
    UnknownUpstreamError,
    merged,
    table,
)
from foveal.bridges.hosts.registration import Registration
from foveal.settings.services import origin

_BASE_URL = "ANTHROPIC_BASE_URL"
_ANTHROPIC = "https://api.anthropic.com"
_CLOUDS = [
    f"CLAUDE_CODE_USE_{name}"
    for name in (
        "BEDROCK",
        "VERTEX",
        "FOUNDRY",
        "MANTLE",
        "ANTHROPIC_AWS",
        "ANTHROPIC_GOOGLE_CLOUD",
    )
]
_SERVER = {"type": "stdio", **MCP_SERVER}


def registration(environment: Mapping[str, str]) -> Registration:
    """Return Foveal's entry for Claude Code's settings."""
    skills = sources.user_folder(environment) / "skills"
    return Registration(_state_file(environment), jsonc, "mcpServers", _SERVER, skills)


def wire(launch: Launch) -> None:
    """Point a launch of Claude Code at the proxy, and give it Foveal's tools.

    Settings files outrank the environment in Claude Code, and `--settings` outranks them.
    """
    own = _take_settings_option(launch)
    for source, variables in sources.policies(launch):
        if fixed := _BASE_URL if _BASE_URL in variables else _cloud_in(variables):
            raise HostError(
                f"{source} fixes {fixed}, so no proxy can be put in. Use `foveal setup claude`."
            )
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
    """Return the base URL that Claude Code would use by itself."""
    state = read_settings(_state_file(launch.environment), jsonc.parse)
    base = launch.environment | table(state, "env")
    if sources.reads_source(launch, "user"):
        base |= sources.variables_in(sources.user_folder(launch.environment) / "settings.json")
    read, perhaps_read = sources.project_files(launch)
    flagged = table(own, "env")
    variables = merged(base, *map(sources.variables_in, read), flagged)
    if cloud := _cloud_in(variables):
        raise HostError(f"The proxy cannot relay {cloud}. Use `foveal setup claude` instead.")
    url = _url_in(variables)
    for path in perhaps_read:
        if (other := _url_in(variables | sources.variables_in(path) | flagged)) != url:
            raise UnknownUpstreamError(
                f"Claude Code may or may not read {path}, which names {origin(other)}."
            )
    if url != _url_in(base | flagged) and not _is_trusted(launch, state):
        # Otherwise a cloned repository could collect the user's key before Claude Code asks.
        raise HostError(
            f"This project's .claude settings send requests to {origin(url)}, and Claude Code does "
            "not trust the folder yet. Run `claude` here once, or give `foveal run --upstream URL`."
        )
    return url


def _url_in(variables: sources.Variables) -> str:
    return str(variables.get(_BASE_URL) or _ANTHROPIC)


def _cloud_in(variables: sources.Variables) -> str | None:
    switched_on = ("1", "true", "yes", "on")
    return next((n for n in _CLOUDS if str(variables.get(n)).lower() in switched_on), None)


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
