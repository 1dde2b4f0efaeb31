"""Renders PDF pages as pictures, with the part of their text layer that can be trusted."""

import io
import math
import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Literal

import pypdfium2 as pdfium
from PIL import Image

from foveal.errors import LockedFileError
from foveal.geometry import holds, intersection, moved, project
from foveal.images.damage import damaged, decoding
from foveal.images.pdf.annotations import (
    NOTE_ICONS,
    SHAPES,
    hidden,
    read_comments,
    read_text_fields,
    read_tick_fields,
)
from foveal.images.pdf.drawn_ticks import find_drawn_ticks
from foveal.images.pdf.glyphs import PdfGlyph, hide_text, page_to_pixels, read_glyphs
from foveal.images.pdf.spans import join_spans
from foveal.images.pdf.trust import visible_glyphs
from foveal.images.pdf.watermarks import remove_watermark
from foveal.images.picture import PdfComment, Picture
from foveal.images.view import Region, View, pixels_of
from foveal.schema.base import Box, Corners
from foveal.schema.elements import Watermark

_POINTS_AN_INCH = 72
_PAGE_DPI, _REGION_DPI, _COARSE_DPI = 200, 400, 120
_USUAL_TYPE = 10
"""In points."""
_MOST_PIXELS = 16_000_000
_LONGEST_SIDE = 30_000
# PDFium is not thread-safe, not even across documents.
_pdfium_in_use = threading.RLock()


class Pdf:
    """A PDF file, opened as a `Document`."""

    unit: Literal["page", "frame"] | None = "page"

    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        with _pdfium_in_use, decoding(name, "PDF"):
            self._document = _open(data, name)
            self._document.init_forms()  # Without it, filled-in fields are not drawn.
            self.page_count: int = len(self._document)

    def check_limits(self, page: int) -> None:
        """Accept any page, as each is drawn at a resolution that fits."""

    def view(self, page: int, region: Region = None) -> View:
        with (
            _pdfium_in_use,
            decoding(self._name, "PDF"),
            closing(self._document[page - 1]) as loaded,
        ):
            return _view(loaded, region)

    def close(self) -> None:
        with _pdfium_in_use:
            self._document.close()


def without_pages(data: bytes, indexes: Sequence[int]) -> bytes:
    """Return a copy of a PDF that lacks these pages, counted from 0."""
    with _pdfium_in_use, closing(pdfium.PdfDocument(data)) as document:
        for index in sorted(indexes, reverse=True):
            document.del_page(index)
        document.save(saved := io.BytesIO())
    return saved.getvalue()


def _open(data: bytes, name: str) -> pdfium.PdfDocument:
    # PDFium mends a cut-off file silently, and would show what is left as if it were all.
    last_end = data.rfind(b"%%EOF")
    if last_end < 0 or data.find(b" obj", last_end) >= 0:
        raise damaged(name, "PDF")
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise LockedFileError(
                f"{name} is locked with a password. Open it, and save or print an unlocked copy."
            ) from error
        raise


def _view(page: pdfium.PdfPage, region: Region) -> View:
    points: tuple[float, float] = page.get_size()
    scale = _scale_for(*points, _PAGE_DPI)
    size = drawn_size = _size_at(points, scale)
    if region:
        part = Box(*pixels_of(region, *size))
        scale = max(scale, _scale_for(part.width / scale, part.height / scale, _REGION_DPI))
        drawn_size = _size_at(points, scale)
    window = pixels_of(region, *drawn_size)

    picture = _picture(page, scale, window)
    notes = []
    if (dpi := scale * _POINTS_AN_INCH) < _COARSE_DPI:
        notes.append(
            f"This large page was drawn at only {dpi:.0f} dpi, so small print may be missed. "
            "Ask for a region to look closer."
        )
    area = project(Box(*window), drawn_size, Box(0, 0, *size))
    return View(picture, *size, area, tuple(notes))


def _picture(page: pdfium.PdfPage, scale: float, window: Corners) -> Picture:
    """Draw a window of the page without its watermark, and read what the file says of it."""
    points: tuple[float, float] = page.get_size()
    size, shown = _size_at(points, scale), moved(Box(*window), -window[0], -window[1])
    to_pixels = page_to_pixels(page, size).translate(-window[0], -window[1])
    comments = [c for c in read_comments(page, to_pixels) if intersection(c.box, shown).area]
    coarse = _scale_for(*points, _COARSE_DPI)
    glyphs, words = remove_watermark(
        read_glyphs(page, to_pixels),
        moved(Box(0, 0, *size), -window[0], -window[1]),
        _USUAL_TYPE * scale,
        lambda: _draw(page, coarse, (0, 0, *_size_at(points, coarse))),
    )
    glyphs = [one for one in glyphs if not one.is_slanted and holds(shown, *one.ink.centre)]
    spans = []
    with hidden(page, NOTE_ICONS):  # They cover words.
        image = _draw(page, scale, window)
        if glyphs:
            hide_text(page)
            background = _draw(page, scale, window)
            glyphs = visible_glyphs(glyphs, image, background)
            with hidden(page, SHAPES) as has_shapes:
                background = _draw(page, scale, window) if has_shapes else background
            spans = join_spans(glyphs, background)
            comments = [_with_words(comment, glyphs, background) for comment in comments]
    fields = read_tick_fields(page, to_pixels)
    ticks = fields or find_drawn_ticks(page, to_pixels, scale, image, spans)
    return Picture(
        image,
        tuple(spans),
        tuple(comments),
        tuple(tick for tick in ticks if holds(shown, *tick.box.centre)),
        tuple(read_text_fields(page, to_pixels)),
        Watermark(text=words, confidence="high", source="pdf") if words else None,
    )


def _with_words(comment: PdfComment, glyphs: list[PdfGlyph], background: Image.Image) -> PdfComment:
    marked = [g for g in glyphs if any(holds(area, *g.ink.centre) for area in comment.covers)]
    return replace(comment, words=" ".join(span.text for span in join_spans(marked, background)))


def _scale_for(width: float, height: float, dpi: int) -> float:
    fitting = min(math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    return min(dpi / _POINTS_AN_INCH, fitting)


def _size_at(points: tuple[float, float], scale: float) -> tuple[int, int]:
    return math.ceil(points[0] * scale), math.ceil(points[1] * scale)


def _draw(page: pdfium.PdfPage, scale: float, window: Corners) -> Image.Image:
    width, height = _size_at(page.get_size(), scale)
    margins = window[0], height - window[3], width - window[2], window[1]
    # The library rounds each margin up to whole pixels.
    crop = [(margin - 0.5) / scale for margin in margins]
    with closing(page.render(scale, crop=crop)) as bitmap:
        image: Image.Image = bitmap.to_pil().convert("RGB")
    return image
