"""Defines the settings, with their types, defaults and validation."""

import os
from collections.abc import Mapping
from difflib import get_close_matches
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_cache_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)

from foveal.errors import SettingsError
from foveal.settings.services import LOCAL_SERVERS, SERVICES, BackendName, service_name


def _split_on(separator: str) -> BeforeValidator:
    def split(value: object) -> object:
        if isinstance(value, str):
            return [part.strip() for part in value.split(separator) if part.strip()]
        return value

    return BeforeValidator(split)


def _service_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("give a URL that starts with http:// or https://")
    try:
        _ = parts.port
    except ValueError:
        raise ValueError("its port is not a number from 0 to 65535") from None
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions")).geturl()


def _network(text: str) -> str:
    return str(ip_network(text, strict=False))


def _folder(path: Path) -> Path:
    try:
        return path.expanduser().absolute()
    except RuntimeError as error:
        raise ValueError("its home folder is unknown, so give the full path") from error


def _cache_folder() -> Path:
    return user_cache_path("foveal", appauthor=False)


_ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_NONE_IS_EMPTY = BeforeValidator(lambda value: () if value == "none" else value)
Folder = Annotated[Path, AfterValidator(_folder)]
ServiceUrl = Annotated[str, AfterValidator(_service_url)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class Fallback(_Strict):
    """A model to try when those before it fail."""

    model: str
    headers: dict[str, SecretStr] = {}
    body: dict[str, Any] = {}


class Settings(_Strict):
    """Explicit settings. `load_settings` fills them from the environment and the config file."""

    backend: Annotated[BackendName, _ANY_CASE] = "local"
    model: str | None = None
    base_url: ServiceUrl | None = None
    api_key: SecretStr | None = None
    headers: dict[str, SecretStr] = {}
    body: dict[str, Any] = {}
    fallbacks: tuple[Fallback, ...] = ()
    text_backend: Annotated[BackendName, _ANY_CASE] | None = None
    text_model: str | None = None
    text_base_url: ServiceUrl | None = None
    text_api_key: SecretStr | None = None
    local_servers: Annotated[tuple[ServiceUrl, ...], _split_on(","), _NONE_IS_EMPTY] = LOCAL_SERVERS
    passthrough: Annotated[tuple[str, ...], _split_on(",")] = ()
    allow_networks: Annotated[
        tuple[Annotated[str, AfterValidator(_network)], ...], _split_on(",")
    ] = ()
    ocr: Annotated[Literal["auto", "ppocr", "tesseract", "none"], _ANY_CASE] = "auto"
    photos: Annotated[Literal["auto", "objects", "none"], _ANY_CASE] = "auto"
    photos_dir: Folder = Field(default_factory=lambda: _cache_folder() / "models")
    cache_dir: Folder = Field(default_factory=_cache_folder)
    cache_url: SecretStr | None = None
    cache_max_mb: Annotated[int, Field(ge=0)] = 1024
    roots: Annotated[tuple[Folder, ...], _split_on(os.pathsep)] = ()
    token: SecretStr | None = None
    timeout: Annotated[float, Field(gt=0)] = 300
    paste_timeout: Annotated[float, Field(gt=0)] = 20
    sources: dict[str, str] = Field(default={}, repr=False, exclude=True)
    """Where `load_settings` found each value."""

    @model_validator(mode="before")
    @classmethod
    def _follow_the_backend(cls, values: Any) -> Any:
        if isinstance(values, dict):
            if values.get("base_url"):
                values = {"backend": "openai-compatible", **values}
            name = service_name(str(values.get("backend")).lower(), str(values.get("base_url")))
            if name in SERVICES and SERVICES[name].models and not values.get("model"):
                values = {**values, "model": SERVICES[name].models[0]}
        return values

    @property
    def service(self) -> str:
        """The backend, or the hosted vendor that an `openai-compatible` URL belongs to."""
        return service_name(self.backend, self.base_url)

    @property
    def service_url(self) -> str | None:
        """Where requests for the model go, or None if there is no such place."""
        if self.backend in ("local", "mock"):
            return None
        return self.base_url or (SERVICES[self.backend].url if self.backend in SERVICES else None)

    @property
    def key_source(self) -> str | None:
        """Where the API key came from, or None without one."""
        return self.sources.get("api_key", "argument") if self.api_key else None

    @property
    def lacks_key(self) -> bool:
        """Whether the chosen backend cannot work without a key, and has none."""
        needs_key = self.service in SERVICES and SERVICES[self.service].needs_key
        return needs_key and not self.has_key

    @property
    def has_key(self) -> bool:
        """Whether a key is set, as `api_key` or in a header of the service's own."""
        names = " ".join(self.headers).lower()
        return bool(self.api_key) or "key" in names or "authorization" in names

    @property
    def key_advice(self) -> str:
        """Which variable gives this backend its key."""
        return f"Set {' or '.join([*self.vendor_key_variables[:1], 'FOVEAL_API_KEY'])}."

    @property
    def vendor_key_variables(self) -> tuple[str, ...]:
        """A vendor's own variables count only if it is named, and requests really go to it."""
        name = self.service if self.service == "openrouter" else self.backend
        if name in SERVICES and self.service_url and SERVICES[name].has_origin_of(self.service_url):
            return SERVICES[name].key_variables
        return ()


NAMES = tuple(name for name in Settings.model_fields if name != "sources")


def require_known(name: str, where: str = "") -> None:
    """Raise `SettingsError`, with the nearest name, if there is no such setting."""
    if name not in NAMES:
        nearest = get_close_matches(name, NAMES, 1)
        remedy = f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join(NAMES)}."
        raise SettingsError(f"There is no setting {name!r}{where}. {remedy}")


def validated(values: Mapping[str, object], sources: Mapping[str, str]) -> Settings:
    """Build `Settings` from the values, or raise `SettingsError`.

    A failure names the setting and its source, but not the value, which may be a key.
    """
    try:
        return Settings.model_validate({**values, "sources": sources})
    except ValidationError as error:
        fault = error.errors()[0]
        source = sources.get(str(fault["loc"][0]))
        raise SettingsError(
            f"The setting {'.'.join(map(str, fault['loc']))}{f' (from {source})' if source else ''}"
            f" cannot be used: {fault['msg'].removeprefix('Value error, ')}."
        ) from None
