"""What a host's plugin may say about a call. Only the process that started Foveal is trusted to."""

import asyncio
import hashlib
import os
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from foveal.bridges.serving.service import Service
from foveal.errors import UsageError
from foveal.evidence import Request
from foveal.images.paths import unwrap
from foveal.settings import Settings, load_settings
from foveal.settings.services import SERVICES, origin

META_KEY = "foveal/host"
_NOT_RELATIVE = re.compile(r"[/\\~]|%\w+%|\$[\w{]|[a-z][a-z0-9+.-]*:", re.IGNORECASE)


class _Sent(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)


class Choice(_Sent):
    """Settings that were made in the host. An empty one is not made."""

    backend: str | None = None
    base_url: str | None = None
    model: str | None = None
    api_key: str | None = None
    headers: dict[str, str] | None = None
    ocr: str | None = None


class Host(_Sent):
    cwd: Path | None = None
    """Where relative paths start."""
    settings: Choice = Choice()
    """They outrank Foveal's own."""
    offer: Choice | None = None
    """The host's vision model, for a user who has named none to Foveal."""
    replay: str | None = None
    """A name for this place in a conversation. Its first text is given again for good."""

    def anchor(self, request: Request) -> Request:
        return request.model_copy(update={"images": [*map(self._anchored, request.images)]})

    def _anchored(self, reference: object) -> object:
        if not self.cwd or not isinstance(reference, str):
            return reference
        text = unwrap(reference).removeprefix("@")
        if not text or _NOT_RELATIVE.match(text):
            return reference
        literal = self.cwd / reference
        return str(literal if os.path.exists(literal) else self.cwd / text)  # noqa: PTH110


class _Replayed(BaseModel):
    text: str


def parse_host(sent: object) -> Host:
    try:
        return Host.model_validate(sent)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, [META_KEY, *fault["loc"]]))
        raise UsageError(f"Invalid {place}: {fault['msg']}.") from None


class HostServices:
    """A change of settings makes a new service in the same process, so the models stay loaded."""

    def __init__(self, first: Service) -> None:
        self._latest = first
        self._roots = first.settings.roots

    def under(self, host: Host) -> Service:
        own = load_settings()
        flags = {"roots": self._roots, **_flags(host.settings, own)}
        if host.offer and not _names_a_model(load_settings(**flags)):
            flags |= _flags(host.offer, own)
        if load_settings(**flags) != self._latest.settings:
            self._latest = Service(flags)
        return self._latest


async def replayed(service: Service, name: str, make: Callable[[], Awaitable[str]]) -> str:
    """A provider's prompt cache holds only while the history stays the same, byte for byte."""
    key = "replay:v1:" + hashlib.sha256(name.encode(errors="replace")).hexdigest()
    if kept := await asyncio.to_thread(service.store.load_reading, key, _Replayed):
        return kept.text
    text = await make()
    await asyncio.to_thread(service.store.keep_reading, key, _Replayed(text=text))
    return text


def _flags(choice: Choice, own: Settings) -> dict[str, object]:
    """A service is chosen whole: no key, URL or model passes between it and Foveal's own."""
    flags: dict[str, object] = {name: value for name, value in choice if value}
    url = choice.base_url or (SERVICES[choice.backend].url if choice.backend in SERVICES else None)
    if url is None:
        if choice.api_key:
            raise UsageError("A key needs the backend or the URL that it belongs to.")
        return flags
    if not choice.base_url and choice.backend == own.backend and not choice.api_key:
        return flags
    flags = {"backend": "openai-compatible", "base_url": url, **flags}
    if own.service_url and origin(own.service_url) != origin(url):
        sources = load_settings(**flags).sources
        for name in ("api_key", "model"):
            if name in sources and sources[name] == own.sources.get(name):
                flags[name] = ""
    return flags


def _names_a_model(settings: Settings) -> bool:
    """A stray OpenRouter key selects a backend too, but the user has named nothing by it."""
    sources = (settings.sources.get(name) for name in ("backend", "base_url", "model"))
    return any(source and not source.startswith("OPENROUTER_API_KEY") for source in sources)
