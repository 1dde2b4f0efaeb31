"""Draws the places where controls crowd among other things: tables of records, and title bars."""

import random

from foveal.geometry import grown, sized
from foveal.schema.base import Box
from training.element_model import glyphs
from training.element_model.sheet import WHITE, Sheet
from training.element_model.ticks import checkbox


def records(sheet: Sheet) -> None:
    """Draw ruled or striped rows, each with a checkbox, text, a badge and icons."""
    rng, em = sheet.rng, sheet.em
    step, size, left = sheet.ems(1.6, 3.2), sheet.ems(0.85, 1.25), sheet.ems(0.3, 1.5)
    style, line, stripe = rng.random(), sheet.tint(0.1, 0.25), sheet.tint(0.03, 0.08)
    is_striped, has_ticks, gap = sheet.chance(0.5), sheet.chance(0.75), sheet.ems(0.5, 2.5)
    icon_size, icon_gap = sheet.ems(0.95, 1.4), sheet.ems(0.3, 1)
    for row, top in enumerate(range(sheet.ems(0.1, 1), sheet.height - step, step)):
        band, y = Box(left, top, sheet.width - left, top + step), top + step / 2
        if is_striped and row % 2:
            sheet.shape(band, 0, stripe)
        sheet.shape(band._replace(y1=band.y2 - sheet.hair), 0, line)
        x = left + 0.6 * em
        if has_ticks:
            box, is_on = glyphs.cell(x, y, size), sheet.chance(0.45)
            sheet.label(checkbox(sheet, box, is_on, random.Random(style)), "checkbox", is_on, False)
            x = box.x2 + gap
        sheet.text(x, y, sheet.words(3, 5)[:6])
        if row:
            glyphs.badge(sheet, x + 4.6 * em, y)
        for place in range(1, 3) if sheet.width > 22 * em else ():
            glyphs.icon(sheet, glyphs.cell(band.x2 - place * (icon_size + icon_gap), y, icon_size))


def bars(sheet: Sheet) -> None:
    """Draw title bars, status bars with a battery, and bars with a search field among icons."""
    rng, em, y = sheet.rng, sheet.em, 0
    while y + 2 * em < sheet.height:
        bar, kind = sized(0, y, sheet.width, sheet.ems(2.2, 3.8)), rng.random()
        sheet.shape(bar, 0, sheet.tint(0, 0.1))
        sheet.shape(bar._replace(y1=bar.y2 - sheet.hair), 0, sheet.tint(0.05, 0.25))
        if kind < 0.3:
            _window_buttons(sheet, bar)
        elif kind < 0.45:
            _status_bar(sheet, bar)
        else:
            _search_bar(sheet, bar)
        y = round(bar.y2) + sheet.ems(0, 2.5)


def _window_buttons(sheet: Sheet, bar: Box) -> None:
    size, pitch, colour = sheet.ems(0.65, 1), sheet.ems(2, 3.8), sheet.tint(0.3, 1)
    close, largest, least = (
        glyphs.cell(bar.x2 - (place + 0.5) * pitch - size / 2, bar.centre[1], size)
        for place in range(3)
    )
    least = least._replace(y1=round(bar.centre[1]), y2=round(bar.centre[1]) + sheet.hair)
    sheet.text(5.5 * sheet.em, bar.centre[1], sheet.words(3, 6))
    # The three lights of a Mac's window are no status dots.
    light, lights = sheet.ems(0.8, 1), ((250, 95, 87), (250, 188, 46), (40, 200, 64))
    for place, hue in enumerate(lights if sheet.chance(0.6) else ()):
        sheet.shape(glyphs.cell(light * (0.7 + 1.65 * place), bar.centre[1], light), light, hue)
    sheet.stroke(close, glyphs.CROSS, colour, 1.2 * sheet.hair)
    sheet.shape(largest, sheet.rng.choice((0, 0, 0.2 * size)), None, colour)
    sheet.shape(least, 0, colour)
    for box in (close, largest, least):
        sheet.label(box, "icon")


def _status_bar(sheet: Sheet, bar: Box) -> None:
    em, y, size = sheet.em, bar.centre[1], sheet.ems(0.8, 1.3)
    sheet.text(em, y, f"{sheet.rng.randint(1, 12)}:{sheet.rng.randint(10, 59)}")
    x, colour = bar.x2 - 3.5 * em, sheet.tint(0.55, 1)
    if sheet.chance(0.5):
        body = sized(x, y - 0.4 * size, 0.58 * size, 0.9 * size)
        sheet.shape(body, 0.08 * size, colour)
        sheet.shape(sized(x + 0.17 * size, y - 0.5 * size, 0.24 * size, 0.2 * size), 0, colour)
    else:
        body = sized(x, y - 0.4 * size, 1.7 * size, 0.8 * size)
        sheet.shape(body, 0.22 * size, None, sheet.tint(0.4, 1))
        charge = grown(body, -2 * sheet.hair)
        sheet.shape(charge._replace(x2=charge.x2 - sheet.rng.random() * size), 0.1 * size, colour)
        sheet.shape(sized(body.x2 + 1, y - 0.15 * size, 0.1 * size, 0.3 * size), 0, colour)
    sheet.label(body, "icon")
    for place in range(1, 4):
        glyphs.icon(sheet, glyphs.cell(x - place * 1.5 * size, y, 1.2 * size), colour)


def _search_bar(sheet: Sheet, bar: Box) -> None:
    em, y = sheet.em, bar.centre[1]
    field = grown(bar, -sheet.ems(0.2, 0.55))._replace(x1=sheet.ems(1, 4), x2=bar.x2 - 5 * em)
    fill = sheet.rng.choice((sheet.paper, sheet.tint(0.08, 0.18) if sheet.is_dark else WHITE))
    radius = sheet.rng.choice((0, 0.3 * em, 0.5 * em, field.height))
    sheet.shape(field, radius, fill, sheet.tint(0.12, 0.35))
    x = field.x1 + sheet.ems(0.5, 1)
    if sheet.chance(0.45):
        glyphs.icon(sheet, glyphs.cell(x, y, em), sheet.tint(0.5, 0.9))
        x += 1.5 * em
    sheet.text(x, y, sheet.words(4, max(int(field.width / em), 5)), sheet.tint(0.45, 1))
    if sheet.chance(0.3):
        glyphs.icon(sheet, glyphs.cell(field.x2 - 1.8 * em, y, 1.15 * em), sheet.tint(0.5, 0.9))
    sheet.label(field, "input", disabled=False)
    for x in (field.x2 + 0.8 * em, field.x2 + 3 * em):
        glyphs.icon(sheet, glyphs.cell(x, y, sheet.ems(1.1, 1.5)))
