"""From a label, a description or a task sentence to the ways in which it can be understood."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace

from foveal.readers.pixels.locate import vocabulary as said
from foveal.readers.pixels.locate.naming import read_name
from foveal.readers.pixels.locate.phrase import QUOTE, Phrase
from foveal.readers.pixels.locate.wish import Wish

_LONGEST = 600
_SIDE = "|".join(said.SIDES.values())
_SIDES = re.compile(
    rf"(?:^| )(?:(?:at|in|on|near|to|towards?) )?(?:the )?(?:very |far )?"
    rf"((?:{_SIDE})(?:[- ](?:{_SIDE}))?)(?:[- ]hand)?(?: (?:corner|side|edge|part|half|area))?"
    r"(?=$|[,.]| (?:of|in|on|to|and) )",
    re.I,
)
_RELATION = re.compile(
    "(?:^| )(?:(?:just|directly|right|immediately) )?(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in said.RELATIONS.items())
    + rf") (?!the (?:{_SIDE})\b)",
    re.I,
)
_POINTS = re.compile(rf"(?:^|(?<=[ ,])(?<!the )(?<! a ))({said.POINTING}) ", re.I)
_OPENS = re.compile(
    rf"(?:(?:please|now|then|next,|first,|can you|i (?:want|need) to) )*"
    rf"(?:(?P<typing>{said.TYPING})|(?P<marking>{said.MARKING})|(?P<search>search for)"
    rf"|{said.SEEKING}) ",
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


def understand(target: str, known: Set[str]) -> list[Wish]:
    """`known` are the keys of the texts in the picture. The first wish takes it as one label."""
    target = " ".join(target[:_LONGEST].split())
    phrase = Phrase(target, known)
    text = phrase.text if phrase.text.isascii() else said.in_english_order(phrase.text)
    text = _IDLE.sub("", " ".join(text.split())).strip(" .!?")
    return list(dict.fromkeys([Wish(target, "within"), *_read_task(text, phrase)]))


def _read_task(text: str, phrase: Phrase) -> Iterator[Wish]:
    """Take off the verb, and all that comes before it."""
    base, verb = Wish(weight=0.98), ""
    opening, pointing = _OPENS.match(text), _POINTS.search(text)
    if pointing and not (opening and opening.lastgroup):
        if setting := re.match(r"(?:in|on|from|at|under) (.+?),", text[: pointing.start()], re.I):
            base = _with_setting(base, setting[1], phrase)
        if opening:  # In "open File and click Save", the second step may not be in view yet.
            step = text[opening.end() : pointing.start()]
            yield from _read_description(f" {step}", Wish(weight=0.75), phrase)
        verb, text = pointing[1], text[pointing.end() :]
    elif opening:
        verb, text = opening[0], text[opening.end() :]
        if opening["marking"]:
            base = replace(base, roles=said.MARKS)
        elif opening.lastgroup:
            base = replace(base, roles=said.FIELDS)
            field = re.search(r"(?:^| )(?:in|into|inside|as) (.+)", text, re.I)
            bare = re.sub(f"(?:with )?{QUOTE}", "", text).strip()
            text = field[1] if field else "search" if opening["search"] else bare or "field"
    yield from _read_description(text, base, phrase, verb)


def _read_description(text: str, base: Wish, phrase: Phrase, verb: str = "") -> Iterator[Wish]:
    """Take off the purpose and the places, which leaves the name."""
    aside = re.search(r"\(([^()]*)\)", text)
    text, *purposes = _PURPOSE.split(text.replace(aside[0], "") if aside else text)
    text = " ".join(text.split())
    if relation := _RELATION.search(text):
        # A neighbour's own neighbour is left out: each would multiply the readings.
        anchor = _read_description(_RELATION.split(text[relation.end() :])[0], Wish(), phrase)
        base = replace(base, relation=relation.lastgroup or "", anchor=tuple(anchor))
        text = text[: relation.start()]
    if sides := _SIDES.search(text):
        yield replace(base, label=phrase.spell(text), match="same")  # As in "click Center".
        named = [name for name, words in said.SIDES.items() if re.search(words, sides[1], re.I)]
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

    wishes = list(read_name(name, base, phrase))
    yield from wishes
    if verb and name:  # It may belong to the label, as in "Select all".
        yield replace(base, label=phrase.spell(f"{verb} {name}"), match="same", roles=())
    if settings:  # A label that the picture has only in part, or misread, was not held together.
        yield replace(base, label=phrase.spell(text), match="within", hints=())
    if aside:
        yield from read_name(aside[1], replace(base, weight=0.9), phrase)
    # "The box for Alice" and "the link to Pricing" have their label elsewhere.
    other = next(iter([*base.hints, *(_PREPOSITION.split(one)[0] for one in purposes)]), "")
    for nameless in [wish for wish in wishes if not wish.label] if name else [base]:
        rest = replace(nameless, hints=base.hints[1:])
        if other and nameless.roles == ("icon",) and not nameless.relation:
            yield replace(rest, relation="row", anchor=(Wish(phrase.spell(other), "within"),))
            rest = replace(rest, weight=rest.weight * 0.87)
        yield from read_name(other, rest, phrase)


def _with_setting(wish: Wish, setting: str, phrase: Phrase) -> Wish:
    """Take note of "the toolbar", "the Billing section" or "Alice"."""
    setting = re.sub(rf"^(?:(?:{said.FILLER}|same) )+", "", setting, flags=re.I)
    for words, side in said.PARTS:
        if part := re.search(rf"(?:^| )(?:{words})$", setting, re.I):
            in_dialog = bool(re.fullmatch(said.WINDOWS, part[0].strip(), re.I))
            sides = (side,) if side else wish.likely_sides
            wish = replace(wish, likely_sides=sides, in_dialog=wish.in_dialog or in_dialog)
            setting = setting[: part.start()]
            break
    if setting.lower() in said.SIDES:
        return replace(wish, sides=(setting.lower(),))
    return replace(wish, hints=(*wish.hints, phrase.spell(setting))) if setting else wish
