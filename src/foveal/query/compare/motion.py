"""Estimates motion: finds the parts of a screen that were translated as a whole."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import covered, enclosing, gap, grown, intersection
from foveal.imaging.arrays import Mask, window
from foveal.query.compare.masks import (
    Shift,
    bounds,
    cluster_boxes,
    corner,
    count,
    dilate,
    fill_boxes,
    shifted,
)
from foveal.query.compare.pair import ImagePair
from foveal.query.compare.side import RegisteredImage, TextSegment, alphanumerics
from foveal.schema.base import Box

_MAX_MOTIONS = 24
_MAX_SEEDS = 200
_MAX_DUPLICATES = 8
_NEAR = 3
"""In lines of text: how far an object with no unique text is tracked."""
_SLACK = 4
"""In pixels: how much the boxes of one line differ between two runs of OCR."""


@dataclass(frozen=True)
class Motion:
    """A rectangle that is in both pictures, at different places."""

    box: Box
    """Where the part is in the second picture."""
    shift: Shift
    is_block: bool = False
    """Several lines that went straight up, down or across, as when pushed or scrolled."""

    @property
    def source(self) -> Box:
        """Where the part is in the first picture."""
        return shifted(self.box, self.shift, -1)

    @property
    def uncovered(self) -> Box:
        """Where the second picture may show what the first has no place for."""
        return enclosing([self.box, self.source]) if self.is_block else self.source

    @property
    def covering(self) -> Box:
        """Where the first picture may show what the second has no place for."""
        return self.uncovered if self.is_block else self.box


def find_motions(pair: ImagePair) -> list[Motion]:
    """Return the motions, each grown from a line or a shape that is found again elsewhere."""
    motions: list[Motion] = []
    unexplained = pair.changed.copy()
    for find_seeds in (_text_seeds, _shape_seeds):
        for box, shift, reach in islice(find_seeds(pair, unexplained), _MAX_SEEDS):
            pair.new.scene.checkpoint()
            if len(motions) == _MAX_MOTIONS or _is_taken(Motion(box, shift), motions):
                continue
            if (seed := _refine_shift(pair, box, shift, reach)) and not _is_taken(seed, motions):
                motion = _grow(pair, seed, motions)
                if not _is_a_coincidence(pair, motion):
                    motions.append(motion)
                    fill_boxes(unexplained, [motion.box, motion.source], False)
    return motions


def _text_seeds(pair: ImagePair, changed: Mask) -> Iterator[tuple[Box, Shift, int]]:
    """Yield box, shift and search radius for lines in both pictures, common shifts first."""

    def changed_lines(side: RegisteredImage) -> list[TextSegment]:
        return [line for line in side.lines if changed[window(line.box)].any()]

    places = defaultdict(list)
    for line in changed_lines(pair.old):
        places[alphanumerics(line.text)].append(line.box)
    votes = defaultdict(list)
    for line in changed_lines(pair.new):
        duplicates = places[alphanumerics(line.text)] if alphanumerics(line.text) else []
        for duplicate in sorted(duplicates, key=lambda box: gap(box, line.box))[:_MAX_DUPLICATES]:
            dx, dy = (round(a - b) for a, b in zip(line.box.centre, duplicate.centre, strict=True))
            votes[round(dx / 8), round(dy / 8)].append((line.box, (dx, dy), 1 / len(duplicates)))
    for _, voters in sorted(votes.items(), key=lambda v: -sum(voter[2] for voter in v[1])):
        for box, shift, _ in sorted(voters, key=lambda voter: -voter[2]):
            yield box, shift, _SLACK


def _shape_seeds(pair: ImagePair, changed: Mask) -> Iterator[tuple[Box, Shift, int]]:
    """Yield box, no shift and search radius for each cluster of changed edges."""
    for cluster in cluster_boxes(changed, round(pair.text_height / 4), round(pair.text_height / 4)):
        around = grown(cluster, 1)
        shape = bounds(pair.changed_edges(pair.new, around), around)
        # One letter is found again anywhere, so its whole line has to be.
        words = (line.box for line in pair.new.lines if len(alphanumerics(line.text)) > 2)
        lines = [box for box in words if covered(shape, box) > 0.5]
        if min(shape.width, shape.height) >= pair.text_height / 3:
            far = max(_NEAR * pair.text_height, min(shape.width, shape.height))
            yield enclosing([shape, *lines]), (0, 0), round(far)


def _refine_shift(pair: ImagePair, box: Box, guess: Shift, reach: int) -> Motion | None:
    """Return the exact shift near a guess by template matching, if the pixels confirm it."""
    box = intersection(box, pair.new.frame)
    area = intersection(grown(shifted(box, guess, -1), reach), pair.old.frame)
    if not box.area or area.width < box.width or area.height < box.height:
        return None
    template, edges = pair.new.grey[window(box)], pair.edges(pair.new, box)
    ink = count(edges)
    error = cv2.matchTemplate(pair.old.grey[window(area)], template, cv2.TM_SQDIFF)
    # A duplicate that stayed where it was is not where this came from.
    left = pair.changed[window(area)].view(np.uint8)
    error[cv2.matchTemplate(left, edges.view(np.uint8), cv2.TM_CCORR) <= 0.02 * ink] = np.inf
    y, x = map(int, np.unravel_index(error.argmin(), error.shape))
    motion = Motion(box, (round(box.x1 - area.x1 - x), round(box.y1 - area.y1 - y)))
    if np.isinf(error[y, x]) or max(map(abs, motion.shift)) <= (2 if pair.is_rerendered else 0):
        return None
    # The tolerant comparison would confirm any shift of one pixel.
    diff = pair.diff if max(map(abs, motion.shift)) == 1 else pair.diff_tolerant
    wrong = diff(pair.old.pixels[window(motion.source)], pair.new.pixels[window(box)])
    # Letters are placed across by fractions of a pixel, and so are drawn a little differently.
    allowed = (0.03 if pair.noise or motion.shift[0] else 0.005) * ink
    return motion if count(wrong) <= allowed else None


def _grow(pair: ImagePair, seed: Motion, earlier: Sequence[Motion]) -> Motion:
    """Return the rectangle around the seed in which its shift explains the most pixels, net."""
    area = intersection(pair.new.frame, shifted(pair.old.frame, seed.shift))
    source = shifted(area, seed.shift, -1)
    old, new = pair.old.grey[window(source)], pair.new.grey[window(area)]
    wrong = dilate(pair.diff_shapes(old, new), 2)
    score = (pair.changed_edges(pair.new, area) & ~wrong).astype(np.int8) - wrong
    for other in earlier:
        for taken in (other.box, shifted(other.source, seed.shift)):
            score[window(shifted(taken, corner(area), -1))] = -1
    rows, columns = window(shifted(seed.box, corner(area), -1))
    for _ in range(2):
        rows = _extend(score[:, columns].sum(1), rows, pair.text_height)
        columns = _extend(score[rows].sum(0), columns, pair.text_height)
    box = shifted(Box(columns.start, rows.start, columns.stop, rows.stop), corner(area))
    is_straight = min(map(abs, seed.shift)) <= (1 if pair.is_rerendered else 0)
    return Motion(box, seed.shift, is_straight and len(pair.new.lines_in(box)) > 1)


def _extend(scores: NDArray[np.int64], span: slice, text_height: float) -> slice:
    """Extend a span at both ends, as far as maximises the sum of the scores."""

    def best(onwards: NDArray[np.int64]) -> int:
        # A small cost keeps it from crossing a blank for the sake of a few chance pixels.
        return int(np.argmax(np.concatenate([[0], np.cumsum(onwards - 2 / text_height)])))

    start, stop = span.start, span.stop
    return slice(start - best(scores[:start][::-1]), stop + best(scores[stop:]))


def _is_taken(seed: Motion, motions: Sequence[Motion]) -> bool:
    """Return whether an earlier motion already covers either end of this one."""
    return any(
        covered(seed.box, other.box) > 0.5 or covered(seed.source, other.source) > 0.5
        for other in motions
    )


def _is_a_coincidence(pair: ImagePair, motion: Motion) -> bool:
    """Return whether a match is chance: a cell took another's value, or a label repeats."""
    lines = pair.new.lines_in(motion.box)
    counts = Counter(line.text for line in pair.new.lines)
    is_anonymous = all(counts[line.text] > 1 for line in lines)
    is_near = max(map(abs, motion.shift)) <= _NEAR * pair.text_height
    if len(lines) == 1 and is_anonymous and not is_near:
        return True
    if max(map(abs, motion.shift)) < 0.75 * pair.text_height or (
        len(lines) > 1 and not is_anonymous
    ):
        return False

    def is_occupied(side: RegisteredImage, box: Box, own: Box) -> bool:
        rest = fill_boxes(pair.ink(side, box), [shifted(grown(own, 2), corner(box), -1)], False)
        return count(rest) > 2 * pair.text_height

    ends = (pair.old, motion.box, motion.source), (pair.new, motion.source, motion.box)
    return all(is_occupied(*end) for end in ends)
