"""Text as a table sees it: pieces that lie in one cell each, and the lines that they form."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from foveal.geometry import enclosing
from foveal.imaging.arrays import runs
from foveal.imaging.rules import Rule, Rules
from foveal.page.scene import Scene
from foveal.schema.base import Box, Confidence
from foveal.schema.elements import TextLine

_BARS = "|│┃║"
_DRAWN_RULE = re.compile(r"(?=.*[-─━═=]{3})[-=+:| \u2500-\u257f\ufffd]{4,}")
_CELL_TEXT = re.compile(rf"[^\s{_BARS}]+(?: [^\s{_BARS}]+)*")
_LEADER = re.compile(r"(?: ?[.…·]){5,} ?")
_FIGURE = re.compile(r"[^\w(\[]{0,3}\d[\d\W]*(?:[^\W\d]{1,3}\W*)?")
_USUAL_MARGIN, _WIDEST_MARGIN = 0.14, 0.26
_EM_PER_INK, _SAMPLED_LINES = 1.25, 12
_EM_PER_PITCH = 1.66
_SAME_LINE = 0.42


@dataclass(frozen=True, eq=False)
class Piece:
    text: str
    box: Box
    """About one em high, whatever read it."""
    confidence: Confidence
    monospaced: bool = False
    from_pdf: bool = False

    @property
    def x(self) -> float:
        return (self.box.x1 + self.box.x2) / 2

    @property
    def y(self) -> float:
        return (self.box.y1 + self.box.y2) / 2

    @property
    def is_figure(self) -> bool:
        """A number, perhaps with a sign, a unit or a range: something that never wraps."""
        return bool(_FIGURE.fullmatch(self.text))

    def part(self, start: int, end: int) -> "Piece":
        """Some of its characters, taken to be equally wide."""
        left, pitch = self.box.x1, self.box.width / len(self.text)
        box = self.box._replace(x1=left + start * pitch, x2=left + end * pitch)
        return replace(self, text=self.text[start:end], box=box)


Line = list[Piece]


def ocr_margin(scene: Scene) -> float:
    """The share of a box's height that OCR left free on each side. It is more in small print."""
    boxes = [text.box for text in scene.lines if len(text.text) > 3]
    sample = [box for box in boxes[:: len(boxes) // _SAMPLED_LINES + 1] if box.area]
    inked = [ink_of(scene, box).height / box.height for box in sample]
    margin = (1 - _EM_PER_INK * median(inked or [1])) / 2
    return min(max(margin, _USUAL_MARGIN), _WIDEST_MARGIN)


def ink_of(scene: Scene, box: Box) -> Box:
    """The box without its blank rows, nor what it caught of the lines above and below."""
    left, top, right, bottom = scene.within(box)
    patch = scene.grey[top:bottom, left:right]
    if not patch.size:
        return box
    contrast = np.ptp(patch, axis=1)
    start, stop = max(runs(contrast >= 0.3 * contrast.max()), key=lambda run: run[1] - run[0])
    return box._replace(y1=top + start, y2=top + stop)


def to_pieces(
    texts: Sequence[TextLine], margin: float = _USUAL_MARGIN
) -> tuple[list[Piece], Rules]:
    """The pieces, and the rules that are drawn with characters."""
    pieces, drawn = [], Rules([], [])
    for text in texts:
        box = text.box
        if not (box.area and text.text.strip()):
            continue
        whole = _piece(text, margin)
        if _DRAWN_RULE.fullmatch(text.text):
            drawn.level.append(Rule(whole.y, box.x1, box.x2))
        elif whole.monospaced or text.text == "|" or "│" in text.text:
            plain = _LEADER.sub(lambda dots: " " * len(dots[0]), text.text)
            pieces += [whole.part(*found.span()) for found in _CELL_TEXT.finditer(plain)]
            reach = 0.8 * whole.box.height
            drawn.upright.extend(
                Rule(whole.part(*bar.span()).x, whole.y - reach, whole.y + reach)
                for bar in re.finditer(f"[{_BARS}]", text.text)
            )
        else:
            pieces += _without_leader(whole)
    return pieces, drawn


def to_lines(pieces: Iterable[Piece]) -> list[Line]:
    """From the top, each from the left."""
    lines: list[Line] = []
    for piece in sorted(pieces, key=lambda piece: (piece.y, piece.box)):
        middle = lines[-1][len(lines[-1]) // 2] if lines else None
        if middle and piece.y - middle.y < _SAME_LINE * max(piece.box.height, middle.box.height):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [sorted(line, key=lambda piece: piece.box.x1) for line in lines]


def flat(lines: Iterable[Line]) -> list[Piece]:
    return [piece for line in lines for piece in line]


def middle_of(line: Line) -> float:
    return sum(piece.y for piece in line) / len(line)


def extent_of(pieces: Iterable[Piece]) -> Box:
    return enclosing(piece.box for piece in pieces)


def em_of(pieces: Iterable[Piece]) -> float:
    return median(piece.box.height for piece in pieces)


def are_aligned(a: Piece, b: Piece, ems: float = 0.5) -> bool:
    """By their left edges, right edges or centres."""
    left, right, reach = a.box.x1 - b.box.x1, a.box.x2 - b.box.x2, ems * (a.box.y2 - a.box.y1)
    return abs(left) < reach or abs(right) < reach or abs(left + right) < 2 * reach


def _piece(text: TextLine, margin: float) -> Piece:
    box, from_pdf = text.box, text.source == "pdf"
    monospaced = text.is_monospaced
    if from_pdf:
        across = down = 0.0
    elif monospaced:
        across, down = 0, max(box.height - _EM_PER_PITCH * box.width / len(text.text), 0) / 2
    else:
        across, down = _USUAL_MARGIN * min(box.width, box.height), margin * box.height
    core = Box(box.x1 + across, box.y1 + down, box.x2 - across, box.y2 - down)
    return Piece(text.text, core, text.confidence, monospaced, from_pdf)


def _without_leader(piece: Piece) -> list[Piece]:
    """The dots that lead the eye to the next column belong to neither."""
    dots = _LEADER.search(piece.text)
    if not dots:
        return [piece]
    before, after = piece.text[: dots.start()], piece.text[dots.end() :]
    x1, y1, x2, y2 = piece.box
    letter = min(0.5 * piece.box.height, piece.box.width / len(piece.text) * 1.5)
    parts = [
        (before, Box(x1, y1, x1 + letter * len(before), y2)),
        (after, Box(x2 - letter * len(after), y1, x2, y2)),
    ]
    return [replace(piece, text=text, box=box) for text, box in parts if text]
