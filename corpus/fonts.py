"""The fonts of each split. Fonts that share a design stay on one side."""

from dataclasses import dataclass

from corpus import npm
from corpus.labels import Family, Split

# The only system font that the browser sees. It draws the symbols that a page's font lacks.
FALLBACK = {"dejavu-fonts-ttf": "2.37.3"}


@dataclass(frozen=True)
class Font:
    name: str
    family: Family
    split: Split
    version: str | None
    """Of its Fontsource package; None for a face of the fallback."""

    @property
    def packages(self) -> dict[str, str]:
        slug = self.name.lower().replace(" ", "-")
        return {f"@fontsource/{slug}": self.version} if self.version else {}

    def stylesheets(self) -> list[str]:
        """The addresses of the weights that the font has, among those that pages use."""
        faces = ("300", "400", "400-italic", "500", "600", "700")
        return [
            f"/npm/{package}/latin-{face}.css"
            for package, version in self.packages.items()
            for face in faces
            if (npm.folder(package, version) / f"latin-{face}.css").exists()
        ]


FONTS = (
    Font("Inter", "sans", "train", "5.3.1"),
    Font("Roboto", "sans", "train", "5.3.0"),
    Font("Open Sans", "sans", "train", "5.3.0"),
    Font("Arimo", "sans", "train", "5.3.0"),
    Font("Source Sans 3", "sans", "train", "5.3.2"),
    Font("Nunito Sans", "sans", "train", "5.3.0"),
    Font("Source Serif 4", "serif", "train", "5.3.1"),
    Font("JetBrains Mono", "mono", "train", "5.3.1"),
    Font("Source Code Pro", "mono", "train", "5.3.1"),
    Font("Roboto Mono", "mono", "train", "5.3.0"),
    Font("Cascadia Code", "mono", "train", "5.3.0"),
    Font("Cousine", "mono", "train", "5.3.0"),
    Font("DejaVu Sans Mono", "mono", "train", None),
    Font("Lato", "sans", "held-out", "5.3.0"),
    Font("IBM Plex Sans", "sans", "held-out", "5.3.0"),
    Font("Public Sans", "sans", "held-out", "5.3.0"),
    Font("Figtree", "sans", "held-out", "5.3.1"),
    Font("PT Serif", "serif", "held-out", "5.3.0"),
    Font("IBM Plex Mono", "mono", "held-out", "5.3.2"),
    Font("Fira Code", "mono", "held-out", "5.3.1"),
    Font("Inconsolata", "mono", "held-out", "5.3.0"),
)


def of(split: Split, family: Family) -> list[Font]:
    return [font for font in FONTS if (font.split, font.family) == (split, family)]
