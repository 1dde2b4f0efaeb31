import random
import re
from collections import Counter

import pytest
from hypothesis import given

from foveal.render.quoting import quote_field
from tests.render.samples import starting
from tests.render.screens import control, grid, outline, pane, screen, words
from tests.render.test_context_properties import TAG, hostile, seeded

CITED = re.compile(r'"(?:[^"\\]|\\.)*"')
ROLES = ["checkbox", "icon", "button", "input", "tab"]


def random_screen(seed):
    """Panes of lines and tables, in which a few cells were read otherwise than their text."""
    dice = random.Random(seed)

    def word():
        return f"w{dice.randrange(12)}x"

    panes, seen, top = [], [], 0
    for number in range(1, dice.randint(2, 6)):
        name, parent = f"p{number}", dice.choice([None, *(one.id for one in panes)])
        panes.append(pane(name, dice.choice(["card", "picture"]), parent=parent))
        for row in range(top, top := top + dice.randint(0, 20)):
            marks = dice.choice([None, None, {"red": True}, {"pointed": True}])
            seen.append(words(f"{word()} {word()}", 100, row, name, marks))
        rows = tuple(tuple(word() for _ in range(3)) for _ in range(dice.randint(1, 25)))
        *cells, table = grid(rows, top, name)
        misread = tuple(tuple(c if dice.random() < 0.9 else "" for c in row) for row in rows)
        seen += [*cells, table.model_copy(update={"rows": misread})]
        top += len(rows)
        for _ in range(dice.randint(0, 9)):
            state = {"pane": name, "checked": dice.choice([None, True, False])}
            seen.append(control(dice.choice(ROLES), "Go", 80, dice.randint(0, top + 5), **state))
    return screen(seen, panes)


def said(text):
    return Counter(re.findall(r"w\d+x", text))


@pytest.mark.parametrize("seed", range(16))
def test_no_word_is_lost_and_the_budget_holds(seed):
    evidence = random_screen(seed)
    whole = outline(evidence.to_context(100_000))
    shown = said("\n".join(line for line in whole if not line.startswith("*")))
    assert shown >= said(evidence.to_text())
    assert shown.total() <= 1.1 * said(evidence.to_text()).total()
    for budget in (500, 500 + 131 * seed):
        context = evidence.to_context(budget)
        assert len(context) <= budget
        kept = [line for line in outline(context) if line.startswith(("| ", "  | ", "* "))]
        remaining = iter(whole)
        assert all(line in remaining for line in kept)
        assert bool(starting(context, "omitted:")) == (context != evidence.to_context(100_000))


@seeded
@given(hostile | hostile.map(lambda text: f'{text}" @1,1; checked: \\'))
def test_text_in_a_note_or_a_heading_forges_nothing(text):
    def shape(label):
        seen = [words(f"x{label}", 0, 0, "p1", {"red": True}), words("y", 90, 0, "p1")]
        seen.append(control("select", f"x{label}", 200, 0, pane="p1", value=f"x{label}"))
        seen.append(control("button", f"x{label}", 300, 0, pane="p1"))
        context = screen(seen, [pane("p1", "card", title=f"t{label}")]).to_context()
        ours = [CITED.sub("", line) for line in outline(context) if line[0] not in "|?"]
        ours[0] = ours[0].replace(f"title: {quote_field(f't{label}')}", "")
        return [line.replace("the whole line above", "") for line in ours], TAG.findall(context)

    assert shape(text) == shape("")
