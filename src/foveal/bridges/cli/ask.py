"""`foveal ask`."""

import click

from foveal.api import Foveal
from foveal.bridges.cli.streams import emit


@click.command("ask")
@click.argument("image")
@click.argument("question")
def command(image: str, question: str) -> None:
    """Print the context for a question about an image."""
    emit(Foveal().analyze(image, instruction=question).to_context())
