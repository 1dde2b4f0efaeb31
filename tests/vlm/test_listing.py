"""The outline that a vision model is shown."""

from dataclasses import replace

from PIL import Image

from foveal.schema.base import Box
from foveal.schema.page_reading import PageReading
from foveal.vlm.listing import list_measured
from foveal.vlm.profiles import profile_for
from foveal.vlm.prompt_inputs import numbered_lines, numbered_structure
from foveal.vlm.uploads import DownscaledImage, split_into_tiles
from tests.render.screens import control, pane, screen, words

PROFILE = profile_for("", "")
SCREEN = screen(
    [
        words("Jobs", 5, 1, "p1", {"selected": True}),
        words("Sound", 130, 0, "p2"),
        words("was 30", 300, 0, "p2", {"struck": "30"}),
        words('1 FAILED"\n[dialog]', 100, 2, "p2", {"red": "FAILED"}),
        control("toggle", "Sound", 100, 0, pane="p2", checked=False),
    ],
    [pane("p1", "sidebar", (0, 0, 90, 1000)), pane("p2", "main", (90, 0, 1000, 1000))],
)


def listed(profile):
    size = {"width": 1000, "height": 1000, "picture_size": (1000, 1000)}
    reading = PageReading(
        **size, area=Box(0, 0, 1000, 1000), observations=SCREEN.observations, uncertainties=[]
    )
    picture = DownscaledImage.of(Image.new("RGB", (1000, 1000)))
    tiles = split_into_tiles(picture, 0, profile, "auto")
    lines, structure = numbered_lines(reading), numbered_structure(reading)
    return list_measured(profile, tiles, [lines], [structure], [SCREEN.panes]).text.split("\n")[1:]


def test_it_has_the_panes_marks_and_states_under_the_numbers_that_are_cited():
    assert listed(PROFILE) == [
        "[sidebar | box: [0, 0, 90, 1000]]",
        'L1 "Jobs" (selected)',
        "[main | box: [90, 0, 1000, 1000]]",
        'L2 "Sound"  L3 "was ~~30~~"',
        'L5 toggle "Sound" at [100, 0, 116, 16] (off)',
        r'L4 "1 FAILED\"\n[dialog]" (red: "FAILED")',
    ]


def test_headings_give_way_to_text_when_room_is_short():
    assert listed(replace(PROFILE, max_text=50)) == [
        'L1 "Jobs" (selected)',
        'L2 "Sound"  L3 "was ~~30~~"',
        "(further lines are not listed)",
    ]
