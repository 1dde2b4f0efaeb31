"""Finds the strip of white space that parts two panes where nothing is drawn between them."""

from foveal.geometry import enclosing
from foveal.imaging.rules import Rule
from foveal.ocr.xy_cut import as_units, cuts
from foveal.page.panes.region import Contents
from foveal.page.panes.surface import Surface
from foveal.page.panes.walls import is_numbering, rows_in_line

_FEWEST_LINES = 3


def find_gutter(surface: Surface, contents: Contents) -> Rule | None:
    """Return the best gutter. Cards with no text beside them are left to be read row by row."""
    loose = set(contents.lines)
    if len(loose) < _FEWEST_LINES:
        return None
    framed = [(frame.box, held) for frame in contents.frames if (held := frame.lines)]
    for cut in cuts(as_units(contents.lines) + framed):
        sides = cut.left, cut.right
        before, after = (
            [line for _, held in side for line in held if line in loose] for side in sides
        )
        if contents.frames and max(len(before), len(after)) < _FEWEST_LINES:
            continue
        left, right = (enclosing(box for box, _ in side) for side in sides)
        gutter = Rule((left.x2 + right.x1) / 2, min(left.y1, right.y1), max(left.y2, right.y2))
        shared, fewer, _ = rows_in_line(before, after)
        if shared >= _FEWEST_LINES and is_numbering(before):
            continue
        # Rules between the rows tie a table's columns together, however its cells wrap.
        ties = sum(
            rule.start < left.x2 - surface.em and rule.end > right.x1 + surface.em
            for rule in surface.rules.horizontal_between(gutter.start, gutter.end)
        )
        if ties < 3 or shared < 0.5 * fewer:
            return gutter
    return None
