"""Decides, frame by frame, which parts of a recording to read, and when."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from foveal.geometry import (
    are_level,
    clamp,
    covered,
    enclosing,
    gap,
    grown,
    intersection,
    moved,
    whole_pixels,
)
from foveal.images.recording import SAMPLE_SECONDS, Sample
from foveal.imaging.arrays import Pixels, runs, window
from foveal.query.timeline import masks, scrolling
from foveal.query.timeline.masks import cells_of
from foveal.query.timeline.pointer import Pointer, is_pointer_sized
from foveal.query.timeline.screen import Reading, Screen, Sighting
from foveal.query.timeline.texts import without_caret
from foveal.schema.base import Box
from foveal.schema.elements import PageText, TextLine

Read = Callable[[Pixels], PageText]

# A change is read once it has stood still for a sample, or else after these many seconds.
_PATIENCE, _MOST_PATIENCE = 0.25, 2.0
_COSTLY_AREA = 400_000
_SETTLED_SECONDS = 1.5 * SAMPLE_SECONDS
_WORD_GAP = 1.2
_MARGIN = 48, 20
_LEAST_REDRAWN_SIDE, _SCROLLBAR_WIDTH = 12, 32
_REDRAWN_SHARE, _SMALL_REDRAWN_SHARE = 0.1, 0.7


class Redraw(NamedTuple):
    """A change in which no text changed."""

    time: float
    frame: int
    frame_time: float
    box: Box
    beside: TextLine | None


class Tracker:
    """Takes a recording's samples in turn, and keeps its `screen` up to date."""

    def __init__(self, first: Sample, read: Read) -> None:
        self._read, self.latest = read, first
        self._grey = masks.smoothed(first.pixels)
        self._as_read = self._grey.copy()
        cells = tuple(side // masks.CELL for side in self._grey.shape)
        self._changed_since = np.full(cells, np.inf)
        self._patience = np.full(cells, _PATIENCE)
        self._pointer, self._waiting = Pointer(), list[Box]()
        self._notes: dict[str, None] = {}
        self._unread_times: list[float] = []
        self.redraws: list[Redraw] = []
        self.has_changed = False
        lines = [one for one in map(_cleaned, read(first.pixels).lines) if one.text]
        self.screen = Screen(Reading(first.number, first.time, lines, lambda _: (0, 0)))

    def add(self, sample: Sample) -> None:
        previous, self._grey, self.latest = self._grey, masks.smoothed(sample.pixels), sample
        mask = masks.difference(self._as_read, self._grey)
        cells = masks.to_cells(mask)
        since = self._changed_since = np.where(
            cells, np.minimum(self._changed_since, sample.time), np.inf
        )
        regions = masks.find_regions(cells, mask) if cells.any() else []
        moving = [box for box in regions if not scrolling.is_unchanged(previous, self._grey, box)]
        if pointer := self._pointer.find(regions, moving):
            since[cells_of(pointer)] = np.inf
        self._waiting = [box for box in regions if box != pointer]
        is_held = sample.end - sample.time >= _SETTLED_SECONDS

        def is_due(box: Box) -> bool:
            is_late = sample.time - since[cells_of(box)] >= self._patience[cells_of(box)]
            return is_held or box not in moving or bool(is_late.any())

        due = [*filter(is_due, self._waiting)]
        if any(not is_pointer_sized(box) for box in due) and self._moves_lines(self._waiting):
            due = self._waiting  # The parts of a scroll must be read together.
        if due:
            self._update(due, moving)

    def finish(self) -> None:
        """Read what was still changing when the recording ended."""
        if self._waiting:
            self._update(self._waiting, [])

    def uncertainties(self) -> list[str]:
        notes = list(self._notes)
        if times := self._unread_times:
            notes.append(f"Some text that appeared {_during(times)} could not be read.")
        if times := self.screen.gaps:
            notes.append(
                f"Text changed faster than it was read {_during(times)}, so lines may be missing "
                "there. Ask for pages to read single frames."
            )
        return notes

    def _moves_lines(self, regions: Sequence[Box]) -> bool:
        return len(self._lines_in(regions)) >= scrolling.LEAST_LINES_SCROLLED

    def _lines_in(self, regions: Sequence[Box]) -> list[Sighting]:
        """Return the lines that a region touches, or could continue."""
        reaches = ((one, _reach(one.box)) for one in self.screen.visible)
        return [one for one, box in reaches if any(intersection(box, r).area for r in regions)]

    def _update(self, regions: list[Box], moving: Sequence[Box]) -> None:
        before, after = self._as_read, self._grey
        touched = self._lines_in(regions)
        altered = [
            one for one in touched if not scrolling.is_unchanged(before, after, _reach(one.box))
        ]
        areas = masks.merged([*regions, *(one.box for one in altered)])
        shift = scrolling.find_shift(before, after, areas, [one.box for one in altered])
        shifted: list[Sighting] = []
        parts = areas
        if shift:
            pane = enclosing(areas)
            inside = self._lines_in([pane])
            shifted = [o for o in inside if scrolling.is_unchanged(before, after, o.box, shift)]
            # The line at the edge where the others enter may have been cut by it.
            edge = max(shifted, key=lambda one: -shift * one.box.y1)
            shifted.remove(edge)
            altered = list(dict.fromkeys(one for one in [*altered, edge] if one not in shifted))
            parts = self._left_by_scroll(pane, shift, shifted, altered)
        lines: list[TextLine] = []
        # The margin of one part would cut through the words of another beside it.
        for part in sorted(masks.merged(parts, _MARGIN[0]), key=lambda box: box.y1):
            # A line that reaches into two parts is read with both.
            own = self._read_part(part)
            lines += [one for one in own if all(covered(one.box, o.box) < 1 / 2 for o in lines)]
        changed_at = partial(self._changed_at, regions)
        reading = Reading(self.latest.number, self.latest.time, lines, changed_at)
        has_new_text = self.screen.update(reading, altered, shifted, shift)
        if not has_new_text:
            self._note_redraws(regions)
        self.has_changed |= has_new_text or bool(self.redraws)
        for box in regions:
            self._set_patience(box, is_idle=box in moving and not has_new_text)
        for box in [*areas, pane] if shift else areas:
            self._as_read[window(grown(box, 1))] = after[window(grown(box, 1))]
            self._changed_since[cells_of(box)] = np.inf
        self._pointer.forget(regions)
        self._waiting = [box for box in self._waiting if box not in regions]

    def _left_by_scroll(
        self, pane: Box, shift: int, shifted: Sequence[Sighting], lost: Sequence[Sighting]
    ) -> list[Box]:
        """Return the strips of a pane that its scrolling does not account for."""
        mask = scrolling.unexplained(self._as_read, self._grey, shift)
        for one in lost:
            mask[window(moved(one.box, 0, shift))] = 255
        for one in shifted:
            mask[window(grown(moved(one.box, 0, shift), 1))] = 0
        rows = runs(mask[window(pane)].any(axis=1), bridge=2 * _MARGIN[1])
        return [Box(pane.x1, pane.y1 + top, pane.x2, pane.y1 + end) for top, end in rows]

    def _read_part(self, part: Box) -> list[TextLine]:
        """Return the lines in a part of the latest frame."""
        (across, down), (height, width) = _MARGIN, self.latest.pixels.shape[:2]
        wider = Box(part.x1 - across, part.y1 - down, part.x2 + across, part.y2 + down)
        # A neighbour that the margin cut through would be read as a new word.
        level = (one.box for one in self.screen.visible if are_level(one.box, part))
        cut = enclosing([wider, *(grown(box, 4) for box in level if gap(box, wider) == 0)])
        crop = Box(*whole_pixels(clamp(cut, width, height)))
        if not crop.area:
            return []
        text = self._read(np.ascontiguousarray(self.latest.pixels[window(crop)]))

        def is_in_part(box: Box) -> bool:
            shared = intersection(moved(box, crop.x1, crop.y1), part)
            return shared.area > 0 and shared.height >= min(box.height, part.height) / 2

        if not is_pointer_sized(part) and any(is_in_part(Box(*box)) for box in text.unread):
            self._unread_times.append(self.latest.time)
        return [
            line.model_copy(update={"box": moved(line.box, crop.x1, crop.y1)})
            for line in map(_cleaned, text.lines)
            if is_in_part(line.box) and _is_text(line)
        ]

    def _changed_at(self, regions: Sequence[Box], box: Box) -> tuple[float, float]:
        near = [box, *(region for region in regions if intersection(region, box).area), *regions]
        for since in (self._changed_since[cells_of(one)] for one in near):
            if (times := since[since < np.inf]).size:
                return float(times.min()), float(times.max())
        return self.latest.time, self.latest.time

    def _note_redraws(self, regions: Sequence[Box]) -> None:
        for box in regions:
            mask = masks.difference(self._as_read[window(box)], self._grey[window(box)])
            share = cv2.countNonZero(mask) / box.area
            if is_pointer_sized(box):  # A checkbox is solid and broad, and a pointer neither.
                is_clear = share >= _SMALL_REDRAWN_SHARE and box.width >= box.height - 2
            else:
                is_clear = share >= _REDRAWN_SHARE
            is_scrollbar = box.width <= _SCROLLBAR_WIDTH and not is_pointer_sized(box)
            if is_clear and not is_scrollbar and min(box.width, box.height) >= _LEAST_REDRAWN_SIDE:
                beside = min(self._lines_in([box]), key=lambda one: one.box.y1, default=None)
                when = self._changed_at([], box)[0], self.latest.number, self.latest.time
                self.redraws.append(Redraw(*when, box, beside.line if beside else None))

    def _set_patience(self, box: Box, is_idle: bool) -> None:
        """Read a large moving picture without new text, such as a film, less and less often."""
        own = self._patience[cells_of(box)]
        if not (is_idle and box.area >= _COSTLY_AREA):
            own[:] = _PATIENCE
            return
        own[:] = min(2 * own.max(), _MOST_PATIENCE)
        note = "Where a large picture kept moving, text shown on it for under 2 s may be missing."
        self._notes[note] = None


def _reach(line: Box) -> Box:
    """Return where a change alters a line: in it or just past its ends, but not in the next row."""
    space, inset = _WORD_GAP * line.height, line.height / 8
    return Box(line.x1 - space, line.y1 + inset, line.x2 + space, line.y2 - inset)


def _cleaned(line: TextLine) -> TextLine:
    return line.model_copy(update={"text": without_caret(line.text)})


def _is_text(line: TextLine) -> bool:
    """Whether a line is more than a pointer, a caret or an icon that was taken for a letter."""
    if len(line.text) > 2:
        return True
    return line.confidence == "high" or (line.confidence == "medium" and line.text.isdigit())


def _during(times: Sequence[float]) -> str:
    first, last = f"{times[0]:.1f}", f"{times[-1]:.1f}"
    return f"at {first} s" if first == last else f"between {first} and {last} s"
