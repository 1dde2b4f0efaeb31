"""Draws a bar of tabs, in the many ways that programs show which is open."""

from dataclasses import dataclass, replace

from corpus.content.words import fill
from foveal.imaging.colour import Colour, colour_distance
from foveal.schema.base import Box
from training.state_model import parts
from training.state_model.canvas import UNSURE, Canvas, Pen
from training.state_model.theme import BLACK, WHITE, Theme, is_dark, mix

_LOOKS = (
    *["underline"] * 7, *["block"] * 5, *["folder"] * 5, *["ink"] * 3, *["icons"] * 3,
    *["pill", "overline", "segmented"] * 2, "chips", "link", *["none"] * 3,
)  # fmt: skip


@dataclass
class _Style:
    look: str
    plain: Pen
    open: Pen
    fill: Colour | None
    """Of the open tab."""
    rest: Colour | None
    """The fill of the others."""
    edge: Colour | None


def tab_bar(canvas: Canvas, page: Theme, area: Box) -> float:
    """Draw the bar at the top of the area, and return its bottom."""
    dice, look = canvas.dice, canvas.dice.choice(_LOOKS)
    theme = page.pane(dice) if dice.chance(0.55) else page
    height = (
        dice.uniform(3.4, 4.6)
        if look == "icons"
        else dice.choice((dice.uniform(1.5, 2.4), dice.uniform(2, 3.9)))
    )
    bar, style = area._replace(y2=area.y1 + height), _style(canvas, page, theme, look)
    canvas.rectangle(bar, theme.paper)
    if dice.chance(0.2):
        canvas.rule(bar.x1, bar.y1, bar.x2, bar.y1, theme.shade(dice.uniform(0.1, 0.4)))
    if look == "folder" or dice.chance(0.5):
        canvas.rule(bar.x1, bar.y2 - 0.05, bar.x2, bar.y2 - 0.05, style.edge or theme.shade(0.15))
    x, y = bar.x1 + dice.uniform(0, 1.5), bar.centre[1]
    if look != "icons" and dice.chance(0.25):
        if dice.chance(0.5):
            canvas.icon(x, y, theme.ink)
            x += 1
        brand = Pen(
            dice.choice((theme.accent, theme.brightest)),
            700,
            dice.choice((1, dice.uniform(1, 1.5))),
        )
        x = canvas.text(x + 0.5, y, fill(dice, "@{brand}", "@{Noun}:"), brand) + dice.choice(
            (dice.uniform(0.8, 4), dice.uniform(2, 10))
        )
    elif look != "icons" and dice.chance(0.25):
        for _ in range(dice.integer(1, 3)):
            canvas.icon(x, y, dice.choice((theme.muted, theme.muted, theme.accent)), 1.25)
            x += 2
    names = dice.choice(
        (
            parts.NAMES,
            parts.NAMES,
            parts.NAMES,
            ("@{NOUN}",),
            ("@{file}",),
            ("@{month}",),
            ("@{Noun} (@{small})", "@{Noun}"),
        )
    )
    labels = [
        fill(dice, *names)
        for _ in range(dice.choice((1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8)))
    ]
    icon = 1.5 * (look != "icons" and dice.chance(0.3))
    after = 1.5 * (look in ("block", "overline", "folder", "underline") and dice.chance(0.25))
    padding, gap = (
        dice.choice((dice.uniform(0.4, 1), dice.uniform(0.6, 2.2))),
        dice.uniform(0.4, 1) if look == "chips" else dice.choice((0, 0, 0.15)),
    )
    widths = [canvas.width(label, style.open) + 2 * padding + icon + after for label in labels]
    while len(widths) > 1 and x + sum(widths) + gap * len(widths) > bar.x2:
        widths.pop()
    if look == "icons" or dice.chance(0.15):
        widths = [max(min((bar.x2 - x) / len(widths) - gap, 13), *widths)] * len(widths)
    chosen = (
        -1
        if look == "none"
        else dice.choice((0, dice.integer(0, len(widths) - 1), dice.integer(0, len(widths) - 1)))
    )
    faded = dice.integer(0, len(widths) - 1) if len(widths) > 2 and dice.chance(0.1) else -1
    is_told = (
        len(widths) > 2
        or look in ("underline", "overline")
        or (len(widths) == 2 and look not in ("ink", "chips", "link"))
    )
    inset = (
        max((height - dice.uniform(1.6, 2.5)) / 2, 0.1)
        if look in ("pill", "segmented", "chips")
        else 0
    )
    for index, (label, width) in enumerate(zip(labels, widths, strict=False)):
        cell, is_open = Box(x, bar.y1 + inset, x + width, bar.y2 - inset), index == chosen
        pen, state = (
            (style.open, "selected" if is_told else UNSURE) if is_open else (style.plain, None)
        )
        if index == faded and not is_open:
            pen, state = replace(pen, colour=mix(theme.paper, pen.colour, theme.fading)), "disabled"
        left = cell.centre[0] - (canvas.width(label, pen) + after - icon) / 2
        words = Box(left, y - 0.5, left + canvas.width(label, pen), y + 0.5)
        _draw_cell(canvas, theme, style, cell, words if is_open else None)
        if icon:
            canvas.icon(left - icon, y, pen.colour, state=state)
        if look == "icons":
            canvas.icon(cell.centre[0] - 0.9, y - 0.65, pen.colour, 1.8)
        canvas.text(left, y + 0.95 * (look == "icons"), label, pen, state)
        if after and (is_open or dice.chance(0.5)):
            canvas.icon(words.x2 + 0.5, y, theme.muted, 0.9, state)
        x += width + gap
    if look != "icons" and x < bar.x2 - 6 and dice.chance(0.25):
        canvas.icon(dice.choice((x + 0.6, bar.x2 - 2)), y, theme.muted)
    elif look != "icons" and x < bar.x2 - 12 and height > 2.3 and dice.chance(0.35):
        x = dice.choice((x + 1, bar.x2 - 11))
        parts.button(canvas, theme, x, y, dice.choice(("solid", "outlined")), (0.9, 2, 0.3))
    if look == "icons" and dice.chance(0.5):
        # A phone's home indicator.
        middle, half = bar.centre[0], dice.uniform(3, 6)
        canvas.rectangle(Box(middle - half, bar.y2 + 0.3, middle + half, bar.y2 + 0.6), page.ink)
        return bar.y2 + 1
    return bar.y2


def _style(canvas: Canvas, page: Theme, theme: Theme, look: str) -> _Style:
    dice = canvas.dice
    is_bare = look in ("ink", "icons", "link")
    plain = Pen(
        theme.muted if dice.chance(0.5) else theme.ink,
        dice.choice((400, 400, 500)),
        dice.uniform(0.8, 1.1),
        dice.chance(0.06),
    )
    if not is_bare and dice.chance(0.1):
        plain = replace(plain, colour=theme.accent)
    ink = dice.choice((theme.accent, theme.brightest, theme.ink, plain.colour))
    weight = dice.choice((plain.weight, plain.weight, 700))
    if is_bare and colour_distance(ink, plain.colour) < 60:
        plain, ink = (
            replace(plain, colour=theme.shade(0.58)),
            dice.choice((theme.accent, theme.brightest)),
        )
    face, rest, edge = (
        None,
        None,
        theme.shade(dice.uniform(0.12, 0.5)) if dice.chance(0.3) else None,
    )
    if look in ("block", "pill", "segmented", "chips", "overline") or (
        look == "underline" and dice.chance(0.25)
    ):
        is_page = colour_distance(page.paper, theme.paper) > 6 and dice.chance(0.5)
        face = page.paper if is_page else theme.highlight(dice)
        if is_dark(theme.paper) and dice.chance(0.2):
            face = mix(theme.paper, BLACK, dice.uniform(0.5, 1))
    if look == "folder":
        face, edge = page.paper, theme.shade(dice.uniform(0.13, 0.5))
        shaded = mix(page.shade(dice.uniform(0.05, 0.22)), page.accent, dice.uniform(0, 0.08))
        rest = dice.choice((None, theme.paper, shaded, shaded))
        edge = theme.accent if rest is None and dice.chance(0.3) else edge
        if rest == shaded and colour_distance(rest, plain.colour) < 70:
            plain = replace(plain, colour=page.ink)
    if look in ("segmented", "chips"):
        rest = dice.choice((theme.paper, theme.shade(0.1)))
        edge = theme.shade(0.25) if rest == theme.paper else None
        face = dice.choice(
            (
                theme.accent,
                theme.tint(0.25),
                theme.shade(0.6),
                theme.shade(0.25) if edge else mix(rest, WHITE, 0.25 if is_dark(rest) else 1),
            )
        )
    if face and colour_distance(face, ink) < 110:
        ink = theme.on(face).brightest
    return _Style(look, plain, replace(plain, colour=ink, weight=weight), face, rest, edge)


def _draw_cell(canvas: Canvas, theme: Theme, style: _Style, cell: Box, words: Box | None) -> None:
    """Draw what is behind a label. `words` is the box of the label, if its tab is open."""
    dice, look = canvas.dice, style.look
    face = style.fill if words else style.rest
    if look == "folder":
        tab = cell._replace(y1=cell.y1 + (0.1 if words else 0.25))
        if face:
            edge = theme.accent if words and dice.chance(0.15) else style.edge
            canvas.rectangle(tab, face, edge, dice.uniform(0.1, 0.4))
        if words:
            canvas.rectangle(Box(tab.x1 + 0.1, tab.y2 - 0.25, tab.x2 - 0.1, tab.y2 + 0.12), face)
    elif face:
        edge = style.edge if look in ("segmented", "chips") else None
        canvas.rectangle(
            cell, face, edge, {"pill": dice.choice((0.3, 2)), "chips": 0.5}.get(look, 0)
        )
    if look == "block" and style.edge:
        canvas.rule(cell.x2, cell.y1, cell.x2, cell.y2, style.edge)
    if not words:
        return
    colour, thickness = (
        dice.choice((theme.accent, theme.accent, style.open.colour)),
        dice.uniform(0.07, 0.27),
    )
    colour = theme.brightest if colour == face else colour
    if look == "underline":
        middle, half = words.centre[0], min(dice.uniform(0.7, 1.4), words.width / 2)
        x1, x2 = dice.choice(
            (
                (cell.x1, cell.x2),
                (cell.x1, cell.x2),
                (words.x1, words.x2),
                (middle - half, middle + half),
            )
        )
        y = cell.y2 - dice.choice((0, 0, 0, dice.uniform(0, max(cell.y2 - words.y2 - 0.5, 0))))
        canvas.rectangle(Box(x1, y - thickness, x2, y), colour)
    elif look == "overline":
        canvas.rectangle(cell._replace(y2=cell.y1 + thickness), colour)
    elif look == "link":
        canvas.rule(words.x1, words.y2 + 0.05, words.x2, words.y2 + 0.05, style.open.colour)
    elif look == "icons" and dice.chance(0.35):
        x, y = words.centre
        canvas.rectangle(Box(x - 2.2, y - 1.65, x + 2.2, y + 0.3), theme.tint(0.25), None, 1)
