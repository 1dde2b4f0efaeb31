"""Groups fragments into cells, merged ones included."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from foveal.extract.tables.fragments import Fragment, FragmentLine
from foveal.extract.tables.header import header_length
from foveal.extract.tables.layout import TableLayout
from foveal.extract.tables.rows import find_rows

_LOOSEST_HEADING = 2.4
_IDEOGRAPHS = "\u2e80"


@dataclass
class TableCell:
    """The rows and columns that a cell spans, and the fragments in it."""

    rows: range
    columns: range
    fragments: list[Fragment]

    @property
    def text(self) -> str:
        """Its fragments joined, with no space after a hyphen or between ideographs."""
        text = self.fragments[0].text
        for fragment in self.fragments[1:]:
            broken = text[-1] == "-" and text[-2:-1].isalnum()
            unspaced = _IDEOGRAPHS <= min(text[-1], fragment.text[0]) < "\uac00"
            text += fragment.text if broken or unspaced else f" {fragment.text}"
        return text


def find_cells(layout: TableLayout) -> list[TableCell]:
    """Return the cells of a table. No two of them share a place in the grid."""
    length = header_length(layout)
    cells = _header_cells(layout, length)
    depth = max((cell.rows.stop for cell in cells), default=0)
    above = {cell.columns: cell for cell in cells if cell.rows.stop == depth}
    free_from = [depth] * len(layout.columns)
    for number, row in enumerate(find_rows(layout, length), depth):
        new = _row_cells(layout, row, number)
        ruled = layout.ruled[row.start]
        rules_decide = len(ruled) >= len(layout.columns) / 2 or (
            ruled and layout.separator_share > 0.5
        )
        for column in ruled if rules_decide else range(len(free_from)):
            free_from[column] = number
        if rules_decide:
            new = _merge_upwards(new, above, ruled, number)
            cells += [cell for cell in new if cell.rows.start == number]
        else:
            cells += new
        above = {cell.columns: cell for cell in new}
        for cell in new:
            is_label = all(p.y < layout.line_ys[row[-1]] - layout.em / 2 for p in cell.fragments)
            if cell.rows.start == number and (is_label or layout.separator_share > 0.5):
                cell.rows = range(max(free_from[n] for n in cell.columns), number + 1)
            for column in cell.columns:
                free_from[column] = number + 1
    return cells


def without_empty_columns(cells: list[TableCell]) -> list[TableCell]:
    """Return the cells renumbered without the columns in which none starts."""
    starts = sorted({cell.columns.start for cell in cells})
    return [
        replace(
            cell,
            columns=range(
                *(bisect_left(starts, n) for n in (cell.columns.start, cell.columns.stop))
            ),
        )
        for cell in cells
    ]


def _header_cells(layout: TableLayout, length: int) -> list[TableCell]:
    """Return the header's cells, built by column, as each heading wraps in its own way."""
    cells: list[TableCell] = []
    lowest: dict[int, TableCell] = {}
    for number in range(length):
        for fragment, place in _with_spans(layout, number, length):
            over = lowest.get(place[0])
            if over and any(p in layout.lines[number] for p in over.fragments):
                over.fragments.append(fragment)
                continue
            if over and over.columns == place and _is_same_heading(layout, over, fragment):
                over.fragments.append(fragment)
                continue
            row = max((lowest[column].rows.stop for column in place if column in lowest), default=0)
            cells.append(TableCell(range(row, row + 1), place, [fragment]))
            lowest |= dict.fromkeys(place, cells[-1])
    depth = max((cell.rows.stop for cell in cells), default=0)
    for cell in cells:
        if all(lowest[column] is cell for column in cell.columns):
            cell.rows = range(cell.rows.start, depth)
    return cells


def _is_same_heading(layout: TableLayout, cell: TableCell, fragment: Fragment) -> bool:
    """Return whether a fragment continues the header cell above it."""
    top = cell.fragments[-1].y
    is_ruled_off = any(
        rule.covers(fragment.x, fragment.x)
        for rule in layout.rules.horizontal_between(top, fragment.y)
    )
    return not is_ruled_off and (
        fragment.y - top < _LOOSEST_HEADING * layout.em or layout.separator_share == 1
    )


def _row_cells(layout: TableLayout, row: range, number: int) -> list[TableCell]:
    """Return the cells of row `number`, which is made of the lines in `row`."""
    if len(row) == 1 and layout.is_centred_heading(row.start):
        return [
            TableCell(
                range(number, number + 1), range(len(layout.columns)), layout.lines[row.start][:]
            )
        ]
    placed = [pair for line in row for pair in _with_spans(layout, line, 0)]
    order = {fragment: position for position, (fragment, _) in enumerate(placed)}
    cells: list[TableCell] = []
    for fragment, place in sorted(placed, key=lambda pair: pair[1].start):
        if cells and place.start < (last := cells[-1]).columns.stop:
            last.columns = range(last.columns.start, max(last.columns.stop, place.stop))
            last.fragments = sorted([*last.fragments, fragment], key=order.__getitem__)
        else:
            cells.append(TableCell(range(number, number + 1), place, [fragment]))
    return cells


def _merge_upwards(
    new: list[TableCell], above: dict[range, TableCell], ruled: set[int], number: int
) -> list[TableCell]:
    """Merge cells with those above, in the columns that the rule between them leaves out."""
    cells = {cell.columns: cell for cell in new}
    for place, upper in above.items():
        lower = cells.get(place)
        in_the_way = any(set(place) & set(other) for other in cells if other != place)
        is_number = lower and lower.fragments[0].is_number
        if ruled.isdisjoint(place) and not in_the_way and not is_number:
            upper.rows = range(upper.rows.start, number + 1)
            upper.fragments += lower.fragments if lower else []
            cells[place] = upper
    return list(cells.values())


def _with_spans(layout: TableLayout, number: int, length: int) -> Iterator[tuple[Fragment, range]]:
    """Yield each fragment of a line with its cell's columns, which may be more than it touches."""
    line = layout.lines[number]
    column_ranges = [layout.column_ranges[fragment] for fragment in line]
    taken = 0
    for fragment, place, following in zip(
        line, column_ranges, [*column_ranges[1:], None], strict=True
    ):
        stop = following.start if following else len(layout.columns)
        free = range(min(taken, place.start), max(stop, place.stop))
        underlined = _span_of_underline(layout, fragment, line, length)
        wide = _span_between_separators(layout, fragment, place, free) or underlined or place
        wide = range(
            max(min(wide.start, place.start), free.start),
            min(max(wide.stop, place.stop), free.stop),
        )
        taken = wide.stop
        yield fragment, wide


def _span_between_separators(
    layout: TableLayout, fragment: Fragment, place: range, free: range
) -> range | None:
    """Return the columns that a cell spans where vertical rules are left out, if any."""
    gutters, (start, stop) = layout.columns.gutters, (place.start, place.stop)

    def is_open(number: int) -> bool:
        return bool(gutters[number].separators) and not gutters[number].has_separator_at(fragment.y)

    while start > free.start and is_open(start - 1):
        start -= 1
    while stop < free.stop and is_open(stop - 1):
        stop += 1
    is_inside = any(gutter.has_separator_at(fragment.y) for gutter in gutters)
    is_alone = len(free) == len(layout.columns)
    return range(start, stop) if (is_inside or is_alone) and stop - start > len(place) else None


def _span_of_underline(
    layout: TableLayout, fragment: Fragment, line: FragmentLine, length: int
) -> range | None:
    """Return a heading's share of the columns that a rule under it spans, if any."""
    if not length:
        return None
    for rule in layout.rules.horizontal_between(fragment.y, layout.line_ys[length - 1]):
        if rule.covers(fragment.x, fragment.x):
            sharing = [other.x for other in line if rule.covers(other.x, other.x)]
            under = layout.columns_under(rule)
            limits = [rule.start, *((a + b) / 2 for a, b in pairwise(sharing)), rule.end]
            turn = sharing.index(fragment.x)
            own = layout.columns_under(rule._replace(start=limits[turn], end=limits[turn + 1]))
            return own if own and len(under) >= 2 * len(sharing) else None
    return None
