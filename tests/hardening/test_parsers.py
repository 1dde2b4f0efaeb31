"""Whatever arrives, the outcome is an answer or one of our own errors, and can be printed."""

import gzip
import hashlib
import io
import json
import sys
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

import foveal
from foveal.bridges import protocol
from foveal.bridges.mcp.tools import parse_call
from foveal.bridges.proxy import conversations
from foveal.bridges.proxy.formats import finder_for
from foveal.schema.vlm_response import VlmResponse
from foveal.vlm.faults import ModelFault
from foveal.vlm.wire import read_body, read_error
from tests.hardening.mutation import AWKWARD, damaged, mutated, variations
from tests.pdfs import make_pdf, show
from tests.provider import Provider, accept
from tests.proxy.talking import (
    CHAT,
    MESSAGES,
    RESPONSES,
    b64,
    data_url,
    image_block,
    image_url,
    proxying,
    user,
)
from tests.scripted import SEEN, Service, says
from tests.vlm.test_replies import read

THING = {"label": "Save", "box": [10, 20, 300, 400], "line": 1, "text": "Save", "image": 1}
REPLY = {
    "summary": "A chart, see [[L1]].",
    "answer": "It is 150.",
    "objects": [THING],
    "quotes": [{"text": "150", "line": 1}],
    "readings": [{"text": "Total", "line": 2}],
    "missed_text": ["Q1"],
    "names": [{"text": "close", "line": 3}],
    "charts": [{"title": "Sales", "type": "bar", "values": [{"category": "Q1", "value": 150}]}],
    "edges": [{"from": "A", "to": "B", "label": "yes"}],
}


def test_references(png, chance):
    Path("a.png").write_bytes(png)
    reader, digits = foveal.Foveal(), hashlib.sha256(png).hexdigest()
    texts = ["a.png", "file:a.png", data_url(png), f"sha256:{digits}", f"foveal://image/{digits}"]
    objects = [
        {"type": "path", "path": "a.png"},
        {"type": "url", "url": data_url(png)},
        {"type": "base64", "data": b64(png)},
        {"type": "attachment", "id": digits},
        {"type": "resource", "uri": f"foveal://image/{digits}"},
    ]
    assert all(reader.analyze(good, mode="ocr").images for good in texts + objects)
    for _ in range(150):
        text = damaged(chance.choice(texts).encode(), chance).decode(errors="surrogateescape")
        for reference in (text, mutated(chance.choice(objects), chance)):
            try:
                assert reader.analyze([reference], mode="ocr").images
            except foveal.FovealError as error:
                assert len(str(error).encode()) < 2000


def test_protocol_requests(png, chance, monkeypatch, capfd):
    Path("a.png").write_bytes(png)
    options, statuses = {"model": "seer", "max_objects": 3}, set()
    for image in ({"path": "a.png"}, {"b64": b64(png), "ext": "png"}):
        good = {"protocol": 1, "image": image, "question": "Where is Save?", "options": options}
        for sent in variations(good, chance, 100):
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(sent)))
            protocol.main([])
            reply = json.loads(capfd.readouterr().out)
            assert reply.get("error", {}).get("code") != "internal", sent
            statuses.add(reply["status"])
    assert statuses == {"ok", "unavailable", "error"}


def test_tool_arguments(png, chance):
    good = {"images": [data_url(png)], "instruction": "Save", "mode": "locate", "format": "json"}
    good |= {"region": [0, 0, 500, 500], "pages": [1], "max_objects": 3, "budget": 900}
    reader, answered = foveal.Foveal(), 0
    for _ in range(300):
        if isinstance(arguments := mutated(good, chance), dict):
            with suppress(foveal.FovealError):
                call = parse_call("vision_analyze", arguments)
                answered += bool(call.present(reader.run(call.request)).encode())
    assert answered


def test_the_words_of_a_model(chance):
    for text in variations(REPLY, chance, 600):
        with suppress(ModelFault):
            sight = read(text.decode(errors="replace"), chance.choice(["stop", "length"]))
            assert VlmResponse.model_validate_json(sight.model_dump_json()) == sight


def test_a_damaged_request_and_reply_on_their_whole_way(chance):
    page = make_pdf(show("Total 150", 5, 40), entries="/MediaBox [0 0 99 60]")
    answered = 0
    with Service() as service:
        asked = foveal.load_settings(base_url=service.url, model="seer", cache_max_mb=0)
        for _ in range(25):
            service.script = [says(json.dumps(mutated(REPLY, chance))), says(REPLY)]
            words = [one for one in AWKWARD if isinstance(one, str)]
            fields = {name: chance.choice(words) for name in ("instruction", "model")}
            with suppress(foveal.UsageError):
                result = foveal.Foveal(asked).analyze(page, **fields)
                assert result.to_context().encode().count(b"</vision-context>") == 1
                answered += bool(json.dumps(result.to_dict(), allow_nan=False))
    assert answered


def test_the_body_around_a_models_words(chance):
    failure = {"error": {"message": "Slow down", "code": 429, "details": [{"retryDelay": "2s"}]}}
    for sample in (says(SEEN).body, failure):
        for body in variations(sample, chance, 200):
            text = body.decode(errors="replace")
            assert isinstance(read_error(chance.choice([400, 429, 500]), text), ModelFault)
            with suppress(ModelFault):
                assert isinstance(read_body(text).text, str)


def conversation(path, png):
    if path == CHAT:
        file = {"type": "file", "file": {"filename": "a.png", "file_data": data_url(png)}}
        older = {"role": "user", "content": "Look", "images": [image_url(png)]}
        return {"model": "blind", "messages": [user("What?", image_url(png), file), older]}
    if path == MESSAGES:
        result = {"type": "tool_result", "content": [image_block(png)]}
        return {"model": "blind", "messages": [user(result, image_block(png, "document"))]}
    image = {"type": "input_image", "image_url": data_url(png)}
    return {"input": [user(image), {"type": "computer_call_output", "output": image}]}


@pytest.mark.parametrize("path", [CHAT, MESSAGES, RESPONSES])
def test_no_image_is_left_in_a_proxied_body(path, png, chance):
    find, packers = finder_for(path), {"": bytes, "gzip": gzip.compress, "deflate": zlib.compress}
    for text in variations(conversation(path, png), chance, 300):
        encoding = chance.choice(list(packers))
        sent = packers[encoding](text)
        sent = io.BytesIO(damaged(sent, chance) if chance.random() < 0.1 else sent)
        body = conversations.decode(sent, encoding)
        for attachment in list(find(body)):
            attachment.replace("seen")
        assert not list(find(json.loads(conversations.encode(body))))


def test_the_proxy_passes_every_body_on(png, chance):
    with Provider() as provider, proxying(provider, FOVEAL_OCR="none") as proxy:
        provider.handle = accept
        for path in (CHAT, MESSAGES, RESPONSES):
            for sent in variations(conversation(path, png), chance, 40):
                assert proxy.served.http.post(path, content=sent).status_code == 200, sent
        assert len(provider.requests) == 120
