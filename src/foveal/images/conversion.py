"""Opens the files that another program must first turn into a PNG or a PDF."""

import base64
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from pydantic import BaseModel

from foveal.images.view import Document, Region, View
from foveal.schema.base import Checkpoint, Record
from foveal.version import __version__

Stored = TypeVar("Stored", bound=BaseModel)
# Raise it when the same file would convert to other pixels.
_VERSION = 2
_SECONDS_BETWEEN_CHECKS = 0.05


class Cache(Protocol):
    """The part of the store that keeps what is made from a file."""

    def keep_reading(self, key: str, reading: BaseModel) -> None: ...
    def load_reading(self, key: str, shape: type[Stored]) -> Stored | None: ...


class Conversion(NamedTuple):
    """A converted file, and sentences on how it differs from the original."""

    data: bytes
    notes: Sequence[str] = ()


class _StoredConversion(Record):
    base64: str
    notes: Sequence[str]


def convert_once(sha256: str, cache: Cache | None, convert: Callable[[], Conversion]) -> Conversion:
    """Return the stored conversion of a file, or else make and store it."""
    key = f"conversion:{sha256}:{__version__}:{_VERSION}"
    if cache and (known := cache.load_reading(key, _StoredConversion)):
        return Conversion(base64.b64decode(known.base64), known.notes)
    made = convert()
    if cache:
        encoded = base64.b64encode(made.data).decode()
        cache.keep_reading(key, _StoredConversion(base64=encoded, notes=made.notes))
    return made


class Converted:
    """A converted file as a `Document`, whose views carry the conversion's notes."""

    def __init__(self, document: Document, notes: Sequence[str]) -> None:
        self._document, self._notes = document, notes
        self.page_count, self.unit = document.page_count, document.unit

    def check_limits(self, page: int) -> None:
        self._document.check_limits(page)

    def view(self, page: int, region: Region = None) -> View:
        view = self._document.view(page, region)
        return replace(view, notes=(*self._notes, *view.notes))

    def close(self) -> None:
        self._document.close()


def run_converter(
    command: Sequence[str],
    folder: Path,
    seconds: float,
    checkpoint: Checkpoint,
    variables: Mapping[str, str] | None = None,
) -> None:
    """Run a program in `folder`. Past `seconds`, stop it and raise `TimeoutError`."""
    end = time.monotonic() + seconds
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **(variables or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            while process.poll() is None:
                checkpoint()
                if time.monotonic() > end:
                    raise TimeoutError
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_SECONDS_BETWEEN_CHECKS)
        finally:
            if process.poll() is None:
                _kill_with_children(process.pid)


def _kill_with_children(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        os.killpg(pid, signal.SIGKILL)
