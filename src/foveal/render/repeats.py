"""Finds the pieces of text that a table, chart or diagram repeats exactly, and in which row."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set

from foveal.geometry import are_level
from foveal.page.model import number_of
from foveal.render import mermaid
from foveal.render.colour_words import HUES
from foveal.render.diagrams import mermaid_lines
from foveal.render.neighbours import box_of
from foveal.render.quoting import quote_field
from foveal.render.transcript import find_words, text_rows, written
from foveal.schema.evidence import Observation

HEADING = -1
"""Stands for the lines that come with any row: a figure's heading, and the head of its table."""
_ROWS_BACK, _ROWS_AHEAD = 2, 24
_NUMBER = re.compile(r"[-−+$€£¥]? ?\d[\d.,:/ -]*[^\d;⟧]{0,6}")
_BORDER, _BRANCH = re.compile("│+|[-=─━]{3,}"), re.compile("[├└╰]")
_USED = "\0"


def in_table(table: Observation, held: Sequence[Observation]) -> dict[str, int]:
    """Return the row of the table's body that repeats each piece, by the piece's id.

    `held` are the pieces in its box, from the top down. A table has no boxes for its rows, so the
    two are aligned by their text, and each word of a cell answers for one piece only.
    """
    if not table.rows:
        return {}
    unused = [_spaced(" ".join(row)) for row in table.rows]
    found, at = {}, 0
    in_cells = {word for row in unused for word in row.split()}
    bare = {piece.id: _without_borders(piece.text, in_cells) for piece in held}
    pieces = [piece for piece in held if _survives(bare[piece.id])]
    for band in _turned_rows(pieces) or _bands(pieces):
        words = [bare[piece.id] for piece in band]
        at = _likeliest_row(words, unused, at)
        # A cell that spans rows is level with a later one than its own.
        rows = range(at, max(at - _ROWS_BACK, 0) - 1, -1)
        for piece, text in sorted(zip(band, words, strict=True), key=lambda one: -len(one[1])):
            row = next((n for n in rows if find_words(text, unused[n]) >= 0), None)
            if row is not None and _can_strike(piece, table.rows[row]):
                unused[row] = _without(text, unused[row])
                found[piece.id] = row - 1
            elif _was_read_again(piece, unused[at]):
                found[piece.id] = at - 1
    return found | {name: HEADING for name, words in bare.items() if not words}


def with_tree_indents(
    table: Observation, held: Sequence[Observation], rows_of: Mapping[str, int]
) -> Observation:
    """Return the table with each cell that is a branch of a tree indented as on the screen."""
    columns = {
        rows_of[piece.id] + 1: piece.place.column + branch.start()
        for piece in held
        if piece.id in rows_of and piece.place and piece.place.column is not None
        if (branch := _BRANCH.search(piece.text))
    }
    rows = [list(row) for row in table.rows or ()]
    leftmost = min(columns.values(), default=0)
    for row, column in columns.items():
        indent = " " * (column - leftmost)
        rows[row] = [indent + cell if _BRANCH.match(cell) else cell for cell in rows[row]]
    return table.model_copy(update={"rows": tuple(map(tuple, rows))}) if columns else table


def with_struck_cells(
    table: Observation, held: Sequence[Observation], rows_of: Mapping[str, int]
) -> Observation:
    """Return the table with `~~` around the struck words of the pieces that it repeats."""
    struck = [one for one in held if one.id in rows_of and written(one) != one.text]
    if not struck:
        return table
    rows = [list(row) for row in table.rows or ()]
    for piece in struck:
        cells = rows[rows_of[piece.id] + 1]
        cells[:] = [written(piece) if cell == piece.text else cell for cell in cells]
    return table.model_copy(update={"rows": tuple(map(tuple, rows))})


def in_labels(labels: Mapping[int, Sequence[str]], held: Sequence[Observation]) -> dict[str, int]:
    """Return the row of a chart or diagram whose `labels` repeat each piece, by the piece's id.

    Such a row cannot say that its words are doubtful or struck, so those pieces stay as text.
    """
    whole: dict[str, list[int]] = {}
    for row, own in labels.items():
        for label in own:
            whole.setdefault(label, []).append(row)
    plain = [one for one in held if one.safe_to_copy and _survives(one.text)]
    plain = [one for one in plain if written(one) == one.text]
    found = {one.id: whole[one.text].pop(0) for one in plain if whole.get(one.text)}
    # A label that wraps is several pieces. A number, though, is never a part of one.
    unused = [(row, label) for label, rows in whole.items() if " " in label for row in rows]
    for piece in (one for one in plain if one.id not in found and any(map(str.isalpha, one.text))):
        for place, (row, label) in enumerate(unused):
            if find_words(piece.text, label) >= 0:
                found[piece.id], unused[place] = row, (row, _without(piece.text, label))
                break
    return found


def chart_labels(chart: Observation, shown: Sequence[int]) -> dict[int, list[str]]:
    """Return the words that are printed in a chart's heading, and in each of the rows `shown`."""
    head, *body = chart.rows or [()]
    axes = (chart.plot.category_axis, chart.plot.value_axis) if chart.plot else ()
    origins = chart.plot.origins[1:] if chart.plot else ()
    labels = {HEADING: [words for words in (chart.text, *axes, *head) if words]}
    for place, row in enumerate(shown):
        sources = origins[row] if row < len(origins) else ()
        cells = zip(body[row], sources, strict=False)
        labels[place] = [cell for cell, origin in cells if cell and origin in ("", "printed")]
        if chart.plot and (unit := chart.plot.unit):
            labels[place] += [cell + unit for cell in labels[place][1:]]
    return labels


def numbers_among(pieces: Sequence[Observation]) -> list[Observation]:
    """Return the pieces that are just a number, a time or a date, with any short unit.

    A number in a chart has the colour of its series, which is no mark worth telling.
    """
    plain = (one for one in pieces if all(mark.mark in HUES for mark in one.marks or ()))
    return [one for one in plain if _NUMBER.fullmatch(one.text)]


def diagram_labels(diagram: Observation) -> dict[int, list[str]]:
    """Return the words of each of a diagram's statements. A node counts in its first only."""
    labels, named = {HEADING: [diagram.text]}, set[str]()
    for row, statement in enumerate(mermaid_lines(diagram)[1]):
        words = [*(node for node in statement.nodes if node not in named), *statement.captions]
        labels[row] = [label for label in words if mermaid.is_verbatim(label)]
        named.update(statement.nodes)
    return labels


def _likeliest_row(words: Sequence[str], unused: Sequence[str], at: int) -> int:
    """Return the row, from `at` on, that holds most of the words and passes over least text."""
    total, scores, passed = sum(map(len, words)), {at: 0.0}, 0
    for row in range(at, min(at + _ROWS_AHEAD, len(unused))):
        if fit := sum(len(one) for one in words if find_words(one, unused[row]) >= 0):
            scores[row] = fit / total / (1 + passed)
        passed += row > at and bool(unused[row])
    return max(scores, key=scores.__getitem__)


def _turned_rows(pieces: Sequence[Observation]) -> list[Sequence[Observation]]:
    """Return the rows of a table that is turned on its page; or none, if they run from the top."""
    rows: list[Sequence[Observation]] = [
        row.pieces for row in text_rows(sorted(pieces, key=number_of))
    ]
    if len(rows) < 2 or len({piece.place and piece.place.block for piece in pieces}) > 1:
        return []
    top = min(box_of(piece).y1 for piece in rows[-1])
    return [] if all(box_of(piece).centre[1] < top for piece in rows[0]) else rows


def _bands(pieces: Sequence[Observation]) -> Iterator[list[Observation]]:
    """Group pieces, which come from the top down, into those that are level."""
    band: list[Observation] = []
    for piece in pieces:
        if band and not are_level(box_of(band[0]), box_of(piece)):
            yield band
            band = []
        band.append(piece)
    yield band


def _without_borders(text: str, in_cells: Set[str]) -> str:
    """Return the words, less the rules and a tree's guides that are typed between the cells."""
    return " ".join(one for one in text.split() if one in in_cells or not _BORDER.fullmatch(one))


def _survives(text: str) -> bool:
    return bool(text.strip()) and quote_field(text) == text


def _was_read_again(piece: Observation, row: str) -> bool:
    """Whether a doubtful piece is in the row, but for spaces and signs or as part of a word."""
    letters, whole = ("".join(filter(str.isalnum, text)) for text in (piece.text, row))
    is_plain = not piece.safe_to_copy and written(piece) == piece.text
    return is_plain and bool(letters) and letters in whole


def _can_strike(piece: Observation, cells: Sequence[str]) -> bool:
    """Whether the piece has no struck words, or it is plain which cell they stand in."""
    return written(piece) == piece.text or cells.count(piece.text) == 1


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _without(words: str, text: str) -> str:
    start = find_words(words, text)
    return text[:start] + _USED + text[start + len(words) :]
