"""Collects the values that recur in a layout: its palette, type scale and spacing."""

from collections import Counter
from collections.abc import Sequence

from foveal.schema.design import LayoutNode, Style

_MOST_SPACES, _WIDEST_SPACE = 8, 64
"""The width is in CSS pixels."""


def palette(nodes: Sequence[LayoutNode]) -> tuple[str, ...]:
    styles = [node.style for node in nodes if node.kind != "picture"]
    counts = Counter(
        one for style in styles for one in (style.fill, style.color, style.border) if one
    )
    return tuple(colour for colour, count in counts.most_common() if count > 1)


def font_of(style: Style) -> Style:
    """Return the part of a text's style that the type scale holds."""
    return Style(size=style.size, weight=style.weight, family=style.family)


def type_scale(nodes: Sequence[LayoutNode]) -> tuple[Style, ...]:
    counts = Counter(font_of(node.style) for node in nodes if node.kind == "text")
    return tuple(font for font, _ in counts.most_common())


def spacing(nodes: Sequence[LayoutNode], density: float) -> tuple[float, ...]:
    """Return the gaps and paddings that recur, each to the nearest even CSS pixel."""
    lengths = [
        one for node in nodes for one in (*(node.gaps or ()), *set(node.style.padding or ()))
    ]
    counts = Counter(2 * round(one / density / 2) for one in lengths)
    usual = [one for one, count in counts.most_common() if count > 1 and 2 < one <= _WIDEST_SPACE]
    return tuple(one * density for one in usual[:_MOST_SPACES])
