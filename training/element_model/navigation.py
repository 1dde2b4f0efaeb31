"""Draws toolbars, menus and tabs."""

from foveal.geometry import grown, sized
from training.element_model import glyphs
from training.element_model.forms import button_face, pick_radius
from training.element_model.sheet import Sheet, ink_on, mix


def toolbars(sheet: Sheet) -> None:
    """Draw rows of icons: bare, on buttons, between dividers or above captions."""
    rng, em, y = sheet.rng, sheet.em, sheet.ems(0.1, 1)
    while y + 2 * em < sheet.height:
        size = sheet.ems(0.9, rng.choice((1.4, 1.8, 2.4, 3.2)))
        side, is_framed = round(size * rng.uniform(1.3, 2.2)), sheet.chance(0.25)
        gap, radius, x = (
            sheet.ems(0, rng.choice((0.4, 3, 6))),
            pick_radius(sheet, side),
            sheet.ems(0, 2),
        )
        has_captions = gap + side > 3.5 * em and sheet.chance(0.6)
        while x + side < sheet.width:
            box, colour = sized(x, y, side, side), None
            if sheet.chance(0.12):
                x = round(sheet.text(x + em / 3, y + side / 2, sheet.words(1, 8)) + em / 3)
                continue
            if is_framed or sheet.chance(0.06):
                colour = button_face(sheet, box, radius)
                sheet.label(box, "button")
            glyphs.icon(sheet, grown(box, (size - side) / 2), colour)
            if has_captions:
                sheet.centred(sized(x, y + side, side, 0.7 * em), sheet.words(2, 4), scale=0.8)
            x += side + gap
            if sheet.chance(0.1):
                sheet.shape(
                    sized(x, y + (side - size) / 2, sheet.hair, size), 0, sheet.tint(0.15, 0.5)
                )
                x += sheet.ems(0.2, 0.6)
        y += side + sheet.ems(0.1, 1) + round(em) * has_captions
        if sheet.chance(0.5):
            sheet.shape(sized(0, y, sheet.width, sheet.hair), 0, sheet.tint(0.1, 0.3))
        y += sheet.ems(0.2, 1.5)


def menu(sheet: Sheet) -> None:
    """Draw a sidebar, tree or list: rows with icons, dots, avatars and badges beside the text."""
    rng, em = sheet.rng, sheet.em
    step, left, gap = sheet.ems(1.4, rng.choice((2, 3.4))), sheet.ems(0.7, 1.8), sheet.ems(0.2, 1)
    size, lead = (
        min(sheet.ems(0.85, 1.9), step - 3),
        rng.choices(("icon", "dot", "avatar", ""), (6, 1.3, 1.3, 1))[0],
    )
    is_tree, is_ruled, trail = sheet.chance(0.2), sheet.chance(0.2), rng.random()
    for y in range(round(0.7 * step), sheet.height - step // 2, step):
        x, colour = float(left), None
        if sheet.chance(0.17):
            box = sized(left // 3, y - step // 2, sheet.width - 2 * (left // 3), step)
            fill = rng.choice(
                (sheet.accent, mix(sheet.paper, sheet.accent, 0.18), sheet.tint(0.06, 0.2))
            )
            sheet.shape(box, pick_radius(sheet, step), fill)
            sheet.label(box, None if is_ruled else "entry")
            colour = ink_on(fill)
        elif is_ruled:
            sheet.shape(
                sized(left, y + step // 2, sheet.width, sheet.hair), 0, sheet.tint(0.1, 0.15)
            )
        if is_tree:
            x += em * rng.randint(0, 2)
            glyphs.arrow(sheet, x + 0.4 * em, y, colour or sheet.tint(0.5, 1))
            x += 1.2 * em
        if lead == "dot":
            x = glyphs.status_dot(sheet, x, y) + gap
        elif lead == "avatar":
            glyphs.avatar(sheet, box := glyphs.cell(x, y, 0.8 * step))
            x = box.x2 + gap
        elif lead:
            glyphs.icon(sheet, glyphs.cell(x, y, size), colour)
            x += size + gap
        x = sheet.text(x, y, sheet.words(3, 14), colour) + sheet.ems(0.25, 0.8)
        x = max(x, sheet.width - 3.5 * em) if trail < 0.3 else x
        if trail < 0.7 and sheet.chance(0.6):
            if step > 2 * em and sheet.chance(0.4):
                glyphs.round_button(sheet, box := glyphs.cell(x, y, 0.85 * step))
                x = box.x2
            elif sheet.chance(0.5):
                x = glyphs.badge(sheet, x, y)
            else:
                glyphs.icon(sheet, glyphs.cell(x, y, sheet.ems(0.85, 1.25)), colour)
                x += 1.25 * em
            if sheet.chance(0.4):
                sheet.text(x + em / 3, y, sheet.words(1, 8), colour)


def tabs(sheet: Sheet) -> None:
    """Draw rows of tabs: segments in a track, pills, or an editor's."""
    em, y = sheet.em, sheet.ems(0.3, 1)
    while y + 3 * em < sheet.height:
        height, padding, x = sheet.ems(1.8, 2.8), sheet.ems(0.7, 1.4), sheet.ems(0.5, 2)
        names = [sheet.words(3, 7) for _ in range(sheet.rng.randint(3, 4))]
        look, opened, radius = (
            sheet.rng.random(),
            sheet.rng.randrange(3),
            pick_radius(sheet, height),
        )
        widths = [round(sheet.text_width(name)) + 2 * padding for name in names]
        if look < 0.4:
            track = grown(sized(x, y, sum(widths), height), sheet.ems(0.12, 0.3))
            sheet.shape(track, radius + 2, sheet.tint(0.06, 0.14))
        elif look > 0.65:
            sheet.shape(
                sized(0, y + height - sheet.hair, sheet.width, sheet.hair), 0, sheet.tint(0.2, 0.3)
            )
        for index, (name, width) in enumerate(zip(names, widths, strict=True)):
            box, fill = sized(x, y, width, height), sheet.paper
            if look > 0.65:
                fill = sheet.paper if index == opened else sheet.tint(0.08, 0.09)
                sheet.shape(grown(box, sheet.hair / 2), 0, fill, sheet.tint(0.2, 0.22))
                if index == opened:
                    sheet.shape(
                        sized(x, sheet.rng.choice((y, box.y2 - sheet.hair)), width, 2 * sheet.hair),
                        0,
                        sheet.accent,
                    )
                sheet.label(box, "tab", index == opened)
            elif index == opened:
                fill = (
                    sheet.paper
                    if look < 0.4
                    else sheet.rng.choice((sheet.accent, sheet.tint(0.1, 0.2)))
                )
                sheet.shape(box, radius, fill, shadow=sheet.rng.choice((0, 0.15)))
                sheet.label(box, "tab", True)
            sheet.centred(box, name, ink_on(fill) if index == opened else sheet.tint(0.6, 0.9))
            x += width
        y += height + sheet.ems(1.2, 3)
