"""Explains each motion as a scroll, a push by another change, or a move."""

from collections.abc import Sequence
from dataclasses import replace

from foveal.geometry import are_level, covered, enclosing, gap, grown, intersection
from foveal.query.compare.change import DetectedChange
from foveal.query.compare.classifier import added, moved, removed
from foveal.query.compare.diff_regions import unmatched_ink
from foveal.query.compare.merging import merge_changes
from foveal.query.compare.motion import Motion
from foveal.query.compare.naming import describe_shift, quote
from foveal.query.compare.pair import ImagePair
from foveal.query.compare.side import RegisteredImage, TextSegment, core, joined
from foveal.query.compare.text_changes import text_change
from foveal.schema.base import Box

# In lines of text.
_MARGIN = 4
_ONE_ROW = 3

_NOTHING = Box(0, 0, 0, 0)


def explain_motions(
    pair: ImagePair, motions: Sequence[Motion], found: list[DetectedChange]
) -> list[DetectedChange]:
    """Return `found` with the changes that the motions show, and without their side effects."""
    scrolled: list[Box] = []
    for motion in motions:
        if any(covered(motion.box, view) > 0.5 for view in scrolled):
            continue
        entered = unmatched_ink(pair, pair.new, motions, motion.uncovered)
        exited = unmatched_ink(pair, pair.old, motions, motion.covering)
        found = [one for one in found if not _is_dragged_along(pair, motion, one)]
        if _is_a_scroll(pair, motion, entered, exited):
            found = [one for one in found if not _is_at_an_end(pair, motion, one.box)]
            found.append(_scrolled(pair, motion, entered, exited))
            scrolled.append(motion.uncovered)
        else:
            found = _pushed_or_moved(pair, motions, motion, (entered, exited), found)
    return merge_changes(pair, motions, found)


def changes_outside_overlap(pair: ImagePair, motions: Sequence[Motion]) -> list[DetectedChange]:
    """Return what the larger picture shows beyond the smaller, as added or removed."""
    found = []
    for side, report in ((pair.new, added), (pair.old, removed)):
        right = side.frame._replace(x1=pair.shared.x2)
        below = Box(0, pair.shared.y2, pair.shared.x2, side.frame.y2)
        boxes = [unmatched_ink(pair, side, motions, area) for area in (right, below)]
        found += [report(pair, box, _lines_at(side, box)) for box in boxes if box.area]
    return found


def _pushed_or_moved(
    pair: ImagePair,
    motions: Sequence[Motion],
    motion: Motion,
    ends: tuple[Box, Box],
    found: list[DetectedChange],
) -> list[DetectedChange]:
    """Attach a motion to the change that caused it, or else add it as a move."""
    entered, exited = ends
    aside = ""
    if _reaches_the_bottom(pair, motion):
        if motion.shift[1] > 0 and exited.area:
            aside, exited = f", pushing {_words(pair.old, exited)} out of view", _NOTHING
        elif motion.shift[1] < 0 and entered.area:
            aside, entered = f", bringing {_words(pair.new, entered)} into view", _NOTHING
        found = [one for one in found if not (aside and _is_cut_off(pair, motion, one.box))]
    for side, box in ((pair.new, entered), (pair.old, exited)):
        if box.area:
            found = _with_cause(pair, motions, side, box, found)

    # Backwards, as what entered or exited at the ends is the likeliest cause, and was added last.
    for index, one in reversed(list(enumerate(found))):
        if one.change in ("added", "removed", "text") and _is_on_track(pair, motion, one.box):
            if motion.is_block and "What follows" not in one.sentence:
                distance = describe_shift(motion.shift, pair.new.scale)
                sentence = f"{one.sentence} What follows moved {distance}{aside}."
                found[index] = replace(one, sentence=sentence)
            return found
    return [*found, moved(pair, motion.box, motion.shift, aside)]


def _with_cause(
    pair: ImagePair,
    motions: Sequence[Motion],
    side: RegisteredImage,
    box: Box,
    found: list[DetectedChange],
) -> list[DetectedChange]:
    """Add what entered or exited at one end of a motion, with its parts that lie beyond it."""
    is_new = side is pair.new
    stayed = [
        [t for t in own.lines if all(covered(t.box, area) < 0.5 for area in areas)]
        for own, areas in (
            (pair.old, [motion.source for motion in motions]),
            (pair.new, [motion.box for motion in motions]),
        )
    ]
    own = [line for line in stayed[is_new] if intersection(core(line.box), box).area]
    # A line that began before the motion's end, in both pictures, only grew or shrank.
    if len(own) == 1 and covered(own[0].box, grown(box, pair.text_height / 2)) < 0.8:
        start = own[0].box._replace(x2=own[0].box.x1 + pair.text_height)
        if others := [t for t in stayed[not is_new] if intersection(core(t.box), start).area]:
            grew = text_change(pair, *((others, own) if is_new else (own, others)))
            return [*(one for one in found if covered(one.box, grew.box) < 0.5), grew]
    kind, report = ("added", added) if is_new else ("removed", removed)
    parts = [
        one
        for one in found
        if one.change == kind
        and (gap(one.box, box) < pair.text_height or _is_in_row(pair, one.box, box))
    ]
    whole = enclosing([box, *(part.box for part in parts)])
    lines = [line for line in _lines_at(side, whole) if line in stayed[is_new]]
    whole = enclosing([whole, *(line.box for line in lines)])
    return [*(one for one in found if one not in parts), report(pair, whole, lines)]


def _is_in_row(pair: ImagePair, part: Box, row: Box) -> bool:
    return are_level(part, row) and gap(part, row) < max(row.width, _MARGIN * pair.text_height)


def _lines_at(side: RegisteredImage, box: Box) -> list[TextSegment]:
    return [line for line in side.lines if covered(core(line.box), box) > 0.3]


def _words(side: RegisteredImage, box: Box) -> str:
    """Return the quoted text in a box, or "more" if it has none."""
    words = joined(_lines_at(side, box))
    return quote(words) if words else "more"


def _reaches_the_bottom(pair: ImagePair, motion: Motion) -> bool:
    """Return whether a block moved vertically with only a margin or status bar below."""
    bottom = min(motion.uncovered.y2, pair.shared.y2)
    return (
        motion.is_block
        and bool(motion.shift[1])
        and pair.shared.y2 - bottom < _MARGIN * pair.text_height
    )


def _is_a_scroll(pair: ImagePair, motion: Motion, entered: Box, exited: Box) -> bool:
    """Return whether content exited at one end and entered at the other. One row is an edit."""
    if not motion.is_block:
        return False
    is_at_the_top = motion.uncovered.y1 < pair.text_height and _reaches_the_bottom(pair, motion)
    is_far = max(map(abs, motion.shift)) > _ONE_ROW * pair.text_height
    is_below_heading = motion.uncovered.y1 > _MARGIN * pair.text_height or not _reaches_the_bottom(
        pair, motion
    )
    side, top = (pair.new, entered) if motion.shift[1] > 0 else (pair.old, exited)
    is_cut = not _lines_at(side, top) and top.height < pair.text_height / 2
    if not (entered.area and exited.area):
        return is_at_the_top and bool(entered.area or exited.area) and is_far
    return (
        is_at_the_top or is_cut or (is_far and not is_below_heading) or _is_far_scroll(pair, motion)
    )


def _is_far_scroll(pair: ImagePair, motion: Motion) -> bool:
    """Return whether it went further than an inserted row or two would push it."""
    return (
        abs(motion.shift[1]) > 2 * _ONE_ROW * pair.text_height
        and motion.uncovered.y1 < pair.shared.y2 / 4
    )


def _scrolled(pair: ImagePair, motion: Motion, entered: Box, exited: Box) -> DetectedChange:
    """Return a motion as a scroll, with the text that exited and entered."""
    dx, dy = motion.shift
    sentence = f"the view scrolled {describe_shift((-dx, -dy), pair.new.scale)}"
    if entered.area:
        sentence += f", bringing {_words(pair.new, entered)} into view"
    before, after = joined(_lines_at(pair.old, exited)), joined(_lines_at(pair.new, entered))
    return DetectedChange("moved", motion.uncovered, f"{sentence}.", before or None, after or None)


def _is_at_an_end(pair: ImagePair, motion: Motion, box: Box) -> bool:
    """Return whether a box is part of what scrolled in or out, which the motion missed."""
    rows = motion.uncovered._replace(
        y1=motion.uncovered.y1 - pair.text_height, y2=motion.uncovered.y2 + pair.text_height
    )
    is_beside = gap(box, motion.uncovered) < _MARGIN * pair.text_height and box.y2 > rows.y1
    return is_beside and covered(box, motion.box) < 0.5 and box.y1 < rows.y2


def _is_cut_off(pair: ImagePair, motion: Motion, box: Box) -> bool:
    """Return whether a box is part of what crossed the bottom edge."""
    is_low = box.y1 > min(motion.box.y2, motion.source.y2) - pair.text_height
    return is_low and _is_at_an_end(pair, motion, box)


def _is_dragged_along(pair: ImagePair, motion: Motion, one: DetectedChange) -> bool:
    """Return whether a change is a border, stripe or scroll bar stretching with a block."""
    if not motion.is_block or one.change in ("text", "moved") or covered(one.box, motion.box) > 0.9:
        return False
    side = pair.old if one.change == "removed" else pair.new
    is_a_bar = one.box.width < pair.text_height and one.box.height > 1.5 * pair.text_height
    if is_a_bar or gap(one.box, motion.uncovered) < 2 * pair.text_height:
        inner = one.box if is_a_bar else grown(one.box, -2)
        return is_a_bar or not inner.area or pair.ink(side, inner).sum() < pair.text_height
    return False


def _is_on_track(pair: ImagePair, motion: Motion, box: Box) -> bool:
    """Return whether a change lies just before the motion on its track, and so caused it."""
    track = enclosing([motion.box, motion.source])
    if (
        covered(box, intersection(motion.box, motion.source)) > 0.5
        or gap(box, track) > pair.text_height
    ):
        return False
    dx, dy = motion.shift
    if abs(dx) > abs(dy):
        return are_level(box, track)
    return box.y1 < max(motion.box.y1, motion.source.y1) and box.x1 < track.x2 and track.x1 < box.x2
