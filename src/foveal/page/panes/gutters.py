"""Finds the strip of white space that parts two panes where nothing is drawn between them."""

from foveal.geometry import enclosing
from foveal.imaging.grouping import grouped
from foveal.imaging.rules import Rule
from foveal.ocr.xy_cut import as_units, cuts
from foveal.page.panes.region import Contents
from foveal.page.panes.rows import count_words, is_numbering, rows_in_line
from foveal.page.panes.surface import Surface

_FEWEST_LINES = 3
_SHORTEST_GRIDLINE = 12  # In ems.


def find_gutter(surface: Surface, contents: Contents) -> Rule | None:
    """Return the best gutter. Cards with no text beside them are left to be read row by row."""
    loose = set(contents.lines)
    if len(loose) < _FEWEST_LINES:
        return None
    if end := _end_of_plot(surface, contents):
        return end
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


def _end_of_plot(surface: Surface, contents: Contents) -> Rule | None:
    """Return where gridlines end before a legend, whose rows would mix with the axis's ticks."""
    em, box = surface.em, contents.box
    long = [
        rule
        for rule in surface.rules.horizontal_between(box.y1, box.y2)
        if box.x1 < rule.start < rule.end - _SHORTEST_GRIDLINE * em and rule.end < box.x2 - 3 * em
    ]
    long.sort(key=lambda rule: rule.end)
    for rules in grouped(long, lambda first, rule: rule.end - first.end < em / 2):
        if len(rules) < _FEWEST_LINES or contents.frames:
            continue
        x, heights = rules[-1].end, [rule.at for rule in rules]
        beside = contents.between(min(heights) - em / 2, max(heights) + em / 2).lines
        ticks = [line for line in beside if line.box.x1 < x - em]
        legend = [line for line in beside if line.box.x1 >= x - em]
        if len(ticks) >= _FEWEST_LINES > 3 * count_words(ticks) and count_words(legend) > 1:
            shared, _, more = rows_in_line(ticks, legend)
            if shared < 0.8 * more:
                # The legend's heading may stand above the first gridline.
                return Rule(
                    x, max(min(heights) - 2 * em, box.y1), min(max(heights) + 2 * em, box.y2)
                )
    return None
