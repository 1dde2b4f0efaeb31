"""Parses and edits JSON, with or without comments and trailing commas."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from foveal.bridges.hosts.editing import cut, newline_of

_STRING = r'("(?:[^"\\]|\\.)*+")'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    name: str
    start: int
    value_start: int
    end: int


def parse(text: str) -> object:
    plain = _plain(text)
    return json.loads(plain) if plain.strip() else None


def add(text: str, section: str, name: str, entry: dict[str, Any]) -> str:
    """Add the entry as its section's first member.

    There it needs no comma after another member's value or comment.
    """
    newline = newline_of(text)
    if not _plain(text).strip():
        text += f"{newline if text else ''}{{{newline}}}{newline}"
    plain = _plain(text)
    opening, depth = plain.index("{"), 1
    if servers := _find(plain, opening, section):
        opening, depth = servers.value_start, 2
    else:
        name, entry = section, {name: entry}
    first = next(_members(plain, opening), None)
    indent = "  " * depth
    if first and (lead := re.search(r"\n([ \t]*)\Z", plain[opening : first.start])):
        indent = lead[1]
    step = indent[: len(indent) // depth]
    member = f"\n{json.dumps(name)}: {json.dumps(entry, indent=step, ensure_ascii=False)}"
    member = member.replace("\n", newline + indent) + ("," if first else "")
    if plain[opening + 1] == "}":
        member += newline + step * (depth - 1)
    # A comment beside the brace stays beside it.
    beside = re.compile(r"[ \t]*//[^\r\n]*|").match(text, opening + 1)
    at = beside.end() if beside else opening + 1
    return text[:at] + member + text[at:]


def remove(text: str, section: str, name: str) -> str:
    plain = _plain(text)
    servers = _find(plain, plain.index("{"), section) if plain.strip() else None
    if not servers or not (ours := _find(plain, servers.value_start, name)):
        return text
    commas = _blanked(_COMMENT, text)
    if after := re.compile(r"\s*,").match(commas, ours.end):
        text = text[: after.end() - 1] + text[after.end() :]
    elif (before := commas[: ours.start].rstrip()).endswith(","):
        text = cut(text, ours.start, ours.end)
        return text[: len(before) - 1] + text[len(before) :]
    return cut(text, ours.start, ours.end)


def _plain(text: str) -> str:
    """Return strict JSON, with every character in its old place."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _members(plain: str, opening: int) -> Iterator[_Member]:
    def past_gap(at: int) -> int:
        gap = _GAP.match(plain, at)
        return gap.end() if gap else at

    if plain[opening] != "{":
        raise ValueError("not an object")
    end = opening + 1
    while plain[start := past_gap(end)] != "}":
        name, end = _DECODER.raw_decode(plain, start)
        _, end = _DECODER.raw_decode(plain, value_start := past_gap(end))
        yield _Member(name, start, value_start, end)


def _find(plain: str, opening: int, name: str) -> _Member | None:
    return {member.name: member for member in _members(plain, opening)}.get(name)
