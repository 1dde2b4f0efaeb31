from typing import get_args

from PIL import Image

from foveal.render.annotation import annotate
from foveal.schema.base import Change
from tests.render.samples import piece, result, thing
from tests.render.screens import control, pane, words

WHITE, GREY = (255, 255, 255), (176, 182, 192)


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


def drawn_colours(image):
    return {colour for _, colour in image.getcolors(100_000)}


def test_each_kind_has_its_own_colour_and_a_place_in_the_key():
    kinds = ["text", "control", "table", "chart", "diagram", "code", "object"]
    seen = [
        thing("<b>", kind=kind, pixel_box=(20, 20 + 40 * row, 100, 40 + 40 * row))
        for row, kind in enumerate(kinds)
    ]
    palette = thing("#123456", kind="color", share=0.4, pixel_box=(0, 0, 160, 300))
    drawn = annotate(Image.new("RGB", (160, 300), "white"), result([*seen, palette]).observations)
    outlines = {drawn.getpixel((50, 40 + 40 * row)) for row in range(len(kinds))}
    key = drawn_colours(drawn.crop((0, 300, *drawn.size)))
    assert len(outlines - {WHITE}) == len(kinds)
    assert outlines | {(0x12, 0x34, 0x56)} <= key


def test_a_match_stands_out_with_its_click_point():
    seen = [
        thing("Save", kind="control", role="button", pixel_box=(20, 20, 120, 60), click=(40, 45)),
        thing("Undo", kind="control", role="button", pixel_box=(150, 20, 250, 60), click=(200, 40)),
    ]
    drawn = annotate(Image.new("RGB", (300, 100), "white"), result(seen).observations, ["obs_1"])
    assert drawn.getpixel((40, 45)) == drawn.getpixel((70, 60)) == (230, 0, 126)
    assert (drawn.getpixel((200, 40)), drawn.getpixel((200, 60))) == (WHITE, GREY)


def test_changes_are_coloured_by_kind_and_what_stayed_is_grey():
    seen = [
        thing(
            "A change.",
            kind="change",
            change=change,
            pixel_box=(20 + 60 * at, 20, 60 + 60 * at, 40),
        )
        for at, change in enumerate(get_args(Change))
    ]
    observations = result([*seen, piece("same", pixel_box=(20, 60, 100, 80))]).observations
    drawn = annotate(Image.new("RGB", (340, 100), "white"), observations, compared=True)
    outlines = {drawn.getpixel((40 + 60 * at, 41)) for at in range(len(seen))}
    assert len(outlines - {WHITE, GREY}) == len(seen)
    assert outlines <= drawn_colours(drawn.crop((0, 100, *drawn.size)))
    assert drawn.getpixel((50, 80)) == GREY


def test_panes_are_framed_and_marks_and_icon_names_are_written():
    page = Image.new("RGB", (400, 200), "white")
    plain, icon = words("Jobs", 20, 2), control("icon", "", 200, 4)
    bare = annotate(page, [plain, icon])
    framed = annotate(page, [plain, icon], panes=[pane("p1", "card", (10, 10, 390, 190))])
    assert (bare.getpixel((200, 10)), framed.getpixel((200, 10))) == (WHITE, (77, 77, 77))

    marked = annotate(page, [words("Jobs", 20, 2, marks={"selected": True}), icon])
    named = annotate(page, [plain, control("icon", "notifications", 200, 4)])
    for drawn, tag_end in ((marked, (130, 40, 140, 52)), (named, (240, 67, 250, 79))):
        assert drawn_colours(bare.crop(tag_end)) == {WHITE} != drawn_colours(drawn.crop(tag_end))
