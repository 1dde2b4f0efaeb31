"""Parses a label, a description or a task sentence into the queries that it may mean."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace

from foveal.query.locate import vocabulary
from foveal.query.locate.noun_phrases import parse_name
from foveal.query.locate.phrase import QUOTE, Phrase
from foveal.query.locate.query import Query

_LONGEST = 600
_SIDE = "|".join(vocabulary.SIDES.values())
_SIDES = re.compile(
    rf"(?:^| )(?:(?:at|in|on|near|to|towards?) )?(?:the )?(?:very |far )?"
    rf"((?:{_SIDE})(?:[- ](?:{_SIDE}))?)(?:[- ]hand)?(?: (?:corner|side|edge|part|half|area))?"
    r"(?=$|[,.]| (?:of|in|on|to|and) )",
    re.I,
)
_RELATION = re.compile(
    "(?:^| )(?:(?:just|directly|right|immediately) )?(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in vocabulary.RELATIONS.items())
    + rf") (?!the (?:{_SIDE})\b)",
    re.I,
)
_POINTS = re.compile(rf"(?:^|(?<=[ ,])(?<!the )(?<! a ))({vocabulary.POINTING}) ", re.I)
_OPENS = re.compile(
    rf"(?:(?:please|now|then|next,|first,|can you|i (?:want|need) to) )*"
    rf"(?:(?P<typing>{vocabulary.TYPING})|(?P<marking>{vocabulary.MARKING})|(?P<search>search for)"
    rf"|{vocabulary.SEEKING}) ",
    re.I,
)
_PURPOSE = re.compile(
    r"(?:^| )(?<!next )(?<!adjacent )(?<!closest )(?<!nearest )(?:in order |so as )?"
    rf"to (?!the (?:{_SIDE})\b)|,? (?:and|so that|so|which|then|because|if) |[.;!?] |, ",
    re.I,
)
_NAMED = re.compile(
    r" (?:(?:that |which )?(?:is )?(?:labell?ed|named|called|titled|marked)(?: as)?|that says"
    r"|saying|reading|with (?:the )?(?:text|label|name|title)) ",
    re.I,
)
_PREPOSITION = re.compile(r" (?:in(?:side)?|within|on|at|from|of|for|with) ", re.I)
_IDLE = re.compile(r" (?:(?:that|which) is )?(?:located|situated|found|shown|displayed)(?= )", re.I)


def parse_target(target: str, known: Set[str]) -> list[Query]:
    """Return the queries that `target` may mean. The first takes it as one label.

    `known` are the keys of the texts in the picture.
    """
    target = " ".join(target[:_LONGEST].split())
    phrase = Phrase(target, known)
    text = phrase.text if phrase.text.isascii() else vocabulary.in_english_order(phrase.text)
    text = _IDLE.sub("", " ".join(text.split())).strip(" .!?")
    return list(dict.fromkeys([Query(target, "within"), *_read_task(text, phrase)]))


def _read_task(text: str, phrase: Phrase) -> Iterator[Query]:
    """Yield the queries of a task sentence, parsing what follows its verb."""
    base, verb = Query(weight=0.98), ""
    opening, pointing = _OPENS.match(text), _POINTS.search(text)
    if pointing and not (opening and opening.lastgroup):
        if setting := re.match(r"(?:in|on|from|at|under) (.+?),", text[: pointing.start()], re.I):
            base = _with_setting(base, setting[1], phrase)
        if opening:  # In "open File and click Save", the second step may not be in view yet.
            step = text[opening.end() : pointing.start()]
            yield from _read_description(f" {step}", Query(weight=0.75), phrase)
        verb, text = pointing[1], text[pointing.end() :]
    elif opening:
        verb, text = opening[0], text[opening.end() :]
        if opening["marking"]:
            base = replace(base, roles=vocabulary.CHECKABLES)
        elif opening.lastgroup:
            base = replace(base, roles=vocabulary.FIELDS)
            field = re.search(r"(?:^| )(?:in|into|inside|as) (.+)", text, re.I)
            bare = re.sub(f"(?:with )?{QUOTE}", "", text).strip()
            text = field[1] if field else "search" if opening["search"] else bare or "field"
    yield from _read_description(text, base, phrase, verb)


def _read_description(text: str, base: Query, phrase: Phrase, verb: str = "") -> Iterator[Query]:
    """Yield the queries of a description, parsing its purpose, its places, then its name."""
    aside = re.search(r"\(([^()]*)\)", text)
    text, *purposes = _PURPOSE.split(text.replace(aside[0], "") if aside else text)
    text = " ".join(text.split())
    if relation := _RELATION.search(text):
        # A neighbour's own neighbour is left out: each would multiply the readings.
        anchor = _read_description(_RELATION.split(text[relation.end() :])[0], Query(), phrase)
        base = replace(base, relation=relation.lastgroup or "", anchor=tuple(anchor))
        text = text[: relation.start()]
    if sides := _SIDES.search(text):
        yield replace(base, label=phrase.spell(text), match="same")  # As in "click Center".
        named = [
            name for name, words in vocabulary.SIDES.items() if re.search(words, sides[1], re.I)
        ]
        base, text = replace(base, sides=tuple(named)), text[: sides.start()] + text[sides.end() :]
    text, label = [*_NAMED.split(text, maxsplit=1), ""][:2]
    name, *settings = _PREPOSITION.split(text)
    if label:
        label, *more = _PREPOSITION.split(label)
        name, settings = f"{label} {name}", settings + more
    if owner := re.match(r"(.+?)'s (.+)", name):
        name, settings = owner[2], [owner[1], *settings]
    for setting in settings:
        base = _with_setting(base, setting, phrase)

    queries = list(parse_name(name, base, phrase))
    yield from queries
    if verb and name:  # It may belong to the label, as in "Select all".
        yield replace(base, label=phrase.spell(f"{verb} {name}"), match="same", roles=())
    if settings:  # A label that the picture has only in part, or misread, was not held together.
        yield replace(base, label=phrase.spell(text), match="within", hints=())
    if aside:
        yield from parse_name(aside[1], replace(base, weight=0.9), phrase)
    # "The box for Alice" and "the link to Pricing" have their label elsewhere.
    other = next(iter([*base.hints, *(_PREPOSITION.split(one)[0] for one in purposes)]), "")
    for nameless in [query for query in queries if not query.label] if name else [base]:
        rest = replace(nameless, hints=base.hints[1:])
        if other and nameless.roles == ("icon",) and not nameless.relation:
            yield replace(rest, relation="row", anchor=(Query(phrase.spell(other), "within"),))
            rest = replace(rest, weight=rest.weight * 0.87)
        yield from parse_name(other, rest, phrase)


def _with_setting(query: Query, setting: str, phrase: Phrase) -> Query:
    """Add a place such as "the toolbar", "the Billing section" or "Alice" to the query."""
    setting = re.sub(rf"^(?:(?:{vocabulary.FILLER}|same) )+", "", setting, flags=re.I)
    for words, side in vocabulary.PARTS:
        if part := re.search(rf"(?:^| )(?:{words})$", setting, re.I):
            in_dialog = bool(re.fullmatch(vocabulary.WINDOWS, part[0].strip(), re.I))
            sides = (side,) if side else query.likely_sides
            query = replace(query, likely_sides=sides, in_dialog=query.in_dialog or in_dialog)
            setting = setting[: part.start()]
            break
    if setting.lower() in vocabulary.SIDES:
        return replace(query, sides=(setting.lower(),))
    return replace(query, hints=(*query.hints, phrase.spell(setting))) if setting else query
