"""Small parts of a screen. Each is drawn from `x` with its middle at `y`, and returns its end."""

from corpus.content.words import fill
from foveal.imaging.colour import Colour
from foveal.schema.base import Box
from training.state_model.canvas import UNSURE, Canvas, Pen
from training.state_model.theme import AMBER, GREEN, RED, WHITE, Theme, legible_on, mix, vivid

NAMES = ("@{Noun}", "@{Noun}s", "@{Noun}s", "@{title}", "@{Adjective}", "@{action}")
VALUES = (
    "@{name}", "@{email}", "@{date}", "@{money}", "@{count}", "@{percent}", "@{size}", "@{snake}",
    "@{file}", "@{id}", "@{city}", "@{Adjective}", "@{duration}", "@{ip}", "@{small}", "@{title}",
)  # fmt: skip


def button(
    canvas: Canvas,
    theme: Theme,
    x: float,
    y: float,
    look: str,
    shape: tuple[float, float, float],
    is_disabled: bool = False,
) -> float:
    """Draw a button whose `shape` is its padding, height and radius."""
    dice, (padding, height, radius) = canvas.dice, shape
    colour = theme.accent if dice.chance(0.75) else dice.choice((RED, GREEN, AMBER))
    face, edge, ink = {
        "solid": (colour, None, legible_on(colour)),
        "grey": (theme.shade(0.1), None, theme.ink),
        "outlined": (
            mix(theme.paper, WHITE, 0.1 if theme.ink > theme.paper else 1),
            theme.shade(0.27),
            theme.ink,
        ),
        "accented": (theme.paper, colour, colour),
    }[look]
    if is_disabled and dice.chance(0.55):
        face, edge, ink = (
            theme.shade(dice.uniform(0, 0.12)),
            theme.shade(0.16),
            theme.shade(theme.fading + 0.04),
        )
    elif is_disabled:
        face, ink = mix(theme.paper, face, theme.fading), mix(theme.paper, ink, theme.fading)
        edge = edge and mix(theme.paper, edge, 0.5)
    text, pen = fill(dice, "@{action}", "@{action}", "@{option}", "OK"), Pen(ink)
    icon = 1.4 * dice.chance(0.2)
    box = Box(x, y - height / 2, x + canvas.width(text, pen) + 2 * padding + icon, y + height / 2)
    canvas.rectangle(box, face, edge, radius)
    if icon:
        canvas.icon(x + padding, y, ink)
    canvas.text(x + padding + icon, y, text, pen, "disabled" if is_disabled else None)
    return box.x2


def button_shape(canvas: Canvas) -> tuple[float, float, float]:
    dice = canvas.dice
    return dice.uniform(0.6, 2), dice.uniform(1.7, 2.8), dice.choice((0, 0.25, 0.4, 2))


def badge(
    canvas: Canvas,
    theme: Theme,
    x: float,
    y: float,
    text: str,
    is_solid: bool,
    state: str | None = None,
) -> float:
    dice = canvas.dice
    colour = dice.choice((RED, GREEN, AMBER, theme.accent, theme.shade(0.55), vivid(dice)))
    face = colour if is_solid else mix(theme.paper, colour, 0.16)
    pen = Pen(legible_on(face) if is_solid else mix(colour, theme.ink, 0.3), 500, 0.85)
    padding, half = dice.uniform(0.4, 0.8), dice.uniform(0.65, 0.85)
    box = Box(x, y - half, x + canvas.width(text, pen) + 2 * padding, y + half)
    canvas.rectangle(box, face, None, dice.choice((0.2, 1)))
    canvas.centred(box, text, pen, state)
    return box.x2


def field(canvas: Canvas, theme: Theme, box: Box, face: Colour, is_disabled: bool = False) -> float:
    """Draw a text field with a value, a placeholder or selected text."""
    dice, y = canvas.dice, box.centre[1]
    is_focused = not is_disabled and dice.chance(0.15)
    edge = theme.accent if is_focused else theme.shade(0.25)
    if dice.chance(0.15):
        canvas.rule(box.x1, box.y2, box.x2, box.y2, edge)
    else:
        is_bare = face != theme.paper and dice.chance(0.4)
        canvas.rectangle(box, face, None if is_bare else edge, dice.choice((0, 0.3)))
    x, is_empty = box.x1 + dice.uniform(0.3, 0.9), dice.chance(0.55)
    if dice.chance(0.3):
        canvas.icon(x, y, theme.muted)
        x += 1.6
    text = fill(dice, "@{action}...", "@{option}", "@{email}") if is_empty else fill(dice, *VALUES)
    pen = Pen(theme.shade(dice.uniform(0.22, 0.6)) if is_empty or is_disabled else theme.ink)
    text, state = text[: int(1.6 * (box.x2 - x))], UNSURE if is_disabled else None
    if not (is_empty or is_disabled) and dice.chance(0.22):
        face, pen, state = *selection(canvas, theme, pen), "selected"
        canvas.rectangle(Box(x, y - 0.62, x + canvas.width(text, pen), y + 0.62), face)
    canvas.text(x, y, text, pen, state)
    if dice.chance(0.25):
        canvas.icon(box.x2 - 1.5, y, theme.muted, 0.9)
    return box.x2


def selection(canvas: Canvas, theme: Theme, pen: Pen) -> tuple[Colour, Pen]:
    """Return the fill and the pen of text that was selected with the cursor."""
    dice = canvas.dice
    blue = vivid(dice, dice.uniform(0.56, 0.66))
    if dice.chance(0.4):
        return blue, Pen(WHITE, pen.weight, pen.size, pen.mono)
    return mix(theme.paper, blue, dice.uniform(0.2, 0.5)), pen


def tick(
    canvas: Canvas, theme: Theme, x: float, y: float, radius: float, is_disabled: bool
) -> float:
    """Draw a checkbox or a radio button."""
    box, is_on = Box(x, y - 0.52, x + 1.04, y + 0.52), canvas.dice.chance(0.4)
    colour = mix(theme.paper, theme.accent if is_on else theme.muted, 0.4 if is_disabled else 1)
    is_solid = is_on and canvas.dice.chance(0.6)
    canvas.rectangle(box, colour if is_solid else None, colour, radius)
    if is_on:
        points = [(x + 0.2, y), (x + 0.45, y + 0.25), (x + 0.8, y - 0.25)]
        canvas.stroke(points, theme.paper if is_solid else colour)
    return box.x2
