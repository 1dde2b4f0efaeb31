from PIL import Image

from foveal.render.annotation import annotate
from tests.render.samples import piece, result


def test_boxes_are_drawn_around_the_text_in_the_colour_of_their_confidence():
    page = Image.new("RGB", (300, 100), "white")
    seen = [
        piece("sure", pixel_box=(10, 10, 100, 30)),
        piece("unsure", confidence="low", pixel_box=(10, 50, 100, 70)),
        piece("nowhere"),
    ]
    drawn = annotate(page, result(seen).observations)
    assert (drawn.getpixel((50, 30)), drawn.getpixel((50, 70))) == ((0, 158, 115), (213, 94, 0))
    assert drawn.crop((10, 10, 100, 30)).getcolors() == [(1800, (255, 255, 255))]
    assert page.getcolors() == [(30_000, (255, 255, 255))]
