"""HTTP to the agent's own provider, with nothing added: no header, cookie, retry or redirect."""

from collections.abc import AsyncIterator, Iterable
from urllib.parse import urlsplit

import httpx2

from foveal.errors import SettingsError, UnavailableError
from foveal.settings.environment import network_proxy
from foveal.settings.services import origin

RawHeaders = list[tuple[bytes, bytes]]
# Between bytes there is no limit: a model may think for minutes, and the client can hang up.
_TIMEOUT = httpx2.Timeout(None, connect=30).as_dict()
_LIMITS = httpx2.Limits(max_connections=None, max_keepalive_connections=20, keepalive_expiry=30)
_HOP_BY_HOP = {
    b"connection",
    b"expect",
    b"host",
    b"keep-alive",
    b"proxy-authenticate",
    b"proxy-authorization",
    b"proxy-connection",
    b"te",
    b"trailer",
    b"transfer-encoding",
    b"upgrade",
}


def end_to_end(headers: Iterable[tuple[bytes, bytes]]) -> RawHeaders:
    """Return the headers without the hop-by-hop ones, which are about one connection."""
    headers = [(name.lower(), value) for name, value in headers]
    listed = b",".join(value for name, value in headers if name == b"connection")
    dropped = _HOP_BY_HOP | {name.strip() for name in listed.lower().split(b",")}
    return [(name, value) for name, value in headers if name not in dropped]


class Upstream:
    """An HTTP client for one provider's base URL."""

    def __init__(self, url: str) -> None:
        try:
            self._url = httpx2.URL(url)
            is_usable = self._url.scheme in ("http", "https") and bool(self._url.host)
            _ = urlsplit(url).port
        except (httpx2.InvalidURL, ValueError):
            is_usable = False
        if not is_usable:
            raise SettingsError(
                "The upstream is not a URL. Give the provider's base URL, "
                "which starts with http:// or https://."
            )
        self.name = origin(url)
        """Safe to print."""
        self._transport: httpx2.AsyncHTTPTransport | None = None

    async def send(
        self,
        method: str,
        path: bytes,
        query: bytes,
        headers: RawHeaders,
        body: bytes | AsyncIterator[bytes],
    ) -> httpx2.Response:
        """Send a request, and return the answer once its headers are here. The caller closes it."""
        base, _, own_query = self._url.raw_path.partition(b"?")
        query = b"&".join(filter(None, (own_query, query)))
        target = (base.rstrip(b"/") + path if path else base) + (b"?" + query if query else b"")
        try:
            url = self._url.copy_with(raw_path=target)
            request = httpx2.Request(
                method, url, headers=headers, content=body, extensions={"timeout": _TIMEOUT}
            )
            if url.userinfo:
                request = next(httpx2.BasicAuth(url.username, url.password).auth_flow(request))
            return await self._connections().handle_async_request(request)
        except (httpx2.HTTPError, httpx2.InvalidURL, ImportError, ValueError, OSError) as error:
            # The words of other errors may quote a header.
            is_plain = isinstance(error, httpx2.NetworkError | httpx2.ProxyError | OSError)
            cause = (is_plain and str(error)) or type(error).__name__
            raise UnavailableError(
                f"Foveal got no answer from the upstream at {self.name}: {cause}. "
                "Check its URL, and that it is running."
            ) from None

    def _connections(self) -> httpx2.AsyncHTTPTransport:
        if not self._transport:
            proxy = network_proxy(str(self._url))
            self._transport = httpx2.AsyncHTTPTransport(proxy=proxy, limits=_LIMITS)
        return self._transport
