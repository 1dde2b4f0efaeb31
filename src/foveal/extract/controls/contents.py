"""All the shapes and words of a screen, before any is known to be a button or a field."""

from dataclasses import dataclass, field
from functools import cached_property

from foveal.extract.controls.checkables import find_marks
from foveal.extract.controls.colours import ink_contrast
from foveal.extract.controls.frames import find_frames
from foveal.extract.controls.glyphs import find_glyphs
from foveal.extract.controls.icons import find_icons
from foveal.extract.controls.parts import Control, Frame, Glyph, Layer, Phrase
from foveal.extract.controls.phrases import find_phrases
from foveal.extract.controls.screen import Screen
from foveal.geometry import enclosing, grown
from foveal.schema.base import Box

_FAINT = 0.8  # A placeholder's contrast, as a share of the body text's.
_SAMPLED_PHRASES = 30
_MOST_REREAD = 3
_SMALLEST_CARD = (9, 4.6)  # em


@dataclass(frozen=True, eq=False)
class Contents:
    screen: Screen
    frames: Layer[Frame]
    glyphs: Layer[Glyph]
    shapes: Layer[Control]
    """The marks and icons."""
    phrases: Layer[Phrase]
    _reread: list[Frame] = field(default_factory=list)

    def read_overlooked(self, frame: Frame) -> Phrase | None:
        """The words in the middle of a small frame, where OCR passed over them."""
        box, em = frame.box, self.screen.em
        inks = [glyph.box for glyph in self.glyphs.within(box)]
        if not (inks and frame.free and len(self._reread) < _MOST_REREAD and box.width < 14 * em):
            return None
        ink = enclosing(inks)
        is_centred = abs(ink.centre[0] - box.centre[0]) < em / 3
        is_line = 0.6 * em < ink.height < min(1.4 * em, 0.7 * box.height)
        if not (is_centred and is_line and ink.width > 1.6 * ink.height):
            return None
        self._reread.append(frame)
        text, confidence = self.screen.scene.reread(Box(*self.screen.restored(grown(ink, em / 4))))
        words = " ".join(word for word in text.split() if len(word) > 1)
        return (
            Phrase(ink, words, sure=False)
            if words and (confidence != "low" or len(words) > 3)
            else None
        )

    def is_faint(self, phrase: Phrase) -> bool:
        return ink_contrast(self.screen, phrase.box) < _FAINT * self._body_contrast

    def is_captioned(self, box: Box) -> bool:
        """Whether words stand just above the box's left end, or just before it."""
        em = self.screen.em
        above = self.phrases.across(box.y1 - 2 * em, box.y1)
        beside = self.phrases.across(box.y1, box.y1 + 2 * em)
        return any(abs(phrase.box.x1 - box.x1) < 0.6 * em for phrase in above) or any(
            0 < box.x1 - phrase.box.x2 < 8 * em and phrase.text[-1] in ":：" for phrase in beside
        )

    @cached_property
    def cards(self) -> list[Box]:
        """The frames that are large enough to be a card or a dialog."""
        width, height = (side * self.screen.em for side in _SMALLEST_CARD)
        return [f.box for f in self.frames if f.box.width > width and f.box.height > height]

    @cached_property
    def _body_contrast(self) -> int:
        phrases = list(self.phrases)
        sample = phrases[:: len(phrases) // _SAMPLED_PHRASES + 1]
        contrasts = sorted(ink_contrast(self.screen, phrase.box) for phrase in sample)
        return contrasts[len(contrasts) * 3 // 4] if contrasts else 0


def find_contents(screen: Screen) -> Contents:
    frames = Layer(find_frames(screen))
    glyphs = find_glyphs(screen, frames)
    marks = find_marks(screen, frames, glyphs)
    shapes = Layer([*marks, *find_icons(screen, glyphs, marks)])
    return Contents(screen, frames, glyphs, shapes, find_phrases(screen, glyphs, shapes, frames))
