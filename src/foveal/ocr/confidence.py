"""When a line from the general recogniser is safe to copy."""

import re

from foveal.ocr.line import sides
from foveal.ocr.recognition import Guess
from foveal.schema.base import Confidence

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


def rate(guess: Guess) -> Confidence:
    weakest = min(guess.scores, default=0)
    if guess.merit < 0.85 or weakest < 0.4:
        return "low"
    sure = weakest >= 0.95 and guess.doubt < 0.05 and guess.unread < 0.02
    may_lack_a_point = guess.ink_height < _SMALLEST_SAFE_DIGITS and re.search(r"\d\d", guess.text)
    legible = sides(guess.quad)[1] >= _SMALLEST_SAFE_HEIGHT and not may_lack_a_point
    return "high" if sure and legible and not _LOOK_ALIKES.search(guess.text) else "medium"
