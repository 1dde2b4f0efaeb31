"""Splits text into words and values that compare equal across case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{_UNSPACED}]"
TOKEN = re.compile(
    rf"[{_UNSPACED}]|(?:(?<![\w)%-])[-−](?=\d))?{_LETTER}+(?:(?<=\d)[.,:/-]\d{_LETTER}*)*"
)
_MISREAD = 0.85
_GROUPED = re.compile(r"-?\d{1,3}(,\d{3})+(\.\d+)?")


class Token(NamedTuple):
    """A word or a value: its normalized key, and how it was written."""

    key: str
    written: str
    is_code: bool
    """An identifier or a quoted literal, which no translation or paraphrase would touch."""

    @property
    def digits(self) -> str:
        """The token's digits, which stay the same however a number or a date is formatted."""
        groups = re.findall(r"\d+", self.key)
        is_date = len(groups) == 3 and "," not in self.key
        return "".join(sorted(group.lstrip("0") for group in groups) if is_date else groups)


def tokens(text: str) -> list[Token]:
    text = unicodedata.normalize("NFKC", text)
    return [Token(_key(found[0]), found[0], _is_code(found)) for found in TOKEN.finditer(text)]


def keys(text: str) -> list[str]:
    """Return the normalized form of each token in the text."""
    return [token.key for token in tokens(text)]


def similarity(a: str, b: str) -> float:
    """Return how alike two strings are, from 0 to 1."""
    return SequenceMatcher(None, a, b, autojunk=False).ratio()


def same_names(name: str, names: Sequence[str]) -> list[int]:
    """Return the indexes of the `names` equal to `name`, or else of its one near misreading."""
    wanted, known = "".join(keys(name)), ["".join(keys(one)) for one in names]
    if same := [n for n, one in enumerate(names) if one == name]:
        return same
    if same := [n for n, key in enumerate(known) if wanted and key == wanted]:
        return same
    near = [
        n
        for n, key in enumerate(known)
        if wanted
        and len(key) == len(wanted)
        and key[-1] == wanted[-1]
        and re.findall(r"\d+", key) == re.findall(r"\d+", wanted)
        and similarity(key, wanted) >= _MISREAD
    ]
    return near if len(near) == 1 else []


def _key(written: str) -> str:
    key = written.casefold().replace("−", "-")
    if _GROUPED.fullmatch(key):
        key = key.replace(",", "")
    return re.sub(r"^(-?\d+)\.00$", r"\1", key)


def _is_code(found: re.Match[str]) -> bool:
    before, after = found.string[found.start() - 1 : found.start()], found.string[found.end() :][:1]
    is_literal = before == after and before in ("'", "`")
    return is_literal or bool(re.search(r"_|[a-z][A-Z]", found[0]))
