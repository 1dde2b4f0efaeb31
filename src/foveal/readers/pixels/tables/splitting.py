"""Parts the pieces in which OCR, or a PDF, ran two cells together."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from foveal.evidence import Box
from foveal.geometry import grown, whole_pixels
from foveal.readers.pixels.scene import Scene
from foveal.readers.pixels.tables.columns import Columns, Gutter, find_columns
from foveal.readers.pixels.tables.pieces import Line, Piece, extent_of, flat
from foveal.readers.pixels.tables.rules import Rules
from foveal.readers.pixels.words import split_words

# In ems.
_ALWAYS_A_GUTTER, _WIDER_THAN_A_SPACE = 1.0, 0.6
_LEAST_PARTED = 0.75

Gap = tuple[float, float]


def split_cells(scene: Scene, lines: list[Line], rules: Rules) -> list[Line]:
    lines = _each(lines, lambda piece: _cut(scene, piece, _wide_gaps(scene, piece)))
    columns = find_columns(lines, rules)
    if not any(gutter.walls for gutter in columns.gutters):
        lines = _at_shared_spaces(lines)
        columns = find_columns(lines, rules)
    return _each(lines, lambda piece: _cut(scene, piece, _gaps_at_gutters(scene, piece, columns)))


def _each(lines: list[Line], split: Callable[[Piece], list[Piece]]) -> list[Line]:
    return [flat(map(split, line)) for line in lines]


def _wide_gaps(scene: Scene, piece: Piece) -> list[Gap]:
    if piece.from_pdf or piece.monospaced or piece.box.width < 3 * piece.box.height:
        return []
    least = _ALWAYS_A_GUTTER * piece.box.height
    return [(left, right) for left, right in _gaps(scene, piece) if right - left > least]


def _gaps_at_gutters(scene: Scene, piece: Piece, columns: Columns) -> list[Gap]:
    place = columns.of(piece)
    if len(place) == 1:
        return []
    gaps, em = _gaps(scene, piece), piece.box.height
    all_figures = all(replace(piece, text=word).is_figure for word in piece.text.split())
    least = (0.15 if all_figures and " " in piece.text else _WIDER_THAN_A_SPACE) * em

    def gap_at(gutter: Gutter) -> Gap | None:
        if gutter.is_walled_at(piece.y):
            return gutter.x - 0.15 * em, gutter.x + 0.15 * em
        near = [gap for gap in gaps if gap[0] < gutter.right and gap[1] > gutter.left]
        widest = max(near, key=lambda gap: gap[1] - gap[0], default=(0, 0))
        fills_it = widest[1] - widest[0] > 0.8 * (gutter.right - gutter.left)
        return widest if widest[1] - widest[0] > least and (fills_it or all_figures) else None

    return sorted(set(filter(None, map(gap_at, columns.gutters[place[0] : place[-1]]))))


def _gaps(scene: Scene, piece: Piece) -> list[Gap]:
    """The blank stretches between its letters."""
    if piece.monospaced:
        return [(a.box.x2, b.box.x1) for a, b in pairwise(_words(scene, piece))]
    left, top, right, bottom = (max(side, 0) for side in whole_pixels(piece.box))
    patch = scene.grey[top:bottom, left:right]
    if not patch.size:
        return []
    contrast = np.ptp(patch, axis=0)
    inked = np.flatnonzero(contrast > 0.25 * contrast.max())
    return [
        (left + int(inked[step]) + 1, left + int(inked[step + 1]))
        for step in np.flatnonzero(np.diff(inked) > 1)
    ]


def _cut(scene: Scene, piece: Piece, gaps: list[Gap]) -> list[Piece]:
    """Where the text has no space at a gap, the parts have to be read again."""
    if not gaps:
        return [piece]
    edges = [piece.box.x1, *(side for gap in gaps for side in gap), piece.box.x2]
    boxes = [piece.box._replace(x1=a, x2=b) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    if any(box.width < 1 for box in boxes):
        return [piece]
    words, slack = _words(scene, piece), 0.4 * piece.box.height
    parts = [
        [w for w in words if b.x1 - slack < w.box.x1 and w.box.x2 < b.x2 + slack] for b in boxes
    ]
    if all(parts) and len(flat(parts)) == len(words):
        texts = [" ".join(word.text for word in part) for part in parts]
        return [replace(piece, text=t, box=box) for t, box in zip(texts, boxes, strict=True)]
    if piece.from_pdf or piece.monospaced:
        return [piece]
    scene.checkpoint()
    read = [(scene.read_line(grown(box, 0.15 * box.height)), box) for box in boxes]
    return [Piece(text, box, sure) for (text, sure), box in read if text] or [piece]


def _words(scene: Scene, piece: Piece) -> list[Piece]:
    if piece.monospaced:
        return [piece.part(*word.span()) for word in re.finditer(r"\S+", piece.text)]
    box = Box(*(max(side, 0) for side in piece.box))
    return [replace(piece, text=t, box=b) for t, b in split_words(scene.grey, piece.text, box)]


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
