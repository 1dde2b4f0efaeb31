"""Makes untrusted text harmless, changing as little of it as possible."""

import json
import re
import unicodedata
from bisect import bisect_left
from typing import Any

# Controls, line separators, direction overrides, lone surrogates and invisible tag letters.
_ACTIVE_ABOVE_ASCII = "\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f"
_ACTIVE = re.compile(f"[\x00-\x08\x0a-\x1f{_ACTIVE_ABOVE_ASCII}]")
_ACTIVE_IN_JSON = re.compile(f"[{_ACTIVE_ABOVE_ASCII}]")
_TAG_OPENER = re.compile("[<＜﹤‹˂ᐸ〈⟨❮\u2329]")
_BAR = re.compile("[|｜¦│∣ǀ]")
_BEFORE_QUOTE = re.compile(r'(?<!\\)\\+(?="|$)')
_TAG_NAMES = ("visioncontext", "visualprimitives", "visualrelations")


def inert(text: str) -> str:
    """Return one line that a terminal only prints, with active characters spelled as `\\x1b`."""
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def inert_lines(text: str) -> str:
    """Return inert text that keeps its line breaks."""
    return "\n".join(inert(line) for line in text.split("\n"))


def quote(text: str) -> str:
    """Return one inert line in which no tag of the context opens or closes."""
    return inert(_disarm_tags(text))


def quote_field(text: str) -> str:
    """Quote a value for a line of `| key: value` fields, so that it cannot add a field."""
    return _BAR.sub("&#124;", quote(text))


def cite(text: str) -> str:
    """Return text between quotation marks that it cannot close, for use within a line of ours."""
    escaped = _BEFORE_QUOTE.sub(r"\g<0>\g<0>", quote(text)).replace('"', '\\"')
    return f'"{escaped}"'


def to_json(data: Any, indent: int | None = None) -> str:
    """Return inert JSON that keeps every script readable and splits only at real newlines."""
    text = json.dumps(data, ensure_ascii=False, indent=indent)
    return _ACTIVE_IN_JSON.sub(lambda found: json.dumps(found[0])[1:-1], text)


def _disarm_tags(text: str) -> str:
    if not _TAG_OPENER.search(text):
        return text
    # A model reads through case, width, accents, spacing and invisible characters, so we do too.
    letters = [
        (position, letter)
        for position, character in enumerate(text)
        for letter in unicodedata.normalize("NFKD", character).casefold()
        if letter.isalnum() or letter == ">"
    ]

    def disarm(opener: re.Match[str]) -> str:
        start = bisect_left(letters, (opener.end(), ""))
        following = "".join(letter for _, letter in letters[start : start + 16])
        return "&lt;" if any(_spells(following, name) for name in _TAG_NAMES) else opener[0]

    return _TAG_OPENER.sub(disarm, text)


def _spells(letters: str, name: str) -> bool:
    """Return whether `letters` start with `name`, allowing for other scripts' look-alikes."""
    if len(letters) < len(name):
        return False
    wrong = [got for got, wanted in zip(letters, name, strict=False) if got != wanted]
    return len(name) - len(wrong) >= 3 and not any(letter.isascii() for letter in wrong)
