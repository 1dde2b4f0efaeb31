"""Separates the icons from the words among the blobs. OCR cannot: it reads a lens as "Q"."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from foveal.extract.controls.blobs import MAX_ICON_SIZE
from foveal.extract.controls.candidates import ControlCandidate, InkBlob
from foveal.extract.controls.icon_templates import classify_icon, foreground_mask
from foveal.extract.controls.screen import Screen, crop
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.geometry import enclosing, grown
from foveal.imaging.background import grey_contrast
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

# In em.
_MIN_SIZE = 0.7
_MIN_NAMED_SIZE = 0.4
_MAX_DASH_LENGTH = 1.7
_WIDER_THAN_A_SPACE = 0.5

_IDEOGRAPH = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")
_UNLIKE_LETTERS = ("more", "search", "menu", "settings", "chevron down", "check")


def find_icons(
    screen: Screen, blobs: SpatialIndex[InkBlob], checkables: Sequence[ControlCandidate]
) -> list[ControlCandidate]:
    """Return the icons, each with the tight box of its ink."""
    texts, em = screen.scene.lines, screen.em
    ideographic = sum(len(_IDEOGRAPH.findall(text.text)) > 3 for text in texts) > 1
    words = {blob for checkable in checkables for blob in blobs.within(checkable.box)}
    for text in texts:
        screen.scene.checkpoint()
        held = [g for g in blobs.within(screen.from_scene(text.box)) if g not in words]
        held.sort(key=lambda blob: blob.box.x1)
        words.update(_words_among(screen, held, text, ideographic))
    icons = []
    for blob in blobs:
        box = blob.box
        if (
            blob not in words
            and _MIN_NAMED_SIZE <= max(box.width, box.height) / em <= MAX_ICON_SIZE
        ):
            screen.scene.checkpoint()
            if _has_uniform_background(screen, box):
                name = _name(screen, box)
                if name or _is_icon_sized(box, em):
                    icons.append(ControlCandidate(box, "icon", name, certain=bool(name)))
    return _with_menus(icons, em)


def _with_menus(icons: list[ControlCandidate], em: float) -> list[ControlCandidate]:
    """Merge each stack of three dashes into a menu icon, whose bars may be separate blobs."""
    dashes = SpatialIndex(icon for icon in icons if icon.text == "minus")
    joined: set[ControlCandidate] = set()
    menus = []
    for dash in dashes:
        stack = dashes.within(dash.box._replace(y2=dash.box.y2 + 1.5 * em))
        if len(stack) == 3 and joined.isdisjoint(stack):
            joined.update(stack)
            menus.append(ControlCandidate(enclosing(bar.box for bar in stack), "icon", "menu"))
    return [icon for icon in icons if icon not in joined] + menus


def icon_cell(icon: ControlCandidate, em: float) -> Box:
    """Return the square cell that an icon is drawn in. A cross has a wider margin."""
    side = max(icon.box.width, icon.box.height) * (1.5 if icon.text == "close" else 1.12)
    x, y = icon.box.centre
    return enclosing([icon.box, grown(Box(x, y, x, y), max(side, em) / 2)])


def _name(screen: Screen, box: Box) -> str:
    """Return the name of the icon in the box, or ""."""
    name = classify_icon(foreground_mask(screen, box))
    return "" if name == "minus" and box.width > _MAX_DASH_LENGTH * screen.em else name


def _is_icon_sized(box: Box, em: float) -> bool:
    is_sized = _MIN_SIZE <= max(box.width, box.height) / em <= MAX_ICON_SIZE
    return is_sized and 0.55 < box.width / box.height < 1.7


def _has_uniform_background(screen: Screen, box: Box) -> bool:
    """Return whether the box's surroundings are flat, unlike those of a detail in a photo."""
    strongest = int(crop(screen.edges, grown(box, 1)).max())
    outliers = grey_contrast(screen.border(box, 3)) > max(0.14 * strongest, 10)
    return bool(outliers.sum() < 0.27 * len(outliers))


def _words_among(
    screen: Screen, held: list[InkBlob], text: TextLine, ideographic: bool
) -> list[InkBlob]:
    """Return the blobs of an OCR line that are text, and not icons."""
    letters = text.text.replace(" ", "")
    is_on_grid = text.is_monospaced
    if not held or (is_on_grid and len(letters) > 3):
        return held
    is_a_word = re.search(r"[A-Za-z][a-z]{2}|[A-Z]{4}", text.text) and len(set(letters)) > 2
    has_wide = any(blob.box.width > 1.6 * blob.box.height for blob in held)
    if len(letters) == 1 or (len(letters) <= len(held) + 2 and not (has_wide or is_a_word)):
        if ideographic and _IDEOGRAPH.match(letters) and text.confidence != "low":
            return held
        return [g for g in held if _is_text(screen, g.box, len(letters) > len(held), letters)]
    if len(held) == 1:
        return held
    body = max(held, key=lambda blob: blob.box.width).box.height
    gaps = [math.inf, *(b.box.x1 - a.box.x2 for a, b in pairwise(held)), math.inf]
    return [
        blob
        for blob, before, after in zip(held, gaps, gaps[1:], strict=False)
        if max(before, after) < screen.em
        or not _is_icon_beside_text(screen, blob.box, min(before, after), body, ideographic)
    ]


def _is_icon_beside_text(
    screen: Screen, box: Box, gap: float, body: float, ideographic: bool
) -> bool:
    """Return whether a blob at the end of a run of words is an icon. `body` is their height."""
    size, em = max(box.width, box.height), screen.em
    if gap < (0.45 if ideographic else 0.3) * body or box.width > 2.2 * box.height:
        return False
    is_far = gap >= _WIDER_THAN_A_SPACE * max(em, body)
    if _is_icon_sized(box, em) and size > (0.7 if is_far else 0.85) * body:
        ink = foreground_mask(screen, box)
        # A short word has blank columns between its letters, and a capital is low.
        if (
            ink.size
            and ink.any(0).all()
            and (is_far or (size > 0.82 * em and box.width < 1.35 * box.height))
        ):
            return True
    return (is_far or box.height < 0.6 * em) and _name(screen, box) in _UNLIKE_LETTERS


def _is_text(screen: Screen, box: Box, several: bool, letters: str) -> bool:
    """Return whether a blob that OCR read as a character, or as `several`, really is that."""
    if not letters.isascii() or not any(one.isalnum() for one in letters):
        return False
    name = _name(screen, box)
    if name in _UNLIKE_LETTERS:
        return False
    if name == "close":
        return box.width < 0.9 * box.height
    if several and not foreground_mask(screen, box).any(0).all():
        return True
    is_narrow = box.width < 0.78 * box.height and (
        box.height < 0.9 * screen.em or (letters.isdigit() and letters not in "08")
    )
    return is_narrow or (max(box.width, box.height) < 0.8 * screen.em and not name)
