"""Downloads an image from an untrusted URL."""

import socket
import ssl
import time
from collections.abc import Sequence
from concurrent.futures import wait
from functools import partial

import anyio.to_thread
import httpx2
from anyio.from_thread import start_blocking_portal

from foveal.errors import AccessDeniedError, DeadlineError, ImageNotFoundError, UsageError
from foveal.images.addresses import may_reach
from foveal.images.limits import MAX_REDIRECTS, SECONDS_FOR_A_DOWNLOAD, check_bytes
from foveal.images.paths import shown
from foveal.images.signatures import HEAD
from foveal.schema.base import Checkpoint
from foveal.version import __version__

_HEADERS = {
    "User-Agent": f"Foveal/{__version__}",
    "Accept": "image/*, application/pdf, */*;q=0.1",
    # A small compressed body can unpack to any size.
    "Accept-Encoding": "identity",
}
_TIMEOUT = httpx2.Timeout(None, connect=5)
_SECONDS_BETWEEN_CHECKS = 0.1
_OTHERWISE = "download the image and give its path"


def fetch(text: str, allowed_networks: Sequence[str], checkpoint: Checkpoint) -> tuple[bytes, str]:
    """Download a file, and return it with a name that is safe to print."""
    url = _parsed(text)
    deadline = time.monotonic() + SECONDS_FOR_A_DOWNLOAD
    # Only a task can be stopped at any point, however slowly the other side answers.
    with start_blocking_portal() as portal:
        download = portal.start_task_soon(_follow, url, allowed_networks)
        while not wait([download], _SECONDS_BETWEEN_CHECKS).done:
            checkpoint()
            if time.monotonic() > deadline:
                raise DeadlineError(
                    f"{_name(url)} did not arrive within {SECONDS_FOR_A_DOWNLOAD:g} seconds. "
                    f"Try again, or {_OTHERWISE}."
                )
        return download.result(), _name(url)


async def _follow(start: httpx2.URL, allowed_networks: Sequence[str]) -> bytes:
    url = start
    for _ in range(MAX_REDIRECTS + 1):
        outcome = await _get(url, await _checked_addresses(url, allowed_networks))
        if isinstance(outcome, bytes):
            return outcome
        url = outcome
    raise ImageNotFoundError(
        f"{_name(start)} redirects more than {MAX_REDIRECTS} times. Give the image's own URL."
    )


async def _checked_addresses(url: httpx2.URL, allowed_networks: Sequence[str]) -> list[str]:
    look_up = partial(socket.getaddrinfo, url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    try:
        answers = await anyio.to_thread.run_sync(look_up, abandon_on_cancel=True)
    except (OSError, UnicodeError) as error:
        raise ImageNotFoundError(
            f"The host of {_name(url)} was not found. Check the URL and the network."
        ) from error
    addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
    if permitted := [address for address in addresses if may_reach(address, allowed_networks)]:
        return permitted
    raise AccessDeniedError(
        f"{_name(url)} leads to {addresses[0]}, which is not a public address. "
        f"Add its range to FOVEAL_ALLOW_NETWORKS, or {_OTHERWISE}."
    )


async def _get(url: httpx2.URL, addresses: Sequence[str]) -> bytes | httpx2.URL:
    """Return the body at a URL, or the URL that it redirects to.

    It connects by address, so that no later DNS answer, and no proxy, can lead elsewhere.
    """
    headers = {**_HEADERS, "Host": url.netloc.decode()}
    tls = {"sni_hostname": url.raw_host.decode()}
    verify = httpx2.create_ssl_context()
    failure: Exception | None = None
    async with httpx2.AsyncClient(verify=verify, trust_env=False, timeout=_TIMEOUT) as client:
        for address in addresses:
            pinned = url.copy_with(host=address)
            try:
                async with client.stream("GET", pinned, headers=headers, extensions=tls) as reply:
                    if reply.has_redirect_location:
                        return _parsed(reply.headers["Location"], url)
                    return await _body(reply, _name(url))
            except (httpx2.HTTPError, httpx2.InvalidURL, ssl.SSLError) as error:
                failure = error
    cause = shown(str(failure)).rstrip(".") or "it does not answer"
    raise ImageNotFoundError(
        f"{_name(url)} could not be fetched: {cause}. Check the URL, or {_OTHERWISE}."
    ) from failure


async def _body(reply: httpx2.Response, name: str) -> bytes:
    if reply.status_code in (401, 403):
        raise AccessDeniedError(
            f"{name} answered {reply.status_code}, so it may need a login. Instead, {_OTHERWISE}."
        )
    if reply.status_code != 200:
        raise ImageNotFoundError(f"{name} answered {reply.status_code}. Check the URL.")
    if reply.headers.get("Content-Encoding", "").lower() in ("gzip", "deflate", "br", "zstd"):
        raise AccessDeniedError(
            f"{name} came compressed, which Foveal does not accept. Instead, {_OTHERWISE}."
        )
    if (promised := reply.headers.get("Content-Length", "")).isdecimal():
        check_bytes(int(promised), name)
    data = bytearray()
    async for chunk in reply.aiter_raw():
        data += chunk
        check_bytes(len(data), name, bytes(data[:HEAD]))
    return bytes(data)


def _parsed(text: str, base: httpx2.URL | None = None) -> httpx2.URL:
    try:
        url = base.join(text) if base else httpx2.URL(text)
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16:
            return url
    except (httpx2.InvalidURL, ValueError):
        pass
    if base:
        raise AccessDeniedError(
            f"{_name(base)} redirects to something other than an http or https URL. Check the URL."
        )
    raise UsageError("The image's URL is malformed. Write it as https://host/path.")


def _name(url: httpx2.URL) -> str:
    """Return the URL without its login and query, which may hold secrets."""
    return shown(str(url.copy_with(userinfo=b"", query=None, fragment=None)))
