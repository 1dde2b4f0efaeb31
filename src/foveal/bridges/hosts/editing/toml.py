"""Parses and edits TOML."""

import tomllib
from typing import Any

import tomlkit

from foveal.bridges.hosts.editing import newline_of


def parse(text: str) -> object:
    return tomllib.loads(text)


def literal(value: object) -> str:
    """Return a value as TOML on one line."""
    holder = tomlkit.array()
    holder.append(value)
    return holder.as_string()[1:-1]


def add(text: str, section: str, name: str, entry: dict[str, Any]) -> str:
    document = tomlkit.parse(text)
    if isinstance(document.get(section), tomlkit.items.InlineTable):
        document[section][name] = tomlkit.value(literal(entry))
        return document.as_string()
    lines = [f"[{section}.{name}]", *(f"{key} = {literal(value)}" for key, value in entry.items())]
    newline = newline_of(text)
    gap = "" if not text or text.endswith(newline * 2) else newline * (2 - text.endswith("\n"))
    return text + gap + newline.join(lines) + newline


def remove(text: str, section: str, name: str) -> str:
    document = tomlkit.parse(text)
    servers = document.get(section)
    if not isinstance(servers, dict) or name not in servers:
        return text
    # tomlkit counts the comments above the next table as part of ours, and would drop them.
    own = servers[name].as_string() if isinstance(servers[name], tomlkit.items.Table) else ""
    lines = own.splitlines(keepends=True)
    tail = ""
    while lines and lines[-1].strip()[:1] in ("", "#"):
        tail = lines.pop() + tail
    block = f"[{section}.{name}]{newline_of(text)}{''.join(lines)}"
    if "#" in tail and text.count(block + tail) == 1:
        return text.replace(block + tail, tail)
    del servers[name]
    return document.as_string()
