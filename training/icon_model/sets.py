"""Fetches the icon sets from npm, and rasterises the icons of each meaning."""

import functools
import json
import pickle
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import resvg_py

from corpus import npm
from foveal.imaging.arrays import Pixels
from foveal.page.icon_names.vocabulary import OTHER
from training.icon_model.meanings import MEANINGS, meaning_of, stem_of
from training.icon_model.system_glyphs import system_glyphs

SIDE = 64
SYSTEM = "system"


def _pinned(sets: str) -> dict[str, str]:
    return dict(one.split("@") for one in sets.split())


# Most programs use one of these, so their icons are shown more often.
POPULAR = _pinned("""ant-design@1.2.9 bi@1.2.7 codicon@1.2.74 f7@1.2.2 fa@1.2.2 fa6-solid@1.2.4
fluent@1.2.60 fluent-mdl2@1.2.1 ic@1.2.4 lucide@1.2.164 material-symbols@1.2.98 mdi@1.2.3
octicon@1.2.36 tabler@1.2.46""")
TRAINING = POPULAR | _pinned("""bx@1.2.3 bxs@1.2.3 ci@1.2.2 cil@1.2.3 clarity@1.2.4 ep@1.2.4
fa6-brands@1.2.6 fa6-regular@1.2.4 feather@1.2.1 flat-color-icons@1.2.3 flowbite@1.2.7
fluent-color@1.2.21 gravity-ui@1.2.15 icon-park-outline@1.2.4 iconoir@1.2.11 ix@1.2.12 jam@1.2.3
la@1.2.1 logos@1.2.19 mage@1.2.4 mingcute@1.2.8 ooui@1.2.24 oui@1.2.6 pajamas@1.2.15 prime@1.2.5
proicons@1.2.20 radix-icons@1.2.6 ri@1.2.10 simple-icons@1.2.102 tdesign@1.2.19 teenyicons@1.2.2
uil@1.2.3""")
# Never trained on. They set how sure the model must be to give a name.
CALIBRATION = _pinned("akar-icons@1.2.7 eva@1.2.3 humbleicons@1.2.20")

_BRAND_SETS = ("fa6-brands", "logos", "simple-icons")
_COLOURED = ("flat-color-icons", "fluent-color", "logos")
# Styles that repeat another, nearly pixel for pixel.
_REPEATS = re.compile(r"^(?:sharp|twotone)-|-(?:sharp|twotone|light|thin|duotone|1[02]|28|32|48)\b")
_MOST_A_MEANING, _MOST_OTHERS = 8, 160
_A_SHEET = 200


class Icon(NamedTuple):
    meaning: str
    icon_set: str
    name: str
    pixels: Pixels
    """Its coverage, or RGBA with the alpha multiplied in if it has colours of its own."""


def read_set(name: str, version: str) -> dict[str, Any]:
    """Return a set in Iconify's format."""
    (folder,) = npm.install({f"@iconify-json/{name}": version}).values()
    return dict(json.loads((folder / "icons.json").read_bytes()))


@functools.cache
def meaning_in(icon_set: str, name: str) -> str | None:
    """Return what an icon means. In a set of brands, "signal" and "square" are firms."""
    meaning = meaning_of(icon_set, name)
    is_brand = meaning in MEANINGS and MEANINGS[meaning].kind == "brands"
    return meaning if is_brand or meaning == OTHER or icon_set not in _BRAND_SETS else None


def load_icons(sets: dict[str, str], store: Path, with_system: bool = False) -> list[Icon]:
    """Return the icons of these sets. They are rasterised once, and kept in the file `store`."""
    if not store.exists():
        icons = [icon for name in sets for icon in _icons_of(name, read_set(name, sets[name]))]
        if with_system:
            names, bodies = zip(*system_glyphs(random.Random(0)), strict=True)
            masks = _rasterise([{"width": 100, "height": 100, "body": one} for one in bodies])
            icons += [
                Icon(n, SYSTEM, n, m[..., 3].copy()) for n, m in zip(names, masks, strict=True)
            ]
        store.write_bytes(pickle.dumps(icons))
    return list(pickle.loads(store.read_bytes()))


def _icons_of(icon_set: str, data: dict[str, Any]) -> Iterator[Icon]:
    names: dict[str, list[str]] = defaultdict(list)
    for name in data["icons"]:
        if not _REPEATS.search(name) and (meaning := meaning_in(icon_set, name)):
            names[meaning].append(name)
    rng, chosen = random.Random(icon_set), []
    for meaning, listed in names.items():
        rng.shuffle(listed)
        if meaning == OTHER:
            chosen += [(meaning, name) for name in listed[:_MOST_OTHERS]]
        else:
            # The plainest names are the usual designs.
            listed.sort(key=lambda name: len(stem_of(name).split("-")))
            most = _MOST_A_MEANING * (
                2 if icon_set in POPULAR and MEANINGS[meaning].is_common else 1
            )
            chosen += [(meaning, name) for name in listed[:most]]
    size = {"width": data.get("width", 16), "height": data.get("height", 16)}
    drawings = [size | data["icons"][name] for _, name in chosen]
    for (meaning, name), drawing, rgba in zip(chosen, drawings, _rasterise(drawings), strict=True):
        is_wordmark = drawing["width"] > 2 * drawing["height"]
        if rgba[..., 3].max() > 128 and not is_wordmark:
            pixels = (
                cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA) if icon_set in _COLOURED else rgba[..., 3]
            )
            yield Icon(meaning, icon_set, name, np.array(pixels))


def _rasterise(drawings: Sequence[dict[str, Any]]) -> Iterator[Pixels]:
    """Yield each drawing as RGBA. Many are drawn on one sheet, since a call to resvg is slow."""
    for start in range(0, len(drawings), _A_SHEET):
        cells = [
            f'<svg y="{row * SIDE + 3}" x="3" width="{SIDE - 6}" height="{SIDE - 6}"'
            f' viewBox="{one.get("left", 0)} {one.get("top", 0)} {one["width"]} {one["height"]}">'
            f"{one['body']}</svg>"
            for row, one in enumerate(drawings[start : start + _A_SHEET])
        ]
        svg = (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
            f' width="{SIDE}" height="{SIDE * len(cells)}">{"".join(cells)}</svg>'
        )
        png = np.frombuffer(bytes(resvg_py.svg_to_bytes(svg, skip_system_fonts=True)), np.uint8)
        sheet = cv2.cvtColor(cv2.imdecode(png, cv2.IMREAD_UNCHANGED), cv2.COLOR_BGRA2RGBA)
        yield from sheet.reshape(-1, SIDE, SIDE, 4)
