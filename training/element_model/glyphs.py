"""Draws the small things that stand beside text: icons, dots, arrows, avatars and badges."""

import string

import cv2
import numpy as np

from foveal.geometry import enclosing, grown, sized
from foveal.imaging.colour import Colour
from foveal.schema.base import Box
from training.element_model.icons import BRANDS, COLOURED, PLAIN, pick_icon
from training.element_model.sheet import WHITE, Sheet, ink_on, mix, vivid

TICK = (0.24, 0.52), (0.42, 0.7), (0.77, 0.3)
CROSS = (0, 0), (1, 1), (0.5, 0.5), (0, 1), (1, 0)
_CHEVRON = (0, 0), (0.5, 1), (1, 0)


def cell(x: float, y: float, size: float) -> Box:
    """Return the square of this size that starts at x and is centred on y."""
    return sized(round(x), round(y - size / 2), round(size), round(size))


def icon(sheet: Sheet, box: Box, colour: Colour | None = None) -> None:
    """Draw an icon of any style in the box."""
    rng, style = sheet.rng, sheet.rng.random()
    if style < 0.09 and not colour:
        sheet.label(sheet.stamp(box, pick_icon(rng, COLOURED), None), "icon")
        return
    if style < 0.16 and not colour and box.height > 1.2 * sheet.em:
        fill = vivid(rng)
        sheet.shape(box, box.height * rng.choice((0.2, 0.25, 0.5)), fill)
        inner = sheet.stamp(grown(box, -0.17 * box.height), pick_icon(rng, PLAIN), WHITE)
        sheet.label(box, "icon")
        sheet.label(inner, None)
        return
    if style < 0.22 and not colour:
        _status_glyph(sheet, grown(box, -rng.uniform(0, 0.12) * box.height))
        return
    colour = (
        colour or rng.choices((sheet.tint(0.5, 1), sheet.tint(0.15, 0.5), vivid(rng)), (6, 1, 2))[0]
    )
    if style > 0.86:
        ink = _simple_glyph(sheet, grown(box, -rng.uniform(0.08, 0.26) * box.height), colour)
    else:
        ink = sheet.stamp(box, pick_icon(rng, BRANDS if style > 0.82 else PLAIN), colour)
    if sheet.chance(0.03):
        size = box.height * rng.uniform(0.3, 0.6)
        spot = cell(box.x2 - 0.7 * size, rng.choice((box.y1 + size / 3, box.y2 - size / 3)), size)
        sheet.shape(spot, size, vivid(rng))
        ink = enclosing([ink, spot])
    sheet.label(ink, "icon")


def _status_glyph(sheet: Sheet, box: Box) -> None:
    """Draw a tick, a cross or a bar on a coloured disc, or in a ring."""
    hue, is_filled = vivid(sheet.rng), sheet.chance(0.65)
    sheet.shape(box, box.height, hue if is_filled else None, hue, 1.2 * sheet.hair)
    bar = (0.5, 0), (0.5, 1)
    points, inset = sheet.rng.choice(((TICK, 0.05), (TICK, 0.1), (CROSS, 0.33), (bar, 0.27)))
    colour = sheet.rng.choice((WHITE, sheet.paper)) if is_filled else hue
    sheet.stroke(grown(box, -inset * box.height), points, colour, max(0.11 * box.height, 1.1))
    sheet.label(box, "icon")


def round_button(sheet: Sheet, box: Box) -> None:
    """Draw an icon or a question mark on a pale disc, which passes for a radio."""
    hue = sheet.rng.choice((sheet.accent, sheet.ink))
    border = sheet.tint(0.15, 0.5) if sheet.chance(0.4) else None
    sheet.shape(box, box.height, mix(sheet.paper, hue, sheet.rng.uniform(0.05, 0.25)), border)
    sheet.label(box, "button")
    inner = grown(box, -sheet.rng.uniform(0.18, 0.28) * box.height)
    if sheet.chance(0.12):
        sheet.centred(box, "?", hue, 1.2 * inner.height / sheet.em)
        margin = 0.24 * inner.width
        sheet.label(inner._replace(x1=inner.x1 + margin, x2=inner.x2 - margin), "icon")
    else:
        icon(sheet, inner, mix(hue, sheet.ink, sheet.rng.random()))


def _simple_glyph(sheet: Sheet, box: Box, colour: Colour) -> Box:
    """Draw what systems draw without an icon set: a cross, dots, a triangle or a blank page."""
    kind, weight = sheet.rng.randrange(8), sheet.hair * sheet.rng.uniform(1, 1.8)
    x, y = box.centre
    if kind < 2:
        sheet.stroke(box, CROSS, colour, weight)
    elif kind == 2:
        box = Box(box.x1 - 1, round(y), box.x2 + 1, round(y) + round(weight))
        sheet.shape(box, 0, colour)
    elif kind == 3:
        size, step = max(box.height / 4.5, 2), box.height * sheet.rng.uniform(0.4, 0.55)
        across, down = sheet.rng.choice(((step, 0), (0, step)))
        dots = [cell(x + n * across - size / 2, y + n * down, size) for n in (-1, 0, 1)]
        for dot in dots:
            sheet.shape(dot, size, colour)
        box = enclosing(dots)
    elif kind == 6:
        sheet.stroke(box, [(0.5, 0), (0.5, 1), (0.5, 0.5), (0, 0.5), (1, 0.5)], colour, weight)
    elif kind == 7:
        box = box._replace(x1=round(box.x1 + 0.22 * box.width))
        sheet.shape(box, 0, None, colour)
    else:
        box = grown(box, -0.1 * box.height)
        sheet.stroke(box, _CHEVRON if kind == 4 else [(0, 0), (1, 0.5), (0, 1)], colour)
    return box


def arrow(sheet: Sheet, x: float, y: float, colour: Colour) -> None:
    """Draw a dropdown's arrow, centred on a point."""
    half, style = sheet.em * sheet.rng.uniform(0.24, 0.42), sheet.rng.random()
    box = Box(x - half, y - 0.55 * half, x + half, y + 0.55 * half)
    weight = sheet.hair * sheet.rng.uniform(1, 2.2) * sheet.chance(0.7)
    if style < 0.15:
        half *= 0.8
        box = Box(x - half, y - 1.5 * half, x + half, y + 1.5 * half)
        sheet.stroke(box, [(0, 0.33), (0.5, 0), (1, 0.33)], colour, weight)
        sheet.stroke(box, [(0, 0.67), (0.5, 1), (1, 0.67)], colour, weight)
    else:
        sheet.stroke(box, _CHEVRON, colour, weight)
    sheet.label(grown(box, weight / 2), "icon")


def status_dot(sheet: Sheet, x: float, y: float) -> float:
    box = cell(x, y, sheet.ems(0.45, 0.95))
    sheet.shape(box, box.height, vivid(sheet.rng))
    sheet.label(box, "icon")
    return box.x2


def photo(sheet: Sheet, box: Box, radius: float) -> None:
    """Draw noise with detail at every scale, which passes for a photo."""
    noise = np.random.default_rng(sheet.rng.getrandbits(32))
    size = max(round(box.x2) - round(box.x1), 1), max(round(box.y2) - round(box.y1), 1)
    picture = np.full((size[1], size[0], 3), noise.uniform(60, 190, 3), np.float32)
    for cells in (3, 6, 14, 40):
        grain = noise.normal(0, 1, (cells, cells, 1)) + noise.normal(0, 0.35, (cells, cells, 3))
        layer = cv2.resize(grain.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
        picture += np.tanh(layer * noise.choice((1, 8))) * noise.uniform(20, 90) / cells**0.4
    sheet.shape(box, radius, picture.clip(0, 255))
    sheet.label(box, "picture")


def avatar(sheet: Sheet, box: Box) -> None:
    radius = box.height * sheet.rng.choice((0.1, 0.5, 0.5))
    if sheet.chance(0.6) or box.height < 1.5 * sheet.em:
        photo(sheet, box, radius)
        return
    fill = mix(vivid(sheet.rng), sheet.paper, sheet.rng.choice((0, 0.7)))
    initials = "".join(sheet.rng.choices(string.ascii_uppercase, k=sheet.rng.randint(1, 2)))
    sheet.shape(box, box.height / 2, fill)
    sheet.centred(box, initials, ink_on(fill), 0.42 * box.height / sheet.em)
    sheet.label(box, "picture")


def badge(sheet: Sheet, x: float, y: float) -> float:
    """Draw a tag, a count or a chip of code. Return where it ends."""
    rng, scale, regular = sheet.rng, sheet.rng.uniform(0.68, 0.92), sheet.face
    if sheet.chance(0.5):
        sheet.face = min(regular.parent.glob("*[Bb]old.*"), default=regular)
    is_count = sheet.chance(0.3)
    text = str(rng.randint(0, rng.choice((9, 9, 200)))) if is_count else sheet.words(3, 9)
    height = round(sheet.em * scale * rng.uniform(1.3, 1.8))
    width = max(sheet.text_width(text, scale) + sheet.ems(0.5, 1.5), height)
    box = sized(round(x), round(y - height / 2), round(width), height)
    hue = vivid(rng) if sheet.chance(0.75) else sheet.tint(0.6, 0.9)
    radius = height / 2 if is_count else rng.choice((height / 2, 0.2 * height, 0.3 * height))
    if sheet.chance(0.5):
        sheet.shape(box, radius, hue)
        sheet.centred(box, text, ink_on(hue), scale)
    else:
        border = mix(hue, sheet.paper, rng.uniform(0, 0.7)) if sheet.chance(0.4) else None
        fill = mix(sheet.paper, hue, rng.uniform(0 if border else 0.1, 0.25))
        sheet.shape(box, radius, fill, border)
        sheet.centred(box, text, mix(hue, sheet.ink, 0.3), scale)
    sheet.label(box, "badge")
    sheet.face = regular
    return box.x2
