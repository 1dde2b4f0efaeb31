"""Settles the styles of a page's texts together, so that like texts correct each other."""

import numpy as np

from foveal.extract.style.fonts import Estimates
from foveal.extract.style.model_input import FAMILIES, LUMA, Floats
from foveal.imaging.colour import as_colour, hex_of
from foveal.schema.design import Style

_MOST_VOTERS = 600
_LONGEST = 24
"""In letters. A longer text is no surer."""
_SIZE_REACH, _LUMA_REACH, _HUE_REACH, _WEIGHT_REACH = 1.3, 1.1, 1.0, 1.2
"""In spreads: how far apart two estimates of one value may well be."""
_HUE_NOISE = 7
"""In levels, for a single letter."""
_SAME_SIZE, _SAME_COLOUR, _SAME_WEIGHT = 0.035, 5, 35
_FAMILY_PRIOR = np.array([0.7, -0.7, 0])
_FAMILY_PULL = 3.0
_SURE_ITALIC = 2.0


def settle(found: Estimates, letters: Floats, places: Floats, lossy: bool) -> list[Style]:
    """Return each text's style. Texts with the same number in `places` share a pane."""
    mass = np.minimum(letters, _LONGEST)
    voters = np.argsort(-mass, kind="stable")[:_MOST_VOTERS]
    hue_spread = _HUE_NOISE * (1 + lossy) / np.sqrt(mass)
    colour_spread = np.hypot(found.colour_spread, hue_spread)

    def likeness(values: Floats, spread: Floats, reach: float) -> Floats:
        columns = values.reshape(len(values), -1).T
        apart = np.max([np.abs(one[:, None] - one[voters]) for one in columns], axis=0)
        return np.asarray(
            np.exp(-0.5 * (apart / reach / np.hypot(spread[:, None], spread[voters])) ** 2)
        )

    def pooled(values: Floats, spread: Floats, kinship: Floats) -> Floats:
        shares = kinship * (np.sqrt(mass) / spread**2)[voters]
        # A text that is like no voter keeps its own estimate.
        own = 1e-3 * np.sqrt(mass) / spread**2
        return np.asarray(((shares @ values[voters]).T + own * values.T) / (shares.sum(1) + own)).T

    size = likeness(found.log_size, found.size_spread, _SIZE_REACH)
    luma = found.colour @ LUMA
    # JPEG and subpixel text disturb the hue of a short text, and leave its luma.
    colour = likeness(luma, found.colour_spread, _LUMA_REACH)
    colour *= likeness(found.colour - luma[:, None], hue_spread, _HUE_REACH)
    weight = likeness(found.weight, found.weight_spread, _WEIGHT_REACH)
    near = np.where(places[:, None] == places[voters], 1, 0.3)

    logits = found.family + _FAMILY_PRIOR
    chances = np.exp(logits - logits.max(1, keepdims=True))
    chances /= chances.sum(1, keepdims=True)
    usual = pooled(chances, 1 / mass**0.25, near * (size + 0.05) * (colour + 0.3))
    trust = np.sqrt(np.minimum(mass, 12) / 6)[:, None]
    families = (trust * logits + _FAMILY_PULL / 2 * np.log(usual + 0.003)).argmax(1)
    kin = near * np.where(families[:, None] == families[voters], 1, 0.02)

    log_sizes = pooled(found.log_size, found.size_spread, kin * size * (colour * weight + 0.1))
    colours = pooled(found.colour, colour_spread, kin * colour * (size * weight + 0.1))
    weights = pooled(found.weight, found.weight_spread, kin * weight * size * (colour + 0.1))
    sizes = np.exp(_snapped(log_sizes[:, None], mass, _SAME_SIZE)[:, 0])
    colours = _snapped(colours, mass, _SAME_COLOUR)
    # Only texts of one size share a weight, so the size is made to count for much.
    weights = _snapped(np.stack([weights, 1e4 * np.log(sizes)], 1), mass, _SAME_WEIGHT)[:, 0]
    return [
        Style(
            color=hex_of(as_colour(colours[index])),
            size=round(float(sizes[index]), 1),
            weight=int(np.clip(round(weights[index], -2), 300, 700)),
            family=FAMILIES[families[index]],
            italic=bool(found.italic[index] > _SURE_ITALIC and letters[index] > 3) or None,
        )
        for index in range(len(mass))
    ]


def _snapped(values: Floats, mass: Floats, tolerance: float) -> Floats:
    """Give the rows that lie close together their mean, beginning where most of them lie."""
    snapped, free = values.copy(), np.arange(len(values))
    while len(free):
        tried = values[free[:: len(free) // 60 + 1]]
        is_close = np.abs(tried[:, None] - values[free]).max(2) <= tolerance
        chosen = is_close[(is_close @ mass[free]).argmax()]
        snapped[free[chosen]] = np.average(values[free[chosen]], 0, mass[free[chosen]])
        free = free[~chosen]
    return snapped
