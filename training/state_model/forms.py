"""Draws forms, cards and figures. Each returns its bottom."""

from corpus.content.words import fill
from foveal.geometry import grown
from foveal.schema.base import Box
from training.state_model import parts
from training.state_model.canvas import UNSURE, Canvas, Pen
from training.state_model.theme import RED, WHITE, Theme, is_dark, mix, vivid


def fields(canvas: Canvas, theme: Theme, area: Box) -> float:
    dice, x, y = canvas.dice, area.x1 + canvas.dice.uniform(0.5, 1.5), area.y1
    is_beside, height = area.width > 20 and dice.chance(0.5), dice.uniform(1.6, 2.8)
    face = dice.choice(
        (
            theme.paper,
            theme.shade(0.07),
            mix(theme.paper, WHITE, 0.1 if is_dark(theme.paper) else 1),
        )
    )
    right, label = (
        min(area.x2 - 1, x + dice.uniform(18, 45)),
        Pen(dice.choice((theme.ink, theme.muted)), dice.choice((400, 400, 700))),
    )
    colon, gap = dice.choice(("", ":")), dice.uniform(0.3, 1.3)
    for _ in range(dice.integer(1, 5)):
        if y + height + 2 > area.y2:
            break
        is_disabled = dice.chance(0.05)
        pen, state = (Pen(theme.faded), "disabled") if is_disabled else (label, None)
        canvas.text(
            x,
            y + (height / 2 if is_beside else 0.8),
            fill(dice, "@{Noun}", "@{title}") + colon,
            pen,
            state,
        )
        box = (
            Box(x + 10, y, right, y + height)
            if is_beside
            else Box(x, y + 1.7, right, y + 1.7 + height)
        )
        parts.field(canvas, theme, box, face, is_disabled)
        y = box.y2 + gap
        if dice.chance(0.2):
            hint = Pen(dice.choice((theme.shade(dice.uniform(0.4, 0.7)), RED)), size=0.85)
            canvas.text(box.x1, box.y2 + 0.8, fill(dice, "@{sentence}", "@{option}"), hint)
            y += 1.3
    return y


def options(canvas: Canvas, theme: Theme, area: Box) -> float:
    """Draw checkboxes, radio buttons or switches, some with a line that explains them."""
    dice, x, y = canvas.dice, area.x1 + canvas.dice.uniform(0.5, 2), area.y1
    pitch, radius, is_switch = dice.uniform(1.5, 3.2), dice.choice((0, 0.2, 1)), dice.chance(0.3)
    gap, explained = dice.uniform(0.35, 1), dice.choice((0, 0, 0.6, 1))
    note = Pen(theme.shade(dice.uniform(0.45, 1)), size=dice.uniform(0.85, 1))
    has_icons = dice.chance(0.5)
    for _ in range(dice.integer(2, 6)):
        if y + pitch > area.y2:
            break
        is_disabled, middle = dice.chance(0.17), y + pitch / 2
        ink = theme.faded if is_disabled else theme.ink
        if is_switch:
            left = x + 2.2 * has_icons
            if has_icons:
                canvas.icon(x, middle, ink)
            track = Box(area.x2 - 3.5, middle - 0.65, area.x2 - 1, middle + 0.65)
            colour = dice.choice((theme.accent, theme.shade(0.3)))
            canvas.rectangle(track, mix(theme.paper, colour, 0.4 if is_disabled else 1), None, 1)
        else:
            left = parts.tick(canvas, theme, x, middle, radius, is_disabled) + gap
        text = fill(
            dice, "@{option}", "@{option}", "@{title}", "@{option} when the @{noun} is @{adjective}"
        )
        canvas.text(left, middle, text, Pen(ink), "disabled" if is_disabled else None)
        y += pitch
        if dice.chance(explained):
            is_faded = is_disabled and dice.chance(0.6)
            for line in range(1, dice.choice((2, 2, 3, 4))):
                text = fill(dice, "@{sentence}", "@{sentence}", "@{Adjective}")
                canvas.text(
                    left,
                    middle + 1.4 * line,
                    text,
                    Pen(ink) if is_faded else note,
                    UNSURE if is_faded else None,
                )
                y += 1.4
    return y


def facts(canvas: Canvas, theme: Theme, area: Box) -> float:
    """Draw names with their values, of which some are links."""
    dice, pitch, y = canvas.dice, canvas.dice.uniform(1.3, 2.4), area.y1
    name, step = (
        Pen(
            dice.choice((theme.ink, theme.shade(dice.uniform(0.42, 0.7)))), dice.choice((400, 700))
        ),
        dice.uniform(7, 13),
    )
    for _ in range(min(dice.integer(2, 6), int(area.height / pitch))):
        canvas.text(area.x1 + 1, y + pitch / 2, fill(dice, "@{Noun}", "@{Noun}:", "@{title}"), name)
        colour = dice.choice((*[theme.ink] * 4, theme.accent, vivid(dice)))
        canvas.text(area.x1 + 1 + step, y + pitch / 2, fill(dice, *parts.VALUES), Pen(colour))
        y += pitch
    return y


def cards(canvas: Canvas, theme: Theme, area: Box) -> float:
    """Draw tiles side by side: figures with captions, or the nodes of a diagram."""
    dice = canvas.dice
    count, height = max(min(dice.integer(1, 5), int(area.width / 9)), 1), dice.uniform(4.5, 8)
    step, is_motley, is_node = area.width / count, dice.chance(0.3), dice.chance(0.4)
    face, edge = (
        theme.shade(dice.uniform(0, 0.08)),
        dice.choice((None, theme.shade(0.2), theme.ink)),
    )
    caption, is_centred = Pen(theme.shade(dice.uniform(0.45, 1)), size=0.9), dice.chance(0.4)
    for index in range(count):
        box = grown(
            Box(area.x1 + index * step, area.y1, area.x1 + (index + 1) * step, area.y1 + height),
            -0.5,
        )
        own = theme.on(
            mix(theme.paper, vivid(dice), dice.choice((0.2, 0.3, 1))) if is_motley else face
        )
        if is_node:
            y = box.centre[1] + dice.choice((0, 0, dice.uniform(-1, 1)))
            box = Box(
                box.x1,
                y - dice.uniform(1, 1.8),
                box.x1 + min(step - 2, dice.uniform(8, 12)),
                y + 1.3,
            )
            canvas.rule(box.x2, y, box.x1 + step, y, theme.ink)
            canvas.rectangle(box, own.paper, own.muted, dice.choice((0, 0.5)))
            canvas.centred(box, fill(dice, *parts.NAMES), Pen(own.ink))
            continue
        canvas.rectangle(box, own.paper, edge, 0.4)
        figure = Pen(dice.choice((own.ink, own.ink, vivid(dice))), 700, dice.uniform(1.2, 2))
        rows = (
            (fill(dice, *parts.NAMES), Pen(own.ink) if is_motley else caption),
            (fill(dice, *parts.VALUES[3:7]), figure),
        )
        for (text, pen), y in zip(rows, (box.y1 + 1, box.y1 + 2.7), strict=True):
            canvas.text(
                box.centre[0] - canvas.width(text, pen) / 2 if is_centred else box.x1 + 0.8,
                y,
                text,
                pen,
            )
        if dice.chance(0.3):
            canvas.rectangle(
                Box(box.x1 + 0.8, box.y2 - 0.4, box.x1 + dice.uniform(2, box.width), box.y2 - 0.15),
                vivid(dice),
            )
    return area.y1 + height


def legend(canvas: Canvas, theme: Theme, area: Box) -> float:
    """Draw a chart's series as a small table, whose headings are links."""
    dice, pitch, step = canvas.dice, canvas.dice.uniform(1.4, 2.2), canvas.dice.uniform(4.5, 7)
    count, stripe = dice.integer(2, 5), theme.shade(dice.uniform(0, 0.08))
    head = Pen(dice.choice((theme.accent, theme.accent, theme.muted)), dice.choice((400, 700)))
    right = min(area.x2 - dice.uniform(0.3, 1.5), area.x1 + 40)
    for row in range(count):
        band = Box(area.x1 + 0.5, area.y1 + row * pitch, right, area.y1 + (row + 1) * pitch)
        y, pen = band.centre[1], Pen(theme.ink) if row else head
        if row % 2:
            canvas.rectangle(band, stripe)
        if row:
            canvas.rectangle(Box(band.x1 + 0.3, y - 0.15, band.x1 + 1.4, y + 0.15), vivid(dice))
            canvas.text(band.x1 + 2, y, fill(dice, *parts.NAMES), pen)
        for column in range(min(int((band.width - 10) / step), 4)):
            text = fill(dice, "@{size}" if row else "@{noun}")[: 8 if row else 5]
            canvas.text(right - 0.6 - column * step - canvas.width(text, pen), y, text, pen)
    return area.y1 + count * pitch


def chart(canvas: Canvas, theme: Theme, area: Box) -> float:
    dice = canvas.dice
    plot = Box(area.x1 + 4.5, area.y1 + 1, area.x2 - 1, area.y1 + dice.uniform(5, 11))
    pen, count = (
        Pen(theme.shade(dice.uniform(0.35, 0.9)), size=0.85),
        max(int(plot.width / dice.uniform(4, 9)), 2),
    )
    unit, kind = (
        dice.choice(("", " kB", "%", " ms")),
        dice.choice(("@{month}", "@{clock}", "@{city}", "@{year}")),
    )
    for level in range(4):
        y, text = plot.y2 - level * plot.height / 3, f"{level * 50}{unit}"
        canvas.rule(plot.x1, y, plot.x2, y, theme.shade(0.15))
        canvas.text(plot.x1 - 0.5 - canvas.width(text, pen), y, text, pen)
    points = [
        (plot.x1 + (index + 0.5) * plot.width / count, dice.uniform(plot.y1, plot.y2))
        for index in range(count)
    ]
    is_bars = dice.chance(0.5)
    for x, y in points:
        canvas.centred(Box(x, plot.y2, x, plot.y2 + 2), fill(dice, kind), pen)
        if is_bars:
            canvas.rectangle(
                Box(x - 1.4, dice.choice((y, y, plot.y2 - 0.2)), x + 1.4, plot.y2), theme.accent
            )
    if not is_bars:
        canvas.stroke(points, vivid(dice), 2)
    x = plot.x1
    for _ in range(dice.integer(0, 4)):
        colour = vivid(dice)
        canvas.rectangle(Box(x, plot.y2 + 2.4, x + 1, plot.y2 + dice.choice((2.6, 3.1))), colour)
        x = (
            canvas.text(
                x + 1.4,
                plot.y2 + 2.7,
                fill(dice, *parts.NAMES),
                Pen(dice.choice((colour, theme.ink, theme.ink)), size=0.9),
            )
            + 1.5
        )
    return plot.y2 + 3.6
