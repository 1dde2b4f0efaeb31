"""A web server on loopback that gives images, and misbehaves on request."""

import io
import select
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from PIL import Image


def png(width=64, height=48):
    encoded = io.BytesIO()
    Image.new("RGB", (width, height), "teal").save(encoded, "PNG")
    return encoded.getvalue()


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It never came about."
        time.sleep(0.02)
    return outcome


class Website(ThreadingHTTPServer):
    """`/held` answers only after `release.set()`, which keeps a request in hand at will."""

    request_queue_size = 64

    def __init__(self, address):
        super().__init__((address, 0), _Handler)
        self.port = self.server_address[1]
        self.url = f"http://{address}:{self.port}"
        self.visits, self.hang_ups, self.release = [], [], threading.Event()

    def handle_error(self, *_):
        """Clients hang up on purpose."""


@contextmanager
def website(address="127.0.0.1", tls=None):
    with Website(address) as site:
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.release.set()
            site.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits.append(self)
        parts = urlsplit(self.path)
        query = dict(parse_qsl(parts.query))
        match parts.path:
            case "/redirect":
                self.answer(302, Location=query.get("to", self.path))
            case "/status":
                self.answer(int(query["code"]))
            case "/gzip":
                self.answer(200, b"x", **{"Content-Encoding": "gzip"})
            case "/promise":
                self.answer(200, **{"Content-Length": query["bytes"]})
            case "/endless":
                self.answer(200)
                while True:
                    self.wfile.write(bytes(2**20))
            case "/drip":
                self.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
                while not self.server.release.wait(0.02):
                    self.wfile.write(b"a")
            case "/held" if self.hangs_up_while_held():
                self.server.hang_ups.append(self.path)
            case _:
                self.answer(200, png())

    def hangs_up_while_held(self):
        while not self.server.release.is_set():
            if select.select([self.connection], [], [], 0.02)[0]:
                return True
        return False

    def answer(self, status, body=b"", **headers):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
