"""The flags that fill in a `Request`. Its defaults and limits stay with it."""

import re
import sys
from collections.abc import Callable
from itertools import chain
from typing import Any, TypeVar, get_args

import click

from foveal.images.limits import too_many_pictures
from foveal.images.resolve import read_stream
from foveal.schema.request import MAX_IMAGES, Detail, Mode, Request

Command = TypeVar("Command", bound=Callable[..., Any])
FORMATS = ("context", "json", "text")
_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?")


def standard_input() -> bytes:
    """Read the image that is piped in, which `-` stands for."""
    if sys.stdin is None or sys.stdin.isatty():
        raise click.UsageError("Nothing is piped in. Try: foveal analyze - < screenshot.png")
    return read_stream(sys.stdin.buffer, "Standard input")


def parse_region(text: str) -> list[float]:
    """Parse X1,Y1,X2,Y2, also with the brackets and spaces that a context prints."""
    try:
        x1, y1, x2, y2 = map(float, text.strip("[]() ").replace(",", " ").split())
    except ValueError:
        raise click.BadParameter("give four numbers from 0 to 1000, as in 0,500,1000,750") from None
    return [x1, y1, x2, y2]


def parse_pages(text: str) -> list[int]:
    """Parse page numbers and ranges, such as 1,4-6."""
    spans = []
    for part in text.strip("[] ").split(","):
        found = _RANGE.fullmatch(part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else None
        if not span:
            raise click.BadParameter("give page numbers or rising ranges, as in 1,4-6")
        spans.append(span)
    if (total := sum(map(len, spans))) > MAX_IMAGES:
        raise click.BadParameter(str(too_many_pictures(total)))
    return list(chain(*spans))


def parse_lines(text: str) -> list[int]:
    """Parse a range of lines, such as 32-62, or one line."""
    if not (found := _RANGE.fullmatch(text)):
        raise click.BadParameter("give the first and the last line, as in 32-62")
    return [int(found[1]), int(found[2] or found[1])]


def request_options(command: Command) -> Command:
    """Add the flags. Each reaches the command under its field's name, as None when not given."""
    prompt = click.option(
        "-p", "--prompt", "instruction", help="The question, or the thing to locate."
    )
    return prompt(analysis_options(command))


def analysis_options(command: Command) -> Command:
    """Add every request flag but --prompt."""

    def default(field: str) -> str:
        return f"  [default: {Request.model_fields[field].default}]"

    options = [
        click.option(
            "--mode", type=click.Choice(get_args(Mode)), help="What to look for." + default("mode")
        ),
        click.option(
            "--detail",
            type=click.Choice(get_args(Detail)),
            help="How closely to look." + default("detail"),
        ),
        click.option(
            "--region",
            type=parse_region,
            metavar="X1,Y1,X2,Y2",
            help="Read only this part, from 0 to 1000 each way, at full resolution.",
        ),
        click.option(
            "--pages",
            type=parse_pages,
            metavar="1,4-6",
            help="A document's pages, or a recording's frames.",
        ),
        click.option(
            "--lines", type=parse_lines, metavar="32-62", help="Give only these lines of the text."
        ),
        click.option("--model", help="A vision model, in place of the configured one."),
        click.option(
            "--budget", type=int, help="Most characters in a context." + default("budget")
        ),
        click.option(
            "--max-objects",
            type=int,
            help="Most boxes in a context. Give it to get controls as boxes in any mode.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command
