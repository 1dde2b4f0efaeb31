"""Draws figures, whose cells, nodes and legends pass for controls."""

import math

from foveal.geometry import sized
from foveal.imaging.colour import Colour
from foveal.schema.base import Box
from training.element_model import glyphs
from training.element_model.sheet import Sheet, ink_on, mix, vivid


def grid(sheet: Sheet) -> None:
    """Draw a table, a spreadsheet, graph paper, a calendar or a heat map."""
    rng, height = sheet.rng, sheet.ems(0.8, 2.8)
    is_square, line = sheet.chance(0.35) or height < 1.3 * sheet.em, sheet.tint(0.1, 0.9)
    gap = sheet.ems(0.12, 0.3) if is_square and sheet.chance(0.3) else -sheet.hair
    widths = [
        height if is_square else sheet.ems(2, rng.choice((7, 7, 24)))
        for _ in range(rng.randint(2, 40))
    ]
    filled = rng.choice((0, 0.3, 1, 1)) * (height > 1.3 * sheet.em)
    left, align, is_heat = sheet.ems(0, 2), rng.choice((0, 0, 0.5, 1)), gap > 0 or sheet.chance(0.1)
    for row, y in enumerate(range(sheet.ems(0, 2), sheet.height, height + gap)):
        x = left
        for width in widths:
            if x > sheet.width:
                break
            box, fill = sized(x, y, width, height), None if row else sheet.tint(0.08, 0.1)
            fill = mix(sheet.paper, sheet.accent, rng.uniform(0.1, 1)) if is_heat else fill
            sheet.shape(box, max(gap, 0), fill, None if gap > 0 else line)
            text = (
                str(rng.randrange(32))
                if width < 4 * sheet.em
                else sheet.words(1, int(width / sheet.em))
            )
            if sheet.chance(filled):
                spare = width - sheet.text_width(text) - 0.6 * sheet.em
                sheet.text(x + 0.3 * sheet.em + align * spare, y + height / 2, text)
            x += width + gap


def diagram(sheet: Sheet) -> None:
    """Draw nodes joined by edges, some with the compartments of a class."""
    rng, em, line = sheet.rng, sheet.em, sheet.rng.choice((sheet.ink, sheet.accent))
    fill = rng.choice((sheet.paper, mix(sheet.paper, vivid(rng), rng.uniform(0.1, 0.8))))
    is_class, radius = sheet.chance(0.4), rng.choice((0, 0, em / 3, 2 * em))
    height, pitch = sheet.ems(1.6, 3), sheet.ems(9, 13)
    depth = height + (sheet.ems(3, 5) if is_class else 0)
    step = depth + sheet.ems(1.8, 4)
    for _ in range(rng.randrange(3)):
        _dashes(sheet, line)
    for y in range(sheet.ems(0.3, 2), sheet.height, step):
        for x in range(sheet.ems(0.3, 2), sheet.width, pitch):
            text = sheet.words(1, 7)
            box = sized(x, y, round(max(sheet.text_width(text) + sheet.ems(1, 3), height)), depth)
            middle = x + min(box.width / 2, 2 * em)
            sheet.shape(Box(middle, box.y2, middle + sheet.hair, y + step), 0, line)
            head = sized(middle - 0.4 * em, y + step - 0.8 * em, 0.8 * em, 0.8 * em)
            tip = rng.choice(
                (
                    [(0, 0), (0.5, 1), (1, 0), (0, 0)],
                    [(0.5, 0), (0.9, 0.5), (0.5, 1), (0.1, 0.5), (0.5, 0)],
                )
            )
            sheet.stroke(head, tip, line, rng.choice((0, sheet.hair)))
            if sheet.chance(0.5):
                sheet.shape(sized(box.x2, y + height / 2, pitch - box.width, sheet.hair), 0, line)
            sheet.shape(box, 0 if is_class else radius, fill, line)
            sheet.centred(box._replace(y2=y + height), text, ink_on(fill))
            if is_class:
                for top in (y + height, rng.choice((y + height + 0.7 * em, box.y2 - 0.8 * em))):
                    sheet.shape(sized(x, top, box.width, sheet.hair), 0, line)
                for top in (y + height + 1.4 * em, y + height + 2.5 * em):
                    marker = glyphs.cell(x + 0.4 * em, top, sheet.ems(0.4, 0.8))
                    hue = vivid(rng)
                    sheet.shape(
                        marker, rng.choice((0, em)), rng.choice((None, mix(hue, fill, 0.5))), hue
                    )
                    sheet.text(x + 1.3 * em, top, text[:3], ink_on(fill), 0.9)


def _dashes(sheet: Sheet, colour: Colour) -> None:
    """Draw a dashed edge across the sheet, at any angle."""
    rng, length = sheet.rng, sheet.ems(0.4, 0.9)
    angle, pitch = rng.uniform(0, math.pi), length * rng.uniform(1.5, 2.2)
    across, down = math.cos(angle), math.sin(angle)
    x, y = rng.uniform(0.2, 0.8) * sheet.width, rng.uniform(0.2, 0.8) * sheet.height
    path = [(0.5 - across / 2, 0.5 - down / 2), (0.5 + across / 2, 0.5 + down / 2)]
    for dash in range(-7, 7):
        box = glyphs.cell(x + dash * pitch * across, y + dash * pitch * down, length)
        sheet.stroke(box, path, colour, 1.2 * sheet.hair)


def chart(sheet: Sheet) -> None:
    """Draw a legend above bars, lines with markers, or scattered points."""
    rng, em = sheet.rng, sheet.em
    colours, size = [vivid(rng) for _ in range(4)], sheet.ems(0.7, 1.2)
    width, radius = size * rng.choice((1, 1, 1.8, 3)), rng.choice((0, 0, 0.2 * size))
    x, y, is_stacked, is_pale = 1.0 * em, 1.2 * em, sheet.chance(0.4), sheet.chance(0.3)
    for colour in colours:
        fill = mix(colour, sheet.paper, 0.5 * is_pale)
        sheet.shape(sized(x, y - size / 2, width, size), radius, fill, colour)
        end = sheet.text(x + width + 0.4 * em, y, sheet.words(3, 9))
        x, y = (x, y + 1.5 * em) if is_stacked else (end + em, y)
    plot = Box(3 * em, y + 1.5 * em, sheet.width - em, max(sheet.height - 2 * em, y + 4 * em))
    for level in range(round(plot.y2), round(plot.y1), -sheet.ems(2, 4)):
        sheet.shape(sized(plot.x1, level, plot.width, sheet.hair), 0, sheet.tint(0.1, 0.2))
        sheet.text(em, level, rng.choice(("0", "0", "5", "10", "80")), scale=0.9)
    look, pitch, size = rng.random(), sheet.ems(1.2, 4), sheet.ems(0.4, 0.9)
    places = [
        (x, rng.uniform(plot.y1, plot.y2 - em))
        for x in range(round(plot.x1 + em), round(plot.x2), pitch)
    ]
    if look < 0.2:
        for top in range(round(plot.y1), round(plot.y2 - pitch), pitch):
            bar = sized(plot.x1, top, rng.uniform(0.05, 1) * plot.width, 0.7 * pitch)
            sheet.shape(bar, radius, colours[0])
        return
    if look > 0.7:
        count, size = rng.choice((15, 50, 200)), sheet.ems(0.3, 0.8)
        xs, ys = (plot.x1, plot.x2), (plot.y1, plot.y2)
        places = [(rng.uniform(*xs), rng.uniform(*ys)) for _ in range(count)]
    elif look > 0.5 and len(places) > 1:
        shares = [((x - plot.x1) / plot.width, (y - plot.y1) / plot.height) for x, y in places]
        sheet.stroke(plot, shares, colours[0], 1.5 * sheet.hair)
    for x, y in places:
        if look < 0.5:
            sheet.shape(Box(x, y, x + 0.7 * pitch, plot.y2), radius, rng.choice(colours[:2]))
        else:
            sheet.shape(
                glyphs.cell(x - size / 2, y, size),
                size,
                sheet.paper if is_pale else colours[0],
                colours[0],
            )
