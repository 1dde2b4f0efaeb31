"""The state of an editor: its file, how far it is scrolled, a selection and squiggles."""

import re

from corpus.content.code import Source
from corpus.dice import Dice


def state(dice: Dice, source: Source) -> dict[str, object]:
    """Spans are a line, a start and an end, all counted from 0."""
    top = dice.choice((0, dice.integer(1, 30)))
    words = [
        (number, *word.span())
        for number, line in enumerate(source.lines[top : top + 25], top)
        for word in re.finditer(r"\w{4,}", line)
    ]
    selection, *squiggles = dice.some(words, 1, 3)
    return {
        "text": source.text,
        "language": source.language,
        "top": top,
        "selection": selection if dice.chance(0.4) else None,
        "squiggles": squiggles,
    }
