"""Results and failures as JSON, the same over HTTP and for programs that speak MCP."""

import logging
import math
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import Field

from foveal.bridges.serving.queue import BusyError
from foveal.errors import FovealError, InstallationError, Reason, UnavailableError
from foveal.result import Result
from foveal.schema.base import Record
from foveal.schema.evidence import Evidence

_log = logging.getLogger(__name__)


class Analysis(Record):
    """One result in all its forms."""

    evidence: Evidence
    context: str = Field(description="The <vision-context>, for a model.")
    text: str = Field(description="All the text, in reading order.")


class Fault(Record):
    code: str = Field(description="Stable, to branch on.")
    message: str = Field(description="The cause and the remedy.")
    reason: Reason | None = Field(None, description="Why the vision model is unavailable.")
    cause: str | None = Field(None, description="A finer word than `reason`, such as no_credit.")
    retry_after: int | None = Field(None, description="Seconds to wait before trying again.")


class Failure(Record):
    """Why a request failed."""

    error: Fault
    partial: Analysis | None = Field(None, description="What was measured all the same.")


def analysis(result: Result) -> dict[str, Any]:
    """Return a result as JSON in the shape of `Analysis`."""
    return {"evidence": result.to_dict(), "context": result.to_context(), "text": result.to_text()}


def failure(error: FovealError) -> dict[str, Any]:
    """Return an error as JSON in the shape of `Failure`."""
    fault: dict[str, Any] = {"code": error.code, "message": str(error)}
    if isinstance(error, BusyError | UnavailableError) and error.retry_after is not None:
        fault["retryAfter"] = math.ceil(error.retry_after)
    if isinstance(error, UnavailableError):
        fault |= {"reason": error.reason, "cause": error.cause}
    return {"error": fault} | ({"partial": analysis(error.partial)} if error.partial else {})


@contextmanager
def reportable() -> Iterator[None]:
    """Turn a bug into a `FovealError`, without its message, which may quote an image or a key."""
    try:
        yield
    except FovealError:
        raise
    except ImportError as error:
        raise InstallationError(error.name or "one of its parts") from None
    except Exception as error:
        name = type(error).__name__
        _log.error("Unexpected %s:\n%s", name, "".join(traceback.format_tb(error.__traceback__)))
        raise FovealError(f"Foveal met an unexpected {name}. Its log says where.") from None
