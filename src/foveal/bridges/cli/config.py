"""The `foveal config` command."""

import sys

import click

from foveal.bridges.cli.streams import emit, tell
from foveal.render.quoting import to_json
from foveal.settings import config_path, describe_settings, unset_config, write_config


@click.group("config", invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print the settings as JSON.")
@click.pass_context
def command(ctx: click.Context, as_json: bool) -> None:
    """Show or change the settings.

    Alone, it shows each setting and where it comes from. Keys are hidden.
    """
    if ctx.invoked_subcommand:
        return
    rows = describe_settings()
    if as_json:
        emit(to_json([row._asdict() for row in rows], indent=2))
        return
    width = max(len(row.name) for row in rows)
    for row in rows:
        source = "" if row.source == "default" else f"  (from {row.source})"
        emit(f"{row.name:<{width}}  {row.value or '-'}{source}")


@command.command("set")
@click.argument("name")
@click.argument("value", required=False)
def set_value(name: str, value: str | None) -> None:
    """Store a setting in the config file.

    Without VALUE it is asked for unseen, or read from a pipe, which keeps a key
    out of the shell's history.
    """
    if value is None:
        asking = sys.stdin.isatty()
        value = click.prompt(name, hide_input=True, err=True) if asking else sys.stdin.readline()
    if not value.strip():
        raise click.UsageError(f"Give a value. To remove one, run: foveal config unset {name}")
    write_config({name: value.strip()})
    tell(f"Stored {name} in {config_path()}")
    source = next(row.source for row in describe_settings() if row.name == name)
    if source != str(config_path()):
        tell(f"Note: it has no effect for now, as the value in force comes from {source}.")


@command.command("unset")
@click.argument("name")
def unset_value(name: str) -> None:
    """Remove a setting from the config file."""
    removed = unset_config(name)
    tell(f"Removed {name} from {config_path()}" if removed else f"{name} is not in {config_path()}")


@command.command("path")
def show_path() -> None:
    """Print where the config file is."""
    emit(str(config_path()))
