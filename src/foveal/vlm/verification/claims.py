"""Verifies a model's claims against the measured text.

A claim that it does not hold may still be true: a sum, a translation, or text that OCR missed or
misread. So `contradicted` needs all of these: the model says that the image shows these very
words; OCR is sure of a passage that is mostly the same; and nothing else could be what was meant.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from foveal.schema.evidence import Claim, Observation
from foveal.vlm.verification.tokens import Token, similarity, tokens

_MIN_SIMILARITY = 0.5


class _LineToken(NamedTuple):
    token: Token
    line: Observation


class ClaimVerifier:
    """An index of the measured text, against which claims are checked."""

    def __init__(self, observations: Sequence[Observation], is_complete: bool = True) -> None:
        """Index the text. `is_complete` is false where some text is known to be unread."""
        texts = [seen for seen in observations if seen.kind == "text"]
        self._words = [_LineToken(token, seen) for seen in texts for token in tokens(seen.text)]
        self._is_complete = is_complete
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(self._words):
            self._places[word.token.key].append(place)
        self._doubtful = {w.token.key for w in self._words if not w.line.safe_to_copy}

    def check(self, text: str, verbatim: bool = False, at: Observation | None = None) -> Claim:
        """Return the claim that the image holds `text`: confirmed, contradicted or unchecked.

        `verbatim`: the model says that the image shows this. `at`: and in this very line.
        """
        said = tokens(text)
        passage = self._nearest(said, at)
        if not passage:
            return Claim(text=text, status="unchecked")
        lines = list(dict.fromkeys(word.line for word in passage))
        is_certain = all(line.safe_to_copy for line in lines)
        pairs = zip(said, passage, strict=True)
        differing = [(ours, word.token) for ours, word in pairs if ours.key != word.token.key]
        if not differing:
            if is_certain:  # The model may only be repeating a misreading.
                return Claim(text=text, status="confirmed", observation=lines[0].id)
            return Claim(text=text, status="unchecked")
        is_pinned = at in lines
        is_false = (
            verbatim
            and (is_pinned or self._is_complete)
            and is_certain
            and all(self._excludes(ours, theirs, is_pinned) for ours, theirs in differing)
        )
        return Claim(
            text=text,
            status="contradicted" if is_false else "unchecked",
            observation=lines[0].id,
            measured=" ".join(line.text for line in lines),
        )

    def find_similar_value(self, value: str, context: str) -> Observation | None:
        """Find a line that gives a similar value after a word of `context`. It proves nothing."""
        wanted = tokens(value)[0]
        for label in reversed(tokens(context)):
            for place in self._places.get(label.key, []) if len(label.key) > 2 else []:
                for word in self._words[place + 1 : place + 4]:
                    if word.line.source != "vlm" and _is_near_miss(wanted, word.token):
                        return word.line
        return None

    def _nearest(self, said: Sequence[Token], at: Observation | None) -> list[_LineToken]:
        """Return the run of words that matches most of `said`, if it matches at least half."""
        votes: Counter[int] = Counter()
        for offset, token in enumerate(said):
            votes.update(place - offset for place in self._places.get(token.key, []))

        def rank(start: int) -> tuple[int, bool, bool]:
            line = self._words[start].line
            return votes[start], line == at, line.safe_to_copy == (votes[start] == len(said))

        starts = [start for start in votes if 0 <= start <= len(self._words) - len(said)]
        best = max(starts, key=rank, default=None)
        if best is not None and 2 * votes[best] >= len(said):
            return self._words[best : best + len(said)]
        if at and len(said) == 1:
            return [w for w in self._words if w.line == at and _is_near_miss(said[0], w.token)][:1]
        return []

    def _excludes(self, ours: Token, theirs: Token, is_pinned: bool) -> bool:
        """Whether the measured token rules out the model's."""
        if ours.key in self._places or any(
            similarity(ours.key, k) > _MIN_SIMILARITY for k in self._doubtful
        ):
            return False
        if ours.digits or theirs.digits:
            same_value = ours.digits.strip("0") == theirs.digits.strip("0") and (
                not ours.key.isdecimal()
                or not theirs.key.isdecimal()
                or int(ours.key) == int(theirs.key)
            )
            return bool(ours.digits and theirs.digits) and not same_value
        return theirs.is_code or (is_pinned and similarity(ours.key, theirs.key) < _MIN_SIMILARITY)


def _is_near_miss(ours: Token, theirs: Token) -> bool:
    """Whether one value looks like the other with a digit or two changed."""
    alike = len(ours.digits) == len(theirs.digits) > 1
    return alike and similarity(ours.digits, theirs.digits) >= _MIN_SIMILARITY
