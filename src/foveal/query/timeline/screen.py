"""Keeps the lines that are on the screen, and the history of each that ever was."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import get_args

from foveal.geometry import are_level, enclosing, intersection, moved
from foveal.query.timeline.scrolling import LEAST_LINES_SCROLLED
from foveal.query.timeline.texts import are_related, is_misreading, is_same_scrolled, squeezed
from foveal.schema.base import Box, Confidence, weakest
from foveal.schema.elements import TextLine

# When more lines than this are replaced at once, it is another page and no edit.
_MOST_EDITED = 6
_SECONDS_OF_A_SCROLL = 0.7


@dataclass(eq=False)
class Sighting:
    """One line of text, from when it came until it went."""

    line: TextLine
    """As it was read, in the frame `frame`."""
    box: Box
    """Where it is now."""
    time: float
    frame: int
    frame_time: float
    position: float
    """Its top, as if nothing had scrolled."""
    until: float | None = None
    scrolled_in: bool = False
    scrolled_out: bool = False
    successor: "Sighting | None" = None
    """The edited text that took its place."""


@dataclass(frozen=True)
class Reading:
    """What was found on reading the changed parts of a frame."""

    frame: int
    frame_time: float
    lines: Sequence[TextLine]
    changed_at: Callable[[Box], tuple[float, float]]
    """Returns when the first and the last of the pixels in a box changed."""


class Screen:
    """The lines that are visible, and every line that was seen."""

    def __init__(self, first: Reading) -> None:
        self.sightings: list[Sighting] = []
        self.visible: list[Sighting] = []
        self.gaps: list[float] = []
        """The times at which more than a screenful scrolled by between two readings."""
        self._scrolled = 0.0
        self._last_scroll = float("-inf")
        for line in first.lines:
            self._add(line, first)

    def update(
        self, reading: Reading, lost: list[Sighting], shifted: Sequence[Sighting], shift: float
    ) -> bool:
        """Take in a reading, and return whether the text has changed.

        The pixels of the `lost` lines have changed, and the `shifted` have moved down by `shift`.
        """
        for one in shifted:
            one.box = moved(one.box, 0, shift)
        found, lost = self._new_among(reading.lines, lost)
        shift = shift or _shift_of_text(lost, found)
        kept = [*shifted]
        for offset in dict.fromkeys([shift, 0]):
            same = _take_pairs(lost, found, offset, is_same_scrolled if offset else is_misreading)
            for old, line in same:
                _correct(old, line)
            kept += [old for old, _ in same if offset]
            _drop_resegmented(lost, found, offset)
        for old, line in _take_slid(lost, found):
            _correct(old, line)
        self._scrolled += shift
        if kept:
            self._scroll(reading, lost, found, enclosing(one.box for one in kept), shift)
        elif min(len(lost), len(found)) > _MOST_EDITED:
            self._turn_page(reading, lost, found)
        has_changed = bool(kept or lost or found)
        if min(len(lost), len(found)) <= _MOST_EDITED:
            self._link_edits(reading, lost, found, 0)
        for old in lost:
            self._remove(old, reading)
        for line in found:
            self._add(line, reading)
        return has_changed

    def _new_among(
        self, lines: Sequence[TextLine], lost: list[Sighting]
    ) -> tuple[list[TextLine], list[Sighting]]:
        """Drop the lines that are known, and lose the known ones that a new one overlaps."""
        known = [one for one in self.visible if one not in lost]

        def is_new(box: Box) -> bool:
            shared = (intersection(box, one.box).width for one in known if _meet(box, one.box))
            return box.width - sum(shared) > min(box.height, box.width / 2)

        new = [line for line in lines if is_new(line.box)]
        inside = [one for one in known if any(_meet(one.box, line.box) for line in new)]
        return new, [*lost, *inside]

    def _scroll(
        self, reading: Reading, lost: list[Sighting], found: list[TextLine], kept: Box, shift: float
    ) -> None:
        """Take out of `lost` and `found` the lines that left or entered past those `kept`."""

        def is_past(box: Box, direction: float) -> bool:
            is_beyond = box.centre[1] > kept.y2 if direction > 0 else box.centre[1] < kept.y1
            return is_beyond and box.x1 < kept.x2 + kept.width and box.x2 > kept.x1

        self._link_edits(reading, lost, found, shift)
        # Without a line that leaves, the others have only made room, as for a message.
        has_left = [one for one in lost if is_past(moved(one.box, 0, shift), shift)]
        if has_left or self._is_scrolling(reading):
            self._last_scroll = reading.frame_time
            entered = [line for line in found if is_past(line.box, -shift)]
            self._pass(reading, has_left, entered)
            lost[:] = [one for one in lost if one not in has_left]
            found[:] = [line for line in found if line not in entered]

    def _turn_page(self, reading: Reading, lost: list[Sighting], found: list[TextLine]) -> None:
        """Take a page that follows fast on another for output that scrolled by."""
        if self._is_scrolling(reading):
            self.gaps.append(reading.frame_time)
            page = enclosing(one.box for one in lost)
            self._scrolled -= page.y2 - min(line.box.y1 for line in found)
            self._pass(reading, lost, found)
            lost.clear()
            found.clear()
        self._last_scroll = reading.frame_time

    def _is_scrolling(self, reading: Reading) -> bool:
        return reading.frame_time - self._last_scroll <= _SECONDS_OF_A_SCROLL

    def _pass(self, reading: Reading, left: list[Sighting], entered: list[TextLine]) -> None:
        for old in left:
            self._remove(old, reading)
            old.scrolled_out = True
        for line in entered:
            if back := self._seen_before(line):
                back.box, back.until, back.scrolled_out = line.box, None, False
                self.visible.append(back)
            else:
                new = self._add(line, reading)
                new.scrolled_in, new.time = True, reading.changed_at(line.box)[1]

    def _seen_before(self, line: TextLine) -> Sighting | None:
        """Return the line that was scrolled away from this place, and has come back."""
        position = line.box.y1 - self._scrolled
        for old in reversed(self.sightings):
            is_there = old.scrolled_out and abs(old.position - position) < line.box.height / 2
            if is_there and is_misreading(old.line, line):
                return old
        return None

    def _link_edits(
        self, reading: Reading, lost: list[Sighting], found: list[TextLine], shift: float
    ) -> None:
        def is_edit(old: TextLine, new: TextLine) -> bool:
            # A line at the edge of a scrolling pane is cut through, and reads as anything.
            is_cut = bool(shift) and not old.confidence == new.confidence == "high"
            return is_cut or are_related(old.text, new.text)

        for old, line in _take_pairs(lost, found, shift, is_edit):
            if shift and not are_related(old.line.text, line.text):
                _correct(old, line)
            else:
                self._remove(old, reading)
                old.successor = self._add(line, reading)
                old.until = old.successor.time = reading.changed_at(line.box)[1]

    def _add(self, line: TextLine, reading: Reading) -> Sighting:
        when = reading.changed_at(line.box)[0], reading.frame, reading.frame_time
        new = Sighting(line, line.box, *when, position=line.box.y1 - self._scrolled)
        self.sightings.append(new)
        self.visible.append(new)
        return new

    def _remove(self, old: Sighting, reading: Reading) -> None:
        old.until = reading.changed_at(old.box)[0]
        self.visible.remove(old)


def _correct(old: Sighting, line: TextLine) -> None:
    """Move a line to where it was read again, and keep the surer of the two readings."""
    old.box = line.box
    best = min(old.line, line, key=lambda one: (-one.text.count("_"), _rank(one)))
    is_disputed = _rank(old.line) == _rank(line) and squeezed(old.line.text) != squeezed(line.text)
    confidence = weakest([best.confidence, "medium"]) if is_disputed else best.confidence
    old.line = old.line.model_copy(update={"text": best.text, "confidence": confidence})


def _rank(line: TextLine) -> int:
    return get_args(Confidence).index(line.confidence)


def _meet(one: Box, other: Box) -> bool:
    return are_level(one, other) and intersection(one, other).area > 0


def _take_pairs(
    lost: list[Sighting],
    found: list[TextLine],
    shift: float,
    belong_together: Callable[[TextLine, TextLine], bool],
) -> list[tuple[Sighting, TextLine]]:
    """Take out of both lists the pairs that stand at one place, once the old is shifted."""
    pairs = []
    for old in [*lost]:
        there = (line for line in found if _meet(moved(old.box, 0, shift), line.box))
        if new := next((line for line in there if belong_together(old.line, line)), None):
            pairs.append((old, new))
            lost.remove(old)
            found.remove(new)
    return pairs


def _take_slid(lost: list[Sighting], found: list[TextLine]) -> list[tuple[Sighting, TextLine]]:
    """Take out of both lists the same words, moved along their row or their column."""
    pairs = []
    for old in [*lost] if min(len(lost), len(found)) <= _MOST_EDITED else []:
        same = (line for line in found if squeezed(line.text) == squeezed(old.line.text))
        if new := next((one for one in same if _are_aligned(old.box, one.box)), None):
            pairs.append((old, new))
            lost.remove(old)
            found.remove(new)
    return pairs


def _are_aligned(one: Box, other: Box) -> bool:
    return are_level(one, other) or abs(one.x1 - other.x1) < one.height / 2


def _drop_resegmented(lost: list[Sighting], found: list[TextLine], shift: float) -> None:
    """Take out of both lists each row whose words were only cut into other pieces."""
    for first in [*lost]:
        row = moved(first.box, 0, shift)
        old = sorted((one for one in lost if are_level(first.box, one.box)), key=lambda o: o.box.x1)
        new = sorted((line for line in found if are_level(row, line.box)), key=lambda n: n.box.x1)
        before, after = (one.line.text for one in old), (line.text for line in new)
        if old and squeezed("".join(before)) == squeezed("".join(after)):
            for one in old:
                one.box = moved(one.box, 0, shift)
                lost.remove(one)
            found[:] = [line for line in found if line not in new]


def _shift_of_text(lost: Sequence[Sighting], found: Sequence[TextLine]) -> float:
    """Return how far most lines have moved down, where rescaling made their pixels differ."""
    pairs = [
        (line.box.centre[1] - old.box.centre[1], old.box.height / 3)
        for old in lost
        for line in found
        if line.text == old.line.text and abs(line.box.x1 - old.box.x1) < old.box.height
    ]
    votes = Counter({one: sum(abs(one - n) <= slack for n, _ in pairs) for one, slack in pairs})
    for shift, count in votes.most_common(1):
        if count >= LEAST_LINES_SCROLLED and abs(shift) > min(slack for _, slack in pairs):
            return shift
    return 0
