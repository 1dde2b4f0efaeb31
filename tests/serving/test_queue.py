"""A request for the site's `/held` image stays in hand until the test lets it go."""

import asyncio
import json
import signal
import socket
import sys

import pytest
from mcp import Client

from tests.serving.running import ANALYZE, MOCK, serving
from tests.website import eventually, png


def post_by_hand(served, body, length=None):
    """The open connection."""
    connection = socket.create_connection(("127.0.0.1", served.http.base_url.port))
    head = f"POST {ANALYZE} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length or len(body)}"
    connection.sendall(head.encode() + b"\r\n\r\n" + body)
    return connection


def test_overload_is_told_to_retry_while_health_answers(site, meanwhile):
    with serving("--workers", "1", "--queue", "1", **MOCK) as served:
        held = [meanwhile(served.analyze, f"{site.url}/held?{number}") for number in range(2)]
        eventually(lambda: site.visits and served.metric("foveal_jobs_waiting") == 1)
        refused = served.upload(png())
        assert (refused.status_code, refused.json()["error"]["code"]) == (429, "busy")
        assert int(refused.headers["Retry-After"]) == refused.json()["error"]["retryAfter"] >= 1
        assert served.http.get("/health").status_code == 200
        site.release.set()
        assert [call.result().status_code for call in held] == [200, 200]
        assert served.upload(png()).status_code == 200


def test_large_bodies_are_bounded_together(mock_server):
    most = b" " * 90 * 2**20
    with (
        post_by_hand(mock_server, most, len(most) + 1),
        post_by_hand(mock_server, most, len(most) + 1),
        post_by_hand(mock_server, b"", len(most)) as third,
    ):
        assert b" 429 " in third.recv(100)
        assert mock_server.analyze("shot.png").status_code == 200


def test_identical_requests_are_computed_once_even_if_the_first_leaves(
    mock_server, site, meanwhile
):
    url, shared = f"{site.url}/held", mock_server.metric("foveal_shared_requests_total")
    with post_by_hand(mock_server, json.dumps({"images": [url]}).encode()):
        eventually(lambda: site.visits)
        calls = [meanwhile(mock_server.analyze, url) for _ in range(8)]
        eventually(lambda: mock_server.metric("foveal_shared_requests_total") == shared + 8)
        cancelled = mock_server.metric("foveal_requests_total", outcome="cancelled")
    eventually(lambda: mock_server.metric("foveal_requests_total", outcome="cancelled") > cancelled)
    site.release.set()
    assert [call.result().status_code for call in calls] == [200] * 8
    assert (len(site.visits), site.hang_ups) == (1, [])


def test_a_file_that_changed_meanwhile_is_read_anew(mock_server, site, meanwhile):
    calls = []
    for width in (20, 300):
        (mock_server.root / "retaken.png").write_bytes(png(width))
        calls.append(meanwhile(mock_server.analyze, "retaken.png", f"{site.url}/held"))
        eventually(lambda: len(site.visits) == len(calls))
    site.release.set()
    assert [call.result().json()["images"][0]["width"] for call in calls] == [20, 300]


def test_hanging_up_stops_the_work(mock_server, site):
    with post_by_hand(mock_server, json.dumps({"images": [f"{site.url}/held"]}).encode()):
        eventually(lambda: site.visits)
    assert eventually(lambda: site.hang_ups, seconds=20)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_shutdown_finishes_the_work_in_hand(site, meanwhile):
    async def call_tool(url):
        async with Client(url, mode="legacy", validate_tool_results=False) as client:
            return await client.call_tool("vision_analyze", {"images": [f"{site.url}/held?mcp"]})

    with serving("--workers", "1", **MOCK) as served:
        running = meanwhile(served.analyze, f"{site.url}/held")
        eventually(lambda: site.visits)
        waiting = meanwhile(asyncio.run, call_tool(f"{served.url}/mcp"))
        eventually(lambda: served.metric("foveal_jobs_waiting"))
        served.process.send_signal(signal.SIGTERM)
        eventually(lambda: served.http.get("/ready").status_code == 503)
        late = served.upload(png())
        assert (late.status_code, late.headers["Retry-After"]) == (503, "1")
        site.release.set()
        assert running.result().status_code == 200
        assert "64x48" in waiting.result().content[0].text
        assert served.process.wait(60) == 0
