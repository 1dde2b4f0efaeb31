"""Finds where a text layer may differ from what the page shows. OCR reads those parts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from PIL import Image, ImageChops

from foveal.geometry import covered, touching_pairs, whole_pixels
from foveal.images.pdf.glyphs import UNKNOWN, PdfGlyph
from foveal.schema.base import Box

_LEAST_CONTRAST = 12
_BROKEN_FONT_SHARE = 0.3
_OVERPRINTED = 0.6
_MEANINGLESS = ("Cc", "Co", "Cn", "Cs")
# Indic scripts are stored in the order drawn, which is not the order typed. Nor does the place
# of a Hebrew or Arabic vowel sign tell which letter it follows.
_REORDERED_SCRIPTS = re.compile(
    "[\u0591-\u05bd\u064b-\u065f\u0900-\u0dff\u1000-\u109f\u1780-\u17ff]"
)


def visible_glyphs(
    glyphs: Sequence[PdfGlyph], page: Image.Image, background: Image.Image
) -> list[PdfGlyph]:
    """Return the glyphs that change the pixels. `background` is the page drawn without text.

    That leaves out text under a scan or a redaction bar, clipped text, and white on white.
    Glyphs of a font with a broken encoding, and those printed over others, become `UNKNOWN`.
    """
    change = ImageChops.difference(page, background).convert("L")
    inked = change.point(lambda level: 255 * (level >= _LEAST_CONTRAST))
    seen = [glyph for glyph in glyphs if inked.crop(whole_pixels(glyph.ink)).getbbox()]
    broken, overprinted = _broken_fonts(seen), _overprinted(seen)
    return [
        replace(glyph, text=UNKNOWN) if glyph.font in broken or index in overprinted else glyph
        for index, glyph in enumerate(seen)
    ]


def is_trustworthy(text: str) -> bool:
    """Whether text from the layer is properly decoded, and in a script whose order holds."""
    return not _REORDERED_SCRIPTS.search(text) and not any(map(_is_meaningless, text))


def _is_meaningless(character: str) -> bool:
    return character == UNKNOWN or unicodedata.category(character) in _MEANINGLESS


def _broken_fonts(glyphs: Sequence[PdfGlyph]) -> set[int]:
    total = Counter(glyph.font for glyph in glyphs)
    bad = Counter(
        glyph.font
        for glyph in glyphs
        if _is_meaningless(glyph.text) and not "\ud800" <= glyph.text <= "\udfff"
    )
    return {font for font, count in bad.items() if count > total[font] * _BROKEN_FONT_SHARE}


def _overprinted(glyphs: Sequence[PdfGlyph]) -> set[int]:
    """Return the indexes of the glyphs that are printed over each other.

    That may be a correction pasted over old text, fake bold, or an accent set apart from its
    letter.
    """
    if not glyphs:
        return set()
    cores = [_core(glyph) for glyph in glyphs]
    cell = max(median(glyph.em for glyph in glyphs), 16)
    found: set[int] = set()
    for pair in touching_pairs(cores, cell):
        a, b = (glyphs[index] for index in pair)
        # The letters of a ligature share one box, and a combining mark belongs on its letter.
        if a.ink == b.ink or any(unicodedata.category(one.text) == "Mn" for one in (a, b)):
            continue
        small, large = sorted((cores[index] for index in pair), key=lambda box: box.area)
        if covered(small, large) > _OVERPRINTED:
            found.update(pair)
    return found


def _core(glyph: PdfGlyph) -> Box:
    """Return a patch on the baseline under the glyph's middle, clear of kerned neighbours."""
    (x, y), reach = glyph.ink.centre, glyph.em / 8
    x, y = (glyph.origin[0], y) if glyph.turn % 180 else (x, glyph.origin[1])
    return Box(x - reach, y - reach, x + reach, y + reach)
