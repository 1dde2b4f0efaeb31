"""Saving the pictures that `--annotate` asks for."""

import os
from collections.abc import Sequence
from pathlib import Path

from foveal.api import Foveal
from foveal.bridges.cli.streams import tell
from foveal.errors import AccessDeniedError, UsageError
from foveal.render.annotation import annotate
from foveal.result import Result

_SUFFIXES = (".png", ".jpg", ".jpeg")


def check_destination(destination: Path, inputs: Sequence[str]) -> None:
    """Refuse before the reading starts, not after it."""
    if destination.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"Cannot save {destination}. Give --annotate a .png or .jpg name.")
    if not destination.parent.is_dir():
        raise UsageError(
            f"Cannot save {destination}. Create the folder {destination.parent} first."
        )
    if destination.exists() and any(
        os.path.exists(name) and destination.samefile(name) for name in inputs
    ):
        raise UsageError(f"{destination} is an image being read. Give --annotate another name.")


def save(foveal: Foveal, result: Result, destination: Path, inputs: Sequence[str]) -> None:
    """One picture for each image or page: OUT.png, or OUT-1.png, OUT-2.png and so on."""
    for number, image in enumerate(result.images, 1):
        several = len(result.images) > 1
        path = destination.with_stem(f"{destination.stem}-{number}") if several else destination
        check_destination(path, inputs)
        found = [seen for seen in result.observations if seen.image_id == image.id]
        drawn = annotate(foveal.picture(image), found)
        try:
            drawn.save(path)
        except OSError as error:
            raise AccessDeniedError(
                f"Cannot save {path} ({error.strerror or error}). Give --annotate another place."
            ) from error
        tell(f"Saved {path}")
