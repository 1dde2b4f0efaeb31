"""Runs the steps from a scene to its tables."""

from collections.abc import Sequence
from typing import NamedTuple

from foveal.extract.tables.by_pane import lines_by_pane
from foveal.extract.tables.captions import find_caption
from foveal.extract.tables.cells import TableCell, find_cells
from foveal.extract.tables.classifier import could_be_table, is_surely_table
from foveal.extract.tables.columns import find_columns
from foveal.extract.tables.deskew import Deskewed, deskew, quarter_turns
from foveal.extract.tables.fragments import (
    Fragment,
    FragmentLine,
    em_of,
    extent_of,
    ocr_margin,
    to_fragments,
    to_lines,
)
from foveal.extract.tables.layout import TableLayout
from foveal.extract.tables.missed_cells import CellRereader, is_small_print
from foveal.extract.tables.overlays import find_overlay, rules_under
from foveal.extract.tables.plots import without_plots
from foveal.extract.tables.region_growing import CAPTION
from foveal.extract.tables.regions import find_regions
from foveal.extract.tables.seeds import rank_seeds
from foveal.extract.tables.splitting import split_at_wide_gaps, split_cells
from foveal.extract.tables.trimming import trim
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


class _Candidate(NamedTuple):
    """A region that passed the classifier, before its cells are read again."""

    layout: TableLayout
    caption: str
    is_sure: bool
    overlay: Box | None


def extract_tables(scene: Scene, asked: bool) -> Extraction:
    """Find the tables of a page. Unless `asked`, only those that are certain."""
    turns = quarter_turns(scene)
    extraction = (
        _read_tables(deskew(scene, turns), asked)
        if asked or turns or _has_rows(scene)
        else Extraction()
    )
    return extraction if extraction.elements else Extraction(uncertainties=[_NONE_FOUND] * asked)


def _has_rows(scene: Scene) -> bool:
    """Return whether at least two lines have fragments side by side."""
    return sum(len(line) > 1 for line in to_lines(to_fragments(scene.lines)[0])) > 1


def _read_tables(deskewed: Deskewed, asked: bool) -> Extraction:
    """Find the tables, correct their cells, and note what could not be read."""
    scene, tables, notes = deskewed.scene, list[Table](), list[str]()
    rereader = CellRereader(scene)
    for found in _find_candidates(scene, asked):
        unread, rules = rereader.unread, found.layout.rules
        layout = _layout_of(split_cells(scene, found.layout.lines, rules), rules)
        layout = rereader.complete(layout, found.overlay)
        cells = find_cells(layout)
        if not could_be_table(layout, cells):
            continue
        box = deskewed.to_original(grown(layout.area, 0.4 * layout.em))
        has_holes = rereader.unread > unread or found.overlay is not None
        confidence = _confidence(layout, cells, has_holes) if found.is_sure else "low"
        tables.append(_to_table(cells, found.caption, box, confidence))
        for note, applies in ((_SMALL_PRINT, is_small_print(layout)), (_COVERED, found.overlay)):
            if applies and note not in notes:
                notes.append(note)
    if rereader.unread and tables:
        notes.append(_UNREAD.format(rereader.unread))
    return Extraction(elements=tables, uncertainties=notes)


def _find_candidates(scene: Scene, asked: bool) -> list[_Candidate]:
    """Return the tables from the top, with their text as OCR first read it."""
    margin, found = ocr_margin(scene), list[_Candidate]()
    for lines in lines_by_pane(scene):
        fragments, drawn = to_fragments(lines, margin)
        found += _candidates_in_pane(scene, without_plots(fragments), drawn, asked)
    # Beside a real table, a few words that happen to line up are not wanted.
    least = max((len(one.layout.fragments) for one in found if one.is_sure), default=0) / 2
    wanted = [one for one in found if one.is_sure or len(one.layout.fragments) >= least]
    return sorted(wanted, key=lambda one: (one.layout.area.y1, one.layout.area.x1))


def _candidates_in_pane(
    scene: Scene, fragments: list[Fragment], drawn: Rules, asked: bool
) -> list[_Candidate]:
    # A screen is full of chance alignments, and has to be turned down quickly.
    only_clear = not asked and not any(p.from_pdf or CAPTION.match(p.text) for p in fragments)
    if len(fragments) < 2 or (
        only_clear and not rank_seeds(to_lines(fragments), drawn, only_clear)
    ):
        return []
    fragments = split_at_wide_gaps(scene, fragments)
    rules, found = _rules(scene, fragments, drawn), []
    for lines in find_regions(fragments, rules, only_clear, scene.checkpoint):
        layout = _layout_of(lines, rules)
        if overlay := find_overlay(layout, [pane.box for pane in scene.panes]):
            lines = to_lines(p for p in layout.fragments if covered(p.box, overlay) < 0.5)
            layout = _layout_of(lines, rules_under(layout, overlay))
        if (kept := trim(layout)) != lines:
            layout = _layout_of(kept, layout.rules)
        cells, caption = find_cells(layout), find_caption(layout, fragments)
        is_sure = is_surely_table(layout, cells, bool(caption), overlay is not None)
        is_minor = len(kept) < 3 and 2 * len(layout.fragments) < len(scene.lines)
        if (is_sure or (asked and not is_minor)) and could_be_table(layout, cells):
            found.append(_Candidate(layout, caption, is_sure, overlay))
    return found


def _rules(scene: Scene, fragments: Sequence[Fragment], drawn: Rules) -> Rules:
    """Return the rules around the text, with those that are `drawn` with characters."""
    em = em_of(fragments)
    area = clamp(grown(extent_of(fragments), _MARGIN * em), *scene.picture.image.size)
    contrast = _FAINTEST_DRAWN if scene.image_type == "drawn" else _FAINTEST_PRINTED
    return find_rules(scene.grey, area, [p.box for p in fragments], em, contrast).joined(drawn, em)


def _layout_of(lines: list[FragmentLine], rules: Rules) -> TableLayout:
    return TableLayout(lines, find_columns(lines, rules), rules)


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
