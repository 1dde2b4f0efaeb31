"""Ranks lines by how much they matter, for when not all of them fit."""

import re
from bisect import bisect_left
from collections.abc import Sequence

_FILLER = re.compile(
    "a|an|the|and|or|of|to|in|on|at|by|for|from|with|about|is|are|was|were|be|it|its|this|that"
    "|these|there|what|which|who|why|how|when|where|do|does|did|can|you|me|my|i|we|please|tell"
    "|show|shows|shown|say|says|read|find|describe|image|picture|screenshot|text|line|lines"
)
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_ERROR_HEADLINE = re.compile(
    r"^\W{0,9}(E\s+|Uncaught |Caused by: )?[\w.$]{0,99}(Error|Exception)\b"
    r"|(?i:\b(error|fatal|panic)(\[\w+\]| [a-z]+\d+)?:)"
)
_TROUBLE = re.compile(
    r"(?<!\b0 )(?<!\bno )\b(error|err!|exception|fatal|failed|failure|panicked|denied|refused"
    r"|not found|no such|segmentation fault|aborted|killed|timed out)",
    re.IGNORECASE,
)
_VITAL_MATCHES = 3


def pointed_to(question: str | None, texts: Sequence[str]) -> list[int]:
    """Return the indexes of the texts that share words with the question, best first."""
    folded = [text.casefold() for text in texts]
    scores: dict[int, float] = {}
    for term in _terms(question or ""):
        hits = [index for index, text in enumerate(folded) if term.search(text)]
        for index in hits:
            scores[index] = scores.get(index, 0) + 1 / len(hits)  # A rare word says more.
    return sorted(scores, key=lambda index: (-scores[index], index))


def rank_lines(
    texts: Sequence[str], image_ids: Sequence[str], question: str | None, pointed: Sequence[int]
) -> tuple[list[int], list[int]]:
    """Return the indexes of the lines that must be kept, and of the others; each best first.

    The lines around `pointed`, which the sender boxed or pointed at, come early among the others.
    """
    if not texts:
        return [], []
    asked, errors = pointed_to(question, texts), _error_lines(texts)
    vital = [*errors[:1], *asked[:1], len(texts) - 1, 0, *errors[1:], *asked[:_VITAL_MATCHES]]
    image_ends = [
        end
        for index in range(1, len(texts))
        if image_ids[index] != image_ids[index - 1]
        for end in (index - 1, index)
    ]
    # Growing outwards from what is kept leaves few gaps, and gives each kept line its context.
    anchors = sorted({*pointed, *vital, *image_ends})

    def distance(index: int) -> int:
        after = bisect_left(anchors, index)
        return min(abs(index - anchor) for anchor in anchors[max(after - 1, 0) : after + 1])

    # A word that stands on most lines points to none of them.
    telling = asked[: max(len(texts) // 4, _VITAL_MATCHES)]
    ranked = list(dict.fromkeys([*vital, *telling, *sorted(range(len(texts)), key=distance)]))
    return ranked[: len(set(vital))], ranked[len(set(vital)) :]


def _terms(question: str) -> list[re.Pattern[str]]:
    patterns = []
    for word in re.findall(rf"[{_UNSPACED}]+|[^\W{_UNSPACED}]+", question.casefold()):
        if re.match(f"[{_UNSPACED}]", word):
            patterns += [word[start : start + 2] for start in range(max(len(word) - 1, 1))]
        elif _FILLER.fullmatch(word):
            continue
        elif word.isdigit():
            patterns.append(rf"(?<!\d)0*{word}(?!\d)")
        elif len(word) <= 3:
            patterns.append(rf"(?<![^\W_]){word}(?![^\W_])")
        else:
            patterns.append(re.sub(r"(?<=\w{4})(ed|ing|s)$", "", word))
    return [re.compile(pattern) for pattern in dict.fromkeys(patterns)]


def _error_lines(texts: Sequence[str]) -> list[int]:
    """Return the lines where the last error may end, by three signs, the surest first."""
    found = _traceback_ends(texts)[-1:]
    for sign in (_ERROR_HEADLINE, _TROUBLE):
        found += [index for index, text in enumerate(texts) if sign.search(text)][-1:]
    return found


def _traceback_ends(texts: Sequence[str]) -> list[int]:
    """Return each Python traceback's exception: the first line after its indented frames."""
    ends: list[int] = []
    margin = None
    for index, text in enumerate(texts):
        indent = len(text) - len(text.lstrip())
        if "Traceback (most recent call last)" in text:
            margin = indent
        elif margin is not None and indent <= margin:
            if not text.lstrip().startswith("File "):
                ends.append(index)
            margin = None
    return ends
