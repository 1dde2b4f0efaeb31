"""Splits the fragments in which OCR, or a PDF, ran two cells together."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import count, pairwise, takewhile

import numpy as np

from foveal.extract.tables.columns import Columns, Gutter, find_columns
from foveal.extract.tables.fragments import (
    Fragment,
    FragmentLine,
    are_aligned,
    em_of,
    extent_of,
    flatten,
)
from foveal.extract.tables.layout import TableLayout
from foveal.geometry import grown, whole_pixels
from foveal.imaging.arrays import runs
from foveal.imaging.rules import Rules
from foveal.page.scene import Scene
from foveal.page.words import split_words
from foveal.schema.base import Box

# In ems.
_LIKELY_A_GUTTER, _WIDER_THAN_A_SPACE = 0.75, 0.45
_FIXED_PITCH, _ALWAYS_A_GUTTER = 0.57, 1.05
_TWO_LINES = 1.6

_MIN_FLUSH_SHARE = 0.75

Gap = tuple[float, float]


def split_at_wide_gaps(scene: Scene, fragments: list[Fragment]) -> list[Fragment]:
    """Split at wide gaps between words. It re-reads nothing, so it can run on any page."""
    em = em_of(fragments)
    return [
        part
        for fragment in fragments
        if not _is_misread(fragment, em)
        for part in _split_by_words(
            scene, fragment, _wide_gaps(scene, fragment) if " " in fragment.text else []
        )
        or [fragment]
    ]


def _is_misread(fragment: Fragment, em: float) -> bool:
    """Return whether OCR took a column of digits for a word, or crossing rules for a letter."""
    width, height = fragment.box.width, fragment.box.height
    if fragment.from_pdf or height < _TWO_LINES * em:
        return False
    if fragment.text.isdigit():
        return width < 2.5 * em and (len(fragment.text) > 1 or fragment.confidence != "high")
    return (len(fragment.text) < 5 and width < 0.7 * height) or (
        len(fragment.text) == 1 and width > 3 * em
    )


def split_cells(scene: Scene, lines: list[FragmentLine], rules: Rules) -> list[FragmentLine]:
    """Split a table's fragments at wide gaps and at gutters, re-reading where needed."""
    lines = _split_each(lines, lambda fragment: _cut(scene, fragment, _wide_gaps(scene, fragment)))
    columns = find_columns(lines, rules)
    if TableLayout(lines, columns, rules).separator_share < 0.5:
        lines = _split_at_shared_spaces(lines)
        columns = find_columns(lines, rules)
    lines = split_at_gutters(scene, lines, columns)
    return [
        flatten(_split_under_headings(scene, fragment, columns, above) for fragment in line)
        for above, line in pairwise([[], *lines])
    ]


def split_at_gutters(
    scene: Scene, lines: list[FragmentLine], columns: Columns
) -> list[FragmentLine]:
    """Split the fragments that have a gap where they cross from one column into the next."""
    return _split_each(
        lines, lambda fragment: _cut(scene, fragment, _gaps_at_gutters(scene, fragment, columns))
    )


def split_at(scene: Scene, fragment: Fragment, gutter: Gutter) -> list[Fragment]:
    """Split a fragment that has a space at a gutter."""
    is_across = fragment.box.x1 < gutter.left and gutter.right < fragment.box.x2
    return _cut(scene, fragment, [(gutter.left, gutter.right)] * is_across)


def _split_under_headings(
    scene: Scene, fragment: Fragment, columns: Columns, above: FragmentLine
) -> list[Fragment]:
    """Split wrapped headings that are only a space apart, each under its own first line."""
    if len(place := columns.range_of(fragment)) == 1 or fragment.text.count(" ") != len(place) - 1:
        return [fragment]
    words = words_of(scene, fragment)
    placed = all(any(are_aligned(word, other, 0.3) for other in above) for word in words)
    return (
        words
        if placed and [columns.range_of(word)[0] for word in words] == list(place)
        else [fragment]
    )


def _split_each(
    lines: list[FragmentLine], split: Callable[[Fragment], list[Fragment]]
) -> list[FragmentLine]:
    return [flatten(map(split, line)) for line in lines]


def _wide_gaps(scene: Scene, fragment: Fragment) -> list[Gap]:
    """Return the gaps in a fragment that are likely to be gutters."""
    if fragment.monospaced or fragment.box.width < 3 * fragment.box.height:
        return []
    em = fragment.box.height
    gaps = _gaps(scene, fragment, _LIKELY_A_GUTTER * em + 1)
    if gaps and _is_fixed_pitch(scene, fragment, len(gaps)):
        return [(left, right) for left, right in gaps if right - left > _ALWAYS_A_GUTTER * em]
    return gaps


def _is_fixed_pitch(scene: Scene, fragment: Fragment, wide_gaps: int) -> bool:
    """Return whether a fragment is in a fixed-pitch font, in which every space is wide."""
    if fragment.from_pdf:
        return any(span.pitch and span.text == fragment.text for span in scene.picture.text_layer)
    is_broad = fragment.box.width / len(fragment.text) > _FIXED_PITCH * fragment.box.height
    return is_broad and 2 * wide_gaps >= fragment.text.count(" ")


def _gaps_at_gutters(scene: Scene, fragment: Fragment, columns: Columns) -> list[Gap]:
    """Return the gaps in a fragment that lie at the gutters which it crosses."""
    place = columns.range_of(fragment)
    if len(place) == 1:
        return []
    gaps, em = _gaps(scene, fragment), fragment.box.height
    all_numbers = all(replace(fragment, text=word).is_number for word in fragment.text.split())
    least = (0.15 if all_numbers and " " in fragment.text else _WIDER_THAN_A_SPACE) * em

    def gap_at(gutter: Gutter) -> Gap | None:
        # A vertical rule is uniform from top to bottom, so it counts as a gap among the letters.
        is_clear = any(
            left - 0.2 * em < gutter.x < right + 0.2 * em and right - left > 0.2 * em
            for left, right in gaps
        )
        if is_clear and gutter.has_separator_at(fragment.y):
            return gutter.x - 0.15 * em, gutter.x + 0.15 * em
        near = [gap for gap in gaps if gap[0] < gutter.right and gap[1] > gutter.left]
        widest = max(near, key=lambda gap: gap[1] - gap[0], default=(0, 0))
        fills_it = widest[1] - widest[0] > 0.8 * (gutter.right - gutter.left)
        width, spaces = widest[1] - widest[0], [b - a for a, b in gaps if (a, b) != widest]
        stands_out = " " in fragment.text.partition(" ")[2] and width > 1.5 * max(spaces, default=0)
        return widest if width > least and (fills_it or all_numbers or stands_out) else None

    return sorted(set(filter(None, map(gap_at, columns.gutters[place[0] : place[-1]]))))


def _gaps(scene: Scene, fragment: Fragment, least: float = 1) -> list[Gap]:
    """Return the blank stretches between a fragment's letters."""
    if fragment.monospaced:
        return [(a.box.x2, b.box.x1) for a, b in pairwise(words_of(scene, fragment))]
    left, top, right, bottom = (max(side, 0) for side in whole_pixels(fragment.box))
    patch = scene.grey[top:bottom, left:right]
    if not patch.size:
        return []
    contrast = np.ptp(patch, axis=0)
    inked = runs(contrast > 0.25 * contrast.max(), max(least - 1, 0))
    return [(left + before[1], left + after[0]) for before, after in pairwise(inked)]


def _cut(scene: Scene, fragment: Fragment, gaps: list[Gap]) -> list[Fragment]:
    """Split a fragment at gaps. Where its text has no space at one, the parts are read again."""
    if parts := _split_by_words(scene, fragment, gaps):
        return parts
    boxes = _between(fragment, gaps)
    if fragment.from_pdf or fragment.monospaced or any(box.width < 1 for box in boxes):
        return [fragment]
    read = [(scene.reread(grown(box, 0.2 * box.height)), box) for box in boxes]
    return [Fragment(text, box, confidence) for (text, confidence), box in read if text] or [
        fragment
    ]


def _split_by_words(scene: Scene, fragment: Fragment, gaps: list[Gap]) -> list[Fragment] | None:
    """Split a fragment at gaps, or return None unless each gap lies between two words."""
    if not gaps:
        return [fragment]
    words, slack = words_of(scene, fragment), 0.4 * fragment.box.height
    parts = [
        [word for word in words if box.x1 - slack < word.box.x1 and word.box.x2 < box.x2 + slack]
        for box in _between(fragment, gaps)
    ]
    if not all(parts) or len(flatten(parts)) != len(words):
        return None
    return [
        replace(
            fragment,
            text=" ".join(word.text for word in part),
            box=fragment.box._replace(x1=part[0].box.x1, x2=part[-1].box.x2),
        )
        for part in parts
    ]


def _between(fragment: Fragment, gaps: list[Gap]) -> list[Box]:
    """Return the parts of a fragment's box between the gaps."""
    edges = [fragment.box.x1, *(side for gap in gaps for side in gap), fragment.box.x2]
    return [fragment.box._replace(x1=a, x2=b) for a, b in zip(edges[::2], edges[1::2], strict=True)]


def words_of(scene: Scene, fragment: Fragment) -> list[Fragment]:
    """Return each word of a fragment with its own box."""
    if fragment.monospaced:
        return [fragment.substring(*word.span()) for word in re.finditer(r"\S+", fragment.text)]
    words = fragment.text.split()
    widest = sorted(_gaps(scene, fragment), key=lambda gap: gap[0] - gap[1])[: len(words) - 1]
    boxes = _between(fragment, sorted(widest))
    letter = sum(box.width for box in boxes) / sum(map(len, words))
    pairs = list(zip(words, boxes, strict=False))
    # Where OCR dropped or added a space, the widest gaps give words of the wrong length.
    if len(pairs) < len(words) or any(
        abs(b.width / letter - len(w)) > 0.8 + 0.3 * len(w) for w, b in pairs
    ):
        pairs = list(
            split_words(scene.grey, fragment.text, Box(*(max(n, 0) for n in fragment.box)))
        )
    return [replace(fragment, text=word, box=box) for word, box in pairs]


def _split_at_shared_spaces(lines: list[FragmentLine]) -> list[FragmentLine]:
    """Split terminal text at each single space that runs down the whole table."""
    fragments = [fragment for fragment in flatten(lines) if fragment.monospaced]
    if len(lines) < 3 or len(fragments) < 0.9 * sum(map(len, lines)):
        return lines
    left = extent_of(fragments).x1
    pitch = max(fragments, key=lambda fragment: len(fragment.text)).substring(0, 1).box.width

    def start(fragment: Fragment) -> int:
        return round((fragment.box.x1 - left) / pitch)

    def count_ink(some: list[Fragment]) -> Counter[int]:
        return Counter(start(p) + n for p in some for n, one in enumerate(p.text) if one != " ")

    inked, named = count_ink(fragments), count_ink(lines[0])
    names = " ".join(fragment.text for fragment in lines[0]).split()
    is_headed = not any(name[0].isdigit() for name in names)

    @cache
    def is_gutter(column: int) -> bool:
        if inked[column]:
            return False
        after = list(takewhile(inked.__getitem__, count(column + 1)))
        if is_headed and named[column - 1] and any(named[n] for n in after):
            return any(inked[n] > named[n] for n in after) or inked[column - 1] > len(lines) / 2
        flush = max(inked[column - 1], inked[column + 1]) >= _MIN_FLUSH_SHARE * len(lines)
        follows = sum(inked[column + n] for n in (1, 2, 3, 4, 5)) >= len(lines)
        return flush and follows and (not is_headed or any(named[n] for n in after))

    def split(fragment: Fragment) -> list[Fragment]:
        places = range(len(fragment.text) * fragment.monospaced)
        cuts = [n for n in places if is_gutter(start(fragment) + n)]
        return [
            fragment.substring(a + 1, b)
            for a, b in pairwise([-1, *cuts, len(fragment.text)])
            if b > a + 1
        ]

    return _split_each(lines, split)
