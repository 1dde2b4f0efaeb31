"""Picks the fonts that a page is drawn in."""

import functools
import random
from pathlib import Path

FONTS = Path("build/fonts")
HELD_OUT = ("commit-mono", "fragment-mono", "mononoki", "oxygen-mono", "sometype-mono")
"""Never trained on, so that they measure how well an unknown font is read."""
POPULAR = """dejavu liberation liberation2 firacode jetbrains-mono hack cascadia-code inconsolata
source-code-pro ubuntu-mono roboto-mono noto-mono noto-sans-mono freefont-ttf geist-mono"""


@functools.cache
def families(kind: str) -> dict[str, list[Path]]:
    return {folder.name: sorted(folder.iterdir()) for folder in sorted((FONTS / kind).iterdir())}


def pick_faces(rng: random.Random, kind: str, held_out: bool = False) -> tuple[Path, Path]:
    """Return a family's plain face, and any of its faces for emphasis."""
    names = [name for name in families(kind) if (name in HELD_OUT) == held_out]
    weights = [4 if name in POPULAR.split() else 1 for name in names]
    faces = families(kind)[rng.choices(names, weights)[0]]
    styled = ("bold", "italic", "oblique", "700", "300", "light", "medium")
    plain = [face for face in faces if not any(word in face.stem.lower() for word in styled)]
    return rng.choice(plain if plain and rng.random() < 0.9 else faces), rng.choice(faces)
