"""Tells the icons that say how their row is doing from those that are buttons or ornament."""

from collections.abc import Sequence

from foveal.geometry import are_level, gap
from foveal.page.icon_names.vocabulary import STATUS_GLYPHS
from foveal.render.colour_words import hue_word
from foveal.render.neighbours import Neighbours, box_of
from foveal.schema.evidence import Observation

# In grey, these are buttons or bullets.
_ONLY_IF_COLOURED = {"close", "dot", "circle", "clock", "info"}
_DOTS = ("dot", "circle")
_FARTHEST_AHEAD = 4  # In the dot's own heights.


def status_icons(controls: Sequence[Observation], near: Neighbours) -> set[str]:
    """Return the ids of the status glyphs."""
    icons = [one for one in controls if one.role == "icon" and one.text in STATUS_GLYPHS]
    dots = [one for one in icons if one.text in _DOTS]
    return {
        icon.id
        for icon in icons
        if icon.text not in _ONLY_IF_COLOURED or hue_word(icon.fill)
        if not _is_cut_off(icon, controls, near)
        if icon.text not in _DOTS or not _is_ornament(icon, dots, near)
    }


def _is_cut_off(icon: Observation, controls: Sequence[Observation], near: Neighbours) -> bool:
    """Whether a button's icon stands between a glyph and the words to its left."""
    if not (piece := near.level_with(icon)):
        return False
    box = box_of(icon)
    return any(
        box_of(piece).x2 < box_of(one).x1 < box.x1 and are_level(box, box_of(one))
        for one in controls
        if one.role == "icon" and one.image_id == icon.image_id
        if one.text and one.text not in STATUS_GLYPHS
    )


def _is_ornament(dot: Observation, dots: Sequence[Observation], near: Neighbours) -> bool:
    """Whether a dot is like a window's buttons: beside another, or alone far ahead of its text."""
    box = box_of(dot)
    others = [box_of(one) for one in dots if one is not dot and one.image_id == dot.image_id]
    if any(are_level(box, other) and gap(box, other) <= box.width for other in others):
        return True
    piece = near.level_with(dot)
    is_far_ahead = piece is not None and box_of(piece).x1 - box.x2 > _FARTHEST_AHEAD * box.height
    return is_far_ahead and not any(other.x1 < box.centre[0] < other.x2 for other in others)
