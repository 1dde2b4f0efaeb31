"""Loads settings from arguments, then the environment, then the config file, then defaults."""

import re
from typing import NamedTuple

from pydantic import SecretStr

from foveal.settings.config_file import config_path, read_config
from foveal.settings.environment import (
    VARIABLES,
    SourcedValue,
    by_setting,
    dotenv_variables,
    older_services,
    process_variables,
)
from foveal.settings.model import NAMES, Fallback, Settings, require_known, validated
from foveal.settings.services import SERVICES, origin

_HIDDEN = "(hidden)"
_SERVICE_SETTINGS = ("backend", "base_url", "api_key", "model")


class SettingRow(NamedTuple):
    """One setting, safe to print."""

    name: str
    value: str
    source: str
    variable: str | None


def load_settings(**overrides: object) -> Settings:
    """Return the settings in force. An override of None counts as not given."""
    return settings_under(read_config(), **overrides)


def settings_under(config: dict[str, object], /, **overrides: object) -> Settings:
    """Return the settings that would be in force if the config file held `config`."""
    for name in overrides:
        require_known(name)
    given = {name: SourcedValue(v, "argument") for name, v in overrides.items() if v is not None}
    stored = {name: SourcedValue(value, str(config_path())) for name, value in config.items()}
    dotenv, process = dotenv_variables(), process_variables()
    variables = dotenv | process

    from_dotenv = by_setting(dotenv)
    found = from_dotenv | stored | by_setting(process) | given
    if not found.keys() & {"backend", "base_url"} and "OPENROUTER_API_KEY" in variables:
        found["backend"] = SourcedValue("openrouter", variables["OPENROUTER_API_KEY"].source)

    # Naming a service must not send its key, or the image, to a URL left over from another.
    if (named := _chosen(found, "backend")) in SERVICES:
        if _names_another(stored, found):
            _forget(found, stored, "base_url", "model", "body")
        older_url = _chosen(from_dotenv, "base_url") or SERVICES["openrouter"].url
        if not SERVICES[named].has_origin_of(older_url):
            _forget(found, from_dotenv, "base_url", "model", "api_key")
    for group in (stored, *older_services(variables)):
        if _leads_elsewhere(group, found):
            _forget(found, group, "api_key", "headers", "fallbacks")
    if _leads_elsewhere(_text_part(stored), _text_part(found)):
        _forget(found, stored, "text_api_key")
    return _with_vendor_key(found, variables)


def text_model_settings(settings: Settings) -> Settings:
    """Return settings in which the text model of `foveal ask` is the only model.

    It may share the vision model's service.
    """
    values = {name: getattr(settings, name) for name in NAMES if name.startswith("text_")}
    found = _text_part({name: SourcedValue(value, name) for name, value in values.items() if value})
    found["timeout"] = SourcedValue(settings.timeout, "timeout")
    if not found.keys() & {"backend", "base_url"}:
        shared = [*_SERVICE_SETTINGS, "headers", *([] if "model" in found else ["body"])]
        found = {
            n: SourcedValue(getattr(settings, n), n) for n in shared if getattr(settings, n)
        } | found
    return _with_vendor_key(found, dotenv_variables() | process_variables())


def describe_settings(settings: Settings | None = None) -> list[SettingRow]:
    """Return every setting with its source, and with secrets hidden."""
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


def _build(found: dict[str, SourcedValue]) -> Settings:
    return validated(
        {name: one.value for name, one in found.items()},
        {name: one.source for name, one in found.items()},
    )


def _with_vendor_key(
    found: dict[str, SourcedValue], variables: dict[str, SourcedValue]
) -> Settings:
    for variable in _build(found).vendor_key_variables:
        if variable in variables:
            found.setdefault("api_key", variables[variable])
    return _build(found)


def _chosen(found: dict[str, SourcedValue], name: str) -> str | None:
    return str(found[name].value).lower() if name in found else None


def _names_another(stored: dict[str, SourcedValue], found: dict[str, SourcedValue]) -> bool:
    """Whether the config file is about another backend than the one in force."""
    named = str(_chosen(found, "backend"))
    if "backend" in stored:
        return _chosen(stored, "backend") not in (named, "local", "mock")
    url = _chosen(stored, "base_url")
    return url is not None and SERVICES[named].needs_key and not SERVICES[named].has_origin_of(url)


def _forget(found: dict[str, SourcedValue], group: dict[str, SourcedValue], *names: str) -> None:
    for name in names:
        if name in group and found.get(name) is group[name]:
            del found[name]


def _text_part(found: dict[str, SourcedValue]) -> dict[str, SourcedValue]:
    return {name: found[f"text_{name}"] for name in _SERVICE_SETTINGS if f"text_{name}" in found}


def _leads_elsewhere(group: dict[str, SourcedValue], found: dict[str, SourcedValue]) -> bool:
    """Whether settings that came together name a service, and something above chose another."""
    return bool(group.keys() & {"backend", "base_url"}) and _address(group) != _address(found)


def _address(found: dict[str, SourcedValue]) -> str:
    settings = _build({name: found[name] for name in ("backend", "base_url") if name in found})
    url = settings.base_url or settings.service_url
    return origin(url) if url else settings.backend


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
