"""The model's part in locating, naming controls and reading figures."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from foveal.extract.dispatch import EXTRACTORS
from foveal.schema.base import Box, Plot
from foveal.schema.elements import Chart, Control, Diagram, Extraction, PageText, Swatch, TextLine
from foveal.schema.vlm_response import VlmResponse
from foveal.vlm.boxes import read_box, write_box
from foveal.vlm.profiles import profile_for
from tests.scripted import fails, says

PAGE = Image.new("RGB", (1000, 1000), "white")


def seen(kind, text, box, **fields):
    shape = {"text": TextLine, "control": Control, "chart": Chart, "diagram": Diagram}[kind]
    return shape(text=text, box=box, **{"confidence": "high"} | fields)


SCREEN = [
    seen("text", "Delete", (110, 105, 170, 125)),
    seen("text", "Delete", (110, 305, 170, 325)),
    seen("control", "Delete", (100, 100, 180, 130), role="button"),
    seen("control", "Delete", (100, 300, 180, 330), role="button"),
    seen("control", "", (900, 20, 924, 44), role="icon"),
    seen("control", "", (950, 20, 974, 44), role="icon"),
]
CHART = seen(
    "chart",
    "Sales",
    (0, 0, 900, 900),
    rows=(("", "North", "South"), ("Q1", "42.5", "1200"), ("Q2", "30", "")),
    plot=Plot(
        type="bar",
        origins=(("", "", ""), ("", "measured", "printed"), ("", "measured", "")),
        tolerance=0.5,
    ),
)
DIAGRAM = seen(
    "diagram",
    "",
    (0, 0, 900, 900),
    nodes=("Web", "API", "Cache", "Database"),
    edges=(("Web", "API"), ("API", "Database", "reads"), ("API", "Cache")),
    undirected_edges=(2,),
)


@pytest.fixture
def ask(service, reader, monkeypatch):
    """What was measured is given, so that the model's reply can be written against it."""

    def analyze(measured, *replies, image=PAGE, model="seer", **request):
        text = PageText(lines=[one for one in measured if isinstance(one, TextLine)])
        rest = Extraction(elements=[one for one in measured if one not in text.lines])
        monkeypatch.setattr("foveal.measuring.read_text", lambda *_: text)
        for name in EXTRACTORS:
            monkeypatch.setitem(EXTRACTORS, name, lambda *_: Extraction())
        name = {"chart": "charts", "diagram": "diagrams"}.get(request.get("mode"), "controls")
        monkeypatch.setitem(EXTRACTORS, name, lambda *_: rest)
        service.script = [
            says({"summary": "A page."} | one) if isinstance(one, dict) else one for one in replies
        ]
        return reader(model=model).analyze(image, **request)

    return analyze


def thing(label, box, line=0):
    return {"objects": [{"label": label, "box": box, "line": line}]}


def chart(*values, **fields):
    listed = [dict(zip(("category", "series", "value"), one, strict=True)) for one in values]
    return {"charts": [{"values": listed, **fields}]}


def edges(*arrows):
    return {"edges": [dict(zip(("from", "to", "label"), one, strict=False)) for one in arrows]}


def verdicts(result):
    return {claim.text: claim.status for claim in result.claims or []}


def test_the_model_chooses_among_the_measured_candidates(ask, service):
    result = ask(SCREEN, thing("lower", [0, 0, 30, 30], 4), mode="locate", instruction="Delete")
    (call,) = service.calls
    assert 'L4 button "Delete" at [100, 300, 180, 330]' in call.prompt
    assert "may be meant: L3, L4." in call.prompt
    assert result.matches == ["obs_4", "obs_3"] and len(result.observations) == len(SCREEN)
    assert result.observations[3].click == (140, 315)


def test_measured_matches_stay_when_the_model_finds_none(ask):
    result = ask(SCREEN, {"objects": []}, mode="locate", instruction="the first Delete")
    assert result.matches == ["obs_3"] and "model found nothing" in " ".join(result.uncertainties)


def test_a_small_unmeasured_target_is_refined_on_a_crop(ask, service):
    image = PAGE.copy()
    ImageDraw.Draw(image).rectangle((620, 510, 639, 529), "red")

    def closer(call):
        (crop,) = call.images
        red = crop.getchannel("G").point(lambda level: 255 * (level < 128)).getbbox()
        return says(thing("dot", [edge * 1000 / crop.width for edge in red]))

    first = thing("dot", [590, 490, 615, 515])
    result = ask(SCREEN, first, closer, image=image, mode="locate", instruction="the dot")
    match = result.observations[-1]
    assert result.matches == [match.id] and result.usage.calls == 2
    assert match.pixel_box == pytest.approx((620, 510, 640, 530), abs=1)
    assert match.click == pytest.approx((630, 520), abs=1)


@pytest.mark.parametrize(
    ("second", "note"),
    [({"objects": []}, "did not find “dot”"), (fails(401, "Bad key"), "its box is rough")],
)
def test_a_closer_look_that_fails_keeps_the_first_box(ask, second, note):
    first = thing("dot", [590, 490, 615, 515])
    result = ask(SCREEN, first, second, mode="locate", instruction="the dot")
    assert result.observations[-1].pixel_box == (590, 490, 615, 515)
    assert note in " ".join(result.uncertainties)


@pytest.mark.parametrize("box", [[300, 400, 700, 800], [899, 21, 925, 45]])
def test_what_is_large_or_measured_gets_no_closer_look(ask, box):
    assert ask(SCREEN, thing("it", box), mode="locate", instruction="the logo").usage.calls == 1


def test_only_controls_without_a_label_take_the_models_name(ask):
    names = [{"line": 5, "text": "Notifications"}, {"line": 3, "text": "Erase"}]
    result = ask(SCREEN, {"names": names} | thing("Profile", [942, 12, 980, 50]), mode="ui")
    assert [(one.text, one.text_source, one.pixel_box) for one in result.observations[2:]] == [
        ("Delete", None, SCREEN[2].box),
        ("Delete", None, SCREEN[3].box),
        ("Notifications", "vlm", SCREEN[4].box),
        ("Profile", "vlm", SCREEN[5].box),
    ]
    assert not result.observations[4].safe_to_copy and "ref_source: vlm" in result.to_context()


@pytest.mark.parametrize(
    ("said", "is_new"),
    [
        (thing("Delete button", [92, 92, 190, 136]), False),
        (thing("Delete button", [108, 104, 172, 126], 1), False),
        (thing("bin", [0, 0, 0, 0], 3), False),
        (thing("Delete dialog", [50, 50, 600, 400], 3), True),
        (thing("logo", [500, 500, 540, 540], 5), True),
    ],
)
def test_a_measured_control_is_not_listed_twice(ask, said, is_new):
    assert len(ask(SCREEN, said, mode="ui").observations) == len(SCREEN) + is_new


def test_numbers_are_checked_and_fill_only_empty_cells(ask, service):
    values = ("q1", "North", 42.8), ("Q2", "North", 36), ("Q1", "South", 1.2), ("Q2", "South", 7)
    result = ask([CHART], chart(*values, ("Q3", "North", 1)), mode="chart")
    assert '["Q2", "30", ""]' in service.calls[0].prompt
    assert verdicts(result) == {
        "q1 North: 42.8": "confirmed",
        "Q2 North: 36": "contradicted",
        "Q1 South: 1.2": "unchecked",
        "Q3 North: 1": "unchecked",
    }
    (filled,) = result.observations
    assert filled.rows == (*CHART.rows[:2], ("Q2", "30", "7"))
    assert filled.plot.origins[2] == ("", "measured", "vlm") and not filled.safe_to_copy
    assert "Q2 North: 30" in result.uncertainties[0] and "| ?7 |" in result.to_context()


@pytest.mark.parametrize(
    ("answer", "statuses"),
    [
        ("North in Q2 is 40.", ["contradicted"]),
        ("Q1 North was 42.5, and Q1 South $1.2k.", ["confirmed", "confirmed"]),
        ("North in Q2 is about 32.", ["unchecked"]),
        ("North fell by 12.5 in Q2.", ["unchecked", "unchecked"]),
        ("If it doubles, North in Q2 is 60.", ["unchecked", "unchecked"]),
        ("The top is 40.", ["unchecked"]),
        ("The top is 1,200.", ["confirmed"]),
    ],
)
def test_a_value_in_the_answer_is_held_against_its_cell_and_not_a_tick(ask, answer, statuses):
    result = ask([seen("text", "40", (5, 100, 25, 115)), CHART], {"answer": answer}, mode="chart")
    assert list(verdicts(result).values()) == statuses
    assert ("[measured: Q2 North: 30]" in result.answer) == ("contradicted" in statuses)


@pytest.mark.parametrize("measured", [[], [CHART.model_copy(update={"rows": (), "plot": None})]])
def test_a_chart_that_was_not_measured_is_the_models_word(ask, measured):
    values = ("A", "", "1,500"), ("B", "", 2e-5), ("C", "", "n/a")
    (whole,) = ask(measured, chart(*values, type="Line chart"), mode="chart").observations
    assert whole.rows == (("", ""), ("A", "1500"), ("B", "0.00002")) and whole.plot.type == "line"
    assert whole.plot.origins[1:] == (("", "vlm"),) * 2
    assert whole.source == ("pixels" if measured else "vlm")


def test_arrows_are_checked_and_only_missing_ones_are_added(ask):
    said = edges(("web", "API"), ("Database", "API"), ("Cache", "API"), ("API", "Queue", "sends"))
    result = ask([DIAGRAM], said | {"answer": "Data flows Database → API."}, mode="diagram")
    assert verdicts(result) == {
        "Web -> API": "confirmed",
        "Database -> API": "contradicted",
        "Cache -> API": "unchecked",
        "Database → API": "contradicted",
    }
    (filled,) = result.observations
    assert filled.edges == (*DIAGRAM.edges, ("API", "Queue", "sends"))
    assert (filled.prompted_edges, filled.undirected_edges) == ((3,), (2,))
    assert result.answer == "Data flows Database → API [measured: API -> Database]."


def test_a_diagram_that_was_not_measured_is_the_models_word(ask):
    (whole,) = ask([], edges(("A", "B"), ("B", "A", "no")), mode="diagram").observations
    assert (whole.source, whole.nodes, whole.prompted_edges) == ("vlm", ("A", "B"), (0, 1))


def test_the_model_is_told_the_exact_colours(ask, service):
    ask([Swatch(text="#0d6efd", share=1, confidence="high")], {}, mode="ui")
    assert 'L1 color "#0d6efd"\n' in service.calls[0].prompt


def test_figures_that_were_not_asked_for_are_left_out(ask):
    result = ask(SCREEN, chart(("A", "", 1)) | edges(("A", "B")), mode="ui")
    assert len(result.observations) == len(SCREEN)


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.tuples(*[st.integers(0, 300)] * 2, *[st.integers(20, 300)] * 2),
    st.sampled_from(["", "gemini", "claude", "kimi"]),
)
def test_a_listed_box_is_written_as_the_model_writes_its_own(corner_and_size, model):
    (x, y, width, height), profile = corner_and_size, profile_for("", model)
    box, area = Box(x, y + 500, x + width, y + height + 500), Box(0, 500, 1000, 1500)
    written = write_box(box, area, profile, (800, 800))
    back = read_box({"box": written}, profile, (800, 800))
    assert back == pytest.approx((x, y, x + width, y + height), abs=1)


def test_a_reply_that_an_earlier_version_stored_still_loads():
    stored = '{"summary": "A cat.", "things": [{"label": "cat", "box": [1, 2, 3, 4]}], "notes": []}'
    assert VlmResponse.model_validate_json(stored).things[0].box == (1, 2, 3, 4)
