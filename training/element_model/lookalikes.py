"""Draws what passes for controls and is none: letters, shaded code and banners."""

import string

from foveal.geometry import grown
from foveal.schema.base import Box
from training.element_model import glyphs
from training.element_model.icons import BRANDS, COLOURED, pick_icon
from training.element_model.sheet import Sheet, ink_on, mix, vivid
from training.line_model.typesetting import families

_ROUND_LETTERS = "OOOooo000QDCGcea@©®8B69"
_SQUARE_LETTERS = "口回日目田国囗中一二三十人大个无是否品门区ロコ〇。"
_SIGNS = "{}[]()<>=&%#$*?!/|:;,\"'"


def letters(sheet: Sheet) -> None:
    """Draw prose, headings and lists, with many characters that stand alone."""
    rng, y = sheet.rng, 0.0
    pool = _SQUARE_LETTERS * 3 if sheet.language == "zh" else ""
    pool += 2 * _ROUND_LETTERS + 2 * string.digits + string.ascii_letters + _SIGNS
    regular, is_list = sheet.face, sheet.chance(0.25)
    while y < sheet.height:
        scale = rng.choice((0.85, 1, 1, 1, 1, 1.2, rng.uniform(1.3, 3)))
        size, x = scale * sheet.em, float(sheet.ems(0.3, 2))
        sheet.face, spacing = rng.choice((regular, sheet.bold)), rng.choice((0.3, 0.3, 0.6, 2))
        y += size * rng.uniform(0.7, 1.1)
        if is_list:
            bullet = glyphs.cell(x, y, size * rng.uniform(0.3, 0.42))
            sheet.shape(
                bullet, rng.choice((0, size, size)), rng.choice((sheet.ink, None)), sheet.ink
            )
            sheet.label(bullet, "text")
            x += size
        while x < sheet.width - size:
            colour = rng.choices((sheet.ink, sheet.tint(0.3, 0.8), vivid(rng)), (5, 1, 2))[0]
            kind = rng.random()
            if kind < 0.04 and scale == 1:
                x = glyphs.badge(sheet, x, y)
            elif kind < 0.08 and scale < 1.3:
                glyphs.icon(sheet, glyphs.cell(x, y, 1.15 * size))
                x += 1.15 * size
            else:
                text = "".join(rng.choices(pool, k=rng.choice((1, 1, 2))))
                x = sheet.text(x, y, text if kind < 0.55 else sheet.words(2, 10), colour, scale)
            x += spacing * size
        y += 0.7 * size


def code(sheet: Sheet) -> None:
    """Draw a listing with a gutter, in which lines are highlighted or boxed."""
    rng, em = sheet.rng, sheet.em
    names = ("dejavu-mono", "cousine", "jetbrains-mono", "roboto-mono", "source-code-pro")
    sheet.face, sheet.language = rng.choice(families()[rng.choice(names)]), "en"
    mono = sheet.face
    step, left, first = sheet.ems(1.25, 2), sheet.ems(0.3, 2), rng.choice((0, 1, 7, 95))
    has_gutter, is_striped, y = sheet.chance(0.5), sheet.chance(0.6), sheet.ems(0.3, 1)
    while y + step < sheet.height:
        lines = rng.choice((1, 1, 1, 2, 4))
        box = Box(left, y, sheet.width - left, y + lines * step)
        if is_striped or sheet.chance(0.3):
            fill = rng.choice((sheet.tint(0.03, 0.15), mix(sheet.paper, vivid(rng), 0.2)))
            sheet.shape(
                box,
                rng.choice((0, 0, em / 4)),
                fill,
                rng.choice((None, mix(fill, sheet.ink, rng.uniform(0.04, 0.2)))),
            )
        for line in range(lines):
            middle, x, first = y + (line + 0.5) * step, left + 0.4 * em, first + 1
            if has_gutter:
                sheet.text(x, middle, str(first), sheet.tint(0.4, 0.6))
                x += 2.5 * em
            text = (
                sheet.words(10, 36)
                if sheet.chance(0.8)
                else rng.choice(("}", "{", "});", "]", ")"))
            )
            sheet.text(x + rng.randrange(3) * em, middle, text, rng.choice((sheet.ink, vivid(rng))))
        y += lines * step
        if is_striped and sheet.chance(0.6):
            sheet.face = sheet.bold
            sheet.text(left, y + 0.8 * step, sheet.words(20, 50))
            sheet.face, y = mono, y + round(1.35 * step)


def banners(sheet: Sheet) -> None:
    """Draw alerts, chat bubbles, cards, progress bars, logos and photos."""
    rng, em, y = sheet.rng, sheet.em, sheet.ems(0.3, 1)
    while y + 2 * em < sheet.height:
        kind, x, hue = rng.random(), sheet.ems(0.4, 2), vivid(rng)
        box = Box(x, y, sheet.width - sheet.ems(0.4, 4), y + sheet.ems(2.4, 7))
        if kind < 0.15:
            glyphs.photo(sheet, box, rng.choice((0, em / 2)))
        elif kind < 0.3:
            mark = glyphs.cell(x, box.centre[1], min(box.height, sheet.ems(2.4, 3.3)))
            packages, colour = rng.choice(((BRANDS, hue), (BRANDS, hue), (COLOURED, None)))
            sheet.label(sheet.stamp(mark, pick_icon(rng, packages), colour), "logo")
            sheet.text(
                mark.x2 + 0.4 * em, box.centre[1], sheet.words(4, 8), scale=rng.uniform(1.6, 2.4)
            )
        elif kind < 0.42:
            box = box._replace(y2=y + sheet.ems(0.5, 1.3))
            radius = rng.choice((0, em))
            sheet.shape(box, radius, sheet.tint(0.08, 0.2))
            sheet.shape(box._replace(x2=x + rng.uniform(0.1, 0.9) * box.width), radius, hue)
        else:
            is_card = kind > 0.75 and box.height > 4 * em
            fill = (
                sheet.tint(0, 0.06)
                if is_card
                else mix(sheet.paper, hue, rng.choice((0.12, 0.2, 0.3, 1)))
            )
            border = sheet.tint(0.1, 0.3) if is_card else rng.choice((None, mix(fill, hue, 0.4)))
            sheet.shape(box, sheet.ems(0, 0.9), fill, border, shadow=rng.choice((0, 0, 0.15)))
            inner, count = grown(box, -0.9 * em), max(int(box.height / em / 1.5 - 0.7), 1)
            start = inner.x1 + 1.8 * em * sheet.chance(0.4)
            for line in range(count):
                middle = box.centre[1] + (line - (count - 1) / 2) * 1.5 * em
                if start > inner.x1 and not line:
                    glyphs.icon(sheet, glyphs.cell(inner.x1, middle, 1.2 * em), ink_on(fill))
                text = sheet.words(4, 12) if is_card else sheet.words(24, 50)
                while start + sheet.text_width(text) > inner.x2 and text:
                    text = text[:-3]
                sheet.text(start, middle, text, ink_on(fill), 1.4 if is_card and line == 1 else 1)
        y = round(box.y2) + sheet.ems(0.6, 1.6)
