"""The `foveal ask` command."""

import sys
from typing import Any

import click

from foveal.api import Foveal, make_request
from foveal.bridges.cli.options import analysis_options, standard_input
from foveal.bridges.cli.streams import emit, tell
from foveal.errors import FovealError
from foveal.schema.evidence import Usage
from foveal.settings import load_settings


@click.command("ask")
@click.argument("image")
@click.argument("question", nargs=-1, required=True)
@analysis_options
@click.option("--text-model", help="The model that answers from the context alone.")
@click.option("--show-context", is_flag=True, help="Also print what the text model was given.")
def command(
    image: str, question: tuple[str, ...], text_model: str | None, show_context: bool, **fields: Any
) -> None:
    """Answer a question about an image with a model that never sees it.

    Foveal turns IMAGE into a context, and a text model answers from that.
    """
    from foveal.bridges.text_model import TextModel

    settings, asked = load_settings(text_model=text_model), " ".join(question)
    answerer = TextModel(settings)
    request = make_request(
        [standard_input() if image == "-" else image], instruction=asked, **fields
    )
    try:
        result = Foveal(settings).run(request)
    except FovealError as error:
        if error.partial is None:
            raise
        result = error.partial
        tell(f"Error: {error} Going on with the measured text alone.")
    context = result.to_context()
    if show_context:
        emit(f"{context}\n")
    emit(answerer.answer(context, asked))
    tell(f"Tokens in and out: vision {_spent(result.usage)}, text {_spent(answerer.usage)}.")
    if result.partial:
        sys.exit(1)


def _spent(usage: Usage | None) -> str:
    return f"{usage.input_tokens} and {usage.output_tokens}" if usage and usage.calls else "none"
