"""Tells how two readings of the text at one place are related."""

import re
from difflib import SequenceMatcher

from foveal.schema.elements import TextLine

_EDGES = "|[]`·�"
"""What a caret or the border of a field is read as."""
_CARETS = f"{_EDGES}!lI1j▏▎▌█▐▮"
_PLAIN_CARET = re.compile(r"(?<=\S)\s?[▏▎▌█▐▮�]$|(?<=\w)\|$")
_NUMBER = re.compile(r"\d+")
_RELATED, _NEARLY_THE_SAME = 0.6, 0.75
# The last letters typed are often misread, as the caret touches them.
_UNSURE_TAIL = 2
_MOST_ERASED, _MOST_MISCOPIED = 5, 2


def squeezed(text: str) -> str:
    """Return the text without spaces, and without underscores, which a pane's edge cuts off."""
    return "".join(text.replace("_", " ").split())


def without_caret(text: str) -> str:
    return _PLAIN_CARET.sub("", text)


def adds_a_caret(plain: str, other: str) -> bool:
    """Whether `other` is `plain` and one character that a caret may be read as."""
    return squeezed(other)[:-1] == squeezed(plain) and other[-1] in _CARETS


def is_misreading(old: TextLine, new: TextLine) -> bool:
    """Whether two readings differ only as noise or a pointer would make them."""
    one, other = squeezed(old.text), squeezed(new.text)
    if one == other:
        return True
    if old.confidence == new.confidence == "high":
        return False
    if _extends(one, other):
        return one.rstrip(_EDGES) == other.rstrip(_EDGES)
    # Text that changes seldom keeps its length to the pixel, unless it is a number.
    is_as_long = abs(old.box.width - new.box.width) <= old.box.height / 3
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    edits = [(one[a:b], other[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]
    is_a_number = any(_NUMBER.search(was) and _NUMBER.search(now) for was, now in edits)
    return is_as_long and not is_a_number and matcher.ratio() >= _NEARLY_THE_SAME


def is_same_scrolled(old: TextLine, new: TextLine) -> bool:
    """Whether a scrolled line is still itself. Compression may copy a neighbour's digit."""
    one, other = squeezed(old.text), squeezed(new.text)
    is_alike = len(one) == len(other) and sum(map(str.__ne__, one, other)) <= _MOST_MISCOPIED
    return (is_alike and len(one) > 4 * _MOST_MISCOPIED) or is_misreading(old, new)


def are_related(old: str, new: str) -> bool:
    """Whether `new` is a later state of `old`, and no other text in its place."""
    one, other = squeezed(old), squeezed(new)
    if _extends(one, other) or _NUMBER.sub("0", one) == _NUMBER.sub("0", other):
        return True
    return is_keystroke(old, new) or SequenceMatcher(None, one, other).ratio() >= _RELATED


def is_keystroke(old: str, new: str) -> bool:
    """Whether the text has grown at its end, or lost a few characters there."""
    one, other = (squeezed(text).translate(dict.fromkeys(map(ord, _EDGES))) for text in (old, new))
    if _extends(one, other):
        return not is_cleared(old, new)
    keeps_start = other.startswith(one[: max(len(one) - _UNSURE_TAIL, 1)])
    is_a_count = _NUMBER.sub("0", one) == _NUMBER.sub("0", other)
    return len(other) > len(one) and keeps_start and not is_a_count


def is_cleared(old: str, new: str) -> bool:
    return len(old) - len(new) > _MOST_ERASED


def _extends(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)
