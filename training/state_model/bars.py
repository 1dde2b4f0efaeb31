"""Draws bars in which one label stands out without being selected. Each returns its bottom."""

from corpus.content.words import fill
from foveal.schema.base import Box
from training.state_model import parts
from training.state_model.canvas import UNSURE, Canvas, Pen
from training.state_model.theme import Theme, legible_on, mix, vivid


def buttons(canvas: Canvas, theme: Theme, area: Box) -> float:
    dice, shape = canvas.dice, parts.button_shape(canvas)
    count, look = (
        dice.choice((1, 2, 2, 3, 3, 4, 5)),
        dice.choice(("outlined", "outlined", "grey", "accented", "solid")),
    )
    primary, gap = dice.choice((0, count - 1, count - 1, -1)), dice.uniform(0.3, 1.4)
    x, y = (
        area.x1 + dice.choice((0.5, max(area.width - 9 * count, 0.5))),
        area.y1 + shape[1] / 2 + 0.4,
    )
    disabled_share = dice.choice((0.15, 0.15, 0.7))
    for index in range(count):
        if x > area.x2 - 6:
            break
        if index != primary and dice.chance(0.08):
            x = (
                canvas.text(
                    x + 0.6, y, fill(dice, "@{Verb}"), Pen(dice.choice((theme.ink, theme.accent)))
                )
                + 0.6
                + gap
            )
        else:
            own = "solid" if index == primary else look
            x = parts.button(canvas, theme, x, y, own, shape, dice.chance(disabled_share)) + gap
    return y + shape[1] / 2 + 0.4


def action(canvas: Canvas, theme: Theme, area: Box) -> float:
    """Draw a lone link, or a button as wide as its form."""
    dice, text = canvas.dice, fill(canvas.dice, "@{action}", "@{Verb}", "@{option}")
    x, bottom = area.x1 + dice.uniform(0.5, 3), area.y1 + dice.uniform(2.2, 3.8)
    box = Box(x, area.y1 + 0.3, min(x + dice.uniform(14, 40), area.x2 - 0.5), bottom - 0.3)
    if dice.chance(0.5):
        face = dice.choice((theme.accent, theme.ink, theme.shade(0.12), vivid(dice)))
        canvas.rectangle(box, face, None, dice.choice((0.2, 0.5, 2)))
        canvas.centred(box, text, Pen(theme.on(face).ink, dice.choice((400, 500))))
        return bottom
    if dice.chance(0.6):
        canvas.icon(x, box.centre[1], theme.accent)
        x += 1.5
    canvas.text(x, box.centre[1], text, Pen(theme.accent))
    return bottom


def toolbar(canvas: Canvas, page: Theme, area: Box) -> float:
    """Draw a mix of titles, links, badges, fields and icons, as a header or a status bar has."""
    dice, theme = canvas.dice, page.pane(canvas.dice)
    bar = area._replace(y2=area.y1 + dice.uniform(1.6, 3.8))
    canvas.rectangle(bar, theme.paper)
    x, y = bar.x1 + dice.uniform(0.3, 1.5), bar.centre[1]
    for _ in range(dice.integer(1, 7)):
        if x > bar.x2 - 6:
            break
        kind = dice.choice(
            ("title", "text", "text", "muted", "link", "badge", "field", "icon", "tick")
        )
        if kind == "badge":
            x = parts.badge(
                canvas,
                theme,
                x,
                y,
                fill(dice, "@{adjective}", "@{Noun}", "@{small}"),
                dice.chance(0.5),
            )
        elif kind == "field":
            half = min(bar.height / 2 - 0.15, 1.1)
            x = parts.field(
                canvas,
                theme.on(page.paper),
                Box(x, y - half, x + dice.uniform(7, 20), y + half),
                page.paper,
            )
        elif kind == "icon":
            canvas.icon(x, y, theme.muted)
            x += 1.1
        else:
            x = parts.tick(canvas, theme, x, y, 0.1, False) + 0.4 if kind == "tick" else x
            pens = {
                "title": Pen(theme.ink, 700, dice.uniform(1, 1.4)),
                "muted": Pen(theme.muted),
                "link": Pen(theme.accent),
            }
            text = fill(
                dice,
                *(
                    parts.NAMES
                    if kind in ("title", "tick")
                    else (*parts.VALUES, "@{option}", "@{Noun}: @{count}")
                ),
            )
            x = canvas.text(x, y, text, pens.get(kind, Pen(theme.ink)))
        x += dice.choice((dice.uniform(0.4, 1.5), dice.uniform(0.5, 2.5), dice.uniform(1, 12)))
    return bar.y2


def breadcrumbs(canvas: Canvas, theme: Theme, area: Box) -> float:
    dice, x, y = canvas.dice, area.x1 + 1, area.y1 + 1.1
    count, sign, gap = dice.integer(2, 5), dice.choice("/>›"), dice.uniform(0.3, 0.9)
    trail = Pen(dice.choice((theme.muted, theme.accent)))
    for _ in range(count - 1):
        x = canvas.text(x, y, fill(dice, *parts.NAMES), trail) + gap
        x = canvas.text(x, y, sign, Pen(theme.muted)) + gap
        if dice.chance(0.6):
            canvas.spans.pop()
    canvas.text(x, y, fill(dice, *parts.NAMES), Pen(theme.ink, dice.choice((400, 700))))
    return y + 1.1


def pagination(canvas: Canvas, theme: Theme, area: Box) -> float:
    dice, x, y = canvas.dice, area.x1 + 1, area.y1 + 1.5
    count, edge, gap = (
        dice.integer(3, 7),
        dice.choice((None, theme.shade(0.2))),
        dice.choice((0, 0.4)),
    )
    chosen, face = dice.choice((1, dice.integer(1, count))), theme.highlight(dice)
    labels = [str(number) for number in range(1, count + 1)]
    ends = dice.integer(0, 2)
    before, after = ["Previous", "First"][:ends], ["Next", "Last"][:ends]
    for label in [*reversed(before), *labels, *after]:
        cell = Box(x, y - 1.1, x + canvas.width(label, Pen(theme.ink)) + 1.6, y + 1.1)
        is_open = label == str(chosen)
        canvas.rectangle(cell, face if is_open else theme.paper, edge, gap)
        if (label in before and chosen == 1) or (label in after and chosen == count):
            canvas.centred(cell, label, Pen(theme.faded), "disabled")
        else:
            canvas.centred(
                cell,
                label,
                Pen(theme.on(face).ink if is_open else theme.ink),
                "selected" if is_open else None,
            )
        x = cell.x2 + gap
    return y + 1.5


def chips(canvas: Canvas, theme: Theme, area: Box) -> float:
    """Draw tags, a prompt's segments or a terminal program's keys: all filled, and none chosen."""
    dice, x, y = canvas.dice, area.x1 + 0.5, area.y1 + 1.1
    is_mono, is_alike = dice.chance(0.5), dice.chance(0.5)
    padding, half = (dice.choice((0, 0.6)), 0.62) if is_mono else (0.7, dice.uniform(0.7, 1))
    face, gap = (
        dice.choice((theme.accent, theme.tint(0.15), theme.shade(0.2))),
        dice.choice((0.6, 0.6, 0)),
    )
    for _ in range(dice.integer(2, 7)):
        own = face if is_alike or dice.chance(0.4) else vivid(dice)
        is_faded = is_alike and gap > 0 and dice.chance(0.1)
        pen = Pen(mix(own, legible_on(own), theme.fading if is_faded else 1), mono=is_mono)
        text = (
            fill(dice, "@{action}", "@{Noun}: @{small}")
            if is_alike
            else fill(dice, "@{snake}", "@{branch}", "@{Noun}")
        )
        cell = Box(x, y - half, x + canvas.width(text, pen) + 2 * padding, y + half)
        canvas.rectangle(cell, own, None, 0 if is_mono else 1)
        canvas.centred(cell, text, pen, "disabled" if is_faded else None)
        x = cell.x2 + max(gap, 0.6 - padding)
    return y + 1.1


def heading(canvas: Canvas, theme: Theme, area: Box) -> float:
    dice, x = canvas.dice, area.x1 + canvas.dice.uniform(0.3, 1.2)
    size = dice.uniform(0.85, 1.8)
    band = area._replace(y2=area.y1 + size + dice.uniform(0.5, 1.5))
    if dice.chance(0.35):
        theme = theme.on(theme.highlight(dice))
        canvas.rectangle(band, theme.paper)
    pen = Pen(
        dice.choice((theme.ink, theme.ink, theme.accent, theme.muted)),
        dice.choice((400, 500, 700)),
        size,
    )
    text = fill(dice, "@{title}", "@{option}", "@{NOUN}")
    is_ruled = dice.chance(0.3)
    end = canvas.text(x, band.centre[1], text, pen, UNSURE if is_ruled and size < 1.1 else None)
    if is_ruled:
        canvas.rule(x, band.y2, dice.choice((area.x2, area.x2, end)), band.y2, theme.shade(0.25))
    if end < area.x2 - 10 and dice.chance(0.4):
        aside = Pen(dice.choice((theme.muted, theme.accent, theme.faded)), size=0.9)
        canvas.text(
            dice.choice((end + 1, area.x2 - 9)),
            band.centre[1],
            fill(dice, "@{ago}", "@{action}", "@{small} @{noun}s"),
            aside,
        )
    return band.y2
