"""Gathers a screen's shapes and text, before any is classified as a button or a field."""

from dataclasses import dataclass
from functools import cached_property

from foveal.extract.controls.blobs import find_blobs
from foveal.extract.controls.candidates import ControlCandidate, InkBlob, ScreenPhrase
from foveal.extract.controls.classifier import Prediction, classify
from foveal.extract.controls.colours import ink_contrast
from foveal.extract.controls.crowds import without_crowds
from foveal.extract.controls.phrases import find_phrases
from foveal.extract.controls.proposals import find_proposals
from foveal.extract.controls.screen import Screen
from foveal.extract.controls.shapes import find_shapes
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
    predictions: list[Prediction]
    shapes: SpatialIndex[ControlCandidate]
    """The checkables and icons."""
    phrases: SpatialIndex[ScreenPhrase]
    is_whole: bool
    """No crowd of shapes was passed over."""

    def read_missed_label(self, box: Box) -> ScreenPhrase | None:
        """Read the text in the middle of a small rectangle where OCR found none, or return None."""
        em = self.screen.em
        inks = [blob.box for blob in self.blobs.within(box)]
        if not (inks and box.width < 14 * em):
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


def find_contents(screen: Screen, thorough: bool) -> ScreenContents:
    """Find the screen's rectangles, blobs, checkables, icons and phrases.

    Crowds of shapes, which are slow to classify and seldom controls, are seen only if `thorough`.
    """
    rectangles = SpatialIndex(screen.find_rectangles())
    blobs = find_blobs(screen, rectangles)
    proposals = find_proposals(screen, rectangles, blobs)
    chosen = proposals if thorough else without_crowds(proposals, screen.em)
    predictions = classify(screen, chosen)
    shapes = SpatialIndex(find_shapes(screen, predictions))
    phrases = find_phrases(screen, blobs, shapes, rectangles)
    is_whole = len(chosen) == len(proposals)
    return ScreenContents(screen, rectangles, blobs, predictions, shapes, phrases, is_whole)
