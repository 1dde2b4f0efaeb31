"""The `foveal batch` command."""

import sys
from collections import Counter
from typing import Any

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from foveal.api import Foveal, make_request
from foveal.bridges.cli.folders import list_files
from foveal.bridges.cli.options import FORMATS, request_options
from foveal.bridges.cli.streams import emit, tell
from foveal.errors import EmptyImageError, FovealError, UnavailableError, UnsupportedFormatError
from foveal.render.quoting import to_json
from foveal.result import Result


@click.command("batch")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@request_options
@click.option("--format", "form", type=click.Choice(FORMATS), default="json", show_default=True)
def command(paths: tuple[str, ...], form: str, **fields: Any) -> None:
    """Read many files, and print one JSON line for each.

    PATH is a file, a pattern, or a folder, which is searched to any depth. A bad
    file gets a line that says why, and the exit code is then 1.
    """
    foveal = Foveal()
    template = make_request(paths[0], **fields)  # A bad flag fails once, not for each file.
    files = list_files(paths, foveal.settings.roots)
    tally: Counter[str] = Counter()
    with _progress_bar() as progress:
        for file in progress.track(files, description="Reading"):
            line: dict[str, Any] = {"path": file.path}
            try:
                if file.fault:
                    raise file.fault
                result = foveal.run(template.model_copy(update={"images": [file.path]}))
                line |= {"status": "ok", **_content(result, form)}
            except UnavailableError as error:
                line |= {"status": "unavailable", "unavailable": _why(error), "partial": True}
                line |= _partial(error, form)
            except Exception as error:
                if (
                    isinstance(error, UnsupportedFormatError | EmptyImageError)
                    and not file.is_required
                ):
                    tally["skipped"] += 1
                    continue
                line |= {"status": "error", "error": _describe(error), **_partial(error, form)}
            tally[line["status"]] += 1
            _emit_above(progress, to_json(line))

    skipped = f", {tally['skipped']} skipped as not images" if tally["skipped"] else ""
    partial = f", {tally['unavailable']} without the vision model" if tally["unavailable"] else ""
    tell(f"{tally['ok']} read{partial}, {tally['error']} failed{skipped}.")
    if not tally["ok"] and not tally["error"] and not partial:
        tell("Error: No image or PDF was found. Check the path.")
    if tally["error"] or partial or not tally["ok"]:
        sys.exit(1)


def _content(result: Result, form: str) -> dict[str, Any]:
    if form == "text":
        return {"text": result.to_text(), "uncertainties": result.uncertainties}
    return {"context": result.to_context()} if form == "context" else {"evidence": result.to_dict()}


def _why(error: UnavailableError) -> dict[str, str]:
    return {"reason": error.reason, "cause": error.cause, "message": str(error)}


def _partial(error: Exception, form: str) -> dict[str, Any]:
    measured = error.partial if isinstance(error, FovealError) else None
    return {"partial": True, **_content(measured, form)} if measured else {}


def _describe(error: Exception) -> dict[str, str]:
    if isinstance(error, FovealError):
        return {"code": error.code, "message": str(error)}
    message = f"Unexpected {type(error).__name__}. Run `foveal analyze` on this file to see where."
    return {"code": FovealError.code, "message": message}


def _progress_bar() -> Progress:
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )


def _emit_above(progress: Progress, line: str) -> None:
    if sys.stdout.isatty() and not progress.disable:
        progress.console.out(line, highlight=False)
    else:
        emit(line)
