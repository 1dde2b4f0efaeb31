"""Finds the regions of a page that pass for tables, pane by pane."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from foveal.extract.tables.by_pane import FAINTEST_DRAWN, PaneText, text_by_pane
from foveal.extract.tables.captions import find_caption
from foveal.extract.tables.cells import find_cells
from foveal.extract.tables.classifier import could_be_table, is_surely_table
from foveal.extract.tables.dashed import find_dashed
from foveal.extract.tables.fragments import Fragment, em_of, extent_of, ocr_margin, to_lines
from foveal.extract.tables.header import split_stacked
from foveal.extract.tables.joining import join_within_cells
from foveal.extract.tables.layout import TableLayout, layout_of
from foveal.extract.tables.listings import find_listings
from foveal.extract.tables.overlays import find_overlay, rules_under
from foveal.extract.tables.plots import without_plots
from foveal.extract.tables.region_growing import CAPTION
from foveal.extract.tables.regions import find_regions
from foveal.extract.tables.seeds import may_have_seed
from foveal.extract.tables.splitting import split_at_wide_gaps
from foveal.extract.tables.spreadsheets import Sheet, find_sheet
from foveal.extract.tables.trimming import trim
from foveal.geometry import clamp, covered, grown, holds
from foveal.imaging.rules import Rules, find_rules
from foveal.page.scene import Scene
from foveal.schema.base import Box

_FAINTEST_PRINTED = 14
_MARGIN = 4
_MAX_SHEETS = 4


class Candidate(NamedTuple):
    """A region that passed the classifier, before its cells are read again."""

    layout: TableLayout
    caption: str = ""
    is_sure: bool = True
    overlay: Box | None = None
    sheet: Sheet | None = None
    is_split: bool = False
    """Whether each fragment is known to be a whole cell."""


def find_candidates(scene: Scene, asked: bool) -> list[Candidate]:
    """Return the tables from the top, with their text as OCR first read it."""
    texts, found = text_by_pane(scene, ocr_margin(scene)), list[Candidate]()
    everything = [fragment for text in texts for fragment in text.fragments]
    # A spreadsheet's letters and numbers are often panes of their own.
    rules_around = partial(_rules, scene, everything, Rules([], []))
    while len(found) < _MAX_SHEETS and (
        spread := find_sheet(_outside(found, everything), rules_around)
    ):
        sheet, rules = spread
        found.append(Candidate(sheet.layout_of(everything, rules), sheet=sheet))
    for text in texts:
        scene.checkpoint()
        is_typed = any(fragment.monospaced for fragment in text.fragments)
        for find in (find_dashed, find_listings) if is_typed else ():
            lines = [free for line in text.lines if (free := _outside(found, line))]
            found += [Candidate(one, is_split=True) for one in find(lines, text.drawn)]
        free = without_plots(_outside(found, text.fragments))
        found += _grown(scene, text, free, everything, asked)
    # Beside a real table, a few words that happen to line up are not wanted.
    least = max((len(one.layout.fragments) for one in found if one.is_sure), default=0) / 2
    wanted = [one for one in found if one.is_sure or len(one.layout.fragments) >= least]
    return sorted(wanted, key=lambda one: (one.layout.area.y1, one.layout.area.x1))


def _outside(found: Sequence[Candidate], fragments: list[Fragment]) -> list[Fragment]:
    for one in found:
        box = one.sheet.box if one.sheet else one.layout.area
        fragments = [p for p in fragments if not holds(box, p.x, p.y)]
    return fragments


def _grown(
    scene: Scene, text: PaneText, free: list[Fragment], everything: list[Fragment], asked: bool
) -> Iterator[Candidate]:
    """Yield the tables that grow from the `free` fragments of a pane."""
    # A screen is full of chance alignments, and has to be turned down quickly.
    only_clear = not asked and not any(p.from_pdf or CAPTION.match(p.text) for p in free)
    if len(free) < 2 or (only_clear and not may_have_seed(to_lines(free), text.drawn)):
        return
    fragments = join_within_cells(split_at_wide_gaps(scene, free))
    rules, panes = _rules(scene, fragments, text.drawn, fragments), [p.box for p in scene.panes]
    is_editor = text.pane is not None and text.pane.role == "editor"
    regions = find_regions(fragments, rules, only_clear, scene.checkpoint)
    for layout in (part for lines in regions for part in split_stacked(layout_of(lines, rules))):
        if overlay := find_overlay(layout, panes):
            lines = to_lines(p for p in layout.fragments if covered(p.box, overlay) < 0.5)
            layout = layout_of(lines, rules_under(layout, overlay))
        if (kept := trim(layout)) != layout.lines:
            layout = layout_of(kept, layout.rules)
        cells, caption = find_cells(layout), find_caption(layout, everything)
        is_sure = is_surely_table(layout, cells, bool(caption), overlay is not None)
        # Indent guides look like a grid's rules, but an editor has none between its lines.
        is_sure &= not is_editor or 2 * sum(map(bool, layout.ruled)) >= len(layout.lines)
        is_minor = len(kept) < 3 and 2 * len(layout.fragments) < len(everything)
        if (is_sure or (asked and not is_minor)) and could_be_table(layout, cells):
            yield Candidate(layout, caption, is_sure, overlay)


def _rules(
    scene: Scene, texts: Sequence[Fragment], drawn: Rules, around: Sequence[Fragment]
) -> Rules:
    """Return the rules `around` some text, with those that are `drawn` with characters."""
    em = em_of(around)
    area = clamp(grown(extent_of(around), _MARGIN * em), *scene.picture.image.size)
    contrast = FAINTEST_DRAWN if scene.image_type == "drawn" else _FAINTEST_PRINTED
    return find_rules(scene.grey, area, [p.box for p in texts], em, contrast).joined(drawn, em)
