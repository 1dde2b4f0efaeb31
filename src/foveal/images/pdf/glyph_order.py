"""Orders turned and right-to-left glyphs by their places, since PDFium garbles both."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from foveal.geometry import enclosing
from foveal.images.pdf.glyphs import WORD_GAP, PdfGlyph, gap_between, upright
from foveal.schema.base import Box

# In ems.
_SAME_ROW, _WIDEST_IN_WORD = 0.5, 0.23
_LETTERS = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_LATIN = rf"[^\W\d_{_LETTERS}]"
_NUMBER = r"[$€£]?\d+(?:[-.,:/٫٬]\d+)*%?"
_LEFT_TO_RIGHT_RUN = re.compile(rf"\d*{_LATIN}(?:[^{_LETTERS}]*{_LATIN})?\d*(?:[-.]\d+)*|{_NUMBER}")
_RIGHT_TO_LEFT_RUN = re.compile(rf"[{_LETTERS}](?:(?:(?!{_LATIN}).)*[{_LETTERS}])?")
_MIRRORED = str.maketrans("()[]{}", ")(][}{")
_CLOSED_FIRST = re.compile(r"[^(\[{]*[)\]}].*[(\[{]")
_LAM, _ALEFS = "\u0644", "\u0622\u0623\u0625\u0627"


def in_visual_order(glyphs: Sequence[PdfGlyph]) -> list[PdfGlyph]:
    """Return the glyphs, with each such row as it stands on the page and spaced by its gaps."""
    if not any(map(_is_misordered, glyphs)):
        return list(glyphs)
    rows = [row for row in _rows(glyphs) if any(_is_misordered(glyphs[n]) for n in row)]
    moved = {n for row in rows for n in row}
    ordered = [glyph for n, glyph in enumerate(glyphs) if n not in moved]
    spaces = [glyph.space_at for glyph in glyphs if glyph.space_at]
    for row in rows:
        ordered += _spaced(_with_ligatures_whole([glyphs[n] for n in row]), spaces)
    return ordered


def in_typed_order(text: str) -> str:
    """Return a line that is given from left to right in the order in which it is typed."""
    backward = [bool(RIGHT_TO_LEFT.match(one)) for one in text if one.isalpha()] or [False]
    # The two ends of a line tell its direction. Where they differ, most of its letters do.
    if backward[0] + backward[-1] + (2 * sum(backward) > len(backward)) > 1:
        return _reversed(text)
    return _RIGHT_TO_LEFT_RUN.sub(lambda run: _reversed(run[0]), text)


def _reversed(text: str) -> str:
    text = _LEFT_TO_RIGHT_RUN.sub(lambda run: run[0][::-1], text)[::-1]
    # Some writers store a bracket by its meaning, and some by its shape.
    text = text.translate(_MIRRORED) if _CLOSED_FIRST.match(text) else text
    return RIGHT_TO_LEFT.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)


def _rows(glyphs: Sequence[PdfGlyph]) -> list[list[int]]:
    """Return the indexes of the glyphs of each row, from its left."""
    rows: list[list[int]] = []
    for n in sorted(range(len(glyphs)), key=lambda n: (glyphs[n].turn, glyphs[n].position[1])):
        first, glyph = glyphs[rows[-1][0] if rows else n], glyphs[n]
        drop = (glyph.position[1] - first.position[1]) / min(first.em, glyph.em)
        if rows and first.turn == glyph.turn and drop < _SAME_ROW:
            rows[-1].append(n)
        else:
            rows.append([n])
    return [sorted(row, key=lambda n: (round(glyphs[n].position[0], 1), n)) for row in rows]


def _spaced(row: list[PdfGlyph], spaces: list[tuple[float, float]]) -> list[PdfGlyph]:
    """Part the words at the file's own spaces, of which PDFium drops some, and at gaps."""
    first = row[0]
    places = (upright(Box(x, y, x, y), first.turn) for x, y in spaces)
    xs = sorted(at.x1 for at in places if abs(at.y1 - first.position[1]) < _SAME_ROW * first.em)
    spaced, widest = [first], _WIDEST_IN_WORD if xs else WORD_GAP
    for before, glyph in pairwise(row):
        # PDFium may give a space the place of the letter at its left.
        is_typed = bisect_left(xs, before.position[0]) < bisect_left(xs, glyph.position[0])
        spaced.append(replace(glyph, after_space=is_typed or gap_between(before, glyph) > widest))
    return spaced


def _is_misordered(glyph: PdfGlyph) -> bool:
    return glyph.is_turned or bool(RIGHT_TO_LEFT.match(glyph.text))


def _with_ligatures_whole(row: list[PdfGlyph]) -> list[PdfGlyph]:
    """Give a ligature's letters one cell. PDFium gives lam and alef in either order."""
    ordered: list[PdfGlyph] = []
    for _, group in groupby(row, key=lambda glyph: glyph.origin):
        own = list(group)
        if len(own) == 2 and own[0].text == _LAM and own[1].text in _ALEFS:
            own.reverse()
        cell = enclosing(glyph.cell for glyph in own)
        ordered += [replace(glyph, cell=cell) for glyph in own]
    return ordered
