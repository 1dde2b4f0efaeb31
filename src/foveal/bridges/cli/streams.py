"""Prints results to standard output and the rest to standard error, without escape codes."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from foveal.render.quoting import inert_lines


def use_utf8() -> None:
    """Set both streams to UTF-8 and bare newlines, as a pipe's reader expects in any locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def emit(text: str) -> None:
    """Print a result to standard output."""
    print(inert_lines(text), flush=True)


@contextmanager
def reporting_a_full_disk() -> Iterator[None]:
    """Exit with a plain message if the output cannot be written."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        # What is still buffered would fail again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(
            f"Error: The output cannot be written: {error.strerror}. Make room, and try again."
        )


def tell(message: str) -> None:
    """Print a message to standard error."""
    print(inert_lines(message), file=sys.stderr, flush=True)
