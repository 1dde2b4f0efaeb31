"""Random columns of cards: one changed gap is one difference, at any density."""

import random

import numpy as np
import pytest

from foveal.query.mockup import compare_with_mockup
from foveal.query.mockup.parts import Source
from foveal.schema.base import Box
from foveal.schema.design import Design, LayoutNode, Style
from foveal.schema.page_reading import Frame

WIDTH, HEIGHT = 400, 1200


def column(heights, gaps, density):
    def node(kind, parent, box, **fields):
        corners = tuple(edge * density for edge in box)
        return LayoutNode(kind=kind, parent=parent, pixel_box=corners, **fields)

    nodes, top = [node("box", None, (0, 0, WIDTH, HEIGHT), style=Style(fill="#eeeeee"))], 0
    for number, (height, gap) in enumerate(zip(heights, gaps, strict=True)):
        top += gap
        nodes.append(node("box", 0, (20, top, 380, top + height), style=Style(fill="#ffffff")))
        label = 36, top + 12, 120, top + 26
        nodes.append(node("text", len(nodes) - 1, label, text=f"Order {number}"))
        top += height
    size = WIDTH * density, HEIGHT * density
    design = Design(
        image_id="", density=density, palette=(), type_scale=(), spacing=(), nodes=tuple(nodes)
    )
    frame = Frame(width=size[0], height=size[1], area=Box(0, 0, *size), picture_size=size)
    pixels = np.full((size[1], size[0], 3), 0xEE, np.uint8)
    for x1, y1, x2, y2 in (one.pixel_box for one in nodes[1::2]):
        pixels[y1:y2, x1:x2] = 255
    return Source(design, frame, pixels)


@pytest.mark.parametrize("seed", range(20))
def test_a_changed_gap_is_told_once(seed):
    rng = random.Random(seed)
    heights = [rng.randint(40, 90) for _ in range(rng.randint(2, 8))]
    gaps = [rng.randint(12, 32) for _ in heights]
    index, wrong = rng.randrange(len(gaps)), list(gaps)
    wrong[index] += rng.choice((-8, -4, 3, 6, 20))
    mockup = column(heights, gaps, rng.choice((1, 2, 3)))
    build = column(heights, wrong, rng.choice((1, 2)))
    (found,) = compare_with_mockup(mockup, build, lambda: None).elements
    assert found.text.startswith(f'box "Order {index}": ')
    assert (found.after, found.before) == (str(wrong[index]), str(gaps[index]))
