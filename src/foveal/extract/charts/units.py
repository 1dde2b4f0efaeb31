"""Brings numbers whose unit changes with their size, such as 900 KiB and 1.2 MiB, to one unit."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

from foveal.extract.charts.numbers import Number, parse_number

_SECONDS = {
    "ns": 1e-9, "µs": 1e-6, "μs": 1e-6, "us": 1e-6, "ms": 1e-3, "s": 1, "sec": 1, "secs": 1,
    "min": 60, "mins": 60, "h": 3600, "hour": 3600, "hours": 3600, "day": 86400, "days": 86400,
}  # fmt: skip
_PREFIXED = re.compile(r"([kKMGTP])(i?)(?:[Bb](?:it)?(?:/?s|ps)?|Hz|Wh?)")
_BARE_B = re.compile(r"([\d.,]+)( ?)B")
_POINTED = re.compile(r"(?<![\d.,])([1-9]\d{0,2})\.(\d00)(?![\d.,])")
_LARGE = re.compile(r"^\$?(?:[1-9]\d{0,2},\d00|[1-9]00)$")
_ROUND_STEPS = 1, 2, 2.5, 5


def unit_size(unit: str) -> float:
    """Return how many of its base unit a unit is: 1024 for KiB, 0.001 for ms, 1 if unknown."""
    if found := _PREFIXED.fullmatch(unit):
        return float((1024 if found[2] else 1000) ** ("KMGTP".index(found[1].upper()) + 1))
    return _SECONDS.get(unit, 1)


def in_unit(number: Number, unit: str) -> Number:
    """Return the number in another unit of its kind. One without a unit is taken to be in it."""
    ratio = unit_size(number.unit) / unit_size(unit)
    if ratio == 1 or not (number.unit and unit):
        return number
    digits = len(number.exact.as_tuple().digits)
    return Number(Decimal(f"{number.value * ratio:.{digits}e}").normalize(), unit)


def parse_together(texts: Sequence[str]) -> list[Number | None]:
    """Parse numbers of one kind. Their company tells whether "5 B" is bytes or billions."""
    if _are_thousands(texts):
        texts = [_POINTED.sub(r"\1,\2", text) for text in texts]
    numbers = [parse_number(text) for text in texts]
    has_bytes = any(number and "B" in number.unit for number in numbers)
    has_millions = any(text.endswith("M") for text in texts)
    for index, text in enumerate(texts):
        found = _BARE_B.fullmatch(text)
        if found and (has_bytes or (found[2] and not has_millions)):
            digits = parse_number(found[1])
            numbers[index] = digits and digits._replace(unit="B")
    return numbers


def _are_thousands(texts: Sequence[str]) -> bool:
    """Return whether "2.000" means 2,000. A small comma is read as a point, and some write so."""
    pointed = [found for text in texts if (found := _POINTED.search(text))]
    is_padded = len(pointed) > 1 and all(found[2] == "000" for found in pointed)
    return bool(pointed) and any(
        _LARGE.search(text) or (is_padded and text.lstrip("$") == "0") for text in texts
    )


def unrounded(numbers: Sequence[Number]) -> list[float] | None:
    """Return the evenly stepped values, in the base unit, that were rounded to these rising ticks.

    Steps of 2.5 GB are printed as 0, 2, 5, 7 and 9 GiB, and quarters of 30 as 0, 8, 15, 23 and 30.
    None if no such step fits.
    """
    values = [number.value * unit_size(number.unit) for number in numbers]
    slacks = [0.501 * number.step * unit_size(number.unit) for number in numbers]
    rough = (values[-1] - values[0]) / (len(values) - 1)
    if not 0 < rough < math.inf:
        return None
    power = 10.0 ** math.floor(math.log10(rough))
    step = min((power * n for n in (*_ROUND_STEPS, 10)), key=lambda step: abs(step - rough))
    for size in (step, rough) if values[0] == 0 else (step,):
        exact = [size * (round(values[0] / size) + n) for n in range(len(values))]
        if all(abs(a - b) <= slack for a, b, slack in zip(exact, values, slacks, strict=True)):
            return exact
    return None
