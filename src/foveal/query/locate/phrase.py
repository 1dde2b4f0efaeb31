"""A sentence whose quotations and labels are held together, so that no grammar splits them."""

import re
from collections.abc import Set

from foveal.query.locate.glossary import is_listed
from foveal.query.locate.text_similarity import key_of
from foveal.query.locate.vocabulary import FILLER, POINTING

# Each held phrase becomes one character of the private use area.
_FIRST_QUOTE, _FIRST_LABEL = 0xE000, 0xE800
QUOTE = "[\ue000-\ue7ff]"

_QUOTATION = re.compile(
    r'"([^"]+)"|“([^”]+)”|`([^`]+)`|「([^」]+)」|【([^】]+)】|《([^》]+)》'
    r"|(?<![a-z0-9])['‘](.+?)['’](?!(?:s|t|d|m|ll|re|ve)\b)",
    re.IGNORECASE,
)
_OPENS_NO_LABEL = re.compile(rf"(?:{FILLER}|{POINTING}|in|on|at|to|of|for|from|and) ", re.I)
_MOST_WORDS = 12


class Phrase:
    """A sentence in whose `text` each quotation or label is one private-use character."""

    def __init__(self, sentence: str, known: Set[str]) -> None:
        """`known` are the keys of the texts in the picture."""
        self._held: dict[int, str] = {}
        plain = re.sub("[\ue000-\uf8ff]", " ", sentence)
        quoted = _QUOTATION.sub(self._quote, plain)
        self.text = " ".join(self._hold_labels(quoted.replace("’", "'").split(), known))

    def spell(self, text: str) -> str:
        """Return a part of `text` with its quotations and labels written out."""
        return " ".join(text.translate(self._held).split())

    def _quote(self, found: re.Match[str]) -> str:
        held = self._hold(next(filter(None, found.groups())), _FIRST_QUOTE)
        return held + " " * found.string[found.end() :][:1].isascii()

    def _hold(self, text: str, first: int) -> str:
        code = first + len(self._held)
        self._held[code] = text
        return chr(code)

    def _hold_labels(self, words: list[str], known: Set[str]) -> list[str]:
        kept, start = [], 0
        while start < len(words):
            ends = range(min(start + _MOST_WORDS, len(words)), start + 1, -1)
            end = next((end for end in ends if _is_label(words[start:end], known)), start + 1)
            run = " ".join(words[start:end])
            label = run.rstrip(".,;?!")
            is_one_word = end == start + 1
            kept.append(run if is_one_word else self._hold(label, _FIRST_LABEL) + run[len(label) :])
            start = end
        return kept


def _is_label(words: list[str], known: Set[str]) -> bool:
    run = " ".join(words)
    if re.search(QUOTE, run) or _OPENS_NO_LABEL.match(run):
        return False
    return key_of(run) in known or is_listed(key_of(run))
