"""Standard output carries the result and standard error the rest. Neither carries escape codes."""

import io
import sys

from foveal.render.quoting import inert_lines


def speak_utf8() -> None:
    """Whatever the locale: a program at the other end of a pipe expects UTF-8 and bare newlines."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def emit(text: str) -> None:
    print(inert_lines(text), flush=True)


def tell(message: str) -> None:
    print(inert_lines(message), file=sys.stderr, flush=True)
