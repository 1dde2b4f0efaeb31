"""Runs the steps from a scene to its tables."""

from collections.abc import Sequence
from dataclasses import replace

from foveal.extract.tables.candidates import Candidate, find_candidates
from foveal.extract.tables.cells import TableCell, find_cells, without_empty_columns
from foveal.extract.tables.classifier import could_be_table
from foveal.extract.tables.deskew import Deskewed, deskew, quarter_turns
from foveal.extract.tables.fragments import to_fragments, to_lines
from foveal.extract.tables.headings import fit_to_headings
from foveal.extract.tables.layout import TableLayout, layout_of
from foveal.extract.tables.missed_cells import CellRereader, is_small_print
from foveal.extract.tables.splitting import split_at_gutters, split_cells
from foveal.extract.tables.spreadsheets import Sheet
from foveal.geometry import grown
from foveal.page.scene import Scene
from foveal.schema.base import Box, Confidence
from foveal.schema.elements import Extraction, Table

_FULL_PAGE = 25
_SMALL_PRINT = (
    "A table is in very small print, in which a decimal point or a sign is easily lost."
    " Check the figures that matter in a larger image."
)
_COVERED = (
    "A dialog or menu covers part of a table, and the cells under it are given as empty."
    " Close it and take another screenshot."
)
_UNREAD = (
    "Table cells that hold a mark or an icon but no readable text ({}) are given as empty."
    " Ask for the table's region to look closer."
)
_NONE_FOUND = (
    "No table was found: no text stands in two or more rows and columns. If there is one,"
    " give its region, or a sharper image."
)


def extract_tables(scene: Scene, asked: bool) -> Extraction:
    """Find the tables of a page. Unless `asked`, only those that are certain."""
    parts = [(scene, quarter_turns(scene))]
    if turns := max((line.turns for line in scene.lines), default=0):
        parts = [
            (replace(scene, lines=[line for line in scene.lines if line.turns == own]), own)
            for own in (0, turns)
        ]
    found = [
        _read_tables(deskew(part, turns), asked)
        for part, turns in parts
        if part.lines and (asked or turns or _has_rows(part))
    ]
    if not (tables := [table for one in found for table in one.elements]):
        return Extraction(uncertainties=[_NONE_FOUND] * asked)
    notes = dict.fromkeys(note for one in found for note in one.uncertainties)
    return Extraction(elements=tables, uncertainties=list(notes))


def _has_rows(scene: Scene) -> bool:
    """Return whether two lines have fragments side by side, or a page is too full to ask."""
    if len(scene.lines) > _FULL_PAGE:
        return True
    return sum(len(line) > 1 for line in to_lines(to_fragments(scene.lines)[0])) > 1


def _read_tables(deskewed: Deskewed, asked: bool) -> Extraction:
    """Find the tables, correct their cells, and note what could not be read."""
    scene, tables, notes = deskewed.scene, list[Table](), list[str]()
    rereader = CellRereader(scene, asked)
    for found in find_candidates(scene, asked):
        sheet = found.sheet
        table = _read_sheet(rereader, found.layout, sheet) if sheet else _read(rereader, found)
        if not table:
            continue
        tables.append(table.model_copy(update={"box": deskewed.to_original(table.box)}))
        is_small = is_small_print(found.layout)
        for note, applies in ((_SMALL_PRINT, is_small), (_COVERED, found.overlay)):
            if applies and note not in notes:
                notes.append(note)
    if rereader.unread and tables:
        notes.append(_UNREAD.format(rereader.unread))
    return Extraction(elements=tables, uncertainties=notes)


def _read(rereader: CellRereader, found: Candidate) -> Table | None:
    unread, rules = rereader.unread, found.layout.rules
    layout = found.layout
    if not found.is_split:
        layout = layout_of(split_cells(rereader.scene, layout.lines, rules), rules)
        layout = fit_to_headings(rereader.scene, layout)
    layout = rereader.complete(layout, found.overlay)
    cells = find_cells(layout)
    if not could_be_table(layout, cells):
        return None
    has_holes = rereader.unread > unread or found.overlay is not None
    confidence = _confidence(layout, cells, has_holes) if found.is_sure else "low"
    cells = without_empty_columns(cells)
    return _to_table(cells, found.caption, grown(layout.area, 0.4 * layout.em), confidence)


def _read_sheet(rereader: CellRereader, layout: TableLayout, sheet: Sheet) -> Table | None:
    """Return a spreadsheet's used range, with the letters and numbers that name its cells."""
    unread = rereader.unread
    layout = replace(layout, lines=split_at_gutters(rereader.scene, layout.lines, layout.columns))
    cells = sheet.cells_of(rereader.complete(layout, None))
    if not cells:
        return None
    is_safe = all(p.confidence == "high" for cell in cells for p in cell.fragments)
    is_certain = is_safe and rereader.unread == unread and not is_small_print(layout)
    table = _to_table(cells, "", sheet.box, "high" if is_certain else "medium")
    letters, numbers = sheet.letters[: len(table.rows[0])], sheet.numbers[: len(table.rows)]
    return table.model_copy(
        update={"column_letters": tuple(letters), "row_numbers": tuple(numbers)}
    )


def _confidence(layout: TableLayout, cells: Sequence[TableCell], has_holes: bool) -> Confidence:
    """Rate a table. High needs safe text, and rows that are one line each or ruled off."""
    ratings = [fragment.confidence for fragment in layout.fragments]
    if ratings.count("low") > 0.2 * len(ratings):
        return "low"
    height = max(cell.rows.stop for cell in cells)
    is_ruled = sum(map(bool, layout.ruled)) == height - 1
    is_plain = height == len(layout.lines) and all(len(line) > 1 for line in layout.lines)
    is_merged = any(len(cell.columns) > 1 for cell in cells) and layout.separator_share < 1
    is_certain = (is_ruled or is_plain) and not (is_merged or has_holes or is_small_print(layout))
    return "high" if is_certain and set(ratings) == {"high"} else "medium"


def _to_table(cells: Sequence[TableCell], caption: str, box: Box, confidence: Confidence) -> Table:
    height = max(cell.rows.stop for cell in cells)
    grid = [[""] * max(cell.columns.stop for cell in cells) for _ in range(height)]
    for cell in cells:
        grid[cell.rows.start][cell.columns.start] = cell.text
    spans = [(c.rows.start, c.columns.start, len(c.rows), len(c.columns)) for c in cells]
    doubtful = [
        (cell.rows.start, cell.columns.start)
        for cell in cells
        if any(fragment.confidence != "high" for fragment in cell.fragments)
    ]
    return Table(
        text=caption,
        confidence=confidence,
        box=box,
        rows=tuple(map(tuple, grid)),
        spans=tuple(sorted(span for span in spans if span[2:] != (1, 1))),
        doubtful_cells=tuple(sorted(doubtful)) or None,
    )
