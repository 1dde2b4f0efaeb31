"""Saves the pictures that `--annotate` asks for."""

import hashlib
from pathlib import Path

from foveal.api import Foveal, References
from foveal.bridges.cli.streams import tell
from foveal.errors import AccessDeniedError, UsageError
from foveal.render.annotation import annotate
from foveal.result import Result

_SUFFIXES = (".png", ".jpg", ".jpeg")


def check_destination(path: Path) -> None:
    """Raise `UsageError` for a path that cannot be saved to, before the reading starts."""
    if path.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"Cannot save {path}. Give --annotate a .png or .jpg name.")
    if not path.parent.is_dir():
        raise UsageError(f"Cannot save {path}. Create the folder {path.parent} first.")


def save(foveal: Foveal, result: Result, destination: Path, references: References) -> None:
    """Save one picture for each image or page: OUT.png, or OUT-1.png, OUT-2.png and so on."""
    compared = any(seen.kind == "change" for seen in result.observations)
    for number, image in enumerate(result.images, 1):
        several = len(result.images) > 1
        path = destination.with_stem(f"{destination.stem}-{number}") if several else destination
        found = [seen for seen in result.observations if seen.image_id == image.id]
        panes = [pane for pane in result.panes or () if pane.image_id == image.id]
        try:
            if _holds_an_input(path, result):
                raise UsageError(f"{path} is an image being read. Give --annotate another name.")
            picture = foveal.picture(image, references)
            annotate(picture, found, result.matches, compared=compared, panes=panes).save(path)
        except OSError as error:
            raise AccessDeniedError(
                f"Cannot save {path} ({error.strerror or error}). Give --annotate another place."
            ) from error
        tell(f"Saved {path}")


def _holds_an_input(path: Path, result: Result) -> bool:
    """Whether the file is one of the request's images.

    It compares content, since the same file may have come as a URL or on standard input.
    """
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return any(image.sha256 == digest for image in result.images)
