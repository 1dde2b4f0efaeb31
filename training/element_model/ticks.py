"""Draws checkboxes, radios and switches as systems and web kits do."""

import random

from foveal.extract.controls.model_input import Kind
from foveal.geometry import enclosing, grown, sized
from foveal.schema.base import Box
from training.element_model import glyphs
from training.element_model.sheet import WHITE, Sheet, ink_on, mix


def tick_list(sheet: Sheet) -> None:
    """Draw ticks in one style: before their labels, at the ends of rows, or in a line."""
    rng, em = sheet.rng, sheet.em
    kind: Kind = rng.choice(
        ("checkbox", "checkbox", "checkbox", "radio", "radio", "toggle", "toggle")
    )
    is_switch = kind == "toggle"
    height = sheet.ems(0.85, 2.1) if is_switch else sheet.ems(0.75, rng.choice((1.2, 1.6)))
    width = round(height * rng.uniform(1.55, 2.3)) if is_switch else height
    draw = {"checkbox": checkbox, "radio": _radio, "toggle": _switch}[kind]
    is_trailing, is_inline = sheet.chance(0.55 if is_switch else 0.1), sheet.chance(0.25)
    gap = sheet.ems(0.2, 0.8) if sheet.chance(0.8) else sheet.ems(1, 3.5)
    step = max(height + sheet.ems(0.3, rng.choice((0.8, 2.4))), 1.3 * em)
    style, left, is_ruled = rng.random(), sheet.ems(0.4, 2), sheet.chance(0.25)
    has_icons, has_hints = sheet.chance(0.12), step > 2.8 * em and sheet.chance(0.5)
    without = rng.choice((0.05, 0.1, 0.5))
    x, y = float(left), 0.7 * step
    while y + step / 2 < sheet.height:
        is_on, is_disabled, text = sheet.chance(0.45), sheet.chance(0.12), sheet.words(4, 18)
        if sheet.chance(without):
            end = sheet.text(x, y, text) if sheet.chance(0.6) else sheet.width
            x, y = (end + em, y) if is_inline and end < sheet.width / 2 else (left, y + step)
            continue
        start = sheet.width - left - width if is_trailing and not is_inline else x
        box = sized(
            round(start), round(y - height / 2 + rng.uniform(-0.1, 0.1) * em), width, height
        )
        before = sheet.pixels.copy() if is_disabled else None
        sheet.label(draw(sheet, box, is_on, random.Random(style)), kind, is_on, is_disabled)
        x = x if start != x else box.x2 + gap
        if has_icons:
            glyphs.icon(sheet, glyphs.cell(x, y, 1.15 * em))
            x += 1.6 * em
        while start > x and text and x + sheet.text_width(text) > start - em:
            text = text[:-2]
        if has_hints:
            sheet.text(x, y + 1.25 * em, sheet.words(5, 12), sheet.tint(0.5, 0.7), 0.85)
        x = sheet.text(x, y, text) + sheet.ems(0.8, 2.5)
        if before is not None:
            sheet.pixels += (before - sheet.pixels) * rng.uniform(0.5, 0.68)
        if not is_inline or x > sheet.width - 7 * em:
            if is_ruled and not has_hints:
                sheet.shape(
                    sized(0, y + step / 2, sheet.width, sheet.hair), 0, sheet.tint(0.1, 0.15)
                )
            x, y = left, y + step


def _empty(sheet: Sheet, box: Box, radius: float, style: random.Random) -> None:
    """Draw the well of a checkbox or radio that is off."""
    paper, ink = sheet.paper, sheet.ink
    border = mix(paper, ink, style.uniform(0.14, style.choice((0.4, 1))))
    wells = [None, None, mix(paper, ink, style.uniform(0.03, 0.2)), WHITE]
    fill = style.choice(wells + [mix(paper, (0, 0, 0), 0.4) if sheet.is_dark else WHITE] * 2)
    weight = sheet.hair * style.choice((1, 1, 1, 1.5, 2))
    if style.random() < 0.07:
        border = sheet.accent
    elif sheet.is_dark and style.random() < 0.12:
        fill = border = mix(paper, ink, style.uniform(0.2, 0.35))
    shadow, shading = style.choice((0, 0, 0, 0.15)), style.choice((0, 0, 0, 0, 20, -20))
    sheet.shape(box, radius, fill or paper, border, weight, shadow, shading)


def checkbox(sheet: Sheet, box: Box, is_on: bool, style: random.Random) -> Box:
    """Draw a checkbox in the style that the generator decides, and return its box."""
    box = box._replace(y2=box.y2 + sheet.chance(0.1))  # A browser snaps each side to a pixel.
    radius = box.height * style.choice((0, 0.1, 0.15, 0.2, 0.25, 0.28, 0.33))
    _empty(sheet, box, radius, style)
    if is_on:
        well = sheet.pixels[
            min(int(box.centre[1]), sheet.height - 1), int(box.x1 + 4) % sheet.width
        ]
        colour = mix(ink_on(tuple(well)), tuple(well), style.uniform(0, 0.3))
        if style.random() < 0.6:
            fill = (
                sheet.accent
                if style.random() < 0.8
                else mix(sheet.paper, sheet.ink, style.uniform(0.5, 1))
            )
            sheet.shape(box, radius, fill, shading=style.choice((0, 0, 25)))
            colour = sheet.paper if style.random() < 0.3 else ink_on(fill)
        elif style.random() < 0.3:
            colour = sheet.accent
            sheet.shape(box, radius, None, colour if style.random() < 0.5 else None)
        points = [
            (x + style.uniform(-0.04, 0.04), y + style.uniform(-0.05, 0.05)) for x, y in glyphs.TICK
        ]
        if style.random() < 0.08:
            points[-1] = 1, 0.02  # Older systems let the tick run out of its box.
        area = grown(box, box.height * style.uniform(-0.17, 0.1))
        sheet.stroke(area, points, colour, max(box.height * style.uniform(0.07, 0.19), 1.1))
    return box


def _radio(sheet: Sheet, box: Box, is_on: bool, style: random.Random) -> Box:
    size = box.height
    _empty(sheet, box, size, style)
    if is_on:
        look, colour = style.random(), sheet.accent if style.random() < 0.8 else sheet.ink
        if look < 0.4:
            sheet.shape(box, size, colour)
            colour, inset = style.choice((WHITE, WHITE, sheet.paper)), style.uniform(0.23, 0.35)
        else:
            inset = style.uniform(0.18, 0.3)
            if look < 0.85:
                sheet.shape(box, size, None, colour, sheet.hair * style.choice((1, 1, 1.5, 2)))
        sheet.shape(grown(box, -round(inset * size)), size, colour)
    return box


def _switch(sheet: Sheet, box: Box, is_on: bool, style: random.Random) -> Box:
    size, look = box.height, style.random()
    off = mix(sheet.paper, sheet.ink, style.uniform(0.08, style.choice((0.2, 0.5))))
    track, knob, border = sheet.accent if is_on else off, WHITE, None
    inset, shadow, rail = style.uniform(0.05, 0.17), style.choice((0, 0.15, 0.3)), box
    if look < 0.22:  # Material 2: a knob that is taller than its track.
        rail, inset, shadow = grown(box, -round(style.uniform(0.12, 0.25) * size)), 0, 0.35
        track = mix(track, sheet.paper, 0.5) if is_on else mix(sheet.paper, sheet.ink, 0.35)
        knob = sheet.accent if is_on else style.choice(((250, 250, 250), (190, 190, 190)))
    elif look < 0.55:  # Windows, Material 3 and Bootstrap: an outline while it is off.
        inset, shadow = style.uniform(0.13, 0.27), 0
        grey = mix(sheet.paper, sheet.ink, style.uniform(0.25, 0.9))
        if not is_on:
            track, knob, border = mix(sheet.paper, off, style.random() / 2), grey, grey
        elif style.random() < 0.4:
            knob = sheet.paper
    elif look < 0.65 and sheet.is_dark:
        knob = sheet.paper if is_on else mix(sheet.paper, sheet.ink, 0.7)
    radius = size if style.random() < 0.93 else 0.25 * size
    sheet.shape(rail, radius, track, border, sheet.hair * style.choice((1, 1, 2)))
    end = sized(box.x2 - size if is_on else box.x1, box.y1, size, size)
    end = grown(end, -round(inset * size))
    sheet.shape(end, radius, knob, shadow=shadow)
    if is_on and style.random() < 0.08:
        sheet.stroke(end, glyphs.TICK, sheet.accent, 1.3 * sheet.hair)
    return enclosing([rail, end])
