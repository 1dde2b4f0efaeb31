"""A figure stands for the text that it repeats, and a long series for itself in a few rows."""

import pytest

from foveal.schema.base import Plot
from foveal.schema.evidence import Task
from tests.render.samples import starting, transcript
from tests.render.screens import at, grid, outline, pane, screen, words

PARTS = (("Part", "Stock"), ("Bolt", "12"), ("Nut", "12"), ("Pin", "7"))


def with_rows(seen, rows):
    return [*seen[:-1], seen[-1].model_copy(update={"rows": rows})]


def test_a_table_is_not_printed_again_as_text():
    evidence = screen([words("Stores", 0, 0), *grid(PARTS), words("Total 31", 0, 5)])
    assert transcript(evidence.to_context()) == ["Stores", "Total 31"]
    assert "Nut  12" in evidence.to_text()


@pytest.mark.parametrize("cell", ["", "120", "1 2"])
def test_text_that_its_cell_does_not_repeat_stays(cell):
    seen = with_rows(grid(PARTS), (*PARTS[:2], ("Nut", cell), PARTS[3]))
    assert transcript(screen(seen).to_context()) == ["12"]


def test_the_lines_of_a_wrapped_cell_are_repeated_by_it():
    seen = grid((("Part", "Use"), ("Bolt", "Holds the"), ("", "lid on"), ("Nut", "Holds the")))
    rows = ("Part", "Use"), ("Bolt", "Holds the lid on"), ("Nut", "Holds the")
    assert transcript(screen(with_rows(seen, rows)).to_context()) == []


def test_text_that_a_cell_would_have_to_escape_stays():
    seen = grid((("Command", "Use"), ("ls | wc", "Count")))
    assert transcript(screen(seen).to_context()) == ["ls | wc"]


def test_a_struck_cell_is_struck_in_the_table():
    context = screen(grid(PARTS, marks={(2, 1): {"struck": True}})).to_context()
    assert outline(context)[3:] == ["  | Bolt | 12 |", "  | Nut | ~~12~~ |", "  | Pin | 7 |"]


@pytest.mark.parametrize(("mode", "lines", "tables"), [("auto", len(PARTS), 0), ("table", 0, 1)])
def test_a_grid_in_an_editor_is_text_unless_a_table_was_asked_for(mode, lines, tables):
    context = screen(
        grid(PARTS, pane="p1"), [pane("p1", "editor")], task=Task(mode=mode)
    ).to_context()
    assert (len(transcript(context)), len(starting(context, "table:"))) == (lines, tables)


def test_a_typed_rule_under_the_head_does_not_shift_the_rows():
    rows = ("Mode", "Name"), ("d----", "docs"), ("d----", "src")
    seen = grid((rows[0], ("----", "----"), *rows[1:]))
    assert transcript(screen(with_rows(seen, rows)).to_context()) == []


def test_a_tree_in_a_table_keeps_its_depth_and_is_not_repeated():
    rows = ("PID", "Name"), ("1", "├─ login"), ("2", "└─ bash"), ("3", "└─ cron")
    seen = grid(rows)
    for index, text in ((3, "├─ login"), (5, "│  └─ bash"), (7, "└─ cron")):
        place = seen[index].place.model_copy(update={"column": 6})
        seen[index] = seen[index].model_copy(update={"text": text, "place": place})
    assert outline(screen(seen).to_context())[3:] == [
        "  | 1 | ├─ login |",
        "  | 2 |    └─ bash |",
        "  | 3 | └─ cron |",
    ]


def test_a_doubtful_piece_that_its_cell_read_again_is_not_repeated():
    seen = [
        one.model_copy(update={"text": "Pi", "confidence": "low"}) if one.text == "Pin" else one
        for one in grid(PARTS)
    ]
    assert transcript(screen(seen).to_context()) == []


def test_the_rows_of_a_table_are_ranked_and_fetched_as_text():
    rows = [("Job", "Result"), *((f"job{n}", "passed") for n in range(300))]
    rows[151] = "job150", "Error: disk full"
    context = screen(grid(tuple(rows))).to_context(900)
    assert "  | job150 | Error: disk full |" in context and "  | Job | Result |" in context
    lost = [n for n, row in enumerate(rows, 1) if f"| {row[0]} |" not in context]
    assert f"--mode ocr --lines {lost[0]}-{lost[-1]} --format text" in context


def test_a_diagram_stands_for_its_labels_but_not_for_doubtful_ones():
    seen = [
        *(words("Web", 0, 0), words("server", 0, 1), words("calls", 0, 2), words("v2", 0, 3)),
        *(words("API", 0, 4, confidence="low"), words("DB", 0, 5, marks={"red": True})),
        at("diagram", "", 0, 0, 500, 9, edges=(("Web server", "API", "calls"), ("API", "DB"))),
    ]
    context = screen(seen).to_context()
    assert transcript(context) == ["v2", "API"] and '\n  ```\n* red text: "DB"\n' in context


def bars(width, rows):
    values = [("", "Load"), *((f"{n}:00" * (n % 10 == 0), f"{5 + n % 7}") for n in range(60))]
    values[34], values[48] = ("", "99"), ("", "0.5")
    origins = (("", ""), *[("", "measured")] * 60)
    plot = Plot(type="bar", origins=origins)
    return at("chart", "CPU", 0, 0, width, rows, rows=tuple(values), plot=plot)


def test_a_long_series_on_a_page_is_sampled_and_keeps_its_extremes():
    ticks = [words("CPU", 0, 0), words("10", 0, 3), words("30:00", 100, 8)]
    context = screen([*ticks, bars(300, 10)]).to_context()
    shown = starting(context, "  | ")
    assert len(shown) <= 14 and f"[{61 - len(shown)} rows left out]" in context
    assert {"  | 0:00 | ~5 |", "  |  | ~99 |", "  |  | ~0.5 |"} <= set(shown)
    assert transcript(context) == [] and "\n  axis and other labels: 10\n" in context
    assert starting(context, "omitted:")[0].endswith("--mode chart --format csv")


def test_a_charts_ticks_share_a_line_and_its_words_stay_text():
    seen = [
        words("2.5 ms", 0, 1),
        words("1,O00", 0, 2, confidence="low"),
        words("Beta build", 0, 3),
    ]
    seen += [words("7%", 0, 4, marks={"pointed": True}), at("chart", "", 0, 0, 300, 9)]
    context = screen(seen).to_context()
    assert "  axis and other labels: 2.5 ms\n" in context
    assert transcript(context) == ["1,O00", "Beta build", "7%"]


@pytest.mark.parametrize(("chart", "mode"), [(bars(1000, 45), "auto"), (bars(300, 10), "chart")])
def test_a_series_that_is_the_page_or_is_asked_for_is_whole(chart, mode):
    assert len(starting(screen([chart], task=Task(mode=mode)).to_context(), "  | ")) == 61


@pytest.mark.parametrize(
    ("colours", "told"),
    [
        ({"colors": ("#d62728",)}, "red"),
        (
            {"colors": ("#888888",), "category_colors": ("#888888", "#2ca02c")},
            '"A" grey, "B" green',
        ),
    ],
)
def test_a_charts_colours_are_named(colours, told):
    rows = ("", "Load"), ("A", "1"), ("B", "2")
    chart = at("chart", "CPU", 0, 0, rows=rows, plot=Plot(type="bar", **colours))
    assert f"| colors: {told} |" in screen([chart]).to_context()
