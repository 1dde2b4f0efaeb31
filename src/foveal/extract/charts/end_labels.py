"""Finds series names that are printed at the ends of lines, in place of a legend."""

from collections.abc import Sequence
from dataclasses import replace

from foveal.extract.charts.canvas import Canvas, ChartLabel, greedy_match
from foveal.extract.charts.categories import join_labels
from foveal.extract.charts.legend import without_bullet
from foveal.extract.charts.palette import hue_distance, text_colour
from foveal.imaging.colour import Colour, chroma, colour_distance
from foveal.schema.base import Box

_MIN_CHROMA = 25


def names_at_ends(
    canvas: Canvas,
    ends: Sequence[tuple[float, float]],
    colours: Sequence[Colour],
    taken: Sequence[ChartLabel],
) -> dict[int, ChartLabel]:
    """Return the label of each line that has one: nearest to its end, or in its colour."""
    em, boxes = canvas.em, {label.box for label in taken}
    left, right = min(x for x, _ in ends), max(x for x, _ in ends)
    top, bottom = min(y for _, y in ends), max(y for _, y in ends)
    area = Box(left - 6 * em, top - 4 * em, right + 9 * em, bottom + 4 * em)
    blocks: list[tuple[ChartLabel, Colour]] = []
    for label in sorted(canvas.within(area), key=lambda label: label.y):
        text = without_bullet(label.text)
        is_word = any(map(str.isalpha, text)) and (len(text) > 1 or label.confident)
        is_taken = label.box in boxes or label.text == canvas.panel_title
        if label.number or not is_word or is_taken or label.box.height > 2 * em:
            continue
        x1, y1, x2, y2 = label.box
        ink = text_colour(canvas.crop(Box(x1 + 0.3 * (x2 - x1), y1, x2, y2)))
        above = next((n for n, block in enumerate(blocks) if _wraps(*block, label, ink)), None)
        if above is None:
            blocks.append((replace(label, text=text), ink))
        else:
            blocks[above] = (join_labels([blocks[above][0], label]), ink)
    candidates = []
    for index, ((x, y), colour) in enumerate(zip(ends, colours, strict=True)):
        for order, (label, ink) in enumerate(blocks):
            box = label.box
            beside = box.x1 - x < 4 * em or -em < box.x1 - right < 3 * em
            away = abs(label.y - y) / em + max(x - box.x2, 0) / em / 2
            matches = chroma(ink) > _MIN_CHROMA and hue_distance(ink, colour) < 0.2
            if (
                beside
                and away < (5 if matches else 2)
                and (matches or chroma(ink) < 3 * _MIN_CHROMA)
            ):
                candidates.append((away - 5 * matches, index, order))
    return {index: blocks[order][0] for index, order in greedy_match(candidates).items()}


def _wraps(first: ChartLabel, first_ink: Colour, label: ChartLabel, ink: Colour) -> bool:
    """Return whether `label` is the next line of `first`, in the same colour."""
    below = 0 < label.y - first.box.y2 < 0.6 * label.box.height
    aligned = abs(label.box.x1 - first.box.x1) < 0.6 * label.box.height
    return below and aligned and chroma(ink) > _MIN_CHROMA and colour_distance(ink, first_ink) < 30
