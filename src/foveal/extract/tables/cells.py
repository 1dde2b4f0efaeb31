"""Gathers pieces into cells, merged ones included."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from foveal.extract.tables.fragments import Line, Piece
from foveal.extract.tables.layout import Layout
from foveal.extract.tables.rows import find_rows

_MOST_HEADER_LINES = 9
_LOOSEST_HEADING = 2.4
_IDEOGRAPHS = "\u2e80"


@dataclass
class Cell:
    rows: range
    columns: range
    pieces: list[Piece]

    @property
    def text(self) -> str:
        text = self.pieces[0].text
        for piece in self.pieces[1:]:
            broken = text[-1] == "-" and text[-2:-1].isalnum()
            unspaced = _IDEOGRAPHS <= min(text[-1], piece.text[0]) < "\uac00"
            text += piece.text if broken or unspaced else f" {piece.text}"
        return text


def find_cells(layout: Layout) -> list[Cell]:
    """No two of them share a place in the grid."""
    length = _header_length(layout)
    cells = _header_cells(layout, length)
    depth = max((cell.rows.stop for cell in cells), default=0)
    above = {cell.columns: cell for cell in cells if cell.rows.stop == depth}
    free_from = [depth] * len(layout.columns)
    for number, row in enumerate(find_rows(layout, length), depth):
        new = _row_cells(layout, row, number)
        ruled = layout.ruled[row.start]
        is_telling = len(ruled) >= len(layout.columns) / 2 or (ruled and layout.walled_share > 0.5)
        for column in ruled if is_telling else range(len(free_from)):
            free_from[column] = number
        if is_telling:
            new = _merge_upwards(new, above, ruled, number)
            cells += [cell for cell in new if cell.rows.start == number]
        else:
            cells += new
        above = {cell.columns: cell for cell in new}
        for cell in new:
            is_label = all(p.y < layout.middles[row[-1]] - layout.em / 2 for p in cell.pieces)
            if cell.rows.start == number and (is_label or layout.walled_share > 0.5):
                cell.rows = range(max(free_from[n] for n in cell.columns), number + 1)
            for column in cell.columns:
                free_from[column] = number + 1
    return cells


def _header_length(layout: Layout) -> int:
    """The lines above the first rule that runs right across, unless they hold rows of data."""
    count, with_figures = len(layout.columns), 0
    for number, line in enumerate(layout.lines[: min(_MOST_HEADER_LINES, len(layout.lines) - 1)]):
        with_figures += layout.places[line[0]][0] == 0 and any(p.is_figure for p in line[1:])
        if with_figures > 1 or number > 0.7 * len(layout.lines):
            break
        ruled = layout.ruled[number + 1]
        if len(ruled) == count or (len(ruled) == count - 1 and 0 not in ruled and with_figures):
            return number + 1
    return 0


def _header_cells(layout: Layout, length: int) -> list[Cell]:
    """Headings wrap each in its own way, so they are stacked by column and not by line."""
    cells: list[Cell] = []
    lowest: dict[int, Cell] = {}
    for number in range(length):
        for piece, place in _spread(layout, number, length):
            over = lowest.get(place[0])
            if over and over.columns == place and _is_same_heading(layout, over, piece):
                over.pieces.append(piece)
                continue
            row = max((lowest[column].rows.stop for column in place if column in lowest), default=0)
            cells.append(Cell(range(row, row + 1), place, [piece]))
            lowest |= dict.fromkeys(place, cells[-1])
    depth = max((cell.rows.stop for cell in cells), default=0)
    for cell in cells:
        if all(lowest[column] is cell for column in cell.columns):
            cell.rows = range(cell.rows.start, depth)
    return cells


def _is_same_heading(layout: Layout, cell: Cell, piece: Piece) -> bool:
    top = cell.pieces[-1].y
    parted = any(rule.covers(piece.x, piece.x) for rule in layout.rules.level_between(top, piece.y))
    return not parted and (piece.y - top < _LOOSEST_HEADING * layout.em or layout.walled_share == 1)


def _row_cells(layout: Layout, row: range, number: int) -> list[Cell]:
    if len(row) == 1 and layout.is_banner(row.start):
        return [
            Cell(range(number, number + 1), range(len(layout.columns)), layout.lines[row.start][:])
        ]
    placed = [pair for line in row for pair in _spread(layout, line, 0)]
    order = {piece: position for position, (piece, _) in enumerate(placed)}
    cells: list[Cell] = []
    for piece, place in sorted(placed, key=lambda pair: pair[1].start):
        if cells and place.start < (last := cells[-1]).columns.stop:
            last.columns = range(last.columns.start, max(last.columns.stop, place.stop))
            last.pieces = sorted([*last.pieces, piece], key=order.__getitem__)
        else:
            cells.append(Cell(range(number, number + 1), place, [piece]))
    return cells


def _merge_upwards(
    new: list[Cell], above: dict[range, Cell], ruled: set[int], number: int
) -> list[Cell]:
    """Where the rule between two rows leaves a column out, its cell is in both."""
    cells = {cell.columns: cell for cell in new}
    for place, upper in above.items():
        lower = cells.get(place)
        in_the_way = any(set(place) & set(other) for other in cells if other != place)
        figures = lower and lower.pieces[0].is_figure and upper.pieces[0].is_figure
        if ruled.isdisjoint(place) and not in_the_way and not figures:
            upper.rows = range(upper.rows.start, number + 1)
            upper.pieces += lower.pieces if lower else []
            cells[place] = upper
    return list(cells.values())


def _spread(layout: Layout, number: int, header_length: int) -> Iterator[tuple[Piece, range]]:
    """Each piece of a line with the columns of its cell, which may be more than it touches."""
    line = layout.lines[number]
    places = [layout.places[piece] for piece in line]
    taken = 0
    for piece, place, following in zip(line, places, [*places[1:], None], strict=True):
        stop = following.start if following else len(layout.columns)
        free = range(min(taken, place.start), max(stop, place.stop))
        underlined = _underlined(layout, piece, line, header_length)
        wide = _between_walls(layout, piece, place, free) or underlined or place
        wide = range(
            max(min(wide.start, place.start), free.start),
            min(max(wide.stop, place.stop), free.stop),
        )
        taken = wide.stop
        yield piece, wide


def _between_walls(layout: Layout, piece: Piece, place: range, free: range) -> range | None:
    """A cell reaches across the places where a wall is left out."""
    gutters, (start, stop) = layout.columns.gutters, (place.start, place.stop)

    def is_open(number: int) -> bool:
        return bool(gutters[number].walls) and not gutters[number].is_walled_at(piece.y)

    while start > free.start and is_open(start - 1):
        start -= 1
    while stop < free.stop and is_open(stop - 1):
        stop += 1
    is_inside = any(gutter.is_walled_at(piece.y) for gutter in gutters)
    is_alone = len(free) == len(layout.columns)
    return range(start, stop) if (is_inside or is_alone) and stop - start > len(place) else None


def _underlined(layout: Layout, piece: Piece, line: Line, header_length: int) -> range | None:
    """A heading is over the columns that a rule under it gathers, shared with its neighbours."""
    if not header_length:
        return None
    for rule in layout.rules.level_between(piece.y, layout.middles[header_length - 1]):
        if rule.covers(piece.x, piece.x):
            sharing = [other.x for other in line if rule.covers(other.x, other.x)]
            under = layout.columns_under(rule)
            limits = [rule.start, *((a + b) / 2 for a, b in pairwise(sharing)), rule.end]
            turn = sharing.index(piece.x)
            own = layout.columns_under(rule._replace(start=limits[turn], end=limits[turn + 1]))
            return own if own and len(under) >= 2 * len(sharing) else None
    return None
