"""Marks that depend on what stands beside a phrase, and lines that run over several fills."""

import pytest

from foveal.page.marks.highlights import weigh_selection
from foveal.page.marks.layout import Layout
from foveal.page.marks.siblings import without_contradicted
from tests.drawing import MONO, font
from tests.marks.screens import Screen


def terminal():
    screen = Screen(paper="#101418", ink="#f0f0f0")
    for row in range(3):
        screen.text(20, 200 + 24 * row, f"copied {row + 12} files to the archive", face=MONO)
    return screen


def segmented(screen, *segments):
    """Draw one line of (words, fill, ink), each on its own patch."""
    x = 20
    for text, fill, _ in segments:
        end = x + font(MONO, screen.size).getlength(f"{text} ")
        screen.pen.rectangle((x - 2, 29, end - 8, 51), fill)
        x = end
    spans = [(f"{text} ", ink) for text, _, ink in segments]
    return screen.text(20, 40, *spans[:-1], (segments[-1][0], segments[-1][2]), face=MONO)


def marks_of(screen):
    scene = screen.scene()
    return [mark for line in scene.marked(scene.indexed_lines()) for mark in line.marks or ()]


def layout_of(screen):
    scene = screen.scene()
    return Layout(scene.pixels, scene.indexed_lines(), scene.checkpoint)


PROMPT = ("work", "#444444", "white"), ("release", "#c2188b", "white"), ("ok", "#b8e030", "black")


def test_words_keep_their_boxes_on_several_fills():
    screen = terminal()
    drawn = segmented(screen, *PROMPT, ("make all", None, "white"))
    words = screen.scene().indexed_lines()[-1].words
    for word, box in zip(words, drawn, strict=False):
        assert box.x1 < word.box.centre[0] < box.x2, word.text


def test_a_prompts_segments_are_told_by_their_background():
    screen = terminal()
    segmented(screen, *PROMPT)
    found = {(mark.mark, mark.text, mark.background) for mark in marks_of(screen)}
    assert found == {("pink", "release", True), ("green", "ok", True)}


def test_coloured_letters_are_no_background():
    screen = terminal()
    screen.text(20, 40, "the upload ", ("failed", "#f04040"), face=MONO)
    assert [(mark.mark, mark.background) for mark in marks_of(screen)] == [("red", None)]


def test_a_dim_key_of_a_command_bar_is_disabled():
    screen = terminal()
    names = "Open", "Rename", "Paste", "Delete", "Quit"
    segmented(screen, *((n, "#6020b0", "#706888" if n == "Paste" else "white") for n in names))
    assert [mark.text for mark in marks_of(screen) if mark.mark == "disabled"] == ["Paste"]


def test_an_underlined_parameter_is_marked_and_a_border_is_not():
    screen = terminal()
    _, box, _ = screen.text(20, 40, "copy(source, ", "target", ", mode)", face=MONO)
    screen.pen.line((box.x1, 48, box.x2, 48), "#f0f0f0")
    screen.pen.line((0, 208, 700, 208), "#f0f0f0")
    assert screen.marks() == [("underlined", "target")]


def wave(screen, start, stop, y):
    points = [(x, y + (0, 2, 4, 2)[n % 4]) for n, x in enumerate(range(int(start), int(stop), 2))]
    screen.pen.line(points, "#e8a000", 1)


def test_a_squiggle_covers_only_its_part_of_a_hyphenated_name():
    screen = Screen(size=20)
    _, box, _ = screen.text(20, 40, "use ", "reqests", "-cache-plugin", face=MONO)
    wave(screen, box.x1, box.x2, 50)
    assert screen.marks() == [("squiggle", "reqests")]


def test_a_short_wave_after_a_line_marks_its_end():
    screen = Screen(size=28)
    (box,) = screen.text(20, 40, "stream.close()", face=MONO)
    wave(screen, box.x2 - 6, box.x2 + 14, 54)
    assert screen.marks() == [("squiggle", ")")]


def test_a_box_around_one_entry_spares_those_that_it_grazes():
    screen = Screen()
    for row, name in enumerate(("Duplicate", "Archive now", "Forward")):
        screen.text(60, 80 + 24 * row, name)
    screen.pen.rectangle((40, 70, 220, 138), outline="#ed1c24", width=3)
    assert screen.marks() == [("pointed", "Archive now")]


def kept(screen, states):
    """Return the texts that keep a state, which is given by the phrase's number."""
    layout = layout_of(screen)
    given = {layout.wordy[number]: state for number, state in states.items()}
    return [phrase.text for phrase in without_contradicted(layout, given)]


def test_a_dropdowns_value_is_no_rival_of_the_highlighted_entry():
    screen = Screen()
    for row, name in enumerate(("Weekly", "Daily", "Weekly")):
        screen.text(40, 40 + 28 * row, name)
    assert kept(screen, {0: "selected", 1: "selected"}) == ["Daily"]


def test_the_other_of_two_tabs_is_not_disabled_nor_a_caption_selected():
    screen = Screen()
    screen.text(40, 40, "Inbox")
    screen.text(130, 40, "Sent")
    screen.text(40, 240, "Subject:")
    assert kept(screen, {0: "selected", 1: "disabled", 2: "selected"}) == ["Inbox"]


@pytest.mark.parametrize(("right", "is_band"), [(300, True), (110, False)])
def test_a_band_across_a_list_is_told_from_a_button(right, is_band):
    screen = Screen()
    screen.pen.rectangle((30, 58, right, 86), "#2f7fd0")
    for row, (name, ink) in enumerate((("North", "black"), ("South", "white"), ("West", "black"))):
        screen.text(40, 40 + 32 * row, (name, ink))
    layout = layout_of(screen)
    assert bool(weigh_selection(layout, layout.wordy[1], layout.wordy[::2], 1)) is is_band
