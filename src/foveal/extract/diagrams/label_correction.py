"""Corrects the text of nodes and labels where an outline or an arrow got in OCR's way."""

import re
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.crop import BinarizedCrop
from foveal.extract.diagrams.node_regions import ByteMask, NodeRegion, convex_hull
from foveal.geometry import whole_pixels
from foveal.imaging.arrays import square, window
from foveal.imaging.background import colour_contrast, dominant_colour
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_STRAY_END = re.compile(r"^\W|\W$")
_BADGE = re.compile(r"^([©®@]|\(?[A-Z]?\)|[ACEI](?= [A-Z]\w+$)) ?(?=\w)")
"""The circled letter before the name of a class, as OCR reads it."""
_OUTLINE_END = re.compile(r"^[(\[{|][^)\]}]*$|^[^(\[{]*[)\]}|]$")
"""A bracket with no partner at either end of a name, which is how OCR reads an outline."""
_STROKES = set("()[]{}<>|/\\_-–—.,'’iIl1→← ")
_LETTER_CONTRAST = 60


def correct_node_text(scene: Scene, shape: NodeRegion) -> tuple[TextLine, ...]:
    """Return a node's lines, with the doubtful ones read again without its outline."""
    if shape.is_icon:
        return tuple(shape.texts)
    lines = tuple(_without_outline(scene, text, shape) for text in shape.texts)
    if shape.members is None:
        return lines
    return tuple(one.model_copy(update={"text": _BADGE.sub("", one.text)}) for one in lines)


def correct_connector_label(
    scene: Scene, texts: Sequence[TextLine], crop: BinarizedCrop, lines: ByteMask
) -> tuple[TextLine, ...]:
    """Return a label's text, read again where one of the traced `lines` passes beside it."""
    read = []
    for text in texts:
        area = Box(*scene.within(text.box))
        crossed = lines[crop.window(crop.to_crop(area))]
        height, width = crossed.shape
        is_beside = not crossed[height // 3 : -height // 3, width // 3 : -width // 3].any()
        if text.confidence != "high" and crossed.any() and is_beside:
            size = round(area.width), round(area.height)
            text = _reread(scene, text, area, cv2.resize(crossed, size) > 0)
        read.append(text)
    return tuple(read)


def _without_outline(scene: Scene, text: TextLine, shape: NodeRegion) -> TextLine:
    """Correct a line for which OCR may have read the outline as a bracket, or clipped a colon."""
    box = text.box
    margin = round(box.height / 3)
    area = Box(*scene.within(box._replace(x1=box.x1 - margin, x2=box.x2 + margin)))
    left, top, right, bottom = whole_pixels(area)
    hull = convex_hull(shape.mask) + shape.corners[:2]
    inside = np.zeros((bottom - top, right - left), np.uint8)
    cv2.fillConvexPoly(inside, (hull - (left, top)).astype(np.int32), (1,))
    contrast = colour_contrast(scene.pixels[window(area)], shape.fill)
    letters = (contrast > _LETTER_CONTRAST) & (cv2.erode(inside, square(3)) > 0)
    inked = np.flatnonzero(letters[margin:-margin].any(0)) + left
    if not len(inked):
        return text
    is_clipped = inked[0] <= box.x1 or inked[-1] >= box.x2
    is_doubtful = text.confidence != "high" or _STRAY_END.search(text.text.rstrip("?"))
    return _reread(scene, text, area, inside == 0) if is_clipped or is_doubtful else text


def _reread(scene: Scene, text: TextLine, area: Box, erased: NDArray[np.bool_]) -> TextLine:
    """Read `area` again with some pixels erased, and return the better of the two results."""
    patch = scene.pixels[window(area)].copy()
    patch[erased] = dominant_colour(scene.pixels[window(text.box)])
    wording, confidence = scene.rereader.read(patch, Box(0, 0, area.width, area.height))
    lost_outline = bool(_OUTLINE_END.search(text.text)) and not _OUTLINE_END.search(wording)
    is_surer = text.confidence != "high" and (confidence == "high" or lost_outline)
    if confidence != "low" and wording and _is_better(wording, text.text, is_surer):
        return text.model_copy(update={"text": wording, "confidence": confidence})
    return text


def _is_better(new: str, old: str, is_surer: bool) -> bool:
    """Accept a re-read that drops strokes or finds a clipped sign; others only if surer."""
    if new in old:
        return set(old.replace(new, "", 1)) <= _STROKES
    if old in new:
        return all(
            one in ":#$@?!" or (is_surer and one.isalnum()) for one in new.replace(old, "", 1)
        )
    return is_surer
