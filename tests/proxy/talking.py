"""Conversations, and a real proxy to send them through."""

import base64
import json
from contextlib import contextmanager
from dataclasses import dataclass

from tests.provider import Provider
from tests.serving.running import Served, serving

CHAT, MESSAGES, RESPONSES = "/v1/chat/completions", "/v1/messages", "/v1/responses"


def b64(data):
    return base64.b64encode(data).decode()


def data_url(data, kind="image/png"):
    return f"data:{kind};base64,{b64(data)}"


def image_url(image):
    url = data_url(image) if isinstance(image, bytes) else image
    return {"type": "image_url", "image_url": {"url": url}}


def image_block(data, kind="image"):
    return {"type": kind, "source": {"type": "base64", "data": b64(data)}}


def user(*parts):
    content = [{"type": "text", "text": one} if isinstance(one, str) else one for one in parts]
    return {"role": "user", "content": content}


@dataclass
class Proxy:
    served: Served
    provider: Provider

    def relay(self, path, body, **options):
        """What the provider receives."""
        answer = self.served.http.post(path, content=json.dumps(body), **options)
        assert answer.status_code == 200, answer.text
        return self.provider.requests[-1]

    def texts(self, *messages, **options):
        """The last part of each message, as the provider receives it."""
        body = self.relay(CHAT, {"model": "blind", "messages": messages}, **options).body
        return [message["content"][-1]["text"] for message in body["messages"]]


@contextmanager
def proxying(provider, base="", **variables):
    with serving("--upstream", provider.url + base, **variables) as served:
        yield Proxy(served, provider)
