"""The bytes with which the files of each binary format start."""

import re

HEAD = 1100
VIDEO_FORMATS = ("MP4", "MOV", "WebM")
_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "WEBP": rb"RIFF.{4}WEBP",
    "BMP": rb"BM.{12}[\x0c-\x7c]\0\0\0",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb".{4}ftyp(.{4}){0,8}avi[fs]",
    "HEIF": rb".{4}ftyp(he[iv][cxms]|m[is]f1)",
    "MOV": rb".{4}ftypqt  |[\0-\x0f].{3}(moov|mdat|wide)",
    "MP4": rb".{4}ftyp(?!M4[ABP] |crx )",  # Those are sound, and raw photos.
    "WebM": rb"\x1a\x45\xdf\xa3",
    "OFFICE": rb"PK\x03\x04|\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1|\{\\rtf",
    "PDF": rb".{0,1024}%PDF-\d",
}


def identify_binary(data: bytes) -> str | None:
    head = data[:HEAD]
    return next((name for name, one in _SIGNATURES.items() if re.match(one, head, re.DOTALL)), None)
