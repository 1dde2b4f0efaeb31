"""Changes one entry of a settings file, and keeps its comments and layout."""

from typing import Any, Protocol


class Syntax(Protocol):
    """The functions that parse and edit one file format.

    Each function raises `ValueError` for text that it cannot handle, without quoting it.
    """

    def parse(self, text: str) -> object: ...
    def add(self, text: str, section: str, name: str, entry: dict[str, Any]) -> str: ...
    def remove(self, text: str, section: str, name: str) -> str: ...


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def cut(text: str, start: int, end: int) -> str:
    """Remove a span from the text, and its lines too if it had them to itself."""
    line_start = text.rfind("\n", 0, start) + 1
    line_end = text.find("\n", end) + 1 or len(text)
    if not (text[line_start:start] + text[end:line_end]).strip():
        start, end = line_start, line_end
    return text[:start] + text[end:]
