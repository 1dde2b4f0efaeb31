"""Draws text and shapes, and keeps the lines that OCR would read with the state of each."""

import functools
import re
import zlib
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from corpus.dice import Dice
from foveal.imaging.colour import Colour
from foveal.schema.base import Box
from training.line_model.assets import ASSETS

# None is among the corpus's held-out fonts and icon sets.
SANS = "inter roboto open-sans arimo source-sans-3 nunito-sans noto-sans ubuntu carlito montserrat"
MONO = "jetbrains-mono source-code-pro roboto-mono cousine cascadia-code ubuntu-mono"
_ICON_SETS = "mdi lucide codicon octicon ant-design bi ic"
_WEIGHTS = {400: ("400Regular",), 500: ("500Medium", "700Bold"), 700: ("700Bold",)}
CHINESE = "noto-cjk"
_HANZI = [chr(code) for code in range(0x4E2D, 0x9000, 347)]
UNSURE = "unsure"
"""The state of text that could be called either way, and so is not trained on."""


@dataclass(frozen=True)
class Pen:
    colour: Colour
    weight: int = 400
    size: float = 1
    """In ems of the page."""
    mono: bool = False


@dataclass
class Span:
    """A run of drawn text. Its box is one em high."""

    text: str
    box: Box
    mono: bool
    state: str | None


class Canvas:
    """A picture on which all lengths are in ems."""

    def __init__(
        self, dice: Dice, size: tuple[float, float], em: int, fonts: tuple[str, str]
    ) -> None:
        self.dice, self.em, self.fonts = dice, em, fonts
        self.image = Image.new("RGB", (round(size[0] * em), round(size[1] * em)))
        self.spans: list[Span] = []
        self.hairline = max(round(em / 15), 1)
        self._draw = ImageDraw.Draw(self.image)

    def width(self, text: str, pen: Pen) -> float:
        face, text = self._face(pen), self._written(text, pen)
        return sum(_word(face, part)[2] for part in re.findall(r"\w+|.", text)) / self.em

    def text(self, x: float, y: float, text: str, pen: Pen, state: str | None = None) -> float:
        """Draw text from `x` with its middle at `y`, and return where it ends."""
        face, at, text = self._face(pen), x * self.em, self._written(text, pen)
        baseline = round((y + 0.34 * pen.size) * self.em)
        for part in re.findall(r"\w+|.", text):
            mask, (left, top), advance = _word(face, part)
            if mask:
                self.image.paste(pen.colour, (round(at) + left, baseline + top), mask)
            at += advance
        half = pen.size * self.em / 2
        box = Box(x * self.em, y * self.em - half, at, y * self.em + half)
        self.spans.append(Span(text, box, pen.mono, state))
        return at / self.em

    def centred(self, box: Box, text: str, pen: Pen, state: str | None = None) -> None:
        self.text(box.centre[0] - self.width(text, pen) / 2, box.centre[1], text, pen, state)

    def rectangle(
        self, box: Box, fill: Colour | None, outline: Colour | None = None, radius: float = 0
    ) -> None:
        x1, y1, x2, y2 = (round(side * self.em) for side in box)
        corners = x1, y1, max(x2 - 1, x1), max(y2 - 1, y1)
        radius = min(radius * self.em, (min(x2 - x1, y2 - y1) - 3) // 2)
        self._draw.rounded_rectangle(corners, max(radius, 0), fill, outline, self.hairline)

    def cover(
        self, box: Box, fill: Colour, outline: Colour | None = None, radius: float = 0
    ) -> None:
        """Draw a pane over what is there, whose text can then no longer be read."""
        self.rectangle(box, fill, outline, radius)
        x1, y1, x2, y2 = (side * self.em for side in box)
        for span in self.spans:
            if y1 < span.box.y2 and span.box.y1 < y2 and span.box.x1 < x2 and x1 < span.box.x2:
                kept = int(len(span.text) * max(x1 - span.box.x1, 0) / max(span.box.width, 1))
                span.text, span.box = span.text[:kept], span.box._replace(x2=x1)
        self.spans = [span for span in self.spans if span.text.strip()]

    def rule(self, x1: float, y1: float, x2: float, y2: float, colour: Colour) -> None:
        self.stroke([(x1, y1), (x2, y2)], colour)

    def stroke(self, points: list[tuple[float, float]], colour: Colour, width: int = 1) -> None:
        scaled = [(round(x * self.em), round(y * self.em)) for x, y in points]
        self._draw.line(scaled, colour, width * self.hairline)

    def icon(
        self, x: float, y: float, colour: Colour, size: float = 1.1, state: str | None = None
    ) -> None:
        """Draw an icon from `x` with its middle at `y`. Now and then it is read as a letter."""
        shapes, side = _icons(), max(round(size * self.em), 2)
        mask = Image.fromarray(shapes[self.dice.integer(0, len(shapes) - 1)])
        corner = round(x * self.em), round(y * self.em - side / 2)
        self.image.paste(colour, corner, mask.resize((side, side), Image.Resampling.BOX))
        if size < 1.3 and self.dice.chance(0.06):
            box = Box(corner[0], (y - 0.5) * self.em, corner[0] + side, (y + 0.5) * self.em)
            self.spans.append(Span(self.dice.choice("Q0ABXv8@>"), box, False, state and UNSURE))

    def _written(self, text: str, pen: Pen) -> str:
        """Return the text in the script of the canvas."""
        if pen.mono or self.fonts[0] != CHINESE:
            return text
        return re.sub("[A-Za-z]+(?: (?=[A-Za-z]))?", _as_hanzi, text)

    def _face(self, pen: Pen) -> ImageFont.FreeTypeFont:
        return _face(self.fonts[pen.mono], pen.weight, max(round(pen.size * self.em), 7))


def _as_hanzi(word: re.Match[str]) -> str:
    first, count = zlib.crc32(word[0].encode()), max(len(word[0]) // 3, 2)
    return "".join(_HANZI[(first + index) % len(_HANZI)] for index in range(count))


@functools.lru_cache(256)
def _face(family: str, weight: int, size: int) -> ImageFont.FreeTypeFont:
    folder = ASSETS / "fonts" / family
    if family == CHINESE:
        path = folder / f"NotoSansCJK-{'Bold' if weight == 700 else 'Regular'}.ttc"
    else:
        path = next(path for name in _WEIGHTS[weight] for path in folder.glob(f"*_{name}.ttf"))
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@functools.lru_cache(20_000)
def _word(
    face: ImageFont.FreeTypeFont, word: str
) -> tuple[Image.Image | None, tuple[int, int], float]:
    """Return a word's coverage, its offset from the pen on the baseline, and its advance."""
    if len(word) == 1:
        left, top, right, bottom = map(int, face.getbbox(word, anchor="ls"))
        mask = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
        ImageDraw.Draw(mask).text((-left, -top), word, 255, face, anchor="ls")
        return mask if word.strip() else None, (left, top), face.getlength(word)
    # Setting a word from cached letters takes a tenth of the time that FreeType does.
    letters, size = [_word(face, letter) for letter in word], int(face.size)
    mask, at = Image.new("L", (int(sum(one[2] for one in letters)) + size, 2 * size)), 0.0
    for shape, (left, top), advance in letters:
        mask.paste(255, (round(at) + left + 2, top + size + 2), shape)
        at += advance
    return mask, (-2, -size - 2), at


@functools.cache
def _icons() -> np.ndarray:
    return np.concatenate(
        [np.load(ASSETS / "icons" / f"{name}.npz")["common"] for name in _ICON_SETS.split()]
    )
