"""Expands a batch's paths, patterns and folders into files."""

import glob
import mimetypes
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from foveal.errors import AccessDeniedError, FovealError
from foveal.images.paths import is_foreign_share


class BatchFile(NamedTuple):
    """A file of a batch, or a folder that could not be listed."""

    path: str
    is_required: bool = True
    """The user named it, or its name says that it is an image: it is never passed over."""
    fault: FovealError | None = None


def list_files(paths: Sequence[str], roots: Sequence[Path] = ()) -> list[BatchFile]:
    """Return the files that the paths stand for, in order and each once."""
    found: dict[str, BatchFile] = {}
    for given in paths:
        if is_foreign_share(given, roots):  # Reading it will say so.
            found[given] = BatchFile(given)
            continue
        # Windows shells leave patterns to the program.
        matches = [] if os.path.lexists(given) else glob.glob(given, recursive=True)
        for path in sorted(matches) or [given]:
            for file in _in_folder(path) if os.path.isdir(path) else [BatchFile(path)]:
                found.setdefault(os.path.normpath(file.path), file)
    return list(found.values())


def _in_folder(top: str) -> Iterator[BatchFile]:
    failures: list[OSError] = []
    for folder, subfolders, names in os.walk(top, onerror=failures.append):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            path = str(Path(folder, name))
            kind = mimetypes.guess_type(name)[0] or ""
            is_required = kind.startswith("image/") or kind == "application/pdf"
            if not name.startswith(".") and (is_required or os.path.isfile(path)):
                yield BatchFile(path, is_required)
    for error in failures:
        message = f"{error.filename} cannot be listed: {error.strerror}. Check its permissions."
        yield BatchFile(error.filename, fault=AccessDeniedError(message))
