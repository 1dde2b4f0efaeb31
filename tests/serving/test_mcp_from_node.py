"""The official TypeScript client and the conformance suite, over both transports."""

import json
import os
import subprocess

import pytest

from tests.bridges.program import PROGRAM, ROOT, run
from tests.downloads import conda_program
from tests.serving.running import MOCK

pytestmark = [pytest.mark.heavy, pytest.mark.usefixtures("npm")]

# The other scenarios call tools that only the suite's own server has, or optional features.
ON_ANY_TRANSPORT = ["server-initialize", "ping", "tools-list", "resources-list"]
ON_HTTP = ["server-sse-multiple-streams", "dns-rebinding-protection"]


def check_conformance(url, scenarios):
    node = conda_program("nodejs=24", "node")  # The suite does not start on Node 20.
    suite = ROOT / "node_modules/@modelcontextprotocol/conformance/dist/index.js"
    for scenario in scenarios:
        done = run([node, suite, "server", "--url", url, "--scenario", scenario])
        assert done.returncode == 0, done.stdout + done.stderr
        assert "0 failed, 0 warnings" in done.stdout


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_typescript_client(mock_server, site, transport):
    server = [*PROGRAM, "mcp"] if transport == "stdio" else [f"{mock_server.url}/mcp"]
    done = run(["node", ROOT / "tests/node/mcp-client.js", f"{site.url}/a.png", *server], **MOCK)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert seen["names"] == ["vision_analyze", "vision_translate"]
    assert all("64x48" in seen[call]["content"][0]["text"] for call in ("analyzed", "translated"))
    assert seen["failed"]["isError"]
    assert seen["reports"] >= 1


def test_conformance_over_http(mock_server):
    check_conformance(f"{mock_server.url}/mcp", ON_ANY_TRANSPORT + ON_HTTP)


def test_conformance_over_stdio():
    command = ["node", ROOT / "tests/node/stdio-relay.js", *PROGRAM, "mcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ) as relay:
        try:
            check_conformance(relay.stdout.readline().strip(), ON_ANY_TRANSPORT)
        finally:
            relay.kill()
