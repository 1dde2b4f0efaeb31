"""Registers Foveal with Codex, and routes Codex through the proxy."""

import json
import math
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from foveal.bridges.hosts.editing import jsonc, toml
from foveal.bridges.hosts.files import HostError, read_settings
from foveal.bridges.hosts.launch import (
    MCP_NAME,
    MCP_SERVER,
    Launch,
    UnknownUpstreamError,
    merged,
    table,
)
from foveal.bridges.hosts.registration import Registration
from foveal.settings import load_settings
from foveal.settings.environment import variables_read

_OPENAI = "https://api.openai.com/v1"
_CHATGPT = "https://chatgpt.com/backend-api/codex"
_URL_OF_LOGIN = {"apikey": _OPENAI, "chatgpt": _CHATGPT}
_LOCAL_PORTS = {"ollama": 11434, "lmstudio": 1234}
_OVERRIDE = ("-c", "--config")
_SECONDS_TO_START = 60
_SECONDS_TO_SPARE = 60


def registration(environment: Mapping[str, str]) -> Registration:
    """Return Foveal's entry for Codex's config."""
    path = _home(environment) / "config.toml"
    skills = Path.home() / ".agents" / "skills"  # The folder in CODEX_HOME is deprecated.
    return Registration(path, toml, "mcp_servers", MCP_SERVER, skills, _server_options(environment))


def wire(launch: Launch) -> None:
    """Point a launch of Codex at the proxy, and give it Foveal's tools."""
    config = _config(launch)
    changes = _reroute(launch, config) | _admit_images(launch, config)
    if "url" not in (own := table(config, "mcp_servers", MCP_NAME)):
        server: dict[str, Any] = _server_options(launch.environment) | MCP_SERVER
        server["env_vars"] = [*server["env_vars"], *own.get("env_vars", [])]
        server["tool_timeout_sec"] = max(server["tool_timeout_sec"], own.get("tool_timeout_sec", 0))
        changes |= {f"mcp_servers.{MCP_NAME}.{name}": value for name, value in server.items()}
    # Overrides after a subcommand displace those before it, so ours go beside the user's.
    at = max((words.stop for _, words in launch.options(*_OVERRIDE)), default=0)
    launch.arguments[at:at] = [
        word for name, value in changes.items() for word in ("-c", f"{name}={toml.literal(value)}")
    ]


def _server_options(environment: Mapping[str, str]) -> dict[str, Any]:
    settings = load_settings()
    return {
        # Otherwise the first turn may start without the tools.
        "required": True,
        # Codex passes on only the variables that are named.
        "env_vars": variables_read(environment, settings),
        "startup_timeout_sec": _SECONDS_TO_START,
        # Codex ignores progress reports, and what was measured must arrive before it gives up.
        "tool_timeout_sec": math.ceil(settings.timeout) + _SECONDS_TO_SPARE,
    }


def _config(launch: Launch) -> dict[str, Any]:
    home = _home(launch.environment)
    files = [Path("/etc/codex/config.toml")]
    if "--ignore-user-config" not in launch.arguments:
        files.append(home / "config.toml")
    if profile := launch.option("-p", "--profile"):
        files.append(home / f"{profile}.config.toml")
    config = merged(*(read_settings(path, toml.parse) for path in files))
    older_profile = table(config, "profiles", profile or str(config.get("profile")))
    overrides = (_override(text) for text, _ in launch.options(*_OVERRIDE))
    return merged(config, older_profile, *overrides)


def _override(text: str) -> dict[str, Any]:
    path, _, written = text.partition("=")
    try:
        value = tomllib.loads(f"value = {written}")["value"]
    except tomllib.TOMLDecodeError:
        value = written.strip().strip("\"'")
    first, *rest = path.strip().split(".")
    for name in reversed(rest):
        value = {name: value}
    return {first: value}


def _reroute(launch: Launch, config: dict[str, Any]) -> dict[str, Any]:
    name = config.get("model_provider", "openai")
    if "--oss" in launch.arguments:
        name = launch.option("--local-provider") or config.get("oss_provider", "ollama")
    if name in _LOCAL_PORTS:
        port = launch.environment.get("CODEX_OSS_PORT") or _LOCAL_PORTS[name]
        url = launch.environment.get("CODEX_OSS_BASE_URL") or f"http://localhost:{port}/v1"
        # Codex also calls the server's own routes, which it finds by taking /v1 off.
        root = (launch.upstream or url).rstrip("/").removesuffix("/v1")
        launch.environment["CODEX_OSS_BASE_URL"] = f"{launch.route(root, ())}/v1"
        return {}
    if name == "openai":
        url = launch.upstream or config.get("openai_base_url") or _openai_url(launch, config)
        return {"openai_base_url": launch.route(url, ())}
    if not (provider := table(config, "model_providers", name)):
        raise HostError(
            f"Codex's config.toml has no [model_providers.{name}], so its URL is unknown. "
            "Add it, or use `foveal setup codex` instead."
        )
    named = launch.upstream or provider.get("base_url")
    uses_login = provider.get("requires_openai_auth")
    url = launch.route(named or (_openai_url(launch, config) if uses_login else _OPENAI), ())
    if "." in name:  # An override's path has no way to quote a dot.
        return {"model_providers": {name: {"base_url": url}}}
    return {f"model_providers.{name}.base_url": url}


def _openai_url(launch: Launch, config: dict[str, Any]) -> str:
    """Return the URL that goes with Codex's login: one for ChatGPT, another for an API key."""
    if launch.environment.get("CODEX_API_KEY"):
        return _OPENAI
    place = config.get("cli_auth_credentials_store", "file")
    if place == "file":
        login = read_settings(_home(launch.environment) / "auth.json", jsonc.parse)
        has_tokens = login.get("tokens") and not login.get("OPENAI_API_KEY")
        if url := _URL_OF_LOGIN.get(login.get("auth_mode", "chatgpt" if has_tokens else "apikey")):
            return url
    # Only Codex can open its keyring.
    status = launch.ask(
        "-c", f"cli_auth_credentials_store={toml.literal(place)}", "login", "status"
    )
    if "Logged in using ChatGPT" in status:
        return _CHATGPT
    if re.search("^(API key configured|Logged in using an API key)", status, re.MULTILINE):
        return _OPENAI
    raise UnknownUpstreamError("`codex login status` names neither ChatGPT nor an API key.")


def _admit_images(launch: Launch, config: dict[str, Any]) -> dict[str, Any]:
    """Return an override with a copy of the model catalogue in which every model takes images.

    Codex drops images for a model that its catalogue calls text-only.
    """
    if not (named := config.get("model_catalog_json")):
        return {}
    path = _home(launch.environment) / Path(named).expanduser()
    if not (catalogue := read_settings(path, jsonc.parse)):
        return {}
    for model in catalogue.get("models", []):
        if "image" not in model.get("input_modalities", ["image"]):
            model["input_modalities"].append("image")
    return {"model_catalog_json": str(launch.write("models.json", json.dumps(catalogue)))}


def _home(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("CODEX_HOME") or Path.home() / ".codex")
