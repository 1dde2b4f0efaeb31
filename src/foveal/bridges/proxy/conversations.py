"""A request's body, from bytes to JSON and back."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterable
from fnmatch import fnmatchcase

from pydantic_core import from_json

from foveal.bridges.proxy.formats import Json
from foveal.errors import LimitError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# The most that any provider takes. A history holds every image that was ever sent.
_LARGEST = 512 * 2**20


def check_size(size: int) -> None:
    if size > _LARGEST:
        raise LimitError(
            f"The conversation is over the limit of {_LARGEST // 2**20} MB. "
            "Compact it, or start a new one."
        )


def decode(sent: bytes, encoding: str) -> Json:
    """Empty for a body that is no JSON object: that is for the upstream to refuse."""
    try:
        data = _decompressed(sent, encoding.strip().lower())
        check_size(len(data))
        body = _parsed(data)
    except (ValueError, OSError, EOFError, RecursionError, zlib.error, zstd.ZstdError):
        return {}
    return body if isinstance(body, dict) else {}


def encode(body: Json) -> bytes:
    # JavaScript hosts cut strings inside a surrogate pair. The half leaves as the escape it was.
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


def can_see(body: Json, patterns: Iterable[str]) -> bool:
    model = str(body.get("model", "")).lower()
    return any(fnmatchcase(model, pattern.lower()) for pattern in patterns)


def _parsed(data: bytes) -> object:
    try:
        return from_json(data, cache_strings=False)  # Several times as quick on base64.
    except ValueError:
        return json.loads(data)  # It takes half a surrogate pair.


def _decompressed(sent: bytes, encoding: str) -> bytes:
    match encoding:
        case "gzip":
            return gzip.GzipFile(fileobj=io.BytesIO(sent)).read(_LARGEST + 1)
        case "zstd":
            return zstd.ZstdFile(io.BytesIO(sent)).read(_LARGEST + 1)
        case "deflate":
            return zlib.decompressobj().decompress(sent, _LARGEST + 1)
    return sent
