"""Each image becomes a context in its place. wire.jsonl holds requests of the real hosts."""

import gzip
import hashlib
import json
import zlib
from pathlib import Path

import pytest

from foveal.bridges.proxy.conversations import zstd
from tests.pdfs import make_pdf, show
from tests.provider import accept
from tests.proxy.talking import (
    CHAT,
    MESSAGES,
    RESPONSES,
    b64,
    data_url,
    image_block,
    image_url,
    user,
)
from tests.website import png, website

PNG, PDF = png(), make_pdf(show("Invoice"))
WIRE = Path(__file__).with_name("wire.jsonl").read_text().replace("<base64 pdf>", b64(PDF))
CAPTURES = [json.loads(line) for line in WIRE.splitlines()]
TEXT_TYPES = {"image": "text", "document": "text", "image_url": "text", "input_image": "input_text"}


class Context:
    """Equal to any context of that file."""

    def __init__(self, data=None, before=""):
        self.digits = hashlib.sha256(data).hexdigest()[:12] if data else ""
        self.before = before

    def __eq__(self, text):
        start = f"{self.before}<vision-context>\nimage: img_1 | sha256:{self.digits}"
        return isinstance(text, str) and text.startswith(start) and "mock text" in text


def with_contexts(value):
    if isinstance(value, list):
        return [with_contexts(one) for one in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") in TEXT_TYPES:
        marks = {name: value[name] for name in value.keys() & {"cache_control"}}
        return {"type": TEXT_TYPES[value["type"]], "text": Context(), **marks}
    return {name: with_contexts(one) for name, one in value.items()}


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda capture: capture["name"])
def test_requests_of_real_hosts(proxy, capture):
    if capture["body"] is None:
        answer = proxy.served.http.get(capture["path"], headers=capture["headers"])
        assert (answer.status_code, proxy.provider.requests) == (426, [])
        return
    proxy.provider.handle = accept
    received = proxy.relay(capture["path"], capture["body"], headers=capture["headers"])
    assert received.path == "/base" + capture["path"]
    assert received.body == with_contexts(capture["body"])
    for name in capture["headers"].keys() - {"connection"}:
        assert received.headers.get_all(name) == [capture["headers"][name]]


def text(data, kind="text", before="", **more):
    return {"type": kind, "text": Context(data, before), **more}


def nested(part):
    return {"type": "document", "source": {"type": "content", "content": [part]}}


def fetched(source):
    result = {"type": "web_fetch_result", "content": {"type": "document", "source": source}}
    return {"type": "web_fetch_tool_result", "content": result}


MARK = {"cache_control": {"type": "ephemeral"}}
BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
PDF_URL = data_url(PDF, "application/pdf")
INPUT_IMAGE = {"type": "input_image", "image_url": data_url(PNG)}


@pytest.mark.parametrize(
    ("path", "part", "expected"),
    [
        (CHAT, image_url(PNG) | BREAKPOINT, text(PNG, **BREAKPOINT)),
        (CHAT, {"type": "image_url", "image_url": b64(PNG)}, text(PNG)),
        (CHAT, {"type": "file", "file_data": b64(PDF)}, text(PDF)),
        (
            CHAT,
            {"type": "file", "file": {"filename": "a.pdf", "file_data": PDF_URL}},
            text(PDF, before="filename: a.pdf\n"),
        ),
        (MESSAGES, image_block(PNG) | MARK, text(PNG, **MARK)),
        (MESSAGES + "/count_tokens", image_block(PDF, "document"), text(PDF)),
        (MESSAGES, nested(image_block(PNG)), nested(text(PNG))),
        (
            MESSAGES,
            {"type": "mcp_tool_result", "content": [image_block(PNG)]},
            {"type": "mcp_tool_result", "content": [text(PNG)]},
        ),
        (
            MESSAGES,
            fetched(image_block(PDF)["source"]),
            fetched({"type": "text", "media_type": "text/plain", "data": Context(PDF)}),
        ),
        (RESPONSES, {"type": "input_file", "file_data": PDF_URL}, text(PDF, "input_text")),
        (RESPONSES + "/compact", INPUT_IMAGE, text(PNG, "input_text")),
    ],
)
def test_every_kind_of_part(proxy, path, part, expected):
    proxy.provider.handle = accept
    field = "input" if path.startswith(RESPONSES) else "messages"
    assert proxy.relay(path, {field: [user("a", part)]}).body == {field: [user("a", expected)]}


def test_images_outside_parts(proxy):
    screenshot = {"type": "computer_screenshot", "image_url": data_url(PNG)}
    items = [
        {"role": "assistant", "content": [INPUT_IMAGE]},
        {"type": "computer_call_output", "output": screenshot},
        {"type": "image_generation_call", "result": b64(PNG)},
        {"type": "code_interpreter_call", "outputs": [{"type": "image", "url": data_url(PNG)}]},
    ]
    sent = {"input": items, "prompt": {"variables": {"shot": INPUT_IMAGE, "name": "a"}}}
    assert proxy.relay(RESPONSES, sent).body == {
        "input": [
            {"role": "assistant", "content": [text(PNG, "output_text")]},
            {"type": "message", "role": "user", "content": Context(PNG)},
            {"type": "message", "role": "assistant", "content": Context(PNG)},
            {"type": "code_interpreter_call", "outputs": [{"type": "logs", "logs": Context(PNG)}]},
        ],
        "prompt": {"variables": {"shot": text(PNG, "input_text"), "name": "a"}},
    }
    drawn = {"role": "assistant", "content": "Here.", "images": [image_url(PNG)]}
    assert proxy.relay(CHAT, {"messages": [drawn]}).body["messages"] == [
        {"role": "assistant", "content": Context(PNG, "Here.\n")}
    ]


def test_an_image_in_a_tool_result_before_a_closing_system_message(proxy):
    result = {"type": "tool_result", "tool_use_id": "c1", "content": [image_block(PNG)]}
    closing = {"role": "system", "content": "Go on."}
    received = proxy.relay(MESSAGES, {"messages": [user(result), closing]})
    assert received.body["messages"] == [user(result | {"content": [text(PNG)]}), closing]
    assert b64(PNG).encode() not in received.data


@pytest.mark.parametrize(
    ("model", "part"),
    [
        ("Sighted-2", image_block(PNG)),
        ("blind", {"type": "tool_use", "input": {"content": [image_block(PNG)]}}),
        ("blind", {"type": "document", "source": {"type": "text", "data": "Plain."}}),
        ("blind", {"type": "file", "file": {"file_data": data_url(b"a,b", "text/csv")}}),
    ],
)
def test_what_is_left_alone(proxy, model, part):
    proxy.provider.handle = accept
    body = {"model": model, "messages": [user(part)]}
    assert proxy.relay(MESSAGES, body).data == json.dumps(body).encode()


def test_the_text_around_an_image_keeps_every_character(proxy):
    words = "日本語 😀 \u2028 \\ud83d, half an emoji: \ud83d"
    body = proxy.relay(CHAT, {"messages": [user(words, image_url(PNG))], "seed": 2**70}).body
    assert body == {"messages": [user(words, text(PNG))], "seed": 2**70}


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [("gzip", gzip.compress), ("zstd", zstd.compress), ("deflate", zlib.compress)],
)
def test_compressed_requests(proxy, encoding, compress):
    def relayed(part):
        sent = compress(json.dumps({"messages": [user(part)]}).encode())
        proxy.served.http.post(CHAT, content=sent, headers={"Content-Encoding": encoding})
        return sent, proxy.provider.requests[-1]

    sent, received = relayed("No image.")
    assert (received.data, received.headers["Content-Encoding"]) == (sent, encoding)
    _, received = relayed(image_url(PNG))
    assert received.body == {"messages": [user(text(PNG))]}
    assert "Content-Encoding" not in received.headers


def test_a_url_is_fetched_once_for_each_message_and_without_the_key(proxy):
    with website() as site:
        first, second = (user(words, image_url(f"{site.url}/a.png")) for words in ("Now?", "And?"))
        key = {"Authorization": "Bearer upstream-key"}
        assert proxy.texts(first, headers=key) == [Context(PNG)]
        assert proxy.texts(first, second, headers=key) == [Context(PNG)] * 2
    assert [visit.headers["Authorization"] for visit in site.visits] == [None, None]


def test_images_that_cannot_be_read_become_notes(proxy):
    (own_file := proxy.served.root / "private.png").write_bytes(PNG)
    with website() as site:
        causes = [
            (image_url(b"not an image"), "invalid_image"),
            (image_url(PNG[:60]), "invalid_image"),
            (image_url(b""), "invalid_image"),
            (image_url("data:image/png;base64,???"), "base64"),
            (image_url(f"{site.url}/status?code=404"), "404"),
            (image_url(own_file.as_uri()), "does not hold it"),
            (image_url(str(own_file)), "base64"),
            ({"type": "image", "source": {"type": "file", "file_id": "f"}}, "does not hold it"),
            ({"type": "document", "source": {"type": "file", "file_id": "f"}}, "does not hold it"),
        ]
        messages = [*(user(part) for part, _ in causes), user(image_url(PNG))]
        *notes, last = proxy.texts(*messages)
        assert proxy.texts(*messages) == [*notes, last]
    assert last == Context(PNG)
    for note, (_, cause) in zip(notes, causes, strict=True):
        assert "could not be read" in note and cause in note and len(note) < 700
