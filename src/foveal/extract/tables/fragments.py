"""Splits text into fragments that lie in one cell each, and groups those into lines."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

import numpy as np

from foveal.geometry import enclosing
from foveal.imaging.arrays import runs
from foveal.imaging.rules import Rule, Rules
from foveal.page.scene import Scene
from foveal.schema.base import Box, Confidence
from foveal.schema.elements import TextLine

_BARS = "|│┃║"
_DRAWN_RULE = re.compile(r"(?=.*[-─━═=]{3})[-=+:|· \u2500-\u257f\ufffd]{4,}")
_UNDERLINES = re.compile(r"(?=.*[-─=]{3})[-─= ]+")
_CELL_TEXT = re.compile(rf"[^\s{_BARS}]+(?: [^\s{_BARS}]+)*")
_PICTOGRAM = re.compile(r"(?<!\S)[\ue000-\uf8ff\ufffd■◆](?!\S)")
_LIKE_A_BAR = re.compile(r"(?<!\S)[!Il](?!\S)")
_SORT_ARROWS = re.compile(r"(?<=[^\W\d]) ?(?:[↓↑]{2}|[⇅↕])$")
_LEADER = re.compile(r"(?: ?[.…·]){5,} ?")
_NUMBER = re.compile(r"[^\w(\[]{0,3}\d[\d\W]*(?:[^\W\d]{1,3}\W*)?")
_USUAL_MARGIN, _WIDEST_MARGIN = 0.14, 0.26
_EM_PER_INK, _SAMPLED_LINES = 1.25, 12
_EM_PER_PITCH = 1.66
_SAME_LINE = 0.42


@dataclass(frozen=True, eq=False, slots=True)
class Fragment:
    """A stretch of text that lies in one cell."""

    text: str
    box: Box
    """About one em high, whatever read it."""
    confidence: Confidence
    monospaced: bool = False
    from_pdf: bool = False
    x: float = field(init=False)
    y: float = field(init=False)
    """Its centre, which is stored because every step sorts or compares by it."""

    def __post_init__(self) -> None:
        x1, y1, x2, y2 = self.box
        object.__setattr__(self, "x", (x1 + x2) / 2)
        object.__setattr__(self, "y", (y1 + y2) / 2)

    @property
    def is_number(self) -> bool:
        """Whether it is a number, perhaps with a sign, a unit or a range. Numbers never wrap."""
        return bool(_NUMBER.fullmatch(self.text))

    @property
    def is_numeric(self) -> bool:
        """Whether digits make up much of it, as of a date, a size or an address."""
        return is_numeric(self.text)

    def substring(self, start: int, end: int) -> "Fragment":
        """Return some of its characters, taken to be equally wide."""
        left, pitch = self.box.x1, self.box.width / len(self.text)
        box = self.box._replace(x1=left + start * pitch, x2=left + end * pitch)
        return replace(self, text=self.text[start:end], box=box)


FragmentLine = list[Fragment]


def is_numeric(text: str) -> bool:
    """Return whether a text has a digit for every two letters."""
    return sum(map(str.isdecimal, text)) >= max(sum(map(str.isalpha, text)) / 2, 1)


def ocr_margin(scene: Scene) -> float:
    """Estimate the share of a box's height that OCR left on each side: more in small print."""
    boxes = [text.box for text in scene.lines if len(text.text) > 3]
    sample = [box for box in boxes[:: len(boxes) // _SAMPLED_LINES + 1] if box.area]
    inked = [ink_box(scene, box).height / box.height for box in sample]
    margin = (1 - _EM_PER_INK * median(inked or [1])) / 2
    return min(max(margin, _USUAL_MARGIN), _WIDEST_MARGIN)


def ink_box(scene: Scene, box: Box) -> Box:
    """Return the box without its blank rows, nor what it caught of the lines above and below."""
    left, top, right, bottom = scene.within(box)
    patch = scene.grey[top:bottom, left:right]
    if not patch.size:
        return box
    contrast = np.ptp(patch, axis=1)
    start, stop = max(runs(contrast >= 0.3 * contrast.max()), key=lambda run: run[1] - run[0])
    return box._replace(y1=top + start, y2=top + stop)


def to_fragments(
    texts: Sequence[TextLine], margin: float = _USUAL_MARGIN
) -> tuple[list[Fragment], Rules]:
    """Return the fragments of the texts, and the rules that are drawn with characters."""
    fragments, drawn = [], Rules([], [])
    texts = _with_bars_restored(texts)
    for text in texts:
        box = text.box
        if not (box.area and text.text.strip()):
            continue
        whole = _fragment(text, margin)
        if whole.monospaced and _UNDERLINES.fullmatch(text.text):
            dashes = [whole.substring(*run.span()).box for run in re.finditer(r"\S+", text.text)]
            drawn.horizontal.extend(Rule(whole.y, run.x1, run.x2) for run in dashes)
        elif _DRAWN_RULE.fullmatch(text.text):
            drawn.horizontal.append(Rule(whole.y, box.x1, box.x2))
        elif whole.monospaced or text.text == "|" or "│" in text.text:
            plain = _LEADER.sub(lambda dots: " " * len(dots[0]), text.text)
            plain = _PICTOGRAM.sub(" ", _blank_underlines(plain))
            fragments += [whole.substring(*found.span()) for found in _CELL_TEXT.finditer(plain)]
            reach = 0.8 * whole.box.height
            drawn.vertical.extend(
                Rule(whole.substring(*bar.span()).x, whole.y - reach, whole.y + reach)
                for bar in re.finditer(f"[{_BARS}]", text.text)
            )
        else:
            for part in _without_underlines(whole):
                fragments += _without_leader(_without_sort_arrows(part))
    return fragments, drawn


def to_lines(fragments: Iterable[Fragment]) -> list[FragmentLine]:
    """Group fragments into lines, from the top, each from the left."""
    lines: list[FragmentLine] = []
    for fragment in sorted(fragments, key=lambda fragment: (fragment.y, fragment.box)):
        middle = lines[-1][len(lines[-1]) // 2] if lines else None
        if middle and fragment.y - middle.y < _SAME_LINE * max(
            fragment.box.height, middle.box.height
        ):
            lines[-1].append(fragment)
        else:
            lines.append([fragment])
    return [sorted(line, key=lambda fragment: fragment.box.x1) for line in lines]


def flatten(lines: Iterable[FragmentLine]) -> list[Fragment]:
    """Return the fragments of all the lines."""
    return [fragment for line in lines for fragment in line]


def centre_y(line: FragmentLine) -> float:
    """Return the mean y of a line's fragments."""
    return sum(fragment.y for fragment in line) / len(line)


def extent_of(fragments: Iterable[Fragment]) -> Box:
    """Return the box around the fragments."""
    return enclosing(fragment.box for fragment in fragments)


def em_of(fragments: Iterable[Fragment]) -> float:
    """Return the text size: the median height of the fragments."""
    return median(fragment.box.height for fragment in fragments)


def are_aligned(a: Fragment, b: Fragment, ems: float = 0.5) -> bool:
    """Return whether two fragments line up by their left edges, right edges or centres."""
    left, right, reach = a.box.x1 - b.box.x1, a.box.x2 - b.box.x2, ems * (a.box.y2 - a.box.y1)
    return abs(left) < reach or abs(right) < reach or abs(left + right) < 2 * reach


def _with_bars_restored(texts: Sequence[TextLine]) -> Sequence[TextLine]:
    """Turn each lone "!" or "I" of a terminal into a bar, where it stands in a column of bars."""

    def x_of(line: TextLine, found: re.Match[str]) -> float:
        return line.box.x1 + (found.start() + 0.5) * line.box.width / len(line.text)

    typed = [line for line in texts if "|" in line.text and line.is_monospaced]
    bars = [x_of(line, bar) for line in typed for bar in re.finditer(r"\|", line.text)]

    def restored(line: TextLine) -> TextLine:
        def bar_or_letter(found: re.Match[str]) -> str:
            x, reach = x_of(line, found), line.box.height / 5
            return "|" if sum(abs(bar - x) < reach for bar in bars) > 1 else found[0]

        text = _LIKE_A_BAR.sub(bar_or_letter, line.text) if line.is_monospaced else line.text
        return line if text == line.text else line.model_copy(update={"text": text})

    return list(map(restored, texts)) if bars else texts


def _fragment(text: TextLine, margin: float) -> Fragment:
    """Return a whole line as a fragment, with its box shrunk to about one em."""
    box, from_pdf = text.box, text.source == "pdf"
    monospaced = text.is_monospaced
    if from_pdf:
        across = down = 0.0
    elif monospaced:
        across, down = 0, max(box.height - _EM_PER_PITCH * box.width / len(text.text), 0) / 2
    else:
        across, down = _USUAL_MARGIN * min(box.width, box.height), margin * box.height
    core = Box(box.x1 + across, box.y1 + down, box.x2 - across, box.y2 - down)
    return Fragment(text.text, core, text.confidence, monospaced, from_pdf)


def _without_sort_arrows(fragment: Fragment) -> Fragment:
    """Drop the pair of arrows that marks a heading as sortable. One arrow may be data."""
    if fragment.text.isascii():
        return fragment
    text = _SORT_ARROWS.sub("", fragment.text)
    return fragment if text == fragment.text else replace(fragment, text=text)


def _blank_underlines(text: str) -> str:
    return re.sub(r"_{2,}", lambda run: " " * len(run[0]), text) if "____" in text else text


def _without_underlines(fragment: Fragment) -> list[Fragment]:
    """Split a fragment at each run of underscores, which is a rule that OCR read with the text."""
    if (plain := _blank_underlines(fragment.text)) == fragment.text:
        return [fragment]
    return [fragment.substring(*found.span()) for found in _CELL_TEXT.finditer(plain)]


def _without_leader(fragment: Fragment) -> list[Fragment]:
    """Split a fragment at its dot leader, which belongs to neither column."""
    dots = _LEADER.search(fragment.text)
    if not dots:
        return [fragment]
    before, after = fragment.text[: dots.start()], fragment.text[dots.end() :]
    x1, y1, x2, y2 = fragment.box
    letter = min(0.5 * fragment.box.height, fragment.box.width / len(fragment.text) * 1.5)
    parts = [
        (before, Box(x1, y1, x1 + letter * len(before), y2)),
        (after, Box(x2 - letter * len(after), y1, x2, y2)),
    ]
    return [replace(fragment, text=text, box=box) for text, box in parts if text]
