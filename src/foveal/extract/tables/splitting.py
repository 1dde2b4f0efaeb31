"""Parts the pieces in which OCR, or a PDF, ran two cells together."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from foveal.extract.tables.columns import Columns, Gutter, find_columns
from foveal.extract.tables.fragments import Line, Piece, are_aligned, em_of, extent_of, flat
from foveal.geometry import grown, whole_pixels
from foveal.imaging.arrays import runs
from foveal.imaging.rules import Rules
from foveal.page.scene import Scene
from foveal.page.words import split_words
from foveal.schema.base import Box

# In ems.
_LIKELY_A_GUTTER, _WIDER_THAN_A_SPACE = 0.75, 0.45
_TYPEWRITER_PITCH, _ALWAYS_A_GUTTER = 0.57, 1.05
_TWO_LINES = 1.6

_LEAST_PARTED = 0.75

Gap = tuple[float, float]


def split_at_wide_gaps(scene: Scene, pieces: list[Piece]) -> list[Piece]:
    """Reads nothing again, so it is cheap enough to run before any table is found."""
    em = em_of(pieces)
    return [
        part
        for piece in pieces
        if not _is_misread(piece, em)
        for part in _by_words(scene, piece, _wide_gaps(scene, piece) if " " in piece.text else [])
        or [piece]
    ]


def _is_misread(piece: Piece, em: float) -> bool:
    """OCR reads a column of lone digits as a sideways word, and crossing rules as a letter."""
    width, height = piece.box.width, piece.box.height
    if piece.from_pdf or height < _TWO_LINES * em:
        return False
    if piece.text.isdigit():
        return width < 2.5 * em
    return (len(piece.text) < 5 and width < 0.7 * height) or (
        len(piece.text) == 1 and width > 3 * em
    )


def split_cells(scene: Scene, lines: list[Line], rules: Rules) -> list[Line]:
    lines = _each(lines, lambda piece: _cut(scene, piece, _wide_gaps(scene, piece)))
    columns = find_columns(lines, rules)
    if not any(gutter.walls for gutter in columns.gutters):
        lines = _at_shared_spaces(lines)
        columns = find_columns(lines, rules)
    lines = _each(lines, lambda piece: _cut(scene, piece, _gaps_at_gutters(scene, piece, columns)))
    return [
        flat(_under_neighbours(scene, piece, columns, above) for piece in line)
        for above, line in pairwise([[], *lines])
    ]


def _under_neighbours(scene: Scene, piece: Piece, columns: Columns, above: Line) -> list[Piece]:
    """Wrapped headings may stand only a space apart, each word under its own first line."""
    if len(place := columns.of(piece)) == 1 or piece.text.count(" ") != len(place) - 1:
        return [piece]
    words = _words(scene, piece)
    placed = all(any(are_aligned(word, other, 0.3) for other in above) for word in words)
    return words if placed and [columns.of(word)[0] for word in words] == list(place) else [piece]


def _each(lines: list[Line], split: Callable[[Piece], list[Piece]]) -> list[Line]:
    return [flat(map(split, line)) for line in lines]


def _wide_gaps(scene: Scene, piece: Piece) -> list[Gap]:
    if piece.monospaced or piece.box.width < 3 * piece.box.height:
        return []
    em = piece.box.height
    gaps = _gaps(scene, piece, _LIKELY_A_GUTTER * em + 1)
    if gaps and _is_typewritten(scene, piece, len(gaps)):
        return [(left, right) for left, right in gaps if right - left > _ALWAYS_A_GUTTER * em]
    return gaps


def _is_typewritten(scene: Scene, piece: Piece, wide_gaps: int) -> bool:
    """In such type every space is wide."""
    if piece.from_pdf:
        return any(span.pitch and span.text == piece.text for span in scene.picture.text_layer)
    is_broad = piece.box.width / len(piece.text) > _TYPEWRITER_PITCH * piece.box.height
    return is_broad and 2 * wide_gaps >= piece.text.count(" ")


def _gaps_at_gutters(scene: Scene, piece: Piece, columns: Columns) -> list[Gap]:
    place = columns.of(piece)
    if len(place) == 1:
        return []
    gaps, em = _gaps(scene, piece), piece.box.height
    all_figures = all(replace(piece, text=word).is_figure for word in piece.text.split())
    least = (0.15 if all_figures and " " in piece.text else _WIDER_THAN_A_SPACE) * em

    def gap_at(gutter: Gutter) -> Gap | None:
        # A wall is even from top to bottom, so it counts as a gap among the letters.
        is_clear = any(
            left - 0.2 * em < gutter.x < right + 0.2 * em and right - left > 0.2 * em
            for left, right in gaps
        )
        if is_clear and gutter.is_walled_at(piece.y):
            return gutter.x - 0.15 * em, gutter.x + 0.15 * em
        near = [gap for gap in gaps if gap[0] < gutter.right and gap[1] > gutter.left]
        widest = max(near, key=lambda gap: gap[1] - gap[0], default=(0, 0))
        fills_it = widest[1] - widest[0] > 0.8 * (gutter.right - gutter.left)
        return widest if widest[1] - widest[0] > least and (fills_it or all_figures) else None

    return sorted(set(filter(None, map(gap_at, columns.gutters[place[0] : place[-1]]))))


def _gaps(scene: Scene, piece: Piece, least: float = 1) -> list[Gap]:
    """The blank stretches between its letters."""
    if piece.monospaced:
        return [(a.box.x2, b.box.x1) for a, b in pairwise(_words(scene, piece))]
    left, top, right, bottom = (max(side, 0) for side in whole_pixels(piece.box))
    patch = scene.grey[top:bottom, left:right]
    if not patch.size:
        return []
    contrast = np.ptp(patch, axis=0)
    inked = runs(contrast > 0.25 * contrast.max(), max(least - 1, 0))
    return [(left + before[1], left + after[0]) for before, after in pairwise(inked)]


def _cut(scene: Scene, piece: Piece, gaps: list[Gap]) -> list[Piece]:
    """Where the text has no space at a gap, the parts have to be read again."""
    if parts := _by_words(scene, piece, gaps):
        return parts
    boxes = _between(piece, gaps)
    if piece.from_pdf or piece.monospaced or any(box.width < 1 for box in boxes):
        return [piece]
    scene.checkpoint()
    read = [(scene.reread(grown(box, 0.2 * box.height)), box) for box in boxes]
    return [Piece(text, box, sure) for (text, sure), box in read if text] or [piece]


def _by_words(scene: Scene, piece: Piece, gaps: list[Gap]) -> list[Piece] | None:
    if not gaps:
        return [piece]
    words, slack = _words(scene, piece), 0.4 * piece.box.height
    parts = [
        [word for word in words if box.x1 - slack < word.box.x1 and word.box.x2 < box.x2 + slack]
        for box in _between(piece, gaps)
    ]
    if not all(parts) or len(flat(parts)) != len(words):
        return None
    return [
        replace(
            piece,
            text=" ".join(word.text for word in part),
            box=piece.box._replace(x1=part[0].box.x1, x2=part[-1].box.x2),
        )
        for part in parts
    ]


def _between(piece: Piece, gaps: list[Gap]) -> list[Box]:
    edges = [piece.box.x1, *(side for gap in gaps for side in gap), piece.box.x2]
    return [piece.box._replace(x1=a, x2=b) for a, b in zip(edges[::2], edges[1::2], strict=True)]


def _words(scene: Scene, piece: Piece) -> list[Piece]:
    if piece.monospaced:
        return [piece.part(*word.span()) for word in re.finditer(r"\S+", piece.text)]
    words = piece.text.split()
    widest = sorted(_gaps(scene, piece), key=lambda gap: gap[0] - gap[1])[: len(words) - 1]
    boxes = _between(piece, sorted(widest))
    letter = sum(box.width for box in boxes) / sum(map(len, words))
    pairs = list(zip(words, boxes, strict=False))
    # Where OCR dropped or added a space, the widest gaps give words of the wrong length.
    if len(pairs) < len(words) or any(
        abs(b.width / letter - len(w)) > 0.8 + 0.3 * len(w) for w, b in pairs
    ):
        pairs = list(split_words(scene.grey, piece.text, Box(*(max(n, 0) for n in piece.box))))
    return [replace(piece, text=word, box=box) for word, box in pairs]


def _at_shared_spaces(lines: list[Line]) -> list[Line]:
    """In a terminal, one space parts two columns if it runs down the whole table."""
    pieces = flat(lines)
    if len(lines) < 3 or not all(piece.monospaced for piece in pieces):
        return lines
    left = extent_of(pieces).x1
    pitch = max(pieces, key=lambda piece: len(piece.text)).part(0, 1).box.width

    def start(piece: Piece) -> int:
        return round((piece.box.x1 - left) / pitch)

    inked = Counter(
        start(piece) + n for piece in pieces for n, one in enumerate(piece.text) if one != " "
    )

    def is_gutter(column: int) -> bool:
        flush = max(inked[column - 1], inked[column + 1]) >= _LEAST_PARTED * len(lines)
        follows = sum(inked[column + n] for n in (1, 2, 3, 4, 5)) >= len(lines)
        return not inked[column] and flush and follows

    def split(piece: Piece) -> list[Piece]:
        cuts = [n for n in range(len(piece.text)) if is_gutter(start(piece) + n)]
        return [
            piece.part(a + 1, b) for a, b in pairwise([-1, *cuts, len(piece.text)]) if b > a + 1
        ]

    return _each(lines, split)
