"""Writes sequence, class and ER diagrams in Mermaid's own syntax for each."""

import re
from collections.abc import Iterator

from foveal.render.mermaid import Statement, escape, remarks
from foveal.schema.base import Link
from foveal.schema.evidence import Observation

_KEYWORDS = re.compile(
    "acc(title|descr)|activate|actor|alt|and|as|autonumber|box|break|call|callback|class.*|click"
    "|create|critical|cssclass|deactivate|destroy|details|direction|else|end|erdiagram|href|links?"
    "|loop|many|namespace|note|o|off|one|opt|option|over|par|par_over|participant|properties|rect"
    r"|sequencediagram|style|subgraph|title|to|u|n\d+",
    re.I,
)
_IDENTIFIER = re.compile(r"[A-Za-z]\w*", re.A)
_ATTRIBUTE_WORD = re.compile(r"[A-Za-z_][\w()\[\]-]*", re.A)
_KEY = re.compile(r"\b[PFU]K\b,?", re.I)
# Each as written at the start of a link, and at its end.
_CLASS_ENDS = {
    "arrow": ("<", ">"),
    "triangle": ("<|", "|>"),
    "diamond": ("*", "*"),
    "hollow_diamond": ("o", "o"),
}
_ER_ENDS = {
    "one": ("||", "||"),
    "zero_or_one": ("|o", "o|"),
    "many": ("}o", "o{"),
    "zero_or_more": ("}o", "o{"),
    "one_or_more": ("}|", "|{"),
}
_MEMBER_INDENT = "\n    "


def sequence_lines(diagram: Observation) -> tuple[list[str], list[Statement]]:
    """Return the opening with the participants, and the messages and notes in time order."""
    ids = _identifiers(diagram)
    opening = [
        f"participant {own}" + f" as {escape(name, ';:')}" * (own != name)
        for name, own in ids.items()
    ]
    timed = [
        (
            note.before,
            Statement(f"Note over {ids[note.node]}: {_message(note.text)}", (), [note.text]),
        )
        for note in diagram.notes or ()
    ]
    for number, start, end, captions, link in _edges(diagram):
        words = _message(" ".join([*captions, *remarks(diagram, number)]))
        text = f"{ids[start]}{'-->>' if link.dashed else '->>'}{ids[end]}: {words}"
        timed.append((number, Statement(text, (start, end), captions)))
    return ["sequenceDiagram", *opening], [one for _, one in sorted(timed, key=lambda t: t[0])]


def class_lines(diagram: Observation) -> tuple[list[str], list[Statement]]:
    """Return the opening, and the links followed by the classes with their members."""
    ids, lines = _identifiers(diagram), []
    for number, start, end, captions, link in _edges(diagram):
        is_prompted = number in (diagram.prompted_edges or ())
        tail = _CLASS_ENDS.get(link.start or "", ("", ""))[0]
        head = _CLASS_ENDS.get(link.end or "arrow" * is_prompted, ("", ""))[1]
        first, last = (one and f'"{escape(one)}"' for one in (link.start_label, link.end_label))
        parts = ids[start], first, tail + (".." if link.dashed else "--") + head, last, ids[end]
        words = escape(" ".join([*captions, *remarks(diagram, number)]), ";:")
        text = " ".join(filter(None, parts)) + f" : {words}" * bool(words)
        lines.append(Statement(text, _named(ids, start, end), captions))
    for name, rows in _boxes(diagram, ids):
        members = [escape(row, "{}") for row in rows]
        lines.append(Statement(f"class {_declared(ids, name)}{_block(members)}", [name], rows))
    return ["classDiagram"], lines


def er_lines(diagram: Observation) -> tuple[list[str], list[Statement]]:
    """Return the opening, and the relationships followed by the entities with their attributes."""
    ids, lines = _identifiers(diagram), []
    for number, start, end, captions, link in _edges(diagram):
        # The syntax has no end without a cardinality.
        ends = (start, link.start or ""), (end, link.end or "")
        unmarked = [f"(no mark at {ids[name]})" for name, one in ends if one not in _ER_ENDS]
        tail, head = (_ER_ENDS.get(one, _ER_ENDS["one"])[at] for at, (_, one) in enumerate(ends))
        words = escape(" ".join([*captions, *unmarked, *remarks(diagram, number)]))
        text = f'{ids[start]} {tail}{".." if link.dashed else "--"}{head} {ids[end]} : "{words}"'
        lines.append(Statement(text, _named(ids, start, end), captions))
    for name, rows in _boxes(diagram, ids):
        attributes = [_attribute(row) for row in rows]
        kept = [row for row, one in zip(rows, attributes, strict=True) if row in one]
        lines.append(Statement(_declared(ids, name) + _block(attributes), [name], kept))
    return ["erDiagram"], lines


def _edges(diagram: Observation) -> Iterator[tuple[int, str, str, list[str], Link]]:
    links = diagram.links or ()
    for number, (start, end, *captions) in enumerate(diagram.edges or ()):
        yield number, start, end, captions, links[number] if number < len(links) else Link()


def _boxes(diagram: Observation, ids: dict[str, str]) -> list[tuple[str, tuple[str, ...]]]:
    """Return each node that the links do not tell all about, with its members."""
    members = dict(zip(diagram.nodes or (), diagram.members or (), strict=False))
    joined = {end for edge in diagram.edges or () for end in edge[:2]}
    return [
        (name, members.get(name, ()))
        for name, own in ids.items()
        if members.get(name) or own != name or name not in joined
    ]


def _identifiers(diagram: Observation) -> dict[str, str]:
    """Return an id for each node: its name, as far as Mermaid allows."""
    ends = [end for edge in diagram.edges or () for end in edge[:2]]
    ids: dict[str, str] = {}
    for number, name in enumerate(dict.fromkeys([*(diagram.nodes or ()), *ends]), 1):
        own = "_".join(re.findall(r"\w+", name, re.A))
        is_free = own not in ids.values() and not _KEYWORDS.fullmatch(own)
        ids[name] = own if is_free and _IDENTIFIER.fullmatch(own) else f"n{number}"
    return ids


def _named(ids: dict[str, str], *names: str) -> list[str]:
    return [name for name in names if ids[name] == name]


def _declared(ids: dict[str, str], name: str) -> str:
    return name if ids[name] == name else f'{ids[name]}["{escape(name) or " "}"]'


def _block(rows: list[str]) -> str:
    return f" {{{''.join(_MEMBER_INDENT + row for row in rows)}\n  }}" if rows else ""


def _message(text: str) -> str:
    return escape(text, ";") or "#32;"


def _attribute(row: str) -> str:
    """Return a row as type, name and keys. One of another form is kept whole, as a comment."""
    keys = ", ".join(key.strip(",").upper() for key in _KEY.findall(row))
    name, colon, kind = _KEY.sub("", row).partition(":")
    words = [kind.strip(), name.strip()] if colon else name.split()
    if len(words) == 2 and all(map(_ATTRIBUTE_WORD.fullmatch, words)):
        return " ".join([*words, keys]).strip()
    return f'_ _ "{escape(row)}"'
