"""Lays out whole screens from bars, lists, forms and documents."""

from collections.abc import Callable

from PIL import Image

from corpus.dice import Dice
from foveal.geometry import covered, grown, scaled
from foveal.schema.base import Box
from training.state_model import bars, documents, forms, lists
from training.state_model.canvas import CHINESE, MONO, SANS, UNSURE, Canvas
from training.state_model.tabs import tab_bar
from training.state_model.theme import BLACK, RED, Theme, vivid

Widget = Callable[[Canvas, Theme, Box], float]

_BARS: tuple[Widget, ...] = (tab_bar, tab_bar, tab_bar, bars.toolbar, bars.toolbar)
_CONTENT: tuple[Widget, ...] = (
    *[tab_bar] * 10, *[bars.buttons] * 5, *[bars.heading] * 3, *[lists.table] * 4,
    *[lists.entries] * 3, *[forms.fields] * 3, *[forms.options] * 3, *[documents.prose] * 3,
    *[documents.editor] * 3, *[forms.cards] * 2, *[bars.toolbar] * 2, *[bars.action] * 2,
    forms.legend,
    bars.breadcrumbs, bars.pagination, bars.chips, forms.facts, forms.chart, documents.terminal,
)  # fmt: skip
_SCREENS_A_FONT = 30
"""Screens in a row share their fonts, and so the cache of drawn words."""


def draw_screen(seed: int, index: int) -> Canvas:
    dice, shared = Dice(seed, index), Dice(seed, "font", index // _SCREENS_A_FONT)
    fonts = shared.choice((*SANS.split(), CHINESE)), shared.choice(MONO.split())
    em = shared.choice((10, 11, 12, 12, 13, 13, 14, 14, 15, 16, 18, 23))
    width = dice.choice((dice.uniform(22, 34), dice.uniform(36, 80), dice.uniform(45, 80)))
    height = dice.uniform(18, 44)
    canvas, theme = Canvas(dice, (width, height), em, fonts), Theme.random(dice)
    area = Box(0, 0, width, height)
    canvas.rectangle(area, dice.choice((theme.shade(0.3), BLACK, theme.accent)))
    area = grown(area, -dice.choice((0, 0, 0, dice.uniform(0.2, 3))))
    canvas.rectangle(area, theme.paper)
    for _ in range(dice.choice((0, 1, 1, 2))):
        area = area._replace(y1=dice.choice(_BARS)(canvas, theme, area))
    _draw_panes(canvas, theme, area)
    if dice.chance(0.25):
        footer = area._replace(y1=area.y2 - dice.uniform(3, 4.6))
        canvas.cover(footer, theme.paper)
        dice.choice((*_BARS, bars.buttons))(canvas, theme, footer)
    if dice.chance(0.2):
        _draw_popup(canvas, theme, area)
    for _ in range(dice.choice((0, 0, 4, 12))):
        _draw_clutter(canvas, theme, area)
    return canvas


def _draw_clutter(canvas: Canvas, theme: Theme, area: Box) -> None:
    """Draw a scroll bar, an icon, a picture or a sender's box, none of which changes a state."""
    dice = canvas.dice
    x, y = dice.uniform(area.x1, area.x2), dice.uniform(area.y1, area.y2)
    colour = dice.choice((theme.shade(dice.uniform(0.1, 1)), theme.accent, vivid(dice)))
    kind = dice.choice(("scroll", "scroll", "icon", "icon", "picture", "box"))
    width, height = {
        "scroll": (dice.uniform(0.1, 0.8), dice.uniform(3, 14)),
        "icon": (dice.uniform(1.3, 3),) * 2,
    }.get(kind, (dice.uniform(2, 12), dice.uniform(2, 7)))
    box = Box(x, y, x + width, y + height)
    if kind == "box":
        canvas.stroke([(x, y), (box.x2, y), box[2:], (x, box.y2), (x, y)], RED, 2)
    elif not any(covered(span.box, scaled(box, canvas.em)) for span in canvas.spans):
        if kind == "icon":
            canvas.icon(x, box.centre[1], colour, width)
        else:
            canvas.rectangle(box, colour, None, 0.3)


def _draw_panes(canvas: Canvas, theme: Theme, area: Box) -> None:
    """Draw panes from left to right, so that each covers what the last let overflow."""
    dice = canvas.dice
    if area.width > 36 and dice.chance(0.7):
        sidebar, own = area._replace(x2=area.x1 + dice.uniform(10, 20)), theme.pane(dice)
        canvas.rectangle(sidebar, own.paper)
        y = sidebar.y1 + dice.uniform(0, 1)
        while y < sidebar.y2 - 6:
            if dice.chance(0.35):
                y = bars.heading(canvas, own, sidebar._replace(y1=y))
            y = lists.entries(canvas, own, sidebar._replace(y1=y), 11) + dice.uniform(2, 9)
        area = area._replace(x1=sidebar.x2)
    if area.width > 44 and dice.chance(0.4):
        cut = area.x1 + area.width * dice.uniform(0.4, 0.6)
        _draw_stack(canvas, theme, area._replace(x2=cut))
        area, theme = area._replace(x1=cut), theme.on(theme.shade(dice.uniform(0, 0.06)))
    _draw_stack(canvas, theme, area)


def _draw_stack(canvas: Canvas, theme: Theme, area: Box, radius: float = 0) -> None:
    dice = canvas.dice
    canvas.cover(area, theme.paper, dice.choice((None, theme.shade(0.2))), radius)
    margin, y = dice.choice((0, dice.uniform(0.3, 2))), area.y1 + dice.choice((0, 1))
    while y < area.y2 - 4:
        rest = Box(area.x1 + margin, y, area.x2 - margin, area.y2)
        y = max(dice.choice(_CONTENT)(canvas, theme, rest), y + 1) + dice.choice(
            (0.1, dice.uniform(0.2, 2))
        )


def _draw_popup(canvas: Canvas, theme: Theme, area: Box) -> None:
    """Draw a menu, or a dialog over the dimmed page."""
    dice, is_dialog = canvas.dice, canvas.dice.chance(0.5)
    width, height = (
        (dice.uniform(18, 30), dice.uniform(9, 18))
        if is_dialog
        else (dice.uniform(9, 17), dice.uniform(4, 14))
    )
    x, y = (
        dice.uniform(area.x1, max(area.x2 - width, area.x1)),
        dice.uniform(area.y1, max(area.y2 - height, area.y1)),
    )
    box, own = Box(x, y, x + width, y + height), theme.on(theme.shade(dice.uniform(0, 0.1)))
    if not is_dialog:
        canvas.cover(box, own.paper, own.shade(0.25), 0.3)
        lists.entries(canvas, own, grown(box, -0.2), 11)
        return
    dark = Image.new("RGB", canvas.image.size)
    canvas.image.paste(Image.blend(canvas.image, dark, dice.uniform(0.25, 0.6)))
    for span in canvas.spans:
        span.state = UNSURE if span.state == "disabled" else span.state
    _draw_stack(canvas, own, box, 0.4)
