"""The steps from a scene to its tables."""

from collections.abc import Sequence
from typing import NamedTuple

from foveal.extract.tables.captions import find_caption
from foveal.extract.tables.cells import Cell, find_cells
from foveal.extract.tables.classifier import could_be_table, is_surely_table
from foveal.extract.tables.columns import find_columns
from foveal.extract.tables.deskew import Levelled, level, quarter_turns
from foveal.extract.tables.fragments import (
    Line,
    Piece,
    em_of,
    extent_of,
    ocr_margin,
    to_lines,
    to_pieces,
)
from foveal.extract.tables.layout import Layout
from foveal.extract.tables.missed_cells import Rereader, is_small_print
from foveal.extract.tables.overlays import find_overlay, rules_under
from foveal.extract.tables.region_growing import CAPTION
from foveal.extract.tables.regions import find_runs
from foveal.extract.tables.seeds import rank_seeds
from foveal.extract.tables.splitting import split_at_wide_gaps, split_cells
from foveal.extract.tables.trimming import trimmed
from foveal.geometry import clamp, covered, grown
from foveal.imaging.rules import Rules, find_rules
from foveal.page.scene import Scene
from foveal.schema.base import Box, Confidence
from foveal.schema.elements import Extraction, Table

_FAINTEST_DRAWN, _FAINTEST_PRINTED = 4, 14
_MARGIN = 4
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


class _Found(NamedTuple):
    layout: Layout
    caption: str
    is_sure: bool
    overlay: Box | None


def extract_tables(scene: Scene, asked: bool) -> Extraction:
    turns = quarter_turns(scene)
    reading = (
        _read(level(scene, turns), asked) if asked or turns or _has_rows(scene) else Extraction()
    )
    return reading if reading.elements else Extraction(uncertainties=[_NONE_FOUND] * asked)


def _has_rows(scene: Scene) -> bool:
    return sum(len(line) > 1 for line in to_lines(to_pieces(scene.lines)[0])) > 1


def _read(levelled: Levelled, asked: bool) -> Extraction:
    scene, tables, notes = levelled.scene, list[Table](), list[str]()
    rereader = Rereader(scene)
    for found in _find(scene, asked):
        unread, rules = rereader.unread, found.layout.rules
        layout = _laid_out(split_cells(scene, found.layout.lines, rules), rules)
        layout = rereader.completed(layout, found.overlay)
        cells = find_cells(layout)
        if not could_be_table(layout, cells):
            continue
        box = levelled.restore(grown(layout.area, 0.4 * layout.em))
        has_holes = rereader.unread > unread or found.overlay is not None
        sure = _confidence(layout, cells, has_holes) if found.is_sure else "low"
        tables.append(_observation(cells, found.caption, box, sure))
        for note, applies in ((_SMALL_PRINT, is_small_print(layout)), (_COVERED, found.overlay)):
            if applies and note not in notes:
                notes.append(note)
    if rereader.unread and tables:
        notes.append(_UNREAD.format(rereader.unread))
    return Extraction(elements=tables, uncertainties=notes)


def _find(scene: Scene, asked: bool) -> list[_Found]:
    """The tables from the top, with their text as OCR first read it."""
    pieces, drawn = to_pieces(scene.lines, ocr_margin(scene))
    # A screen is full of chance alignments, and has to be turned down quickly.
    only_clear = not asked and not any(p.from_pdf or CAPTION.match(p.text) for p in pieces)
    if len(pieces) < 2 or (only_clear and not rank_seeds(to_lines(pieces), drawn, only_clear)):
        return []
    pieces = split_at_wide_gaps(scene, pieces)
    rules, found = _rules(scene, pieces, drawn), []
    for lines in find_runs(pieces, rules, only_clear, scene.checkpoint):
        layout = _laid_out(lines, rules)
        if overlay := find_overlay(layout):
            lines = to_lines(p for p in layout.pieces if covered(p.box, overlay) < 0.5)
            layout = _laid_out(lines, rules_under(layout, overlay))
        if (kept := trimmed(layout)) != lines:
            layout = _laid_out(kept, layout.rules)
        cells, caption = find_cells(layout), find_caption(layout, pieces)
        is_sure = is_surely_table(layout, cells, bool(caption), overlay is not None)
        is_slight = len(kept) < 3 and 2 * len(layout.pieces) < len(pieces)
        if (is_sure or (asked and not is_slight)) and could_be_table(layout, cells):
            found.append(_Found(layout, caption, is_sure, overlay))
    # Beside a real table, a few words that happen to line up are not wanted.
    least = max((len(one.layout.pieces) for one in found if one.is_sure), default=0) / 2
    wanted = [one for one in found if one.is_sure or len(one.layout.pieces) >= least]
    return sorted(wanted, key=lambda one: (one.layout.area.y1, one.layout.area.x1))


def _rules(scene: Scene, pieces: Sequence[Piece], drawn: Rules) -> Rules:
    em = em_of(pieces)
    area = clamp(grown(extent_of(pieces), _MARGIN * em), *scene.picture.image.size)
    contrast = _FAINTEST_DRAWN if scene.image_type == "drawn" else _FAINTEST_PRINTED
    return find_rules(scene.grey, area, [p.box for p in pieces], em, contrast).joined(drawn, em)


def _laid_out(lines: list[Line], rules: Rules) -> Layout:
    return Layout(lines, find_columns(lines, rules), rules)


def _confidence(layout: Layout, cells: Sequence[Cell], has_holes: bool) -> Confidence:
    """High needs safe text, and rows that were not guessed: one line each, or ruled off."""
    ratings = [piece.confidence for piece in layout.pieces]
    if ratings.count("low") > 0.2 * len(ratings):
        return "low"
    height = max(cell.rows.stop for cell in cells)
    is_ruled = sum(map(bool, layout.ruled)) == height - 1
    is_plain = height == len(layout.lines) and all(len(line) > 1 for line in layout.lines)
    is_merged = any(len(cell.columns) > 1 for cell in cells) and layout.walled_share < 1
    is_certain = (is_ruled or is_plain) and not (is_merged or has_holes or is_small_print(layout))
    return "high" if is_certain and set(ratings) == {"high"} else "medium"


def _observation(cells: Sequence[Cell], caption: str, box: Box, sure: Confidence) -> Table:
    height = max(cell.rows.stop for cell in cells)
    grid = [[""] * max(cell.columns.stop for cell in cells) for _ in range(height)]
    for cell in cells:
        grid[cell.rows.start][cell.columns.start] = cell.text
    spans = [(c.rows.start, c.columns.start, len(c.rows), len(c.columns)) for c in cells]
    return Table(
        text=caption,
        confidence=sure,
        box=box,
        rows=tuple(map(tuple, grid)),
        spans=tuple(sorted(span for span in spans if span[2:] != (1, 1))),
    )
