"""The things in a picture that answer to a label, wherever they stand."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from foveal.evidence import Box, Observation
from foveal.readers.pixels.locate.glossary import other_names
from foveal.readers.pixels.locate.pieces import part_of, runs_of_lines
from foveal.readers.pixels.locate.symbols import symbol_of, symbols_called
from foveal.readers.pixels.locate.vocabulary import MARKS
from foveal.readers.pixels.locate.wish import Wish
from foveal.readers.pixels.locate.wording import SAME, fit, key_of
from foveal.readers.pixels.scene import Scene, box_of

_OTHER_NAME, _BY_SHAPE, _STANDS_APART = 0.92, 0.93, 0.985
_MOST_PARTS = 60
_UNPLACED = ("color", "caption")
_ADDRESS = re.compile(r"https?:/|\bwww\.|\b(?:enter|type) (?:an? |web )?(?:address|url)", re.I)
_KINDS = {"table": ["table"], "chart": ["chart", "graph", "plot"], "diagram": ["diagram"]}


@dataclass(frozen=True)
class Candidate:
    seen: Observation
    wording: float
    """How well its words answer to the label."""
    score: float

    @property
    def box(self) -> Box:
        return box_of(self.seen)


class Index:
    def __init__(self, scene: Scene, found: Sequence[Observation]) -> None:
        self.scene = scene
        self.things = [s for s in (*scene.texts, *found) if s.pixel_box and s.kind not in _UNPLACED]
        self.controls = [seen for seen in self.things if seen.role]
        self._answers: dict[tuple[str, bool], list[tuple[Observation, float]]] = {}
        self._labels = {key_of(s.text) for s in self.controls if s.role in MARKS}
        self.keys = {key_of(seen.text) for seen in self.things}

    def answering_to(self, wish: Wish) -> list[Candidate]:
        others = other_names(wish.label)
        best: dict[Observation, float] = {}
        for label, weight in [(wish.label, 1.0), *((name, _OTHER_NAME) for name in others)]:
            self.scene.checkpoint()
            # A synonym is already one step away, so it may not also be a loose match.
            loosely = wish.match == "loose" and label == wish.label
            if (label, loosely) not in self._answers:
                self._answers[label, loosely] = list(self._worded(label, loosely))
            for seen, score in self._answers[label, loosely]:
                if wish.match != "same" or score >= SAME:
                    best[seen] = max(best.get(seen, 0), score * weight)
        chinese = [] if wish.label.isascii() else others
        if shapes := {shape for name in (wish.label, *chinese) for shape in symbols_called(name)}:
            drawn = [seen for seen in self.things if symbol_of(seen) in shapes]
            best |= {seen: max(best.get(seen, 0), _BY_SHAPE) for seen in drawn}
        return [Candidate(seen, score, score) for seen, score in best.items()]

    def _worded(self, label: str, loosely: bool) -> Iterator[tuple[Observation, float]]:
        parts = []
        for seen in self.things:
            for name in _names(seen):
                score, span = fit(label, name, loosely)
                if span and seen.kind == "text" and name == seen.text:
                    parts.append((score, span, seen))
                elif score:
                    yield seen, score
        for score, span, line in sorted(parts, key=lambda part: -part[0])[:_MOST_PARTS]:
            part, is_apart = part_of(self.scene, line, span)
            is_label = part is not line and key_of(part.text) in self._labels
            yield part, _STANDS_APART if is_apart or is_label else score
        yield from runs_of_lines(self.scene, label)


def is_address(seen: Observation) -> bool:
    return bool(_ADDRESS.search(f"{seen.text} {seen.value or ''}"))


def _names(seen: Observation) -> list[str]:
    names = [seen.text, seen.value or "", *_KINDS.get(seen.kind, [])]
    if seen.kind == "code":
        is_square = "qr" in (seen.symbology or "").lower()
        names += ["code", "qr code" if is_square else "barcode", seen.symbology or ""]
    elif is_address(seen):
        names.append("address bar")
    return [name for name in names if name]
