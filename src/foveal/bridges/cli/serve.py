"""The `foveal serve` command."""

from collections.abc import Callable
from pathlib import Path

import click

from foveal.bridges.cli.options import Command
from foveal.bridges.cli.streams import tell
from foveal.bridges.serving.service import QUEUE_PLACES, WORKERS, Service
from foveal.settings import load_settings


def address_options(command: Command) -> Command:
    """Add the --host and --port flags."""
    host = click.option(
        "--host",
        default="127.0.0.1",
        show_default=True,
        help="The address to listen on. Any but loopback needs FOVEAL_TOKEN.",
    )
    port = click.option(
        "--port",
        type=click.IntRange(0, 65535),
        default=8737,
        show_default=True,
        help="0 takes any free port.",
    )
    return host(port(command))


def root_option(default: str) -> Callable[[Command], Command]:
    """Return the --root flag, whose help names this default."""
    return click.option(
        "--root",
        "roots",
        multiple=True,
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help=f"A folder that paths may lie in. Repeatable.  [default: FOVEAL_ROOTS, or {default}]",
    )


@click.command("serve")
@address_options
@root_option("the current one")
@click.option(
    "--upstream",
    metavar="URL",
    help="Also be a proxy to this provider, with images turned into text.",
)
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    metavar="NAME",
    help="A host name that clients reach this server by. Repeatable.",
)
@click.option(
    "--workers",
    type=click.IntRange(1),
    default=WORKERS,
    show_default=True,
    help="Requests worked on at once.",
)
@click.option(
    "--queue",
    type=click.IntRange(0),
    default=QUEUE_PLACES,
    show_default=True,
    help="Requests that may wait. Further ones are told to retry.",
)
@click.option(
    "--edit-settings/--no-edit-settings",
    default=None,
    help="Whether the page may change the settings.  [default: only on loopback]",
)
def command(
    host: str,
    port: int,
    roots: tuple[Path, ...],
    upstream: str | None,
    names: tuple[str, ...],
    workers: int,
    queue: int,
    edit_settings: bool | None,
) -> None:
    """Serve the HTTP API, MCP at /mcp, a page for people, and with --upstream the proxy."""
    from foveal.bridges.http.app import build_app
    from foveal.bridges.http.guard import Policy
    from foveal.bridges.http.server import listen, run, url_of
    from foveal.bridges.proxy.front import ProxyRouter

    service = Service({"roots": roots or load_settings().roots or [Path.cwd()]}, workers, queue)
    policy = Policy.of(host, service.settings.token, names, edit_settings)
    own = build_app(service, policy)
    proxy = ProxyRouter.of(own, service, policy, upstream) if upstream is not None else None
    with listen(host, port) as listener:
        url = url_of(listener)
        tell(f"Foveal is at {url}, with MCP at {url}/mcp")
        tell(f"Paths are read inside {', '.join(map(str, service.settings.roots))}")
        if proxy:
            tell(f"Other paths go to {proxy.relay.upstream.name}: use {url} as the base URL")
        run(proxy or own, listener, service)
