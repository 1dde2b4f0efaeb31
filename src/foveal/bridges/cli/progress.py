"""Shows on a terminal how much of a recording has been read."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from foveal.schema.base import Progress

if TYPE_CHECKING:
    from rich import progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a function that moves a bar on standard error. The bar comes with its first call."""
    with ExitStack() as stack:

        @cache
        def started() -> "tuple[progress.Progress, progress.TaskID]":
            from rich import console, progress

            bar = progress.Progress(console=console.Console(stderr=True), transient=True)
            return stack.enter_context(bar), bar.add_task("Reading the recording", total=1)

        def show(share: float) -> None:
            if sys.stderr.isatty():
                bar, task = started()
                bar.update(task, completed=share)

        yield show
