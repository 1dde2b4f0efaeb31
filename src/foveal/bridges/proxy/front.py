"""The proxy in `foveal serve`: it takes every path that is not Foveal's own."""

import secrets
from dataclasses import dataclass
from typing import Self

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.routing import Match
from starlette.types import Receive, Scope, Send

from foveal.bridges.http.guard import Policy, UnauthorizedError
from foveal.bridges.proxy.relay import Relay, refusal_response
from foveal.bridges.proxy.spooling import MemoryBudget
from foveal.bridges.proxy.stand_ins import StandIns
from foveal.bridges.proxy.upstream import Upstream
from foveal.bridges.serving.service import Service
from foveal.errors import FovealError

_TOKEN_HEADER = "Foveal-Token"


@dataclass
class ProxyRouter:
    """An ASGI app that sends Foveal's own routes to its app, and all others to the relay."""

    own: Starlette
    relay: Relay
    policy: Policy

    @classmethod
    def of(cls, own: Starlette, service: Service, policy: Policy, upstream: str) -> Self:
        relay = Relay(Upstream(upstream), service, StandIns(service), MemoryBudget())
        return cls(own, relay, policy)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or self._is_own(scope):
            await self.own(scope, receive, send)
            return
        try:
            self._admit(scope["path"], MutableHeaders(scope=scope))
        except FovealError as error:
            await refusal_response(error)(scope, receive, send)
        else:
            await self.relay(scope, receive, send)

    def _is_own(self, scope: Scope) -> bool:
        """Whether the request is for one of Foveal's own routes.

        The method counts too: POST /v1/images/generations is not our /v1/images/{sha256}.
        """
        return any(route.matches(dict(scope))[0] == Match.FULL for route in self.own.routes)

    def _admit(self, path: str, headers: MutableHeaders) -> None:
        """Check the request against the policy, and strip Foveal's token from its headers.

        `Authorization` is the upstream's, unless it holds our token, which goes no further.
        """
        shown = headers.get(_TOKEN_HEADER, "")
        del headers[_TOKEN_HEADER]
        if self.policy.token:
            token = self.policy.token.get_secret_value()
            for name in ("Authorization", "X-Api-Key"):
                key = headers.get(name, "").rpartition(" ")[2]
                if secrets.compare_digest(key.encode("latin-1"), token.encode()):
                    shown = key
                    del headers[name]
        try:
            self.policy.check(path, Headers({**headers, "authorization": f"Bearer {shown}"}))
        except UnauthorizedError:
            raise UnauthorizedError(
                "Foveal's token is missing or wrong. "
                f"Send the server's FOVEAL_TOKEN in the header {_TOKEN_HEADER}."
            ) from None
