"""Small helpers for writing HTML."""

from collections.abc import Iterable


def flag(name: str, on: object) -> str:
    """An attribute or class that is there only when `on`."""
    return name if on else ""


def pane(role: str, title: str = "") -> str:
    return f'data-pane="{role}"' + flag(f' data-title="{title}"', title)


def selected(on: bool) -> str:
    return flag('data-mark="selected"', on)


def each(tag: str, items: Iterable[str]) -> str:
    return "".join(f"<{tag}>{item}</{tag}>" for item in items)


def table(rows: list[list[str]]) -> str:
    """The head and body of a table whose first row holds the headings."""
    body = each("tr", (each("td", row) for row in rows[1:]))
    return f"<thead><tr>{each('th', rows[0])}</tr></thead><tbody>{body}</tbody>"
