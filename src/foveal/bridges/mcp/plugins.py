"""Applies the settings that a host's plugin sends with a call.

Only the process that started Foveal is trusted to send them.
"""

import asyncio
import hashlib
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, ValidationError

from foveal.bridges.mcp.tools import Call
from foveal.bridges.serving import deadlines
from foveal.bridges.serving.replays import Replays, Text
from foveal.bridges.serving.service import Service
from foveal.bridges.wording import Names, names_for_paste
from foveal.errors import FovealError, SettingsError, UnavailableError, UsageError
from foveal.images.resolve import anchored
from foveal.result import Result
from foveal.schema.request import Request
from foveal.settings import Settings, load_settings
from foveal.settings.services import SERVICES, origin

META_KEY = "foveal/host"


class _Sent(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)


class Choice(_Sent):
    """Settings that were chosen in the host. An empty value counts as not set."""

    backend: str | None = None
    base_url: str | None = None
    model: str | None = None
    api_key: str | None = None
    headers: dict[str, str] | None = None
    ocr: str | None = None
    paste_timeout: float | None = None
    names: dict[str, str] = {}
    """What the host calls the settings, by Foveal's variables, while this choice is in force."""


class Host(_Sent):
    """What a plugin says about its host and about one call."""

    cwd: Path | None = None
    """Where relative paths start."""
    settings: Choice = Choice()
    """They outrank Foveal's own."""
    offer: Choice | None = None
    """The host's vision model, for a user who has named none to Foveal."""
    replay: str | None = None
    """A name for this place in a conversation. Its first text is given again for good."""
    timeout: PositiveFloat | None = None
    """The seconds until the host gives the call up."""
    pasted: NonNegativeFloat | None = None
    """For a pasted image: the seconds that its turn has already waited for others."""
    tool: str = "vision_analyze"
    """What the host calls that tool."""
    unavailable: str | None = None
    """Why the vision model that the user chose in the host cannot be called."""

    def anchor(self, request: Request) -> Request:
        """Return the request with its relative paths made to start in `cwd`."""
        images = [anchored(one, self.cwd) if self.cwd else one for one in request.images]
        return request.model_copy(update={"images": images})


def parse_host(sent: object) -> Host:
    try:
        return Host.model_validate(sent)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, [META_KEY, *fault["loc"]]))
        raise UsageError(f"Invalid {place}: {fault['msg']}.") from None


class HostServices:
    """Answers plugins' calls, each under its host's settings.

    A change of settings makes a new service in the same process, so the models stay loaded.
    """

    def __init__(self, first: Service) -> None:
        self._latest = first
        self._roots = first.settings.roots
        self._replays = Replays(first.store)

    async def answer(self, host: Host, call: Call) -> tuple[str, bool]:
        """Return the text of a plugin's call, and whether the call failed."""
        if not host.replay:
            return await self._read(host, call)
        # A provider's prompt cache holds only while the history stays the same, byte for byte.
        key = "replay:v1:" + hashlib.sha256(host.replay.encode(errors="replace")).hexdigest()
        await asyncio.to_thread(self._replays.follow_clearing)
        if kept := await asyncio.to_thread(self._replays.get, key, Text):
            return kept.text, False
        text, failed = await self._read(host, call)
        if not failed:
            await asyncio.to_thread(self._replays.keep, key, Text(text=text))
        return text, failed

    def under(self, host: Host) -> Service:
        """Return a service with the host's settings, reusing the latest if they are the same."""
        own = load_settings()
        flags = {"roots": self._roots, **_flags(host.settings, own)}
        if host.offer and self._takes_offer(host):
            flags |= _flags(host.offer, own)
        if load_settings(**flags) != self._latest.settings:
            self._latest = Service(flags)
        return self._latest

    def _takes_offer(self, host: Host) -> bool:
        return not _names_a_model(load_settings(**_flags(host.settings, load_settings())))

    async def _read(self, host: Host, call: Call) -> tuple[str, bool]:
        names: Names = host.settings.names
        outcome: Result | FovealError
        try:
            if host.offer and self._takes_offer(host):
                names = {**names, **host.offer.names}
            outcome = await self._analyze(host, call.request)
        except FovealError as error:
            outcome, names = error, names if host.pasted is None else names_for_paste(error, names)
        call = replace(call, tool=host.tool, names=names, counts_bytes=False)
        failed = isinstance(outcome, FovealError) and outcome.partial is None
        return await asyncio.to_thread(call.present, outcome), failed

    async def _analyze(self, host: Host, request: Request) -> Result:
        """Run the request for a host.

        A vision model that cannot be set up costs only its own part of the result.
        """
        why_not = host.unavailable
        try:
            service = self.under(_without_model(host) if why_not else host)
        except SettingsError as error:
            service, why_not = self.under(_without_model(host)), str(error)
        deadline = (
            deadlines.for_tool_call(service.settings, host.timeout)
            if host.pasted is None
            else deadlines.for_paste(service.settings, host.timeout, host.pasted)
        )
        result = await service.analyze(host.anchor(request), deadline)
        if not why_not:
            return result
        failure = UnavailableError(why_not, cause="no_model")
        failure.partial = result.cut_short_by(failure)
        raise failure


def _without_model(host: Host) -> Host:
    local = Choice(backend="local", ocr=host.settings.ocr)
    return host.model_copy(update={"settings": local, "offer": None})


def _flags(choice: Choice, own: Settings) -> dict[str, object]:
    """Return the setting overrides for a host's choice.

    A service is chosen whole: no key, URL or model passes between it and Foveal's own.
    """
    flags: dict[str, object] = {name: value for name, value in choice if value and name != "names"}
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
    """Whether the user has named a backend, a URL or a model.

    A stray OpenRouter key selects a backend too, but the user has named nothing by it.
    """
    sources = (settings.sources.get(name) for name in ("backend", "base_url", "model"))
    return any(source and not source.startswith("OPENROUTER_API_KEY") for source in sources)
