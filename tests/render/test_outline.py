"""Panes, marks and controls in the context."""

import pytest

from foveal.render.colour_words import hue_word
from foveal.result import Result, translation_caps
from foveal.schema.base import Mark
from foveal.schema.evidence import Task
from tests.render.samples import starting
from tests.render.screens import control, grid, outline, pane, screen, words

PANES = [
    pane("p1", "sidebar", (0, 0, 90, 1000)),
    pane("p2", "main", (90, 0, 1000, 1000), title="Users"),
]
ADMIN = [
    words("Dashboard", 5, 1, "p1"),
    words("Admin", 5, 2, "p1", {"selected": True}),
    words("Users", 100, 0, "p2"),
    words("Add User", 800, 0, "p2"),
    *grid((("Name", "Status"), ("Ada", "Up"), ("Bo", "Up")), 2, "p2", {(2, 1): {"green": True}}),
    words("Showing 2 of 72", 100, 6, "p2"),
    control("button", "Add User", 790, 0, 100, pane="p2", fill="#0d6efd"),
    control("checkbox", "", 75, 3, pane="p2", checked=True),
    control("icon", "chevron left", 800, 6, pane="p2", disabled=True),
    control("icon", "chevron right", 830, 6, pane="p2"),
    control("icon", "", 860, 6, pane="p2"),
]


def test_what_an_agent_reads_of_a_screen():
    context = screen(ADMIN, PANES).to_context()
    assert outline(context) == [
        "[sidebar | box: [0, 0, 90, 1000]]",
        "| Dashboard",
        "| Admin",
        '* selected: "Admin"',
        "[main | box: [90, 0, 1000, 1000]]",
        "| Users  Add User",
        "table: untitled",
        "  | Name | Status |",
        "  |---|---|",
        "  | Ada | Up |",
        '* checked: checkbox left of "Ada" @83,68',
        "  | Bo | Up |",
        '* green text: "Up"',
        "| Showing 2 of 72",
        '* buttons: "Add User" (blue) @840,8',
        "* icons: chevron left (disabled) @808,128; chevron right @838,128",
    ]
    assert "<visual-primitives" not in context and "omitted:" not in context


def test_nested_panes_show_their_path_and_a_pane_goes_on_after_its_child():
    panes = [
        pane("p1", "dialog", title="Sign in"),
        pane("p2", "panel", parent="p1"),
        pane("p3", "card", parent="p2"),
        pane("p4", "picture", parent="p2"),
        pane("p5", "toolbar"),
        pane("p6", "main"),
    ]
    seen = [
        words("One", 0, 0, "p2"),
        words("Two", 0, 1, "p3"),
        words("Three", 0, 2, "p2", place=None),
        words("Loose", 0, 3),
        words("Last", 0, 9, "p6"),
        control("icon", "search", 0, 7, pane="p5"),
    ]
    lines = [line.split(" | box")[0] for line in outline(screen(seen, panes).to_context())]
    assert lines == [
        *("[dialog | title: Sign in", "[dialog > panel", "| One"),
        *("[dialog > panel > card", "| Two", "[dialog > panel, continued]", "| Three"),
        *("[outside the panes]", "| Loose", "[dialog > panel > picture"),
        *("[toolbar", "* icons: search @8,148", "[main", "| Last"),
    ]


@pytest.mark.parametrize(
    "context",
    [
        lambda: screen(ADMIN, PANES, task=Task(mode="ui")).to_context(),
        lambda: screen(ADMIN, PANES, task=Task(mode="locate")).to_context(),
        lambda: screen(ADMIN, PANES).to_context(max_objects=40),
        lambda: Result.of(screen(ADMIN, PANES), **translation_caps()).to_context(),
    ],
)
def test_controls_are_primitives_for_those_who_ask_and_are_not_told_twice(context):
    assert "ref: Add User" in context() and "role: checkbox | checked: true" in context()
    assert starting(context(), "*") == ['* selected: "Admin"', '* green text: "Up"']


def test_a_control_that_gets_no_box_keeps_its_note():
    context = screen(ADMIN, PANES).to_context(max_objects=1)
    assert "ref: Add User" in context and '* checked: checkbox left of "Ada"' in context


def test_by_default_primitives_are_what_was_asked_changed_or_said_by_a_model():
    named = control("icon", "bell", 900, 6, pane="p2", text_source="vlm")
    change = words("Bo is new", 0, 9, place=None).model_copy(update={"kind": "change"})
    context = screen([*ADMIN, named, change], PANES, question="Is there an add?").to_context()
    refs = [line.split(" | ")[3] for line in starting(context, "- v")]
    assert refs == ["ref: Add User", "ref: Bo is new", "ref: bell"]


@pytest.mark.parametrize(
    ("thing", "note"),
    [
        (control("toggle", "Sound", 200, 1, checked=False), 'off: switch "Sound" @208,28'),
        (control("input", "Sound", 200, 1, value=""), 'empty: field "Sound" @208,28'),
        (
            control("input", "", 95, 1, 200, value=""),
            'empty: field with the placeholder "Sound" @195,28',
        ),
        (control("select", "Low", 200, 1, value="Low"), 'dropdown showing "Low" @208,28'),
        (control("select", "Sound", 200, 1, value="Low"), 'dropdown "Sound" showing "Low" @208,28'),
        (control("button", "Sound", 100, 1, disabled=True), 'disabled: button "Sound" @108,28'),
        (control("icon", "warning", 80, 1), 'warning icon left of "Sound"'),
        (control("icon", "dot", 500, 1, fill="#22aa44"), 'green dot icon right of "Sound"'),
    ],
)
def test_state_and_status_are_told_under_their_row(thing, note):
    seen = [words("Light", 100, 0), words("Sound", 100, 1), words("Heat", 100, 2), thing]
    assert outline(screen(seen).to_context()) == ["| Light", "| Sound", f"* {note}", "| Heat"]


def test_a_grey_cross_is_no_status_and_repeated_icons_are_counted():
    seen = [words("Tab", 100, 0), words("Body", 100, 9), control("icon", "close", 185, 0)]
    seen += [control("icon", "trash", 900, row) for row in range(1, 6)]
    assert outline(screen(seen).to_context())[-1] == (
        '* icons: close (right of "Tab") @193,8; trash x5, first @908,28'
    )


def test_an_icon_between_two_texts_belongs_to_the_one_that_follows():
    seen = [words("2", 0, 0), control("icon", "warning", 82, 0), words("0", 102, 0)]
    assert outline(screen(seen).to_context()) == ["| 2  0", '* warning icon left of "0"']


def test_an_unnamed_icon_is_listed_only_in_colour_and_by_a_text():
    seen = [words("Orders", 0, 1), words("Stock", 200, 1), control("icon", "", 30, 0)]
    seen += [
        control("icon", "", 230, 0, fill="#4688fa"),
        control("icon", "", 600, 5, fill="#4688fa"),
    ]
    assert outline(screen(seen).to_context())[-1] == '* icons: unnamed (blue, above "Stock") @238,8'


def test_a_windows_buttons_are_no_status_but_a_column_of_dots_is():
    red, green = {"fill": "#ff5f57"}, {"fill": "#28c840"}
    seen = [words("Title", 400, 0), words("api", 400, 2), words("web", 400, 3)]
    seen += [control("icon", "dot", 10, 0, **red), control("icon", "dot", 34, 0, **green)]
    seen += [control("icon", "dot", 99, 2, **red), control("icon", "dot", 99, 3, **green)]
    assert starting(screen(seen).to_context(), "*") == [
        '* red dot icon left of "api"',
        '* green dot icon left of "web"',
        "* icons: dot (red) @18,8; dot (green) @42,8",
    ]


def test_a_status_that_every_row_has_is_told_once():
    seen = grid((("Name", "Status"), ("Ada", "Up"), ("Bo", "Up"), ("Cy", "Up")))
    seen += [control("icon", "check", 183, row) for row in (2, 3, 4)]
    told = 'check icon left of "Up"'
    assert starting(screen(seen).to_context(), "*") == [f"* in every row below: {told}"]
    assert starting(screen(seen[:-1]).to_context(), "*") == [f"* {told}"] * 2


def test_a_colour_that_the_pane_or_the_button_has_is_not_told_again():
    seen = [
        words("Take care", 0, 0, "p1", {"yellow": True}),
        words("Late", 0, 1, "p1", {"red": True}),
    ]
    seen += [words("Go", 0, 2, "p1", {"green": True})]
    seen += [control("button", "Go", 0, 2, 80, pane="p1", fill="#198754")]
    context = screen(seen, [pane("p1", "card", fill="#fff3cd")]).to_context()
    assert "[card | fill: light yellow |" in context
    assert starting(context, "*") == ['* red text: "Late"', '* buttons: "Go" (green) @40,48']


def test_the_links_of_a_menu_are_counted_and_one_in_a_sentence_is_named():
    menu = [(name, row) for row, name in enumerate(["Home", "News", "Jobs", "Help", "Shop"])]
    seen = [words(name, 0, row) for name, row in menu]
    seen += [control("link", name, 0, row, 80) for name, row in menu]
    assert outline(screen(seen).to_context())[-1] == (
        '* links: 5 of the texts above, "Home" to "Shop"'
    )
    seen += [words("See the terms", 0, 9), control("link", "terms", 50, 9, 30)]
    assert outline(screen(seen).to_context())[-1].endswith('"terms" @65,188')


def test_a_tab_that_is_marked_and_open_is_told_once():
    seen = [words("Log", 0, 0, marks={"selected": True}), control("tab", "Log", 0, 0, checked=True)]
    assert outline(screen(seen).to_context()) == ["| Log", '* selected: tab "Log" @8,8']


def test_a_long_line_is_not_repeated_in_its_note():
    code, label = "return compute_the_total(items, tax)", "Send me the weekly digest by mail"
    seen = [words("12", 0, 0), words(code, 90, 0, marks={"added": True}), words(label, 20, 1)]
    seen.append(control("checkbox", label, 0, 1, checked=True))
    assert starting(screen(seen).to_context(), "*") == [
        "* added: the whole line above",
        "* checked: checkbox of the line above @8,28",
    ]


def test_a_note_cites_paths_and_pipes_as_they_are():
    seen = [words(r'C:\a | "b\"', 0, 0, marks={"red": True})]
    context = screen(seen).to_context()
    assert starting(context, "*") == [r'* red text: "C:\a | \"b\\\""']


def test_struck_words_stand_between_tildes():
    struck = {"marks": (Mark(mark="struck", text="not", start=14),)}
    evidence = screen([words("notice: shall not cover", 0, 0).model_copy(update=struck)])
    assert evidence.to_text() == "notice: shall ~~not~~ cover"
    assert outline(evidence.to_context()) == ["| notice: shall ~~not~~ cover"]
    assert "~~ encloses struck-out words" in evidence.to_context()


def test_what_the_sender_pointed_at_comes_first_in_the_budget():
    seen = [words(f"Error: request {row} was handled slowly", 0, row) for row in range(200)]
    seen[77] = words("the pool is empty", 0, 77, marks={"pointed": "pool"})
    seen.append(control("icon", "", 500, 250, marks=(Mark(mark="pointed", text=""),)))
    context = screen(seen).to_context(650)
    assert '| the pool is empty\n* boxed or pointed at by the sender: "pool"\n' in context
    assert "* boxed or pointed at by the sender: unnamed icon @508,5008" in context
    assert len(context) <= 650


@pytest.mark.parametrize(
    ("colour", "word"),
    [
        *(("#dc3545", "red"), ("#ff9800", "orange"), ("#ffd600", "yellow"), ("#198754", "green")),
        *(("#0d6efd", "blue"), ("#6f42c1", "purple"), ("#cfe2ff", "light blue")),
        *(("#0a1f5c", "dark blue"), ("#f8f9fa", None), ("#6c757d", None), (None, None)),
    ],
)
def test_a_colour_gets_one_word(colour, word):
    assert hue_word(colour) == word


def test_a_background_and_a_wave_at_a_lines_end_are_worded_as_such():
    marks = Mark(mark="pink", text="main", background=True), Mark(mark="squiggle", text=";")
    line = words("main run;", 0, 0).model_copy(update={"marks": marks})
    note = '* pink background: "main"; wavy underline: the end of the line above'
    assert starting(screen([line]).to_context(), "*") == [note]
