"""Reads pages through Foveal's public API, whatever the user's settings are."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import foveal


@contextmanager
def fresh_reader() -> Iterator[foveal.Foveal]:
    """A local reader with an empty store, so that no earlier reading hides a change."""
    with tempfile.TemporaryDirectory() as folder:
        # `Settings` takes nothing from the environment. With `photos` off, the extra has no effect.
        settings = foveal.Settings(backend="local", photos="none", cache_dir=Path(folder))
        yield foveal.Foveal(settings)
