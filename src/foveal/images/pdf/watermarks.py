"""Finds a watermark in a page's text layer, and takes it off the page."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import median

from PIL import Image, ImageChops
from pypdfium2 import raw

from foveal.geometry import enclosing, holds, intersection, touching_pairs
from foveal.images.pdf.glyphs import WORD_GAP, PdfGlyph
from foveal.images.pdf.trust import is_trustworthy
from foveal.schema.base import Box

_STRONGEST_CONTRAST = 150
_FEWEST_REPEATS, _FEWEST_CROSSED, _MANY_CROSSED = 3, 3, 10
_TILED = 0.75
"""The share of the page's width and height that tiles span."""
_OVER_PRINT = 0.08
"""The share of a pale watermark that may cover dark print, and so differ strongly from it."""
_MOST_TRIED = 4
# In sizes of the body's type.
_ENLARGED, _LARGE, _HUGE = 1.5, 2.5, 4
# In ems.
_NEXT_LETTER, _SAME_BASELINE = 1.8, 0.3


def remove_watermark(
    glyphs: Sequence[PdfGlyph], page: Box, usual_em: float, draw: Callable[[], Image.Image]
) -> tuple[list[PdfGlyph], str]:
    """Leave any watermark out of later drawings, and return the other glyphs and its words.

    `draw` gives a small drawing of the whole page. `usual_em` serves where it has no other text.
    """
    styles: dict[tuple[int, int, int], list[PdfGlyph]] = defaultdict(list)
    for glyph in glyphs:
        styles[round(glyph.em), round(glyph.degrees), glyph.colour].append(glyph)
    rest, words, tried = list(glyphs), list[str](), 0
    for own in sorted(styles.values(), key=lambda own: (not own[0].is_slanted, -own[0].em)):
        if tried == _MOST_TRIED or not _may_be_watermark(own[0], usual_em):
            continue
        members = set(map(id, own))
        others = [glyph for glyph in rest if id(glyph) not in members]
        phrases = _phrases(own)
        if (strongest := _strongest_contrast(own, others, phrases, page, usual_em)) is None:
            continue
        tried += 1
        if _hide_if_faint(own, strongest, draw):
            rest = others
            words += phrases
    return rest, " ".join(filter(is_trustworthy, _without_parts(words)))


def _may_be_watermark(first: PdfGlyph, usual_em: float) -> bool:
    """Return False for ordinary print, before any work is done."""
    *channels, opacity = first.colour.to_bytes(4, "big")
    is_pale = (255 - max(channels)) * opacity / 255 <= _STRONGEST_CONTRAST
    return first.is_slanted or first.em > _ENLARGED * usual_em or is_pale


def _strongest_contrast(
    own: list[PdfGlyph], others: list[PdfGlyph], phrases: list[str], page: Box, usual_em: float
) -> int | None:
    """Return the contrast up to which text of this shape is a watermark, or None if it is not."""
    level = [glyph for glyph in others if not glyph.is_slanted]
    size = own[0].em / median([glyph.em for glyph in level] or [usual_em])
    if max(map(len, phrases)) < 2:
        return None
    is_slanted = own[0].is_slanted
    repeats = Counter(phrases).most_common(1)[0][1]
    is_repeated = repeats >= _FEWEST_REPEATS or (is_slanted and repeats == len(phrases) > 1)
    signs = is_slanted + (size >= _LARGE) + is_repeated
    crossed = _count_crossed(own, level, page) if signs else 0
    signs += crossed >= _FEWEST_CROSSED
    if (is_slanted and signs > 2) or (size >= _HUGE and crossed >= _MANY_CROSSED):
        return 255
    extent = enclosing(glyph.ink for glyph in own)
    is_central = size >= _HUGE and holds(extent, *page.centre)
    is_tiled = repeats >= 2 * _FEWEST_REPEATS and len(_without_parts(phrases)) == 1
    is_tiled &= min(extent.width / page.width, extent.height / page.height) > _TILED
    is_likely = signs > 1 or is_central or is_tiled or (is_slanted and size >= _ENLARGED)
    return _STRONGEST_CONTRAST if is_likely else None


def _count_crossed(own: list[PdfGlyph], others: list[PdfGlyph], page: Box) -> int:
    """Count the other glyphs whose middles lie under these."""
    middles = [Box(x, y, x + 1, y + 1) for x, y in (glyph.ink.centre for glyph in others)]
    pairs = touching_pairs([*(intersection(g.ink, page) for g in own), *middles], page.width / 24)
    return len({max(pair) for pair in pairs if min(pair) < len(own) <= max(pair)})


def _phrases(own: list[PdfGlyph]) -> list[str]:
    """Return each stretch of the glyphs that runs along one baseline."""
    angle, em = math.radians(own[0].degrees), own[0].em

    def offset(glyph: PdfGlyph, point: tuple[float, float]) -> tuple[float, float]:
        x, y = (point[0] - glyph.origin[0]) / em, (glyph.origin[1] - point[1]) / em
        return x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)

    phrases, has_spaces = [own[0].text], any(glyph.space_at for glyph in own)
    for before, glyph in pairwise(own):
        along, across = offset(before, glyph.origin)
        if 0 <= along < _NEXT_LETTER and abs(across) < _SAME_BASELINE:
            is_apart = along - 2 * offset(before, before.cell.centre)[0] > WORD_GAP
            phrases[-1] += " " * bool(glyph.space_at if has_spaces else is_apart) + glyph.text
        else:
            phrases.append(glyph.text)
    return phrases


def _without_parts(phrases: list[str]) -> list[str]:
    """Return each phrase once, without the repeats that are cut short or that PDFium reversed."""
    kept: list[str] = []
    for phrase in sorted(dict.fromkeys(phrases), key=len, reverse=True):
        if not any(phrase in whole or phrase[::-1] in whole for whole in kept):
            kept.append(phrase)
    return sorted(kept, key=phrases.index)


def _hide_if_faint(own: list[PdfGlyph], strongest: int, draw: Callable[[], Image.Image]) -> bool:
    """Hide the glyphs unless that changes pixels by over `strongest`. Return whether it did."""
    before = draw()
    for glyph in own:
        raw.FPDFPageObj_SetIsActive(glyph.run, False)
    changes = ImageChops.difference(before, draw()).convert("L").histogram()
    is_faint = sum(changes[strongest + 1 :]) < _OVER_PRINT * sum(changes[1:])
    for glyph in [] if is_faint else own:
        raw.FPDFPageObj_SetIsActive(glyph.run, True)
    return is_faint
