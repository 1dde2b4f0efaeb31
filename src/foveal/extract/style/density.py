"""Infers how many of a screenshot's pixels make one CSS pixel."""

import math
from collections.abc import Sequence
from statistics import median

from foveal.schema.elements import Shape, TextRun

_SHARES = {0.5: 0.2, 0.75: 1, 1.0: 45, 1.25: 5, 1.5: 7, 2.0: 28, 2.5: 2, 3.0: 8, 4.0: 0.3}
"""How common each density is. Those under 1 are of screenshots that were scaled down."""
_BODY_SIZE, _PHONE_BODY_SIZE, _SPREAD = 13.9, 15.5, 0.13
_OTHER_LINES, _PHONE_ODDS = 0.35, 8
_PHONE_WIDTHS, _PHONE_SHAPE = (320, 440), 1.6


def body_size(runs: Sequence[TextRun]) -> float:
    """Return the font size of the body text, which is a little under the median."""
    sizes = sorted(run.box.height for run in runs for _ in run.text[:40])
    return sizes[len(sizes) * 2 // 5] if sizes else _BODY_SIZE


def infer_density(em: float, shapes: Sequence[Shape], size: tuple[int, int]) -> float:
    """Return the density at which the body type, the thin lines and the screen are most usual."""
    lines = [min(one.box.width, one.box.height) for one in shapes if one.form == "rule"]
    lines += [one.style.border_width for one in shapes if one.style.border_width]
    width, height = size

    def likelihood(density: float) -> float:
        narrowest, widest = _PHONE_WIDTHS
        is_phone = height > _PHONE_SHAPE * width and narrowest <= width / density <= widest
        spreads = math.log(em / density / (_PHONE_BODY_SIZE if is_phone else _BODY_SIZE)) / _SPREAD
        # The tails are long, since a page of headings or of small print is no rarity.
        score = _SHARES[density] / math.pow(1 + spreads**2 / 8, 4.5)
        # A browser rounds a border down to whole pixels.
        if lines and not is_phone and abs(median(lines) - max(int(density), 1)) > 0.5:
            score *= _OTHER_LINES
        return score * (_PHONE_ODDS if is_phone else 1)

    return max(_SHARES, key=likelihood)
