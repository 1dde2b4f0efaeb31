"""Divides a page's text by pane, since no table runs from one pane into another."""

from foveal.geometry import enclosing
from foveal.page.scene import Scene
from foveal.schema.elements import TextLine

_SAME_WIDTH = 0.85


def lines_by_pane(scene: Scene) -> list[list[TextLine]]:
    """Return the lines of each pane. A strip of one row may be a header, and joins what it tops."""
    held: dict[int | None, list[TextLine]] = {}
    for line in scene.lines:
        held.setdefault(line.pane_index, []).append(line)
    groups: dict[int | None, list[TextLine]] = {}
    for index, lines in held.items():
        home = _pane_under(scene, index) if index is not None and _is_one_row(lines) else index
        groups.setdefault(home, []).extend(lines)
    return list(groups.values())


def _is_one_row(lines: list[TextLine]) -> bool:
    tallest = max(line.box.height for line in lines)
    return len(lines) > 1 and enclosing(line.box for line in lines).height < 1.5 * tallest


def _pane_under(scene: Scene, index: int) -> int | None:
    """Return the pane that a strip lies on or over, if that spans the strip."""
    box = scene.panes[index].box
    under = scene.pane_of(box._replace(y1=box.y2, y2=box.y2 + box.height))
    is_as_wide = under is None or box.width > _SAME_WIDTH * scene.panes[under].box.width
    return under if is_as_wide else index
