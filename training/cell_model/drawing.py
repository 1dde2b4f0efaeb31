"""Draws a page of monospaced text, with all that editors and terminals put around it."""

import random
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from training import glyphs
from training.cell_model import fonts
from training.texts import WIDE_FILLER, make_line, source_line

ROWS, COLUMNS, MARGIN = 20, 64, 3
# The arms of a frame character: left, right, up, down.
_ARMS = dict(
    zip(
        "─│┌┐└┘├┤┬┴┼",
        ("lr", "ud", "rd", "ld", "ru", "lu", "rud", "lud", "lrd", "lru", "lrud"),
        strict=True,
    )
)
Pixels = NDArray[np.uint8]


@dataclass
class Page:
    pixels: Pixels
    lines: list[str]
    left: float
    middles: list[float]
    pitch: float
    on_grid: bool


def draw_page(rng: random.Random, held_out: bool = False) -> Page:
    painter = _Painter(rng, held_out)
    lines = [painter.write(row) for row in range(ROWS)]
    pixels, scale = _degrade(rng, painter.finish(), painter.pitch)
    middles = [(painter.baseline(row) - 0.35 * painter.size) * scale for row in range(ROWS)]
    return Page(pixels, lines, painter.x(0) * scale, middles, painter.pitch * scale, painter.mono)


class _Painter:
    def __init__(self, rng: random.Random, held_out: bool) -> None:
        self.rng, self.mono = rng, held_out or rng.random() > 0.08
        kind = "mono" if self.mono else "proportional"
        self.plain, self.emphasis = fonts.pick_faces(rng, kind, held_out)
        size = rng.choice((10, 11, 11, 12, 12, 12, 13, 13, 13, 14, 14, 15, 16, 18, 22, 26, 30))
        self.size = size + (rng.random() if rng.random() < 0.25 else 0)
        self.pen = glyphs.Rasteriser.pick(rng, self.size)
        self.pitch = glyphs.advance(self.plain, "0") * self.size * self.pen.stretch
        if not self.mono:
            self.pitch = self.size * rng.uniform(0.42, 0.65)
        elif rng.random() < 0.12:
            self.pitch *= rng.uniform(0.97, 1.12)
        if self.pen.positions == 1 and rng.random() < 0.7:
            self.pitch = round(self.pitch)
        self.step = self.size * rng.uniform(1.08, 1.7)
        self.ligatures, self.foreign = rng.random() < 0.7, rng.random() < 0.15
        self.joined_frames, self.decorated = rng.random() < 0.4, rng.random() < 0.4
        self.left = round(MARGIN * self.pitch) + (rng.random() if self.pen.positions > 1 else 0)
        height, width = round(self.step * (ROWS + 2)), round(self.pitch * (COLUMNS + 2 * MARGIN))
        self.ink = np.zeros((height, width * self.pen.oversample), np.uint8)
        self.background = self._background()
        self.paper = np.empty((height, width, 3), np.uint8)
        cv2.rectangle(self.paper, (0, 0), (width, height), self.background, -1)
        self.palette = [self._colour_on(self.background) for _ in range(rng.choice((1, 2, 6)))]
        self.colours = np.empty_like(self.paper)
        self.inverted: list[tuple[int, int, int, list[int]]] = []
        cv2.rectangle(self.colours, (0, 0), (width, height), self.palette[0], -1)

    def x(self, column: float) -> float:
        return self.left + column * self.pitch

    def baseline(self, row: int) -> int:
        return round((row + 1.5) * self.step + 0.35 * self.size)

    def write(self, row: int) -> str:
        if not self.mono:
            return self._write_prose(row)
        rng, line = self.rng, make_line(self.rng, COLUMNS, self.foreign)
        indexes = {
            face: glyphs.shape(face, line, self.ligatures) for face in (self.plain, self.emphasis)
        }
        if self.decorated:
            self._decorate(row, line)
        face, slant, drawn = self.plain, 0.0, list(line)
        for column, character in enumerate(line):
            if (character == " " or column == 0) and rng.random() < 0.3:
                face = self.emphasis if rng.random() < 0.2 else self.plain
                slant = 0.2 if rng.random() < 0.03 and face == self.plain else 0
            if (character == " " or not character.isalnum()) and rng.random() < 0.15:
                self._fill(self.colours, row, column, COLUMNS, rng.choice(self.palette))
            if character in (" ", WIDE_FILLER):
                continue
            if self.joined_frames and character in _ARMS:
                self._draw_frame(row, column, _ARMS[character])
            elif index := indexes[face][column]:
                self.pen.draw(self.ink, face, index, self.x(column), self.baseline(row), slant)
            elif not self._draw_fallback(row, column, character):
                drawn[column] = " "
                if line[column + 1 : column + 2] == WIDE_FILLER:
                    drawn[column + 1] = " "
        return "".join(drawn)

    def finish(self) -> Pixels:
        rng, ink = self.rng, self.ink
        for run in self.inverted:
            self._fill(self.colours, *run)
        if self.pen.oversample == 3:
            spread = cv2.blur(ink, (3, 1))
            if rng.random() < 0.6:
                spread = cv2.GaussianBlur(spread, (3, 1), 0)
            cover = spread.reshape(self.paper.shape)
        else:
            cover = cv2.cvtColor(ink, cv2.COLOR_GRAY2RGB)
        levels = np.linspace(0, 1, 256) ** rng.choice((1, 1, rng.uniform(0.5, 1.5)))
        if self.size >= 13 and self.pen.oversample == 1 and rng.random() < 0.03:
            levels = np.linspace(0, 1, 256) > 0.35
        cover = cv2.LUT(cover, (levels * 255).astype(np.uint8))
        paper = cv2.multiply(self.paper, 255 - cover, scale=1 / 255)
        return cv2.add(paper, cv2.multiply(self.colours, cover, scale=1 / 255))

    def _write_prose(self, row: int) -> str:
        """Draw a row of proportional text, which the model must refuse."""
        words = [word for _ in range(30) for word in source_line(self.rng).split()]
        if self.rng.random() < 0.7:
            words = [word for word in words if word.isalpha()]
        x = self.x(self.rng.random())
        for character in " ".join(words):
            if x < self.x(COLUMNS):
                index = glyphs.glyph_index(self.plain, character)
                self.pen.draw(self.ink, self.plain, index, x, self.baseline(row))
                x += glyphs.advance(self.plain, character) * self.size * self.pen.stretch
        return ("x" * int((x - self.left) / self.pitch)).ljust(COLUMNS)[:COLUMNS]

    def _draw_fallback(self, row: int, column: int, character: str) -> bool:
        """Draw from another font, as a terminal does with a character that its own font lacks."""
        fallbacks = [
            fonts.pick_faces(self.rng, "mono")[0],
            *fonts.families("mono")["dejavu"][-1:],
            *(faces[0] for faces in fonts.families("fallback").values()),
        ]
        for face in fallbacks:
            if index := glyphs.glyph_index(face, character):
                self.pen.draw(self.ink, face, index, self.x(column), self.baseline(row))
                return True
        return False

    def _draw_frame(self, row: int, column: int, arms: str) -> None:
        across, weight = self.pen.oversample, max(round(self.size / 15), 1)
        x1, x, x2 = (int(self.x(column + part)) * across for part in (0, 0.5, 1))
        y1, y, y2 = (int((row + 1 + part) * self.step) for part in (0, 0.5, 1))
        thick = weight * across
        self.ink[y : y + weight, x1 if "l" in arms else x : x2 if "r" in arms else x + thick] = 255
        self.ink[y1 if "u" in arms else y : y2 if "d" in arms else y + weight, x : x + thick] = 255

    def _fill(self, layer: Pixels, row: int, start: float, end: float, colour: list[int]) -> None:
        corner = (round(self.x(start)), round((row + 1) * self.step))
        opposite = (round(self.x(end)) - 1, round((row + 2) * self.step) - 1)
        cv2.rectangle(layer, corner, opposite, colour, -1)

    def _decorate(self, row: int, line: str) -> None:
        """Draw what is no character: selections, cursors, guides and underlines."""
        rng, kind = self.rng, self.rng.random()
        start = rng.randrange(COLUMNS)
        end, weight = start + rng.randint(2, 30), max(round(self.size / 15), 1)
        top, bottom = round((row + 1) * self.step), round((row + 2) * self.step)
        strength = rng.uniform(0.06, 0.35)
        faint = [
            round(g + (c - g) * strength)
            for g, c in zip(self.background, self.palette[0], strict=True)
        ]
        indent, length = len(line) - len(line.lstrip()), len(line.rstrip())
        if kind < 0.2:
            span = (start, end) if rng.random() < 0.5 else (-MARGIN, COLUMNS + MARGIN)
            self._fill(self.paper, row, *span, faint)
        elif kind < 0.26:
            background = self._background() if rng.random() < 0.5 else self.palette[0]
            self._fill(self.paper, row, start, end, background)
            self.inverted.append((row, start, end, self._colour_on(background)))
        elif kind < 0.36:
            column = min(length + rng.randint(0, 1), COLUMNS)
            if rng.random() < 0.7:
                self._fill(self.paper, row, column, column + 1, self.palette[0])
            else:
                x1, x2 = round(self.x(column)), round(self.x(column + 1)) - 1
                cv2.rectangle(self.paper, (x1, top), (x2, bottom - 1), self.palette[0], 1)
        elif kind < 0.44:
            x = round(self.x(rng.choice((start, length)))) - rng.randint(0, 1)
            self.paper[top:bottom, x : x + weight + rng.randint(0, 1)] = self.palette[0]
        elif kind < 0.56:
            word = line[start:end].split("  ")[0]
            if len(word.strip()) > 3 and "_" not in word and word[0] != " ":
                xs = np.arange(round(self.x(start)), round(self.x(start + len(word.rstrip()))))
                wave = np.sin(xs * 14 / self.size) * weight * rng.choice((0, 0, 1.3))
                ys = self.baseline(row) + rng.randint(1, 3) * weight + wave.round().astype(int)
                self.paper[ys, xs] = rng.choice(self.palette)
        elif kind < 0.62:
            self.paper[[top, bottom - 1]] = faint
        elif kind < 0.72:
            x = round(self.x(rng.uniform(0, COLUMNS)))
            self.paper[top:bottom, x : x + weight] = [
                (f + g) // 2 for f, g in zip(faint, self.background, strict=True)
            ]
        if rng.random() < 0.5:
            for column in range(0, min(indent, 24), rng.choice((2, 4))):
                x = round(self.x(column))
                self.paper[top:bottom, x : x + weight] = faint

    def _background(self) -> list[int]:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.1:
            return [rng.randrange(256) for _ in range(3)]
        level = rng.uniform(0, 55) if kind < 0.6 else rng.uniform(225, 265)
        return [int(np.clip(level + rng.gauss(0, 8), 0, 255)) for _ in range(3)]

    def _colour_on(self, background: list[int]) -> list[int]:
        needed = self.rng.choice((45, 70, 100, 110))
        while True:
            colour = [self.rng.randrange(256) for _ in range(3)]
            if self.rng.random() < 0.4:
                colour = [colour[0]] * 3
            if abs(np.dot(np.subtract(colour, background), (0.3, 0.59, 0.11))) >= needed:
                return colour


def _degrade(rng: random.Random, pixels: Pixels, pitch: float) -> tuple[Pixels, float]:
    """Rescale, blur, add noise and compress at random. Return the pixels and the scale."""
    scale = 1.0
    if rng.random() < 0.25:
        scale = max(rng.uniform(0.5, 1.4), 5.5 / pitch)
        method = rng.choice((cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_CUBIC))
        pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=method)
    if rng.random() < 0.06:
        pixels = cv2.GaussianBlur(pixels, (0, 0), pitch * scale * rng.uniform(0.04, 0.1))
    if rng.random() < 0.04:
        noise = np.random.default_rng(rng.getrandbits(32)).integers(0, 20, pixels.shape, np.uint8)
        pixels = cv2.addWeighted(pixels, 1, noise, 1, -10)
    if rng.random() < 0.35:
        quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(40, 92)]
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
    return pixels, scale
