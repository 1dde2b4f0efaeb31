"""Parses and edits YAML. The parser says where an entry lies, and only that text changes."""

import json
import re
from typing import Any

import yaml

from foveal.bridges.hosts.editing import cut, newline_of


def parse(text: str) -> object:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:  # Its own words quote the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        raise ValueError("not valid YAML" + (f" at line {mark.line + 1}" if mark else "")) from None


def add(text: str, section: str, name: str, entry: dict[str, Any]) -> str:
    member, newline = f"{name}: {json.dumps(entry, ensure_ascii=False)}", newline_of(text)
    if not (found := _find(yaml.compose(text), section)):
        gap = newline if text and not text.endswith("\n") else ""
        return f"{text}{gap}{section}:{newline}  {member}{newline}"
    key, servers = found
    start, end = servers.start_mark.index, servers.end_mark.index
    if isinstance(servers, yaml.MappingNode) and servers.flow_style:
        at = text.index("{", start) + 1
        return text[:at] + member + (", " if servers.value else "") + text[at:]
    if isinstance(servers, yaml.MappingNode):
        column = servers.value[0][0].start_mark.column
    else:  # Nothing, or a word for it.
        text, column = text[:start] + text[end:], key.start_mark.column + 2
    at = int(key.end_mark.index) + len(
        re.split(r"\r?\n", text[key.end_mark.index :], maxsplit=1)[0]
    )
    return text[:at] + newline + " " * int(column) + member + text[at:]


def remove(text: str, section: str, name: str) -> str:
    servers = _find(yaml.compose(text), section)
    if not servers or not (ours := _find(servers[1], name)):
        return text
    end = _end_of(ours[1])
    comma = re.compile(r"\s*, ?").match(text, end)
    return cut(text, ours[0].start_mark.index, comma.end() if comma else end)


def _find(mapping: yaml.Node | None, name: str) -> tuple[yaml.Node, yaml.Node] | None:
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else []
    return next(((key, value) for key, value in reversed(pairs) if key.value == name), None)


def _end_of(node: yaml.Node) -> int:
    """Return where a node's last value ends.

    A block's own end lies past the comments that follow it.
    """
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.index)
