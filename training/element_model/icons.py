"""Icons from openly licensed sets, rasterised once into build/element-assets."""

import functools
import json
import random
import re
from pathlib import Path

import cv2
import numpy as np
import resvg_py

from corpus import npm
from foveal.imaging.arrays import Pixels

ASSETS = Path("build/element-assets")
SIZE = 64
_PLAIN = """mdi@1.2.3 lucide@1.2.164 codicon@1.2.74 octicon@1.2.36 ant-design@1.2.9 bi@1.2.7
fa6-solid@1.2.4 ic@1.2.4 fluent@1.2.60 fluent-mdl2@1.2.1 f7@1.2.2 tabler@1.2.46 ep@1.2.4"""
PLAIN = _PLAIN.split()
COLOURED = ["flat-color-icons@1.2.3", "fluent-color@1.2.21"]
BRANDS = ["simple-icons@1.2.102"]

_RARE_A_SET, _COMMON_A_SET = 400, 400
_VARIANT = re.compile(
    r"^(outline|baseline|round|sharp|twotone)-"
    r"|(-(\d+|outlined?|filled|fill|regular|light|twotone|solid|thin|bold|small|lg|alt))+$"
)
# These are letters, or pictures of the very controls that the model must tell from icons.
_AMBIGUOUS = re.compile(
    r"alpha|numeric|number|letter|^format-(?!list|align)|text|font|roman|case|^type|currency"
    r"|heading|percent|\d|check-?box|radio|toggle|switch|square-check|check-square|checkmark-square"
    r"|^(square|circle|app|stop|record|crop|border|panorama|lens|brightness|rectangle|oval)"
    r"(-(rounded|large|medium|dot|circle|square|din|fish-eye|outer|marked))*$|^.$"
)
_COMMON = re.compile(
    r"^(chevron|caret|arrow|angle|search|magnify|close|dismiss|x|xmark|cancel|check|checkmark|done"
    r"|folder|file|document|plus|add|minus|remove|subtract|menu|bars|navigation|home|house|user"
    r"|person|account|settings?|cog|gear|info|information|star|bell|trash|delete|edit|pencil|copy"
    r"|refresh|sync|more|dots|ellipsis|filter|calendar|clock|lock|eye|warning|alert|error|play"
    r"|pause|link|list|grid|apps|help|question|kebab|three|grip|sort|fullscreen|expand|share|heart"
    r"|download|upload|wifi|battery|signal|block|ban|target|power|circle|layout|sidebar|camera)"
    r"(-(down|up|left|right|back|forward|circle|triangle|open|vert|horiz|vertical|horizontal|dots"
    r"|x|check|info|alert|plus|minus|help|full|double|drop))*$"
)


def fetch_missing() -> None:
    """Store each set as two stacks of RGBA pictures: its common icons, and some of the rest."""
    ASSETS.mkdir(parents=True, exist_ok=True)
    for package in (*PLAIN, *COLOURED, *BRANDS):
        if not (path := ASSETS / f"{package}.npz").exists():
            name, version = package.split("@")
            (folder,) = npm.install({f"@iconify-json/{name}": version}).values()
            icon_set = json.loads((folder / "icons.json").read_text())
            stems = {name: _VARIANT.sub("", name) for name in icon_set["icons"]}
            names = [name for name, stem in stems.items() if not _AMBIGUOUS.search(stem)]
            common = [name for name in names if _COMMON.match(stems[name])] or names
            stacks = [(common, _COMMON_A_SET), (names, _RARE_A_SET)]
            np.savez(path, *(_rasterise(icon_set, *stack) for stack in stacks))


def _rasterise(icon_set: dict, names: list[str], most: int) -> Pixels:
    shapes = []
    for row, name in enumerate(random.Random(0).sample(names, min(len(names), most))):
        icon = {"width": 16, "height": 16} | icon_set | icon_set["icons"][name]
        shapes.append(
            f'<svg y="{row * SIZE}" width="{SIZE}" height="{SIZE}"'
            f' viewBox="0 0 {icon["width"]} {icon["height"]}">{icon["body"]}</svg>'
        )
    size = f'width="{SIZE}" height="{SIZE * len(shapes)}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(shapes)}</svg>'
    png = np.frombuffer(bytes(resvg_py.svg_to_bytes(svg, skip_system_fonts=True)), np.uint8)
    icons = cv2.imdecode(png, cv2.IMREAD_UNCHANGED).reshape(-1, SIZE, SIZE, 4)[..., [2, 1, 0, 3]]
    return icons[icons[..., 3].max((1, 2)) > 200]


@functools.cache
def _stacks(package: str) -> list[Pixels]:
    return list(np.load(ASSETS / f"{package}.npz").values())


def pick_icon(rng: random.Random, packages: list[str]) -> Pixels:
    """Return an icon of one of these sets, as RGBA. Half of them are common ones."""
    stack = rng.choice(_stacks(rng.choice(packages)))
    return stack[rng.randrange(len(stack))]
