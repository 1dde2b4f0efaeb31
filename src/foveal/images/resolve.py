"""Resolves an image reference to the bytes of a file."""

import base64
import hashlib
import io
import os
import re
import stat
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO
from urllib.parse import unquote, unquote_to_bytes

from PIL import Image

from foveal.errors import (
    AccessDeniedError,
    FovealError,
    ImageNotFoundError,
    InvalidImageError,
    UsageError,
)
from foveal.images.appearance import to_upright_rgb
from foveal.images.damage import decoding
from foveal.images.limits import MAX_BYTES, check_bytes, check_downloads, check_pixels, most_bytes
from foveal.images.paths import find_file, is_relative, shown, unwrap
from foveal.images.signatures import HEAD
from foveal.schema.base import Checkpoint

_STORED = re.compile(r"(?:(?:attachment:)?sha256:|foveal://image/)(.*)", re.IGNORECASE)
_WEB = re.compile(r"https?://", re.IGNORECASE)
_URL = re.compile(r"data:|[a-z][a-z0-9+.-]+://", re.IGNORECASE)
FIELD_OF_TYPE = {
    "path": "path",
    "url": "url",
    "base64": "data",
    "attachment": "id",
    "resource": "uri",
}
_UNNAMED = "The image"
_LONGEST_PATH = 4096


@dataclass(frozen=True)
class Original:
    """A file as it was given."""

    data: bytes = field(repr=False)
    name: str = _UNNAMED
    """What to call it in a message."""
    repeatable: bool = False
    """Whether its reference can cheaply be resolved again, so that it need not be held."""

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass
class Resolver:
    """Resolves the references of one request."""

    roots: Sequence[Path]
    find_stored: Callable[[str], bytes]
    allow_networks: Sequence[str] = ()
    checkpoint: Checkpoint = lambda: None
    _downloaded: int = field(default=0, init=False)

    def resolve(self, reference: object) -> Original:
        match reference:
            case str():
                return self._from_text(reference)
            case os.PathLike():
                return self._from_path(os.fsdecode(reference))
            case bytes() | bytearray() | memoryview():
                check_bytes(len(reference), _UNNAMED, bytes(reference[:HEAD]))
                return Original(bytes(reference))
            case Image.Image():
                return _from_pixels(reference)
            case Mapping():
                return self._from_object(reference)
        raise UsageError(
            f"An image cannot be given as {type(reference).__name__}. "
            "Give a path, a URL, a sha256: reference, bytes or a PIL image."
        )

    def _from_text(self, pasted: str) -> Original:
        text = unwrap(pasted)
        if not text:
            raise UsageError("The image reference is empty. Give a path or a URL.")
        if text[:5].lower() == "data:":
            return _from_data_url(text)
        if stored := _STORED.fullmatch(text):
            return self._from_store(stored[1])
        if _WEB.match(text):
            return self._from_web(text)
        if _URL.match(text) and text[:5].lower() != "file:":
            raise UsageError(
                f"Foveal cannot fetch {text.partition(':')[0][:20]}: URLs. "
                "Download the image, and give its path."
            )
        return self._from_path(pasted)

    def _from_object(self, reference: Mapping[object, object]) -> Original:
        kind = reference.get("type")
        if not isinstance(kind, str) or kind not in FIELD_OF_TYPE:
            raise UsageError(f'An image object needs a "type": {", ".join(FIELD_OF_TYPE)}.')
        value = reference.get(FIELD_OF_TYPE[kind])
        if not isinstance(value, str):
            raise UsageError(f'An image of type {kind} needs the string "{FIELD_OF_TYPE[kind]}".')
        if kind == "path" and value and not _WEB.match(value):
            return self._from_path(value)
        if kind == "base64" and value[:5].lower() != "data:":
            return _from_base64(value)
        if kind == "attachment" and not _STORED.fullmatch(value):
            return self._from_store(value.removeprefix("attachment:"))
        return self._from_text(value)

    def _from_web(self, url: str) -> Original:
        from foveal.images.fetch import fetch

        data, name = fetch(url, self.allow_networks, self.checkpoint)
        self._downloaded += len(data)
        check_downloads(self._downloaded)
        return Original(data, name)

    def _from_store(self, digits: str) -> Original:
        if not re.fullmatch(r"[0-9a-fA-F]{8,64}", digits):
            raise UsageError("A sha256: reference needs 8 to 64 hexadecimal digits.")
        return Original(self.find_stored(digits.lower()), f"sha256:{digits}", repeatable=True)

    def _from_path(self, pasted: str) -> Original:
        path = find_file(pasted, self.roots)
        name = shown(str(path))
        try:
            facts = path.stat()
            if stat.S_ISDIR(facts.st_mode):
                raise UsageError(f"{name} is a folder. Give a file in it.")
            check_bytes(facts.st_size, name)
            with open(path, "rb", opener=_open_without_waiting) as stream:
                return Original(read_stream(stream, name), name, stat.S_ISREG(facts.st_mode))
        except FileNotFoundError as error:
            raise ImageNotFoundError(f"There is no file {name}. Check the path.") from error
        except OSError as error:
            raise AccessDeniedError(
                f"{name} cannot be opened: {error.strerror}. "
                "Check its permissions, and that no other program has locked it."
            ) from error


def anchored(reference: object, folder: Path) -> object:
    """Return the reference, with a relative path made to start in `folder`."""
    if not isinstance(reference, str):
        return reference
    text = unwrap(reference).removeprefix("@")
    if not text or _URL.match(text) or _STORED.fullmatch(text) or not is_relative(text):
        return reference
    literal = folder / reference
    return str(literal if os.path.exists(literal) else folder / text)  # noqa: PTH110


def fingerprint(reference: object, roots: Sequence[Path]) -> str:
    """Return a hash of a reference that changes when the file it names does. Nothing is read."""
    if isinstance(reference, bytes):
        return hashlib.sha256(reference).hexdigest()
    parts = list(reference.values()) if isinstance(reference, Mapping) else [reference]
    digest = hashlib.sha256(ascii(reference).encode())
    for part in parts:
        if isinstance(part, str) and len(part) <= _LONGEST_PATH:
            with suppress(FovealError, OSError):
                facts = find_file(part, roots).stat()
                digest.update(f"{facts.st_ino} {facts.st_mtime_ns} {facts.st_size}".encode())
    return digest.hexdigest()


def read_stream(stream: IO[bytes], name: str = _UNNAMED) -> bytes:
    """Read a whole stream, but no more of an endless one than it takes to refuse it."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        data += stream.read(most_bytes(data) - MAX_BYTES)
    check_bytes(len(data), name, data)
    return data


def _open_without_waiting(path: str, flags: int) -> int:
    """Open a file without blocking, as a named pipe would wait for a writer for ever."""
    no_wait = getattr(os, "O_NONBLOCK", 0)
    descriptor = os.open(path, flags | no_wait)
    if no_wait:
        os.set_blocking(descriptor, True)
    return descriptor


def _from_data_url(url: str) -> Original:
    header, comma, payload = url.partition(",")
    if not comma:
        raise InvalidImageError("The data URL has no comma. Write data:image/png;base64,<data>.")
    check_bytes(len(payload) // 3, _UNNAMED)
    if header.lower().rstrip().endswith("base64"):
        return _from_base64(unquote(payload))
    data = unquote_to_bytes(payload.encode(errors="replace"))
    check_bytes(len(data), _UNNAMED, data)
    return Original(data)


def _from_base64(text: str) -> Original:
    digits = "".join(text.split()).rstrip("=")
    check_bytes(len(digits) * 3 // 4, _UNNAMED)
    try:
        data = base64.b64decode(digits + "=" * (-len(digits) % 4), "-_", validate=True)
    except ValueError as error:
        raise InvalidImageError(
            "The image's data is not valid base64. Encode the whole file again."
        ) from error
    check_bytes(len(data), _UNNAMED, data)
    return Original(data)


def _from_pixels(image: Image.Image) -> Original:
    check_pixels(image.size, _UNNAMED)
    encoded = io.BytesIO()
    with decoding(_UNNAMED, image.format or "image"):
        to_upright_rgb(image.copy()).save(encoded, "PNG", compress_level=1)
    return Original(encoded.getvalue())
