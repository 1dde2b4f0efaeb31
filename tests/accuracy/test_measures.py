"""Each measure, on labels and readings whose right score is known."""

from typing import Any

import pytest
from PIL import Image

from benchmarks.accuracy import clicks, controls, figures, icons, styles, text
from benchmarks.accuracy.cases import tally
from corpus.labels import (
    Chart,
    Control,
    ControlStyle,
    Diagram,
    Icon,
    Labels,
    Line,
    Series,
    Table,
    TextStyle,
)
from foveal import Evidence, Observation
from foveal.schema.design import Design, LayoutNode, Style

WHOLE = (0, 0, 400, 300)


def page(image="page.png", **elements):
    kinds = ("lines", "controls", "icons", "tables", "charts", "diagrams")
    fields: dict[str, Any] = {kind: [] for kind in kinds} | elements
    return Labels.model_construct(image=image, program="sample", index=0, **fields)


def row(number, left=0, right=100):
    return (left, 30 * number, right, 30 * number + 20)


def line(words, box, **fields):
    return Line.model_construct(text=words, box=box, **fields)


def control(role, box, label="", fill=None, checked=None, **fields):
    style = ControlStyle(fill=fill, border=None, radius=0, padding=(0, 0, 0, 0))
    state = {"checked": checked, "disabled": False, "value": None}
    return Control(role=role, box=box, label=label, style=style, **state, **fields)


def seen(kind, box, words="", confidence="high", **fields):
    return Observation(
        kind=kind, text=words, pixel_box=box, confidence=confidence, source="pixels", **fields
    )


def counts(cases):
    return {name: (score.right, score.count) for name, score in tally(cases).items()}


def test_lines_are_scored_both_ways_and_safety_apart():
    labels = page(lines=[line(words, row(i)) for i, words in enumerate(["a = 10", "Save", "Quit"])])
    read = [
        seen("text", row(0), "a = 1O"),
        seen("text", row(1), "Save"),
        seen("text", row(5), "Q", "low"),
        seen("text", row(6), "O", "low"),
    ]
    assert counts(text.judge(labels, read)) == {
        "lines_found": (1, 3),
        "lines_real": (1, 4),
        "safe_share": (2, 4),
        "safe_right": (1, 2),
    }


def test_a_line_may_be_cut_up_or_joined_between_words():
    whole, parts = [("NAME    AGE", row(0))], [("AGE", row(0, 70, 100)), ("NAME", row(0, 0, 40))]
    for labelled, read in ((whole, parts), (parts, whole)):
        labels = page(lines=[line(words, box) for words, box in labelled])
        cases = text.judge(labels, [seen("text", box, words) for words, box in read])
        assert {case.credit for case in cases} == {1}


@pytest.mark.parametrize(
    ("words", "box"), [("rror 42", row(0)), ("error 42", row(0)), ("Error 42", row(1))]
)
def test_part_of_a_word_another_case_or_another_place_is_wrong(words, box):
    scores = counts(text.judge(page(lines=[line("Error 42", row(0))]), [seen("text", box, words)]))
    assert scores["lines_found"] == scores["lines_real"] == (0, 1)


def test_a_clipped_line_is_neither_owed_nor_false():
    labels = page(lines=[line("half a li", row(0), clipped=True)])
    assert counts(text.judge(labels, [seen("text", row(0), "half a lin")])) == {}


def test_a_control_needs_its_role_and_counts_once():
    labels = page(controls=[control("button", row(0), "OK"), control("select", row(1))])
    read = [seen("control", row(0), role="button")] * 2 + [seen("control", row(1), role="input")]
    assert counts(controls.judge(labels, read)) == {
        "buttons_found": (1, 1),
        "buttons_real": (1, 2),
        "fields_found": (0, 1),
        "fields_real": (0, 1),
    }


def test_a_button_behind_a_dialog_or_with_only_an_icon_is_not_owed():
    behind = [control("button", row(i), "OK", dimmed=True) for i in range(2)]
    labels = page(controls=[*behind, control("button", row(2))])
    read = [seen("control", row(0), role="button")]
    assert counts(controls.judge(labels, read)) == {"buttons_real": (1, 1)}


def test_tick_state_is_judged_among_the_ticks_found():
    labels = page(controls=[control("checkbox", row(i), checked=True) for i in range(3)])
    read = [seen("control", row(i), role="checkbox", checked=i == 0) for i in range(2)]
    scores = counts(controls.judge(labels, read))
    assert (scores["ticks_found"], scores["tick_state"]) == ((2, 3), (1, 2))


@pytest.mark.parametrize(
    ("image", "fill", "right"),
    [
        ("a.png", "#2060c0", 1),
        ("a.png", "#2061c0", 0),
        ("a.jpg", "#265ac0", 1),
        ("a.jpg", "#2760c0", 0),
        ("a.jpg", None, 0),
    ],
)
def test_fill_is_exact_except_in_a_jpeg(image, fill, right):
    labels = page(image, controls=[control("button", row(0), fill="#2060c0")])
    read = [seen("control", row(0), role="button", fill=fill)]
    assert counts(controls.judge(labels, read))["fill"] == (right, 1)


def test_a_click_that_misses_is_false_and_silence_is_not():
    names = ["Save", "Undo", "Help", "Delete", "Delete"]
    labels = page(
        lines=[line(name, row(i)) for i, name in enumerate(names)],
        controls=[control("button", row(i), name) for i, name in enumerate(names)],
    )
    matches = {'the "Save" button': ["top"], 'the "Undo" button': ["top", "next"]}
    buttons = [
        seen("control", row(1), id="next", click=(50, 40)),
        seen("control", row(0), id="top", click=(50, 10)),
    ]
    asked = []

    def locate(query):
        asked.append(query)
        return Evidence.model_construct(observations=buttons, matches=matches.get(query, []))

    assert counts(clicks.judge(labels, locate)) == {"clicks_found": (1, 3), "clicks_real": (1, 2)}
    assert sorted(asked) == ['the "Help" button', 'the "Save" button', 'the "Undo" button']


def test_icons_are_found_and_named():
    meanings = ["chevron-left", "trash", "search", "home", "bell"]
    labels = page(icons=[Icon(name=name, set="s", box=row(i)) for i, name in enumerate(meanings)])
    names = {0: "chevron back", 1: "delete", 2: "close", 3: "", 9: "plus"}
    read = [seen("control", row(i), name, role="icon") for i, name in names.items()]
    assert counts(icons.judge(labels, read)) == {
        "icons_found": (4, 5),
        "icons_real": (4, 5),
        "names_found": (2, 5),
        "names_real": (2, 3),
    }


def test_a_lost_row_costs_its_neighbour_pairs():
    labels = page(tables=[Table(box=WHOLE, rows=[["a", "b"], ["c", "d"], ["e", "f"]])])
    read = [seen("table", WHOLE, rows=[["A", "b"], ["e", "f"]])]
    assert counts(figures.judge(labels, read)) == {"cells_found": (2, 7), "cells_real": (2, 4)}


def chart_page(kind, printed, **series):
    data = [Series(name=name, values=values) for name, values in series.items()]
    return page(
        charts=[Chart(box=WHOLE, type=kind, categories=["Mon", "Tue"], series=data)],
        lines=[line(name, row(i)) for i, name in enumerate(printed)],
    )


def test_a_value_needs_its_series_and_to_be_within_two_percent_of_the_largest():
    labels = chart_page("bar", ["Mon", "Tue"], api=[100, 50], web=[20, 30])
    rows = [["", "api", "web"], ["Mon", "98", "23"], ["Tue", "30", ""]]
    scores = counts(figures.judge(labels, [seen("chart", WHOLE, rows=rows)]))
    assert scores == {"values_found": (1, 4), "values_real": (0, 3)}


@pytest.mark.parametrize(("tolerance", "real"), [(1.9, 0), (2, 1), (3, 2)])
def test_a_value_is_real_within_the_tolerance_that_its_chart_states(tolerance, real):
    labels = chart_page("bar", ["Mon", "Tue"], api=[100, 50], web=[20, 30])
    rows = [["", "api", "web"], ["Mon", "98", "23"], ["Tue", "30", ""]]
    read = seen("chart", WHOLE, rows=rows, plot={"type": "bar", "tolerance": tolerance})
    assert counts(figures.judge(labels, [read]))["values_real"] == (real, 3)


def test_a_pie_is_scored_in_percent_and_only_printed_categories_are_owed():
    labels = chart_page("pie", ["Mon"], visits=[300, 100])
    rows = [["", "Share"], ["Mon", "75"], ["Tue", "25"]]
    scores = counts(figures.judge(labels, [seen("chart", WHOLE, rows=rows)]))
    assert scores == {"values_found": (1, 1), "values_real": (2, 2)}


def test_an_edge_has_a_direction():
    edges = [("A", "B", "yes"), ("B", "C", ""), ("A", "C", "")]
    labels = page(diagrams=[Diagram(box=WHOLE, nodes=list("ABC"), edges=edges)])
    read = [seen("diagram", WHOLE, edges=[["A", "B"], ["C", "B"]])]
    assert counts(figures.judge(labels, read)) == {"edges_found": (1, 3), "edges_real": (1, 2)}


def test_styles_are_judged_within_their_tolerances():
    truth = TextStyle(color="#202020", size=20, weight=600, family="sans", font="Lato")
    lines = [line("Total", row(number), style=truth) for number in range(3)]
    button = control("button", (200, 100, 300, 140), fill="#0000ff")
    unseen = control("button", (200, 200, 300, 240), fill="#ffffff")
    labels = page(lines=lines, controls=[button, unseen], scale=2, resize=1)
    near = Style(color="#2c2020", size=21.9, weight=700, family="sans")
    far = Style(color="#2d2020", size=22.1, weight=500, family="serif")
    common = {"text": "Total", "confidence": "high", "source": "ocr"}
    read = [
        Observation(kind="text", pixel_box=row(0), style=near, **common),
        Observation(kind="text", pixel_box=row(1), style=far, **common),
        Observation(
            kind="control", role="button", pixel_box=button.box, style=Style(radius=3), **common
        ),
    ]
    nodes = [LayoutNode(kind="box", pixel_box=(203, 100, 300, 140))]
    design = Design(image_id="", density=2, palette=(), type_scale=(), spacing=(), nodes=nodes)
    scores = tally(styles.judge(labels, Image.new("RGB", (400, 300), "white"), read, design))
    assert {name: (score.right, score.count) for name, score in scores.items()} == {
        **dict.fromkeys(("text_colour", "font_size", "bold", "family"), (1, 2)),
        "radius": (0, 1),
        "boxes_found": (1, 1),
        "density": (1, 1),
    }
