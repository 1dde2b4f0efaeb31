"""Draws lists, menus, trees and tables. Each returns its bottom."""

from dataclasses import replace

from corpus.content.words import fill
from foveal.imaging.colour import Colour, colour_distance
from foveal.schema.base import Box
from training.state_model import parts
from training.state_model.canvas import UNSURE, Canvas, Pen
from training.state_model.theme import AMBER, GREEN, RED, Theme, mix, vivid

_ENTRIES = (
    parts.NAMES,
    parts.NAMES,
    parts.NAMES,
    ("@{option}", "@{action}"),
    ("@{file}", "@{folder}"),
    ("@{snake}",),
    ("@{name}",),
)


def entries(canvas: Canvas, theme: Theme, area: Box, most: int = 8) -> float:
    """Draw a list whose current entry, if it has one, has a fill, a bar or an accent."""
    dice, names = canvas.dice, canvas.dice.choice(_ENTRIES)
    lines = dice.choice((0, 0, 0, 0, 1, 1, 2))
    pitch = dice.choice((dice.uniform(1.25, 1.9), dice.uniform(1.7, 3.3))) + 1.4 * lines
    count = min(dice.integer(2, most), int(area.height / pitch))
    chosen = dice.choice(
        (
            0,
            dice.integer(0, max(count - 1, 0)),
            dice.integer(0, max(count - 1, 0)),
            dice.integer(0, max(count - 1, 0)),
            -1,
        )
    )
    inset, radius = dice.choice(
        ((0, 0), (0, 0), (dice.uniform(0.3, 1), dice.choice((0.3, 0.5, 2))))
    )
    margin, icon = inset + dice.uniform(0.3, 1.6), dice.choice((0, dice.uniform(1.4, 2.6)))
    is_tree, is_ruled, is_striped = (
        dice.chance(0.25),
        dice.chance(0.25),
        count > 4 and dice.chance(0.1),
    )
    has_sections, trailer = (
        dice.chance(0.25),
        dice.choice((None, None, None, "icon", "badge", "text")),
    )
    plain = Pen(
        dice.choice((theme.ink, theme.ink, theme.ink, theme.muted, theme.accent)),
        mono=dice.chance(0.08),
    )
    section = Pen(
        dice.choice((theme.muted, theme.faded, theme.accent, theme.ink)),
        dice.choice((400, 700)),
        dice.uniform(0.75, 1),
    )
    section_fill, is_upper = dice.choice((None, None, theme.shade(0.07))), dice.chance(0.5)
    small = Pen(theme.shade(dice.uniform(0.42, 0.75)), size=dice.uniform(0.8, 1))
    y, depth = area.y1, 0
    if dice.chance(0.2):
        # The rows lie on a card, so that the last one differs from what is under it.
        theme = theme.on(theme.shade(dice.uniform(0.03, 0.12)))
        canvas.rectangle(area._replace(y2=y + count * pitch), theme.paper)
    for index in range(count):
        if has_sections and (index == 0 or dice.chance(0.25)):
            band = Box(area.x1, y + 0.4, area.x2, y + 2.3)
            if section_fill:
                canvas.rectangle(band, section_fill)
            text = fill(dice, "@{NOUN}S" if is_upper else "@{title}")
            canvas.text(area.x1 + margin, band.centre[1], text, section)
            y = band.y2
        row = Box(area.x1 + inset, y, area.x2 - inset, y + pitch)
        if row.y2 > area.y2:
            break
        if is_striped and index % 2:
            canvas.rectangle(row, theme.shade(0.05))
        own, pen, state = theme, plain, None
        if index == chosen:
            own, pen = _highlight(canvas, theme, row, plain, radius, count > 2 and not is_striped)
            state = "selected"
        elif index and count > 2 and not lines and dice.chance(0.07):
            pen, state = (
                replace(plain, colour=mix(theme.paper, plain.colour, theme.fading)),
                "disabled",
            )
        elif dice.chance(0.02):
            pen = replace(plain, colour=dice.choice((RED, RED, GREEN, AMBER)))
        x, middle = area.x1 + margin + depth, row.centre[1] - 0.7 * lines
        if icon:
            canvas.icon(x, middle, pen.colour if state or not is_tree else vivid(dice), state=state)
        room = int((row.x2 - x - icon) * 1.7)
        end = canvas.text(x + icon, middle, fill(dice, *names)[:room], pen, state)
        for line in range(lines):
            text = fill(dice, "@{sentence}", "@{path}", "@{option}", "@{ago}")[:room]
            ink = (
                small.colour
                if own.ink == theme.ink and own.paper != theme.accent
                else own.shade(0.8)
            )
            canvas.text(
                x + icon,
                middle + 1.4 * (line + 1),
                text,
                replace(small, colour=ink),
                UNSURE if state and own is theme else state,
            )
        if trailer == "icon":
            canvas.icon(row.x2 - 1.6, middle, own.muted, 0.9, state)
        elif trailer == "badge" and end < row.x2 - 4 and dice.chance(0.4):
            parts.badge(
                canvas,
                own,
                row.x2 - 3.3,
                middle,
                fill(dice, "@{small}", "New"),
                True,
                state and UNSURE,
            )
        elif trailer == "text" and end < row.x2 - 6:
            canvas.text(
                row.x2 - 5,
                middle,
                fill(dice, "Ctrl+@{digit}", "@{clock}", "@{size}"),
                Pen(own.muted),
                state and UNSURE,
            )
        if is_ruled:
            canvas.rule(row.x1, row.y2, row.x2, row.y2, theme.shade(0.12))
        y, depth = row.y2, is_tree * max(depth + dice.choice((-1.2, 0, 0, 1.2)), 0)
    return y


def _highlight(
    canvas: Canvas, theme: Theme, row: Box, plain: Pen, radius: float, may_be_bare: bool
) -> tuple[Theme, Pen]:
    """Draw what is behind the current entry, and return its theme and its pen."""
    dice = canvas.dice
    is_bare = may_be_bare and colour_distance(plain.colour, theme.accent) > 70 and dice.chance(0.16)
    own = theme if is_bare else theme.on(theme.highlight(dice))
    canvas.rectangle(
        row, own.paper, theme.tint(0.7) if not is_bare and dice.chance(0.08) else None, radius
    )
    if dice.chance(0.5 if is_bare else 0.2):
        x = dice.choice((row.x1, row.x1, row.x1, row.x2 - 0.22))
        canvas.rectangle(row._replace(x1=x, x2=x + 0.22), theme.accent)
    ink = own.accent if is_bare else dice.choice((own.accent, own.ink, own.ink, own.brightest))
    return own, replace(plain, colour=ink, weight=dice.choice((400, 400, 500, 700)))


def table(canvas: Canvas, theme: Theme, area: Box) -> float:
    dice, is_mono = canvas.dice, canvas.dice.chance(0.22)
    pitch = (
        dice.uniform(1.15, 1.4)
        if is_mono
        else dice.choice((dice.uniform(1.35, 2), dice.uniform(1.8, 3.4)))
    )
    count, step = min(dice.integer(2, 9), int(area.height / pitch)), dice.uniform(5, 14)
    kinds = [
        dice.choice(parts.VALUES)
        for _ in range(min(max(int(area.width / step), 1), dice.integer(2, 7)))
    ]
    looks = [
        dice.choice((*["plain"] * 6, "muted", "link", "bold", "badge", "signal", "heat", "bar"))
        for _ in kinds
    ]
    step, is_right = (
        min(area.width / len(kinds), 1.5 * step),
        [index > 0 and dice.chance(0.4) for index in range(len(kinds))],
    )
    stripe = theme.shade(dice.uniform(0.02, 0.09)) if dice.chance(0.3) else None
    line, has_grid = (
        theme.shade(dice.uniform(0.08, 0.3)) if dice.chance(0.6) and not is_mono else None,
        dice.chance(0.3),
    )
    chosen = (
        dice.choice((1, dice.integer(1, max(count - 1, 1))))
        if count > 3 and dice.chance(0.55)
        else -1
    )
    head = dice.choice((theme.paper, theme.shade(0.04), theme.highlight(dice)))
    is_sortable = dice.chance(0.3)
    has_total, is_solid, is_upper = dice.chance(0.1), dice.chance(0.5), dice.chance(0.4)
    for index in range(count):
        row = Box(area.x1, area.y1 + index * pitch, area.x2, area.y1 + (index + 1) * pitch)
        is_heading = index == 0 or (has_total and index == count - 1 != chosen)
        face, state = head if is_heading else stripe if stripe and index % 2 else theme.paper, None
        if index == chosen:
            face, state = (
                dice.choice(
                    (
                        dice.choice((theme.accent, theme.accent, GREEN)),
                        theme.tint(dice.uniform(0.1, 0.6)),
                        theme.shade(0.18),
                        vivid(dice, dice.uniform(0.28, 0.7), True),
                    )
                ),
                "selected",
            )
        elif not is_heading and dice.chance(0.03):
            face = mix(theme.paper, dice.choice((RED, GREEN, AMBER)), dice.uniform(0.1, 0.25))
        own = theme.on(face)
        canvas.rectangle(row, face)
        for column, (kind, look) in enumerate(zip(kinds, looks, strict=True)):
            cell = row._replace(x1=row.x1 + column * step, x2=row.x1 + (column + 1) * step)
            if index == 0:
                ink = own.accent if is_sortable else own.muted if is_upper else own.ink
                pen = Pen(ink, 700 if is_solid else 400, mono=is_mono)
                text = fill(dice, "@{NOUN}" if is_upper else "@{Noun}")
                if is_sortable and column == 0 and has_grid:
                    continue
            elif look == "badge" and not is_mono:
                parts.badge(
                    canvas,
                    own,
                    cell.x1 + 0.6,
                    cell.centre[1],
                    fill(dice, "@{Adjective}"),
                    is_solid,
                    state and UNSURE,
                )
                continue
            else:
                pen = Pen(
                    _cell_ink(canvas, own, cell, look if not state else "plain"),
                    700 if look == "bold" or is_heading else 400,
                    mono=is_mono,
                )
                text = fill(dice, kind)[: int(step * 1.5)]
            x = cell.x2 - 0.6 - canvas.width(text, pen) if is_right[column] else cell.x1 + 0.6
            canvas.text(x, cell.centre[1], text, pen, state)
            if line and has_grid:
                canvas.rule(cell.x1, cell.y1, cell.x1, cell.y2, line)
        if line:
            canvas.rule(row.x1, row.y1, row.x2, row.y1, line)
    return area.y1 + count * pitch


def _cell_ink(canvas: Canvas, theme: Theme, cell: Box, look: str) -> Colour:
    """Draw what is behind a cell's text, and return the colour of that."""
    dice = canvas.dice
    signal = dice.choice((RED, GREEN, AMBER, theme.ink, theme.ink))
    if look == "heat" and signal != theme.ink:
        canvas.rectangle(cell, mix(theme.paper, signal, 0.3))
    elif look == "bar":
        canvas.rectangle(
            Box(cell.x1, cell.y1 + 0.1, cell.x1 + dice.uniform(0.1, 1) * cell.width, cell.y2 - 0.1),
            theme.tint(0.3),
        )
    return {"muted": theme.shade(0.5), "link": theme.accent, "signal": signal}.get(look, theme.ink)
