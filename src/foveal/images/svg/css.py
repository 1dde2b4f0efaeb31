"""Writes out the CSS that resvg lacks and would draw black: variables and newer colours."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from foveal.images.svg.names import local_name

_DEFINITION = re.compile(r"(?<![\w(-])(--[\w-]+)\s*:([^;{}]*);?")
_CALL = re.compile(r"\b(var|light-dark)\(")
_PUNCTUATION = re.compile(r"[(),]")
_NEWER_COLOUR = re.compile(r"\b(?:color|color-mix|oklch|oklab|lch|lab)\(")
# Figma gives a wide-gamut colour right after the plain one, for programs that lack it.
_OVERRIDE = re.compile(
    rf"((?<![\w-])([\w-]+)\s*:[^;:{{}}]*;)\s*\2\s*:\s*{_NEWER_COLOUR.pattern}[^;{{}}]*;?"
)
_LONGEST_VALUE = 2000


@dataclass
class _Scope:
    """The variables that one element defines, over those that it inherits."""

    definitions: dict[str, str]
    outer: "_Scope | None" = None
    _values: dict[str, str] = field(default_factory=dict)

    def value(self, name: str) -> str:
        if name not in self.definitions:
            return self.outer.value(name) if self.outer else ""
        if name not in self._values:
            self._values[name] = ""  # A variable that names itself has no value.
            self._values[name] = _expanded(self.definitions[name].strip(), self.value)[
                :_LONGEST_VALUE
            ]
        return self._values[name]


def expand_css(root: Element) -> bool:
    """Expand every attribute and style sheet. Return whether some colour is still unknown."""
    sheets = [one for one in root.iter() if local_name(one.tag) == "style"]
    # The first definition is taken, as those for a dark theme come later.
    defined = [pair for sheet in sheets for pair in _DEFINITION.findall(sheet.text or "")]
    scope = _Scope(dict(reversed(defined)))
    for sheet in sheets:
        sheet.text = _expanded(_DEFINITION.sub("", sheet.text or ""), scope.value)
    values = [*(sheet.text or "" for sheet in sheets), *_expand_attributes(root, scope)]
    return any(map(_NEWER_COLOUR.search, values))


def _expand_attributes(element: Element, scope: _Scope) -> Iterator[str]:
    if own := dict(_DEFINITION.findall(style := element.get("style", ""))):
        scope = _Scope(own, scope)
        element.set("style", _DEFINITION.sub("", style))
    for name, value in element.items():
        element.set(name, value := _expanded(value, scope.value))
        yield value
    for child in element:
        yield from _expand_attributes(child, scope)


def _expanded(text: str, value_of: Callable[[str], str]) -> str:
    parts, done = [], 0
    while call := _CALL.search(text, done):
        first, rest, end = _arguments(text, call.end())
        if call[1] == "var":
            value = value_of(first.strip()) or _expanded(rest, value_of)
        else:
            value = _expanded(first, value_of)
        parts += [text[done : call.start()], value.strip()]
        done = end
    return _OVERRIDE.sub(r"\1", "".join([*parts, text[done:]]))


def _arguments(text: str, start: int) -> tuple[str, str, int]:
    """Return a call's first argument, the others, and where the call ends."""
    depth, comma, end = 0, None, len(text)
    for mark in _PUNCTUATION.finditer(text, start):
        depth += {"(": 1, ")": -1, ",": 0}[mark[0]]
        if depth < 0:
            end = mark.start()
            break
        if mark[0] == "," and not depth and comma is None:
            comma = mark.start()
    comma = end if comma is None else comma
    return text[start:comma], text[comma + 1 : end], end + 1
