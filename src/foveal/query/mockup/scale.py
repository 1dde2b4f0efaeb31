"""Infers how much larger one screenshot of a page is drawn than another."""

from collections import Counter
from math import log
from statistics import median

from foveal.schema.base import Box
from foveal.schema.design import Design

_USUAL = (1, 2, 1 / 2, 3, 1 / 3, 3 / 2, 2 / 3)
_SAME_RATIO = 0.01
_WRONG_FONT_SIZE = 0.3
"""How far a build's text may be off in size before that is taken for another density."""


def relative_scale(mockup: Design, build: Design) -> float:
    """Return the build's image pixels to one of the mock-up's.

    The widths of the pages give it exactly if the windows were as wide. Their text says whether so.
    """
    wanted, built = _text_widths(mockup), _text_widths(build)
    ratios = [built[text] / wanted[text] for text in wanted.keys() & built.keys()]
    by_text = median(ratios) if ratios else build.density / mockup.density
    by_width = Box(*build.nodes[0].pixel_box).width / Box(*mockup.nodes[0].pixel_box).width

    def error(scale: float) -> float:
        return abs(log(scale / by_text))

    for usual in _USUAL:
        if abs(log(by_width / usual)) < _SAME_RATIO and error(usual) < _WRONG_FONT_SIZE:
            return usual
    return min((*_USUAL, by_width, build.density / mockup.density), key=error)


def _text_widths(design: Design) -> dict[str, float]:
    texts = [(one.text, Box(*one.pixel_box)) for one in design.nodes if one.kind == "text"]
    counts = Counter(text for text, _ in texts)
    return {text: box.width for text, box in texts if text and counts[text] == 1 and box.area}
