"""Reads the characters that a page paints, through PDFium's C interface."""

import ctypes
import math
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from foveal.schema.base import Box

UNKNOWN = "\ufffd"
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_MOST_SKEW_DEGREES = 1
WORD_GAP = 0.15
"""In ems."""


@dataclass(frozen=True, slots=True)
class PdfGlyph:
    """A character, in the picture's pixels."""

    text: str
    ink: Box
    cell: Box
    """As wide as its advance, and as high as its font."""
    origin: tuple[float, float]
    em: float
    degrees: float
    """Counter-clockwise."""
    is_turned: bool
    """Whether it is not level, in the file or in the picture."""
    font: int
    colour: int
    after_space: bool
    space_at: tuple[float, float] | None
    """Where the space before it stands, if the file has one. PDFium makes up others."""
    run: Any = field(compare=False)
    """PDFium's handle of the text object that paints it."""

    @property
    def turn(self) -> int:
        return round(self.degrees / 90) * 90 % 360

    @property
    def is_slanted(self) -> bool:
        return abs(self.degrees - round(self.degrees / 90) * 90) > _MOST_SKEW_DEGREES

    @property
    def position(self) -> tuple[float, float]:
        """How far along its line it starts, and where its baseline is."""
        return upright(Box(*self.origin, *self.origin), self.turn)[:2]


class _TextStyle(NamedTuple):
    em: float
    degrees: float
    is_turned: bool
    font: int
    colour: int


def read_glyphs(page: pdfium.PdfPage, to_pixels: pdfium.PdfMatrix) -> list[PdfGlyph]:
    """Return all the glyphs of the page, in PDFium's order."""
    styles: dict[int, _TextStyle | None] = {}
    glyphs, after_space, space_at = [], False, None
    with closing(page.get_textpage()) as layer:
        for index in range(layer.count_chars()):
            text = _character(layer, index)
            if text.isspace():
                after_space = True
                if not raw.FPDFText_IsGenerated(layer, index):
                    space_at = to_pixels.on_point(*_origin(layer, index))
                continue
            run = raw.FPDFText_GetTextObject(layer, index)
            if (key := _address(run)) not in styles:
                styles[key] = _style(layer, index, run, to_pixels) if key else None
            if style := styles[key]:
                ink = Box(*to_pixels.on_rect(*layer.get_charbox(index)))
                cell = Box(*to_pixels.on_rect(*layer.get_charbox(index, loose=True)))
                origin = to_pixels.on_point(*_origin(layer, index))
                glyphs.append(PdfGlyph(text, ink, cell, origin, *style, after_space, space_at, run))
            after_space, space_at = False, None
    return glyphs


def upright(box: Box, turn: int) -> Box:
    """Return the box in a frame where text with that turn runs from left to right."""
    for _ in range(turn // 90):
        box = Box(-box.y2, box.x1, -box.y1, box.x2)
    return box


def gap_between(before: PdfGlyph, glyph: PdfGlyph) -> float:
    """Return the room between two glyphs of a line, in ems."""
    gap = upright(glyph.cell, glyph.turn).x1 - upright(before.cell, before.turn).x2
    return gap / max(before.em, glyph.em)


def hide_text(page: pdfium.PdfPage) -> None:
    """Leave the text out of later drawings of this loaded page."""
    for run in page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT]):
        if raw.FPDFTextObj_GetTextRenderMode(run) not in _UNPAINTED:
            raw.FPDFTextObj_SetTextRenderMode(run, raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def page_to_pixels(page: pdfium.PdfPage, size: tuple[int, int]) -> pdfium.PdfMatrix:
    """Return the matrix from page coordinates to pixels.

    Asking PDFium where the corners lie takes care of rotation and crop boxes.
    """
    converter = pdfium.PdfPosConv(page, (0, 0, *size, 0))
    (x, y), right, down = (converter.to_page(*at) for at in [(0, 0), (size[0], 0), (0, size[1])])
    a, b = (right[0] - x) / size[0], (right[1] - y) / size[0]
    c, d = (down[0] - x) / size[1], (down[1] - y) / size[1]
    inverse = (value / (a * d - b * c) for value in (d, -b, -c, a))
    return pdfium.PdfMatrix().translate(-x, -y).multiply(pdfium.PdfMatrix(*inverse))


def _character(layer: pdfium.PdfTextPage, index: int) -> str:
    code = raw.FPDFText_GetUnicode(layer, index)
    if code > 0x10FFFF or raw.FPDFText_HasUnicodeMapError(layer, index):
        return UNKNOWN
    return "-" if code == 0xAD or raw.FPDFText_IsHyphen(layer, index) == 1 else chr(code)


def _style(
    layer: pdfium.PdfTextPage, index: int, run: Any, to_pixels: pdfium.PdfMatrix
) -> _TextStyle | None:
    matrix = raw.FS_MATRIX()
    if raw.FPDFTextObj_GetTextRenderMode(run) in _UNPAINTED:
        return None
    if not raw.FPDFText_GetMatrix(layer, index, matrix):
        return None
    size = raw.FPDFText_GetFontSize(layer, index)
    shape = pdfium.PdfMatrix.from_raw(matrix).multiply(to_pixels).scale(size, size)
    degrees = math.degrees(math.atan2(-shape.b, shape.a))
    area = abs(shape.a * shape.d - shape.b * shape.c)
    if not area:
        return None
    em = area / math.hypot(shape.a, shape.b)
    in_file = math.degrees(math.atan2(matrix.b, matrix.a))
    is_turned = max(abs(degrees), abs(in_file)) > _MOST_SKEW_DEGREES
    channels = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFText_GetFillColor(layer, index, *channels)
    colour = int.from_bytes(bytes(channel.value & 255 for channel in channels), "big")
    return _TextStyle(em, degrees, is_turned, _address(raw.FPDFTextObj_GetFont(run)), colour)


def _origin(layer: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    return x.value, y.value


def _address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0
