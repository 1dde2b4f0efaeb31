"""A build against its mock-up, on a drawn form whose values a test changes."""

import pytest
from PIL import Image, ImageDraw

import foveal
from tests.bridges import program
from tests.drawing import SANS, draw_text, font
from tests.serving.running import serving
from tests.serving.test_mcp import calls


def form(
    zoom=1,
    width=420,
    heading=28,
    gap=16,
    button="#1d4ed8",
    note="No card is needed",
    line="#888888",
):
    image = Image.new("RGB", (width * zoom, 340 * zoom), "white")
    pen, left = ImageDraw.Draw(image), (width - 340) // 2

    def write(x, y, words, size=14, ink="#111111"):
        pen.text(((left + x) * zoom, y * zoom), words, ink, font(SANS, size * zoom), anchor="ls")

    def box(y, **paint):
        corners = left * zoom, y * zoom, (left + 340) * zoom - 1, (y + 40) * zoom - 1
        pen.rounded_rectangle(corners, 6 * zoom, width=zoom, **paint)

    write(0, 56, "Create an account", heading)
    box(80, outline=line)
    write(12, 105, "Your full name")
    box(120 + gap, outline=line)
    write(12, 145 + gap, "Work address")
    box(184 + gap, fill=button)
    write(138, 209 + gap, "Continue", ink="white")
    write(0, 256 + gap, note)
    return image


def differences(mockup, build, **request):
    result = foveal.analyze([mockup, build], **{"mode": "design", **request})
    return sorted((one for one in result.observations if one.rank), key=lambda one: one.rank)


def test_the_same_page_at_another_density_has_no_difference():
    result = foveal.analyze([form(zoom=2), form()], mode="design")
    assert not [one.text for one in result.observations if one.kind == "change"]
    assert "No difference from the mock-up was measured." in result.to_context()


def test_a_centred_page_in_a_wider_window_has_no_difference():
    assert [one.text for one in differences(form(), form(width=500))] == []


def test_size_gap_and_colour_are_told_once_each_in_css_pixels():
    found = differences(form(zoom=2), form(heading=22, gap=8, button="#2563eb"))
    values = {one.aspect: (one.after, one.before) for one in found}
    assert len(found) == 3
    assert values["gap above"] == ("8", "16")
    assert values["background"] == ("#2563eb", "#1d4ed8")
    sizes = [float(size.removesuffix(" px")) for size in values["font-size"]]
    assert sizes == pytest.approx([22, 28], abs=1)


def test_what_is_missing_is_boxed_in_the_mockup_and_what_is_extra_in_the_build():
    (missing,) = differences(form(), form(note=""))
    assert (missing.change, missing.image_id) == ("removed", "img_1")
    assert missing.text.startswith('missing: text "No card is needed"')
    (extra,) = differences(form(note=""), form())
    assert (extra.change, extra.image_id) == ("added", "img_2")


def test_compare_takes_a_mockup_only_with_a_question_about_look():
    pair = [form(), form(gap=8)]
    asked = foveal.analyze(pair, mode="compare", instruction="Does it match the mock-up?")
    assert [image.compared_as for image in asked.images] == ["mockup", "build"]
    assert "compared: img_1 is the mock-up, and img_2 the build." in asked.to_context()
    assert "gap above 8, should be 16" in asked.to_context(800)
    assert "should be" not in foveal.analyze(pair, mode="compare").to_context()


def test_the_words_of_an_image_cannot_add_a_field():
    context = foveal.analyze([form(note="grep paid|wc"), form(note="")], mode="design")
    lines = [one for one in context.to_context().split("\n") if one.startswith("difference")]
    assert "&#124;" in lines[0]
    assert {line.count("|") for line in lines} == {2}


def test_unrelated_pages_are_not_compared():
    other = draw_text("Weather for Sunday\n\nHeavy showers later\n\nWinds from the west", size=14)
    result = foveal.analyze([form(), other], mode="design")
    assert not [one for one in result.observations if one.rank]
    assert any("too little in common" in note for note in result.uncertainties)


def test_the_command_line_http_and_mcp_give_the_difference():
    told = 'button "Continue": background #2563eb, should be #1d4ed8'
    with serving(FOVEAL_BACKEND="local") as served:
        paths = [str(served.root / name) for name in ("mockup.png", "build.png")]
        form().save(paths[0])
        form(button="#2563eb").save(paths[1])
        answer = served.analyze(*paths, mode="design").json()
        (called,) = calls(f"{served.url}/mcp", {"images": paths, "mode": "design"})
        store = {"FOVEAL_CACHE_DIR": str(served.home / "cache"), "FOVEAL_BACKEND": "local"}
        printed = program.foveal("analyze", *paths, "--mode", "design", **store).stdout
    assert [one["text"] for one in answer["observations"] if one.get("rank")] == [told]
    assert [image["comparedAs"] for image in answer["images"]] == ["mockup", "build"]
    assert f"difference: {told}" in called.content[0].text
    assert f"difference: {told}" in printed


def test_a_paler_border_is_borne_out_by_the_pixels():
    (found,) = differences(form(zoom=2), form(line="#cccccc"))
    assert (found.aspect, found.after, found.before) == ("border-color", "#cccccc", "#888888")
    assert "likewise" in found.text
