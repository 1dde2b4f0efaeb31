"""The `foveal run` command."""

import click

from foveal.bridges.cli.streams import tell


@click.command("run", context_settings={"allow_interspersed_args": False})
@click.option(
    "--upstream",
    metavar="URL",
    help="The provider's base URL.  [default: the one that the agent is set up with]",
)
@click.argument("agent", nargs=-1, required=True, type=click.UNPROCESSED)
@click.pass_context
def command(ctx: click.Context, upstream: str | None, agent: tuple[str, ...]) -> None:
    """Start a coding agent so that images work on a text-only model.

    Claude Code, Codex and OpenCode keep their provider, key and settings, and gain Foveal's tools.
    Any other program gets the proxy in OPENAI_BASE_URL and ANTHROPIC_BASE_URL.

    For example: foveal run -- claude
    """
    from foveal.bridges.hosts.programs import CannotStartError, NoSuchProgramError
    from foveal.bridges.hosts.running import run_agent

    try:
        ctx.exit(run_agent(agent, upstream))
    except (NoSuchProgramError, CannotStartError) as error:
        tell(f"Error: {error}")
        ctx.exit(error.status)
