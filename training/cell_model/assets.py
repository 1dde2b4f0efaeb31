"""Gather the openly licensed fonts that training draws with: python -m training.cell_model.assets

Needs Debian's `apt-get` and `npm`. Nothing is installed; the fonts land in build/fonts.
"""

import subprocess
import tarfile
import tempfile
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

FONTS = Path("build/fonts")
DEBIAN_MONO = """dejavu-core dejavu-extra liberation liberation2 firacode jetbrains-mono hack
noto-mono freefont-ttf agave anonymous-pro courier-prime fantasque-sans hermit
inconsolata mononoki monoid go terminus tlwg-mono-ttf"""
FONTSOURCE_MONO = """source-code-pro ibm-plex-mono roboto-mono ubuntu-mono ubuntu-sans-mono
space-mono pt-mono fira-mono iosevka victor-mono geist-mono dm-mono red-hat-mono overpass-mono
oxygen-mono commit-mono monaspace-neon monaspace-argon monaspace-xenon intel-one-mono maple-mono
martian-mono sometype-mono spline-sans-mono azeret-mono b612-mono share-tech-mono cutive-mono
fragment-mono reddit-mono chivo-mono kode-mono m-plus-1-code nanum-gothic-coding inconsolata
cascadia-code atkinson-hyperlegible-mono google-sans-code noto-sans-mono"""
FONTSOURCE_PROPORTIONAL = "inter roboto open-sans lato noto-serif source-sans-3 ubuntu"
# Scripts and symbols that a terminal borrows from other fonts.
FALLBACKS = {
    "noto-cjk": ("NotoSansCJK-Regular.ttc", "3000-30ff,4e00-5400,ac00-ae00,ff01-ff5e"),
    "symbola": ("Symbola_hint.ttf", "2000-2bff,1f300-1f6ff"),
}
KEPT = "20-17f,391-3c9,400-45f,5d0-5ea,1a0-1b0,1ea0-1ef9,2000-27ff,e0a0-e0b3"


def unpack_debian(package: str, into: Path) -> list[Path]:
    subprocess.run(["apt-get", "download", "-qq", f"fonts-{package}"], cwd=into, check=True)
    subprocess.run(["dpkg", "-x", *into.glob("*.deb"), into], check=True)
    return [path for path in sorted(into.rglob("*.[ot]t[fc]")) if not path.is_symlink()]


def unpack_fontsource(family: str, into: Path) -> list[Path]:
    subprocess.run(["npm", "pack", "--silent", f"@fontsource/{family}"], cwd=into, check=True)
    with tarfile.open(next(into.glob("*.tgz"))) as archive:
        archive.extractall(into, filter="data")
    return sorted(into.rglob(f"{family}-latin-[347]00-*.woff2"))


def keep(path: Path, family: str, kind: str | None = None, characters: str = KEPT) -> None:
    """Store a font, cut down to what training draws, under its kind and family."""
    font = TTFont(path, fontNumber=0)
    names = font.getBestCmap()
    if kind is None:
        widths = {font["hmtx"][names[ord(letter)]][0] for letter in "im0"}
        kind = "mono" if len(widths) == 1 else "proportional"
    options = subset.Options(layout_features=["calt", "liga"], notdef_outline=True)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(characters))
    subsetter.subset(font)
    font.flavor = None
    target = FONTS / kind / family / f"{path.stem}.ttf"
    target.parent.mkdir(parents=True, exist_ok=True)
    font.save(target)


def main() -> None:
    unusual = ("Thin", "Extra", "Math", "Condensed", "Narrow", "PL", "Smallcaps", "Retina", "NL")
    for package in DEBIAN_MONO.split():
        with tempfile.TemporaryDirectory() as folder:
            for path in unpack_debian(package, Path(folder)):
                if not any(word in path.stem for word in unusual):
                    keep(path, package.removesuffix("-core").removesuffix("-extra"))
    for family in f"{FONTSOURCE_MONO} {FONTSOURCE_PROPORTIONAL}".split():
        with tempfile.TemporaryDirectory() as folder:
            for path in unpack_fontsource(family, Path(folder)):
                keep(path, family)
    for package, (name, characters) in FALLBACKS.items():
        with tempfile.TemporaryDirectory() as folder:
            path = next(p for p in unpack_debian(package, Path(folder)) if p.name == name)
            keep(path, package, "fallback", characters)


if __name__ == "__main__":
    main()
