"""Converts Word, PowerPoint, Excel and OpenDocument files to PDF."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence

from foveal.images.conversion import Conversion
from foveal.images.damage import decoding
from foveal.images.limits import check_unpacked_bytes
from foveal.images.office.kinds import (
    OPEN_SPREADSHEET,
    RICH_TEXT,
    Kind,
    kind_of_compound_file,
    kind_of_package,
)
from foveal.images.office.libreoffice import export, pdf_filter
from foveal.images.office.links import without_links
from foveal.images.office.sheets import Sheet, fit_columns
from foveal.images.pdf import without_pages
from foveal.schema.base import Checkpoint

# Up to this unpacked size, a sheet is still legible on one page.
_SMALL_WORKBOOK = 400_000
_TRACKED = re.compile(rb"<w:(?:ins|del|moveTo) |<text:changed-region ")
_LEFT_OUT = {
    "impress": "Any speaker notes and hidden slides are left out.",
    "calc": "The sheets are cut into pages as in print: a row may go on in a later page, a narrow "
    "column may cut its text, and any hidden sheets are left out.",
}


def convert_office(data: bytes, name: str, checkpoint: Checkpoint) -> Conversion:
    notes, size = [], len(data)
    if data.startswith(b"PK"):
        with decoding(name, "Office or ZIP"), zipfile.ZipFile(io.BytesIO(data)) as package:
            kind = kind_of_package(package, name)
            check_unpacked_bytes(size := sum(part.file_size for part in package.infolist()), name)
            if kind.module == "writer" and _has_tracked_changes(package):
                notes.append(
                    "The document has tracked changes that are not yet accepted: "
                    "insertions show as green text, and deletions are struck out."
                )
            data, had_links = without_links(package)
        if had_links:
            notes.append("Pictures and data that the document only links to were not loaded.")
    else:
        kind = RICH_TEXT if data.startswith(b"{") else kind_of_compound_file(data, name)
    if kind.module == "calc" and size <= _SMALL_WORKBOOK:
        pdf, sheets = _page_for_each_sheet(data, name, kind, checkpoint)
        return Conversion(pdf, [*notes, *_notes_on(sheets)])
    if kind.module in _LEFT_OUT:
        notes.append(_LEFT_OUT[kind.module])
    return Conversion(export(data, name, kind, pdf_filter(kind, "ExportNotes"), checkpoint), notes)


def _has_tracked_changes(package: zipfile.ZipFile) -> bool:
    bodies = {"word/document.xml", "content.xml"}.intersection(package.namelist())
    return any(_TRACKED.search(package.read(body)) for body in bodies)


def _page_for_each_sheet(
    data: bytes, name: str, kind: Kind, checkpoint: Checkpoint
) -> tuple[bytes, list[Sheet]]:
    """Return a PDF of the sheets that show something, and all the sheets."""
    # Saved by LibreOffice, a workbook of any format has each cell's text as it is shown.
    with zipfile.ZipFile(io.BytesIO(export(data, name, kind, "ods", checkpoint))) as package:
        workbook, sheets = fit_columns(without_links(package)[0])
    target = pdf_filter(kind, "SinglePageSheets")
    pdf = export(workbook, name, OPEN_SPREADSHEET, target, checkpoint)
    # Hidden sheets are dropped only now, since charts and formulas may draw on them.
    shown = _shown(sheets)
    return without_pages(pdf, [n for n, one in enumerate(sheets) if one not in shown]), sheets


def _shown(sheets: Sequence[Sheet]) -> list[Sheet]:
    visible = [one for one in sheets if not one.is_hidden]
    return [one for one in visible if not one.is_empty] or visible[:1]


def _notes_on(sheets: Sequence[Sheet]) -> Iterator[str]:
    shown = _shown(sheets)
    if shown[1:]:
        pages = (f'{page} is "{one.name}"' for page, one in enumerate(shown, 1))
        yield f"Each page is a sheet: {', '.join(pages)}."
    if hidden := sum(one.is_hidden for one in sheets):
        yield f"Hidden sheets are left out ({hidden})."
    if comments := sum(one.comments for one in shown):
        yield f"Comments on cells are left out ({comments})."
