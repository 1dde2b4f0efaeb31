"""The files that a batch's paths, patterns and folders stand for."""

import glob
import mimetypes
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from foveal.errors import AccessDeniedError, FovealError
from foveal.images.paths import is_foreign_share


class File(NamedTuple):
    path: str
    promised: bool = True
    """The user named it, or its name says that it is an image: it is never passed over."""
    fault: FovealError | None = None


def list_files(paths: Sequence[str], roots: Sequence[Path] = ()) -> list[File]:
    """In order, and each once."""
    found: dict[str, File] = {}
    for given in paths:
        if is_foreign_share(given, roots):  # Reading it will say so.
            found[given] = File(given)
            continue
        # Windows shells leave patterns to the program.
        matches = [] if os.path.lexists(given) else glob.glob(given, recursive=True)
        for path in sorted(matches) or [given]:
            for file in _in_folder(path) if os.path.isdir(path) else [File(path)]:
                found.setdefault(os.path.normpath(file.path), file)
    return list(found.values())


def _in_folder(top: str) -> Iterator[File]:
    failures: list[OSError] = []
    for folder, subfolders, names in os.walk(top, onerror=failures.append):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            path = str(Path(folder, name))
            kind = mimetypes.guess_type(name)[0] or ""
            promised = kind.startswith("image/") or kind == "application/pdf"
            if not name.startswith(".") and (promised or os.path.isfile(path)):
                yield File(path, promised)
    for error in failures:
        message = f"{error.filename} cannot be listed: {error.strerror}. Check its permissions."
        yield File(error.filename, fault=AccessDeniedError(message))
