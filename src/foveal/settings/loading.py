"""Arguments, then the environment, then the config file, then defaults."""

import re
from typing import NamedTuple

from pydantic import SecretStr

from foveal.settings.config_file import config_path, read_config
from foveal.settings.environment import (
    VARIABLES,
    Found,
    by_setting,
    dotenv_variables,
    process_variables,
)
from foveal.settings.model import NAMES, Fallback, Settings, require_known, validated

_HIDDEN = "(hidden)"


class _Vendor(NamedTuple):
    key_variable: str
    origin: str


_VENDORS = {
    "openrouter": _Vendor("OPENROUTER_API_KEY", "https://openrouter.ai"),
    "anthropic": _Vendor("ANTHROPIC_API_KEY", "https://api.anthropic.com"),
}


class SettingRow(NamedTuple):
    """One setting, safe to print."""

    name: str
    value: str
    source: str
    variable: str | None


def load_settings(**overrides: object) -> Settings:
    """The settings in force. An override of None counts as not given."""
    for name in overrides:
        require_known(name)
    given = {name: Found(v, "argument") for name, v in overrides.items() if v is not None}
    stored = {name: Found(value, str(config_path())) for name, value in read_config().items()}
    dotenv, process = dotenv_variables(), process_variables()
    variables = dotenv | process

    found = by_setting(dotenv) | stored | by_setting(process) | given
    if not found.keys() & {"backend", "base_url"} and "OPENROUTER_API_KEY" in variables:
        found["backend"] = Found("openrouter", variables["OPENROUTER_API_KEY"].source)
    settings = _build(found)

    if _leads_elsewhere(stored, settings):
        for name in ("api_key", "headers", "fallbacks"):
            if name in stored and found[name] is stored[name]:
                del found[name]
    if (variable := _vendor_key_variable(settings)) in variables:
        found.setdefault("api_key", variables[variable])
    return _build(found)


def describe_settings(settings: Settings | None = None) -> list[SettingRow]:
    """Every setting with its source, and with secrets hidden."""
    settings = settings or load_settings()
    return [
        SettingRow(
            name,
            _shown(getattr(settings, name)),
            settings.sources.get(name, "default"),
            VARIABLES[name][0] if name in VARIABLES else None,
        )
        for name in NAMES
    ]


def _build(found: dict[str, Found]) -> Settings:
    return validated(
        {name: one.value for name, one in found.items()},
        {name: one.source for name, one in found.items()},
    )


def _leads_elsewhere(stored: dict[str, Found], settings: Settings) -> bool:
    """Whether the config file names a service, and something above it chose another."""
    service = {name: one for name, one in stored.items() if name in ("backend", "base_url")}
    return bool(service) and _service(_build(service)) != _service(settings)


def _service(settings: Settings) -> str:
    """The origin that requests go to, or the backend's name where it has no fixed one."""
    if settings.base_url:
        return "/".join(settings.base_url.lower().split("/")[:3])
    return _VENDORS[settings.backend].origin if settings.backend in _VENDORS else settings.backend


def _vendor_key_variable(settings: Settings) -> str:
    for backend, vendor in _VENDORS.items():
        if backend in (settings.backend, "openrouter") and _service(settings) == vendor.origin:
            return vendor.key_variable
    return ""


def _shown(value: object) -> str:
    match value:
        case None:
            return ""
        case SecretStr():
            return _HIDDEN
        case Fallback():
            return value.model
        case tuple():
            return ", ".join(map(_shown, value))
        case dict():
            return ", ".join(f"{name}: {_HIDDEN}" for name in value)
        case float():
            return f"{value:g}"
        case _:
            return re.sub(r"(?<=://)[^/]*(?=@)|(?<=\?).+", _HIDDEN, str(value))
