"""Lines that the detector joined across a gutter, given as quads over drawn text."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foveal.ocr.column_gaps import split_at_column_gaps
from foveal.ocr.line import bounds, corners
from foveal.schema.base import Box
from tests.drawing import SANS, font

WORDS = "the harbour opens in the autumn"


@pytest.mark.parametrize("is_ruled", [False, True])
def test_a_joined_row_is_split_and_a_title_is_not(is_ruled):
    image, face = Image.new("RGB", (760, 340), "white"), font(SANS, 18)
    pen, width = ImageDraw.Draw(image), face.getlength(WORDS)
    second = 20 + width + 20
    # The title has a space just over the gutter.
    pen.text((28, 10), f"{WORDS} {WORDS}", "black", face)
    boxes = [Box(25, 9, second + width, 33)]
    for row in range(12):
        y = 50 + 23 * row
        for x in (20, second):
            pen.text((x, y), WORDS, "black", face)
        own = [Box(x - 3, y - 1, x + width + 3, y + 23) for x in (20, second)]
        boxes += [own[0]._replace(x2=own[1].x2)] if row in (0, 5) else own
    if is_ruled:
        pen.line((second - 10, 40, second - 10, 335), "black")
    title, *lines = map(bounds, split_at_column_gaps(np.asarray(image), [*map(corners, boxes)]))
    assert title == pytest.approx(boxes[0])
    assert [line.x1 for line in lines] == pytest.approx([17, second - 3] * 12, abs=8)
    assert [line.width for line in lines] == pytest.approx([width + 6] * 24, abs=8)
