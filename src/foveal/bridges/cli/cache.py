"""The `foveal cache` command."""

from dataclasses import asdict

import click

from foveal.api import Foveal
from foveal.bridges.cli.streams import emit, tell
from foveal.render.omissions import count
from foveal.render.quoting import to_json
from foveal.store import StoreStats


@click.group("cache", invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.pass_context
def command(ctx: click.Context, as_json: bool) -> None:
    """Show or clear the store of images and readings."""
    if ctx.invoked_subcommand:
        return
    stats = Foveal().store.stats()
    if as_json:
        emit(to_json(asdict(stats), indent=2))
    else:
        size = f"{stats.size_bytes / 2**20:.1f} of {stats.limit_bytes / 2**20:.0f} MB"
        emit(f"{stats.location}\n{_contents(stats)}, in {size}")


@command.command("clear")
def clear() -> None:
    """Forget every image and reading. Their sha256: references stop working."""
    store = Foveal().store
    stats = store.stats()
    store.clear()
    tell(f"Removed {_contents(stats)}.")


def _contents(stats: StoreStats) -> str:
    return f"{count(stats.images, 'image')} and {count(stats.readings, 'reading')}"
