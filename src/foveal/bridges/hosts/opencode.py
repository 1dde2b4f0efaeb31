"""Registers Foveal with OpenCode, and routes OpenCode through the proxy."""

import glob
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import Any

from foveal.bridges.hosts.editing import jsonc
from foveal.bridges.hosts.files import HostError, parse_settings, read_settings
from foveal.bridges.hosts.launch import MCP_COMMAND, MCP_NAME, Launch, merged, table
from foveal.bridges.hosts.registration import Registration

_INLINE_CONFIG = "OPENCODE_CONFIG_CONTENT"
_SECONDS_TO_ANSWER = 120
_SERVER = {"type": "local", "command": list(MCP_COMMAND)}
_PACKAGES_THAT_WE_RELAY = (
    "@ai-sdk/openai-compatible",
    "@ai-sdk/anthropic",
    "@ai-sdk/openai",
    "@openrouter/ai-sdk-provider",
)
_PRINTED_OBJECT = re.compile(r"^\{$.*?^\}$", re.MULTILINE | re.DOTALL)


def registration(environment: Mapping[str, str]) -> Registration:
    """Return Foveal's entry for OpenCode's config."""
    folder = Path(environment.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"
    commented = folder / "opencode.jsonc"
    path = commented if commented.exists() else folder / "opencode.json"
    return Registration(path, jsonc, "mcp", _SERVER, folder / "skills")


def wire(launch: Launch) -> None:
    """Point a launch of OpenCode at the proxy, and give it Foveal's tools.

    OpenCode is asked for its settings: they come from many files and a catalogue of its own.
    """
    # One after the other, as on first use each would set up OpenCode's database.
    config = merged(*_ask(launch, "debug", "config"))
    by_provider = defaultdict(list)
    for model in _ask(launch, "models", "--verbose"):
        by_provider[model["providerID"]].append(model)
    chosen = str(launch.option("-m", "--model") or config.get("model", "")).partition("/")[0]
    if launch.upstream and not chosen:
        raise HostError("--upstream replaces one provider's URL. Name it: -m PROVIDER/MODEL.")
    providers = {}
    for name, its_models in by_provider.items():
        upstream = launch.upstream if name == chosen else None
        if change := _reroute(launch, table(config, "provider", name), its_models, upstream):
            providers[name] = change
    if not chosen and not _has_recent_model(launch, by_provider):
        # OpenCode then picks among the providers that its settings name. We must not sway that.
        names = table(config, "provider") or by_provider
        providers = {name: providers.get(name, {}) for name in names}
    own = parse_settings(launch.environment.get(_INLINE_CONFIG, ""), jsonc.parse, _INLINE_CONFIG)
    servers = {} if "url" in table(config, "mcp", MCP_NAME) else {MCP_NAME: _SERVER}
    ours = {"provider": providers, "mcp": servers}
    launch.environment[_INLINE_CONFIG] = json.dumps(merged(own, ours), separators=(",", ":"))


def _has_recent_model(launch: Launch, providers: Container[str]) -> bool:
    folder = Path(launch.environment.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    with suppress(HostError):
        state = read_settings(folder / "opencode" / "model.json", jsonc.parse)
        return any(model.get("providerID") in providers for model in state.get("recent", []))
    return False


def _reroute(
    launch: Launch, provider: dict[str, Any], models: list[dict[str, Any]], upstream: str | None
) -> dict[str, Any]:
    """Return the changes to one provider: none, if its models can see or we cannot relay it."""
    configured = upstream or table(provider, "options").get("baseURL")
    urls = {configured or table(model, "api").get("url") or "" for model in models}
    url = Template(urls.pop()).safe_substitute(launch.environment)
    if urls or not url.startswith(("http://", "https://")):
        return {}
    text_only, vision_models = {}, []
    for model in models:
        api, inputs = table(model, "api"), table(model, "capabilities", "input")
        # Users declare images for text-only models too, so only the catalogue's word counts.
        if inputs.get("image") and not table(provider, "models", model["id"], "modalities"):
            vision_models.append(glob.escape(api.get("id", model["id"])))
        elif api.get("npm") in _PACKAGES_THAT_WE_RELAY:
            # Without this, OpenCode swaps each image for an error before we see it.
            admitted = inputs | {"text": True, "image": True, "pdf": True}
            outputs = table(model, "capabilities", "output")
            modalities = {"input": _names(admitted), "output": _names(outputs)}
            text_only[model["id"]] = {"modalities": modalities}
    return (
        {"options": {"baseURL": launch.route(url, vision_models)}, "models": text_only}
        if text_only
        else {}
    )


def _names(capabilities: dict[str, Any]) -> list[str]:
    return [name for name, is_present in capabilities.items() if is_present]


def _ask(launch: Launch, *question: str) -> list[dict[str, Any]]:
    """Run an OpenCode command, and return the JSON objects that it prints."""
    first = launch.arguments[0] if launch.arguments else "."
    project = launch.option("--dir") or (first if first != "run" and Path(first).is_dir() else ".")
    advice = f"Run `opencode {' '.join(question)}` to see why."
    # Into a pipe, long output may be cut short.
    with (launch.scratch / question[0]).open("w+", encoding="utf-8", errors="replace") as output:
        try:
            subprocess.run(
                [*launch.program, *question],
                cwd=project,
                env=launch.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS_TO_ANSWER,
                check=True,
            )
            output.seek(0)
            return [json.loads(text) for text in _PRINTED_OBJECT.findall(output.read())]
        except OSError as error:
            raise HostError(f"OpenCode cannot be started: {error}.") from error
        except (subprocess.SubprocessError, ValueError):
            raise HostError(f"OpenCode did not tell its settings. {advice}") from None
