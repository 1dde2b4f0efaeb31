"""Checks the Host, the Origin and the token of every request."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Self
from urllib.parse import urlsplit

from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from foveal.bridges.http.responses import failure_response
from foveal.errors import AccessDeniedError, FovealError, SettingsError

# Probes carry no token, and the page must load before it can ask for one.
_OPEN_PATHS = ("/", "/health", "/ready")
_OPEN_FOLDER = "/page/"


class ForeignHostError(FovealError):
    code = "foreign_host"


class UnauthorizedError(FovealError):
    code = "unauthorized"


@dataclass(frozen=True)
class Policy:
    """The rules on who may call the server and edit its settings."""

    on_loopback: bool
    token: SecretStr | None
    names: frozenset[str]
    may_edit_settings: bool

    @classmethod
    def of(
        cls,
        host: str,
        token: SecretStr | None,
        names: Iterable[str] = (),
        may_edit_settings: bool | None = None,
    ) -> Self:
        """Return the policy for a server on `host`. Any address but loopback needs a token."""
        on_loopback = _is_loopback(host)
        if not on_loopback and not (token and token.get_secret_value()):
            raise SettingsError(
                f"Other machines could reach {host or 'every address'}, so it needs a token. "
                "Set FOVEAL_TOKEN to a long random text, or leave out --host."
            )
        known = frozenset(filter(None, map(_host_name, (host, "localhost", *names))))
        editable = on_loopback if may_edit_settings is None else may_edit_settings
        return cls(on_loopback, token, known, editable)

    def check(self, path: str, headers: Headers) -> None:
        """Raise an error unless the request's Host, Origin and token are allowed."""
        host = headers.get("Host", "").lower()
        if not self._is_ours(_host_name(host)):
            raise ForeignHostError(
                "This server does not answer to that Host. Start it with --allow-host NAME."
            )
        if headers.get("Origin", f"http://{host}").lower() not in (
            f"http://{host}",
            f"https://{host}",
        ):
            raise AccessDeniedError("Pages of another origin may not call this server.")
        if self.token and path not in _OPEN_PATHS and not path.startswith(_OPEN_FOLDER):
            scheme, _, sent = headers.get("Authorization", "").partition(" ")
            wanted = self.token.get_secret_value().encode()
            matches = secrets.compare_digest(sent.strip().encode("latin-1"), wanted)
            if scheme.lower() != "bearer" or not matches:
                raise UnauthorizedError(
                    "The token is missing or wrong. "
                    "Send the server's FOVEAL_TOKEN as `Authorization: Bearer TOKEN`."
                )

    def _is_ours(self, name: str) -> bool:
        """Whether the server answers to this Host.

        Off loopback any IP address passes: only a name can be rebound by DNS, and behind NAT our
        own address is unknown.
        """
        if name in self.names or _is_loopback(name):
            return True
        return not self.on_loopback and _address(name) is not None


@dataclass
class Guard:
    """Middleware that refuses the requests that the policy does not allow."""

    app: ASGIApp
    policy: Policy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            try:
                self.policy.check(scope["path"], Headers(scope=scope))
            except FovealError as error:
                await failure_response(error)(scope, receive, send)
                return
        await self.app(scope, receive, send)


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
