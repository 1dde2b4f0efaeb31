"""All but the images passes unchanged."""

import gzip
import json
import socket
import threading
from urllib.parse import urlsplit

import httpx2
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.bridges.program import foveal
from tests.provider import Provider, accept
from tests.proxy.talking import CHAT, MESSAGES, RESPONSES, proxying, user
from tests.serving.running import MOCK

FIELDS = ["messages", "input", "content", "output", "outputs", "source", "prompt", "model", "text"]
KINDS = [
    "text",
    "tool_result",
    "document",
    "file",
    "web_fetch_tool_result",
    "image_generation_call",
]
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.builds(
            dict,
            st.dictionaries(st.sampled_from(FIELDS), inner, max_size=3),
            type=st.sampled_from(KINDS),
        )
    ),
    max_leaves=8,
)
CONVERSATIONS = st.builds(
    lambda value, **layout: json.dumps(
        {"messages": [user(value), value], "input": [user(value), value], "x": value}, **layout
    ).encode(),
    VALUES,
    indent=st.sampled_from([None, 1, "\t"]),
    ensure_ascii=st.booleans(),
)


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from([CHAT, MESSAGES, RESPONSES, "/other"]), CONVERSATIONS | st.binary())
def test_a_request_without_images_arrives_byte_for_byte(proxy, path, sent):
    proxy.provider.handle = accept
    assert proxy.served.http.post(path, content=sent).status_code == 200
    assert proxy.provider.requests[-1].data == sent


def test_unknown_routes_headers_and_errors_pass(proxy):
    error = gzip.compress(b'{"error": "slow down"}')
    headers = [("Set-Cookie", "a=1"), ("Set-Cookie", "b=2"), ("Content-Encoding", "gzip")]
    proxy.provider.handle = lambda line, _: line.answer(429, error, headers=headers)
    own = [("X-One", "1"), ("X-One", "2"), ("Connection", "x-hop"), ("X-Hop", "1")]
    path = "/v1/files/a%2Fb?x=%20&x=2"
    request = httpx2.Request(
        "PUT", proxy.served.url + path, headers=own, content=iter([b"a", b"b"])
    )
    with httpx2.Client(trust_env=False) as client:
        answer = client.send(request, stream=True)
        assert (answer.status_code, b"".join(answer.iter_raw())) == (429, error)
    assert answer.headers.get_list("Set-Cookie") == ["a=1", "b=2"]
    assert len(answer.headers.get_list("Date")) == 1 and "Cache-Control" not in answer.headers
    [received] = proxy.provider.requests
    assert (received.method, received.path, received.data) == ("PUT", "/base" + path, b"ab")
    assert set(map(str.lower, received.headers)) == {"host", "x-one", "transfer-encoding"}
    assert received.headers.get_all("X-One") == ["1", "2"]
    assert received.headers["Host"] == urlsplit(proxy.provider.url).netloc


def test_foveals_own_routes_stay_and_redirects_are_the_clients(proxy):
    proxy.provider.handle = lambda line, _: line.answer(307, b"", headers=[("Location", "/x")])
    assert proxy.served.http.get("/health").json()["status"] == "ok"
    assert proxy.served.http.post("/v1/images/generations").headers["Location"] == "/x"
    assert [one.path for one in proxy.provider.requests] == ["/base/v1/images/generations"]


def test_events_pass_as_they_arrive_and_a_break_is_seen(proxy):
    has_arrived = threading.Event()

    def stream(line, _):
        line.begin_stream()
        line.chunk(b"data: 1\n\n")
        has_arrived.wait(60)
        line.close_connection = True

    proxy.provider.handle = stream
    with proxy.served.http.stream("POST", CHAT, json={}) as answer:
        chunks = answer.iter_raw()
        assert next(chunks) == b"data: 1\n\n"
        has_arrived.set()
        with pytest.raises(httpx2.RemoteProtocolError):
            next(chunks)


@pytest.mark.parametrize("halfway", [False, True])
def test_a_client_that_hangs_up_cancels_the_upstream_call(proxy, halfway):
    asked, closed = threading.Event(), threading.Event()

    def stall(line, _):
        if halfway:
            line.begin_stream()
            line.chunk(b"data: 1\n\n")
        asked.set()
        line.rfile.read(1)
        closed.set()

    proxy.provider.handle = stall
    with socket.create_connection(("127.0.0.1", urlsplit(proxy.served.url).port), 60) as client:
        client.sendall(
            b"POST /v1/messages HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}"
        )
        assert asked.wait(60)
        assert not halfway or client.recv(4096)
    assert closed.wait(60)
    proxy.provider.handle = accept
    assert proxy.relay(CHAT, {}).data == b"{}"


def test_the_token_guards_the_proxy_and_goes_no_further():
    with Provider() as provider, proxying(provider, FOVEAL_TOKEN="ours", **MOCK) as proxy:
        http, key = proxy.served.http, {"Authorization": "Bearer theirs"}
        refused = http.post(CHAT, headers=key)
        assert refused.status_code == 401 and "Foveal-Token" in refused.json()["error"]["message"]
        both = key | {"Foveal-Token": "ours"}
        assert http.post(CHAT, headers=both | {"Origin": "http://a.test"}).status_code == 403
        assert http.post(CHAT, headers=both | {"Host": "a.test"}).status_code == 421
        assert not provider.requests
        assert proxy.relay(CHAT, {}, headers=both).headers["Authorization"] == "Bearer theirs"
        proxy.relay(CHAT, {}, headers={"Authorization": "Bearer ours"})
        assert not any("ours" in str(one.headers) for one in provider.requests)

        provider.handle = lambda line, _: setattr(line, "close_connection", True)
        dropped = http.post(CHAT, headers=both)
        assert dropped.status_code == 502 and provider.url in dropped.json()["error"]["message"]


def test_an_upstream_that_is_no_url_is_refused():
    done = foveal("serve", "--port", "0", "--upstream", "localhost/v1")
    assert done.returncode == 2 and "http://" in done.stderr
