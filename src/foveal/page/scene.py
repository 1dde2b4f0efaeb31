"""A page's pixels with its lines of text: the input of every extractor."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from foveal.geometry import clamp, whole_pixels
from foveal.images.picture import Picture
from foveal.imaging.arrays import Pixels, window
from foveal.imaging.colour_names import name_colours
from foveal.imaging.image_type import ImageType, classify_image
from foveal.ocr.reread import Reread, Rereader
from foveal.page.marks import Medium, mark_lines
from foveal.page.marks.annotations import Annotation, find_annotations
from foveal.page.membership import innermost
from foveal.page.model import line_height
from foveal.page.words import WordBox, split_words
from foveal.schema.base import Box, Checkpoint, Corners, Mark
from foveal.schema.elements import AnyElement, BoxedElement, Control, PagePane, TextLine, Word
from foveal.settings import Settings

_MEDIA: dict[ImageType, Medium] = {"drawn": "screen", "paper": "paper"}


@dataclass(eq=False)
class Scene:
    """The pixels and lines of one page, with what is derived from them computed once."""

    picture: Picture
    lines: Sequence[TextLine]
    """In reading order."""
    rereader: Rereader = field(default_factory=Rereader)
    checkpoint: Checkpoint = lambda: None
    settings: Settings = field(default_factory=Settings)
    panes: Sequence[PagePane] = ()
    """In reading order. A line's `pane_index` counts among them."""

    @cached_property
    def pixels(self) -> Pixels:
        return np.asarray(self.picture.image)

    @cached_property
    def grey(self) -> Pixels:
        return np.asarray(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY))

    @cached_property
    def image_type(self) -> ImageType:
        return classify_image(self.picture.image, [line.box for line in self.lines])

    @cached_property
    def text_height(self) -> float:
        return line_height(self.lines)

    def with_own_budget(self, asked: bool) -> Self:
        """Return the scene with a fresh re-read budget, so that no extractor depends on another."""
        scene = copy.copy(self)
        scene.grey, scene.image_type = self.grey, self.image_type  # Derived once for all copies.
        scene.rereader = self.rereader.renewed(asked)
        return scene

    @cached_property
    def annotations(self) -> list[Annotation]:
        """What the sender drew to point at something."""
        # If the search fails, that costs the marks once, and not every extractor's result.
        vars(self)["annotations"] = []
        if self._medium is None:
            return []
        return find_annotations(self.pixels, self.lines, self.checkpoint)

    @cached_property
    def _medium(self) -> Medium | None:
        if self.picture.text_layer:
            return "document"
        return _MEDIA.get(self.image_type)

    def within(self, box: Box) -> Corners:
        """Return the whole pixels of the picture that `box` touches."""
        return whole_pixels(clamp(box, *self.picture.image.size))

    def pane_of(self, box: Box) -> int | None:
        """Return the index of the innermost pane that holds most of `box`."""
        return innermost([pane.box for pane in self.panes], box)

    def words(self, line: TextLine) -> list[WordBox]:
        """Return the words of a horizontal line, each boxed closely around its ink."""
        return split_words(self.grey, line.text, line.box)

    def reread(self, box: Box) -> Reread:
        """Read the one line in `box`, within the budget of the running extractor."""
        return self.rereader.read(self.pixels, box)

    def indexed_lines(self) -> list[TextLine]:
        """Return the lines with their words and colours, which is all that a query needs."""
        indexed = []
        for line in self.lines:
            words = tuple(
                Word(text=text, box=box, colours=name_colours(self.pixels[window(box)]))
                for text, box in self.words(line)
            )
            colours = tuple(dict.fromkeys(name for word in words for name in word.colours))
            indexed.append(line.model_copy(update={"words": words, "colours": colours}))
        return indexed

    def marked(self, lines: Sequence[TextLine]) -> list[TextLine]:
        """Return indexed lines with their marks. Those of a photo have none."""
        if self._medium is None:
            return list(lines)
        layer = self.picture.text_layer
        return mark_lines(
            self.pixels, lines, self.annotations, self._medium, self.checkpoint, layer
        )

    def with_colours(self, element: AnyElement) -> AnyElement:
        """Return the element with the names of the colours in its box, and `pointed` if it is."""
        if not isinstance(element, BoxedElement):
            return element
        colours, marks = name_colours(self.pixels[window(element.box)]), element.marks
        if isinstance(element, Control) and any(one.holds(element.box) for one in self.annotations):
            marks = (*(marks or ()), Mark(mark="pointed", text=element.text))
        return element.model_copy(update={"colours": colours, "marks": marks})
