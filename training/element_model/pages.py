"""Labelled screens to train on: drawn ones, and the corpus's, each scaled and compressed."""

import io
import random
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from corpus.labels import Labels
from foveal.geometry import grown, moved, scaled
from foveal.imaging.arrays import Pixels, border_pixels, window
from foveal.imaging.background import colour_contrast, median_colour
from foveal.imaging.colour import Colour, as_colour
from foveal.imaging.components import bounding_box
from foveal.schema.base import Box
from training.element_model import figures, forms, lists, lookalikes, navigation, ticks
from training.element_model.sheet import WHITE, Sheet, Truth, mix, vivid

_BLOCKS = {
    ticks.tick_list: 9,
    forms.buttons: 6,
    forms.fields: 8,
    navigation.toolbars: 4,
    navigation.menu: 4,
    navigation.tabs: 1.5,
    lists.records: 5,
    lists.bars: 4,
    lookalikes.letters: 2.5,
    lookalikes.code: 3,
    figures.grid: 1.5,
    figures.diagram: 2,
    figures.chart: 2,
    lookalikes.banners: 2.5,
}


@dataclass(frozen=True)
class Page:
    image: Image.Image
    truths: list[Truth]
    lines: list[tuple[str, Box]]


def draw_page(rng: random.Random) -> Page:
    """Return a screen of six blocks, each with its own font, colours and style."""
    em = rng.uniform(11, 16) * rng.choice((1, 1, 1, 1, 1.25, 1.5, 2))
    widths, height = (
        [round(em * rng.uniform(15, rng.choice((26, 30, 46)))) for _ in range(3)],
        round(em * 15),
    )
    image, truths, lines = Image.new("RGB", (sum(widths), 2 * height)), [], []
    is_dark = rng.random() < 0.4
    for y in (0, height):
        for x, width in zip((0, widths[0], sum(widths[:2])), widths, strict=True):
            sheet = Sheet(rng, (width, height), em * rng.uniform(0.88, 1.15), _paper(rng, is_dark))
            rng.choices(list(_BLOCKS), list(_BLOCKS.values()))[0](sheet)
            image.paste(Image.fromarray((sheet.pixels + 0.5).astype(np.uint8)), (x, y))
            truths += [replace(one, box=moved(one.box, x, y)) for one in sheet.truths]
            lines += [
                (text, moved(box._replace(x2=min(box.x2, width)), x, y))
                for text, box in sheet.lines
                if box.x1 < width - 2 and box.centre[1] < height
            ]
    return Page(image, truths, lines)


def _paper(rng: random.Random, is_dark: bool) -> Colour:
    if rng.random() < 0.06:
        return vivid(rng)
    if not is_dark and rng.random() < 0.45:
        return WHITE
    level = rng.uniform(0, 65) if is_dark else rng.uniform(228, 255)
    return mix(as_colour([level] * 3), vivid(rng), rng.choice((0, 0.03, 0.1)))


def corpus_page(labels: Labels, pixels: Pixels) -> Page:
    """Return a page of the corpus, with the boxes of its icons drawn in to their ink."""
    truths = []
    for icon in labels.icons:
        box = _ink_box(pixels, Box(*icon.box))
        truths.append(Truth(box, None if icon.clipped else "icon"))
    for control in labels.controls:
        box, style = Box(*control.box), control.style
        if control.role in ("checkbox", "radio", "toggle"):
            box = _ink_box(pixels, box)
            if control.role != "toggle" and abs(box.width - box.height) > 0.15 * box.height:
                continue  # A phone's list shows its choice by a bare tick.
        elif not (style.fill or style.border or control.role in ("input", "select")):
            continue
        if control.role == "select":  # The corpus has no label for a native arrow.
            truths.append(Truth(box._replace(x1=box.x2 - 1.2 * box.height), None))
        kind = "entry" if control.role == "link" else control.role
        is_unclear = control.clipped or (kind == "entry" and box.width < 4 * box.height)
        disabled = None if control.dimmed else control.disabled
        truths.append(Truth(box, None if is_unclear else kind, control.checked, disabled))
    lines = [(one.text, grown(Box(*one.box), 0.12 * one.style.size)) for one in labels.lines]
    return Page(Image.fromarray(pixels), truths, lines)


def _ink_box(pixels: Pixels, box: Box) -> Box:
    patch = pixels[window(box)]
    if not patch.size:
        return box
    contrast = colour_contrast(patch, median_colour(border_pixels(pixels[window(grown(box, 2))])))
    ink = bounding_box((contrast > min(0.3 * contrast.max(), 30)).view(np.uint8))
    return moved(ink, max(box.x1, 0), max(box.y1, 0)) if ink.area else box


def degraded(rng: random.Random, page: Page) -> Page:
    """Return the page as it may arrive: rescaled, compressed, or neither."""
    image, factor = page.image, 1.0
    if rng.random() < 0.35:
        size = np.median([box.height for _, box in page.lines] or [16])
        factor = rng.uniform(max(10.5 / size, 0.45), max(1.3 * 17 / size, 0.9))
        method = rng.choice((Image.Resampling.BILINEAR, Image.Resampling.LANCZOS))
        image = image.resize((round(image.width * factor), round(image.height * factor)), method)
    if rng.random() < 0.25:
        file = io.BytesIO()
        image.save(file, "JPEG", quality=rng.randint(50, 92))
        image = Image.open(file)
    return Page(
        image,
        [replace(one, box=scaled(one.box, factor)) for one in page.truths],
        [(text, scaled(box, factor)) for text, box in page.lines],
    )
