"""Finds the parts of a screen that slid as a whole."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.geometry import covered, enclosing, gap, grown, intersection
from foveal.imaging.arrays import Mask, window
from foveal.query.compare.masks import Shift, bounds, clumps, corner, count, paint, shifted, spread
from foveal.query.compare.pair import Pair
from foveal.query.compare.side import Line, Side, letters
from foveal.schema.base import Box

_MOST_SLIDES = 24
_MOST_SEEDS = 200
_MOST_TWINS = 8
_NEAR = 3
"""In lines of text: how far a thing with no name of its own is followed."""
_SLACK = 4
"""In pixels: how much the boxes of one line differ between two readings."""


@dataclass(frozen=True)
class Slide:
    box: Box
    """Where the part is in the second picture."""
    shift: Shift
    is_block: bool = False
    """Several lines that went straight up, down or across, as when pushed or scrolled."""

    @property
    def source(self) -> Box:
        return shifted(self.box, self.shift, -1)

    @property
    def behind(self) -> Box:
        """Where the second picture may show what the first has no place for."""
        return enclosing([self.box, self.source]) if self.is_block else self.source

    @property
    def ahead(self) -> Box:
        """Where the first picture may show what the second has no place for."""
        return self.behind if self.is_block else self.box


def find_slides(pair: Pair) -> list[Slide]:
    """Each grows from a seed: a line of text or a shape that is found again elsewhere."""
    slides: list[Slide] = []
    open_pixels = pair.changed.copy()
    for find_seeds in (_text_seeds, _shape_seeds):
        for box, shift, reach in islice(find_seeds(pair, open_pixels), _MOST_SEEDS):
            pair.new.scene.checkpoint()
            if len(slides) == _MOST_SLIDES or _is_taken(Slide(box, shift), slides):
                continue
            if (seed := _settle(pair, box, shift, reach)) and not _is_taken(seed, slides):
                slide = _grow(pair, seed, slides)
                if not _is_a_coincidence(pair, slide):
                    slides.append(slide)
                    paint(open_pixels, [slide.box, slide.source], False)
    return slides


def _text_seeds(pair: Pair, changed: Mask) -> Iterator[tuple[Box, Shift, int]]:
    """Lines with the same words in both pictures, those first that many others moved with."""

    def disturbed(side: Side) -> list[Line]:
        return [line for line in side.lines if changed[window(line.box)].any()]

    places = defaultdict(list)
    for line in disturbed(pair.old):
        places[letters(line.text)].append(line.box)
    votes = defaultdict(list)
    for line in disturbed(pair.new):
        twins = places[letters(line.text)] if letters(line.text) else []
        for twin in sorted(twins, key=lambda box: gap(box, line.box))[:_MOST_TWINS]:
            dx, dy = (round(a - b) for a, b in zip(line.box.centre, twin.centre, strict=True))
            votes[round(dx / 8), round(dy / 8)].append((line.box, (dx, dy), 1 / len(twins)))
    for _, voters in sorted(votes.items(), key=lambda v: -sum(voter[2] for voter in v[1])):
        for box, shift, _ in sorted(voters, key=lambda voter: -voter[2]):
            yield box, shift, _SLACK


def _shape_seeds(pair: Pair, changed: Mask) -> Iterator[tuple[Box, Shift, int]]:
    for clump in clumps(changed, round(pair.unit / 4), round(pair.unit / 4)):
        around = grown(clump, 1)
        shape = bounds(pair.changed_edges(pair.new, around), around)
        # One letter is found again anywhere, so its whole line has to be.
        words = (line.box for line in pair.new.lines if len(letters(line.text)) > 2)
        lines = [box for box in words if covered(shape, box) > 0.5]
        if min(shape.width, shape.height) >= pair.unit / 3:
            far = max(_NEAR * pair.unit, min(shape.width, shape.height))
            yield enclosing([shape, *lines]), (0, 0), round(far)


def _settle(pair: Pair, box: Box, guess: Shift, reach: int) -> Slide | None:
    """The exact shift near a guess, if the pixels bear it out."""
    box = intersection(box, pair.new.frame)
    area = intersection(grown(shifted(box, guess, -1), reach), pair.old.frame)
    if not box.area or area.width < box.width or area.height < box.height:
        return None
    wanted, edges = pair.new.grey[window(box)], pair.edges(pair.new, box)
    ink = count(edges)
    misfit = cv2.matchTemplate(pair.old.grey[window(area)], wanted, cv2.TM_SQDIFF)
    # A twin that stayed where it was is not where this came from.
    left = pair.changed[window(area)].view(np.uint8)
    misfit[cv2.matchTemplate(left, edges.view(np.uint8), cv2.TM_CCORR) <= 0.02 * ink] = np.inf
    y, x = map(int, np.unravel_index(misfit.argmin(), misfit.shape))
    slide = Slide(box, (round(box.x1 - area.x1 - x), round(box.y1 - area.y1 - y)))
    if np.isinf(misfit[y, x]) or max(map(abs, slide.shift)) <= (2 if pair.rough else 0):
        return None
    # The forgiving comparison would bear out any shift of one pixel.
    differ = pair.differ if max(map(abs, slide.shift)) == 1 else pair.differ_boldly
    wrong = differ(pair.old.pixels[window(slide.source)], pair.new.pixels[window(box)])
    # Letters are placed across by fractions of a pixel, and so are drawn a little differently.
    allowed = (0.03 if pair.noise or slide.shift[0] else 0.005) * ink
    return slide if count(wrong) <= allowed else None


def _grow(pair: Pair, seed: Slide, earlier: Sequence[Slide]) -> Slide:
    """The rectangle around the seed in which its shift explains the most and spoils the least."""
    area = intersection(pair.new.frame, shifted(pair.old.frame, seed.shift))
    source = shifted(area, seed.shift, -1)
    old, new = pair.old.grey[window(source)], pair.new.grey[window(area)]
    wrong = spread(pair.differ_in_shape(old, new), 2)
    merit = (pair.changed_edges(pair.new, area) & ~wrong).astype(np.int8) - wrong
    for other in earlier:
        for taken in (other.box, shifted(other.source, seed.shift)):
            merit[window(shifted(taken, corner(area), -1))] = -1
    rows, columns = window(shifted(seed.box, corner(area), -1))
    for _ in range(2):
        rows = _stretch(merit[:, columns].sum(1), rows, pair.unit)
        columns = _stretch(merit[rows].sum(0), columns, pair.unit)
    box = shifted(Box(columns.start, rows.start, columns.stop, rows.stop), corner(area))
    is_straight = min(map(abs, seed.shift)) <= (1 if pair.rough else 0)
    return Slide(box, seed.shift, is_straight and len(pair.new.lines_in(box)) > 1)


def _stretch(merits: NDArray[np.int64], span: slice, unit: float) -> slice:
    def best(ahead: NDArray[np.int64]) -> int:
        # A small toll keeps it from crossing a blank for the sake of a few chance pixels.
        return int(np.argmax(np.concatenate([[0], np.cumsum(ahead - 2 / unit)])))

    start, stop = span.start, span.stop
    return slice(start - best(merits[:start][::-1]), stop + best(merits[stop:]))


def _is_taken(seed: Slide, slides: Sequence[Slide]) -> bool:
    return any(
        covered(seed.box, other.box) > 0.5 or covered(seed.source, other.source) > 0.5
        for other in slides
    )


def _is_a_coincidence(pair: Pair, slide: Slide) -> bool:
    """Cells that took the values that others had, or one of many like labels, did not travel."""
    lines = pair.new.lines_in(slide.box)
    counts = Counter(line.text for line in pair.new.lines)
    is_anonymous = all(counts[line.text] > 1 for line in lines)
    is_near = max(map(abs, slide.shift)) <= _NEAR * pair.unit
    if len(lines) == 1 and is_anonymous and not is_near:
        return True
    if max(map(abs, slide.shift)) < 0.75 * pair.unit or (len(lines) > 1 and not is_anonymous):
        return False

    def is_occupied(side: Side, box: Box, own: Box) -> bool:
        rest = paint(pair.ink(side, box), [shifted(grown(own, 2), corner(box), -1)], False)
        return count(rest) > 2 * pair.unit

    ends = (pair.old, slide.box, slide.source), (pair.new, slide.source, slide.box)
    return all(is_occupied(*end) for end in ends)
