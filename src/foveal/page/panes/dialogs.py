"""Recognises the frame that lies over the page: a dialog."""

from statistics import median

from foveal.geometry import holds
from foveal.imaging.arrays import window
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

_DIMMED = 0.75  # The brightness under a backdrop, as a share of the dialog's.
_BACKDROP_RANGE = 40  # Levels of grey.
_OFF_CENTRE = 0.06
_FRAMES_TRIED, _TEXTS_TRIED = 30, 60


def find_dialog(surface: Surface, frames: list[Box]) -> Box | None:
    """Return the largest frame that dims the page around it, or hides a part of its rules."""
    for frame in frames[:_FRAMES_TRIED]:
        inside = surface.texts_in(frame) if frame.height > 4 * surface.em else []
        if not 2 <= len(inside) < len(surface.texts) or _is_in_a_row(frame, frames, surface.em):
            continue
        if _dims(surface, frame, inside) or _hides_rules(surface, frame):
            return frame
    return None


def _is_in_a_row(frame: Box, frames: list[Box], em: float) -> bool:
    """Return whether another frame stands beside it at the same height, as cards do."""
    return any(
        abs(one.y1 - frame.y1) + abs(one.y2 - frame.y2) < em / 2
        and (one.x2 <= frame.x1 or frame.x2 <= one.x1)
        for one in frames
    )


def _dims(surface: Surface, frame: Box, inside: list[Box]) -> bool:
    whole = surface.box
    if abs(frame.centre[0] - whole.centre[0]) > _OFF_CENTRE * whole.width:
        return False

    beside = surface.level(frame._replace(x1=frame.x1 - surface.em, x2=frame.x1))
    if beside >= surface.level(frame):
        return False

    def peaks(boxes: list[Box]) -> list[int]:
        return sorted(int(surface.grey[window(box)].max(initial=0)) for box in boxes)

    # A card on a page that is simply dark has bright words around it. A browser's own bars are
    # outside the backdrop.
    outside = [box for box in surface.texts if not holds(frame, *box.centre)]
    some = outside[:: len(outside) // _TEXTS_TRIED + 1]
    around = peaks([box for box in some if surface.level(box) < beside + _BACKDROP_RANGE])
    brightest = median(peaks(inside[:_TEXTS_TRIED])[-3:])
    return len(around) > 1 and around[len(around) * 2 // 3] < _DIMMED * brightest


def _hides_rules(surface: Surface, frame: Box) -> bool:
    """Return whether several rules run up to one side of the frame and go on from the other."""
    em = surface.em
    rules = surface.rules.horizontal_between(frame.y1 + em, frame.y2 - em)
    long = [rule for rule in rules if rule.end - rule.start > 3 * em]
    before = {round(rule.at) for rule in long if -em < rule.end - frame.x1 < em / 2}
    after = {round(rule.at) for rule in long if -em / 2 < rule.start - frame.x2 < em}
    through = {round(rule.at) for rule in long if rule.start < frame.centre[0] < rule.end}
    is_wide = frame.width > 10 * em
    return is_wide and len(before & after - through) >= 3
