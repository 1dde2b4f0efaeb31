"""What kind of change a spot is."""

from collections.abc import Sequence

import numpy as np

from foveal.geometry import covered, enclosing, grown
from foveal.imaging.arrays import Mask, window
from foveal.query.compare.colour_changes import beneath_tint, colours
from foveal.query.compare.diff_regions import Spot
from foveal.query.compare.finding import Finding, confidence_in
from foveal.query.compare.masks import Shift, count, shifted, spread
from foveal.query.compare.naming import control_at, name, name_control, way, whereabouts
from foveal.query.compare.pair import Pair
from foveal.query.compare.side import Line, core, joined, letters
from foveal.query.compare.text_changes import field_at, pair_lines, reworded
from foveal.schema.base import Box, Confidence

_STATES = {
    "checkbox": ("unchecked", "checked"),
    "radio": ("unselected", "selected"),
    "tab": ("closed", "open"),
    "toggle": ("off", "on"),
}
_MOST_LINES_APART = 3


def judge(pair: Pair, spot: Spot) -> list[Finding]:
    pair.new.scene.checkpoint()
    if (others := beneath_tint(pair, spot)) is None:
        return _judge_thing(pair, spot)
    found = [one for other in others for one in _judge_thing(pair, other) if one.change != "color"]
    return [_recoloured(pair, spot), *found]


def added(pair: Pair, box: Box, lines: Sequence[Line]) -> Finding:
    sentence = f"{name(pair.new, box, pair.unit, lines)} was added."
    return Finding("added", box, sentence, None, joined(lines) or None, confidence_in(lines))


def removed(pair: Pair, box: Box, lines: Sequence[Line]) -> Finding:
    sentence = f"{name(pair.old, box, pair.unit, lines)} was removed."
    return Finding("removed", box, sentence, joined(lines) or None, None, confidence_in(lines))


def moved(pair: Pair, box: Box, shift: Shift, aside: str = "") -> Finding:
    subject = name(pair.new, box, pair.unit, pair.new.lines_in(box))
    return Finding("moved", box, f"{subject} moved {way(shift, pair.new.scale)}{aside}.")


def _judge_thing(pair: Pair, spot: Spot) -> list[Finding]:
    if switched := _switched(pair, spot):
        return [switched]
    near = spread(spot.mask, 1)
    old, new = pair.edges(pair.old, spot.source) & near, pair.edges(pair.new, spot.box) & near
    # A line that only begins or ends in the spot is not a part of the thing.
    old_own, new_own = (_within(lines, spot.box) for lines in (spot.old_lines, spot.new_lines))
    has_same_words = "" != letters(joined(old_own)) == letters(joined(new_own))
    was_framed, is_framed = _is_a_frame(old, pair.unit), _is_a_frame(new, pair.unit)
    if was_framed != is_framed and not has_same_words and not _encloses_the_same(pair, spot):
        return [
            added(pair, spot.box, new_own) if is_framed else removed(pair, spot.source, old_own)
        ]

    had, has = count(old), count(new)
    if texts := _texts(pair, spot, is_one_sided=min(had, has) < 0.1 * max(had, has)):
        is_refilled = was_framed and is_framed and spot.mask.mean() > 0.6
        return [*texts, _recoloured(pair, spot)] if is_refilled else texts
    lost, gained = count(old & ~spread(new, 1)), count(new & ~spread(old, 1))
    if not has_same_words and not _encloses_the_same(pair, spot):
        if gained > 0.5 * has and lost <= 0.1 * gained:
            return [added(pair, spot.box, new_own)]
        if lost > 0.5 * had and gained <= 0.1 * lost:
            return [removed(pair, spot.source, old_own)]
    is_slight = spot.mask.sum() < 0.2 * max(had, has) or spot.mask.sum() < pair.unit
    is_redrawn_text = spot.loose and spot.new_lines and not _is_recoloured(pair, spot)
    if is_redrawn_text or (is_slight and (spot.loose or pair.noise)):
        return []
    if has_same_words or spot.mask.mean() > 0.6 or was_framed or lost + gained < 0.05 * (had + has):
        return [_recoloured(pair, spot)]
    return [_redrawn(pair, spot)]


def _switched(pair: Pair, spot: Spot) -> Finding | None:
    """A checkbox, radio button, switch or tab in another state."""
    for now in pair.new.controls:
        if now.seen.role in _STATES and covered(spot.box, grown(now.box, pair.unit / 3)) > 0.7:
            was = control_at(pair.old, shifted(now.box, spot.shift, -1))
            if was and was.seen.checked is not None and was.seen.checked != now.seen.checked:
                states = _STATES[now.seen.role]
                before, after = states if now.seen.checked else states[::-1]
                sentence = f"{name_control(pair.new, now)} was {before} and is now {after}."
                return Finding("color", now.box, sentence, before, after, now.seen.confidence, True)
    return None


def _texts(pair: Pair, spot: Spot, is_one_sided: bool) -> list[Finding]:
    """The spot as changes of wording, if that is what it is."""
    pairs = pair_lines(pair, spot.old_lines, spot.new_lines)
    if not is_one_sided and len(pairs) <= _MOST_LINES_APART:
        pairs = [_completed(pair, spot, old, new) for old, new in pairs]
    # An icon beside a label is sometimes read as a mark of that label.
    is_exact = not spot.loose and not pair.noise and _is_small_print(spot)
    same = (lambda text: "".join(text.split())) if is_exact else letters
    differing = [(old, new) for old, new in pairs if same(joined(old)) != same(joined(new))]
    olds, news = ([line for one in differing for line in one[side]] for side in (0, 1))
    if not (olds and news):
        lone = olds or news
        in_field = lone and field_at(pair, enclosing(line.box for line in lone))
        return [reworded(pair, olds, news)] if in_field else []
    if len(differing) <= _MOST_LINES_APART and all(old and new for old, new in differing):
        return [reworded(pair, old, new) for old, new in differing]
    in_order = [t for t in spot.old_lines if t in olds], [t for t in spot.new_lines if t in news]
    return [reworded(pair, *in_order)]


def _completed(
    pair: Pair, spot: Spot, old: list[Line], new: list[Line]
) -> tuple[list[Line], list[Line]]:
    """Reads the place again in the picture where OCR found no line, as with a lone digit."""
    if old and new:
        return old, new
    box = enclosing(line.box for line in old or new)
    side, place = (pair.new, box) if old else (pair.old, shifted(box, spot.shift, -1))
    if pair.ink(side, grown(place, -2)).sum() < pair.unit:
        return old, new
    line = side.read(place)._replace(box=box)
    found = [line] if letters(line.text) and line.confidence != "low" else []
    return (old, found) if old else (found, new)


def _is_small_print(spot: Spot) -> bool:
    return any(covered(spot.box, line.box) > 0.8 for line in (*spot.old_lines, *spot.new_lines))


def _within(lines: Sequence[Line], box: Box) -> list[Line]:
    return [line for line in lines if covered(core(line.box), box) > 0.7]


def _is_a_frame(edges: Mask, unit: float) -> bool:
    """Whether long edges run along all four sides, as round a button, a menu or a dialog."""
    if min(edges.shape) < 0.8 * unit:
        return False
    runs = (np.flatnonzero(edges.mean(axis) > 0.75) for axis in (1, 0))
    return all(
        len(run) and run[-1] - run[0] > 0.6 * side
        for run, side in zip(runs, edges.shape, strict=True)
    )


def _encloses_the_same(pair: Pair, spot: Spot) -> bool:
    """Whether the spot is only an outline around something that stayed."""
    return any(line not in spot.new_lines for line in pair.new.lines_in(spot.box)) and not (
        spot.old_lines or spot.new_lines
    )


def _is_recoloured(pair: Pair, spot: Spot) -> bool:
    """Text drawn a fraction of a pixel aside differs everywhere, but keeps its average colour."""
    old, new = pair.old.pixels[window(spot.source)], pair.new.pixels[window(spot.box)]
    return bool(np.abs(old.mean((0, 1)) - new.mean((0, 1))).max() > 12)


def _recoloured(pair: Pair, spot: Spot) -> Finding:
    before, after, is_a_fill = colours(pair, spot)
    lines = pair.new.lines_in(grown(spot.box, pair.unit / 3))
    subject = name(pair.new, spot.box, pair.unit, lines)
    if spot.box.area > 0.5 * pair.shared.area and len(lines) > 1:
        subject, lines = "the background", []
    elif not is_a_fill and (_encloses_the_same(pair, spot) or spot.mask.mean() < 0.2):
        subject = f"the outline of {subject}"
    confidence: Confidence = confidence_in(lines) if is_a_fill and not pair.noise else "medium"
    sentence = f"{subject} changed colour from {before} to {after}."
    return Finding("color", spot.box, sentence, before, after, confidence)


def _redrawn(pair: Pair, spot: Spot) -> Finding:
    subject = name(pair.new, spot.box, pair.unit, spot.new_lines)
    where = whereabouts(pair.new, spot.box) if spot.new_lines else ""
    return Finding("color", spot.box, f"{subject}{where} looks different.", confidence="low")
