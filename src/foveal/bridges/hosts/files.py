"""Reads a host's settings file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from foveal.errors import FovealError

Parser = Callable[[str], object]


class HostError(FovealError):
    """An agent cannot be started or set up."""

    code = "host"


def read_text(path: Path) -> str:
    """Return a file's text, or "" if it is missing. Line ends and a byte order mark are kept."""
    try:
        return path.read_bytes().decode()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeDecodeError:
        raise HostError(f"{path} is not UTF-8, and was left alone. Save it as UTF-8.") from None
    except OSError as error:
        raise HostError(f"{path} cannot be read: {error.strerror}. Check its owner.") from error


def parse_settings(text: str, parse: Parser, name: object) -> dict[str, Any]:
    try:
        settings = parse(text.removeprefix("\ufeff"))
    except ValueError as error:
        raise HostError(f"{name} does not parse, and was left alone: {error}. Fix it.") from None
    if not isinstance(settings, dict | None):
        raise HostError(f"{name} holds no table of settings, and was left alone. Fix it.")
    return settings or {}


def read_settings(path: Path, parse: Parser) -> dict[str, Any]:
    return parse_settings(read_text(path), parse, path)
