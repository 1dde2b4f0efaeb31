"""Parses the numbers that charts print, and formats measured ones."""

import math
import re
from decimal import Decimal
from typing import NamedTuple

_NUMBER = re.compile(
    r"""
    (?P<sign>[-+]?)\s?(?P<currency>[A-Z]{0,2}[$€£¥₹₩])?\s?(?P<late_sign>-?)
    (?P<digits>\d{1,3}(?:[,' ]\d{3})+(?:\.\d+)? | \d{1,3}(?:\.\d{3}){2,} | \d+(?:[.,]\d+)? | \.\d+)
    (?P<exponent>e[-+]?\d{1,2})?
    \s?(?P<size>(?:[kKMBT]|bn|mn|tn|[mb]ill?\.|thousand|[mb]illion|trillion)(?![A-Za-z])|[万亿])?
    \s?(?P<unit>[%‰$€£¥°]?\s?(?:[^\W\d][^\d()]{0,15})?)
    (?:\s?\(.*\)?)?\*{0,3}
    """,
    re.VERBOSE,
)
_DASHES = str.maketrans("−–—‐’\u00a0\u202f", "----'  ")
_POWERS = {
    3: ("k", "K", "thousand"),
    4: ("万",),
    6: ("M", "mn", "mil.", "mill.", "million"),
    8: ("亿",),
    9: ("B", "bn", "bil.", "bill.", "billion"),
    12: ("T", "tn", "trillion"),
}
_POWER_OF = {size: power for power, sizes in _POWERS.items() for size in sizes}
_MAX_LENGTH = 32


class Number(NamedTuple):
    """A printed number, with its exact digits and its unit."""

    exact: Decimal
    unit: str

    @property
    def value(self) -> float:
        return float(self.exact)

    @property
    def step(self) -> float:
        """The value of one in the last printed digit."""
        return 10.0 ** int(self.exact.as_tuple().exponent)

    @property
    def plain(self) -> str:
        """The digits, without separators, exponent or unit."""
        return f"{self.exact:f}"


def parse_number(text: str) -> Number | None:
    """Parse a number with at most a unit and a remark in brackets after it, or return None."""
    found = _NUMBER.fullmatch(text.translate(_DASHES).strip()) if len(text) <= _MAX_LENGTH else None
    if not found:
        return None
    digits = found["digits"]
    if re.fullmatch(r"0,\d+|\d+,(\d{1,2}|\d{4,})", digits):
        digits = digits.replace(",", ".")
    digits = re.sub(r"[,' ]" if digits.count(".") < 2 else r"\.", "", digits)
    sign = "-" if "-" in (found["sign"], found["late_sign"]) else ""
    exact = Decimal(sign + digits + (found["exponent"] or ""))
    unit = found["currency"] or found["unit"].strip()
    return Number(exact.scaleb(_POWER_OF.get(found["size"], 0)), unit)


def rounded(value: float, error: float) -> str:
    """Format the value down to the first digit that `error` puts in doubt."""
    positions = -math.floor(math.log10(max(error, 1e-12)))
    return f"{round(value, positions) + 0.0:.{max(positions, 0)}f}"
