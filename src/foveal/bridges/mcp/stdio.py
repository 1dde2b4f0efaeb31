"""MCP on standard input and output."""

import asyncio
import sys
from importlib import import_module

from mcp.server.stdio import stdio_server

from foveal.bridges.mcp.plugins import HostServices
from foveal.bridges.mcp.server import build_server
from foveal.bridges.serving.service import Service


def serve_stdio(service: Service) -> None:
    """Serve MCP until standard input ends. Models load with the first call that needs them."""
    # On Windows, loading numpy can hang for as long as another thread waits on standard input.
    import_module("numpy")
    asyncio.run(_serve(service))


async def _serve(service: Service) -> None:
    server = build_server(service, HostServices(service))
    async with stdio_server() as (incoming, outgoing):
        # The SDK diverts the descriptor only while it serves. A buffered print could outlast that.
        sys.stdout = sys.stderr
        await server.run(incoming, outgoing, server.create_initialization_options())
