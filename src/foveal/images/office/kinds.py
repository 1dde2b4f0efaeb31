"""Tells which kind of office document a file is, by its content."""

import re
import zipfile
from typing import NamedTuple

from foveal.errors import LockedFileError, UnsupportedFormatError
from foveal.images.damage import damaged


class Kind(NamedTuple):
    name: str
    module: str
    import_filter: str
    """Named, or LibreOffice would open a damaged file as plain text."""


_PACKAGED = {
    "word/": Kind("Word", "writer", "MS Word 2007 XML"),
    "ppt/": Kind("PowerPoint", "impress", "Impress MS PowerPoint 2007 XML"),
    "xl/workbook.bin": Kind("Excel", "calc", "Calc MS Excel 2007 Binary"),
    "xl/": Kind("Excel", "calc", "Calc MS Excel 2007 XML"),
}
OPEN_SPREADSHEET = Kind("OpenDocument spreadsheet", "calc", "calc8")
_OPEN_DOCUMENT = {
    b"opendocument.text": Kind("OpenDocument text", "writer", "writer8"),
    b"opendocument.presentation": Kind("OpenDocument presentation", "impress", "impress8"),
    b"opendocument.spreadsheet": OPEN_SPREADSHEET,
    b"opendocument.graphics": Kind("OpenDocument drawing", "draw", "draw8"),
}
_STREAMS = {
    "PowerPoint Document": Kind("PowerPoint", "impress", "MS PowerPoint 97"),
    "WordDocument": Kind("Word", "writer", "MS Word 97"),
    "Workbook": Kind("Excel", "calc", "MS Excel 97"),
}
RICH_TEXT = Kind("RTF", "writer", "Rich Text Format")
_DIRECTORY_ENTRY = 128


def kind_of_package(package: zipfile.ZipFile, name: str) -> Kind:
    parts = package.namelist()
    if "mimetype" in parts:
        if b"encryption-data" in _head(package, "META-INF/manifest.xml"):
            raise _locked(name)
        media_type = _head(package, "mimetype")
        kinds = [kind for word, kind in _OPEN_DOCUMENT.items() if word in media_type]
    else:
        own = parts if "[Content_Types].xml" in parts else []
        kinds = [kind for top, kind in _PACKAGED.items() if any(p.startswith(top) for p in own)]
    if not kinds:
        raise UnsupportedFormatError(f"{name} is an archive. Unpack it, and give a file from it.")
    return kinds[0]


def _head(package: zipfile.ZipFile, part: str) -> bytes:
    if part not in package.namelist():
        return b""
    with package.open(part) as stream:
        return stream.read(2**16)


def kind_of_compound_file(data: bytes, name: str) -> Kind:
    """Tell Office 97 files apart by their streams. An embedded file's come after its host's."""

    def place(stream: str) -> int:
        entries = re.finditer(re.escape(f"{stream}\0".encode("utf-16-le")), data)
        return next((e.start() for e in entries if e.start() % _DIRECTORY_ENTRY == 0), len(data))

    if place("EncryptedPackage") < len(data):
        raise _locked(name)
    if place(first := min(_STREAMS, key=place)) < len(data):
        return _STREAMS[first]
    if place("Root Entry") == len(data):
        raise damaged(name, "Office")
    raise UnsupportedFormatError(
        f"{name} is a damaged Office file, or another program's. Export it as PDF."
    )


def _locked(name: str) -> LockedFileError:
    return LockedFileError(f"{name} is locked with a password. Open it, and save an unlocked copy.")
