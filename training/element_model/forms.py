"""Draws buttons and fields."""

from foveal.geometry import sized
from foveal.imaging.colour import Colour
from foveal.schema.base import Box
from training.element_model import glyphs
from training.element_model.sheet import WHITE, Sheet, ink_on, mix, vivid
from training.line_model.typesetting import families


def pick_radius(sheet: Sheet, height: float) -> float:
    return sheet.rng.choice(
        (0, sheet.ems(0.1, 0.3), sheet.ems(0.2, 0.6), sheet.ems(0.2, 0.6), height)
    )


def button_face(sheet: Sheet, box: Box, radius: float) -> Colour:
    """Draw a solid, outlined, tonal or system button. Return the colour of its label."""
    rng, look = sheet.rng, sheet.rng.random()
    hue = rng.choice((sheet.accent, sheet.accent, vivid(rng), sheet.tint(0.6, 1)))
    shadow = rng.choice((0, 0, 0, 0.1, 0.3))
    if look < 0.38:
        sheet.shape(box, radius, hue, shadow=shadow, shading=rng.choice((0, 0, 0, 30)))
        return ink_on(hue)
    if look < 0.5:
        sheet.shape(box, radius, None, mix(hue, sheet.paper, rng.choice((0, 0.5))))
        return hue
    if look < 0.6:
        sheet.shape(box, radius, mix(sheet.paper, hue, rng.uniform(0.08, 0.25)))
        return mix(hue, sheet.ink, 0.3)
    fill = rng.choice((sheet.paper, sheet.tint(0.03, 0.3 if sheet.is_dark else 0.12)))
    fill = WHITE if not sheet.is_dark and sheet.chance(0.3) else fill
    border = sheet.tint(0.12, 0.6) if fill in (sheet.paper, WHITE) or sheet.chance(0.6) else None
    sheet.shape(box, radius, fill, border, shadow=shadow, shading=rng.choice((0, 0, 0, 18)))
    return sheet.ink


def buttons(sheet: Sheet) -> None:
    em, y = sheet.em, sheet.ems(0.4, 1.5)
    while y + 2 * em < sheet.height:
        scale = sheet.rng.uniform(0.85, 1.1)
        height = round(scale * sheet.ems(1.5, sheet.rng.choice((2.4, 3.3))))
        radius, x, padding = pick_radius(sheet, height), sheet.ems(0.4, 4), sheet.ems(0.5, 1.6)
        gap = -sheet.hair if sheet.chance(0.08) else sheet.ems(0.3, 1.5)
        if sheet.chance(0.25):
            sheet.text(x, y + 0.6 * em, sheet.words(8, 40))
            y += sheet.ems(1.6, 2.6)
        while x < sheet.width - 5 * em:
            text, is_disabled = sheet.words(2, 12), sheet.chance(0.12)
            lead, trail = 1.5 * em * sheet.chance(0.25), 1.2 * em * sheet.chance(0.05)
            content = lead + sheet.text_width(text, scale) + trail
            width = max(content + 2 * padding, height)
            width = max(sheet.width - x - em, width) if sheet.chance(0.1) else width
            box = sized(x, y, round(width), height)
            before = sheet.pixels.copy() if is_disabled else None
            colour = button_face(sheet, box, radius if gap > 0 else 0)
            start, middle = x + (width - content) / 2, y + height / 2
            if lead:
                glyphs.icon(sheet, glyphs.cell(start, middle, 1.1 * em), colour)
            end = sheet.text(start + lead, middle, text, colour, scale)
            if trail:
                glyphs.arrow(sheet, end + 0.8 * em, middle, colour)
            if before is not None:
                sheet.pixels += (before - sheet.pixels) * sheet.rng.uniform(0.45, 0.65)
            sheet.label(box, None if trail else "button", disabled=is_disabled)
            x = round(box.x2 + gap)
        y += height + sheet.ems(0.6, 2.5)


def fields(sheet: Sheet) -> None:
    """Draw a form: inputs, dropdowns and text areas, with captions above, before or nowhere."""
    rng, em = sheet.rng, sheet.em
    height, y = sheet.ems(1.45, rng.choice((2.4, 2.8, 3.5))), sheet.ems(0.3, 1)
    radius, padding = (
        pick_radius(sheet, height),
        sheet.ems(0.2, 0.5) + round(0.2 * height * rng.random()),
    )
    padding += round(0.2 * height) * (radius == height)
    border = sheet.tint(0.1, rng.choice((0.3, 0.7))) if sheet.chance(0.82) else None
    fill = rng.choice(
        (
            sheet.paper,
            sheet.tint(0, 0.12),
            mix(sheet.paper, (0, 0, 0), 0.3) if sheet.is_dark else WHITE,
        )
    )
    fill = fill if border else sheet.tint(0.04, 0.15)
    if not border or fill not in (sheet.paper, WHITE):  # Monospaced text on a band is code.
        sheet.face = families()[rng.choice(("inter", "roboto", "open-sans", "noto-cjk"))][-1]
    captions, left = rng.choice(("above", "above", "before", "none")), sheet.ems(0.4, 2)
    while y + height < sheet.height:
        x, is_select, is_disabled = left, sheet.chance(0.35), sheet.chance(0.08)
        if captions == "above":
            sheet.text(x, y + 0.6 * em, sheet.words(4, 14), scale=rng.uniform(0.85, 1))
            y += sheet.ems(1.4, 1.9)
        elif captions == "before":
            x = round(sheet.text(x, y + height / 2, sheet.words(3, 8) + rng.choice(("", ":"))))
            x += sheet.ems(0.3, 2)
        text = sheet.words(3, 16) if is_select or sheet.chance(0.75) else ""
        text = "•" * rng.randint(5, 12) if not is_select and sheet.chance(0.07) else text
        lead = 1.6 * em * sheet.chance(0.08 if is_select else 0.25)
        least = padding + lead + sheet.text_width(text) + (1.5 if is_select else 3.5) * em
        width = (
            least
            if is_select and sheet.chance(0.35)
            else max(sheet.width - x - sheet.ems(0.5, 7), least)
        )
        is_area = not (is_select or lead) and captions != "none" and sheet.chance(0.15)
        box = sized(x, y, round(width), sheet.ems(4, 7) if is_area else height)
        before, middle, ink = (
            sheet.pixels.copy() if is_disabled else None,
            y + height / 2,
            sheet.ink,
        )
        if is_select and sheet.chance(0.25):
            sheet.shape(
                box,
                min(radius, em / 3),
                sheet.tint(0.03, 0.2),
                sheet.tint(0.2, 0.6),
                shading=rng.choice((0, 15)),
            )
        elif sheet.chance(0.1):
            sheet.shape(
                box, min(radius, height / 2), fill, sheet.accent, sheet.hair * rng.choice((1, 2))
            )
        else:
            sheet.shape(box, min(radius, em / 2 if is_area else height), fill, border)
        if lead:
            glyphs.icon(sheet, glyphs.cell(x + padding, middle, 1.1 * em), sheet.tint(0.4, 0.9))
        if text:
            sheet.text(
                x + padding + lead,
                middle,
                text,
                ink if sheet.chance(0.6) else sheet.tint(0.35, 0.6),
            )
        if is_select:
            inset = min(sheet.ems(0.6, 1.4), (width - least) + 0.75 * em)
            if sheet.chance(0.1):
                well = glyphs.cell(box.x2 - inset - 0.55 * em, middle, 1.1 * em)
                sheet.shape(well, em / 4, sheet.accent)
                sheet.label(well, None)
                ink = WHITE
            glyphs.arrow(sheet, box.x2 - inset, middle, mix(ink, sheet.paper, rng.uniform(0, 0.55)))
        elif is_area:
            grip = glyphs.cell(box.x2 - 0.7 * em, box.y2 - 0.45 * em, 0.5 * em)
            for start in (0, 0.55):
                sheet.stroke(grip, [(start, 1), (1, start)], sheet.tint(0.5, 0.6), sheet.hair)
        elif sheet.chance(0.2):
            glyphs.icon(
                sheet, glyphs.cell(box.x2 - 1.7 * em, middle, 1.1 * em), sheet.tint(0.4, 0.9)
            )
        if before is not None:
            sheet.pixels += (before - sheet.pixels) * rng.uniform(0.4, 0.6)
        sheet.label(box, "select" if is_select else "input", disabled=is_disabled)
        y = round(box.y2) + sheet.ems(0.5, 1.8)
