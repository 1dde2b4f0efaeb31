"""The `foveal` program. Each command is a module here, imported only when it is called."""

import importlib
from typing import Any

import click

from foveal.bridges.cli.streams import reporting_a_full_disk, tell, use_utf8
from foveal.errors import FovealError, UsageError
from foveal.version import __version__

_COMMANDS = (
    "analyze",
    "ask",
    "batch",
    "run",
    "setup",
    "mcp",
    "serve",
    "doctor",
    "config",
    "cache",
    "protocol",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if not cmd_name.isalpha() and not ctx.resilient_parsing:
                ctx.fail(f"No such command {cmd_name!r}. To read an image, put `analyze` first.")
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FovealError as error:
            tell(f"Error: {error}")
            ctx.exit(2 if isinstance(error, UsageError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="foveal %(version)s")
def _foveal() -> None:
    """Exact, checkable text about an image, for agents that cannot see.

    Start with: foveal analyze screenshot.png
    """


def main() -> None:
    use_utf8()
    # On Windows click would expand `*` and `%NAME%` in every argument, questions included.
    with reporting_a_full_disk():
        _foveal(prog_name="foveal", windows_expand_args=False)
