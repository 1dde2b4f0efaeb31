"""Lists the models that a service offers, and finds which of them take images."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, NamedTuple

from foveal.settings import Settings
from foveal.vlm.connection import Connection
from foveal.vlm.faults import ModelFault
from foveal.vlm.wire import get_path

_MOST_NAMED = 8
_SECONDS_FOR_A_PROBE = 3


class ModelInfo(NamedTuple):
    """A model that a service lists."""

    name: str
    has_vision: bool | None
    """None where the service does not say."""
    owner: str = ""


class LocalServer(NamedTuple):
    """An Ollama or llama.cpp server that was found, with its models."""

    backend: str
    url: str
    models: list[ModelInfo]


async def list_models(connection: Connection) -> list[ModelInfo]:
    if connection.wire == "ollama":
        names = [
            str(get_path(one, "name"))
            for one in _listed(await _get(connection, "/api/tags"), "models")
        ]
        return [ModelInfo(name, await ollama_has_vision(connection, name)) for name in names]
    body = await _get(connection, "/models")
    # llama.cpp gives what a model can do in a second list.
    details = {str(get_path(one, "name")): one for one in _listed(body, "models")}
    return [
        ModelInfo(name, _has_vision(one, details.get(name)), str(get_path(one, "owned_by")))
        for one in _listed(body, "data")
        if isinstance(name := get_path(one, "id"), str)
    ]


async def ollama_has_vision(connection: Connection, model: str) -> bool | None:
    """Ask Ollama whether a model takes images; None if it does not say.

    Ollama would drop the image for a text-only model, and let it answer all the same.
    """
    with suppress(ModelFault):
        return _has_vision(await _get(connection, "/api/show", {"model": model}))
    return None


def describe_models(models: Sequence[ModelInfo], like: str = "") -> str:
    """Return a sentence that names the vision models, the nearest to `like` first."""
    with_vision = [info.name for info in models if info.has_vision]
    names = with_vision or [info.name for info in models if info.has_vision is None]
    if not names:
        return "None of its models can see." if models else "It lists no models."
    nearest = get_close_matches(like, names, _MOST_NAMED, 0) if like else names[:_MOST_NAMED]
    more = f" and {len(names) - len(nearest)} more" if len(names) > len(nearest) else ""
    opening = "Models that can see" if with_vision else "It does not say which of these can see"
    return f"{opening}: {', '.join(nearest)}{more}."


async def find_local_servers(urls: Sequence[str]) -> list[LocalServer]:
    """Find any Ollama or llama.cpp at these addresses. No key is sent."""
    return [server for server in await asyncio.gather(*map(_probe, urls)) if server]


async def _probe(url: str) -> LocalServer | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_FOR_A_PROBE):
            with suppress(ModelFault):
                models = await list_models(Connection(Settings(backend="llamacpp", base_url=url)))
                if any(info.owner == "llamacpp" for info in models):
                    return LocalServer("llamacpp", url, models)
            with suppress(ModelFault):
                ollama = Connection(Settings(backend="ollama", base_url=url))
                if get_path(await _get(ollama, "/api/version"), "version"):
                    return LocalServer("ollama", url, await list_models(ollama))
    return None


async def _get(connection: Connection, path: str, body: Any = None) -> Any:
    try:
        return json.loads(await connection.send(path, body))
    except (ValueError, RecursionError):
        raise ModelFault("wrong_url") from None


def _listed(body: object, key: str) -> list[Any]:
    return found if isinstance(found := get_path(body, key), list) else []


def _has_vision(*entries: object) -> bool | None:
    for entry in entries:
        for path in (
            ("architecture", "input_modalities"),
            ("input_modalities",),
            ("capabilities",),
        ):
            if isinstance(words := get_path(entry, *path), list):
                return any(word in words for word in ("image", "vision", "multimodal"))
        for flag in (("image_input", "supported"), ("image_input",), ("vision",)):
            if isinstance(said := get_path(entry, "capabilities", *flag), bool):
                return said
    return None
