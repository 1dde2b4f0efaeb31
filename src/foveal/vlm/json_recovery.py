"""Recovers JSON from a model's reply, however it is wrapped or broken."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import json_repair

_LONGEST = 100_000
_THINKING_ENDS = re.compile(r"</think(?:ing)?>|◁/think▷")
_THINKING_STARTS = re.compile(r"<think(?:ing)?>|◁think▷")
_JSON_STARTS = re.compile(r"""(?:\[\s*)?\{\s*(?:["'“]|\w+\s*:)""")
_GOES_ON = re.compile(r'\s*,\s*"')
_STRING_OR_MARK = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{},]', re.DOTALL)
_TAG = r"<[|｜]{0,2}%s[|｜]{0,2}>"
_TAGGED = re.compile(
    _TAG % "(?:ref|object_ref_start)"
    + "([^<]*)"
    + _TAG % "(?:/ref|object_ref_end)"
    + r"\s*"
    + _TAG % "(?:box|det|box_start)"
    + "([^<]*)"
    + _TAG % "(?:/box|/det|box_end)"
)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def without_thinking(text: str) -> str:
    """Return the text without its reasoning block.

    A template may have opened the block, and a cap may have kept it from closing.
    """
    if is_json(text):  # Then any such tag is a quotation.
        return text
    return _THINKING_STARTS.split(_THINKING_ENDS.split(text)[-1])[0].strip()


def is_json(text: str) -> bool:
    """Whether the whole text is a JSON object or array."""
    try:
        return isinstance(json.loads(text), dict | list)
    except (ValueError, RecursionError):
        return False


def numbers_in(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]


def recover_json(text: str, cut_off: bool) -> list[Any]:
    """Return every JSON value in the text, or else the objects in a family's own box tags."""
    cut_off, text = cut_off or len(text) > _LONGEST, text[:_LONGEST]
    return list(_json_values(text, cut_off)) or list(_tagged_objects(text))


def _json_values(text: str, cut_off: bool) -> Iterator[Any]:
    position = 0
    while start := _JSON_STARTS.search(text, position):
        with suppress(ValueError, RecursionError):
            value, position = json.JSONDecoder().raw_decode(text, start.start())
            if not _GOES_ON.match(text, position):
                yield value
                continue
        rest = text[start.start() :]
        with suppress(ValueError, RecursionError):
            yield json_repair.loads(_finished_part(rest) if cut_off else rest)
        return


def _finished_part(text: str) -> str:
    """Return cut-off JSON up to the end of its last complete object or top-level member.

    Closing the brackets instead would accept 15 where 150 was coming.
    """
    depth = end = 0
    for mark in _STRING_OR_MARK.finditer(text):
        depth += (mark[0] in ("[", "{")) - (mark[0] in ("]", "}"))
        if mark[0] == "}":
            end = mark.end()
        elif mark[0] == "," and depth == 1:
            end = mark.start()
    return text[:end]


def _tagged_objects(text: str) -> Iterator[dict[str, Any]]:
    for label, boxes in _TAGGED.findall(text):
        numbers = numbers_in(boxes)
        if len(numbers) % 4 == 0:
            for start in range(0, len(numbers), 4):
                yield {"label": label, "box": numbers[start : start + 4]}
