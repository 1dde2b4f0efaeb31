"""Rasterises glyphs as different systems do: hinted or not, grey or LCD, between pixels."""

import ctypes
import functools
import random
from dataclasses import dataclass, field
from pathlib import Path

import freetype
import numpy as np
import uharfbuzz
from numpy.typing import NDArray

_UNIT = 0x10000
_HINTING = (
    freetype.FT_LOAD_NO_HINTING,
    freetype.FT_LOAD_TARGET_LIGHT,
    freetype.FT_LOAD_TARGET_LIGHT,
    freetype.FT_LOAD_TARGET_NORMAL,
    freetype.FT_LOAD_FORCE_AUTOHINT,
)
Glyph = tuple[NDArray[np.uint8], int, int]


@functools.cache
def open_font(path: Path) -> tuple[freetype.Face, uharfbuzz.Font]:
    return freetype.Face(str(path)), uharfbuzz.Font(uharfbuzz.Face(path.read_bytes()))


@functools.cache
def glyph_index(path: Path, character: str) -> int:
    return int(open_font(path)[0].get_char_index(character))


def advance(path: Path, character: str) -> float:
    """Return a character's advance in ems."""
    shaper = open_font(path)[1]
    return float(shaper.get_glyph_h_advance(glyph_index(path, character)) / shaper.face.upem)


def shape(path: Path, text: str, ligatures: bool) -> list[int]:
    """Return one glyph index for each character; 0 where the font has none."""
    if ligatures:
        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints([ord(character) for character in text])
        buffer.direction, buffer.script = "ltr", "Latn"
        uharfbuzz.shape(open_font(path)[1], buffer, {"liga": False})
        if len(buffer) == len(text):
            return [info.codepoint for info in buffer.glyph_infos]
    return [glyph_index(path, character) for character in text]


@dataclass
class Rasteriser:
    size: float
    hinting: int
    oversample: int
    """3 for LCD text, whose colour channels are drawn a third of a pixel apart."""
    positions: int
    """How many places within a pixel a glyph may start at."""
    stretch: float
    drawn: dict[tuple[Path, int, int, float], Glyph] = field(default_factory=dict)

    @classmethod
    def pick(cls, rng: random.Random, size: float) -> "Rasteriser":
        stretch = rng.uniform(0.88, 1.1) if rng.random() < 0.25 else 1
        oversample, positions = rng.choice((1, 1, 3)), rng.choice((1, 1, 4))
        return cls(size, rng.choice(_HINTING), oversample, positions, stretch)

    def draw(
        self, ink: NDArray[np.uint8], path: Path, index: int, x: float, y: int, slant: float = 0
    ) -> None:
        whole, part = divmod(round(x * self.positions), self.positions)
        key = (path, index, part, slant)
        if key not in self.drawn:
            self.drawn[key] = self._render(*key)
        bitmap, left, top = self.drawn[key]
        left, top = whole * self.oversample + left, y - top
        target = ink[top : top + bitmap.shape[0], left : left + bitmap.shape[1]]
        if target.shape == bitmap.shape:
            np.maximum(target, bitmap, out=target)

    def _render(self, path: Path, index: int, part: int, slant: float) -> Glyph:
        face, across = open_font(path)[0], self.oversample * _UNIT
        face.set_char_size(round(self.size * 64))
        face.set_transform(
            freetype.Matrix(round(self.stretch * across), round(slant * across), 0, _UNIT),
            freetype.Vector(64 * self.oversample * part // self.positions, 0),
        )
        face.load_glyph(index, self.hinting | freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_BITMAP)
        slot = face.glyph
        raw = slot.bitmap._FT_Bitmap  # The public `buffer` builds a list, 50 times as slowly.
        data = np.frombuffer(ctypes.string_at(raw.buffer, raw.rows * raw.pitch), np.uint8)
        rows = data.reshape(raw.rows, raw.pitch)
        if raw.pixel_mode == freetype.FT_PIXEL_MODE_MONO:
            rows = np.unpackbits(rows, axis=1) * np.uint8(255)
        return rows[:, : raw.width], slot.bitmap_left, slot.bitmap_top
