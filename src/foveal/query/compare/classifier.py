"""Classifies a diff region as an addition, a removal, or a change of text, state or colour."""

from collections.abc import Sequence

import numpy as np

from foveal.geometry import covered, enclosing, grown
from foveal.imaging.arrays import Mask, window
from foveal.query.compare.change import DetectedChange, confidence_in
from foveal.query.compare.colour_changes import changed_colours, regions_under_tint
from foveal.query.compare.diff_regions import DiffRegion
from foveal.query.compare.masks import Shift, count, dilate, shifted
from foveal.query.compare.naming import (
    control_at,
    describe_position,
    describe_shift,
    name,
    name_control,
)
from foveal.query.compare.pair import ImagePair
from foveal.query.compare.side import TextSegment, alphanumerics, core, joined
from foveal.query.compare.text_changes import field_at, pair_lines, text_change
from foveal.schema.base import Box, Confidence

_STATES = {
    "checkbox": ("unchecked", "checked"),
    "radio": ("unselected", "selected"),
    "tab": ("closed", "open"),
    "toggle": ("off", "on"),
}
_MAX_SEPARATE_LINES = 3


def classify(pair: ImagePair, region: DiffRegion) -> list[DetectedChange]:
    """Return the changes that a diff region shows."""
    pair.new.scene.checkpoint()
    if (others := regions_under_tint(pair, region)) is None:
        return _classify_object(pair, region)
    found = [
        one for other in others for one in _classify_object(pair, other) if one.change != "color"
    ]
    return [_recoloured(pair, region), *found]


def added(pair: ImagePair, box: Box, lines: Sequence[TextSegment]) -> DetectedChange:
    """Return the addition of the object in `box`, which holds `lines`."""
    sentence = f"{name(pair.new, box, pair.text_height, lines)} was added."
    return DetectedChange("added", box, sentence, None, joined(lines) or None, confidence_in(lines))


def removed(pair: ImagePair, box: Box, lines: Sequence[TextSegment]) -> DetectedChange:
    """Return the removal of the object in `box`, which held `lines`."""
    sentence = f"{name(pair.old, box, pair.text_height, lines)} was removed."
    return DetectedChange(
        "removed", box, sentence, joined(lines) or None, None, confidence_in(lines)
    )


def moved(pair: ImagePair, box: Box, shift: Shift, aside: str = "") -> DetectedChange:
    """Return the move of the object now in `box`. `aside` ends the sentence."""
    subject = name(pair.new, box, pair.text_height, pair.new.lines_in(box))
    return DetectedChange(
        "moved", box, f"{subject} moved {describe_shift(shift, pair.new.scale)}{aside}."
    )


def _classify_object(pair: ImagePair, region: DiffRegion) -> list[DetectedChange]:
    """Classify a region as one object, by its state, text, edges and colour in turn."""
    if switched := _state_change(pair, region):
        return [switched]
    near = dilate(region.mask, 1)
    old, new = pair.edges(pair.old, region.source) & near, pair.edges(pair.new, region.box) & near
    # A line that only begins or ends in the region is not a part of the object.
    old_own, new_own = (
        _within(lines, region.box) for lines in (region.old_lines, region.new_lines)
    )
    has_same_words = "" != alphanumerics(joined(old_own)) == alphanumerics(joined(new_own))
    was_framed, is_framed = _is_a_frame(old, pair.text_height), _is_a_frame(new, pair.text_height)
    if was_framed != is_framed and not has_same_words and not _is_only_an_outline(pair, region):
        return [
            added(pair, region.box, new_own) if is_framed else removed(pair, region.source, old_own)
        ]

    had, has = count(old), count(new)
    if texts := _text_changes(pair, region, is_one_sided=min(had, has) < 0.1 * max(had, has)):
        is_refilled = was_framed and is_framed and region.mask.mean() > 0.6
        return [*texts, _recoloured(pair, region)] if is_refilled else texts
    lost, gained = count(old & ~dilate(new, 1)), count(new & ~dilate(old, 1))
    if not has_same_words and not _is_only_an_outline(pair, region):
        if gained > 0.5 * has and lost <= 0.1 * gained:
            return [added(pair, region.box, new_own)]
        if lost > 0.5 * had and gained <= 0.1 * lost:
            return [removed(pair, region.source, old_own)]
    is_slight = region.mask.sum() < 0.2 * max(had, has) or region.mask.sum() < pair.text_height
    is_redrawn_text = region.is_inexact and region.new_lines and not _is_recoloured(pair, region)
    if is_redrawn_text or (is_slight and (region.is_inexact or pair.noise)):
        return []
    if (
        has_same_words
        or region.mask.mean() > 0.6
        or was_framed
        or lost + gained < 0.05 * (had + has)
    ):
        return [_recoloured(pair, region)]
    return [_redrawn(pair, region)]


def _state_change(pair: ImagePair, region: DiffRegion) -> DetectedChange | None:
    """Return the change of state of a checkbox, radio button, switch or tab, if it is one."""
    for now in pair.new.controls:
        if (
            now.element.role in _STATES
            and covered(region.box, grown(now.box, pair.text_height / 3)) > 0.7
        ):
            was = control_at(pair.old, shifted(now.box, region.shift, -1))
            if (
                was
                and was.element.checked is not None
                and was.element.checked != now.element.checked
            ):
                states = _STATES[now.element.role]
                before, after = states if now.element.checked else states[::-1]
                sentence = f"{name_control(pair.new, now)} was {before} and is now {after}."
                return DetectedChange(
                    "color", now.box, sentence, before, after, now.element.confidence, True
                )
    return None


def _text_changes(pair: ImagePair, region: DiffRegion, is_one_sided: bool) -> list[DetectedChange]:
    """Return the region as changes of wording, if that is what it is."""
    pairs = pair_lines(pair, region.old_lines, region.new_lines)
    if not is_one_sided and len(pairs) <= _MAX_SEPARATE_LINES:
        pairs = [_with_missed_text(pair, region, old, new) for old, new in pairs]
    # An icon beside a label is sometimes read as a mark of that label.
    is_exact = not region.is_inexact and not pair.noise and _is_within_a_line(region)
    same = (lambda text: "".join(text.split())) if is_exact else alphanumerics
    differing = [(old, new) for old, new in pairs if same(joined(old)) != same(joined(new))]
    olds, news = ([line for one in differing for line in one[side]] for side in (0, 1))
    if not (olds and news):
        lone = olds or news
        in_field = lone and field_at(pair, enclosing(line.box for line in lone))
        return [text_change(pair, olds, news)] if in_field else []
    if len(differing) <= _MAX_SEPARATE_LINES and all(old and new for old, new in differing):
        return [text_change(pair, old, new) for old, new in differing]
    in_order = (
        [t for t in region.old_lines if t in olds],
        [t for t in region.new_lines if t in news],
    )
    return [text_change(pair, *in_order)]


def _with_missed_text(
    pair: ImagePair, region: DiffRegion, old: list[TextSegment], new: list[TextSegment]
) -> tuple[list[TextSegment], list[TextSegment]]:
    """Re-read the place in the picture where OCR found no line, as with a lone digit."""
    if old and new:
        return old, new
    box = enclosing(line.box for line in old or new)
    side, place = (pair.new, box) if old else (pair.old, shifted(box, region.shift, -1))
    if pair.ink(side, grown(place, -2)).sum() < pair.text_height:
        return old, new
    line = side.read(place)._replace(box=box)
    found = [line] if alphanumerics(line.text) and line.confidence != "low" else []
    return (old, found) if old else (found, new)


def _is_within_a_line(region: DiffRegion) -> bool:
    return any(
        covered(region.box, line.box) > 0.8 for line in (*region.old_lines, *region.new_lines)
    )


def _within(lines: Sequence[TextSegment], box: Box) -> list[TextSegment]:
    return [line for line in lines if covered(core(line.box), box) > 0.7]


def _is_a_frame(edges: Mask, text_height: float) -> bool:
    """Return whether long edges run along all four sides, as round a button or a dialog."""
    if min(edges.shape) < 0.8 * text_height:
        return False
    runs = (np.flatnonzero(edges.mean(axis) > 0.75) for axis in (1, 0))
    return all(
        len(run) and run[-1] - run[0] > 0.6 * side
        for run, side in zip(runs, edges.shape, strict=True)
    )


def _is_only_an_outline(pair: ImagePair, region: DiffRegion) -> bool:
    """Return whether the region is only an outline around text that stayed."""
    return any(line not in region.new_lines for line in pair.new.lines_in(region.box)) and not (
        region.old_lines or region.new_lines
    )


def _is_recoloured(pair: ImagePair, region: DiffRegion) -> bool:
    """Return whether the mean colour changed, which a subpixel shift of text does not do."""
    old, new = pair.old.pixels[window(region.source)], pair.new.pixels[window(region.box)]
    return bool(np.abs(old.mean((0, 1)) - new.mean((0, 1))).max() > 12)


def _recoloured(pair: ImagePair, region: DiffRegion) -> DetectedChange:
    """Return the region as a change of colour."""
    before, after, is_a_fill = changed_colours(pair, region)
    lines = pair.new.lines_in(grown(region.box, pair.text_height / 3))
    subject = name(pair.new, region.box, pair.text_height, lines)
    if region.box.area > 0.5 * pair.shared.area and len(lines) > 1:
        subject, lines = "the background", []
    elif not is_a_fill and (_is_only_an_outline(pair, region) or region.mask.mean() < 0.2):
        subject = f"the outline of {subject}"
    confidence: Confidence = confidence_in(lines) if is_a_fill and not pair.noise else "medium"
    sentence = f"{subject} changed colour from {before} to {after}."
    return DetectedChange("color", region.box, sentence, before, after, confidence)


def _redrawn(pair: ImagePair, region: DiffRegion) -> DetectedChange:
    """Return the region as a change of appearance that could not be classified."""
    subject = name(pair.new, region.box, pair.text_height, region.new_lines)
    where = describe_position(pair.new, region.box) if region.new_lines else ""
    return DetectedChange(
        "color", region.box, f"{subject}{where} looks different.", confidence="low"
    )
