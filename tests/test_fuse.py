from dataclasses import replace
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from foveal.fuse import fuse
from foveal.geometry import covered, intersection, touching_pairs
from foveal.page.model import Page, to_observations
from foveal.schema.base import Box
from foveal.schema.elements import Difference, TextLine
from foveal.schema.evidence import Backend
from foveal.schema.page_reading import Frame
from foveal.schema.request import Request
from foveal.schema.vlm_response import ReportedObject, VlmResponse
from tests.pages import numbered

corner, extent = st.integers(-50, 1000), st.integers(1, 400)
any_boxes = st.lists(
    st.builds(lambda x, y, w, h: (x, y, x + w, y + h), corner, corner, extent, extent), max_size=12
)
seeded = settings(derandomize=True, deadline=None, database=None)


def page(boxes, size=(1000, 1000), area=None, picture_size=None):
    area, picture_size = area or Box(0, 0, *size), picture_size or size
    frame = Frame(width=size[0], height=size[1], area=area, picture_size=picture_size)
    return Page(frame, [TextLine(text="x", confidence="high", box=box) for box in boxes])


def fused(*pages):
    return fuse(Request(images=["x"]), numbered(*pages), Backend(id="local", model="test"))


def relations(*pages):
    return [f"{one.subject} {one.predicate} {one.object}" for one in fused(*pages).relations]


def test_boxes_are_given_in_pixels_and_in_thousandths():
    (seen,) = fused(page([(28, 908, 231, 928)], (700, 1483))).observations
    assert (seen.id, seen.image_id, seen.box) == ("obs_1", "img_1", (40, 612, 330, 626))


def test_boxes_in_an_enlarged_region_return_to_the_whole_image():
    enlarged = page([(20, 40, 60, 80)], area=Box(500, 100, 600, 200), picture_size=(200, 200))
    assert fused(enlarged).observations[0].pixel_box == (510, 120, 530, 140)


def test_clamping_warns_and_keeps_the_text():
    evidence = fused(page([]), page([(-5, 10, 1200, 20), (2000, 0, 2100, 9)]))
    assert [seen.box for seen in evidence.observations] == [(0, 10, 1000, 20), None]
    assert evidence.uncertainties == [
        "img_2: The box of obs_1 and 1 more reached past the edge and was clamped."
    ]


def test_only_neighbours_are_related_and_only_within_an_image():
    row = [(x, 0, x + 100, 50) for x in (0, 200, 400, 520)]
    assert relations(page([*row, (0, 500, 90, 550)]), page([(0, 900, 90, 950)])) == [
        "obs_1 above obs_5",
        "obs_1 left_of obs_2",
        "obs_2 left_of obs_3",
    ]


def test_a_box_is_inside_its_smallest_container():
    nested = [(0, 0, 500, 500), (10, 10, 200, 200), (20, 20, 50, 50), (400, 0, 600, 100)]
    assert {one for one in relations(page(nested)) if "left_of" not in one} == {
        "obs_1 overlaps obs_4",
        "obs_2 inside obs_1",
        "obs_3 inside obs_2",
    }


def test_relations_grow_with_the_boxes_and_not_their_pairs():
    grid = [(x, y, x + 10, y + 10) for x in range(0, 1000, 40) for y in range(0, 1000, 40)]
    assert len(relations(page(grid))) == 2 * 25 * 24


@seeded
@given(any_boxes)
def test_every_relation_is_true(boxes):
    evidence = fused(page(boxes))
    placed = {seen.id: Box(*seen.box) for seen in evidence.observations if seen.box}
    assert all(0 <= edge <= 1000 for box in placed.values() for edge in box)
    for relation in evidence.relations:
        a, b = placed[relation.subject], placed[relation.object]
        assert {
            "left_of": b.x1 - a.x2 > 20,
            "above": b.y1 - a.y2 > 20,
            "inside": covered(a, b) >= 0.9,
            "overlaps": intersection(a, b).area > 0,
        }[relation.predicate]


@seeded
@given(any_boxes, st.integers(30, 500))
def test_the_grid_finds_every_touching_pair(corners, cell):
    boxes = [Box(*box) for box in corners]
    pairs = combinations(range(len(boxes)), 2)
    expected = [(a, b) for a, b in pairs if intersection(boxes[a], boxes[b]).area]
    assert touching_pairs(boxes, cell) == expected


def test_every_match_gets_a_click_in_the_whole_image():
    plain = page([(20, 40, 60, 80)] * 2, area=Box(500, 100, 600, 200), picture_size=(200, 200))
    evidence = fused(replace(plain, matches=[(plain.lines[1], 1)]))
    assert [seen.click for seen in evidence.observations] == [None, (520, 130)]


def test_a_model_neither_cites_nor_displaces_a_change():
    box = (500, 500, 600, 540)
    change = Difference(change="added", text="New", confidence="high", box=box)
    first, second = numbered(page([(0, 0, 50, 20)]), page([(0, 0, 50, 20)]))
    pages = [first.with_changes(to_observations([change], "img_1", 3), []), second]
    response = VlmResponse(
        answer="[[L2]] [[L3]]", things=[ReportedObject(label="New", box=Box(*box), line=3)]
    )
    evidence = fuse(Request(images=["x"]), pages, Backend(id="a", model="b"), response=response)
    assert evidence.answer == "“x” [a line that was not measured]"
    assert [(seen.id, seen.kind, seen.snapped_to) for seen in evidence.observations] == [
        ("obs_1", "text", None),
        ("obs_3", "change", None),
        ("obs_4", "object", None),
        ("obs_2", "text", None),
    ]
