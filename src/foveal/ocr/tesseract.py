"""Runs Tesseract, which reads the scripts that the built-in models lack."""

import functools
import io
import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from foveal.errors import OcrUnavailableError
from foveal.schema.base import Box

INSTALL_ADVICE = (
    "install Tesseract with the language's data, for example "
    "`apt install tesseract-ocr-kor` or `brew install tesseract-lang`"
)
_PAGE, _LINE = "3", "7"
_SECONDS_A_CALL = 120
_SECONDS_A_LISTING_HOLDS = 60


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    score: float
    line: tuple[str, ...]
    """Shared by the words of one line."""


def installed_languages() -> list[str]:
    """Return Tesseract's names for its installed languages; none if it is not installed."""
    if (program := shutil.which("tesseract")) is None:
        return []
    period = int(time.monotonic() // _SECONDS_A_LISTING_HOLDS)
    return list(_listing(program, os.environ.get("TESSDATA_PREFIX"), period))


@functools.lru_cache(1)
def _listing(*_valid_for: object) -> list[str]:
    return sorted(set(_run(["--list-langs"]).splitlines()[1:]) - {"osd", "equ", "snum"})


def read_page(image: Image.Image, language: str) -> list[Word]:
    return [word for _, word in _read([image], language, _PAGE)]


def read_lines(lines: Sequence[Image.Image], language: str) -> list[list[Word]]:
    """Return the words of each one-line image, from one call, as loading a language is slow."""
    found: list[list[Word]] = [[] for _ in lines]
    for page, word in _read(lines, language, _LINE):
        found[page].append(word)
    return found


def _read(pages: Sequence[Image.Image], language: str, layout: str) -> list[tuple[int, Word]]:
    tiff = io.BytesIO()
    pages[0].save(tiff, "TIFF", save_all=True, append_images=pages[1:], dpi=(300, 300))
    options = ["-l", language, "--psm", layout, "-c", "tessedit_create_tsv=1"]
    words = []
    for row in _run(["stdin", "stdout", *options], tiff.getvalue()).splitlines()[1:]:
        cells = row.split("\t")
        if cells[0] == "5" and cells[11].strip():
            left, top, width, height, score = map(float, cells[6:11])
            box = Box(left, top, left + width, top + height)
            words.append((int(cells[1]) - 1, Word(cells[11], box, score / 100, tuple(cells[1:5]))))
    return words


def _run(arguments: list[str], image: bytes = b"") -> str:
    # Its threads spin against each other on small machines.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=image,
            capture_output=True,
            env=environment,
            timeout=_SECONDS_A_CALL,
            check=True,
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise OcrUnavailableError(
            f"Tesseract could not be run ({error}). Reinstall it, or set FOVEAL_OCR=ppocr."
        ) from error
    return done.stdout.decode()
