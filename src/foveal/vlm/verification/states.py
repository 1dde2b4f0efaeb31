"""Verifies what a model says of state: checked, selected, disabled, struck, or in some colour.

A missing mark contradicts nothing, since it may only have been missed.
"""

import re
from collections.abc import Iterator, Sequence

from foveal.geometry import are_level
from foveal.render.colour_words import HUES, hue_word
from foveal.render.neighbours import box_of
from foveal.schema.evidence import Claim, Observation

_TICKS = ("checkbox", "radio", "toggle")
_STATES = {
    **dict.fromkeys(["checked", "ticked", "on", "turned on", "switched on"], "checked"),
    **dict.fromkeys(["unchecked", "unticked", "off", "turned off", "switched off"], "unchecked"),
    **dict.fromkeys(["selected", "highlighted", "chosen"], "selected"),
    **dict.fromkeys(["disabled", "greyed out", "grayed out"], "disabled"),
    **dict.fromkeys(["struck", "struck out", "struck through", "crossed out"], "struck"),
    **{word: word for word in ("unselected", "enabled", *HUES)},
}
_PAIRS = {
    "checked": "unchecked",
    "selected": "unselected",
    "disabled": "enabled",
    "struck": "plain",
}
_OPPOSITES = _PAIRS | {second: first for first, second in _PAIRS.items()}
# "Sound is disabled" usually means that its switch is off.
_OF_A_TICK = {"selected": "checked", "unselected": "unchecked"}
_LOOSELY_OF_A_TICK = {"enabled": "checked", "disabled": "unchecked"}
_PREDICATE = re.compile(
    r"\b(?:is|are|appears|remains) (?:currently |now |still )?(?P<denied>not )?"
    rf"(?P<state>{'|'.join(sorted(_STATES, key=len, reverse=True))})\b"
    # "On" and "off" also begin a place: "Save is on the left".
    r"(?:(?<! on)(?<! off)|(?=\s*(?:[.,;!)]|and\b|but\b|$)))",
    re.IGNORECASE,
)
_CLOSING = r"[\"”’'`*]*"
_ROLE_WORD = (
    r" (?:check ?box|radio button|button|switch|toggle|tab|option|item|row|link|icon|field)"
)
_SUBJECT_ENDS = re.compile(rf"{_CLOSING}(?:{_ROLE_WORD})? $", re.IGNORECASE)
_SUBJECT_STARTS = re.compile(
    r"(?:^|[\"“‘'`*\n]|[.,;:!-] |\b(?:the|and|but|that|while|only) )$", re.I
)
_SUPPOSES = re.compile(r"\b(?:if|when|once|until|unless|whether|sure|ensure|neither|nor)\b", re.I)
_SENTENCE_BREAK = re.compile(r"[.!?。]\s|\n")
_LONGEST_LABEL, _LONGEST_OPENING = 120, 400


class StateVerifier:
    """The measured lines and controls by their words, against which states are checked."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self._named: dict[str, list[Observation]] = {}
        for seen in observations:
            if seen.role or seen.kind == "text":
                marked = (mark.text for mark in seen.marks or ())
                for words in dict.fromkeys(map(str.lower, [seen.text, *marked])):
                    self._named.setdefault(words, []).append(seen)

    def check(self, seen: Observation, word: str) -> Claim | None:
        """Return the verdict on a state given to one thing, or None if the word names no state."""
        if not (state := _STATES.get(word.lower())):
            return None
        name = seen.text or f"the {seen.role or seen.kind} {seen.id}"
        return self._verdict(f"{name} is {word}", name, state, seen)

    def stated_in(self, text: str) -> Iterator[Claim]:
        """Yield a claim for each "Sound is off" whose subject is a measured line or control."""
        for found in _PREDICATE.finditer(text):
            state: str | None = _STATES.get(found["state"].lower())
            state = _OPPOSITES.get(state or "") if found["denied"] else state
            before = text[max(found.start() - _LONGEST_OPENING, 0) : found.start()]
            opening = _SENTENCE_BREAK.split(before)[-1]
            if not state or not (subject := self._subject(opening)):
                continue
            start, label = subject
            if _SUPPOSES.search(opening[:start]):
                continue
            is_quoted = start > 0 and opening[start - 1] in "\"“‘'`"
            said = opening[start - is_quoted :] + found[0]
            named = self._named[label.lower()]
            claims = [self._verdict(said, label, state, seen) for seen in named]
            yield _of_any(claims)

    def _subject(self, opening: str) -> tuple[int, str] | None:
        """Return the longest measured label that `opening` ends with, and where it starts."""
        ending = _SUBJECT_ENDS.search(opening)
        # A label may itself end in a role's word, as "New tab" does.
        for end in (len(opening.rstrip()), ending.start()) if ending else ():
            for start in range(max(end - _LONGEST_LABEL, 0), end):
                label = opening[start:end]
                if label.lower() in self._named and _SUBJECT_STARTS.search(opening[:start]):
                    return start, label
        return None

    def _verdict(self, text: str, label: str, state: str, seen: Observation) -> Claim:
        namesakes = self._named.get(seen.text.lower(), []) if seen.text else []
        same = [seen, *(one for one in namesakes if _are_one(seen, one))]
        measured = {found: one for one in same for found in _measured(one, label)}
        if measured.keys() & {"checked", "unchecked"} and state not in measured:
            if _LOOSELY_OF_A_TICK.get(state) in measured:
                return Claim(text=text, status="confirmed", observation=seen.id)
            state = _OF_A_TICK.get(state, state)
            measured.pop("disabled", None)
        if state in measured:
            return Claim(text=text, status="confirmed", observation=measured[state].id)
        if state in HUES and any(one in HUES and not _clashes(state, one) for one in measured):
            return Claim(text=text, status="unchecked")
        for other, holder in measured.items():
            if _clashes(state, other):
                return Claim(
                    text=text,
                    status="contradicted" if holder.confidence == "high" else "unchecked",
                    observation=holder.id,
                    measured=f"{label} is {other}",
                )
        return Claim(text=text, status="unchecked")


def _of_any(claims: Sequence[Claim]) -> Claim:
    """Return the verdict where several things have the label, and any one may be meant."""
    confirmed = [claim for claim in claims if claim.status == "confirmed"]
    silent = [claim for claim in claims if not claim.measured]
    return (confirmed or silent or claims)[0]


def _are_one(a: Observation, b: Observation) -> bool:
    """Whether two things with the same words are a control and its label."""
    is_pair = bool(a.role) != bool(b.role) and a.image_id == b.image_id
    return is_pair and are_level(box_of(a), box_of(b))


def _measured(seen: Observation, label: str) -> Iterator[str]:
    """Yield the states that were measured of these words of an observation."""
    if seen.role and seen.confidence == "low":
        return
    yield from (m.mark for m in seen.marks or () if seen.role or label.lower() in m.text.lower())
    if seen.checked is not None:
        state = "checked" if seen.role in _TICKS else "selected"
        yield state if seen.checked else _OPPOSITES[state]
    if seen.disabled:
        yield "disabled"
    if colour := hue_word(seen.fill):
        yield colour.split()[-1]


def _clashes(said: str, measured: str) -> bool:
    """Whether both cannot be true. People differ over the names of neighbouring hues."""
    if said in HUES and measured in HUES:
        return 1 < (HUES.index(said) - HUES.index(measured)) % len(HUES) < len(HUES) - 1
    return _OPPOSITES.get(said) == measured
