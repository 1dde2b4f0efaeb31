"""Identifies a file's format by its content, never by its name, and opens it."""

import re

from foveal.errors import EmptyImageError, UnsupportedFormatError
from foveal.images.raster import Raster
from foveal.images.resolve import Original
from foveal.images.view import Document

_HEAD = 1100
_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "WEBP": rb"RIFF.{4}WEBP",
    "BMP": rb"BM.{12}[\x0c-\x7c]\0\0\0",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb".{4}ftyp(.{4}){0,8}avi[fs]",
    "HEIF": rb".{4}ftyp(he[iv][cxms]|m[is]f1)",
    "PDF": rb"(?!PK\x03\x04).{0,1024}%PDF-\d",
}
_OTHER_CONTENT = {
    rb"version https://git-lfs": "a Git LFS pointer. Run `git lfs pull` to get the image",
    rb"(?i).{0,200}<(!doctype )?html": "a web page. Save the image itself, or take a screenshot",
    rb".*<svg": "an SVG drawing. Export it as PNG or PDF",
    rb"PK\x03\x04": "an archive or an office document. Unpack it, or export it as PDF",
}


def open_document(original: Original) -> Document:
    """Open a file as a PDF or a raster image, according to its content."""
    file_format = _identify(original)
    if file_format == "PDF":
        from foveal.images.pdf import Pdf

        return Pdf(original.data, original.name)
    return Raster(original.data, original.name, file_format)


def _identify(original: Original) -> str:
    head = original.data[:_HEAD]
    if not head:
        raise EmptyImageError(f"{original.name} is empty (0 bytes). Save or send it again.")
    for file_format, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return file_format
    for signature, explanation in _OTHER_CONTENT.items():
        if re.match(signature, head, re.DOTALL):
            raise UnsupportedFormatError(f"{original.name} is {explanation}.")
    raise UnsupportedFormatError(
        f"{original.name} is not in an image format that Foveal reads. "
        "Give a PNG, JPEG, WebP, GIF, BMP, TIFF, HEIC, AVIF or PDF file."
    )
