"""The proxy in `foveal run`: on loopback, in a thread, for as long as one agent lives."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import uvicorn
from starlette.types import Receive, Scope, Send

from foveal.bridges.http.server import listen, url_of
from foveal.bridges.proxy.relay import Relay, refusal_response
from foveal.bridges.proxy.spooling import MemoryBudget
from foveal.bridges.proxy.stand_ins import StandIns
from foveal.bridges.proxy.upstream import Upstream
from foveal.bridges.serving.service import Service
from foveal.errors import AccessDeniedError

# A client that reuses a connection just as it is closed loses a request.
_SECONDS_KEPT_ALIVE = 3600
_SECONDS_TO_STOP = 5


class PrivateProxy:
    """An ASGI app that relays to one agent's upstreams.

    Each upstream has a path that cannot be guessed, which keeps web pages out.
    """

    def __init__(self, service: Service, url: str) -> None:
        self._service, self._url = service, url
        self._stand_ins, self._memory = StandIns(service), MemoryBudget()
        self._relays: dict[bytes, Relay] = {}

    def route(self, upstream: str, vision_models: Sequence[str] = ()) -> str:
        """Return the base URL to use in place of `upstream`."""
        name = secrets.token_hex(12)
        relay = Relay(
            Upstream(upstream), self._service, self._stand_ins, self._memory, vision_models
        )
        self._relays[name.encode()] = relay
        return f"{self._url}/{name}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name, slash, rest = scope["raw_path"][1:].partition(b"/")
        if relay := self._relays.get(name):
            await relay({**scope, "raw_path": slash + rest}, receive, send)
        else:
            error = AccessDeniedError("This proxy serves one agent. Start yours with `foveal run`.")
            await refusal_response(error)(scope, receive, send)


@contextmanager
def private_proxy(service: Service) -> Iterator[PrivateProxy]:
    """Run a proxy on a free loopback port while the context lasts."""
    with listen("127.0.0.1", 0) as listener:
        proxy = PrivateProxy(service, url_of(listener))
        config = uvicorn.Config(
            proxy,
            log_config=None,
            access_log=False,
            server_header=False,
            date_header=False,
            lifespan="off",
            ws="none",
            timeout_keep_alive=_SECONDS_KEPT_ALIVE,
            timeout_graceful_shutdown=0,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield proxy
        finally:
            server.should_exit = True
            thread.join(_SECONDS_TO_STOP)
