"""A picture with its text: what every reader of structure starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from foveal.evidence import Box, Checkpoint, Confidence, Corners, Observation
from foveal.geometry import clamp, project, whole_pixels
from foveal.images.picture import Picture
from foveal.readers.pixels.look import Look, judge_look
from foveal.readers.pixels.words import Word, split_words
from foveal.readers.text import Engine, read_text
from foveal.readers.text.confidence import rate
from foveal.readers.text.line import corners, turned
from foveal.readers.text.recognition import recognise
from foveal.settings import Settings


@dataclass(frozen=True, eq=False)
class Scene:
    picture: Picture
    texts: Sequence[Observation]
    """In reading order. Each has a `pixel_box` in this picture."""
    engine: Engine = "auto"
    checkpoint: Checkpoint = lambda: None
    settings: Settings = field(default_factory=Settings)

    @cached_property
    def pixels(self) -> NDArray[np.uint8]:
        return np.asarray(self.picture.image)

    @cached_property
    def grey(self) -> NDArray[np.uint8]:
        return np.asarray(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY))

    @cached_property
    def look(self) -> Look:
        return judge_look(self.picture.image, [box_of(text) for text in self.texts])

    @cached_property
    def text_height(self) -> float:
        """The usual height of a line's box: the unit that makes sizes independent of density."""
        sides = [min(box.width, box.height) for box in map(box_of, self.texts)]
        return float(np.median(sides)) if sides else 18.0

    @property
    def reads_lines(self) -> bool:
        """Whether the engine can read one box without a whole OCR pass."""
        return self.engine not in ("none", "tesseract")

    def within(self, box: Box) -> Corners:
        """The whole pixels of the picture that `box` touches."""
        return whole_pixels(clamp(box, *self.picture.image.size))

    def words(self, text: Observation) -> list[Word]:
        """The words of a level line, each boxed closely around its ink."""
        return split_words(self.grey, text.text, box_of(text))

    def read_line(self, box: Box, turns: int = 0) -> tuple[str, Confidence]:
        """Read a box that holds one line, lying `turns` quarter turns clockwise."""
        if not self.reads_lines:
            return " ".join(text.text for text in self.read_area(box)), "low"
        guess = recognise(self.pixels, turned(corners(box), turns))
        return guess.text, rate(guess)

    def read_area(self, box: Box, zoom: float = 1) -> list[Observation]:
        """Look for text again in one part, enlarged `zoom` times. It costs a whole OCR pass."""
        area = Box(*self.within(box))
        if not area.area:
            return []
        size = max(round(area.width * zoom), 1), max(round(area.height * zoom), 1)
        part = self.picture.image.crop(area).resize(size, Image.Resampling.BICUBIC)
        found = read_text(Picture(part), self.engine, "auto", self.checkpoint).observations
        self.checkpoint()  # Past the deadline, that reading may be only a part.
        boxes = [whole_pixels(project(box_of(text), size, area)) for text in found]
        return [t.model_copy(update={"pixel_box": b}) for t, b in zip(found, boxes, strict=True)]


def is_monospaced(text: Observation) -> bool:
    """Whether it was read on a grid of characters, as in a terminal."""
    return text.place is not None and text.place.column is not None


def box_of(seen: Observation) -> Box:
    return Box(*seen.pixel_box or (0, 0, 0, 0))
