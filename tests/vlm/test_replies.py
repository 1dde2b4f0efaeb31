"""`replies.jsonl` holds composed examples of the ways in which models reply."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foveal.schema.base import Box
from foveal.schema.vlm_response import VlmResponse
from foveal.vlm.faults import ModelFault
from foveal.vlm.profiles import profile_for
from foveal.vlm.response import read_reply
from foveal.vlm.uploads import Tile, Upload
from foveal.vlm.wire import read_body

LINES = Path(__file__).with_name("replies.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
seeded = settings(derandomize=True, deadline=None, database=None)


def read(content, finish="stop", model="qwen3-vl", size=(1280, 720), measured=""):
    message = content if isinstance(content, dict) else {"content": content}
    reply = read_body(json.dumps({"choices": [{"message": message, "finish_reason": finish}]}))
    tile = Tile(0, Box(0, 0, 1000, 1000), Upload("image/png", tuple(size), b""))
    return read_reply(reply, profile_for("openai-compatible", model), [tile], measured)


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_each_reply_gives_its_stated_result(case):
    arguments = case["message"], case["finish_reason"], case["model"], case["image_size"]
    if case["expect"].get("invalid"):
        with pytest.raises(ModelFault):
            read(*arguments)
        return
    response = read(*arguments)
    expected = [(o["label"], pytest.approx(o["box"], abs=1)) for o in case["expect"]["objects"]]
    assert [(thing.label, list(thing.box)) for thing in response.things] == expected
    notes = " ".join(response.notes)
    assert ("cut off" in notes) == (case["finish_reason"] == "length")
    assert ("clamped" in notes) == (case["id"] == "overshoot")
    assert ("dropped" in notes) == (case["id"] == "bad-geometry")


def test_a_reply_cut_off_anywhere_yields_only_what_was_finished():
    things = [{"label": f"a {{{n}}}", "box": [n, 20, 350, 450]} for n in (100, 200)]
    text = json.dumps({"summary": 'Two, "said" so.', "answer": "It is 150.", "objects": things})
    whole = read(text)
    for end in range(len(text)):
        with suppress(ModelFault):
            response = read(text[:end], "length")
            assert response.summary == whole.summary and response.answer in ("", whole.answer)
            assert response.things == whole.things[: len(response.things)]


def test_a_screenshot_may_show_the_words_of_a_failure():
    text = json.dumps({"summary": "A chat that shows [Unsupported Image] and </think>."})
    assert read(text, measured="you: [Unsupported Image]").summary.endswith("</think>.")
    assert read('{"summary": "A street.", "answer": "I cannot see a dog."}').answer


names = st.sampled_from(["objects", "label", "box", "line", "text", "answer", "quotes", "x1"])
leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
data = st.recursive(leaves, lambda one: st.lists(one, max_size=4) | st.dictionaries(names, one))
things = st.fixed_dictionaries({"label": leaves, "box": st.lists(leaves, min_size=4, max_size=4)})


@seeded
@given((data | things).map(json.dumps) | st.text(), st.sampled_from(["stop", "length"]))
def test_any_reply_is_a_sight_that_can_be_stored_or_a_fault(text, finish):
    with suppress(ModelFault):
        response = read(text, finish)
        assert all(0 <= edge <= 1000 for one in response.things for edge in one.box or [])
        assert VlmResponse.model_validate_json(response.model_dump_json()) == response


wire_names = st.sampled_from(["choices", "message", "content", "error", "usage", "code", "text"])


@seeded
@given(st.recursive(leaves, lambda one: st.lists(one) | st.dictionaries(wire_names, one)))
def test_any_body_is_a_completion_or_a_fault(body):
    with suppress(ModelFault):
        assert isinstance(read_body(json.dumps(body)).text, str)
