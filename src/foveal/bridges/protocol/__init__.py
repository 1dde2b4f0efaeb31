"""PROTOCOL v1: one request in, exactly one JSON object out."""

import json
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from foveal import errors
from foveal.api import Foveal, make_request
from foveal.bridges.cli.streams import emit, reporting_a_full_disk
from foveal.bridges.protocol.envelope import read_envelope
from foveal.bridges.readiness import missing_key
from foveal.result import translation_caps
from foveal.settings import load_settings
from foveal.version import __version__

Reply = dict[str, Any]

VERSION = 1
_USAGE = (
    "Usage: foveal protocol IMAGE [QUESTION...] | --self-check | --protocol-version. "
    'With no arguments, send {"protocol": 1, "image": {"path": "shot.png"}} on standard input.'
)
_EXIT_CODES = {"image_not_found": 1, "internal": 1, "usage": 2}
# The protocol's words are a closed set. A failure that is not listed here is `internal`.
_ERROR_CODES = {errors.UsageError: "usage", errors.ImageNotFoundError: "image_not_found"}
_REASONS = {
    errors.InvalidImageError: "invalid_image",
    errors.AccessDeniedError: "invalid_image",
    errors.LimitError: "invalid_image",
    errors.DeadlineError: "upstream",
}


def main(arguments: Sequence[str]) -> int:
    """Print the reply, and return the exit code."""
    with _stdout_diverted():
        try:
            reply = _answer(arguments)
        except Exception as error:
            reply = _failure(error)
    # ASCII is UTF-8 too, and survives an adapter that decodes by its locale.
    with reporting_a_full_disk():
        emit(json.dumps({"protocol": VERSION, "core_version": __version__, **reply}))
    return _EXIT_CODES[reply["error"]["code"]] if "error" in reply else 0


def _answer(arguments: Sequence[str]) -> Reply:
    match arguments:
        case ["--protocol-version", *_]:
            return {"status": "ok", "cli": "foveal protocol"}
        case ["--self-check", *_]:
            return _self_check()
        case ["--help" | "-h", *_]:
            print(_USAGE, file=sys.stderr)
            return {"status": "ok", "usage": _USAGE}
        case ["--", image, *words]:
            return _translate(image, " ".join(words))
        case [image, *words] if not image.startswith("-"):
            return _translate(image, " ".join(words))
        case [] if sys.stdin and not sys.stdin.isatty():
            sent = read_envelope(sys.stdin.buffer)
            options = sent.options
            return _translate(
                sent.image.reference, sent.question, options.model, options.max_objects
            )
    raise errors.UsageError(_USAGE)


def _translate(
    image: object, question: str | None, model: str | None = None, max_objects: int | None = None
) -> Reply:
    caps = translation_caps(max_objects)
    request = make_request([image], instruction=question or None, model=model or None, **caps)
    result = Foveal().run(request)
    return {"status": "ok", "context": result.to_context(), "model": result.backend.model}


def _self_check() -> Reply:
    settings = load_settings()
    checks = {
        "openrouter_key": settings.backend == "openrouter" and bool(settings.api_key),
        "key_source": settings.key_source,
        "core_import": True,  # The root cli.py answers when it is not.
    }
    remedy = missing_key(settings)
    return {
        **(_unavailable("no_api_key", remedy) if remedy else {"status": "ok"}),
        "checks": checks,
    }


def _failure(error: Exception) -> Reply:
    partial = error.partial if isinstance(error, errors.FovealError) else None
    measured = {"partial": True, "context": partial.to_context()} if partial else {}
    if isinstance(error, errors.UnavailableError):
        return _unavailable(error.reason, str(error)) | measured
    for kind, reason in _REASONS.items():
        if isinstance(error, kind):
            return _unavailable(reason, str(error)) | measured
    if isinstance(error, errors.FovealError):
        message = str(error)
    elif isinstance(error, ImportError):
        message = f"Foveal is not fully installed ({error}). Run `foveal doctor`."
    else:
        # The frames only: an exception's own words may quote the image or a key.
        traceback.print_tb(error.__traceback__)
        message = f"Foveal met an unexpected {type(error).__name__}. Standard error says where."
    code = next(
        (code for kind, code in _ERROR_CODES.items() if isinstance(error, kind)), "internal"
    )
    return {"status": "error", "error": {"code": code, "message": message}}


def _unavailable(reason: str, message: str) -> Reply:
    return {"status": "unavailable", "unavailable": {"reason": reason, "message": message}}


@contextmanager
def _stdout_diverted() -> Iterator[None]:
    """Send to standard error whatever a library prints, from Python or from C."""
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
