"""Finds checkboxes, radios and switches, and classifies each as on or off."""

from collections.abc import Iterable

import cv2
import numpy as np

from foveal.extract.controls.candidates import ControlCandidate, InkBlob
from foveal.extract.controls.icon_templates import trimmed
from foveal.extract.controls.screen import Screen
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.geometry import covered, enclosing, grown
from foveal.imaging.arrays import Mask, Pixels
from foveal.imaging.background import grey_contrast, median_level
from foveal.imaging.rectangles import RoundedRectangle
from foveal.schema.base import Box

_MAX_SIZE = 2.1  # em
_MAX_SWITCH_HEIGHT = 2.6  # em
_ROUND = 0.37  # A corner's radius, as a share of the side.
_MIN_CONTRAST = 28  # Levels of brightness.
_SAMPLE = 20
_RADII = np.hypot(*(np.indices((_SAMPLE, _SAMPLE)) - (_SAMPLE - 1) / 2)) / (_SAMPLE / 2)


def find_checkables(
    screen: Screen, rectangles: Iterable[RoundedRectangle], blobs: SpatialIndex[InkBlob]
) -> list[ControlCandidate]:
    """Return the rectangles that are checkboxes, radios or switches."""
    found = []
    for rectangle in rectangles:
        screen.scene.checkpoint()
        box, checkable = rectangle.box, None
        if _is_square(box) and box.height < _MAX_SIZE * screen.em:
            if _stands_alone(screen, box, blobs):
                is_round = rectangle.radius > _ROUND * box.height
                checkable = (
                    _classify_radio(screen, box) if is_round else _classify_checkbox(screen, box)
                )
        elif 1.45 < box.width / box.height < 2.7 and box.height < _MAX_SWITCH_HEIGHT * screen.em:
            checkable = (
                _classify_switch(screen, box) if rectangle.radius > 0.33 * box.height else None
            )
        if rectangle.radius > _ROUND * box.height and 0.8 < box.width / box.height < 1.2:
            checkable = _classify_slim_switch(screen, box) or checkable
        if checkable:
            found.append(checkable)
    index = SpatialIndex(found)
    inner = {
        other
        for checkable in found
        for other in index.within(checkable.box)
        if other.box.area < checkable.box.area
    }
    return [checkable for checkable in found if checkable not in inner]


def _is_square(box: Box) -> bool:
    return abs(box.width - box.height) <= max(1, 0.09 * box.height)


def _stands_alone(screen: Screen, box: Box, blobs: SpatialIndex[InkBlob]) -> bool:
    """Return whether the shape is no part of a larger blob, as an O or a magnifier's lens is."""
    em = screen.em
    near = blobs.within(Box(box.x1 - 6 * em, box.y1 - em, box.x2 + 6 * em, box.y2 + em))
    overlapping = [blob.box for blob in near if covered(box, blob.box) > 0.3]
    whole = enclosing([box, *overlapping])
    if whole.area > (1.7 if screen.lossy else 1.45) * grown(box, 0.5).area or not (
        screen.lossy or _is_square(whole)
    ):
        return False
    if screen.lossy:
        whole = box  # Ringing widens the ink on any side.
    contrast = grey_contrast(screen.patch(whole), screen.level_around(whole, 3))
    side = max(round(0.16 * whole.height), 2)
    ends = slice(side), slice(-side, None)
    corners = [contrast[rows, columns].mean() for rows in ends for columns in ends]
    return bool(max(corners) - min(corners) < 0.24 * contrast.max() + (14 if screen.lossy else 6))


def _classify_radio(screen: Screen, box: Box) -> ControlCandidate | None:
    """Return the control that a circle is, or None. A radio is on if its centre stands out."""
    disc = cv2.resize(screen.patch(box), (_SAMPLE, _SAMPLE)).astype(np.float32)
    inside = _RADII < 0.66
    core, background = float(disc[_RADII < 0.25].mean()), screen.level_around(box, 3)
    if np.abs(disc - core)[_RADII < 0.55].max() < _MIN_CONTRAST and not _has_gap(disc, core):
        return (
            ControlCandidate(box, "radio", checked=False) if abs(core - background) < 45 else None
        )
    span = float(np.ptp(disc[_RADII < 0.9]))
    asymmetry = max(np.abs(disc - other)[inside].mean() for other in (disc.T, disc[::-1, ::-1]))
    if (
        asymmetry < 0.22 * span
        and disc[_RADII < 0.25].std() < 0.13 * span
        and _is_radially_uniform(disc, span)
    ):
        return ControlCandidate(box, "radio", checked=True)
    return (
        ControlCandidate(box, "checkbox", checked=True, certain=False)
        if _is_ticked(screen, box)
        else None
    )


def _has_gap(disc: cv2.typing.MatLike, core: float) -> bool:
    """Return whether a gap parts a wide dot from its ring."""
    rings = [
        abs(disc[np.abs(_RADII - r) < 0.05].mean() - core) for r in (0.6, 0.7, 0.8, 0.88, 0.95)
    ]
    return any(
        ring > 2 * _MIN_CONTRAST and min(rings[n + 1 :]) < ring - 10
        for n, ring in enumerate(rings[:3])
    )


def _is_radially_uniform(disc: cv2.typing.MatLike, span: float) -> bool:
    """Return whether brightness is constant around the centre."""
    return all(disc[np.abs(_RADII - r) < 0.06].std() < 0.24 * span for r in (0.3, 0.45))


def _classify_checkbox(screen: Screen, box: Box) -> ControlCandidate | None:
    """Return the checkbox that a square is, or None if it is neither empty nor ticked."""
    inside = screen.patch(grown(box, -max(0.2 * box.height, 2)))
    if np.ptp(inside) < _MIN_CONTRAST * (1.5 if screen.lossy else 1):
        # A square of another colour than its background is a swatch, unless it is a white well.
        level = median_level(inside)
        is_empty = abs(level - screen.level_around(box, 3)) < 45 or level > 245
        return ControlCandidate(box, "checkbox", checked=False) if is_empty else None
    return ControlCandidate(box, "checkbox", checked=True) if _is_ticked(screen, box) else None


def _is_ticked(screen: Screen, box: Box) -> bool:
    """Return whether the box holds a check mark."""
    for inset in (0.13, 0.2):
        inside = screen.patch(grown(box, -max(inset * box.height, 1.6)))
        contrast = grey_contrast(inside)
        if _is_tick(trimmed(contrast > 0.55 * contrast.max()), box.width):
            return True
    return False


def _is_tick(ink: Mask, side: float) -> bool:
    """Return whether one stroke falls to a point left of the middle, then rises higher."""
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


def _classify_switch(screen: Screen, box: Box) -> ControlCandidate | None:
    """Return the switch that a pill is, or None. It is on if its round knob is at the right."""
    width = round(_SAMPLE * box.width / box.height)
    track = np.asarray(cv2.resize(screen.patch(box), (width, _SAMPLE)), np.uint8)
    ends = track[:, :_SAMPLE], track[:, ::-1][:, :_SAMPLE]
    cores = [end[_RADII < 0.42] for end in ends]
    levels = [median_level(core) for core in cores]
    step = abs(levels[0] - levels[1])
    if step < 9 or min(core.std() for core in cores) > 0.22 * step + 2:
        return None
    # The track's colour runs along the rims of the middle, which a round knob cannot reach.
    rims = track[[3, 4, -5, -4], width // 2 - 1 : width // 2 + 2]
    colour = median_level(rims)
    knob = int(abs(levels[1] - colour) > abs(levels[0] - colour))
    if cores[1 - knob].std() > 0.3 * step + 2 or cores[knob].std() > 0.4 * step + 2:
        return None
    return ControlCandidate(box, "toggle", checked=bool(knob))


def _classify_slim_switch(screen: Screen, knob: Box) -> ControlCandidate | None:
    """Return Material's switch, whose knob is taller than its short track, or None."""
    size, (x, y) = knob.height, knob.centre
    if not 0.85 < size / screen.em < _MAX_SIZE:
        return None

    def sample(dx: float, dy: float) -> Pixels:
        centre = x + dx * size, y + dy * size
        return screen.patch(grown(Box(*centre, *centre), 0.12 * size))

    for side in (-1, 1):
        background, track = median_level(sample(-side, 0)), sample(0.85 * side, 0)
        step = abs(median_level(track) - background)
        if step > _MIN_CONTRAST and np.ptp(track) < 0.3 * step:
            around = sample(0.9 * side, -0.62), sample(0.9 * side, 0.62), sample(1.9 * side, 0)
            if all(grey_contrast(patch, background).max() < 0.4 * step for patch in around):
                end = x + 1.35 * side * size
                box = enclosing([knob, Box(end, y, end, y)])
                return ControlCandidate(box, "toggle", checked=side < 0)
    return None
