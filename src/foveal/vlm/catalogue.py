"""Which models a service offers, and which of them can see."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, NamedTuple

from foveal.settings import Settings
from foveal.vlm.connection import Connection
from foveal.vlm.faults import Fault
from foveal.vlm.wire import dig

_MOST_NAMED = 8
_SECONDS_FOR_A_PROBE = 3


class Offer(NamedTuple):
    name: str
    sees: bool | None
    """None where the service does not say."""
    owner: str = ""


class LocalServer(NamedTuple):
    backend: str
    url: str
    offers: list[Offer]


async def list_offers(connection: Connection) -> list[Offer]:
    if connection.wire == "ollama":
        names = [
            str(dig(one, "name")) for one in _listed(await _get(connection, "/api/tags"), "models")
        ]
        return [Offer(name, await ollama_sees(connection, name)) for name in names]
    body = await _get(connection, "/models")
    # llama.cpp gives what a model can do in a second list.
    details = {str(dig(one, "name")): one for one in _listed(body, "models")}
    return [
        Offer(name, _sees(one, details.get(name)), str(dig(one, "owned_by")))
        for one in _listed(body, "data")
        if isinstance(name := dig(one, "id"), str)
    ]


async def ollama_sees(connection: Connection, model: str) -> bool | None:
    """Ollama would drop the image for a model that cannot see, and let it answer all the same."""
    with suppress(Fault):
        return _sees(await _get(connection, "/api/show", {"model": model}))
    return None


def describe_offers(offers: Sequence[Offer], like: str = "") -> str:
    """A sentence that names those that can see, the nearest to `like` first."""
    seeing = [offer.name for offer in offers if offer.sees]
    names = seeing or [offer.name for offer in offers if offer.sees is None]
    if not names:
        return "None of its models can see." if offers else "It lists no models."
    nearest = get_close_matches(like, names, _MOST_NAMED, 0) if like else names[:_MOST_NAMED]
    more = f" and {len(names) - len(nearest)} more" if len(names) > len(nearest) else ""
    opening = "Models that can see" if seeing else "It does not say which of these can see"
    return f"{opening}: {', '.join(nearest)}{more}."


async def find_local_servers(urls: Sequence[str]) -> list[LocalServer]:
    """Any Ollama or llama.cpp at these addresses. No key is sent."""
    return [server for server in await asyncio.gather(*map(_probe, urls)) if server]


async def _probe(url: str) -> LocalServer | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_FOR_A_PROBE):
            with suppress(Fault):
                offers = await list_offers(Connection(Settings(backend="llamacpp", base_url=url)))
                if any(offer.owner == "llamacpp" for offer in offers):
                    return LocalServer("llamacpp", url, offers)
            with suppress(Fault):
                ollama = Connection(Settings(backend="ollama", base_url=url))
                if dig(await _get(ollama, "/api/version"), "version"):
                    return LocalServer("ollama", url, await list_offers(ollama))
    return None


async def _get(connection: Connection, path: str, body: Any = None) -> Any:
    try:
        return json.loads(await connection.send(path, body))
    except (ValueError, RecursionError):
        raise Fault("wrong_url") from None


def _listed(body: object, key: str) -> list[Any]:
    return found if isinstance(found := dig(body, key), list) else []


def _sees(*entries: object) -> bool | None:
    for entry in entries:
        for path in (
            ("architecture", "input_modalities"),
            ("input_modalities",),
            ("capabilities",),
        ):
            if isinstance(words := dig(entry, *path), list):
                return any(word in words for word in ("image", "vision", "multimodal"))
        for flag in (("image_input", "supported"), ("image_input",), ("vision",)):
            if isinstance(said := dig(entry, "capabilities", *flag), bool):
                return said
    return None
