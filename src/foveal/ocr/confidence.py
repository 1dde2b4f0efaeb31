"""Rates how safe a recognised line is to copy."""

import re

from foveal.ocr.ctc import Symbol
from foveal.ocr.line import sides
from foveal.ocr.recognition import Recognition
from foveal.schema.base import Confidence

SURE, _LIKELY = 0.92, 0.55
_SURE_STROKE = 0.97
"""For `I` and `l`, which many fonts draw alike."""
_SMALLEST_SAFE_HEIGHT, _SMALLEST_SAFE_DIGITS = 14, 8.5
# The recogniser is as sure of these when it is wrong as when it is right.
_LOOK_ALIKES = re.compile(
    r"""
    [`|^~\\"“”‘„–—] | (?<!\w)['’] | ['’](?!\w) | __ | --
    | \d\w*[IlO] | [IlO][A-Za-z]?\d     # in a code, spelling cannot tell I, l and 1, or O and 0
    | [a-z]I(?![a-z]{2}) | [A-Z]{2}l | \b[Il]{2} | \bl\b
    """,
    re.VERBOSE | re.ASCII,
)


def rate_symbols(symbols: list[Symbol]) -> Confidence:
    """Rate the line model's reading by its weakest symbol."""
    weakest = min(symbol.probability for symbol in symbols)
    is_sure = weakest >= SURE and all(
        symbol.probability >= _SURE_STROKE for symbol in symbols if symbol.text in ("I", "l")
    )
    return "high" if is_sure else "medium" if weakest >= _LIKELY else "low"


def rate(reading: Recognition) -> Confidence:
    """Rate PP-OCR's reading, where nothing else has checked it."""
    weakest = min(reading.scores, default=0)
    if reading.quality < 0.85 or weakest < 0.4:
        return "low"
    sure = weakest >= 0.95 and reading.rival_score < 0.05 and reading.unread_share < 0.02
    may_lack_a_point = reading.ink_height < _SMALLEST_SAFE_DIGITS and re.search(
        r"\d\d", reading.text
    )
    legible = sides(reading.quad)[1] >= _SMALLEST_SAFE_HEIGHT and not may_lack_a_point
    return "high" if sure and legible and not _LOOK_ALIKES.search(reading.text) else "medium"
