"""Names that are written at the ends of lines, in place of a legend."""

from collections.abc import Sequence
from dataclasses import replace

from foveal.extract.charts.canvas import Canvas, Label, pair_off
from foveal.extract.charts.categories import joined
from foveal.extract.charts.legend import without_bullet
from foveal.extract.charts.palette import ink_of
from foveal.imaging.colour import Colour, chroma, colour_distance
from foveal.schema.base import Box

_TINTED = 25


def names_at_ends(
    canvas: Canvas,
    ends: Sequence[tuple[float, float]],
    colours: Sequence[Colour],
    taken: Sequence[Label],
) -> dict[int, Label]:
    """The label of each line that has one: the nearest to its end, or the one in its colour."""
    unit, boxes = canvas.unit, {label.box for label in taken}
    left, right = min(x for x, _ in ends), max(x for x, _ in ends)
    top, bottom = min(y for _, y in ends), max(y for _, y in ends)
    area = Box(left - 6 * unit, top - 4 * unit, right + 9 * unit, bottom + 4 * unit)
    blocks: list[tuple[Label, Colour]] = []
    for label in sorted(canvas.within(area), key=lambda label: label.y):
        text = without_bullet(label.text)
        is_word = any(map(str.isalpha, text)) and (len(text) > 1 or label.sure)
        if label.number or not is_word or label.box in boxes or label.box.height > 2 * unit:
            continue
        x1, y1, x2, y2 = label.box
        ink = ink_of(canvas.crop(Box(x1 + 0.3 * (x2 - x1), y1, x2, y2)))
        above = next((n for n, block in enumerate(blocks) if _wraps(*block, label, ink)), None)
        if above is None:
            blocks.append((replace(label, text=text), ink))
        else:
            blocks[above] = (joined([blocks[above][0], label]), ink)
    offers = []
    for index, ((x, y), colour) in enumerate(zip(ends, colours, strict=True)):
        for order, (label, ink) in enumerate(blocks):
            box = label.box
            beside = box.x1 - x < 4 * unit or -unit < box.x1 - right < 3 * unit
            away = abs(label.y - y) / unit + max(x - box.x2, 0) / unit / 2
            matches = chroma(ink) > _TINTED and _hue_gap(ink, colour) < 0.2
            if beside and away < (5 if matches else 2) and (matches or chroma(ink) < 3 * _TINTED):
                offers.append((away - 5 * matches, index, order))
    return {index: blocks[order][0] for index, order in pair_off(offers).items()}


def _wraps(first: Label, first_ink: Colour, label: Label, ink: Colour) -> bool:
    below = 0 < label.y - first.box.y2 < 0.6 * label.box.height
    aligned = abs(label.box.x1 - first.box.x1) < 0.6 * label.box.height
    return below and aligned and chroma(ink) > _TINTED and colour_distance(ink, first_ink) < 30


def _hue_gap(one: Colour, other: Colour) -> float:
    """From 0 to 1, whatever their lightness: thin letters are paler than their colour."""
    return max(
        abs((a - min(one)) / max(chroma(one), 1) - (b - min(other)) / max(chroma(other), 1))
        for a, b in zip(one, other, strict=True)
    )
