"""From any usual word for an icon to that icon."""

import pytest

from foveal.page.icon_names.naming import classes
from foveal.page.icon_names.vocabulary import NO_ICON, OTHER
from foveal.query.locate.icons import icons_called
from tests.query.test_locate import Screen

TOOLBAR = [
    "arrow left", "search", "settings", "bell", "trash", "print", "more vertical", "menu", "moon",
    "attachment", "user", "play", "zoom in", "zoom out",
]  # fmt: skip


def add_icon(screen, key, x, y, name="", **guesses):
    likely = ((name, 0.95),) if name else tuple(guesses.items())
    screen.add(key, (x, y, x + 20, y + 20), name, role="icon", guesses=likely)


@pytest.fixture(scope="module")
def app():
    screen = Screen()
    for place, name in enumerate(TOOLBAR):
        add_icon(screen, name, 10 + 40 * place, 10, name)
    screen.write("settings text", "Settings", 300, 100)
    add_icon(screen, "beside reports", 14, 200)
    screen.write("reports", "Reports", 44, 200)
    add_icon(screen, "above wallet", 415, 300)
    screen.write("wallet", "Wallet", 402, 326)
    screen.write("billing", "Billing", 44, 400)
    add_icon(screen, "unsure", 700, 500, heart=0.3, shield=0.25, database=0.04)
    return screen


@pytest.mark.parametrize(
    ("target", "name"),
    [
        ("the back icon", "arrow left"),
        ("the left arrow", "arrow left"),
        ("the magnifying glass", "search"),
        ("the gear icon", "settings"),
        ("the cog", "settings"),
        ("notifications", "bell"),
        ("the notification bell icon", "bell"),
        ("the delete button", "trash"),
        ("the printer icon", "print"),
        ("the kebab icon", "more vertical"),
        ("the ⋮ icon", "more vertical"),
        ("the hamburger menu", "menu"),
        ("the dark mode icon", "moon"),
        ("the paperclip", "attachment"),
        ("the profile icon", "user"),
        ("the run icon", "play"),
        ("zoom out", "zoom out"),
        ("点击返回图标", "arrow left"),
        ("打印机", "print"),
        ("设置图标", "settings"),
    ],
)
def test_an_icon_is_found_by_a_usual_word_for_it(app, target, name):
    matches, _ = app.find(target)
    assert matches and app.name_at(matches[0]) == name


def test_a_bare_label_means_the_words_and_an_icon_means_the_icon(app):
    first = [app.find(target)[0][0] for target in ("Settings", "settings", "the Settings icon")]
    assert list(map(app.name_at, first)) == ["settings text", "settings text", "settings"]


@pytest.mark.parametrize(
    ("word", "name"), [("Reports", "beside reports"), ("Wallet", "above wallet")]
)
def test_an_unnamed_icon_is_found_by_its_caption(app, word, name):
    matches, doubts = app.find(f"the {word} icon")
    assert (app.name_at(matches[0]), doubts) == (name, [])


def test_words_with_no_icon_are_given_with_a_doubt(app):
    (match,), (doubt,) = app.find("the Billing icon")
    assert match.text == "Billing" and "No such icon was measured" in doubt


def test_a_guess_counts_only_where_an_icon_is_asked_for(app):
    (match,), (doubt,) = app.find("the heart icon")
    assert app.name_at(match) == "unsure" and "No icon is surely “heart”" in doubt
    assert not app.find("heart")[0]


@pytest.mark.parametrize("word", ["database", "calendar", "wifi", "giraffe"])
def test_an_icon_that_is_not_there_is_not_found(app, word):
    assert not app.find(f"the {word} icon")[0]


@pytest.mark.parametrize(
    ("target", "name"), [("the download icon", "arrow down"), ("Zoom out", "minus")]
)
def test_a_plainer_icon_stands_in_with_a_doubt(target, name):
    screen = Screen()
    for place, one in enumerate(["arrow down", "minus", "circle", "square"]):
        add_icon(screen, one, 10 + 40 * place, 10, one)
    (match,), (doubt,) = screen.find(target)
    assert screen.name_at(match) == name and "No icon is surely" in doubt
    assert not screen.find("the heart icon")[0] and not screen.find("Invoices")[0]


def test_every_name_of_the_model_finds_its_own_icon_first():
    names = set(classes()) - {OTHER, NO_ICON}
    assert len(names) >= 200
    assert [name for name in names if icons_called(name).get(name) != 1] == []


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("previous month", "chevron left"),
        ("delete file", "trash"),
        ("show password", "eye off"),
        ("overflow menu", "more vertical"),
        ("record", "dot"),
        ("dark mode", "sun"),
        ("edit", "compose"),
        ("spreadsheet formula", None),
        ("keyboard", None),
    ],
)
def test_the_action_decides_and_a_rare_tag_does_not(word, name):
    screen = Screen()
    shown = ["calendar", "file", "lock", "menu", "plus", "chevron left", "trash", "eye off"]
    for place, one in enumerate([*shown, "more vertical", "dot", "sun", "compose"]):
        add_icon(screen, one, 10 + 40 * place, 10, one)
    matches, _ = screen.find(f"the {word} icon")
    assert (screen.name_at(matches[0]) if matches else None) == name


def test_a_magnifier_that_was_read_as_a_letter_is_a_guess():
    screen = Screen()
    screen.write("letter", "Q", 40, 40)
    for target in ("the search icon", "Search"):
        (match,), doubts = screen.find(target)
        assert match.text == "Q" and doubts
