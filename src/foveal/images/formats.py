"""Identifies a file's format by its content, never by its name, and opens it."""

import re
import zlib
from functools import partial

from foveal.errors import EmptyImageError, UnsupportedFormatError
from foveal.images.animation import Animation
from foveal.images.conversion import Cache, Converted, convert_once
from foveal.images.damage import damaged, decoding
from foveal.images.limits import MAX_BYTES, check_bytes
from foveal.images.raster import Raster
from foveal.images.resolve import Original
from foveal.images.signatures import HEAD, VIDEO_FORMATS, identify_binary
from foveal.images.view import Document
from foveal.schema.base import Checkpoint

# A licence or a list of entities may stand before the first tag.
_XML_HEAD = 2**16
_SVG = rb"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+<(?:\w+:)?svg\b"
_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xff\xfe"
_GZIP, _GZIP_WINDOW = b"\x1f\x8b\x08", 31
_OTHER_CONTENT = {
    re.escape(_GZIP): "an archive. Unpack it, and give a file from it",
    rb"version https://git-lfs": "a Git LFS pointer. Run `git lfs pull` to get the image",
    rb"(?i).{0,200}<(!doctype )?html": "a web page. Save the image itself, or take a screenshot",
}


def open_document(
    original: Original, cache: Cache | None = None, checkpoint: Checkpoint = lambda: None
) -> Document:
    """Open a file according to its content. `cache` keeps what takes long to make from it."""
    data, name = original.data, original.name
    match _identify(original):
        case "PDF":
            from foveal.images.pdf import Pdf

            return Pdf(data, name)
        case "SVG":
            from foveal.images.svg import draw_svg

            convert = draw_svg
            data = _unpacked_svg(data, name) if data.startswith(_GZIP) else data
        case "OFFICE":
            from foveal.images.office import convert_office

            convert = convert_office
        case file_format if file_format in VIDEO_FORMATS:
            from foveal.images.video import Video

            return Video(original, file_format, cache, checkpoint)
        case "GIF" | "WEBP" | "PNG" | "AVIF" as file_format:
            return Animation(data, name, file_format)
        case file_format:
            return Raster(data, name, file_format)
    made = convert_once(original.sha256, cache, partial(convert, data, name, checkpoint))
    return Converted(open_document(Original(made.data, name)), made.notes)


def _unpacked_svg(data: bytes, name: str) -> bytes:
    stream = zlib.decompressobj(_GZIP_WINDOW)
    with decoding(name, "SVG"):
        markup = stream.decompress(data, MAX_BYTES + 1)
    check_bytes(len(markup), f"{name}, unpacked,", markup)
    if not stream.eof:
        raise damaged(name, "SVG")
    return markup


def _identify(original: Original) -> str:
    head = original.data[:HEAD]
    if not head:
        raise EmptyImageError(f"{original.name} is empty (0 bytes). Save or send it again.")
    if file_format := identify_binary(head):
        return file_format
    markup = original.data[:_XML_HEAD]
    if head.startswith(_GZIP):
        with decoding(original.name, "gzip"):
            markup = zlib.decompressobj(_GZIP_WINDOW).decompress(markup, _XML_HEAD)
    if re.match(_SVG, markup.replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS), re.DOTALL):
        return "SVG"
    for signature, explanation in _OTHER_CONTENT.items():
        if re.match(signature, head, re.DOTALL):
            raise UnsupportedFormatError(f"{original.name} is {explanation}.")
    raise UnsupportedFormatError(
        f"{original.name} is not in an image format that Foveal reads. "
        "Give a PNG, JPEG, WebP, GIF, BMP, TIFF, HEIC, AVIF, SVG or PDF file, "
        "an MP4, MOV or WebM video, or an Office document."
    )
