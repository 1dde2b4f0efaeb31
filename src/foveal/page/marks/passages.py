"""Groups lines into passages, and tells source code from other text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from foveal.geometry import linked
from foveal.imaging.colour import Colour
from foveal.page.marks.hues import INK_CHROMA, SIGNALS, hue_of
from foveal.page.marks.layout import Layout
from foveal.page.marks.words import Phrase
from foveal.schema.base import Box

_CODE = re.compile(
    r"\w\(|[{};]\s*$|^\s*[{}\])]|\s[-+*/!=<>:]?=>?\s|\w=[\"'\w]|</?\w+[ >]|[\"']:\s|^#include"
    r"|^(?:import|from|def|class|return|const|let|var|func|fn|pub|use|package)\s|^(?://|/\*)"
)
# In line heights: the gaps that a passage spans.
_ACROSS, _DOWN = 3.0, 1.6
_CODE_SHARE, _SYNTAX_SHARE = 0.3, 0.04


@dataclass(eq=False)
class Passage:
    """Phrases that lie close together, from the top down."""

    phrases: list[Phrase]

    @cached_property
    def is_monospaced(self) -> bool:
        widths = [(p.box.width, p.line.is_monospaced) for p in self.phrases]
        return sum(width if is_so else -width for width, is_so in widths) > 0

    @cached_property
    def is_code(self) -> bool:
        texts = {id(p.line): p.line.text for p in self.phrases if p.is_label}.values()
        return sum(bool(_CODE.search(text)) for text in texts) > _CODE_SHARE * len(texts)

    @cached_property
    def has_syntax_colours(self) -> bool:
        """Whether it is code in more hues than those that signal something."""
        if not self.is_code:
            return False
        hues = [hue_of(word.ink, INK_CHROMA // 2) for p in self.phrases for word in p.words]
        return sum(hue not in (None, *SIGNALS) for hue in hues) > _SYNTAX_SHARE * len(hues)

    @cached_property
    def fills(self) -> list[Colour]:
        return [phrase.fill for phrase in self.phrases]


def find_passages(layout: Layout, unit: float) -> list[Passage]:
    """Return the page's passages. Monospaced text does not join other text."""
    found = []
    for is_monospaced in (True, False):
        phrases = [p for p in layout.phrases if p.line.is_monospaced == is_monospaced]
        groups = linked(_reaches(phrases), 8 * unit)
        found += [Passage([phrases[index] for index in group]) for group in groups]
    return found


def _reaches(phrases: Sequence[Phrase]) -> list[Box]:
    return [
        Box(x1 - _ACROSS * half, y1 - _DOWN * half, x2 + _ACROSS * half, y2 + _DOWN * half)
        for (x1, y1, x2, y2), half in ((phrase.box, phrase.height / 2) for phrase in phrases)
    ]
