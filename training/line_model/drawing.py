"""Draws a block of lines as an interface would, with icons, badges, selections and borders."""

import random
from dataclasses import dataclass

import cv2
import freetype
import numpy as np

from foveal.ocr.line_input import BORDER, ICON
from training.glyphs import Rasteriser
from training.line_model.canvas import Canvas, Pixels, Span
from training.line_model.icons import make_icon
from training.line_model.labels import label_of
from training.line_model.phrases import LANGUAGES, make_text
from training.line_model.typesetting import pick_faces, typeset

ROWS = 8
_SIZES = (
    8,
    9,
    10,
    10,
    11,
    11,
    11,
    12,
    12,
    12,
    13,
    13,
    13,
    14,
    14,
    14,
    15,
    16,
    16,
    18,
    20,
    22,
    24,
    26,
    28,
    36,
)
_LENGTHS = (1, 1, 2, 3, 5, 5, 8, 8, 12, 12, 16, 20, 24, 30)
_SCRIPT_SHARES = {"en": 70, "latin": 5, "cyrillic": 13, "cjk": 9, "unknown": 3}
_WIDTH = 30
"""In ems."""


@dataclass(frozen=True)
class Block:
    pixels: Pixels
    size: float
    baselines: list[int]
    rows: list[list[Span]]


def draw_block(rng: random.Random, held_out: bool = False) -> Block:
    painter = _Painter(rng, held_out)
    baselines = [round((row + 0.5) * painter.step + 1.2 * painter.size) for row in range(ROWS)]
    rows = [painter.write(baseline) for baseline in baselines]
    return Block(painter.finish(), painter.size, baselines, rows)


class _Painter(Canvas):
    def __init__(self, rng: random.Random, held_out: bool) -> None:
        self.rng, self.held_out = rng, held_out
        script = rng.choices(list(_SCRIPT_SHARES), list(_SCRIPT_SHARES.values()))[0]
        self.language = rng.choice(LANGUAGES[script])
        self.shortening = 2 if script == "cjk" else 1
        needed = "ж" if script == "cyrillic" else "ế" if self.language == "vi" else "a"
        self.plain, self.emphasis = pick_faces(rng, needed, held_out)
        self.size = rng.choice(_SIZES) + (rng.random() if rng.random() < 0.25 else 0)
        self.pen = Rasteriser.pick(rng, self.size)
        if self.size > 20:
            self.pen.oversample = self.pen.positions = 1
        is_light = "Light" in self.plain.stem + self.emphasis.stem
        self.is_aliased = 11 <= self.size <= 16 and not is_light and rng.random() < 0.07
        if self.is_aliased:
            hinting = freetype.FT_LOAD_FORCE_AUTOHINT | freetype.FT_LOAD_TARGET_MONO
            self.pen = Rasteriser(round(self.size), hinting, 1, 1, 1)
        self.whole_advances = self.pen.positions == 1 and rng.random() < 0.8
        self.tracking = rng.choice((0, 0, 0, rng.uniform(-0.03, 0.03), rng.uniform(0, 0.08)))
        self.word_spacing = rng.choice((1, 1, rng.uniform(0.9, 1.3)))
        chances = {"kern": 0.8, "liga": 0.5, "tnum": 0.2, "zero": 0.05, "calt": 0}
        self.features = {name: rng.random() < chance for name, chance in chances.items()}
        self.step = self.size * rng.choice((rng.uniform(1.12, 1.5), rng.uniform(1.4, 2)))
        height, width = round(self.step * ROWS + 2 * self.size), round(self.size * (_WIDTH + 4))
        super().__init__(rng, self.size, self.step, height, width)
        self.ink = np.zeros((height, width * self.pen.oversample), np.uint8)

    def write(self, baseline: int) -> list[Span]:
        """Draw one row, and return where each of its classes lies."""
        rng, spans = self.rng, []
        x = self.size * rng.uniform(1.5, 2.5)
        text = make_text(rng, self.language, max(rng.choice(_LENGTHS) // self.shortening, 1))
        for number, part in enumerate(self._with_ornaments(text)):
            if x > self.size * (_WIDTH - 2):
                break
            if number:
                gap = self.size * rng.choice((rng.uniform(0.25, 0.6), rng.uniform(0.3, 1.2)))
                spans.append(Span(" ", x, x + gap))
                x += gap
            if part == ICON:
                spans.append(self._draw_icon(x, baseline))
            elif part == BORDER:
                spans.append(self._draw_border(x, baseline))
            else:
                spans += self._draw_text(part, x, baseline)
            x = spans[-1].right if spans else x
        if spans:
            self._decorate(spans, baseline)
        return spans

    def finish(self) -> Pixels:
        """Blend the ink into the paper, with one system's antialiasing."""
        rng, ink = self.rng, self.ink
        if rng.random() < 0.2 and not self.is_aliased:
            # macOS thickens every stem by a fraction of a pixel.
            wider = cv2.dilate(ink, np.ones((2, 1 + self.pen.oversample), np.uint8))
            share = rng.uniform(0.15, 0.5)
            ink = cv2.addWeighted(ink, 1 - share, wider, share, 0)
        if self.pen.oversample == 3:
            spread = cv2.blur(ink, (3, 1))
            if rng.random() < 0.6:
                spread = cv2.GaussianBlur(spread, (3, 1), 0)
            cover = spread.reshape(self.paper.shape)
        else:
            cover = cv2.cvtColor(ink, cv2.COLOR_GRAY2RGB)
        levels = np.linspace(0, 1, 256) ** rng.choice((1, rng.uniform(0.55, 1.5)))
        if self.is_aliased:
            levels = np.linspace(0, 1, 256) > 0.4
        cover = cv2.LUT(cover, (levels * 255).astype(np.uint8))
        paper = cv2.multiply(self.paper, 255 - cover, scale=1 / 255)
        return cv2.add(paper, cv2.multiply(self.colours, cover, scale=1 / 255))

    def _with_ornaments(self, text: str) -> list[str]:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.05:
            return [ICON] * rng.choice((1, 1, 1, 2, 3))
        if self.shortening > 1 and kind > 0.7:
            return [ICON, text]  # Beside an ideograph, an icon is hardest to tell.
        parts = [text]
        if rng.random() < 0.14 and " " in text:
            cut = rng.choice([n for n, character in enumerate(text) if character == " "])
            between = rng.choice(([ICON], [BORDER], [], []))
            parts = [text[:cut], *between, text[cut + 1 :]]
        before = [ICON] * rng.choice((1, 1, 1, 2)) if kind < 0.22 else [BORDER] * (kind < 0.25)
        after = rng.choices(([], [ICON], [BORDER]), (88, 9, 3))[0]
        return before + parts + after

    def _draw_text(self, text: str, x: float, baseline: int) -> list[Span]:
        rng, spans = self.rng, []
        face = self.emphasis if rng.random() < 0.12 else self.plain
        slant = 0.2 if rng.random() < 0.02 and "talic" not in face.stem else 0
        for glyph in typeset(face, text, self.features):
            if x > self.size * (_WIDTH + 1):
                break
            advance = (glyph.advance * self.pen.stretch + self.tracking) * self.size
            if glyph.text == " ":
                advance *= self.word_spacing
            else:
                left = x + glyph.offset * self.size
                self.pen.draw(self.ink, glyph.face, glyph.index, left, baseline, slant)
            advance = round(advance) if self.whole_advances else advance
            if self.palette[1:] and not glyph.text.isalnum() and rng.random() < 0.3:
                self._fill(
                    self.colours, x, self.size * (_WIDTH + 4), baseline, rng.choice(self.palette)
                )
            labels = "".join(map(label_of, glyph.text))
            width = advance / max(len(labels), 1)
            spans += [Span(one, x + n * width, x + (n + 1) * width) for n, one in enumerate(labels)]
            x += advance
        return spans

    def _draw_icon(self, x: float, baseline: int) -> Span:
        rng, across = self.rng, self.pen.oversample
        icon = make_icon(rng, self.size, self.plain, self.held_out)
        height, width = icon.shape
        top = max(round(baseline - self.size * rng.gauss(0.35, 0.05) - height / 2), 0)
        target = self.ink[top : top + height, round(x) * across : (round(x) + width) * across]
        wide = icon.repeat(across, 1)[: target.shape[0], : target.shape[1]]
        np.maximum(target, wide, out=target)
        if rng.random() < 0.5:
            self._fill(self.colours, x, x + width + 1, baseline, self._colour_on(self.background))
        return Span(ICON, round(x), round(x) + width)

    def _draw_border(self, x: float, baseline: int) -> Span:
        colour = self._faint(self.rng.uniform(0.25, 1))
        reach = self.size * self.rng.uniform(0.75, 1)
        top, bottom = (round(baseline - 0.33 * self.size + side * reach) for side in (-1, 1))
        self.paper[max(top, 0) : bottom, round(x) : round(x) + self.weight] = colour
        return Span(BORDER, round(x) - 0.5, round(x) + self.weight + 0.5)
