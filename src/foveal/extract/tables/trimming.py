"""Takes out of a run what lines up with the table but is none of it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from foveal.extract.tables.fragments import Line, Piece, are_aligned, flat
from foveal.extract.tables.layout import Layout

_LONGEST_ICON = 3
_ROUND = tuple("OQCD")
# In ems.
_WRAPPED = 1.6
_WIDEST_PADDING, _TALLEST_BUTTON, _WIDEST_CORNER = 2, 3, 0.6


def trimmed(layout: Layout) -> list[Line]:
    if sheet := _used_part_of_sheet(layout):
        return sheet
    lines = layout.lines[_toolbar_length(layout) :]
    while len(lines) > 2 and _is_title(layout, lines[0], lines[1]):
        del lines[0]
    icons = set(flat(_icon_columns(replace(layout, lines=lines))))
    return [kept for line in lines if (kept := [p for p in line if p not in icons])]


def _icon_columns(layout: Layout) -> list[list[Piece]]:
    """OCR makes letters of the tick boxes and buttons at the ends of rows."""
    found: list[list[Piece]] = []
    for stacks in (layout.stacks, layout.stacks[::-1]):
        for stack in stacks[: len(stacks) - len(found) - 2]:
            if not _are_icons(stack, len(layout.lines)):
                break
            found.append(stack)
    return found


def _are_icons(stack: Sequence[Piece], line_count: int) -> bool:
    texts = [piece.text.replace(" ", "") for piece in stack]
    if (
        any(p.from_pdf or p.monospaced for p in stack)
        or max(map(len, texts), default=0) > _LONGEST_ICON
    ):
        return False
    doubted = sum(piece.confidence != "high" or piece.text in _ROUND for piece in stack)
    numbers = {text for text in texts if text.strip("-.%").isdecimal() or "." in text}
    is_varied = len(set(filter(str.isascii, texts))) > max(0.6 * line_count, 2)
    return 2 * doubted >= len(stack) and len(numbers) < 2 and not is_varied


def _toolbar_length(layout: Layout) -> int:
    """The lines down to the last row of buttons or fields that stands over the table's rules."""
    first_ruled = next((n for n, ruled in enumerate(layout.ruled[:-1]) if len(ruled) > 1), 0)
    return max((n + 1 for n in range(first_ruled) if _is_toolbar(layout, n)), default=0)


def _is_toolbar(layout: Layout, number: int) -> bool:
    """A row or a header may hold boxes too, but it keeps to the columns or lies between walls."""
    line, below = layout.lines[number], flat(layout.lines[number + 1 :])
    if any(gutter.is_walled_at(layout.middles[number]) for gutter in layout.columns.gutters):
        return False
    fills_columns = [layout.places[p][0] for p in line] == list(range(len(layout.columns)))
    in_line = sum(any(are_aligned(piece, other) for other in below) for piece in line)
    # Buttons may line up by chance, but then the header still stands between them and the rules.
    is_over_header = not layout.ruled[number + 1]
    is_astray = not fills_columns and (is_over_header or in_line < len(layout.columns) - 1)
    return is_astray and any(_is_boxed(layout, piece) for piece in line)


def _is_boxed(layout: Layout, piece: Piece) -> bool:
    """Whether the top left corner of a small box lies just outside it."""
    em, rules, corner = layout.em, layout.rules, _WIDEST_CORNER * layout.em
    return any(
        abs(top.start - side.at) < corner and piece.x < top.end < side.at + 0.6 * layout.area.width
        for side in rules.upright_between(piece.box.x1 - _WIDEST_PADDING * em, piece.box.x1)
        if side.covers(piece.y, piece.y) and side.end - side.start < _TALLEST_BUTTON * em
        for top in rules.level_between(side.start - corner, side.start + corner)
    )


def _is_title(layout: Layout, line: Line, following: Line) -> bool:
    first = line[0]
    is_with_icon = len(line) == 2 and len(line[1].text) == 1 and len(following) > 2
    return (
        (len(line) == 1 or is_with_icon)
        and first.box.x1 < following[0].box.x2
        and following[0].y - first.y > _WRAPPED * layout.em
        and not any(gutter.is_walled_at(first.y) for gutter in layout.columns.gutters)
    )


def _used_part_of_sheet(layout: Layout) -> list[Line]:
    """A spreadsheet from its column letters down, without the empty rows and columns at its end."""
    top = next((n for n, line in enumerate(layout.lines) if _are_column_letters(line)), None)
    if top is None or layout.walled_share < 0.5:
        return []
    letters, *rows = layout.lines[top:]
    last = max(layout.places[piece][-1] for piece in letters if piece.text.isalpha())
    rows = [kept for line in rows if (kept := [p for p in line if layout.places[p][0] <= last])]
    while rows and layout.places[rows[-1][-1]][-1] == 0:
        rows.pop()
    if not rows:
        return []
    last = max(layout.places[line[-1]][-1] for line in rows)
    return list(filter(None, [[p for p in letters if layout.places[p][0] <= last], *rows]))


def _are_column_letters(line: Line) -> bool:
    letters = [ord(piece.text.upper()[0]) for piece in line if len(piece.text) == 1]
    return sum(b == a + 1 and b > ord("A") for a, b in pairwise(letters)) >= max(len(line) / 2, 3)
