"""Finds the arrows between lifelines, and those from a lifeline back to itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise, product

import cv2
import numpy as np

from foveal.extract.diagrams.crop import LINE_HEIGHT, BinarizedCrop
from foveal.extract.diagrams.end_patch import CHORD
from foveal.extract.diagrams.markers import HEAD_THRESHOLD, read_endings
from foveal.extract.diagrams.node_regions import ByteMask
from foveal.imaging.arrays import morph, runs
from foveal.imaging.components import connected_components
from foveal.imaging.grouping import grouped
from foveal.schema.base import Box

# Lengths are pixels of the crop.
_SETBACKS = (3, 9, 15, 22)
"""How far from a lifeline an arrow may stop: at the line, or at an activation bar."""
_SURE_HEAD = 0.85
_CLEARANCE, _DASH_GAP, _THICKEST = 22, 15, 10
_LOOP_CUTS, _LOOP_WIDTH, _LOOP_HEIGHT = (14, 24), 5 * LINE_HEIGHT, 3 * LINE_HEIGHT


@dataclass(frozen=True)
class Message:
    """An arrow in the crop. `source` and `target` count lifelines from the left."""

    source: int
    target: int
    box: Box
    dashed: bool


@dataclass(frozen=True)
class _Span:
    """A horizontal line from one lifeline to the next."""

    left: int
    y: int
    heads: tuple[float, float]
    """The chance of an arrowhead at each end."""
    dashed: bool


def find_messages(
    crop: BinarizedCrop, xs: Sequence[int], created: Mapping[int, Box]
) -> tuple[list[Message], int]:
    """Return the messages in time order, and how many lines between lifelines showed no head.

    `created` has the boxes of the participants that begin further down.
    """
    strokes = _without_letters(crop)
    lines = morph(strokes, cv2.MORPH_CLOSE, _DASH_GAP, 1)
    spans = list(_spans(crop, strokes, lines, xs))
    for index, head in created.items():
        # Beside its box, a message to a new participant stops there.
        short = _spans(crop, strokes, lines, [xs[index - 1], round(head.x1)])
        top, bottom = head.y1 - _THICKEST, head.y2 + _THICKEST
        spans = [one for one in spans if one.left != index - 1 or not top < one.y < bottom]
        spans += [replace(one, left=index - 1) for one in short if top < one.y < bottom]
    spans.sort(key=lambda span: span.y)
    messages, headless = list(_loops(crop, strokes, xs)), 0
    for row in grouped(spans, lambda first, span: span.y - first.y < _THICKEST / 2):
        for chain in _chains(sorted(row, key=lambda span: span.left)):
            left, right, y = chain[0].left, chain[-1].left + 1, chain[0].y
            box, dashed = Box(xs[left], y, xs[right], y), any(span.dashed for span in chain)
            back, forth = chain[0].heads[0], chain[-1].heads[1]
            least = max(HEAD_THRESHOLD, max(back, forth) - 0.15)
            ways = [(right, left)] * (back > least) + [(left, right)] * (forth > least)
            # A line that passes its supposed source comes from a participant that was missed.
            foreign = list(compress((0, len(xs) - 1), _runs_past(lines[y], xs[0], xs[-1])))
            headless += any(source in foreign for source, _ in ways)
            messages += [Message(*way, box, dashed) for way in ways if way[0] not in foreign]
            # The sides of frames and notes run on past the lifelines.
            beyond = lines[y, [max(xs[left] - 10, 0), min(xs[right] + 10, lines.shape[1] - 1)]]
            headless += not ways and not beyond.any() and y > 2 * LINE_HEIGHT
    return sorted(messages, key=lambda message: message.box.y1), headless


def _without_letters(crop: BinarizedCrop) -> ByteMask:
    """Return the ink, and of that in a label's box only flat dashes and long, thin lines."""
    labels, stats, _ = connected_components(crop.ink)
    dashes = np.append(False, stats[:, 3] <= _THICKEST / 2)[labels]
    # Bold letters run together into long rows of ink.
    thin = crop.ink - morph(crop.ink, cv2.MORPH_OPEN, 1, 0.7 * _THICKEST)
    long = morph(thin, cv2.MORPH_OPEN, 1.2 * LINE_HEIGHT, 1)
    return np.asarray(long | dashes | (crop.ink & (1 - crop.text_mask)))


def _runs_past(row: ByteMask, left: int, right: int) -> list[bool]:
    """Return whether a line goes on beyond each outer lifeline. A divider or a frame does both."""
    ends = row[max(left - _CLEARANCE, 0) : left], row[right : right + _CLEARANCE]
    return [bool(end.all()) for end in ends]


def _spans(
    crop: BinarizedCrop, strokes: ByteMask, lines: ByteMask, xs: Sequence[int]
) -> Iterator[_Span]:
    """Yield the rows on which a line drawn between two lifelines lies on ink or a label."""
    labels = morph(crop.text_mask, cv2.MORPH_DILATE, 1.7 * LINE_HEIGHT, 1)
    for left, (start, stop) in enumerate(pairwise(xs)):
        if stop - start < 2.5 * _CLEARANCE:
            continue
        between = np.s_[:, start + _CLEARANCE : stop - _CLEARANCE]
        inked = lines[between].mean(1)
        is_line = ((lines[between] | labels[between]).mean(1) > 0.93) & (inked > 0.15)
        for top, bottom in runs(is_line):
            rows = top + np.flatnonzero(inked[top:bottom] > 0.8 * inked[top:bottom].max())
            y = int(rows[len(rows) // 2])
            if len(rows) <= _THICKEST and not all(_runs_past(lines[y], xs[0], xs[-1])):
                scores = _head_at(crop, start, y, 1), _head_at(crop, stop, y, -1)
                dashes = runs(strokes[between][y] & lines[between][y])
                dashed = len(dashes) > 3 * len(runs(lines[between][y]))
                yield _Span(left, y, scores, dashed)


def _head_at(crop: BinarizedCrop, x: int, y: float, side: int, slope: float = 0) -> float:
    """Return the chance of an arrowhead at a lifeline, on its right for `side` 1."""
    tips = [np.array([x + side * setback, y], float) for setback in _SETBACKS]
    ends = [(tip, tip + np.array([side, slope]) * CHORD) for tip in tips]
    endings = read_endings(crop.grey, ends)
    return max(one.head * (one.marker in ("arrow", "triangle")) for one in endings)


def _chains(row: list[_Span]) -> list[list[_Span]]:
    """Join the spans of a row where the line passes a lifeline with no head on either side."""
    chains = [[row[0]]]
    for before, span in pairwise(row):
        if span.left == before.left + 1 and max(before.heads[1], span.heads[0]) < _SURE_HEAD:
            chains[-1].append(span)
        else:
            chains.append([span])
    return chains


def _loops(crop: BinarizedCrop, strokes: ByteMask, xs: Sequence[int]) -> Iterator[Message]:
    """Yield the strokes that leave a lifeline to the right, and come back to it with a head."""
    # A label may lie on the far side of a loop, and hide it.
    bridged = strokes | (morph(strokes, cv2.MORPH_CLOSE, 1, 1.6 * LINE_HEIGHT) & crop.text_mask)
    for index, (x, following) in enumerate(pairwise([*xs, strokes.shape[1]])):
        found: list[Box] = []
        for ink, cut in product((strokes, bridged), _LOOP_CUTS):
            strip = ink[:, x + cut : min(x + _LOOP_WIDTH, following - _THICKEST)]
            if not strip.size:
                continue
            parts = connected_components(morph(strip, cv2.MORPH_CLOSE, 7, 3))
            for number in np.unique(parts.labels[:, 0][parts.labels[:, 0] > 0]).tolist():
                _, top, width, height, _ = parts.stats[number - 1].tolist()
                arms = runs(parts.labels[top : top + height, 0] == number)
                is_new = not any(one.y1 < top + height - _THICKEST <= one.y2 for one in found)
                fits = _THICKEST < width < strip.shape[1] and height < _LOOP_HEIGHT
                if len(arms) > 1 and fits and is_new:
                    ys = [top + (start + stop - 1) / 2 for start, stop in arms[1:]]
                    if max(_head_at(crop, x, y, 1) for y in ys) > HEAD_THRESHOLD:
                        found.append(Box(x, top, x + cut + width, top + height))
        yield from (Message(index, index, box, dashed=False) for box in found)
