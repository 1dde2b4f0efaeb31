"""Detects scripts that the recogniser lacks, and reads them with Tesseract or drops them."""

import re
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from PIL import Image, ImageOps

from foveal.imaging.arrays import Pixels
from foveal.ocr import tesseract
from foveal.ocr.cell_format import OTHER
from foveal.ocr.confidence import rate, rate_symbols
from foveal.ocr.ctc import Symbol
from foveal.ocr.cyrillic import count_cyrillic, restore_cyrillic
from foveal.ocr.line import OcrLine, sides
from foveal.ocr.line_input import BORDER, CJK, ICON, UNKNOWN_SCRIPT
from foveal.ocr.line_model import read_line
from foveal.ocr.models import in_parallel
from foveal.ocr.recognition import Recognition, rectify
from foveal.schema.base import Checkpoint


@dataclass(frozen=True)
class Script:
    letters: str
    languages: str
    """Tesseract's names, commonest first."""


VIETNAMESE = Script("À-ưẠ-ỹ", "vie")
SCRIPTS = (
    Script("\u0400-\u052f", "rus ukr bul srp bel kaz mkd mon"),
    Script("\uac00-\ud7af", "kor"),
    Script("\u0600-\u06ff", "ara fas urd"),
    Script("\u0900-\u097f", "hin mar nep"),
    Script("\u0e00-\u0e7f", "tha"),
    Script("\u0590-\u05ff", "heb"),
    Script("\u0370-\u03ff", "ell"),
    Script("\u0980-\u09ff", "ben"),
    Script("\u0a00-\u0a7f", "pan"),
    Script("\u0a80-\u0aff", "guj"),
    Script("\u0b80-\u0bff", "tam"),
    Script("\u0c00-\u0c7f", "tel"),
    Script("\u0c80-\u0cff", "kan"),
    Script("\u0d00-\u0d7f", "mal"),
    Script("\u0d80-\u0dff", "sin"),
    Script("\u0e80-\u0eff", "lao"),
    Script("\u1000-\u109f", "mya"),
    Script("\u10a0-\u10ff", "kat"),
    Script("\u0530-\u058f", "hye"),
    Script("\u1200-\u137f", "amh"),
    Script("\u1780-\u17ff", "khm"),
)
_SAMPLED_LINES = 5
_LEAST_TEXT = 8
"""In line heights. Less than this, among many lines that read well, is a squiggle or a logo."""
_SHORTEST_WORD = 14
"""In frames of the line model."""
_ACCEPTED, _OVERRULES = 0.6, 0.88
VIETNAMESE_ACCENT = re.compile("[À-ÃÈ-ÊÌÍÒ-ÕÙÚÝà-ãè-êìíò-õùúýĂăĐđĨĩŨũƠơƯư]")
_NO_VOWEL = re.compile(r"(?<!\S)[B-DF-HJ-NP-TV-XĐb-df-hj-np-tv-xđ][cghmnprt]{1,3}(?![\w'’])")


@dataclass(frozen=True)
class Resolution:
    lines: list[OcrLine | None]
    """The line to report for each reading, or None where it would be nonsense."""
    has_unread_script: bool


def resolve_scripts(
    pixels: Pixels,
    readings: list[Recognition],
    line_count: int,
    languages: list[str],
    checkpoint: Checkpoint,
) -> Resolution:
    """Decide which of PP-OCR's readings stand, and read again those in a script that it lacks."""
    greek = {i for i, reading in enumerate(readings) if _is_greek_prose(reading.text)}
    doubted = [i for i, reading in enumerate(readings) if rate(reading) != "high" or i in greek]
    suspects = [i for i in doubted if _is_uncertain(readings[i])]
    outputs = in_parallel(lambda i: read_line(pixels, readings[i].quad), suspects, checkpoint)
    symbols = {i: output.symbols for i, output in zip(suspects, outputs, strict=True)}
    cyrillic = {i: line for i in suspects if (line := _as_cyrillic(symbols[i], readings[i]))}
    vietnamese = find_vietnamese(readings)
    foreign = [i for i in suspects if _is_foreign(symbols[i], readings[i]) and i not in cyrillic]
    if sum(sides(readings[i].quad)[0] / sides(readings[i].quad)[1] for i in foreign) < _LEAST_TEXT:
        foreign = foreign if 2 * len(foreign) >= line_count else []
    foreign = sorted({*foreign, *greek})
    evidence = foreign + [i for i, line in cyrillic.items() if line.confidence == "low"]

    read = {i: line for i, line in cyrillic.items() if line.confidence != "low"}
    if vietnamese:
        read |= _read_in(VIETNAMESE, pixels, readings, vietnamese, vietnamese, languages)
    for script in SCRIPTS:
        checkpoint()
        if left := [i for i in evidence if i not in read]:
            unread = [i for i in doubted if i not in read]
            read |= _read_in(script, pixels, readings, left, unread, languages)
    read = cyrillic | read

    lost = {*vietnamese, *foreign}
    lost.update(i for i, reading in enumerate(readings) if _is_illegible(reading))
    lines = [
        read.get(i) or (None if i in lost else OcrLine(reading.text, reading.quad, rate(reading)))
        for i, reading in enumerate(readings)
    ]
    return Resolution(lines, any(i not in read for i in (*vietnamese, *foreign)))


def _is_uncertain(reading: Recognition) -> bool:
    return reading.unread_share > 0.04 or reading.score < 0.97


def _is_greek_prose(text: str) -> bool:
    """Return whether it is Greek words. The recogniser has the letters, but none with an accent."""
    greek = len(re.findall("[Α-ω]", text))
    return bool(re.search("[α-ω]{4}", text)) and 2 * greek > sum(map(str.isalpha, text))


def _is_illegible(reading: Recognition) -> bool:
    return reading.score < 0.5 or reading.unread_share > 0.6 or _mostly_unread(reading)


def _is_foreign(symbols: list[Symbol], reading: Recognition) -> bool:
    """Return whether the line model sees a word of another script, which PP-OCR failed to read."""
    unknown = [one for one in symbols if one.text == UNKNOWN_SCRIPT and one.probability > 0.8]
    frames = sum(one.stop - one.start for one in unknown)
    return frames >= _SHORTEST_WORD and (reading.unread_share > 0.1 or reading.score < 0.85)


def _as_cyrillic(symbols: list[Symbol], reading: Recognition) -> OcrLine | None:
    """Return the line model's reading, if it is a credible one of Cyrillic text."""
    symbols = [symbol for symbol in symbols if symbol.text not in (ICON, BORDER)]
    text = " ".join("".join(symbol.text for symbol in symbols).split())
    clear = "".join(symbol.text for symbol in symbols if symbol.probability > 0.8)
    if count_cyrillic(clear) < max(0.2 * len(text), 3):
        return None
    text = restore_cyrillic(re.sub(f"[{CJK}{UNKNOWN_SCRIPT}]", OTHER, text))
    return OcrLine(text, reading.quad, "low" if rate_symbols(symbols) == "low" else "medium")


def _mostly_unread(reading: Recognition) -> bool:
    length, height = sides(reading.quad)
    return length > 1.5 * height and (
        reading.unread_share > 0.3 or (reading.unread_share > 0.1 and reading.score < 0.92)
    )


def find_vietnamese(readings: list[Recognition]) -> list[int]:
    """Return which lines are Vietnamese, whose vowels the recogniser drops at a high score."""
    page = " ".join(reading.text for reading in readings)
    accented = [i for i, reading in enumerate(readings) if VIETNAMESE_ACCENT.search(reading.text)]
    vowelless = [i for i, reading in enumerate(readings) if _NO_VOWEL.search(reading.text)]
    words = " ".join(readings[i].text for i in accented)
    telltale = re.search("[a-zđ][ơư]|[ơư][a-z]", page) or (
        len(_NO_VOWEL.findall(words)) >= max(0.2 * len(words.split()), 2)
    )
    return sorted({*accented, *vowelless}) if telltale else []


def _read_in(
    script: Script,
    pixels: Pixels,
    readings: list[Recognition],
    evidence: list[int],
    doubted: list[int],
    installed: list[str],
) -> dict[int, OcrLine]:
    """Try a few `evidence` lines; if they are in this script, read all that are `doubted`."""
    names = [name for name in script.languages.split() if name in installed][:2]
    if not names:
        return {}
    if script != VIETNAMESE and "eng" in installed:
        names.append("eng")

    def attempt(indexes: list[int], least: float) -> dict[int, OcrLine]:
        crops = [_for_tesseract(pixels, readings[i]) for i in indexes]
        lines = {}
        for i, words in zip(indexes, tesseract.read_lines(crops, "+".join(names)), strict=True):
            text = " ".join(word.text for word in words)
            native = len(re.findall(f"[{script.letters}]", text))
            if native >= (1 if script == VIETNAMESE else 2):
                score = fmean([w.score for w in words], [len(w.text) for w in words])
                well_read = script != VIETNAMESE and readings[i].quality > 0.95
                if score >= (_OVERRULES if well_read else least):
                    lines[i] = OcrLine(text, readings[i].quad, "medium" if score > 0.8 else "low")
        return lines

    sample = sorted(evidence, key=lambda i: -sides(readings[i].quad)[0])[:_SAMPLED_LINES]
    return attempt(doubted, _ACCEPTED) if attempt(sample, 0.8) else {}


def _for_tesseract(pixels: Pixels, reading: Recognition) -> Image.Image:
    """Return the line dark on light, with a margin."""
    grey = rectify(pixels, reading.quad, height=64).mean(2).astype(np.uint8)
    if np.median(grey) < grey.mean():
        grey = 255 - grey
    return ImageOps.expand(Image.fromarray(grey), 12, fill=int(np.median(grey)))
