"""Fuses PP-OCR's reading of some text into the line model's, one disagreement at a time."""

import re
import unicodedata
from dataclasses import replace
from difflib import SequenceMatcher

from foveal.ocr.ctc import Symbol, likelihood, spell
from foveal.ocr.cyrillic import count_cyrillic
from foveal.ocr.icons import WIDEST_DIGIT
from foveal.ocr.language_model import prior
from foveal.ocr.line_input import ALPHABET, BORDER, CJK, ICON, UNKNOWN_SCRIPT
from foveal.ocr.line_model import LineOutput
from foveal.ocr.recognition import Recognition
from foveal.ocr.spelling import LOOK_ALIKES, UNDECIDED

Frames = tuple[int, int]
# The odds that PP-OCR is right, when it is sure of itself.
_ODDS, _ODDS_IF_BLIND, _ODDS_OF_A_SPACE, _ODDS_OF_A_LETTER = 40.0, 1.5, 4.0, 15.0
_ODDS_OF_MORE = 400.0
"""When the line model fails, it most often leaves a character out."""
_BLIND_SPOTS = re.compile(r"""[Il|_\\'"`‘’“”~^()\[\]{}·•—–]""")
_SELDOM_DROPPED = frozenset("Il:(")
"""The line model more often makes these of a part of a wide letter, or of a border."""
_MOST_IF_DISPUTED = 0.9
_TEMPERING = 0.6
"""The line model is too sure that a reading it did not choose is wrong."""
_CROSS = "十"
"""What PP-OCR makes of a lone plus."""
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_FOLDED = str.maketrans({"−": "-", "‐": "-", "μ": "µ"})


def fuse(output: LineOutput, ours: list[Symbol], theirs: Recognition) -> list[Symbol]:
    """Return `ours`, corrected by a reading of the same pixels, with updated probabilities."""
    text, scores = _with_scores(theirs)
    fused: list[Symbol] = []
    (left, right), start, first = output.frames_of(theirs.quad), 0, 0
    for stop, last in [*_matches(ours, text), (len(ours), len(text))]:
        if spell(ours[start:stop]) != text[first:last]:
            frames = (
                ours[start - 1].stop if start else min(ours[0].start, left),
                ours[stop].start if stop < len(ours) else max(ours[-1].stop, right),
            )
            # What a reading leaves out has no score, so its neighbours' stand in.
            near = scores[first:last] or scores[max(first - 1, 0) : last + 1]
            score = min(near, default=0) * (theirs.quality > 0.6)
            scored = zip(text[first:last], scores[first:last], strict=True)
            other = [Symbol(character, one, *frames) for character, one in scored]
            fused += _settle(output, ours[start:stop], other, score, frames)
            start, first = stop, last
        fused += map(_confirmed, ours[start : stop + 1], text[first : last + 1], scores[first:])
        start, first = stop + 1, last + 1
    return fused


def _matches(ours: list[Symbol], theirs: str) -> list[tuple[int, int]]:
    """Return the indexes of the characters that both read, apart from spaces."""
    own = [n for n, symbol in enumerate(ours) if symbol.text != " "]
    other = [n for n, character in enumerate(theirs) if character != " "]
    texts = [ours[n].text for n in own], [_fold(theirs[n]) for n in other]
    blocks = SequenceMatcher(None, *texts, autojunk=False).get_matching_blocks()
    return [(own[a + n], other[b + n]) for a, b, size in blocks for n in range(size)]


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _with_scores(reading: Recognition) -> tuple[str, list[float]]:
    listed = iter(reading.scores)
    scored = [(one, 0.99 if one == " " else next(listed)) for one in reading.text]
    # The line model reads an ellipsis as three full stops.
    is_latin = not any(map(is_wide, reading.text))
    scored = [
        (part, score)
        for one, score in scored
        for part in ("..." if one == "…" and is_latin else one)
    ]
    return "".join(one for one, _ in scored), [score for _, score in scored]


def _fold(character: str) -> str:
    is_full_width = "\uff01" <= character <= "\uff5e"
    return (
        unicodedata.normalize("NFKC", character) if is_full_width else character.translate(_FOLDED)
    )


def _without_accents(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", one)[0] for one in text)


def _confirmed(symbol: Symbol, theirs: str, score: float) -> Symbol:
    """Return a symbol that both read, with the odds of both."""
    odds = max(min(_odds(score), 3 if _BLIND_SPOTS.match(theirs) else _ODDS), 1)
    odds *= _odds(symbol.probability)
    text = theirs if is_wide(theirs) else symbol.text
    return replace(symbol, text=text, probability=odds / (1 + odds))


def _settle(
    output: LineOutput, ours: list[Symbol], theirs: list[Symbol], score: float, frames: Frames
) -> list[Symbol]:
    """Return the likelier of two readings of the same frames. `score` is PP-OCR's weakest."""
    own, other = spell(ours), spell(theirs)
    if CJK in own or UNKNOWN_SCRIPT in own or (sum(map(is_wide, other)) > 1 and score > 0.9):
        # PP-OCR makes a character of an icon that stands before CJK text.
        has_icon = own.startswith(f"{ICON} ") and len(theirs) > 2 and theirs[0].probability < 0.99
        return _spaced_as(own, theirs[has_icon:], frames)
    if ICON in own or BORDER in own:
        if other == _CROSS:
            return [Symbol("+", _MOST_IF_DISPUTED, *frames)]
        if not _is_text(output, ours, other, score, frames):
            return ours
        return _spaced_as(own, _at_most(theirs, _MOST_IF_DISPUTED), frames)
    probability = _probability_of(output, ours, other, score, frames)
    # Where the winner has nothing, an empty symbol carries the doubt.
    nothing = [Symbol("", 1, *frames)]
    if probability > 0.5:
        return _at_most(theirs or nothing, min(probability, _MOST_IF_DISPUTED))
    is_rival = other.strip() not in ("", own.strip()) and not _BLIND_SPOTS.search(own)
    most = _MOST_IF_DISPUTED if is_rival and score > 0.98 else 1
    return _at_most(ours or nothing, min(1 - probability, most))


def _probability_of(
    output: LineOutput, ours: list[Symbol], other: str, score: float, frames: Frames
) -> float:
    """Return the probability that PP-OCR's text is right, and the line model's wrong."""
    own, folded = spell(ours), "".join(map(_fold, other))
    is_minor = _without_accents(other) == own or own.translate(_STRAIGHT_QUOTES) == other
    if (is_minor or (count_cyrillic(own) and other.isascii())) and score > 0.95:
        return _MOST_IF_DISPUTED
    is_doubled = len(own) == 1 and own not in " _" and 2 * own in spell(output.symbols)
    if is_doubled and not other and ours[0].probability < 0.8 and score > 0.9:
        return 0.75  # One character's peak was split in two.
    is_undecided = bool(ours) and all(one.probability <= UNDECIDED for one in ours)
    if (
        is_undecided
        and len(own) == len(other)
        and set(own + other) <= set(LOOK_ALIKES)
        and score > 0.6
    ):
        return UNDECIDED
    if any(character not in ALPHABET for character in folded):
        weakest = min((symbol.probability for symbol in ours), default=1)
        # The line model could not have read this, so it gave the nearest that it has.
        is_replaced = bool(own.strip()) and score > 0.97 and not any(map(is_wide, other))
        return 0 if score <= 0.9 else 0.75 if weakest < 0.9 or is_replaced else 1 - weakest
    ratio = _weight(output, folded, frames) / max(_weight(output, own, frames), 1e-30)
    odds: float = ratio**_TEMPERING * min(_odds(score), _most_odds(own, folded))
    probability = odds / (1 + odds)
    if {own, folded} == {"", " "} and score > 0.9 and (beyond := _beyond_plus(output, frames)):
        # A plus has two spaces or none, but some fonts leave room that looks like one.
        is_even = (beyond == " ") == (folded == " ")
        return max(probability, 0.75) if is_even else min(probability, 0.25)
    return probability


def _is_text(
    output: LineOutput, ours: list[Symbol], other: str, score: float, frames: Frames
) -> bool:
    """Return whether a doubtful icon is text, of which PP-OCR's word alone is seldom proof."""
    labels = [CJK if is_wide(one) and one.isalpha() else _fold(one) for one in other if one != " "]
    if not labels or any(label not in ALPHABET for label in labels):
        return False
    own = spell(ours)
    is_in_a_word = " " not in own + other and other.isalnum() and len(own) < len(output.symbols)
    is_pair = len(labels) == 2 and (other.isascii() or own.count(ICON) == 1)
    is_several = len(labels) > 2 or (is_pair and score > 0.99)
    is_narrow = all(one.stop - one.start <= WIDEST_DIGIT for one in ours if one.text == ICON)
    is_digit = is_narrow and other.strip().isdigit() and score > 0.99
    if (is_several or is_in_a_word or is_digit or other.strip() == "+") and score > 0.95:
        return True
    probabilities = output.probabilities[slice(*frames)]
    support = min(probabilities[:, ALPHABET.index(label)].max(initial=0) for label in labels)
    return bool(support * min(_odds(score), _ODDS_OF_A_LETTER if other.isalnum() else 4) > 1)


def _weight(output: LineOutput, text: str, frames: Frames) -> float:
    """Return how well `text` fits these frames and the text around them."""
    before, after = _around(output, frames)
    return likelihood(output.probabilities[slice(*frames)], text) * prior(before, text, after)


def _around(output: LineOutput, frames: Frames) -> tuple[str, str]:
    """Return the text before some frames, and that after them."""
    before = spell([symbol for symbol in output.symbols if symbol.stop <= frames[0]])
    return before, spell([symbol for symbol in output.symbols if symbol.start >= frames[1]])


def _beyond_plus(output: LineOutput, frames: Frames) -> str:
    """Return the letter or space on the far side of a plus next to these frames, if any."""
    before, after = _around(output, frames)
    beyond = before[-2:-1] if before.endswith("+") else after[1:2] * after.startswith("+")
    return beyond if beyond.isalpha() or beyond == " " else ""


def _most_odds(ours: str, theirs: str) -> float:
    """Return how far PP-OCR is believed. It drops spaces and symbols as surely as it reads them."""
    if ours.replace(" ", "") == theirs.replace(" ", ""):
        return _ODDS_OF_A_SPACE if len(theirs) > len(ours) else _ODDS_IF_BLIND
    if not ours.strip() and theirs.strip():
        return _ODDS_OF_MORE
    if theirs == "*":
        return _ODDS
    if not theirs and ours in _SELDOM_DROPPED:
        return _ODDS_OF_A_SPACE
    is_dropped = not theirs.strip() and not ours.strip().isalnum()
    return _ODDS_IF_BLIND if is_dropped or _BLIND_SPOTS.search(ours) else _ODDS


def _at_most(symbols: list[Symbol], probability: float) -> list[Symbol]:
    return [replace(one, probability=min(one.probability, probability)) for one in symbols]


def _spaced_as(own: str, theirs: list[Symbol], frames: Frames) -> list[Symbol]:
    """Return PP-OCR's symbols, between the spaces that the line model saw at their ends."""
    space, other = Symbol(" ", 1, *frames), spell(theirs)
    # Where the run took in a Latin letter, the space may lie on that letter's other side.
    starts = own.startswith(" ") and not (CJK in own and other[:1].isascii())
    ends = own.endswith(" ") and not (CJK in own and other[-1:].isascii())
    return [space] * starts + theirs + [space] * ends


def _odds(probability: float) -> float:
    return probability / max(1 - probability, 1e-6)
