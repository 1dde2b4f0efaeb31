"""Picks fonts and lays a string out in them, with kerning, ligatures and fallback."""

import functools
import itertools
import random
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import uharfbuzz

from training.glyphs import glyph_index, open_font
from training.line_model.assets import ASSETS

HELD_OUT = ("lato", "ibm-plex-sans", "public-sans", "figtree", "pt-serif")
HELD_OUT += ("ibm-plex-mono", "fira-code", "inconsolata")
"""Never trained on, so that they measure how well an unknown font is read."""
# The stand-ins for the system fonts of macOS, Windows, Android and Linux are drawn most.
_WEIGHTS = {"inter": 9, "roboto": 6, "open-sans": 5, "arimo": 5, "heros": 5, "noto-sans": 3}
_WEIGHTS |= {"noto-cjk": 3, "dejavu-sans": 3, "dejavu-mono": 4, "source-sans-3": 2, "hind": 3}
_WEIGHTS |= {"carlito": 2, "geist": 2, "tinos": 2, "cousine": 2}


@dataclass(frozen=True)
class Glyph:
    """Lengths are in ems."""

    face: Path
    index: int
    text: str
    advance: float
    offset: float


@functools.cache
def families() -> dict[str, list[Path]]:
    return {folder.name: sorted(folder.iterdir()) for folder in sorted(ASSETS.glob("fonts/*"))}


def pick_faces(rng: random.Random, needed: str, held_out: bool) -> tuple[Path, Path]:
    """Return a face for most of the text and one for emphasis, of a family that has `needed`."""
    names = [name for name in families() if name != "fallback" and (name in HELD_OUT) == held_out]
    names = [name for name in names if glyph_index(families()[name][0], needed)] or names
    faces = families()[rng.choices(names, [_WEIGHTS.get(name, 1) for name in names])[0]]
    regular = min(faces, key=lambda face: ("regular" not in face.stem.lower(), len(face.stem)))
    return regular if rng.random() < 0.55 else rng.choice(faces), rng.choice(faces)


@functools.cache
def _face_for(face: Path, character: str) -> Path | None:
    spare = [families()[name][-1] for name in ("dejavu-sans", "noto-cjk")]
    faces = (face, *families()["fallback"][:-1], *spare, families()["fallback"][-1])
    if character.isascii() or unicodedata.category(character)[0] in "PS":
        faces = (face, *spare, *faces)
    return next((one for one in faces if glyph_index(one, character)), None)


def typeset(face: Path, text: str, features: dict[str, bool]) -> list[Glyph]:
    """Return the glyphs of `text` from left to right. Characters that no font has are left out."""
    glyphs = []
    for font, group in itertools.groupby(text, functools.partial(_face_for, face)):
        run = "".join(group)
        if font is None:
            continue
        shaper, buffer = open_font(font)[1], uharfbuzz.Buffer()
        buffer.add_codepoints([ord(character) for character in run])
        buffer.guess_segment_properties()
        uharfbuzz.shape(shaper, buffer, features)
        infos, em = buffer.glyph_infos, shaper.face.upem
        starts = sorted({info.cluster for info in infos})
        ends = dict(itertools.pairwise([*starts, len(run)]))
        for info, place in zip(infos, buffer.glyph_positions, strict=True):
            covered = run[info.cluster : ends.pop(info.cluster, 0)]
            advance, offset = place.x_advance / em, place.x_offset / em
            glyphs.append(Glyph(font, info.codepoint, covered, advance, offset))
    return glyphs
