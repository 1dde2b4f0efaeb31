"""The `foveal mcp` command."""

from pathlib import Path

import click

from foveal.bridges.cli import serve


@click.command("mcp")
@click.option("--http", is_flag=True, help="Serve at /mcp instead, as `foveal serve` does.")
@serve.address_options
@serve.root_option("any folder; with --http, the current one")
@click.pass_context
def command(ctx: click.Context, http: bool, host: str, port: int, roots: tuple[Path, ...]) -> None:
    """Give an agent the tools vision_analyze and vision_translate.

    It speaks the Model Context Protocol on standard input and output.
    """
    if http:
        ctx.invoke(serve.command, host=host, port=port, roots=roots)
        return
    from foveal.bridges.mcp.stdio import serve_stdio
    from foveal.bridges.serving.service import Service

    serve_stdio(Service({"roots": roots or None}))
