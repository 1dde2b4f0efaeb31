"""Registers Foveal as an MCP server of Hermes Agent."""

from collections.abc import Mapping
from pathlib import Path

from foveal.bridges.hosts.editing import yaml
from foveal.bridges.hosts.launch import MCP_SERVER
from foveal.bridges.hosts.registration import Registration
from foveal.settings.environment import hermes_home


def registration(environment: Mapping[str, str]) -> Registration:
    """Return Foveal's entry for Hermes' config."""
    home = Path(hermes_home(environment)).expanduser()
    return Registration(home / "config.yaml", yaml, "mcp_servers", MCP_SERVER, home / "skills")
