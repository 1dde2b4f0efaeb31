"""The `foveal protocol` command."""

import click

from foveal.bridges import protocol


class _Unparsed(click.Command):
    """A command whose arguments click does not parse, as even a usage error is told in JSON."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.args = args
        return args


@click.command("protocol", cls=_Unparsed)
@click.pass_context
def command(ctx: click.Context) -> None:
    """Answer an adapter in PROTOCOL v1."""
    ctx.exit(protocol.main(ctx.args))
