"""Writes what a model is told in place of an image that could not be read at all."""

from foveal.errors import FovealError
from foveal.render.quoting import quote

_LONGEST_REASON = 400


def describe_unread(error: FovealError, sha256: str | None) -> str:
    return "\n".join(
        [
            "<vision-context>",
            *([f"image: sha256:{sha256}"] if sha256 else []),
            f"unread: an image or PDF here could not be read (reason: {error.code}); "
            "do not guess what it shows",
            f"uncertainty: {quote(str(error)[:_LONGEST_REASON])}",
            "</vision-context>",
        ]
    )
