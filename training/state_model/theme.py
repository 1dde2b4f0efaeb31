"""Random colours for a drawn screen."""

import colorsys
from dataclasses import dataclass, replace

from corpus.dice import Dice
from foveal.imaging.colour import Colour, as_colour

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
RED, AMBER, GREEN = (222, 56, 56), (232, 160, 20), (40, 165, 75)


def mix(one: Colour, other: Colour, share: float) -> Colour:
    return as_colour(a + (b - a) * share for a, b in zip(one, other, strict=True))


def is_dark(colour: Colour) -> bool:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] < 150


def legible_on(fill: Colour) -> Colour:
    return WHITE if is_dark(fill) else (20, 20, 20)


def vivid(dice: Dice, hue: float | None = None, on_dark: bool = False) -> Colour:
    """Return a strong colour that can be read on a light page, or on a dark one."""
    hue = dice.uniform(0, 1) if hue is None else hue
    saturation = dice.uniform(0.4, 0.85) if on_dark else dice.uniform(0.6, 1)
    value = dice.uniform(0.75, 1) if on_dark else dice.uniform(0.5, 0.98)
    return as_colour(255 * level for level in colorsys.hsv_to_rgb(hue, saturation, value))


@dataclass(frozen=True)
class Theme:
    paper: Colour
    ink: Colour
    accent: Colour
    muting: float
    """The share of its contrast that secondary text keeps."""
    fading: float
    """The share that disabled text keeps."""

    @classmethod
    def random(cls, dice: Dice) -> "Theme":
        on_dark = dice.chance(0.38)
        level = dice.integer(0, 62) if on_dark else dice.choice((255, 255, dice.integer(232, 254)))
        paper = mix((level,) * 3, vivid(dice), dice.choice((0, 0, dice.uniform(0, 0.1))))
        ink = dice.integer(180, 255) if on_dark else dice.choice((0, 30, dice.integer(0, 90)))
        accent = vivid(dice, dice.uniform(0.55, 0.65) if dice.chance(0.55) else None, on_dark)
        return cls(paper, (ink,) * 3, accent, dice.uniform(0.48, 0.8), dice.uniform(0.17, 0.58))

    @property
    def muted(self) -> Colour:
        return self.shade(self.muting)

    @property
    def faded(self) -> Colour:
        return self.shade(self.fading)

    @property
    def brightest(self) -> Colour:
        return WHITE if is_dark(self.paper) else BLACK

    def shade(self, share: float) -> Colour:
        return mix(self.paper, self.ink, share)

    def tint(self, share: float) -> Colour:
        return mix(self.paper, self.accent, share)

    def on(self, paper: Colour) -> "Theme":
        """Return the theme for a pane of another colour."""
        is_alike = is_dark(paper) == is_dark(self.paper) and max(paper) - min(paper) < 60
        ink = self.ink if is_alike else legible_on(paper)
        return replace(
            self, paper=paper, ink=ink, accent=ink if paper == self.accent else self.accent
        )

    def pane(self, dice: Dice) -> "Theme":
        """Return the theme of a bar or a sidebar: alike, shaded, dark or in the accent."""
        shaded, dark = self.shade(dice.uniform(0.015, 0.13)), mix((35, 38, 45), self.accent, 0.08)
        return self.on(
            dice.choice((self.paper, self.paper, shaded, shaded, shaded, dark, self.accent))
        )

    def highlight(self, dice: Dice) -> Colour:
        """Return a fill for what is selected."""
        grey, tinted = self.shade(dice.uniform(0.16, 0.47) ** 2), self.tint(dice.uniform(0.08, 0.4))
        sunken = mix(self.paper, BLACK if is_dark(self.paper) else WHITE, dice.uniform(0.3, 1))
        is_visible = abs(sunken[1] - self.paper[1]) > 7
        if dice.chance(0.2):
            return self.shade(dice.choice((dice.uniform(0.5, 1), dice.uniform(0.025, 0.06))))
        return dice.choice(
            (grey, grey, tinted, tinted, self.accent, self.accent, sunken if is_visible else grey)
        )
