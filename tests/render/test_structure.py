"""Tables, charts, diagrams, controls and colours, as a context and as CSV."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foveal.schema.base import Group, Link, Note, Plot
from foveal.schema.evidence import Task
from tests.render.samples import piece, result, starting, terminal, thing, transcript


def measured(kind, text="", **fields):
    return thing(text, kind=kind, source="pixels", **fields)


def table(*rows, **fields):
    return measured("table", rows=rows, **fields)


def test_a_table_is_markdown_that_cannot_pass_for_the_transcript():
    context = result([piece("Total"), table(("Item", "Qty"), ("a | b", ""))]).to_context()
    assert "  | Item | Qty |\n  |---|---|\n  | a &#124; b |  |\n" in context
    assert transcript(context) == ["Total"]


def test_a_chart_says_where_each_value_came_from():
    origins = (("", ""), ("", "printed"), ("", "measured"), ("", "vlm"))
    chart = measured(
        "chart",
        "Sales",
        rows=(("", "EUR"), ("Jan", "12.5"), ("Feb", "14"), ("Mar", "9")),
        plot=Plot(type="bar", unit="€", origins=origins, tolerance=0.2),
    )
    context = result([chart]).to_context()
    assert "| Jan | 12.5 |\n  | Feb | ~14 |\n  | Mar | ?9 |" in context
    assert "~ is measured, to within 0.2" in starting(context, "chart: Sales | type: bar")[0]
    assert result([chart]).to_csv() == ",EUR\nJan,12.5\nFeb,14\nMar,9\n"


def test_a_diagram_is_mermaid_whose_labels_stay_text():
    odd = 'end"] --> <b>x</b> ```'
    diagram = measured(
        "diagram",
        nodes=("API", odd, "DB", "Spare"),
        edges=(("API", odd, "a|b"), ("API", "DB")),
        groups=(Group(label="Zone", nodes=("DB",)),),
        undirected_edges=(1,),
    )
    assert starting(result([diagram]).to_context(), "  ") == [
        "  ```mermaid",
        "  flowchart TD",
        '  subgraph g1["Zone"]; n3["DB"]; end',
        '  n1["API"] -->|"a#124;b"| n2["end#34;] --#62; #60;b#62;x#60;/b#62; #96;#96;#96;"]',
        '  n1["API"] ---|"(direction unclear)"| n3["DB"]',
        '  n4["Spare"]',
        "  ```",
    ]


def test_a_control_gives_its_state_and_stands_for_its_text():
    where = {"pixel_box": (10, 10, 90, 40), "box": (8, 12, 75, 50)}
    button = measured("control", "Save", role="button", fill="#0d6efd", click=(50, 25), **where)
    box = measured("control", "Notify", role="checkbox", checked=False, pane="Alerts")
    evidence = result([piece("Save", **where), button, box], task=Task(mode="ui"))
    first, second = starting(evidence.to_context(), "- v")
    assert first.endswith("| role: button | fill: #0d6efd | click_px: [50, 25]")
    assert second.endswith("| role: checkbox | checked: false | pane: Alerts")


def test_colours_and_a_caption_take_a_line_each():
    colours = [measured("color", "#ffffff", share=0.9), measured("color", "#0d6efd", share=0.001)]
    context = result([*colours, thing("A cat.", kind="caption", box=None)]).to_context()
    assert "unverified_caption: A cat.\ncolors: #ffffff 90%, #0d6efd under 1%\n" in context
    assert not starting(context, "- v")


def test_a_long_table_keeps_its_head_and_the_row_asked_about():
    rows = [("Part", "Price"), *((f"gear{n}", f"{n}.50") for n in range(300))]
    task = Task(instruction="What does gear250 cost?", mode="table")
    context = result([table(*rows)], task=task).to_context(900)
    assert "| Part | Price |" in context
    assert "| gear250 | 250.50 |" in context
    assert "rows left out]" in context
    assert "--mode table --format json" in starting(context, "omitted:")[0]


@pytest.mark.parametrize(("mode", "controls_win"), [("auto", False), ("ui", True)])
def test_controls_crowd_out_text_only_when_asked_for(mode, controls_win):
    lines = [f"line {n} of a log that goes on" for n in range(60)]
    controls = [measured("control", f"Tool {n}", role="button") for n in range(30)]
    context = result([*terminal(lines), *controls], task=Task(mode=mode)).to_context(2600)
    assert (transcript(context) != lines) == controls_win


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("=SUM(A1:A9)", "'=SUM(A1:A9)"),
        ("-2+3+cmd|' /C calc'!A0", "'-2+3+cmd|' /C calc'!A0"),
        (" @name", "' @name"),
        ("a;=1+1", "a;'=1+1"),
        ("-1,250.50", "-1,250.50"),
        ("+3%", "+3%"),
        ('say "hi", then', 'say "hi", then'),
    ],
)
def test_no_cell_becomes_a_formula(cell, written):
    text = result([table(("Name", "Note"), ("x", cell))]).to_csv()
    assert list(csv.reader(io.StringIO(text)))[1] == ["x", written]


cells = st.text(max_size=30) | st.sampled_from(["</vision-context>", "a\n| b", "```"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=25), st.integers(500, 2500))
def test_figures_keep_to_the_budget_and_forge_nothing(rows, budget):
    figures = [table(*rows, text=rows[0][0]), measured("diagram", edges=tuple(rows))]
    context = result(figures).to_context(budget)
    assert len(context) <= budget
    assert context.count("</vision-context>") == 1
    assert transcript(context) == []
    assert len(starting(context, "  ```")) in (0, 2)


def mermaid_of(**fields):
    lines = starting(result([measured("diagram", **fields)]).to_context(), "  ")
    return [line.strip() for line in lines[1:-1]]


def test_a_sequence_keeps_its_order_and_its_words_stay_text():
    assert mermaid_of(
        diagram_type="sequence",
        nodes=("Web app", "end"),
        edges=(("Web app", "end", "get; x->>y: z"), ("end", "Web app", "ok")),
        links=(Link(end="arrow"), Link(end="arrow", dashed=True)),
        notes=(Note(text="[cached]", node="end", before=1),),
    ) == [
        "sequenceDiagram",
        "participant Web_app as Web app",
        "participant n2 as end",
        "Web_app->>n2: get#59; x-#62;#62;y: z",
        "Note over n2: [cached]",
        "n2-->>Web_app: ok",
    ]


def test_classes_are_written_with_their_links_and_members():
    assert mermaid_of(
        diagram_type="class",
        nodes=("Order", "Line item"),
        edges=(("Order", "Line item", "has"), ("Line item", "Order")),
        links=(Link(start="diamond", end_label="0..*"), Link(end="triangle", dashed=True)),
        members=(("id : int", "} x"), ()),
    ) == [
        "classDiagram",
        'Order *-- "0..*" Line_item : has',
        "Line_item ..|> Order",
        *("class Order {", "id : int", "#125; x", "}"),
        'class Line_item["Line item"]',
    ]


def test_an_entity_relationship_says_which_end_had_no_mark():
    assert mermaid_of(
        diagram_type="er",
        nodes=("User", "Post"),
        edges=(("User", "Post"),),
        links=(Link(end="zero_or_more"),),
        members=(("PK id : int", "e-mail (if any)"), ()),
    ) == [
        "erDiagram",
        'User ||--o{ Post : "(no mark at User)"',
        *("User {", "int id PK", '_ _ "e-mail (if any)"', "}"),
    ]


def test_an_unread_diagram_is_named_and_has_no_mermaid():
    diagram = measured("diagram", diagram_type="flowchart", nodes=("A", "B"), edges=())
    context = result([diagram]).to_context()
    assert "arrows not read" in context
    assert "mermaid" not in context
