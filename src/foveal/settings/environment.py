"""What the environment and the user's .env files say."""

import os
from pathlib import Path
from typing import NamedTuple

from foveal.settings.model import NAMES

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
_DOTENV_FILES = ("~/.hermes/.env", "~/.env")
_DOTENV_NAMES = ("OPENROUTER_API_KEY", "VISION_TRANSLATE_")


class Found(NamedTuple):
    value: object
    source: str


def process_variables() -> dict[str, Found]:
    return {name: Found(text.strip(), name) for name, text in os.environ.items() if text.strip()}


def dotenv_variables() -> dict[str, Found]:
    """The few names honoured in .env files. Other programs own those, so faults are passed over."""
    found: dict[str, Found] = {}
    for label in _DOTENV_FILES:
        for name, text in _read_dotenv(label).items():
            if name.startswith(_DOTENV_NAMES) and text and text.strip():
                found.setdefault(name, Found(text.strip(), f"{name} in {label}"))
    return found


def by_setting(variables: dict[str, Found]) -> dict[str, Found]:
    """The newest name wins."""
    return {
        name: variables[variable]
        for name, spellings in VARIABLES.items()
        for variable in reversed(spellings)
        if variable in variables
    }


def has_wayland() -> bool:
    return bool(os.environ.get("WAYLAND_DISPLAY"))


def has_x11() -> bool:
    return bool(os.environ.get("DISPLAY"))


def _read_dotenv(label: str) -> dict[str, str | None]:
    try:
        path = Path(label).expanduser()
        if not path.is_file():
            return {}
        from dotenv import dotenv_values

        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            return dotenv_values(stream=stream)
    except (OSError, RuntimeError):
        return {}
