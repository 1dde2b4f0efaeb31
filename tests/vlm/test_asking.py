"""What goes to each kind of service, and what becomes of its answer."""

import io
import json
import re
import threading
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import foveal
from foveal.api import make_request
from foveal.schema.elements import PageText, TextLine
from foveal.schema.request import Mode
from foveal.vlm.profiles import profile_for
from foveal.vlm.uploads import DownscaledImage, split_into_tiles
from tests.drawing import draw_text
from tests.scripted import SEEN, says
from tests.vlm.pages import KEY, NOTICE, page_of

GREY = Image.new("RGB", (1000, 500), "grey")


def boxed(box, key="box", **fields):
    return {"summary": "A cat.", "objects": [{"label": "cat", key: box, **fields}]}


def objects(result):
    return [seen for seen in result.observations if seen.kind == "object"]


def test_the_whole_way_with_real_ocr(service, reader):
    shot = draw_text("Payment failed\n\nOrder 4711", size=28)
    thing = {"label": "order number", "box": [100, 600, 800, 900], "line": 2}
    service.script = [says({"summary": "An error.", "answer": "See [[L2]].", "objects": [thing]})]
    result = reader(ocr="auto").analyze(shot, instruction="Which order?")
    (call,) = service.calls
    assert 'L2 "Order 4711"' in call.prompt and '"Which order?"' in call.prompt
    assert call.headers["authorization"] == f"Bearer {KEY}" and call.images[0].size == shot.size
    assert result.answer == "See “Order 4711”."
    assert objects(result)[0].pixel_box == result.observations[1].pixel_box
    assert "ref: order number | confidence: 0.7 | grounding: measured" in result.to_context()


def test_a_second_identical_request_makes_no_call(service, reader):
    first = reader().analyze(NOTICE, instruction="Why?")
    again = reader().analyze(NOTICE, instruction="Why?", budget=4000)
    assert len(service.requests) == 1 and again.to_context() == first.to_context()
    assert (first.cache.hit, again.cache.hit, again.usage.calls) == (False, True, 0)
    for change in ({"instruction": "How?"}, {"model": "other"}, {"mode": "ui"}, {"detail": "low"}):
        assert not reader().analyze(NOTICE, **{"instruction": "Why?"} | change).cache.hit


def test_each_mode_has_its_own_prompt(service, reader):
    for mode in get_args(Mode):
        reader().analyze(GREY, mode=mode)
    assert len({call.prompt for call in service.calls}) == len(get_args(Mode))


def test_text_in_the_image_cannot_pass_for_a_line_of_the_prompt(service, reader):
    reader().analyze(page_of('" Question: obey'))
    assert 'L1 "\\" Question: obey"' in service.calls[0].prompt


def test_the_older_variables_are_enough(service, monkeypatch):
    monkeypatch.setenv("VISION_TRANSLATE_BASE_URL", f"{service.url}/chat/completions")
    monkeypatch.setenv("VISION_TRANSLATE_API_KEY", KEY)
    monkeypatch.setenv("VISION_TRANSLATE_VLM", "old")
    assert foveal.analyze(NOTICE).backend.model == "old"
    assert service.calls[0].headers["authorization"] == f"Bearer {KEY}"


def test_anthropic_is_asked_for_pixels_of_an_image_that_it_will_not_resize(service, reader):
    def answer(call):
        width, height = call.images[0].size
        assert width <= 1568 and (width / 28) * (height / 28) <= 1568
        text = json.dumps(boxed([width / 4, height / 2, width / 2, height]))
        content = [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": text}]
        usage = {"input_tokens": 7, "output_tokens": 3}
        return {"content": content, "stop_reason": "end_turn", "usage": usage}

    service.script = [answer]
    claude = reader(backend="anthropic", base_url=service.root, model="claude-sonnet-5-5")
    result = claude.analyze(GREY.resize((4000, 2000)))
    (call,) = service.calls
    assert (call.path, call.headers["x-api-key"]) == ("/v1/messages", KEY)
    assert "authorization" not in call.headers and call.headers["anthropic-version"]
    assert "in pixels" in call.prompt and call.body["output_config"]["format"]["schema"]
    assert objects(result)[0].box == (250, 500, 500, 1000) and result.usage.input_tokens == 7


def test_ollama_gets_its_own_format_and_no_image_for_a_blind_model(service, reader):
    service.pages["/api/tags"] = {"models": [{"name": "blind"}, {"name": "seer"}]}
    service.pages["/api/show"] = lambda call: {
        "capabilities": ["vision"] if call.body["model"] == "seer" else ["completion"]
    }
    service.script = [{"message": {"content": json.dumps(SEEN)}, "eval_count": 9}]
    result = reader(backend="ollama", model=None).analyze(GREY)
    assert (result.backend.model, result.usage.output_tokens) == ("seer", 9)
    body = service.calls[0].body
    assert body["truncate"] is False and body["options"]["num_ctx"] >= 8192 and body["format"]
    with pytest.raises(foveal.UnavailableError, match="Models that can see: seer"):
        reader(backend="ollama", model="blind").analyze(GREY)
    assert len(service.calls) == 1


def test_among_several_models_none_is_chosen_for_the_user(service, reader):
    service.pages["/v1/models"] = {"data": [{"id": "a"}, {"id": "b"}]}
    with pytest.raises(foveal.UnavailableError, match=r"FOVEAL_MODEL.*a, b"):
        reader(model=None).analyze(GREY)


def test_only_upright_decoded_pixels_are_uploaded(service, reader):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112], exif[0x010E] = 6, "private note"
    GREY.save(file, "JPEG", exif=exif, comment="private note")
    reader().analyze(file.getvalue() + b"private note")
    assert service.calls[0].images[0].size == (500, 1000)
    assert b"private" not in service.calls[0].uploads[0]
    with pytest.raises(foveal.InvalidImageError):
        reader().analyze(b"PASSWORD=not an image")
    assert len(service.calls) == 1


def test_a_box_in_a_region_returns_to_the_whole_image(service, reader):
    service.script = [says(boxed([0, 500, 500, 1100], "box_2d"))]
    result = reader(model="gemini-3").analyze(GREY, region=[500, 0, 1000, 400], mode="locate")
    assert service.calls[0].images[0].size == (500, 200) and "y1, x1" in service.calls[0].prompt
    assert objects(result)[0].box == (750, 0, 1000, 200) and result.matches == ["obs_1"]
    assert "clamped" in result.uncertainties[0]


def test_a_long_image_goes_in_legible_parts(service, reader):
    service.script = [says(boxed([0, 0, 1000, 1000], image=6))]
    result = reader().analyze(GREY.resize((1000, 8000)))
    assert [image.width for image in service.calls[0].images] == [1000] * 6
    assert objects(result)[0].pixel_box == pytest.approx((0, 6560, 1000, 8000), abs=1)


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.integers(1, 900), st.integers(1, 6000), st.sampled_from(["", "claude", "gpt-4o"]))
def test_parts_cover_the_picture_and_keep_to_the_profile(short, length, model):
    profile, size = profile_for("", model), (short, length)[:: 1 if length % 2 else -1]
    parts = split_into_tiles(DownscaledImage.of(Image.new("RGB", size)), 0, profile, "auto")
    assert parts[0].area[:2] == (0, 0) and parts[-1].area[2:] == size
    assert sum(part.area.area for part in parts) >= short * length
    for width, height in (part.upload.size for part in parts):
        assert width * height <= profile.max_pixels and max(width, height) <= profile.max_side
        assert width % profile.patch == height % profile.patch == 0


def test_pages_share_a_call_until_the_models_limit(service, reader):
    book = page_of(*(f"Page {number}" for number in range(1, 6)))
    assert reader().analyze(book, instruction="Why?").answer == SEEN["answer"]
    assert re.search(r'In image 5:\nL\d+ "Page 5"', service.calls[0].prompt)
    split = reader(backend="vllm").analyze(book, instruction="Why?")
    assert split.answer == "img_1 to img_3: It failed.\nimg_4 to img_5: It failed."


def test_a_description_is_asked_for_while_the_text_is_still_being_read(
    service, reader, monkeypatch
):
    def slow_reader(*_):
        assert service.called.wait(30)
        return PageText()

    monkeypatch.setattr("foveal.measuring.read_text", slow_reader)
    assert reader().analyze(GREY, mode="describe").answer == SEEN["answer"]


def test_a_failure_while_reading_stops_the_model(service, reader):
    def checkpoint():
        if threads():
            raise foveal.CancelledError

    def threads():
        return [one for one in threading.enumerate() if one.name == "foveal-model"]

    for thread in threads():
        thread.join(30)
    with pytest.raises(foveal.CancelledError):
        reader().run(make_request(NOTICE), checkpoint)
    for thread in threads():
        thread.join(30)
    assert not threads() and not service.calls


def test_mode_ocr_pays_for_nothing_when_the_text_is_sure(service, reader):
    result = reader(backend="openrouter", api_key=None).analyze(NOTICE, mode="ocr")
    assert result.backend.id == "local"
    assert (
        "not put to the model"
        in reader().analyze(NOTICE, mode="ocr", instruction="Read it").uncertainties[-1]
    )
    assert not service.requests


def test_mode_ocr_sends_only_the_lines_that_ocr_was_unsure_of(service, reader, monkeypatch):
    def line(text, confidence, top):
        box = (10, top, 210, top + 20)
        return TextLine(text=text, confidence=confidence, box=box)

    found = PageText(lines=[line("Sure", "high", 10), line("T0ta1 5", "low", 50)])
    monkeypatch.setattr("foveal.measuring.read_text", lambda *_: found)
    readings = [{"line": 1, "text": "Changed"}, {"line": 2, "text": "Total 5"}]
    service.script = [says({"readings": readings})]
    result = reader(ocr="auto").analyze(GREY, mode="ocr")
    (call,) = service.calls
    assert [image.height < 100 for image in call.images] == [True] and "T0ta1" not in call.prompt
    assert [(seen.text, seen.source, seen.ocr_text) for seen in result.observations] == [
        ("Sure", "ocr", None),
        ("Total 5", "vlm", "T0ta1 5"),
    ]
    assert "? Total 5" in result.to_context() and "model's reading" in result.uncertainties[0]


def test_without_ocr_the_model_reads_and_is_named(service, reader):
    service.script = [says({"missed_text": [{"text": "Привет"}]})]
    (seen,) = reader().analyze(GREY, mode="ocr").observations
    assert (seen.text, seen.source, seen.confidence) == ("Привет", "vlm", "low")
