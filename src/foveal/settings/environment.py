"""Reads settings from the environment and the user's .env files."""

import functools
import io
import logging
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from foveal.settings.model import NAMES, Settings
from foveal.settings.services import is_loopback

_CONFIG_FILE_ONLY = ("headers", "body", "fallbacks")
_OLDER_NAMES = {
    "backend": ["INTELLIGENTEYES_BACKEND"],
    "model": ["VISION_TRANSLATE_VLM", "INTELLIGENTEYES_OPENAI_MODEL"],
    "base_url": ["VISION_TRANSLATE_BASE_URL", "INTELLIGENTEYES_OPENAI_BASE_URL"],
    "api_key": ["VISION_TRANSLATE_API_KEY", "INTELLIGENTEYES_OPENAI_API_KEY"],
}
VARIABLES = {
    name: [f"FOVEAL_{name.upper()}", *_OLDER_NAMES.get(name, [])]
    for name in NAMES
    if name not in _CONFIG_FILE_ONLY
}
_DOTENV_NAMES = ("OPENROUTER_API_KEY", "VISION_TRANSLATE_")
_FOLDER_NAMES = ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "HERMES_HOME", "LOCALAPPDATA")
_SYSTEM_NAMES = (*_FOLDER_NAMES, "SSL_CERT_FILE", "SSL_CERT_DIR")
_PROXY_NAMES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")


class SourcedValue(NamedTuple):
    """A setting's value, and where it came from."""

    value: object
    source: str


def process_variables() -> dict[str, SourcedValue]:
    """Return the process's environment variables that are not blank."""
    return {
        name: SourcedValue(text.strip(), name) for name, text in os.environ.items() if text.strip()
    }


def variables_read(names: Iterable[str], settings: Settings) -> list[str]:
    """Return those of `names` that another Foveal process needs, to arrive at the same settings."""
    ours = {"FOVEAL_CONFIG", *_SYSTEM_NAMES, *settings.vendor_key_variables}
    ours.update(*VARIABLES.values())
    return sorted(name for name in names if name in ours or name.lower() in _PROXY_NAMES)


def hermes_home(environment: Mapping[str, str]) -> str:
    """Return the folder of Hermes' settings. It may start with `~`."""
    if chosen := environment.get("HERMES_HOME", "").strip():
        return chosen
    if sys.platform == "win32":
        return str(Path(environment.get("LOCALAPPDATA", "").strip() or "~/AppData/Local", "hermes"))
    return "~/.hermes"


def dotenv_variables() -> dict[str, SourcedValue]:
    """Return the few variables that are honoured in .env files.

    Other programs own those files, so a fault in one only warns.
    """
    found: dict[str, SourcedValue] = {}
    # Release 0.2.0 read ~/.hermes/.env on every system.
    for label in dict.fromkeys([f"{hermes_home(os.environ)}/.env", "~/.hermes/.env", "~/.env"]):
        for name, text in _read_dotenv(label).items():
            if name.startswith(_DOTENV_NAMES) and text and text.strip():
                found.setdefault(name, SourcedValue(text.strip(), f"{name} in {label}"))
    return found


def by_setting(variables: dict[str, SourcedValue]) -> dict[str, SourcedValue]:
    """Key the variables by the setting that each gives. The newest name of a setting wins."""
    return {
        name: variables[variable]
        for name, spellings in VARIABLES.items()
        for variable in reversed(spellings)
        if variable in variables
    }


def older_services(variables: dict[str, SourcedValue]) -> list[dict[str, SourcedValue]]:
    """Return the URL and key that each older tool was set up with. They belong together."""
    return [
        {
            name: variables[one]
            for name, one in (("base_url", url), ("api_key", key))
            if one in variables
        }
        for url, key in zip(_OLDER_NAMES["base_url"], _OLDER_NAMES["api_key"], strict=True)
    ]


def network_proxy(url: str) -> str | None:
    """Return the proxy that the system names for this URL, if any.

    Loopback gets none, as no proxy can reach it.
    """
    from urllib.request import getproxies, proxy_bypass

    parts = urlsplit(url)
    if is_loopback(url) or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def has_wayland() -> bool:
    return bool(os.environ.get("WAYLAND_DISPLAY"))


def has_x11() -> bool:
    return bool(os.environ.get("DISPLAY"))


def _read_dotenv(label: str) -> dict[str, str | None]:
    try:
        path = Path(label).expanduser()
        if not path.is_file():
            return {}
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except RuntimeError:  # There is no home folder.
        return {}
    except OSError as error:
        _warn_once(f"{label} cannot be read ({error.strerror}), so its settings are not used.")
        return {}
    if "\ufffd" in text or "\0" in text:
        _warn_once(f"{label} is not UTF-8, so settings in it may be missed. Save it as UTF-8.")
    from dotenv import dotenv_values

    return dotenv_values(stream=io.StringIO(text))


@functools.cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)
