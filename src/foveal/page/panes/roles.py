"""Chooses the regions that are reported as panes, and gives each its role and title."""

import re
from itertools import groupby

from foveal.geometry import enclosing
from foveal.ocr.line import OcrLine
from foveal.ocr.reading_order import rows_of
from foveal.page.panes.bars import has_open_tab
from foveal.page.panes.line_numbers import number_columns
from foveal.page.panes.region import Origin, Part, Region
from foveal.page.panes.rows import count_words
from foveal.page.panes.surface import Surface
from foveal.page.panes.titles import title_of
from foveal.schema.base import Box, PaneRole

_BY_ORIGIN: dict[Origin, PaneRole] = {"dialog": "dialog", "bubble": "message", "picture": "picture"}
_PROMPT = re.compile(
    r"(\S+@\S+.*?[$#%]|\S*[$❯➜]|[~(].{1,60}? [$%❯>]|PS .+?>|[A-Z]:\\.*?>|>>>)( |$)"
)
_FIELD_HEIGHT = 4.5  # In ems: a field with its label inside, or a row of a list.
_SIDEBAR_WIDTH, _SIDEBAR_HEIGHT = 0.34, 0.5  # Shares of the window.


def name_regions(surface: Surface, root: Region) -> None:
    """Give a role to each region that sets some text apart from the rest."""
    _name_children(surface, root, root.box)
    top = _panes_in(root)
    if any(pane.role in ("sidebar", "toolbar", "tabs") for pane in top):
        largest = max(top, key=lambda pane: pane.box.area)
        if largest.role == "panel":
            largest.role = "main"


def _name_children(surface: Surface, region: Region, window: Box | None) -> None:
    """Name from the inside out. `window` is None within a card, which has no sidebar."""
    for child in region.children:
        surface.checkpoint()
        inherited = window if child.origin in ("wall", "gutter", "band") else None
        _name_children(surface, child, child.box if child.origin == "window" else inherited)
        child.role = _role(surface, child, window)
        if child.role == "sidebar":
            _without_bars(child)
        # A lone frame in a card is that of its table or its text area.
        inner = _panes_in(child) if child.role in ("card", "dialog") else []
        if len(inner) == 1 and inner[0].role == "card" and not inner[0].title:
            inner[0].role = None
    region.parts = _with_toolbars_joined(region.parts)
    if len(_panes_in(region)) == 1:
        # A lone pane sets nothing apart if it is all there is, or just the rest below a heading.
        for child in region.children:
            if child.origin == "band" or not (region.own_lines or child.origin in _BY_ORIGIN):
                child.role = None
    for child in region.children:
        if child.role not in (None, "toolbar", "tabs", "message", "picture"):
            child.title = title_of(child, surface.em)


def _without_bars(region: Region) -> None:
    """Dissolve the bars of a sidebar, which are only its first and last entries."""
    for child in region.children:
        if child.origin in ("bar", "band") and child.role != "tabs":
            child.role = None
            _without_bars(child)


def _panes_in(region: Region) -> list[Region]:
    """Return the outermost panes within a region."""
    return [pane for one in region.children for pane in ([one] if one.role else _panes_in(one))]


def _role(surface: Surface, region: Region, window: Box | None) -> PaneRole | None:
    if region.origin in _BY_ORIGIN:
        return _BY_ORIGIN[region.origin]
    own = region.own_lines
    if region.origin == "bar":
        is_last = window is not None and window.y2 - region.box.y2 < surface.em
        if not is_last and has_open_tab(surface, region.box, own):
            return "tabs"
        # One piece at the top of a side pane is its heading.
        spans_window = window is not None and region.box.width > 0.9 * window.width
        return "toolbar" if len(own) > 1 or spans_window else None
    if window and _is_sidebar(surface, region, window):
        return "sidebar"
    if not own or region.origin == "gutter":
        return None
    if kind := _kind_of_code(own, surface.em):
        return kind
    if region.origin != "frame":
        return "panel" if count_words(own) else None
    is_field = region.box.height < min(_FIELD_HEIGHT * surface.em, region.box.width / 4)
    # Figures alone in a frame are the labels of a chart's bars.
    has_name = any(len(line.text) > 2 and any(map(str.isalpha, line.text)) for line in own)
    return "card" if has_name and not is_field else None


def _kind_of_code(lines: list[OcrLine], em: float) -> PaneRole | None:
    code = [line for line in lines if line.grid]
    if sum(len(line.text) for line in code) < 0.6 * sum(len(line.text) for line in lines):
        return None
    left = min(line.box.x1 for line in code)
    if any(column.x1 < left + 5 * em for column in number_columns(lines, em)):
        return "editor"
    has_prompt = any(_PROMPT.match(line.text) for line in code if line.box.x1 < left + em)
    return "terminal" if has_prompt else None


def _is_sidebar(surface: Surface, region: Region, window: Box) -> bool:
    box, em, lines = region.box, surface.em, region.lines
    is_narrow = box.width < _SIDEBAR_WIDTH * window.width
    at_left, at_right = box.x1 - window.x1 < 4 * em, window.x2 - box.x2 < em
    if not is_narrow or count_words(lines) < max(2, len(lines) / 2):
        return False
    if region.origin == "gutter":
        # With nothing drawn, only a plain menu down the left edge is taken for one.
        is_menu = len(rows_of(lines)) >= max(4, 0.8 * len(lines))
        return at_left and is_menu and enclosing(line.box for line in lines).x1 - window.x1 < 4 * em
    is_tall = box.height > (0.8 if region.origin == "frame" else _SIDEBAR_HEIGHT) * window.height
    return region.origin in ("wall", "frame") and is_tall and (at_left or at_right)


def _with_toolbars_joined(parts: list[Part]) -> list[Part]:
    """Make one toolbar of those that are stacked, such as a title bar and a menu bar."""
    joined: list[Part] = []
    for is_bar, run in groupby(parts, lambda p: isinstance(p, Region) and p.role == "toolbar"):
        stacked = list(run)
        bars = [part for part in stacked if isinstance(part, Region)]
        if is_bar and len(bars) > 1:
            box, lines = enclosing(bar.box for bar in bars), [x for bar in bars for x in bar.lines]
            stacked = [Region(box, "bar", [lines], "toolbar")]
        joined += stacked
    return joined
