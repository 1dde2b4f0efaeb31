"""Reads a page's annotations: comments, and the fields of a form."""

import ctypes
import html
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import pypdfium2 as pdfium
from pypdfium2 import raw

from foveal.images.picture import PdfComment, TextSpan, TickBox
from foveal.schema.base import Box

_NOT_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET)
_AROUND_TEXT = (raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_INK)
NOTE_ICONS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FILEATTACHMENT)
SHAPES = (
    raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK, raw.FPDF_ANNOT_CARET, raw.FPDF_ANNOT_REDACT,
    raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE,
)  # fmt: skip
"""Their outlines may run through words, and strike none out."""
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_ROLES: dict[int, Literal["checkbox", "radio"]] = {
    raw.FPDF_FORMFIELD_CHECKBOX: "checkbox",
    raw.FPDF_FORMFIELD_RADIOBUTTON: "radio",
}
# LibreOffice titles a comment "Mia, 12/29/24, 09:30".
_DATE_AFTER_NAME = re.compile(r", \d+[./-]\d+[./-]\d+\.?,[\d:.\sAPM]*$")
_TAG = re.compile(r"<[^<>]*>")


def read_comments(page: pdfium.PdfPage, to_pixels: pdfium.PdfMatrix) -> list[PdfComment]:
    """Return the annotations that hold words. A reply has the place of what it answers."""
    comments = []
    for annotation in _annotations(page):
        if raw.FPDFAnnot_GetSubtype(annotation) in _NOT_COMMENTS:
            continue
        rich = html.unescape(_TAG.sub(" ", _string(annotation, b"RC")))
        if not (text := " ".join((_string(annotation, b"Contents") or rich).split())):
            continue
        answered = raw.FPDFAnnot_GetLinkedAnnot(annotation, b"IRT")
        target = answered or annotation
        if answered or not raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
            box, covers = _box(target, to_pixels), _covered(target, to_pixels)
            author = _DATE_AFTER_NAME.sub("", _string(annotation, b"T"))
            comments.append(PdfComment(text, author, box, covers))
        if answered:
            raw.FPDFPage_CloseAnnot(answered)
    return comments


def read_tick_fields(page: pdfium.PdfPage, to_pixels: pdfium.PdfMatrix) -> list[TickBox]:
    """Return the form's check boxes and radio buttons, in the state that the page shows."""
    if not (form := page.formenv):
        return []
    ticks = []
    for widget in _annotations(page):
        role = _ROLES.get(raw.FPDFAnnot_GetFormFieldType(form, widget))
        if role and not raw.FPDFAnnot_GetFlags(widget) & _NOT_SHOWN:
            state = _string(widget, b"AS")
            checked = state != "Off" if state else bool(raw.FPDFAnnot_IsChecked(form, widget))
            ticks.append(TickBox(role, checked, _box(widget, to_pixels), is_field=True))
    return ticks


def read_text_fields(page: pdfium.PdfPage, to_pixels: pdfium.PdfMatrix) -> list[TextSpan]:
    """Return the value of each filled text field, with the field's box."""
    return [
        TextSpan(value, _box(widget, to_pixels))
        for widget in _annotations(page)
        if page.formenv
        and raw.FPDFAnnot_GetFormFieldType(page.formenv, widget) == raw.FPDF_FORMFIELD_TEXTFIELD
        and (value := " ".join(_string(widget, b"V").split()))
    ]


@contextmanager
def hidden(page: pdfium.PdfPage, subtypes: Collection[int]) -> Iterator[bool]:
    """Leave annotations of these subtypes out of drawings, and yield whether there are any."""
    flags = {}
    for index, annotation in enumerate(_annotations(page)):
        if raw.FPDFAnnot_GetSubtype(annotation) in subtypes:
            flags[index] = raw.FPDFAnnot_GetFlags(annotation)
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    try:
        yield bool(flags)
    finally:
        for index, annotation in enumerate(_annotations(page)):
            if index in flags:
                raw.FPDFAnnot_SetFlags(annotation, flags[index])


def _annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                yield annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def _string(annotation: Any, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _box(annotation: Any, to_pixels: pdfium.PdfMatrix) -> Box:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    return Box(*to_pixels.on_rect(rect.left, rect.bottom, rect.right, rect.top))


def _covered(annotation: Any, to_pixels: pdfium.PdfMatrix) -> tuple[Box, ...]:
    """Return the areas that it marks: each line of a highlight, or the inside of a shape."""
    if raw.FPDFAnnot_GetSubtype(annotation) in _AROUND_TEXT:
        return (_box(annotation, to_pixels),)
    areas, quad = [], raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        areas.append(Box(*to_pixels.on_rect(min(xs), min(ys), max(xs), max(ys))))
    return tuple(areas)
