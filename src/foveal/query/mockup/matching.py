"""Pairs the parts of a mock-up with those of a build: by their words, and then by place."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from math import dist

from foveal.geometry import distance, grown, iou, moved
from foveal.query.mockup.parts import Part, Side
from foveal.schema.base import Box, Checkpoint

_LIKE_WORDS = 0.7
_FAR = 400
"""In CSS pixels: like words that are this far from their place are other words."""
_SMALL = ("icon", "graphic")
_MOST_JOINED = 12

Score = Callable[[Part, Box, Part], float]
"""How well a part of the mock-up, expected in a box, goes with one of the build, or 0."""


@dataclass(eq=False)
class Pairs:
    mockup: Side
    build: Side
    built: dict[Part, Part] = field(default_factory=dict)
    """For a part of the mock-up, the build's."""

    @property
    def missing(self) -> list[Part]:
        return [one for one in self.mockup.parts if one not in self.built]

    @property
    def extra(self) -> list[Part]:
        taken = set(self.built.values())
        return [one for one in self.build.parts if one not in taken]

    def is_matched_by_words(self, part: Part) -> bool:
        return part in self.built and likeness(part, self.built[part]) >= _LIKE_WORDS

    def shift_near(self, box: Box, in_build: bool = False) -> tuple[float, float]:
        """Return how far the build has moved the matched text that is nearest to a box."""
        texts = [pair for pair in self.built.items() if pair[0].kind == "text"]
        if not texts:
            return 0, 0
        wanted, built = min(texts, key=lambda pair: distance(pair[in_build].box, *box.centre))
        return built.box.x1 - wanted.box.x1, built.box.centre[1] - wanted.box.centre[1]

    def add_best(self, score: Score) -> None:
        """Pair the parts that are left, the best pair first."""
        extra, scored = self.extra, []
        for wanted in self.missing:
            expected = moved(wanted.box, *self.shift_near(wanted.box))
            scored += [(s, wanted, one) for one in extra if (s := score(wanted, expected, one)) > 0]
        taken = set()
        for _, wanted, built in sorted(scored, key=lambda one: -one[0]):
            if wanted not in self.built and built not in taken:
                self.built[wanted] = built
                taken.add(built)


def match(mockup: Side, build: Side, checkpoint: Checkpoint) -> Pairs:
    pairs = Pairs(mockup, build)
    _add_unique_texts(pairs)
    pairs.add_best(_same_words)
    _join_texts(mockup, pairs.missing, pairs.extra)
    _join_texts(build, pairs.extra, pairs.missing)
    for score in (_same_words, _like_words, _same_contents(pairs), _same_place):
        checkpoint()
        pairs.add_best(score)
    pairs.built[mockup.page] = build.page
    return pairs


def likeness(a: Part, b: Part) -> float:
    """Return how alike two texts are, from 0 to 1."""
    return _likeness(a.letters, b.letters)


def _likeness(a: str, b: str) -> float:
    matcher = SequenceMatcher(None, a.casefold(), b.casefold(), autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() >= _LIKE_WORDS else 0


def _add_unique_texts(pairs: Pairs) -> None:
    def unique(side: Side) -> dict[str, Part]:
        counts = Counter(one.letters for one in side.page.texts)
        return {one.letters: one for one in side.page.texts if counts[one.letters] == 1}

    built = unique(pairs.build)
    for letters, wanted in unique(pairs.mockup).items():
        if len(letters) > 2 and letters in built:
            pairs.built[wanted] = built[letters]


def _join_texts(side: Side, own: Sequence[Part], others: Sequence[Part]) -> None:
    """Join the texts that the other side has as one, such as the lines of a paragraph."""
    texts = [one for one in own if one.kind == "text"]
    for whole in (one for one in others if one.kind == "text"):
        best, chosen = max([0.85, *(likeness(whole, one) for one in texts)]), texts[:0]
        for start, first in enumerate(texts):
            if first.letters[:3] != whole.letters[: len(first.letters[:3])]:
                continue
            for stop in range(start + 2, min(start + _MOST_JOINED, len(texts)) + 1):
                letters = "".join(one.letters for one in texts[start:stop])
                if (alike := _likeness(whole.letters, letters)) > best:
                    best, chosen = alike, texts[start:stop]
        if chosen:
            side.join(chosen)
            texts = [one for one in texts if one not in chosen]


def _nearness(expected: Box, built: Part) -> float:
    return 1 - dist(expected.centre, built.box.centre) / _FAR


def _same_words(wanted: Part, expected: Box, built: Part) -> float:
    is_same = wanted.kind == built.kind == "text" and wanted.letters == built.letters
    return _nearness(expected, built) if is_same else 0


def _like_words(wanted: Part, expected: Box, built: Part) -> float:
    if not wanted.kind == built.kind == "text" or (near := _nearness(expected, built)) <= 0:
        return 0
    alike = likeness(wanted, built)
    return alike + near if alike >= _LIKE_WORDS else 0


def _same_contents(pairs: Pairs) -> Score:
    def score(wanted: Part, expected: Box, built: Part) -> float:
        if not wanted.kind == built.kind == "box":
            return 0
        owed = {pairs.built[one] for one in wanted.texts if one in pairs.built}
        held = set(built.texts)
        share = len(owed & held) / max(len(owed | held), 1)
        areas = sorted((wanted.box.area, built.box.area))
        is_alike = share > 0.5 and areas[0] > areas[1] / 8
        return share + iou(expected, built.box) if is_alike else 0

    return score


def _same_place(wanted: Part, expected: Box, built: Part) -> float:
    kinds = {"icon" if one.kind in _SMALL else one.kind for one in (wanted, built)}
    # Thin and small things may miss each other by a few pixels.
    margin = 4 if "text" in kinds else 12
    overlap = max(
        iou(grown(box, margin), grown(built.box, margin)) for box in (expected, wanted.box)
    )
    sides = sorted(max(one.box.width, one.box.height) for one in (wanted, built))
    if kinds == {"icon"} and sides[1] > 2.5 * sides[0]:
        return 0
    if len(kinds) == 1:
        is_named = bool(wanted.text) and wanted.text == built.text
        return overlap + is_named if overlap > (0.05 if is_named else 0.25) else 0
    # A build may hold a plain box where a picture or a logo will go.
    return overlap / 2 if overlap > 0.7 and "text" not in kinds else 0
