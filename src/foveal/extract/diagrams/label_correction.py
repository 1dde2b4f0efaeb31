"""The text of nodes and labels, read again where an outline or an arrow got in OCR's way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foveal.extract.diagrams.binarize import Sheet
from foveal.extract.diagrams.node_regions import Mask, Shape, paper_behind
from foveal.geometry import whole_pixels
from foveal.imaging.arrays import square
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

_STRAY_END = re.compile(r"^\W|\W$")
_STROKES = set("()[]{}<>|/\\_-–—.,'’iIl1→← ")
_LETTER_CONTRAST = 60


@dataclass
class Proofreader:
    scene: Scene
    readings_left: int = 6
    """Each costs as much as OCR spent on the line, and all must cost less than OCR did."""

    def in_node(self, shape: Shape) -> list[TextLine]:
        return [self._without_outline(text, shape) for text in shape.texts]

    def beside_lines(self, texts: Sequence[TextLine], sheet: Sheet, lines: Mask) -> list[TextLine]:
        """`lines` marks the followed arrows on the sheet."""
        read = []
        for text in texts:
            area = Box(*self.scene.within(text.box))
            crossed = lines[sheet.window(sheet.place(area))]
            height, width = crossed.shape
            is_beside = not crossed[height // 3 : -height // 3, width // 3 : -width // 3].any()
            if text.confidence != "high" and crossed.any() and is_beside:
                size = round(area.width), round(area.height)
                text = self._again(text, area, cv2.resize(crossed, size) > 0)
            read.append(text)
        return read

    def _without_outline(self, text: TextLine, shape: Shape) -> TextLine:
        """OCR may take the outline for a bracket, or leave a colon outside its box."""
        box = text.box
        margin = round(box.height / 3)
        area = Box(*self.scene.within(box._replace(x1=box.x1 - margin, x2=box.x2 + margin)))
        left, top, right, bottom = whole_pixels(area)
        hull = cv2.convexHull(cv2.findNonZero(shape.mask)) + shape.corners[:2]
        inside = np.zeros((bottom - top, right - left), np.uint8)
        cv2.fillConvexPoly(inside, (hull - (left, top)).astype(np.int32), (1,))
        contrast = np.abs(self.scene.pixels[top:bottom, left:right] - shape.fill).max(2)
        letters = (contrast > _LETTER_CONTRAST) & (cv2.erode(inside, square(3)) > 0)
        inked = np.flatnonzero(letters[margin:-margin].any(0)) + left
        if not len(inked):
            return text
        is_clipped = inked[0] <= box.x1 or inked[-1] >= box.x2
        is_doubtful = text.confidence != "high" or _STRAY_END.search(text.text.rstrip("?"))
        if not is_clipped and not is_doubtful:
            return text
        return self._again(text, area, inside == 0)

    def _again(self, text: TextLine, area: Box, wiped: NDArray[np.bool_]) -> TextLine:
        if self.readings_left <= 0:
            return text
        self.readings_left -= 1
        left, top, right, bottom = whole_pixels(area)
        patch = self.scene.pixels[top:bottom, left:right].copy()
        patch[wiped] = paper_behind(self.scene, text.box)
        wording, confidence = self.scene.rereader.read(patch, Box(0, 0, right - left, bottom - top))
        is_surer = confidence == "high" and text.confidence != "high"
        if confidence != "low" and wording and _is_better(wording, text.text, is_surer):
            return text.model_copy(update={"text": wording, "confidence": confidence})
        return text


def _is_better(new: str, old: str, is_surer: bool) -> bool:
    """A second reading may drop strokes and find a clipped sign; more only if it is surer."""
    if new in old:
        return set(old.replace(new, "", 1)) <= _STROKES
    if old in new:
        return all(
            one in ":#$@?!" or (is_surer and one.isalnum()) for one in new.replace(old, "", 1)
        )
    return is_surer
