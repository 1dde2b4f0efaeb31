"""Reads typed values from a model's JSON, which may hold anything in any place."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

Fields = Mapping[str, Any]

_AMOUNT = re.compile(r"[$€£¥]?(-?\d{1,20}(?:\.\d{1,20})?(?:e[-+]?\d{1,2})?) ?%?", re.ASCII)


def items_in(value: object) -> Iterator[Fields]:
    """Yield the JSON objects in a value, through any nesting of lists."""
    waiting = [value]
    while waiting:
        if isinstance(one := waiting.pop(), Mapping):
            yield one
        elif isinstance(one, list):
            waiting += reversed(one)


def text_of(value: object) -> str:
    """Return a scalar or a list as text, and anything else as ""."""
    match value:
        case bool():
            return "Yes." if value else "No."
        case list():
            return "\n".join(text_of(one) for one in value if not isinstance(one, list)).strip()
        case str() | int() | float():
            # JSON can spell half of a surrogate pair, which UTF-8 cannot.
            return str(value).strip().encode(errors="replace").decode()
    return ""


def one_line(value: object) -> str:
    """Return a value as text on one line."""
    return " ".join(text_of(value).split())


def line_number(value: object) -> int | None:
    """Parse a line number such as 7 or "L7". Return None for 0 or anything else."""
    found = re.fullmatch(r"L?([0-9]{1,6})", text_of(value))
    return (int(found[1]) or None) if found else None


def decimal(value: object) -> str | None:
    """Return an amount such as "$1,200" as a plain decimal, or None if it is no number."""
    found = _AMOUNT.fullmatch(re.sub(r",(?=\d{3}\b)", "", text_of(value)))
    return f"{Decimal(found[1]).normalize():f}" if found else None
