"""The seeded conditions of one page: theme, screen, fonts, icons and encoding."""

from dataclasses import dataclass

from corpus import fonts
from corpus.dice import Dice
from corpus.fonts import Font
from corpus.icons import ICON_SETS, IconSet
from corpus.labels import Category, Encoding, Rasteriser, Split, Theme

_ACCENTS = (
    "#2563eb", "#0d7fd6", "#4f46e5", "#7c3aed", "#0f8b7d", "#15803d",
    "#c2570c", "#be2d6b", "#0e7490", "#52607a",
)  # fmt: skip
_PHONES = ((360, 740), (360, 800), (375, 667), (375, 812), (390, 844), (412, 892), (430, 932))
_THEMES: tuple[Theme, ...] = ("light", "dark")
_ENCODINGS: tuple[Encoding, ...] = ("png", "jpeg", "rescaled")
_RASTERISERS: tuple[Rasteriser, ...] = ("smooth", "hinted", "subpixel")


@dataclass(frozen=True)
class Scene:
    dice: Dice
    """For the page's content."""
    index: int
    theme: Theme
    width: int
    height: int
    """The viewport, in CSS pixels."""
    scale: float
    font: Font
    mono: Font
    icon_set: IconSet
    icon_variant: str
    accent: str
    rasteriser: Rasteriser
    encoding: Encoding

    @property
    def dark(self) -> bool:
        return self.theme == "dark"

    @property
    def packages(self) -> dict[str, str]:
        return fonts.FALLBACK | self.font.packages | self.mono.packages | self.icon_set.packages

    def icon(self, meaning: str | None = None, size: float = 16) -> str:
        """Labelled SVG for a meaning in `icons.NAMES`, or for any."""
        meaning = meaning or self.dice.choice(self.icon_set.meanings())
        return self.icon_set.svg(meaning, size, self.icon_variant)


def choose(seed: int, program: str, category: Category, split: Split, index: int) -> Scene:
    """The scene of a program's page `index`, which depends on no other page."""
    dice = Dice(seed, program, index)
    # Themes and encodings take turns, so that any six pages in a row have every pairing.
    turn = index + Dice(seed, program).integer(0, 5)
    if category == "phone":
        width, height = dice.choice(_PHONES)
        scale = dice.choice((1, 2, 2, 2.5, 3, 3))
    else:
        scale = dice.choice((1, 1, 1, 1.25, 1.5, 2, 2, 3))
        narrowest, widest = (640, 1100) if category == "terminal" else (1000, 1500)
        # Large screens are not run at 3x.
        width = dice.integer(narrowest, widest if scale < 3 else narrowest + 100)
        height = round(width * dice.uniform(0.52, 0.72))
        # Whole device pixels at every scale.
        width, height = width // 4 * 4, height // 4 * 4
    icon_set = dice.choice([each for each in ICON_SETS if each.split == split])
    return Scene(
        dice=Dice(seed, program, index, "content"),
        index=index,
        theme=_THEMES[turn % 2],
        width=width,
        height=height,
        scale=scale,
        font=dice.choice(fonts.of(split, "serif" if dice.chance(0.06) else "sans")),
        mono=dice.choice(fonts.of(split, "mono")),
        icon_set=icon_set,
        icon_variant=dice.choice(icon_set.variants),
        accent=dice.choice(_ACCENTS),
        rasteriser=dice.choice(_RASTERISERS) if category != "phone" and scale < 2 else "smooth",
        encoding=_ENCODINGS[turn % 3],
    )
