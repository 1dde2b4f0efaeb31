"""What a name such as "the second blue Save button" says: a label, a role and qualities."""

import re
from collections.abc import Iterator
from dataclasses import replace

from foveal.readers.pixels.locate import vocabulary as said
from foveal.readers.pixels.locate.hues import COLOURS
from foveal.readers.pixels.locate.phrase import QUOTE, Phrase
from foveal.readers.pixels.locate.wish import Wish

_FILLER = re.compile(rf"^(?:(?:{said.FILLER})(?: |$))+", re.I)
_CLOSING = re.compile(rf"(?:close|dismiss|exit|关闭) (?:\S+ )*?({said.WINDOWS})", re.I)

# In "the Blank layout", the last word only says what kind of thing it is.
_PROPER_NAME = re.compile(r"((?:[^a-z ]\S* )+)[a-z]+")


def read_name(name: str, base: Wish, phrase: Phrase) -> Iterator[Wish]:
    """Any of its words may belong to the label, so the longer readings come too."""
    name, has_article = _FILLER.subn("", name.strip())
    if not name:
        return
    yield replace(base, label=phrase.spell(name), match="same")
    if closing := _CLOSING.fullmatch(name):
        yield from _ways_to_close(base, closing[1].lower())
        return
    rest, wish = _take_role(name, base)
    if rest != name and rest:
        yield replace(wish, label=phrase.spell(rest), match="same")
    rest, wish = _take_qualities(rest, wish)
    if quoted := re.search(QUOTE, rest):
        if wish.roles == base.roles:  # As in "the button 'Save'".
            wish = _take_role(rest[: quoted.start()].strip(), wish)[1]
        yield replace(wish, label=phrase.spell(quoted[0]))
    elif rest:
        yield replace(wish, label=phrase.spell(rest))
        yield from _as_a_command(rest, wish, phrase)
        if has_article and (proper := _PROPER_NAME.fullmatch(rest)):
            yield replace(
                wish, label=phrase.spell(proper[1]), match="same", weight=wish.weight * 0.8
            )
    else:
        yield replace(wish, label="")


def _take_role(name: str, wish: Wish) -> tuple[str, Wish]:
    endings = [
        (found.start(), roles)
        for words, roles in said.ROLE_WORDS
        if (found := re.search(rf"(?:^|(?<= ))(?:{words})$", name, re.I))
    ]
    if not endings:
        return name, wish
    start, roles = min(endings, key=lambda ending: ending[0])
    if name[start:].lower() in ("menu", "tab"):
        wish = replace(wish, likely_sides=wish.likely_sides or ("top",))
    return name[:start].strip(), replace(wish, roles=roles or wish.roles)


def _take_qualities(name: str, wish: Wish) -> tuple[str, Wish]:
    words = name.split()
    while words:
        word = words[0].lower()
        sides = [
            side
            for part in word.split("-")
            for side, pattern in said.SIDES.items()
            if re.fullmatch(pattern, part)
        ]
        if counted := re.fullmatch(r"([1-9]\d{0,2})(?:st|nd|rd|th)", word):
            wish = replace(wish, rank=int(counted[1]))
        elif word in said.ORDINALS:
            wish = replace(wish, rank=said.ORDINALS[word])
        elif extreme := said.EXTREMES.get(word.replace("-", "")):
            wish = replace(wish, order=extreme[0], rank=extreme[1])
        elif word in COLOURS:
            wish = replace(wish, colour=word)
        elif word in said.STATES:
            wish = replace(wish, checked=said.STATES[word])
        elif len(sides) == len(word.split("-")) and words[1:] != ["arrow"]:
            wish = replace(wish, sides=(*wish.sides, *sides))
        else:
            break
        del words[0]
    return " ".join(words), wish


def _ways_to_close(base: Wish, what: str) -> Iterator[Wish]:
    if what == "window":
        yield replace(base, label="close", match="same", likely_sides=("top", "right"))
        return
    for label, weight in (("close", 1), ("cancel", 0.92), ("not now", 0.9), ("no thanks", 0.9)):
        yield replace(base, label=label, match="same", in_dialog=True, weight=base.weight * weight)


def _as_a_command(name: str, wish: Wish, phrase: Phrase) -> Iterator[Wish]:
    """In "delete Alice" or "submit the form", the verb is the label."""
    verb, _, rest = name.partition(" ")
    if rest and not wish.roles:
        what = _FILLER.sub("", rest)
        is_part = any(re.fullmatch(words, what, re.I) for words, _ in said.PARTS)
        command = replace(wish, label=phrase.spell(verb), match="same", weight=wish.weight * 0.9)
        if is_part:
            yield command
        elif not wish.anchor:
            thing = (Wish(phrase.spell(what), "within"),)
            yield replace(command, roles=("button", "icon", "link"), relation="row", anchor=thing)
