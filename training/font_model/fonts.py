"""The faces that text is drawn in, each with its weight and family."""

import functools
import random
import re
from dataclasses import dataclass
from pathlib import Path

from foveal.schema.design import Family
from training.line_model import assets
from training.line_model.typesetting import HELD_OUT

_FOLDER = "more-fonts"
_MORE = """noto-serif@0.4.2 merriweather@0.4.2 playfair-display@0.4.2 eb-garamond@0.4.3
source-serif-4@0.4.2 anonymous-pro@0.4.1 noto-sans-mono@0.4.2 geist-mono@0.4.3 red-hat-mono@0.4.1
lekton@0.4.1 raleway@0.4.2 mulish@0.4.2 cabin@0.4.2"""
_LEFT_OUT = (*HELD_OUT, "carlito", "fallback")
"""Carlito has the letters of Lato, which is held out."""
_MONO = re.compile("mono|code|cousine|courier|anonymous|lekton")
_SERIF = re.compile("serif|tinos|gelasio|slab|lora|merriweather|playfair|garamond")
_FAMILY_SHARES: dict[Family, float] = {"sans": 0.58, "mono": 0.27, "serif": 0.15}
_WEIGHT_SHARES = {300: 0.7, 400: 5, 500: 1.6, 600: 1.5, 700: 1.7}
_COMMON = ("inter", "roboto", "open-sans", "arimo", "heros", "source-sans-3", "tinos")
_COMMON += ("dejavu-mono", "cousine")


@dataclass(frozen=True)
class Face:
    path: Path
    weight: int
    family: Family
    italic: bool


def fetch_missing() -> None:
    assets.fetch_missing()
    if not (assets.ASSETS / _FOLDER).exists():
        assets.fetch_google_fonts(_MORE, _FOLDER)


def pick_face(rng: random.Random, cjk: bool) -> Face:
    family = rng.choices(list(_FAMILY_SHARES), list(_FAMILY_SHARES.values()))[0]
    names = [name for name, faces in _faces().items() if faces[0].family == family]
    name = rng.choices(names, [2.5 if name in _COMMON else 1 for name in names])[0]
    faces = _faces()["noto-cjk" if cjk else name]
    shares = [0.4 if face.italic else _WEIGHT_SHARES[face.weight] for face in faces]
    return rng.choices(faces, shares)[0]


@functools.cache
def _faces() -> dict[str, list[Face]]:
    folders = sorted(one for top in ("fonts", _FOLDER) for one in assets.ASSETS.glob(f"{top}/*"))
    return {
        folder.name: [_face(path) for path in sorted(folder.iterdir())]
        for folder in folders
        if folder.name not in _LEFT_OUT
    }


def _face(path: Path) -> Face:
    name, stem = path.parent.name, path.stem.lower()
    numbered = re.search(r"_(\d00)", stem)
    weight = int(numbered[1]) if numbered else 700 if "bold" in stem else 400
    family: Family = "mono" if _MONO.search(name) else "serif" if _SERIF.search(name) else "sans"
    return Face(path, weight, family, "italic" in stem)
