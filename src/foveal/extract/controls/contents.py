"""Gathers a screen's shapes and text, before any is classified as a button or a field."""

from dataclasses import dataclass
from functools import cached_property

from foveal.extract.controls.blobs import find_blobs
from foveal.extract.controls.candidates import ControlCandidate, InkBlob, ScreenPhrase
from foveal.extract.controls.checkables import find_checkables
from foveal.extract.controls.colours import ink_contrast
from foveal.extract.controls.icons import find_icons
from foveal.extract.controls.phrases import find_phrases
from foveal.extract.controls.screen import Screen
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.geometry import enclosing
from foveal.imaging.rectangles import RoundedRectangle
from foveal.schema.base import Box

_FAINT = 0.8  # A placeholder's contrast, as a share of the body text's.
_SAMPLED_PHRASES = 30
_MIN_CARD_SIZE = (9, 4.6)  # em


@dataclass(frozen=True, eq=False)
class ScreenContents:
    """The rectangles, blobs, shapes and phrases of one screen."""

    screen: Screen
    rectangles: SpatialIndex[RoundedRectangle]
    blobs: SpatialIndex[InkBlob]
    shapes: SpatialIndex[ControlCandidate]
    """The checkables and icons."""
    phrases: SpatialIndex[ScreenPhrase]

    def read_missed_label(self, rectangle: RoundedRectangle) -> ScreenPhrase | None:
        """Read the text in the middle of a small rectangle where OCR found none, or return None."""
        box, em = rectangle.box, self.screen.em
        inks = [blob.box for blob in self.blobs.within(box)]
        if not (inks and rectangle.isolated and box.width < 14 * em):
            return None
        ink = enclosing(inks)
        is_centred = abs(ink.centre[0] - box.centre[0]) < em / 3
        is_line = 0.6 * em < ink.height < min(1.4 * em, 0.7 * box.height)
        if not (is_centred and is_line and ink.width > 1.6 * ink.height):
            return None
        scene = self.screen.scene
        text, confidence = scene.rereader.read_ink(scene.pixels, self.screen.to_scene(ink))
        words = " ".join(word for word in text.split() if len(word) > 1)
        return (
            ScreenPhrase(ink, words, confident=False)
            if words and (confidence != "low" or len(words) > 3)
            else None
        )

    def is_faint(self, phrase: ScreenPhrase) -> bool:
        """Return whether the phrase is as faint as a placeholder."""
        return ink_contrast(self.screen, phrase.box) < _FAINT * self._body_contrast

    def is_captioned(self, box: Box) -> bool:
        """Return whether text stands just above the box's left end, or just before it."""
        em = self.screen.em
        above = self.phrases.in_band(box.y1 - 2 * em, box.y1)
        beside = self.phrases.in_band(box.y1, box.y1 + 2 * em)
        return any(abs(phrase.box.x1 - box.x1) < 0.6 * em for phrase in above) or any(
            0 < box.x1 - phrase.box.x2 < 8 * em and phrase.text[-1] in ":：" for phrase in beside
        )

    @cached_property
    def cards(self) -> list[Box]:
        """The rectangles that are large enough to be a card or a dialog."""
        width, height = (side * self.screen.em for side in _MIN_CARD_SIZE)
        return [f.box for f in self.rectangles if f.box.width > width and f.box.height > height]

    @cached_property
    def _body_contrast(self) -> int:
        phrases = list(self.phrases)
        sample = phrases[:: len(phrases) // _SAMPLED_PHRASES + 1]
        contrasts = sorted(ink_contrast(self.screen, phrase.box) for phrase in sample)
        return contrasts[len(contrasts) * 3 // 4] if contrasts else 0


def find_contents(screen: Screen) -> ScreenContents:
    """Find the screen's rectangles, blobs, checkables, icons and phrases."""
    rectangles = SpatialIndex(screen.find_rectangles())
    blobs = find_blobs(screen, rectangles)
    checkables = find_checkables(screen, rectangles, blobs)
    shapes = SpatialIndex([*checkables, *find_icons(screen, blobs, checkables)])
    return ScreenContents(
        screen, rectangles, blobs, shapes, find_phrases(screen, blobs, shapes, rectangles)
    )
