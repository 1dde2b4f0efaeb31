"""Values from a model's JSON, which may hold anything in any place."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

Fields = Mapping[str, Any]

_AMOUNT = re.compile(r"[$€£¥]?(-?\d{1,20}(?:\.\d{1,20})?(?:e[-+]?\d{1,2})?) ?%?", re.ASCII)


def items_in(value: object) -> Iterator[Fields]:
    waiting = [value]
    while waiting:
        if isinstance(one := waiting.pop(), Mapping):
            yield one
        elif isinstance(one, list):
            waiting += reversed(one)


def words_in(value: object) -> str:
    match value:
        case bool():
            return "Yes." if value else "No."
        case list():
            return "\n".join(words_in(one) for one in value if not isinstance(one, list)).strip()
        case str() | int() | float():
            # JSON can spell half of a surrogate pair, which UTF-8 cannot.
            return str(value).strip().encode(errors="replace").decode()
    return ""


def one_line(value: object) -> str:
    return " ".join(words_in(value).split())


def line_number(value: object) -> int | None:
    found = re.fullmatch(r"L?([0-9]{1,6})", words_in(value))
    return (int(found[1]) or None) if found else None


def decimal(value: object) -> str | None:
    """A number, written plainly."""
    found = _AMOUNT.fullmatch(re.sub(r",(?=\d{3}\b)", "", words_in(value)))
    return f"{Decimal(found[1]).normalize():f}" if found else None
