"""The official Python client, over both transports and both generations of the protocol."""

import asyncio
import base64
import hashlib
import json
import os
import re
import subprocess
import sys

import jsonschema
import pytest
from mcp import Client, MCPError, StdioServerParameters

import foveal
from foveal.bridges.mcp.tools import list_tools
from tests.bridges.program import PROGRAM, write_pdf
from tests.drawing import draw_text
from tests.serving.running import MOCK, environment, serving
from tests.website import eventually, png

HANDSHAKE = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


def on_stdio(home, **variables):
    command, *arguments = [*PROGRAM, "mcp"]
    return StdioServerParameters(
        command=command, args=arguments, env=environment(home, **variables)
    )


def calls(server, *arguments, tool="vision_analyze", mode="auto"):
    async def run():
        async with Client(server, mode=mode) as client:
            return [await client.call_tool(tool, one) for one in arguments]

    return asyncio.run(run())


@pytest.fixture(params=["stdio-auto", "stdio-legacy", "http-auto", "http-legacy"])
def client(request, home, mock_server):
    transport, mode = request.param.split("-")
    server = on_stdio(home, **MOCK) if transport == "stdio" else f"{mock_server.url}/mcp"
    return Client(server, mode=mode)


def test_tools_and_resources(client, mock_server):
    path, uri = str(mock_server.root / "shot.png"), hashlib.sha256(png()).hexdigest()
    uri = f"foveal://image/{uri}"

    async def run():
        async with client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["vision_analyze", "vision_translate"]
            assert all(tool.annotations.read_only_hint for tool in tools)

            first = await client.call_tool("vision_analyze", {"images": [path], "region": None})
            assert first.content[0].text.startswith("<vision-context>\n")
            assert (first.is_error, first.structured_content) == (False, None)
            boxed = await client.call_tool("vision_analyze", {"images": [path], "max_objects": 99})
            for name in ("image", "image_path"):
                short = await client.call_tool("vision_translate", {name: uri, "max_objects": 99})
                assert short.content == boxed.content
            resource = (await client.read_resource(uri)).contents[0]
            assert base64.b64decode(resource.blob).startswith(b"\x89PNG")

            missing = await client.call_tool("vision_analyze", {"images": [path + ".gone"]})
            assert missing.is_error
            assert missing.content[0].text.startswith("image_not_found: There is no file")
            with pytest.raises(MCPError, match="no such tool"):
                await client.call_tool("vision_guess", {})
            with pytest.raises(MCPError, match="no image"):
                await client.read_resource("foveal://image/00000000")

    asyncio.run(run())


def test_long_work_reports_progress_and_cancelling_stops_it(client, site, mock_server):
    reports = []

    async def note(progress, total, message):
        reports.append(progress)

    async def run():
        async with client:
            arguments = {"images": [f"{site.url}/held"]}
            call = asyncio.create_task(client.call_tool("vision_analyze", arguments, None, note))
            await asyncio.to_thread(eventually, lambda: site.visits and len(reports) > 1)
            call.cancel()
            await asyncio.to_thread(eventually, lambda: site.hang_ups, 20)
            return await client.call_tool("vision_analyze", {"images": [f"{site.url}/a.png"]})

    assert not asyncio.run(run()).is_error
    assert reports == sorted(set(reports))


def test_a_model_can_look_closer_with_what_the_result_gave_it(home, tmp_path):
    draw_text("Deploy failed\n\n\nServer 42 is down").save(tmp_path / "shot.png")
    (whole,) = calls(on_stdio(home), {"images": [str(tmp_path / "shot.png")]})
    reference = re.search(r"sha256:\w+", whole.content[0].text)[0]
    (closer,) = calls(on_stdio(home), {"images": [reference], "region": [0, 500, 1000, 1000]})
    assert "Deploy failed" in whole.content[0].text
    assert "Server 42 is down" in closer.content[0].text
    assert "Deploy" not in closer.content[0].text


def test_results_fit_the_strictest_host(home, tmp_path):
    page = "\n".join(
        f"Line {number} of a long report, with words to fill it" for number in range(90)
    )
    images = [str(write_pdf(tmp_path / "long.pdf", *[page] * 3))]
    server = on_stdio(home, FOVEAL_OCR="none")
    forms = [{"images": images, "budget": 10**6, "format": f} for f in ("context", "text", "json")]
    for result in calls(server, *forms):
        text = result.content[0].text
        assert 9000 < len(text) < 12_000
        assert "\nomitted: " in text
        assert text.endswith("</vision-context>")


def test_bad_arguments_are_errors_that_a_model_can_mend(mock_server):
    url = f"{mock_server.url}/mcp"
    sent = [{}, {"images": "shot.png", "mode": "x"}, {"images": "shot.png", "format": "x"}]
    results = [*calls(url, *sent), *calls(url, {}, {"question": 1}, tool="vision_translate")]
    remedies = ['needs "images"', "'describe'", "context, text", "Give image", "Invalid question"]
    for result, remedy in zip(results, remedies, strict=True):
        assert result.is_error
        assert remedy in result.content[0].text


def test_mcp_http_takes_a_photo_of_many_megabytes():
    data = base64.b64encode(png() + bytes(8 * 2**20)).decode()
    with serving(command=("mcp", "--http"), **MOCK) as served:
        arguments = {"images": [f"data:;base64,{data}"], "format": "json"}
        (result,) = calls(f"{served.url}/mcp", arguments)
    assert json.loads(result.content[0].text)["images"][0]["width"] == 64


def test_r11_input_schemas_are_plain():
    def nodes(schema):
        yield schema
        for child in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
            yield from nodes(child)

    analyze, translate = (tool.input_schema for tool in list_tools())
    for schema in (analyze, translate):
        jsonschema.Draft202012Validator.check_schema(schema)
        for node in nodes(schema):
            assert isinstance(node["type"], str)
            assert not node.keys() & {"$ref", "$defs", "anyOf", "oneOf", "allOf", "prefixItems"}
    assert analyze["properties"]["region"]["items"] == {"type": "number"}
    assert list(analyze["properties"]) == [*foveal.Request.model_fields, "format"]


# The real program, with a report of what is loaded when it first turns to standard input, and
# with a library that prints while it works.
WATCHED = """
import os, sys, mcp.server.stdio as stdio
from foveal.bridges.cli import main
from foveal.images.raster import Raster

def watched(original=stdio.stdio_server):
    print("loaded:", *sorted({"numpy", "onnxruntime"} & sys.modules.keys()), file=sys.stderr)
    return original()

def noisy(*arguments, original=Raster.view):
    print("noise from Python")
    os.write(1, b"noise from C\\n")
    return original(*arguments)

stdio.stdio_server, Raster.view = watched, noisy
main()
"""


def test_r10_numpy_loads_before_input_is_read_and_only_protocol_is_written(tmp_path):
    draw_text("Deploy failed").save(tmp_path / "shot.png")
    call = {"name": "vision_translate", "arguments": {"image": str(tmp_path / "shot.png")}}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-c", WATCHED, "mcp"]
    with subprocess.Popen(command, env=os.environ, text=True, **pipes) as program:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=program.stdin, flush=True)
            return json.loads(program.stdout.readline()) if "id" in message else None

        assert send(id=1, method="initialize", params=HANDSHAKE)["result"]["instructions"]
        send(method="notifications/initialized")
        reply = send(id=2, method="tools/call", params=call)
        rest, log = program.communicate(timeout=60)
    assert "Deploy failed" in reply["result"]["content"][0]["text"]
    assert (rest, program.returncode) == ("", 0)
    assert log.startswith("loaded: numpy\n")
    assert "noise from Python" in log
    assert "noise from C" in log


def test_a_design_comes_as_a_context_and_as_json(home, tmp_path):
    draw_text("Deploy failed", paper="#fef3c7").save(tmp_path / "shot.png")
    asked = {"images": [str(tmp_path / "shot.png")], "mode": "design"}
    context, data = calls(on_stdio(home), asked, asked | {"format": "json"})
    assert re.search(
        r'page 0,0 \S+ fill #fef3c7 .* "Deploy failed" \S+ \S+ t1', context.content[0].text
    )
    assert json.loads(data.content[0].text)["observations"][0]["style"]["family"] == "sans"
