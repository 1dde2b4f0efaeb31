"""The `foveal analyze` command."""

import sys
from pathlib import Path
from typing import Any

import click

from foveal.api import Foveal, Reference, make_request
from foveal.bridges.cli.options import FORMATS, request_options, standard_input
from foveal.bridges.cli.progress import progress_bar
from foveal.bridges.cli.streams import emit, tell
from foveal.errors import FovealError, UnavailableError
from foveal.render.quoting import to_json
from foveal.result import Result


@click.command("analyze")
@click.argument("images", nargs=-1, metavar="IMAGE...")
@click.option("--clipboard", is_flag=True, help="Read the copied image.")
@request_options
@click.option(
    "--format",
    "form",
    type=click.Choice([*FORMATS, "csv"]),
    help="[default: readable on a terminal, context when piped]",
)
@click.option(
    "--annotate",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.png",
    help="Also save a picture of what was found.",
)
def command(
    images: tuple[str, ...], clipboard: bool, form: str | None, annotate: Path | None, **fields: Any
) -> None:
    """Read screenshots, photos, recordings and documents.

    IMAGE is a path, an http(s):, file: or data: URL, the sha256: reference of an
    image read before, or - for standard input. For a folder, use `foveal batch`.
    """
    if not images and not clipboard:
        raise click.UsageError("Give an image's path, - for standard input, or --clipboard.")
    if annotate:
        from foveal.bridges.cli import pictures

        pictures.check_destination(annotate)
    references: list[Reference] = [standard_input() if name == "-" else name for name in images]
    if clipboard:
        from foveal.images.clipboard import read_clipboard

        references.append(read_clipboard())

    foveal = Foveal()

    def deliver(result: Result) -> None:
        if annotate:
            pictures.save(foveal, result, annotate, references)
        _present(result, form)

    try:
        with progress_bar() as progress:
            result = foveal.run(make_request(references, **fields), progress=progress)
        deliver(result)
    except FovealError as error:
        if error.partial:
            deliver(error.partial)
        if isinstance(error, UnavailableError):
            raise FovealError(f"Vision is unavailable (reason: {error.reason}). {error}") from None
        raise


def _present(result: Result, form: str | None) -> None:
    if form == "json":
        emit(to_json(result.to_dict(), indent=2 if sys.stdout.isatty() else None))
    elif form in ("text", "csv"):
        if text := result.to_text() if form == "text" else result.to_csv().removesuffix("\n"):
            emit(text)
        # Bare text has no room for them, yet "could not read" must not pass for "nothing there".
        for doubt in result.uncertainties[bool(result.partial) :]:  # The failure is told last.
            tell(f"Note: {doubt}")
        if form == "csv" and not text:
            raise click.ClickException(
                "No table or chart values were found. Try --mode table or chart, with a --region."
            )
    elif form == "context" or not sys.stdout.isatty():
        emit(result.to_context())
    else:
        from foveal.bridges.cli.terminal import show

        show(result)
