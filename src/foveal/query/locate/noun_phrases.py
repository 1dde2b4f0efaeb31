"""Parses a name such as "the second blue Save button" into a label, a role and qualities."""

import re
from collections.abc import Iterator
from dataclasses import replace

from foveal.query.locate import vocabulary
from foveal.query.locate.phrase import QUOTE, Phrase
from foveal.query.locate.query import Query

_FILLER = re.compile(rf"^(?:(?:{vocabulary.FILLER})(?: |$))+", re.I)
_CLOSING = re.compile(rf"(?:close|dismiss|exit|关闭) (?:\S+ )*?({vocabulary.WINDOWS})", re.I)

# In "the Blank layout", the last word only says what kind of thing it is.
_PROPER_NAME = re.compile(r"((?:[^a-z ]\S* )+)[a-z]+")


def parse_name(name: str, base: Query, phrase: Phrase) -> Iterator[Query]:
    """Yield the queries that a name may mean. Any of its words may belong to the label."""
    name, has_article = _FILLER.subn("", name.strip())
    if not name:
        return
    yield replace(base, label=phrase.spell(name), match="same")
    if closing := _CLOSING.fullmatch(name):
        yield from _ways_to_close(base, closing[1].lower())
        return
    rest, query = _take_role(name, base)
    if rest != name and rest:
        yield replace(query, label=phrase.spell(rest), match="same")
    rest, query = _take_qualities(rest, query)
    if quoted := re.search(QUOTE, rest):
        if query.roles == base.roles:  # As in "the button 'Save'".
            query = _take_role(rest[: quoted.start()].strip(), query)[1]
        yield replace(query, label=phrase.spell(quoted[0]))
    elif rest:
        yield replace(query, label=phrase.spell(rest))
        yield from _as_a_command(rest, query, phrase)
        if has_article and (proper := _PROPER_NAME.fullmatch(rest)):
            yield replace(
                query, label=phrase.spell(proper[1]), match="same", weight=query.weight * 0.8
            )
    else:
        yield replace(query, label="")


def _take_role(name: str, query: Query) -> tuple[str, Query]:
    endings = [
        (found.start(), roles)
        for words, roles in vocabulary.ROLE_WORDS
        if (found := re.search(rf"(?:^|(?<= ))(?:{words})$", name, re.I))
    ]
    if not endings:
        return name, query
    start, roles = min(endings, key=lambda ending: ending[0])
    if name[start:].lower() in ("menu", "tab"):
        query = replace(query, likely_sides=query.likely_sides or ("top",))
    return name[:start].strip(), replace(query, roles=roles or query.roles)


def _take_qualities(name: str, query: Query) -> tuple[str, Query]:
    words = name.split()
    while words:
        word = words[0].lower()
        sides = [
            side
            for part in word.split("-")
            for side, pattern in vocabulary.SIDES.items()
            if re.fullmatch(pattern, part)
        ]
        if counted := re.fullmatch(r"([1-9]\d{0,2})(?:st|nd|rd|th)", word):
            query = replace(query, rank=int(counted[1]))
        elif word in vocabulary.ORDINALS:
            query = replace(query, rank=vocabulary.ORDINALS[word])
        elif extreme := vocabulary.EXTREMES.get(word.replace("-", "")):
            query = replace(query, order=extreme[0], rank=extreme[1])
        elif colour := vocabulary.COLOURS.get(word):
            query = replace(query, colour=colour)
        elif word in vocabulary.STATES:
            query = replace(query, checked=vocabulary.STATES[word])
        elif len(sides) == len(word.split("-")) and words[1:] != ["arrow"]:
            query = replace(query, sides=(*query.sides, *sides))
        else:
            break
        del words[0]
    return " ".join(words), query


def _ways_to_close(base: Query, what: str) -> Iterator[Query]:
    if what == "window":
        yield replace(base, label="close", match="same", likely_sides=("top", "right"))
        return
    for label, weight in (("close", 1), ("cancel", 0.92)):
        yield replace(base, label=label, match="same", in_dialog=True, weight=base.weight * weight)


def _as_a_command(name: str, query: Query, phrase: Phrase) -> Iterator[Query]:
    """Yield the queries in which the verb is the label, as in "delete Alice"."""
    verb, _, rest = name.partition(" ")
    if rest and not query.roles:
        what = _FILLER.sub("", rest)
        is_part = any(re.fullmatch(words, what, re.I) for words, _ in vocabulary.PARTS)
        command = replace(query, label=phrase.spell(verb), match="same", weight=query.weight * 0.9)
        if is_part:
            yield command
        elif not query.anchor:
            thing = (Query(phrase.spell(what), "within"),)
            yield replace(command, roles=("button", "icon", "link"), relation="row", anchor=thing)
