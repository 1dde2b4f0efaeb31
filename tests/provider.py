"""A provider of text-only models, on a real socket: it speaks three formats and rejects images."""

import json
import re
import threading
from dataclasses import dataclass
from email.message import Message
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = "The provider has answered."
REJECTED = "This model does not support image input."
_PIXELS = re.compile(rb'"type":\s*"(image|image_url|input_image|document)"|;base64,')


@dataclass
class Received:
    method: str
    path: str
    headers: Message
    data: bytes

    @cached_property
    def body(self):
        return json.loads(self.data)


class Provider(ThreadingHTTPServer):
    """`handle` may be replaced. `tool_call` may return the name and arguments of one to make."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def reset(self):
        self.requests, self.handle, self.tool_call = [], converse, lambda _: None

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up on purpose."""


def accept(line, _):
    line.answer(200, b"{}")


def converse(line, request):
    formats = {"completions": _chat, "messages": _messages, "responses": _responses}
    events = formats.get(request.path.partition("?")[0].rpartition("/")[2])
    if _PIXELS.search(request.data):
        error = {"type": "invalid_request_error", "message": REJECTED}
        line.answer(400, json.dumps({"type": "error", "error": error}).encode())
    elif events and request.method == "POST":
        stream = "".join(
            (f"event: {event['type']}\n" if "type" in event else "")
            + f"data: {json.dumps(event)}\n\n"
            for event in events(line.server.tool_call(request))
        )
        line.answer(200, stream.encode(), "text/event-stream")
    else:
        line.answer(404, b"{}")


def _chat(call):
    delta = {"role": "assistant", "content": DONE}
    if call:
        function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
        delta = {"tool_calls": [{"index": 0, "id": "c1", "type": "function", "function": function}]}
    yield {"id": "1", "choices": [{"index": 0, "delta": delta}]}
    finish = "tool_calls" if call else "stop"
    yield {"id": "1", "choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}


def _messages(call):
    usage = {"input_tokens": 1, "output_tokens": 1}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": DONE}
    if call:
        block = {"type": "tool_use", "id": "c1", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["arguments"])}
    message = {"id": f"m{bool(call)}", "type": "message", "role": "assistant", "content": []}
    yield {"type": "message_start", "message": {**message, "model": "text-model", "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def _responses(call):
    content = [{"type": "output_text", "text": DONE, "annotations": []}]
    item = {"type": "message", "id": "m1", "role": "assistant", "content": content}
    if call:
        arguments = json.dumps(call["arguments"])
        item = {
            "type": "function_call",
            "id": "f1",
            "call_id": "c1",
            **call,
            "arguments": arguments,
        }
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield {"type": "response.created", "response": {"id": "r1"}}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": {"id": "r1", "usage": usage}}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        while "Transfer-Encoding" in self.headers:
            size = int(self.rfile.readline(), 16)
            data += self.rfile.read(size + 2)[:-2]
            if not size:
                break
        request = Received(self.command, self.path, self.headers, data)
        self.server.requests.append(request)
        self.server.handle(self, request)

    do_GET = do_HEAD = do_PUT = do_DELETE = do_POST

    def answer(self, status, body, kind="application/json", headers=()):
        self.send_response(status)
        for name, value in [("Content-Type", kind), ("Content-Length", len(body)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def begin_stream(self):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *_):
        pass
