"""Groups phrases into passages, and tells source code from other text."""

import re
from dataclasses import dataclass
from functools import cached_property

from foveal.geometry import linked
from foveal.page.marks.hues import INK_CHROMA, SIGNALS, hue_of
from foveal.page.marks.layout import Layout
from foveal.page.marks.words import Phrase
from foveal.schema.base import Box

_CODE = re.compile(
    r"\w\(|[{};]\s*$|^\s*[{}\])]|\s[-+*/!=<>:]?=>?\s|\w=[\"'\w]|</?\w+[ >]|[\"']:\s|:\s[\"'\[{]"
    r"|^(?:\d+\s+)?(?:(?:import|from|def|class|return|const|let|var|func|fn|pub|use)\s|//|/\*|#\s?\w)"
    r"|^(?:SELECT|FROM|WHERE|GROUP BY|ORDER BY)\b"
)
_PROMPT = re.compile(r"^(?:[$❯➜]|PS .*>|\S*\w@\w[^$#%]*[$#%]|\(\S+\) \S+ [$#%>]) ")
# In line heights: half of the gaps that a passage spans.
_ACROSS, _DOWN = 1.5, 0.9
_CODE_SHARE, _OTHER_HUES_SHARE, _COLOURED_LINES_SHARE = 0.25, 0.025, 0.55


def is_code(text: str) -> bool:
    """Return whether a line reads like source code."""
    return bool(_CODE.search(text))


@dataclass(eq=False)
class Passage:
    """Phrases that lie close together, from the top down."""

    phrases: list[Phrase]

    @cached_property
    def is_monospaced(self) -> bool:
        return sum(p.box.width * (1 if p.line.is_monospaced else -1) for p in self.phrases) > 0

    @cached_property
    def is_code(self) -> bool:
        texts = {id(p.line): p.line.text for p in self.phrases if p.is_label}.values()
        count = sum(map(is_code, texts))
        return count > max(_CODE_SHARE * len(texts), 0 if self.is_monospaced else 1)

    def is_highlighted(self, phrase: Phrase) -> bool:
        """Return whether a phrase's colours are those of syntax."""
        # A terminal shows some code among messages, whose colours do mean something.
        is_own = self._is_listing or is_code(phrase.line.text)
        return is_own and self._has_syntax_colours

    @cached_property
    def _is_listing(self) -> bool:
        return not any(_PROMPT.search(phrase.line.text) for phrase in self.phrases)

    @cached_property
    def _has_syntax_colours(self) -> bool:
        """Whether it is code in hues that signal nothing, or with colour on most of its lines."""
        if not self.is_code:
            return False
        words = [word for phrase in self.phrases if phrase.is_label for word in phrase.words]
        hues = [hue_of(word.ink, INK_CHROMA) for word in words]
        if sum(hue not in (None, *SIGNALS) for hue in hues) > _OTHER_HUES_SHARE * len(hues):
            return True
        lines = {word.line for word in words}
        coloured = {word.line for word, hue in zip(words, hues, strict=True) if hue}
        return len(set(hues)) > 2 and len(coloured) > _COLOURED_LINES_SHARE * len(lines)


def find_passages(layout: Layout) -> list[Passage]:
    """Return the page's passages. None runs from one pane into another."""
    panes: dict[int | None, list[Phrase]] = {}
    for phrase in layout.phrases:
        panes.setdefault(phrase.line.pane_index, []).append(phrase)
    found = []
    for phrases in panes.values():
        layout.checkpoint()
        groups = linked([_reach(phrase) for phrase in phrases], 8 * layout.unit)
        found += [Passage([phrases[index] for index in group]) for group in groups]
    return found


def _reach(phrase: Phrase) -> Box:
    (x1, y1, x2, y2), height = phrase.box, phrase.height
    return Box(
        x1 - _ACROSS * height, y1 - _DOWN * height, x2 + _ACROSS * height, y2 + _DOWN * height
    )
