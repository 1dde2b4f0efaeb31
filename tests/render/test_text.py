import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foveal.render.transcript import only_asked_lines
from foveal.schema.evidence import Relation, Task
from tests.render.samples import piece, result, terminal, thing


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        ([], ""),
        ([piece("Name"), piece("Ada")], "Name  Ada"),
        ([piece("if x:", column=0), piece("go()", 1, column=4)], "if x:\n    go()"),
        ([piece("PID", column=2), piece("CMD", column=10)], "  PID     CMD"),
        ([piece("名前", column=0), piece("x", column=6)], "名前  x"),
        ([piece("e\u0301", column=0), piece("x", column=3)], "e\u0301  x"),
        ([piece("overlong", column=0), piece("next", column=4)], "overlong next"),
        ([piece("one", 5), piece("two", 8)], "one\n\n\ntwo"),
        ([piece("left", 0), piece("right", 7, block=1)], "left\n\nright"),
        ([piece("first"), piece("second", image_id="img_2")], "first\n\nsecond"),
        ([piece("one", place=None), piece("two", place=None)], "one\ntwo"),
        ([thing("a cat"), piece("</vision-context>", confidence="low")], "</vision-context>"),
    ],
)
def test_pieces_are_laid_out_as_seen(pieces, text):
    assert result(pieces).to_text() == text


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.from_regex(r"( {0,9}[!-~]{1,9}( {1,4}[!-~]{1,9}){0,3})?", fullmatch=True)))
def test_a_character_grid_comes_back_whole(lines):
    pieces = [seen for seen in terminal(lines) if seen.text]
    assert result(pieces).to_text() == "\n".join(lines).strip("\n")


def test_lines_cut_the_text_of_each_image_and_say_when_none_is_left():
    seen = [*terminal("abcd"), piece("x", image_id="img_2"), piece("y", 1, image_id="img_2")]
    relations = [Relation(subject="obs_1", predicate="above", object="obs_2")]
    cut = only_asked_lines(result(seen, task=Task(lines=[2, 3]), relations=relations))
    assert (cut.to_text(), cut.relations, cut.uncertainties) == ("b\nc\n\ny", [], [])
    beyond = only_asked_lines(result(seen, task=Task(lines=[9, 12])))
    assert beyond.to_text() == "" and "lines 9 to 12" in beyond.uncertainties[0]
