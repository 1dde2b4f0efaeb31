"""Reads the characters that a page paints, through PDFium's C interface."""

import ctypes
import math
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from foveal.schema.base import Box, Corners

UNKNOWN = "\ufffd"
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_MOST_SKEW_DEGREES = 1


@dataclass(frozen=True, slots=True)
class PdfGlyph:
    """A character, in the picture's pixels."""

    text: str
    ink: Box
    cell: Box
    """As wide as its advance, and as high as its font."""
    origin: tuple[float, float]
    em: float
    turn: int
    font: int
    after_space: bool


@dataclass(frozen=True)
class _TextStyle:
    font: int
    em: float
    turn: int


def read_glyphs(page: pdfium.PdfPage, size: tuple[int, int], window: Corners) -> list[PdfGlyph]:
    """Return the unskewed glyphs within `window` of the page drawn at `size`, in file order."""
    to_pixels = _page_to_pixels(page, size).translate(-window[0], -window[1])
    width, height = window[2] - window[0], window[3] - window[1]
    styles: dict[int, _TextStyle | None] = {}
    glyphs, after_space = [], False
    with closing(page.get_textpage()) as layer:
        for index in range(layer.count_chars()):
            text = _character(layer, index)
            if text.isspace():
                after_space = True
                continue
            run = raw.FPDFText_GetTextObject(layer, index)
            if (key := _address(run)) not in styles:
                styles[key] = _style(layer, index, run, to_pixels) if key else None
            if style := styles[key]:
                ink = Box(*to_pixels.on_rect(*layer.get_charbox(index)))
                cell = Box(*to_pixels.on_rect(*layer.get_charbox(index, loose=True)))
                origin = to_pixels.on_point(*_origin(layer, index))
                if 0 <= ink.centre[0] <= width and 0 <= ink.centre[1] <= height:
                    glyphs.append(
                        PdfGlyph(
                            text, ink, cell, origin, style.em, style.turn, style.font, after_space
                        )
                    )
            after_space = False
    return glyphs


def hide_text(page: pdfium.PdfPage) -> None:
    """Leave the text out of later drawings of this loaded page."""
    for run in page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT]):
        if raw.FPDFTextObj_GetTextRenderMode(run) not in _UNPAINTED:
            raw.FPDFTextObj_SetTextRenderMode(run, raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _page_to_pixels(page: pdfium.PdfPage, size: tuple[int, int]) -> pdfium.PdfMatrix:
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
    turn = round(degrees / 90) * 90
    area = abs(shape.a * shape.d - shape.b * shape.c)
    if not area or abs(degrees - turn) > _MOST_SKEW_DEGREES:
        return None
    em = area / math.hypot(shape.a, shape.b)
    return _TextStyle(_address(raw.FPDFTextObj_GetFont(run)), em, turn % 360)


def _origin(layer: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    return x.value, y.value


def _address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0
