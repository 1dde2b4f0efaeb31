"""Checkboxes, radios and switches, and whether each is on."""

from collections.abc import Iterable

import cv2
import numpy as np

from foveal.extract.controls.icon_templates import trimmed
from foveal.extract.controls.parts import Control, Frame, Glyph, Layer
from foveal.extract.controls.screen import Screen, contrast, middle
from foveal.geometry import covered, enclosing, grown
from foveal.imaging.arrays import Mask, Pixels
from foveal.schema.base import Box

_LARGEST = 2.1  # em
_TALLEST_SWITCH = 2.6  # em
_ROUND = 0.37  # A corner's radius, as a share of the side.
_VISIBLE = 28  # Levels of brightness.
_SAMPLE = 20
_RADII = np.hypot(*(np.indices((_SAMPLE, _SAMPLE)) - (_SAMPLE - 1) / 2)) / (_SAMPLE / 2)


def find_marks(screen: Screen, frames: Iterable[Frame], glyphs: Layer[Glyph]) -> list[Control]:
    found = []
    for frame in frames:
        screen.scene.checkpoint()
        box, mark = frame.box, None
        if _is_square(box) and box.height < _LARGEST * screen.em:
            if _stands_alone(screen, box, glyphs):
                is_round = frame.radius > _ROUND * box.height
                mark = _radio(screen, box) if is_round else _checkbox(screen, box)
        elif 1.45 < box.width / box.height < 2.7 and box.height < _TALLEST_SWITCH * screen.em:
            mark = _switch(screen, box) if frame.radius > 0.33 * box.height else None
        if frame.radius > _ROUND * box.height and 0.8 < box.width / box.height < 1.2:
            mark = _slim_switch(screen, box) or mark
        if mark:
            found.append(mark)
    layer = Layer(found)
    inner = {
        other
        for mark in found
        for other in layer.within(mark.box)
        if other.box.area < mark.box.area
    }
    return [mark for mark in found if mark not in inner]


def _is_square(box: Box) -> bool:
    return abs(box.width - box.height) <= max(1, 0.09 * box.height)


def _stands_alone(screen: Screen, box: Box, glyphs: Layer[Glyph]) -> bool:
    """The letter O and the lens of a magnifier are round too, but are part of something."""
    em = screen.em
    near = glyphs.within(Box(box.x1 - 6 * em, box.y1 - em, box.x2 + 6 * em, box.y2 + em))
    level = [glyph.box for glyph in near if glyph.box.x1 < box.x2 and glyph.box.x2 > box.x1]
    whole = enclosing([box, *(ink for ink in level if covered(box, ink) > 0.3)])
    if whole.area > (1.7 if screen.lossy else 1.45) * grown(box, 0.5).area or not (
        screen.lossy or _is_square(whole)
    ):
        return False
    if screen.lossy:
        whole = box  # Ringing widens the ink on any side.
    strength = contrast(screen.patch(whole), _ground(screen, whole))
    side = max(round(0.16 * whole.height), 2)
    ends = slice(side), slice(-side, None)
    corners = [strength[rows, columns].mean() for rows in ends for columns in ends]
    return bool(max(corners) - min(corners) < 0.24 * strength.max() + (14 if screen.lossy else 6))


def _ground(screen: Screen, box: Box) -> int:
    return middle(screen.rim(box, 3))


def _radio(screen: Screen, box: Box) -> Control | None:
    """Rings around one centre. It is on where the centre differs from what surrounds it."""
    disc = cv2.resize(screen.patch(box), (_SAMPLE, _SAMPLE)).astype(np.float32)
    inside = _RADII < 0.66
    core, ground = float(disc[_RADII < 0.25].mean()), _ground(screen, box)
    if np.abs(disc - core)[_RADII < 0.55].max() < _VISIBLE and not _has_gap(disc, core):
        return Control(box, "radio", checked=False) if abs(core - ground) < 45 else None
    span = float(np.ptp(disc[_RADII < 0.9]))
    turned = max(np.abs(disc - other)[inside].mean() for other in (disc.T, disc[::-1, ::-1]))
    if turned < 0.22 * span and disc[_RADII < 0.25].std() < 0.13 * span and _is_even(disc, span):
        return Control(box, "radio", checked=True)
    return Control(box, "checkbox", checked=True, plain=False) if _is_ticked(screen, box) else None


def _has_gap(disc: cv2.typing.MatLike, core: float) -> bool:
    """Whether a wide dot is parted from its ring: brightness leaves the core's and comes back."""
    rings = [
        abs(disc[np.abs(_RADII - r) < 0.05].mean() - core) for r in (0.6, 0.7, 0.8, 0.88, 0.95)
    ]
    return any(
        ring > 2 * _VISIBLE and min(rings[n + 1 :]) < ring - 10 for n, ring in enumerate(rings[:3])
    )


def _is_even(disc: cv2.typing.MatLike, span: float) -> bool:
    return all(disc[np.abs(_RADII - r) < 0.06].std() < 0.24 * span for r in (0.3, 0.45))


def _checkbox(screen: Screen, box: Box) -> Control | None:
    inside = screen.patch(grown(box, -max(0.2 * box.height, 2)))
    if np.ptp(inside) < _VISIBLE * (1.5 if screen.lossy else 1):
        # A square of another colour than its ground is a swatch, unless it is a white well.
        level = middle(inside)
        is_empty = abs(level - _ground(screen, box)) < 45 or level > 245
        return Control(box, "checkbox", checked=False) if is_empty else None
    return Control(box, "checkbox", checked=True) if _is_ticked(screen, box) else None


def _is_ticked(screen: Screen, box: Box) -> bool:
    for inset in (0.13, 0.2):
        inside = screen.patch(grown(box, -max(inset * box.height, 1.6)))
        strength = contrast(inside)
        if _is_tick(trimmed(strength > 0.55 * strength.max()), box.width):
            return True
    return False


def _is_tick(ink: Mask, side: float) -> bool:
    """One stroke that falls to a point left of the middle, then rises higher than it began."""
    height, width = ink.shape
    if width < 0.33 * side or height < 3 or not ink.any(0).all():
        return False
    counts = ink.sum(0)
    heights = (ink * np.arange(height)[:, None]).sum(0) / counts / (height - 1)
    lowest = round(float(np.flatnonzero(heights == heights.max()).mean()))
    path = np.interp(np.arange(width), [0, lowest, width - 1], heights[[0, lowest, -1]])
    return bool(
        0.12 < lowest / (width - 1) < 0.55
        and heights[-1] < min(heights[0] - 0.05, 0.35)
        and heights[lowest] > 0.6
        and np.abs(heights - path).max() < 0.22
        and counts.mean() < 0.7 * height
    )


def _switch(screen: Screen, box: Box) -> Control | None:
    """A pill with a round knob at one end. It is on where that is the right one."""
    width = round(_SAMPLE * box.width / box.height)
    track = cv2.resize(screen.patch(box), (width, _SAMPLE)).astype(np.float32)
    ends = track[:, :_SAMPLE], track[:, ::-1][:, :_SAMPLE]
    cores = [end[_RADII < 0.42] for end in ends]
    levels = [float(np.median(core)) for core in cores]
    step = abs(levels[0] - levels[1])
    if step < 9 or min(core.std() for core in cores) > 0.22 * step + 2:
        return None
    # The track's colour runs along the rims of the middle, which a round knob cannot reach.
    rims = track[[3, 4, -5, -4], width // 2 - 1 : width // 2 + 2]
    colour = float(np.median(rims))
    knob = int(abs(levels[1] - colour) > abs(levels[0] - colour))
    if cores[1 - knob].std() > 0.3 * step + 2 or cores[knob].std() > 0.4 * step + 2:
        return None
    return Control(box, "toggle", checked=bool(knob))


def _slim_switch(screen: Screen, knob: Box) -> Control | None:
    """Material's switch: a knob that is taller than the short track it sits on."""
    size, (x, y) = knob.height, knob.centre
    if not 0.85 < size / screen.em < _LARGEST:
        return None

    def spot(across: float, down: float) -> Pixels:
        centre = x + across * size, y + down * size
        return screen.patch(grown(Box(*centre, *centre), 0.12 * size))

    for side in (-1, 1):
        ground, track = middle(spot(-side, 0)), spot(0.85 * side, 0)
        step = abs(middle(track) - ground)
        if step > _VISIBLE and np.ptp(track) < 0.3 * step:
            around = spot(0.9 * side, -0.62), spot(0.9 * side, 0.62), spot(1.9 * side, 0)
            if all(contrast(patch, ground).max() < 0.4 * step for patch in around):
                end = x + 1.35 * side * size
                box = enclosing([knob, Box(end, y, end, y)])
                return Control(box, "toggle", checked=side < 0)
    return None
