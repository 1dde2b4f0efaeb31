"""Draws what passes for controls and is none: letters, cells, diagrams, charts and banners."""

import string

from foveal.geometry import grown, sized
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
            sheet.shape(bullet, rng.choice((0, size, size)), rng.choice((sheet.ink, None)), sheet.ink)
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
    step, left, first = sheet.ems(1.25, 2), sheet.ems(0.3, 2), rng.choice((0, 1, 7, 95))
    has_gutter, is_striped, y = sheet.chance(0.6), sheet.chance(0.4), sheet.ems(0.3, 1)
    while y + step < sheet.height:
        lines = rng.choice((1, 1, 1, 2, 4))
        box = Box(left, y, sheet.width - left, y + lines * step)
        if is_striped or sheet.chance(0.3):
            fill = rng.choice((sheet.tint(0.03, 0.15), mix(sheet.paper, vivid(rng), 0.2)))
            sheet.shape(box, rng.choice((0, 0, em / 4)), fill, rng.choice((None, None, sheet.tint(0.1, 0.3))))
        for line in range(lines):
            middle, x, first = y + (line + 0.5) * step, left + 0.4 * em, first + 1
            if has_gutter:
                sheet.text(x, middle, str(first), sheet.tint(0.4, 0.6))
                x += 2.5 * em
            text = sheet.words(5, 36) if sheet.chance(0.8) else rng.choice(("}", "{", "});", "]", ")"))
            sheet.text(x + rng.randrange(3) * em, middle, text, rng.choice((sheet.ink, vivid(rng))))
        y += lines * step
        if is_striped and sheet.chance(0.6):
            sheet.text(left, y + 0.6 * step, sheet.words(20, 44))
            y += round(1.2 * step)


def grid(sheet: Sheet) -> None:
    """Draw a table, a spreadsheet, graph paper, a calendar or a heat map."""
    rng, height = sheet.rng, sheet.ems(0.8, 2.8)
    is_square, line = sheet.chance(0.35) or height < 1.3 * sheet.em, sheet.tint(0.1, 0.9)
    gap = sheet.ems(0.12, 0.3) if is_square and sheet.chance(0.3) else -sheet.hair
    widths = [height if is_square else sheet.ems(2, rng.choice((7, 7, 24))) for _ in range(rng.randint(2, 40))]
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
            text = str(rng.randrange(32)) if width < 4 * sheet.em else sheet.words(1, int(width / sheet.em))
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
    for y in range(sheet.ems(0.3, 2), sheet.height, step):
        for x in range(sheet.ems(0.3, 2), sheet.width, pitch):
            text = sheet.words(1, 7)
            box = sized(x, y, round(max(sheet.text_width(text) + sheet.ems(1, 3), height)), depth)
            middle = x + min(box.width / 2, 2 * em)
            sheet.shape(Box(middle, box.y2, middle + sheet.hair, y + step), 0, line)
            head = sized(middle - 0.4 * em, y + step - 0.8 * em, 0.8 * em, 0.8 * em)
            tip = rng.choice(([(0, 0), (0.5, 1), (1, 0), (0, 0)], [(0.5, 0), (0.9, 0.5), (0.5, 1), (0.1, 0.5), (0.5, 0)]))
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
                    sheet.shape(marker, rng.choice((0, em)), rng.choice((None, mix(hue, fill, 0.5))), hue)
                    sheet.text(x + 1.3 * em, top, text[:3], ink_on(fill), 0.9)


def chart(sheet: Sheet) -> None:
    """Draw a legend above bars, or above lines with markers."""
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
    places = [(x, rng.uniform(plot.y1, plot.y2 - em)) for x in range(round(plot.x1 + em), round(plot.x2), pitch)]
    if look < 0.2:
        for top in range(round(plot.y1), round(plot.y2 - pitch), pitch):
            bar = sized(plot.x1, top, rng.uniform(0.05, 1) * plot.width, 0.7 * pitch)
            sheet.shape(bar, radius, colours[0])
        return
    if 0.5 < look < 0.8 and len(places) > 1:
        shares = [((x - plot.x1) / plot.width, (y - plot.y1) / plot.height) for x, y in places]
        sheet.stroke(plot, shares, colours[0], 1.5 * sheet.hair)
    for x, y in places:
        if look < 0.5:
            sheet.shape(Box(x, y, x + 0.7 * pitch, plot.y2), radius, rng.choice(colours[:2]))
        else:
            sheet.shape(glyphs.cell(x - size / 2, y, size), size, sheet.paper if is_pale else colours[0], colours[0])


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
            sheet.text(mark.x2 + 0.4 * em, box.centre[1], sheet.words(4, 8), scale=rng.uniform(1.6, 2.4))
        elif kind < 0.42:
            box = box._replace(y2=y + sheet.ems(0.5, 1.3))
            radius = rng.choice((0, em))
            sheet.shape(box, radius, sheet.tint(0.08, 0.2))
            sheet.shape(box._replace(x2=x + rng.uniform(0.1, 0.9) * box.width), radius, hue)
        else:
            is_card = kind > 0.75 and box.height > 4 * em
            fill = sheet.tint(0, 0.06) if is_card else mix(sheet.paper, hue, rng.choice((0.12, 0.2, 0.3, 1)))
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
