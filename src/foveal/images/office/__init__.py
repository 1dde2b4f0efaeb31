"""Converts Word, PowerPoint, Excel and OpenDocument files to PDF."""

import io
import zipfile

from foveal.images.conversion import Conversion
from foveal.images.limits import check_unpacked_bytes
from foveal.images.office.kinds import RICH_TEXT, kind_of_compound_file, kind_of_package
from foveal.images.office.libreoffice import export_pdf
from foveal.images.office.links import without_links
from foveal.images.raster import decoding
from foveal.schema.base import Checkpoint

# Up to this unpacked size, a sheet is still legible on one page.
_SMALL_WORKBOOK = 400_000


def convert_office(data: bytes, name: str, checkpoint: Checkpoint) -> Conversion:
    notes, size = [], len(data)
    if data.startswith(b"PK"):
        with decoding(name, "Office or ZIP"), zipfile.ZipFile(io.BytesIO(data)) as package:
            kind = kind_of_package(package, name)
            check_unpacked_bytes(size := sum(part.file_size for part in package.infolist()), name)
            data, had_links = without_links(package)
        if had_links:
            notes.append("Pictures and data that the document only links to were not loaded.")
    else:
        kind = RICH_TEXT if data.startswith(b"{") else kind_of_compound_file(data, name)
    options = {"ExportNotes": True}
    if kind.module == "calc" and size <= _SMALL_WORKBOOK:
        options["SinglePageSheets"] = True
    elif kind.module == "calc":
        notes.append(
            "The sheets are cut into pages as in print, so a row may go on in a later one."
        )
    return Conversion(export_pdf(data, name, kind, options, checkpoint), notes)
