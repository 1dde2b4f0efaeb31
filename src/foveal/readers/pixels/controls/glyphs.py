"""Gathers ink into glyphs, and tells the icons among them from the words."""

import re
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from foveal.evidence import Box, Observation
from foveal.geometry import enclosing, grown
from foveal.readers.pixels.controls.parts import Control, Glyph, Layer, outside
from foveal.readers.pixels.controls.screen import Screen, contrast, crop
from foveal.readers.pixels.controls.symbols import ink_of, name_symbol
from foveal.readers.pixels.scene import box_of

_INK, _LOSSY_INK = 30, 44  # Levels of brightness.
_BRIDGE = 0.24  # em
_LARGEST = 3.4  # em
_SMALLEST = 0.72  # em
_IDEOGRAPH = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")


def find_glyphs(screen: Screen, boxes: Iterable[Box]) -> Layer[Glyph]:
    """The outlines of `boxes` are left out, so that they do not join up what they hold."""
    mask = cv2.threshold(screen.edges, _LOSSY_INK if screen.lossy else _INK, 1, cv2.THRESH_BINARY)[
        1
    ]
    small = np.zeros_like(mask)
    frames = {tuple(round(side / 4) for side in box) for box in boxes}
    kept = []
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        is_rule = width > _LARGEST * screen.em and height < 0.45 * screen.em
        if height > _LARGEST * screen.em or is_rule or (screen.lossy and width * height < 7):
            continue
        if height > 1.5 * screen.em and width > 1.5 * height and _is_boxy(contour, width * height):
            continue
        if (
            round(x / 4),
            round(y / 4),
            round((x + width - 1) / 4),
            round((y + height - 1) / 4),
        ) in frames:
            continue
        kept.append((x, y, width, height))
    screen.scene.checkpoint()
    reach = max(round(_BRIDGE * screen.em) - 1, 1)
    for x, y, width, height in kept:
        small[y : y + height + reach, x : x + width + reach] = 1
    joined = map(
        cv2.boundingRect, cv2.findContours(small, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    )
    return Layer(
        Glyph(Box(x, y, x + max(width - reach - 1, 1), y + max(height - reach - 1, 1)))
        for x, y, width, height in joined
    )


def _is_boxy(contour: cv2.typing.MatLike, area: int) -> bool:
    return cv2.contourArea(contour) > 0.8 * area


def find_icons(screen: Screen, glyphs: Layer[Glyph], marks: Sequence[Control]) -> list[Control]:
    """Glyphs that are no words, each boxed around its ink."""
    texts = screen.scene.texts
    runs = sum(len(_IDEOGRAPH.findall(text.text)) > 3 for text in texts)
    free = Layer(outside(glyphs, (mark.box for mark in marks)))
    words: set[Glyph] = set()
    for text in texts:
        screen.scene.checkpoint()
        held = sorted(free.within(screen.shrunk(box_of(text))), key=lambda glyph: glyph.box.x1)
        words.update(_words_among(screen, held, text, ideographic=runs > 1))
    icons = []
    for glyph in free:
        if glyph not in words and _is_icon_sized(glyph.box, screen.em, least=0.4):
            screen.scene.checkpoint()
            name = name_symbol(ink_of(screen, glyph.box))
            if (name or _is_drawing(glyph.box, screen.em)) and _is_on_calm_ground(
                screen, glyph.box
            ):
                icons.append(Control(glyph.box, "icon", name, plain=bool(name)))
    return icons


def _is_icon_sized(box: Box, em: float, least: float) -> bool:
    return least * em <= max(box.width, box.height) <= _LARGEST * em


def _is_drawing(box: Box, em: float) -> bool:
    return _is_icon_sized(box, em, _SMALLEST) and 0.55 < box.width / box.height < 1.7


def _is_on_calm_ground(screen: Screen, box: Box) -> bool:
    """A speck in a photograph has more of the same around it."""
    around = screen.patch(grown(box, 3))
    rim = np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]])
    strongest = int(crop(screen.edges, grown(box, 1)).max())
    return bool((contrast(rim) > max(0.12 * strongest, 10)).mean() < 0.2)


def _words_among(
    screen: Screen, held: list[Glyph], text: Observation, ideographic: bool
) -> list[Glyph]:
    """OCR reads icons as letters, alone ("Q") or with their neighbours ("Q Search")."""
    letters = text.text.replace(" ", "")
    if not held or (text.place and text.place.column is not None and len(letters) > 3):
        return held
    em = screen.em
    wide = [glyph for glyph in held if glyph.box.width > 1.6 * glyph.box.height]
    if len(letters) <= len(held) + 2 and (not wide or len(letters) == 1):
        is_script = ideographic and _IDEOGRAPH.match(letters) and text.confidence != "low"
        return [g for g in held if is_script or _is_lettering(screen, g.box, letters, len(held))]
    words = []
    body = max(held, key=lambda glyph: glyph.box.width).box
    for index, glyph in enumerate(held):
        box = glyph.box
        before = box.x1 - held[index - 1].box.x2 if index else 9 * em
        after = held[index + 1].box.x1 - box.x2 if index + 1 < len(held) else 9 * em
        size = max(box.width, box.height)
        apart = len(held) > 1 and min(before, after) > 0.3 * body.height and max(before, after) > em
        if apart and _is_drawing(box, em) and size > 0.85 * body.height and _is_whole(screen, box):
            if not ideographic or min(before, after) > 0.45 * body.height:
                continue
        elif apart and after > em and name_symbol(ink_of(screen, box)) == "chevron down":
            continue
        words.append(glyph)
    return words


def _is_whole(screen: Screen, box: Box) -> bool:
    """A short word has blank columns between its letters, and a capital is narrow."""
    ink = ink_of(screen, box)
    return bool(
        ink.size
        and ink.any(0).all()
        and max(ink.shape) > 0.82 * screen.em
        and ink.shape[1] < 1.35 * ink.shape[0]
    )


def _is_lettering(screen: Screen, box: Box, letters: str, glyphs: int) -> bool:
    """Whether a glyph that OCR read as a character or two really is that."""
    if not letters.isascii() or not any(one.isalnum() for one in letters):
        return False
    ink = ink_of(screen, box)
    name = name_symbol(ink)
    if name in ("more", "search", "menu", "settings", "chevron down", "check"):
        return False
    if name == "close":
        return box.width < 0.9 * box.height
    if len(letters) > glyphs and not ink.any(0).all():
        return True
    return (
        box.width < 0.76 * box.height
        and box.height < 0.9 * screen.em
        or box.height < 0.8 * screen.em
        and not name
    )


def squared(icon: Control, em: float) -> Box:
    """Icons are drawn with a margin in a square cell, and a cross with a wider one."""
    side = max(icon.box.width, icon.box.height) * (1.5 if icon.text == "close" else 1.12)
    x, y = icon.box.centre
    return enclosing([icon.box, grown(Box(x, y, x, y), max(side, em) / 2)])
