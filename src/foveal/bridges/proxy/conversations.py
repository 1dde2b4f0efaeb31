"""Decodes a request's body to JSON, and encodes it again."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import IO

from pydantic_core import from_json

from foveal.bridges.proxy.formats import Json
from foveal.errors import LimitError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# The most that any provider takes. A history holds every image that was ever sent.
_LARGEST = 512 * 2**20
_COMPRESSED = ("gzip", "zstd", "deflate")
_CHUNK = 2**20
_UNREADABLE = (ValueError, OSError, EOFError, RecursionError, zlib.error, zstd.ZstdError)


def check_size(size: int) -> None:
    if size > _LARGEST:
        raise LimitError(
            f"The conversation is over the limit of {_LARGEST // 2**20} MB. "
            "Compact it, or start a new one."
        )


def plain_size(sent: IO[bytes], encoding: str) -> int:
    """Return the body's size once it is decompressed, without holding it."""
    if encoding not in _COMPRESSED:
        return sent.seek(0, io.SEEK_END)
    size = 0
    with suppress(*_UNREADABLE):
        for chunk in _chunks(sent, encoding):
            check_size(size := size + len(chunk))
    return size


def decode(sent: IO[bytes], encoding: str) -> Json:
    """Return the body's JSON object, or an empty one: a bad body is for the upstream to refuse."""
    try:
        sent.seek(0)
        is_plain = encoding not in _COMPRESSED
        body = _parsed(sent.read() if is_plain else b"".join(_chunks(sent, encoding)))
    except _UNREADABLE:
        return {}
    return body if isinstance(body, dict) else {}


def encode(body: Json) -> bytes:
    # JavaScript hosts cut strings inside a surrogate pair. The half leaves as the escape it was.
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


def has_vision(body: Json, patterns: Iterable[str]) -> bool:
    """Whether the body's model matches one of the patterns for vision models."""
    model = str(body.get("model", "")).lower()
    return any(fnmatchcase(model, pattern.lower()) for pattern in patterns)


def _parsed(data: bytes) -> object:
    try:
        return from_json(data, cache_strings=False)  # Several times as quick on base64.
    except ValueError:
        return json.loads(data)  # It takes half a surrogate pair.


def _chunks(sent: IO[bytes], encoding: str) -> Iterator[bytes]:
    sent.seek(0)
    if encoding == "deflate":
        inflater = zlib.decompressobj()
        while not inflater.eof and (data := inflater.unconsumed_tail or sent.read(_CHUNK)):
            yield inflater.decompress(data, _CHUNK)
        yield inflater.flush()
    else:
        stream = (
            gzip.GzipFile(fileobj=sent, mode="rb") if encoding == "gzip" else zstd.ZstdFile(sent)
        )
        yield from iter(lambda: stream.read(_CHUNK), b"")
