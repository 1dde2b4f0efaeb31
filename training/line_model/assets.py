"""Fetch the fonts, icons and phrases that lines are drawn from. Needs `apt-get`, `npm` and pip."""

import gettext
import io
import json
import random
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import cv2
import numpy as np
import resvg_py

ASSETS = Path("build/line-assets")
ICON_SIZE = 48
GOOGLE_FONTS = """inter@0.4.3 roboto@0.4.3 open-sans@0.4.2 lato@0.4.1 source-sans-3@0.4.1
noto-sans@0.4.2 arimo@0.4.3 carlito@0.4.1 ubuntu@0.4.1 fira-sans@0.4.1 ibm-plex-sans@0.4.1
nunito-sans@0.4.2 montserrat@0.4.2 poppins@0.4.1 pt-sans@0.4.1 geist@0.4.2 dm-sans@0.4.2
manrope@0.4.2 public-sans@0.4.2 work-sans@0.4.2 rubik@0.4.2 hind@0.4.1 roboto-condensed@0.4.2
figtree@0.4.1 libre-franklin@0.4.2 barlow@0.4.1 tinos@0.4.2 pt-serif@0.4.1 gelasio@0.4.1
roboto-slab@0.4.2 lora@0.4.2 roboto-mono@0.4.2 jetbrains-mono@0.4.1 source-code-pro@0.4.1
cousine@0.4.3 inconsolata@0.4.2 ubuntu-mono@0.4.1 fira-code@0.4.1 cascadia-code@0.4.1
ibm-plex-mono@0.4.1 courier-prime@0.4.1 comic-neue@0.4.1"""
DEBIAN_FONTS = {
    "fonts-dejavu-core": {
        "dejavu-sans": r"DejaVuSans(-Bold)?\.",
        "dejavu-mono": r"DejaVuSansMono",
    },
    "fonts-texgyre": {"heros": r"texgyreheros-"},
    "fonts-noto-cjk": {"noto-cjk": r"NotoSansCJK-"},
    "fonts-noto-core": {
        "fallback": r"Noto(Sans(Arabic|Hebrew|Thai|Devanagari|Tamil|Bengali)|NaskhArabic)-Regular"
    },
    "fonts-symbola": {"fallback": "Symbola"},
}
ICON_SETS = """mdi@1.2.3 lucide@1.2.164 codicon@1.2.74 octicon@1.2.36 ant-design@1.2.9
fa6-solid@1.2.4 bi@1.2.7 ion@1.2.7 ic@1.2.4 carbon@1.2.30 simple-icons@1.2.106"""
PHRASE_PACKAGES = ("django==5.2.20", "wagtail==8.1.1")
_STYLES = re.compile(r"_(300Light|400Regular(_Italic)?|500Medium|600SemiBold|700Bold)\.ttf$")
_LETTER_LIKE = re.compile(
    r"alpha|numeric|number|letter|format|text|font|roman|case|type|currency|sign|symbol|heading"
    r"|percent|slash|dash|minus|remove|equal|hash|asterisk|question|exclam|brac|paren|quote|\d"
    r"|dollar|euro|ampersand|^at|^.$|bold|italic|json|abc|regex|code"
)
# What interfaces show most. These are drawn as often as all the rest together.
_COMMON = re.compile(
    r"^(outline-|baseline-|round-)?(chevron|caret|arrow|angle|search|magnif|close|x|check|radio"
    r"|circle|square|folder|file|plus|add|menu|home|house|user|person|account|setting|cog|gear"
    r"|info|star|bell|trash|delete|edit|pen|copy|refresh|more|dots|ellipsis|filter|calendar"
    r"|clock|lock|eye|warning|alert|error|down|up|left|right|toggle|play|link|list|grid|help"
    r"|kebab|three|grip|sort|people|users)"
    r"(-(down|up|left|right|box|circle|blank|marked|outlined?|filled|fill|open|small|on|off"
    r"|vert|horiz|vertical|horizontal|dots))*$"
)
_ICONS_A_SET = 500


def _npm_archive(package: str, folder: str) -> tarfile.TarFile:
    subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
    return tarfile.open(next(Path(folder).glob("*.tgz")))


def _unpack_debian(package: str, folder: str) -> list[Path]:
    subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
    subprocess.run(["dpkg", "-x", *Path(folder).glob("*.deb"), folder], check=True)
    return [path for path in sorted(Path(folder).rglob("*")) if path.is_file()]


def _write(name: str, data: bytes) -> None:
    (ASSETS / name).parent.mkdir(parents=True, exist_ok=True)
    (ASSETS / name).write_bytes(data)


def fetch_google_fonts(packages: str, into: str) -> None:
    for package in packages.split():
        with tempfile.TemporaryDirectory() as folder:
            archive = _npm_archive(f"@expo-google-fonts/{package}", folder)
            for member in archive:
                if _STYLES.search(member.name) and (file := archive.extractfile(member)):
                    _write(f"{into}/{package.split('@')[0]}/{Path(member.name).name}", file.read())


def fetch_fonts() -> None:
    """Store each family's faces in a folder of its own."""
    fetch_google_fonts(GOOGLE_FONTS, "fonts")
    for package, families in DEBIAN_FONTS.items():
        with tempfile.TemporaryDirectory() as folder:
            for path in _unpack_debian(package, folder):
                for family, pattern in families.items():
                    if re.match(pattern, path.name) and path.suffix in (".ttf", ".otf", ".ttc"):
                        _write(f"fonts/{family}/{path.name}", path.read_bytes())


def fetch_icons() -> None:
    """Store each set as two stacks of coverage masks: its common icons, and some of the rest."""
    for package in ICON_SETS.split():
        with tempfile.TemporaryDirectory() as folder:
            _npm_archive(f"@iconify-json/{package}", folder).extractall(folder, filter="data")
            icon_set = json.loads(Path(folder, "package/icons.json").read_text())
        names = [
            name
            for name in icon_set["icons"]
            if not _LETTER_LIKE.search(re.sub(r"-\d\d$", "", name))
        ]
        common = [name for name in names if _COMMON.match(re.sub(r"-\d\d$", "", name))]
        rare = random.Random(0).sample(names, min(len(names), _ICONS_A_SET))
        stacks = {"common": _rasterise(icon_set, common), "rare": _rasterise(icon_set, rare)}
        (ASSETS / "icons").mkdir(parents=True, exist_ok=True)
        np.savez(ASSETS / "icons" / package.split("@")[0], allow_pickle=False, **stacks)


def _rasterise(icon_set: dict, names: list[str]) -> np.ndarray:
    shapes = []
    for row, name in enumerate(names):
        icon = {"width": 16, "height": 16} | icon_set | icon_set["icons"][name]
        shapes.append(
            f'<svg y="{row * ICON_SIZE}" width="{ICON_SIZE}" height="{ICON_SIZE}"'
            f' viewBox="0 0 {icon["width"]} {icon["height"]}">{icon["body"]}</svg>'
        )
    size = f'width="{ICON_SIZE}" height="{ICON_SIZE * max(len(names), 1)}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(shapes)}</svg>'
    png = np.frombuffer(bytes(resvg_py.svg_to_bytes(svg, skip_system_fonts=True)), np.uint8)
    masks = cv2.imdecode(png, cv2.IMREAD_UNCHANGED)[..., 3].reshape(-1, ICON_SIZE, ICON_SIZE)
    return masks[masks.max((1, 2)) > 200]


def fetch_phrases() -> None:
    """Store interface phrases by language, from translation catalogues, and English words."""
    phrases: dict[str, set[str]] = {"en": set()}
    with tempfile.TemporaryDirectory() as folder:
        download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", *PHRASE_PACKAGES]
        subprocess.run(download, cwd=folder, check=True)
        for wheel in map(zipfile.ZipFile, sorted(Path(folder).glob("*.whl"))):
            for name in wheel.namelist():
                if match := re.search(r"/locale/([a-z]+)\w*/LC_MESSAGES/.*\.mo$", name):
                    catalogue = vars(gettext.GNUTranslations(io.BytesIO(wheel.read(name))))
                    for source, text in catalogue["_catalog"].items():
                        if source and isinstance(source, str):
                            phrases["en"].add(source)
                            phrases.setdefault(match[1], set()).add(text)
        words = next(p for p in _unpack_debian("wamerican", folder) if p.name == "american-english")
        phrases["words"] = set(words.read_text().split())
    _write("phrases.json", json.dumps({k: sorted(v) for k, v in phrases.items()}).encode())


def fetch_missing() -> None:
    """Fetch whichever of the three is not there yet."""
    steps = {"phrases.json": fetch_phrases, "icons": fetch_icons, "fonts": fetch_fonts}
    for name, fetch in steps.items():
        if not (ASSETS / name).exists():
            fetch()
