"""The text of nodes and labels, read again where an outline or an arrow got in OCR's way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from foveal.evidence import Box, Observation
from foveal.geometry import clamp, grown, whole_pixels
from foveal.images.picture import Picture
from foveal.readers.pixels.diagrams.shapes import Mask, Shape, paper_behind
from foveal.readers.pixels.diagrams.sheet import Sheet
from foveal.readers.pixels.scene import Scene, box_of

_STRAY_END = re.compile(r"^\W|\W$")


@dataclass
class Proofreader:
    scene: Scene
    readings_left: int = 6
    """Each costs as much as OCR spent on the line, and all must cost less than OCR did."""

    def in_node(self, shape: Shape) -> list[Observation]:
        return [self._without_outline(text, shape) for text in shape.texts]

    def beside_lines(
        self, texts: Sequence[Observation], sheet: Sheet, lines: Mask
    ) -> list[Observation]:
        """`lines` marks the followed arrows on the sheet."""
        read = []
        for text in texts:
            area = self._area(text)
            crossed = lines[sheet.window(sheet.place(area))]
            if text.confidence != "high" and crossed.any():
                size = round(area.width), round(area.height)
                text = self._again(text, cv2.resize(crossed, size) > 0, must_be_sure=True)
            read.append(text)
        return read

    def _without_outline(self, text: Observation, shape: Shape) -> Observation:
        if text.confidence == "high" and not _STRAY_END.search(text.text.rstrip("?")):
            return text
        area = self._area(text)
        hull = cv2.convexHull(cv2.findNonZero(shape.mask)) + shape.corners[:2]
        inside = np.zeros((round(area.height), round(area.width)), np.uint8)
        cv2.fillConvexPoly(inside, (hull - area[:2]).astype(np.int32), (1,))
        return text if inside.all() else self._again(text, inside == 0, must_be_sure=False)

    def _area(self, text: Observation) -> Box:
        return Box(*whole_pixels(clamp(grown(box_of(text), 1), *self.scene.picture.image.size)))

    def _again(self, text: Observation, wiped: np.ndarray, must_be_sure: bool) -> Observation:
        if self.readings_left <= 0 or self.scene.engine in ("none", "tesseract"):
            return text
        self.readings_left -= 1
        left, top, right, bottom = whole_pixels(self._area(text))
        patch = self.scene.pixels[top:bottom, left:right].copy()
        patch[wiped] = paper_behind(self.scene, box_of(text))
        alone = Scene(Picture(Image.fromarray(patch)), [], self.scene.engine)
        wording, confidence = alone.read_line(Box(0, 0, right - left, bottom - top))
        is_trimmed = wording in text.text and len(text.text) - len(wording) <= 2
        if (
            not wording
            or confidence == "low"
            or (must_be_sure and not (is_trimmed or confidence == "high"))
        ):
            return text
        return text.model_copy(update={"text": wording, "confidence": confidence})
