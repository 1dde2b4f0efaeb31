"""Two drawn screens, through real OCR."""

import io

import pytest
from PIL import Image, ImageDraw

import foveal
from tests.drawing import SANS, draw_text, font

NAMES = ["Alice", "Bruno", "Carla", "Dmitri", "Elena", "Farid", "Greta", "Hiro", "Jonas", "Kavya"]
ROW = 36


def screen(
    rows=NAMES[:4], total="Total 1436", fill="#0d6efd", left=270, ticked=False, scroll=0, zoom=1
):
    image = Image.new("RGB", (400 * zoom, 300 * zoom), "white")
    pen = ImageDraw.Draw(image)

    def write(x, y, text, ink="black"):
        pen.text((x * zoom, y * zoom), text, ink, font(SANS, 16 * zoom))

    def box(*edges, **style):
        pen.rectangle([edge * zoom for edge in edges], width=zoom, **style)

    for number, name in enumerate(rows):
        write(20, 60 + ROW * number - scroll, f"{name} has paid")
    box(0, 0, 400, 40, fill="#223344")
    write(20, 10, total, "white")
    if fill:
        box(left, 60, left + 90, 94, fill=fill)
        write(left + 24, 68, "Save", "white")
    box(270, 130, 286, 146, outline="#555555", fill="#0d6efd" if ticked else None)
    if ticked:
        pen.line([(273, 138), (277, 142), (283, 133)], "white", 2)
    write(296, 129, "Remind me")
    return image


def jpeg(image, quality=75):
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=quality)
    return encoded.getvalue()


@pytest.fixture(scope="module")
def changes(tmp_path_factory):
    """One store for the module, so that the first screen is read once."""
    settings = foveal.Settings(cache_dir=tmp_path_factory.mktemp("store"), backend="local")
    reader = foveal.Foveal(settings)

    def changes(after, before=None, mode="compare"):
        evidence = reader.analyze([before or screen(), after], mode=mode)
        found = [seen for seen in evidence.observations if seen.kind == "change"]
        return found, " ".join(evidence.uncertainties)

    return changes


def holds(box, x, y):
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


@pytest.mark.parametrize("save", [lambda image: image, jpeg], ids=["png", "jpeg"])
def test_one_changed_character_is_found(changes, save):
    (change,), _ = changes(save(screen(total="Total 1438")))
    assert (change.change, change.before, change.after) == ("text", "Total 1436", "Total 1438")
    assert change.text == 'The text changed from "Total 1436" to "Total 1438".'
    assert holds(change.pixel_box, 100, 20)


def test_a_new_colour_is_exact(changes):
    (change,), _ = changes(screen(fill="#198754"))
    assert (change.change, change.before, change.after) == ("color", "#0d6efd", "#198754")
    assert '"Save"' in change.text


def test_a_move_is_one_change_with_its_distance(changes):
    (change,), _ = changes(screen(left=277))
    assert (change.change, change.image_id) == ("moved", "img_2")
    assert change.text.endswith('"Save" moved 7 px right.')
    assert change.pixel_box == pytest.approx((277, 60, 368, 95), abs=3)


def test_a_removal_is_boxed_in_the_first_image_and_an_addition_in_the_second(changes):
    (gone,), _ = changes(screen(fill=None))
    (come,), _ = changes(screen(), before=screen(fill=None))
    assert (gone.change, gone.image_id, gone.before) == ("removed", "img_1", "Save")
    assert (come.change, come.image_id, come.after) == ("added", "img_2", "Save")
    assert gone.pixel_box == come.pixel_box


def test_a_ticked_checkbox_is_named(changes):
    (change,), _ = changes(screen(ticked=True))
    assert change.text == 'The checkbox "Remind me" was unchecked and is now checked.'


def test_an_inserted_row_is_one_change_and_hides_no_other(changes):
    found, _ = changes(screen(["Alice", "Yusuf", "Bruno", "Carla", "Dmitry"]))
    assert [(one.change, one.before, one.after) for one in found] == [
        ("added", None, "Yusuf has paid"),
        ("text", "Dmitri has paid", "Dmitry has paid"),
    ]


def test_a_scroll_is_one_change_that_says_what_came_into_view(changes):
    (change,), _ = changes(screen(NAMES, scroll=100), before=screen(NAMES))
    assert change.text.startswith("The view scrolled 100 px down")
    assert "Jonas has paid" in change.after


def test_a_dialog_is_told_from_the_dimming_behind_it(changes):
    dimmed = screen().point(lambda level: level // 2)
    dimmed.paste(draw_text("Delete it?", size=16, margin=30), (150, 190))
    found, _ = changes(dimmed)
    assert [(one.change, one.after) for one in found] == [
        ("color", "#7f7f7f"),
        ("added", "Delete it?"),
    ]


def test_another_density_is_no_change_and_boxes_are_in_its_pixels(changes):
    (change,), notes = changes(screen(total="Total 1438", zoom=2))
    assert change.after == "Total 1438"
    assert holds(change.pixel_box, 200, 40)
    assert "2 times the scale" in notes


def test_a_taller_image_adds_only_what_it_shows_more(changes):
    taller = Image.new("RGB", (400, 360), "white")
    taller.paste(screen())
    taller.paste(draw_text("Terms apply", size=16), (4, 300))
    (change,), notes = changes(taller)
    assert (change.change, change.after) == ("added", "Terms apply")
    assert "differ in size" in notes


def test_compression_is_no_change_and_that_is_said(changes):
    found, notes = changes(jpeg(screen(), quality=50))
    assert not found
    assert "Nothing differs" in notes


def test_unasked_only_two_states_of_one_screen_are_compared(changes):
    other = draw_text("Gate 12\nBoarding soon\nSeat 4C\nOslo", size=16, paper="#ffeecc")
    assert [one.change for one in changes(screen(total="Total 1438"), mode="auto")[0]] == ["text"]
    found, notes = changes(other, mode="auto")
    assert not found
    assert "in common" not in notes
    found, notes = changes(other)
    assert not found
    assert "too little in common" in notes
