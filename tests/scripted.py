"""A model service on a real socket, which says what a test tells it to."""

import base64
import io
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

SEEN = {"summary": "A notice.", "answer": "It failed.", "objects": []}


@dataclass
class Answer:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG = Answer()
"""Say nothing until the client hangs up."""


def says(content=SEEN, finish="stop", **message):
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"message": {"content": text, **message}, "finish_reason": finish}
    return Answer({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20}})


def fails(status, message, headers=None, **fields):
    return Answer({"error": {"message": message, **fields}}, status, headers or {})


@dataclass
class Call:
    path: str
    headers: dict
    body: dict | None

    @property
    def prompt(self):
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else content[-1]["text"]

    @property
    def uploads(self):
        message = self.body["messages"][-1]
        blocks = message["content"][:-1] if isinstance(message["content"], list) else []
        encoded = message.get("images") or [
            one["source"]["data"] if "source" in one else one["image_url"]["url"].split(",")[1]
            for one in blocks
        ]
        return [base64.b64decode(data) for data in encoded]

    @property
    def images(self):
        return [Image.open(io.BytesIO(data)) for data in self.uploads]


class Service(ThreadingHTTPServer):
    """Chat calls take `script` in turn, and its last entry for ever. An entry may be a function."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"
        self.script, self.pages = [says()], {}
        self.calls, self.requests = [], []
        self.called, self.hung_up = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, call):
        self.requests.append(call)
        if call.body and "messages" in call.body:
            self.calls.append(call)
            self.called.set()
            entry = self.script.pop(0) if self.script[1:] else self.script[0]
        else:
            entry = self.pages.get(call.path, Answer("404 page not found", 404))
        entry = entry(call) if callable(entry) else entry
        return entry if isinstance(entry, Answer) else Answer(entry)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.answer(Call(self.path, headers, json.loads(sent) if sent else None))
        if answer is HANG:
            self.rfile.read(1)
            self.server.hung_up.set()
            return
        data = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        for name, value in {"content-length": len(data), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_):
        pass
