"""The MCP server, independent of its transport."""

import asyncio
import base64
import itertools
from collections import deque
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from foveal.bridges.mcp.plugins import META_KEY, HostServices, parse_host
from foveal.bridges.mcp.tools import (
    INSTRUCTIONS,
    Call,
    NoSuchToolError,
    explain,
    list_tools,
    parse_call,
)
from foveal.bridges.serving import deadlines, replies
from foveal.bridges.serving.service import Service
from foveal.errors import FovealError, UsageError
from foveal.result import Result
from foveal.schema.request import Request
from foveal.version import __version__

Context = ServerRequestContext[Any]

# Only programs ask for this: given structured content, some hosts hide the text from the model.
_WANTS_STRUCTURE = "foveal/structured"
_IMAGE_URI = "foveal://image/"
_SECONDS_BETWEEN_REPORTS = 1


def build_server(service: Service, hosts: HostServices | None = None) -> Server[Any]:
    """Build the MCP server. With `hosts`, the client is trusted, and may choose settings."""

    async def on_call_tool(
        ctx: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        meta = dict(ctx.meta or {})
        structured = bool(meta.get(_WANTS_STRUCTURE))
        call = None
        outcome: Result | FovealError
        try:
            with replies.reportable():
                call = parse_call(params.name, params.arguments or {})
                if META_KEY not in meta:
                    outcome = await _with_progress(ctx, service, call.request)
                elif hosts is None:
                    raise UsageError(f"{META_KEY} is taken only on standard input.")
                else:
                    return _result(*await hosts.answer(parse_host(meta[META_KEY]), call))
        except NoSuchToolError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        except FovealError as error:
            outcome = error
        return await asyncio.to_thread(_reply, call, outcome, structured)

    async def on_read_resource(
        _: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if not params.uri.startswith(_IMAGE_URI):
            raise MCPError(types.INVALID_PARAMS, f"Give a URI that starts with {_IMAGE_URI}.")
        try:
            png = await service.picture(params.uri.removeprefix(_IMAGE_URI))
        except FovealError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from error
        blob = base64.b64encode(png).decode()
        image = types.BlobResourceContents(uri=params.uri, mime_type="image/png", blob=blob)
        return types.ReadResourceResult(contents=[image])

    return Server(
        "foveal",
        title="Foveal",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=on_call_tool,
        on_list_resources=_list_resources,
        on_list_resource_templates=_list_templates,
        on_read_resource=on_read_resource,
    )


async def _with_progress(ctx: Context, service: Service, request: Request) -> Result:
    """Run a request, and report progress while it lasts, since hosts give up on a silent call."""
    deadline, shares = deadlines.for_tool_call(service.settings), deque[float](maxlen=1)
    work = asyncio.create_task(service.analyze(request, deadline, shares.append))
    try:
        for seconds in itertools.count(0, _SECONDS_BETWEEN_REPORTS):
            done = f", {shares[0]:.0%} of the recording" if shares else ""
            await ctx.session.report_progress(seconds, message=f"Reading, {seconds} s so far{done}")
            if (await asyncio.wait([work], timeout=_SECONDS_BETWEEN_REPORTS))[0]:
                break
        return work.result()
    finally:
        work.cancel()


def _result(text: str, failed: bool) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)


def _reply(
    call: Call | None, outcome: Result | FovealError, structured: bool
) -> types.CallToolResult:
    if isinstance(outcome, FovealError) and outcome.partial is None:
        reply = _result(explain(outcome, {}), failed=True)
    else:
        # Partial evidence is no failed call: it is of use, and Hermes suspends servers that fail.
        assert call
        reply = _result(call.present(outcome), failed=False)
    if structured:
        reply.structured_content = (
            replies.analysis(outcome) if isinstance(outcome, Result) else replies.failure(outcome)
        )
    return reply


async def _list_tools(*_: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=list_tools())


async def _list_resources(*_: object) -> types.ListResourcesResult:
    """List no resources.

    The store holds other conversations' images too, so only a hash opens one.
    """
    return types.ListResourcesResult(resources=[])


async def _list_templates(*_: object) -> types.ListResourceTemplatesResult:
    template = types.ResourceTemplate(
        name="image",
        uri_template=_IMAGE_URI + "{sha256}",
        description="An image that was read before. The tools take this URI as an image.",
        mime_type="image/png",
    )
    return types.ListResourceTemplatesResult(resource_templates=[template])
