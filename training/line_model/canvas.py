"""The colours behind and within text: palettes, selections, badges, carets and underlines."""

import functools
import random
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Colour = tuple[int, ...]


@dataclass(frozen=True)
class Span:
    label: str
    left: float
    right: float


class Canvas:
    """Two layers: the paper, and the colour that ink takes at each pixel."""

    def __init__(
        self, rng: random.Random, size: float, step: float, height: int, width: int
    ) -> None:
        self.rng, self.size, self.step = rng, size, step
        self.weight = max(round(size / 15), 1)
        self.background = self._background()
        self.palette = [self._colour_on(self.background) for _ in range(rng.choice((1, 1, 2, 5)))]
        self.paper, self.colours = np.empty((2, height, width, 3), np.uint8)
        cv2.rectangle(self.paper, (0, 0), (width, height), self.background, -1)
        cv2.rectangle(self.colours, (0, 0), (width, height), self.palette[0], -1)

    def _decorate(self, spans: list[Span], baseline: int) -> None:
        """Add what is no character: a selection, badge, caret, underline, strike or rule."""
        rng, kind, size = self.rng, self.rng.random(), self.size
        first, last = sorted(rng.choices(range(len(spans)), k=2))
        if rng.random() < 0.6:
            while first and spans[first - 1].label != " ":
                first -= 1
            while last + 1 < len(spans) and spans[last + 1].label != " ":
                last += 1
        if rng.random() < 0.4:
            first, last = 0, len(spans) - 1
        left, right = spans[first].left, spans[last].right
        if kind < 0.05:
            self._fill(self.paper, left, right, baseline, self._faint(rng.uniform(0.08, 0.4)))
        elif kind < 0.115:
            fill = self._background() if rng.random() < 0.3 else self._colour_on(self.background)
            self._fill(self.paper, left, right, baseline, fill)
            self._fill(self.colours, left, right, baseline, self._colour_on(fill))
        elif kind < 0.185:
            self._draw_badge(spans[0].left, spans[-1].right, baseline, rng.uniform(0.25, 0.8))
        elif kind < 0.2:
            x = round(rng.choice((right, spans[-1].right + 1)))
            top, bottom = round(baseline - 0.98 * size), round(baseline + 0.3 * size)
            self.paper[top:bottom, x : x + self.weight] = self.palette[0]
        elif kind < 0.27 and not any(span.label == "_" for span in spans) and last - first > 1:
            xs = np.arange(round(left), min(round(right), self.paper.shape[1]))
            style = rng.choice(("under", "under", "under", "strike", "squiggle", "dotted"))
            wave = np.sin(xs * 14 / size) * self.weight * 1.3 * (style == "squiggle")
            drop = -0.3 * size if style == "strike" else rng.uniform(0.06, 0.2) * size
            ys = (baseline + drop + wave).round().astype(int)
            every, colour = 1 + (style == "dotted"), rng.choice(self.palette)
            for depth in range(self.weight):
                self.paper[ys[::every] + depth, xs[::every]] = colour
        elif kind < 0.33:
            y = round(baseline + size * rng.choice((rng.uniform(0.3, 0.5), -rng.uniform(0.9, 1.1))))
            self.paper[y : y + self.weight] = self._faint(rng.uniform(0.1, 1))
        elif kind < 0.36 and not first and last + 1 < len(spans) and spans[last + 1].label == " ":
            self._draw_badge(left, right, baseline, rng.uniform(0.1, 0.22))
        elif 0.36 < kind < 0.385:
            self._draw_tick(spans[0].left, spans[-1].right, baseline)

    def _draw_tick(self, left: float, right: float, baseline: int) -> None:
        """Draw the tick of a chart's axis above its label."""
        x, bottom = (
            round((left + right) / 2),
            round(baseline - self.size * self.rng.uniform(0.85, 1.1)),
        )
        top = max(round(bottom - 0.35 * self.size), 0)
        self.paper[top:bottom, x : x + self.weight] = self._faint(self.rng.uniform(0.5, 1))

    def _draw_badge(self, left: float, right: float, baseline: int, padding: float) -> None:
        rng, size = self.rng, self.size
        pad, reach = size * padding, min(size * rng.uniform(0.6, 0.9), self.step / 2)
        x1, x2, y, reach = (
            round(left - pad),
            round(right + pad),
            round(baseline - 0.35 * size),
            round(reach),
        )
        radius = rng.choice((0, reach // 3, reach // 2, reach))
        centres = ((x2 - radius, y + reach - radius), (x1 + radius, y + reach - radius))
        centres += ((x1 + radius, y - reach + radius), (x2 - radius, y - reach + radius))
        arc = functools.partial(cv2.ellipse2Poly, axes=(radius, radius), angle=0, delta=15)
        outline = np.concatenate(
            [arc(at, arcStart=90 * n, arcEnd=90 * n + 90) for n, at in enumerate(centres)]
        )
        if rng.random() < 0.35:
            colour = self._faint(rng.uniform(0.2, 1))
            cv2.polylines(self.paper, [outline], True, colour, self.weight, cv2.LINE_AA)
        elif rng.random() < 0.4:
            cv2.fillPoly(self.paper, [outline], self._faint(rng.uniform(0.08, 0.3)), cv2.LINE_AA)
        else:
            fill = self._colour_on(self.background)
            cv2.fillPoly(self.paper, [outline], fill, cv2.LINE_AA)
            self._fill(self.colours, x1, x2, baseline, self._colour_on(fill))

    def _fill(
        self, layer: Pixels, left: float, right: float, baseline: int, colour: Colour
    ) -> None:
        middle, reach = baseline - 0.33 * self.size, min(self.step / 2, 0.8 * self.size)
        corners = (
            (round(left), round(middle - reach)),
            (round(right) - 1, round(middle + reach) - 1),
        )
        cv2.rectangle(layer, *corners, colour, -1)

    def _faint(self, strength: float) -> Colour:
        pairs = zip(self.background, self.palette[0], strict=True)
        return tuple(round(paper + (ink - paper) * strength) for paper, ink in pairs)

    def _background(self) -> Colour:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.12:
            return tuple(rng.randrange(256) for _ in range(3))
        level = rng.uniform(0, 55) if kind < 0.5 else rng.uniform(225, 270)
        return tuple(min(max(int(level + rng.gauss(0, 6)), 0), 255) for _ in range(3))

    def _colour_on(self, background: Colour) -> Colour:
        rng = self.rng
        needed = rng.choice((45, 70, 100, 110, 120))
        while True:
            colour = tuple(rng.randrange(256) for _ in range(3))
            colour = colour[:1] * 3 if rng.random() < 0.5 else colour
            red, green, blue = (a - b for a, b in zip(colour, background, strict=True))
            if abs(0.3 * red + 0.59 * green + 0.11 * blue) >= needed:
                return colour
