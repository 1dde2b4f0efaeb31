"""When time runs out, what was read still arrives, and the next try goes on from there."""

import itertools
import json

import pytest

import foveal
from foveal.api import make_request
from foveal.bridges import protocol
from foveal.bridges.mcp.tools import Call
from foveal.bridges.serving import deadlines, replies
from foveal.deadline import Deadline
from foveal.ocr import line_model
from tests.drawing import draw_text
from tests.pdfs import make_pdf, show

LINES = [f"Order {number} was paid" for number in range(100, 140)]


@pytest.fixture
def work(monkeypatch):
    """Time is counted in lines read: it runs out once `work.left` is used up."""
    read = line_model._run

    class Work:
        left = 0

    def counted(*arguments):
        Work.left -= 1
        return read(*arguments)

    monkeypatch.setattr(line_model, "_run", counted)
    monkeypatch.setattr(Deadline, "has_passed", property(lambda _: Work.left <= 0))
    return Work


def cut_short(work, image):
    work.left = 15
    with pytest.raises(foveal.DeadlineError) as caught:
        foveal.analyze(image)
    return caught.value


def test_each_try_keeps_its_lines_until_the_page_is_whole(work):
    image, counts = draw_text("\n".join(LINES)), []
    for _ in LINES:
        work.left = 15
        try:
            result = foveal.analyze(image, mode="ocr")
            break
        except foveal.DeadlineError as error:
            lines = error.partial.to_text().splitlines()
            assert lines == LINES[: len(lines)]
            counts.append(len(lines))
    assert len(counts) >= 2 and 0 < counts[0] < counts[1]
    assert result.to_text().splitlines() == LINES and not result.partial


def test_every_bridge_gives_the_part_and_says_where_the_rest_is(work):
    error = cut_short(work, draw_text("\n".join(LINES)))
    assert error.partial.to_dict()["partial"] and error.partial.unavailable is None
    where = next(doubt for doubt in error.partial.uncertainties if "still unread" in doubt)
    _, top, _, bottom = json.loads(where[where.index("[") : -1])
    assert error.partial.observations[-1].box[1] < top < bottom and bottom > 950
    assert foveal.Foveal().picture(error.partial.images[0])
    for context in (
        replies.failure(error)["partial"]["context"],
        protocol._failure(error)["context"],
        Call(make_request("unused")).present(error),
    ):
        assert "partial: time ran out" in context and LINES[0] in context and where in context


def test_pages_that_were_not_begun_are_named():
    pdf = make_pdf(*(show(f"Page {number}") for number in range(1, 5)))
    reader = foveal.Foveal(foveal.load_settings(ocr="none"))
    for allowed in range(100):
        counts = itertools.count()

        def checkpoint(counts=counts, allowed=allowed):
            if next(counts) >= allowed:
                raise foveal.DeadlineError("Time is up.")

        with pytest.raises(foveal.DeadlineError) as caught:
            reader.run(make_request(pdf, mode="ocr"), checkpoint)
        if (partial := caught.value.partial) and len(partial.images) == 2:
            break
    assert partial.to_text() == "Page 1\n\nPage 2"
    assert "before pages 3, 4 of file 1" in partial.to_context()


def test_deadlines_fall_inside_the_hosts():
    usual, patient = foveal.load_settings(), foveal.load_settings(timeout=900)
    assert deadlines.for_tool_call(usual).seconds == 270
    assert deadlines.for_tool_call(patient).seconds == 900
    assert deadlines.for_tool_call(patient, 120).seconds == 90
    waits = [deadlines.for_paste(usual, 120, waited).model_seconds for waited in (0, 20, 35, 60)]
    assert waits == [20, 20, 5, 0]
