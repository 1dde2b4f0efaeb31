"""Tells the icons among the glyphs from the words. OCR cannot: it reads a lens as "Q"."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from foveal.extract.controls.glyphs import LARGEST
from foveal.extract.controls.icon_templates import ink_of, name_symbol
from foveal.extract.controls.parts import Control, Glyph, Layer
from foveal.extract.controls.screen import Screen, contrast, crop
from foveal.geometry import enclosing, grown
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

# In em.
_SMALLEST = 0.7
_SMALLEST_NAMED = 0.4
_LONGEST_DASH = 1.7
_WIDER_THAN_A_SPACE = 0.5

_IDEOGRAPH = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")
_UNLIKE_LETTERS = ("more", "search", "menu", "settings", "chevron down", "check")


def find_icons(screen: Screen, glyphs: Layer[Glyph], marks: Sequence[Control]) -> list[Control]:
    """Each is boxed closely around its ink."""
    texts, em = screen.scene.lines, screen.em
    ideographic = sum(len(_IDEOGRAPH.findall(text.text)) > 3 for text in texts) > 1
    words = {glyph for mark in marks for glyph in glyphs.within(mark.box)}
    for text in texts:
        screen.scene.checkpoint()
        held = [g for g in glyphs.within(screen.shrunk(text.box)) if g not in words]
        held.sort(key=lambda glyph: glyph.box.x1)
        words.update(_words_among(screen, held, text, ideographic))
    icons = []
    for glyph in glyphs:
        box = glyph.box
        if glyph not in words and _SMALLEST_NAMED <= max(box.width, box.height) / em <= LARGEST:
            screen.scene.checkpoint()
            if _is_on_calm_ground(screen, box):
                name = _name(screen, box)
                if name or _is_drawing(box, em):
                    icons.append(Control(box, "icon", name, plain=bool(name)))
    return _with_menus(icons, em)


def _with_menus(icons: list[Control], em: float) -> list[Control]:
    """The bars of a menu icon may lie too far apart to be one glyph."""
    dashes = Layer(icon for icon in icons if icon.text == "minus")
    joined: set[Control] = set()
    menus = []
    for dash in dashes:
        stack = dashes.within(dash.box._replace(y2=dash.box.y2 + 1.5 * em))
        if len(stack) == 3 and joined.isdisjoint(stack):
            joined.update(stack)
            menus.append(Control(enclosing(bar.box for bar in stack), "icon", "menu"))
    return [icon for icon in icons if icon not in joined] + menus


def squared(icon: Control, em: float) -> Box:
    """Icons are drawn with a margin in a square cell, and a cross with a wider one."""
    side = max(icon.box.width, icon.box.height) * (1.5 if icon.text == "close" else 1.12)
    x, y = icon.box.centre
    return enclosing([icon.box, grown(Box(x, y, x, y), max(side, em) / 2)])


def _name(screen: Screen, box: Box) -> str:
    name = name_symbol(ink_of(screen, box))
    return "" if name == "minus" and box.width > _LONGEST_DASH * screen.em else name


def _is_drawing(box: Box, em: float) -> bool:
    is_sized = _SMALLEST <= max(box.width, box.height) / em <= LARGEST
    return is_sized and 0.55 < box.width / box.height < 1.7


def _is_on_calm_ground(screen: Screen, box: Box) -> bool:
    """A speck in a photograph has more of the same around it."""
    strongest = int(crop(screen.edges, grown(box, 1)).max())
    unrest = contrast(screen.rim(box, 3)) > max(0.14 * strongest, 10)
    return bool(unrest.sum() < 0.27 * len(unrest))


def _words_among(
    screen: Screen, held: list[Glyph], text: TextLine, ideographic: bool
) -> list[Glyph]:
    letters = text.text.replace(" ", "")
    is_on_grid = text.is_monospaced
    if not held or (is_on_grid and len(letters) > 3):
        return held
    is_a_word = re.search(r"[A-Za-z][a-z]{2}|[A-Z]{4}", text.text) and len(set(letters)) > 2
    has_wide = any(glyph.box.width > 1.6 * glyph.box.height for glyph in held)
    if len(letters) == 1 or (len(letters) <= len(held) + 2 and not (has_wide or is_a_word)):
        if ideographic and _IDEOGRAPH.match(letters) and text.confidence != "low":
            return held
        return [g for g in held if _is_lettering(screen, g.box, len(letters) > len(held), letters)]
    if len(held) == 1:
        return held
    body = max(held, key=lambda glyph: glyph.box.width).box.height
    gaps = [math.inf, *(b.box.x1 - a.box.x2 for a, b in pairwise(held)), math.inf]
    return [
        glyph
        for glyph, before, after in zip(held, gaps, gaps[1:], strict=False)
        if max(before, after) < screen.em
        or not _is_set_off(screen, glyph.box, min(before, after), body, ideographic)
    ]


def _is_set_off(screen: Screen, box: Box, gap: float, body: float, ideographic: bool) -> bool:
    """Whether a glyph at the end of a run of words is an icon. `body` is the words' height."""
    size, em = max(box.width, box.height), screen.em
    if gap < (0.45 if ideographic else 0.3) * body or box.width > 2.2 * box.height:
        return False
    is_far = gap >= _WIDER_THAN_A_SPACE * max(em, body)
    if _is_drawing(box, em) and size > (0.7 if is_far else 0.85) * body:
        ink = ink_of(screen, box)
        # A short word has blank columns between its letters, and a capital is low.
        if (
            ink.size
            and ink.any(0).all()
            and (is_far or (size > 0.82 * em and box.width < 1.35 * box.height))
        ):
            return True
    return (is_far or box.height < 0.6 * em) and _name(screen, box) in _UNLIKE_LETTERS


def _is_lettering(screen: Screen, box: Box, several: bool, letters: str) -> bool:
    """Whether a glyph that OCR read as a character, or as `several`, really is that."""
    if not letters.isascii() or not any(one.isalnum() for one in letters):
        return False
    name = _name(screen, box)
    if name in _UNLIKE_LETTERS:
        return False
    if name == "close":
        return box.width < 0.9 * box.height
    if several and not ink_of(screen, box).any(0).all():
        return True
    is_narrow = box.width < 0.78 * box.height and (
        box.height < 0.9 * screen.em or (letters.isdigit() and letters not in "08")
    )
    return is_narrow or (max(box.width, box.height) < 0.8 * screen.em and not name)
