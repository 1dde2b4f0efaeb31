"""Reads and edits the TOML config file."""

import os
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from foveal.errors import SettingsError
from foveal.settings.model import require_known, validated

_VERSION = 1
_STORED_AS_VALIDATED = {
    "allow_networks",
    "backend",
    "cache_dir",
    "cache_max_mb",
    "ocr",
    "passthrough",
    "paste_timeout",
    "photos",
    "photos_dir",
    "roots",
    "timeout",
}


def config_path() -> Path:
    if chosen := os.environ.get("FOVEAL_CONFIG", "").strip():
        return Path(chosen).expanduser()
    return user_config_path("foveal", appauthor=False) / "config.toml"


def read_config() -> dict[str, Any]:
    """Return the config file's non-empty settings. An unknown name is an error."""
    path = config_path()
    values = _parse(_text(path), path)
    for name in values:
        require_known(name, f" (in {path})")
    return {name: value for name, value in values.items() if value != ""}


def write_config(changes: Mapping[str, object]) -> None:
    """Check the values and store them. Comments and other entries stay."""
    for name in changes:
        require_known(name)
    tidy = validated(changes, {}).model_dump(mode="json", include=_STORED_AS_VALIDATED)
    _edit({name: tidy.get(name, value) for name, value in changes.items()})


def unset_config(name: str) -> bool:
    """Remove an entry, a misspelt one too, and tell whether it was there."""
    path = config_path()
    if name not in _parse(_text(path), path):
        require_known(name)
        return False
    _edit({name: None})
    return True


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise SettingsError(
            f"{path} cannot be read: {error.strerror}. Fix that, or point FOVEAL_CONFIG elsewhere."
        ) from error


def _parse(text: str, path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path} is not valid TOML: {error}. Correct or delete it.") from error
    if str(version := values.pop("version", _VERSION)) != str(_VERSION):
        raise SettingsError(
            f"{path} has version {version!r}, and this Foveal reads version {_VERSION}. "
            "Upgrade Foveal, or point FOVEAL_CONFIG elsewhere."
        )
    return values


def _edit(changes: Mapping[str, object]) -> None:
    import tomlkit

    path = config_path().resolve()
    text = _text(path)
    _parse(text, path)
    document = tomlkit.parse(text)
    document.setdefault("version", _VERSION)
    for name, value in changes.items():
        if value is None:
            document.pop(name, None)
        else:
            document[name] = value
    try:
        _replace(path, tomlkit.dumps(document))
    except OSError as error:
        raise SettingsError(
            f"{path} cannot be written: {error.strerror}. "
            "Fix that, or point FOVEAL_CONFIG elsewhere."
        ) from error


def _replace(path: Path, text: str) -> None:
    """Write a file atomically, readable only by its owner, as it may hold a key."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=path.name)
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as stream:
            stream.write(text)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
