"""Sends HTTP requests to one model service, and follows no redirect to another."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import httpx2

from foveal.settings import Settings
from foveal.settings.environment import network_proxy
from foveal.settings.services import SERVICES, origin
from foveal.version import __version__
from foveal.vlm.faults import ModelFault
from foveal.vlm.profiles import profile_for
from foveal.vlm.wire import key_headers, read_error

_SECONDS_TO_CONNECT = 15
_MOST_REDIRECTS = 3
_MOST_BYTES = 16 * 2**20
_GATEWAY_STATUSES = (502, 503, 504)


class Connection:
    """An HTTP client for one service.

    Each call opens and closes its own socket. The caller bounds its time.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.wire = profile_for(settings.backend).wire
        self._url = urlsplit(settings.service_url or "")
        self._proxy = network_proxy(self._url.geturl())

    async def send(
        self, path: str, body: Any = None, headers: Mapping[str, str] | None = None
    ) -> str:
        """Send a GET, or with `body` a POST, and return the text of a 2xx answer.

        Any other outcome raises a `ModelFault`.
        """
        try:
            transport = httpx2.AsyncHTTPTransport(proxy=self._proxy)
        except (ImportError, ValueError, httpx2.InvalidURL):
            raise ModelFault("proxy", "its kind or address is not supported") from None
        except OSError as error:
            raise ModelFault("unreachable", f"certificates cannot be loaded: {error}") from None
        timeout = httpx2.Timeout(None, connect=_SECONDS_TO_CONNECT)
        try:
            async with httpx2.AsyncClient(transport=transport, timeout=timeout) as client:
                return await self._exchange(client, self._address(path), body, headers or {})
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            detail = str(error) or type(error).__name__
            if self._proxy:
                raise ModelFault("proxy", f"{origin(self._proxy)}: {detail}") from None
            dropped = isinstance(
                error, httpx2.ReadError | httpx2.WriteError | httpx2.RemoteProtocolError
            )
            raise ModelFault(
                "service_error" if dropped else "unreachable", detail, dropped
            ) from None

    async def _exchange(
        self, client: httpx2.AsyncClient, url: httpx2.URL, body: Any, extra: Mapping[str, str]
    ) -> str:
        method, headers = "GET" if body is None else "POST", self._headers(extra)
        content = None if body is None else json.dumps(body, default=str).encode()
        for _ in range(_MOST_REDIRECTS):
            async with client.stream(method, url, content=content, headers=headers) as response:
                if not response.has_redirect_location:
                    return self._checked(response, await _read(response))
                target = url.join(response.headers["location"])
            if (target.scheme, target.netloc) != (url.scheme, url.netloc):
                break
            url = target
        raise ModelFault("redirected", f"to {origin(str(target))}")

    def _checked(self, response: httpx2.Response, text: str) -> str:
        if response.is_success:
            return text
        status = response.status_code
        codes = profile_for(self.settings.service).rate_limit_codes
        fault = read_error(status, text, _pause(response.headers), codes)
        # Over https a proxy only carries bytes, so an answer is the service's own.
        if self._proxy and self._url.scheme == "http" and status in _GATEWAY_STATUSES:
            raise ModelFault("proxy", f"{origin(self._proxy)}: {fault.detail}", True, fault.wait)
        raise fault

    def _headers(self, extra: Mapping[str, str]) -> dict[str, str]:
        key = self.settings.api_key.get_secret_value().strip() if self.settings.api_key else None
        own = {name: value.get_secret_value() for name, value in self.settings.headers.items()}
        headers = {"user-agent": f"foveal/{__version__}", "content-type": "application/json"}
        headers |= key_headers(profile_for(self.settings.backend), key)
        headers |= {name.lower(): value.strip() for name, value in {**own, **extra}.items()}
        if not all(
            text.isascii() and text.isprintable() for pair in headers.items() for text in pair
        ):
            raise ModelFault("wrong_key", "it or a header holds a character that HTTP cannot carry")
        return headers

    def _address(self, path: str) -> httpx2.URL:
        """Return the URL of an API path.

        The base URL may be a server's root, its /v1, or the whole endpoint.
        """
        root = self._url.path
        if self.wire == "ollama":
            root = re.sub(r"/(v1|api(/chat)?)$", "", root)
        elif self.wire == "anthropic":
            root = root.removesuffix("/messages").removesuffix("/v1") + "/v1"
        elif not root and self.settings.service in SERVICES:
            root = urlsplit(SERVICES[self.settings.service].url).path
        return httpx2.URL(self._url._replace(path=root + path).geturl())


async def _read(response: httpx2.Response) -> str:
    data = bytearray()
    async for chunk in response.aiter_bytes():
        data += chunk
        if len(data) > _MOST_BYTES:
            raise ModelFault("service_error", "its answer does not end")
    return data.decode("utf-8-sig", errors="replace")


def _pause(headers: httpx2.Headers) -> float | None:
    """Return the seconds that Retry-After asks for. It may be a number or a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(seconds, 0)
    with suppress(KeyError, ValueError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    return None
