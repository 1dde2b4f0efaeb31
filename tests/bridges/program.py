"""The real program, in a process of its own."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-m", "foveal"]


def run(command, stdin=b"", **variables):
    environment = {**os.environ, **variables}
    done = subprocess.run(command, input=stdin, capture_output=True, env=environment, timeout=300)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def foveal(*arguments, **options):
    done = run([*PROGRAM, *arguments], **options)
    assert "Traceback (most" not in done.stderr
    return done


def on_a_terminal(*arguments):
    """All that the program writes when its three streams are a terminal."""
    pytest.importorskip("termios")
    screen, line = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(
        [*PROGRAM, *arguments], stdin=line, stdout=line, stderr=line, env=environment
    ):
        os.close(line)
        shown = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown.decode().replace("\r\n", "\n")


def write_pdf(name, *pages):
    """A PDF with a text layer, so that its text is known to the character."""
    with rc_context({"pdf.fonttype": 42, "text.parse_math": False}), PdfPages(name) as pdf:
        for text in pages:
            lines = text.split("\n")
            figure = Figure(figsize=(7, (len(lines) + 3) / 4))
            for row, line in enumerate(lines):
                figure.text(0.05, 1 - (row + 2) / (len(lines) + 3), line)
            pdf.savefig(figure)
    return name
