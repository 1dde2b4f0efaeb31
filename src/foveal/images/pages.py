"""Chooses which pages of a file to read."""

from collections.abc import Sequence

from foveal.errors import UsageError
from foveal.images.view import Document

_READ_BY_DEFAULT = {"page": 5, "frame": 1}


def choose_pages(
    document: Document, wanted: Sequence[int] | None, name: str
) -> tuple[list[int], list[str]]:
    """Return the pages to read, checked against the limits, and notes on what is left out."""
    count, unit, notes = document.page_count, document.unit, []
    if unit is None:
        pages = [1]
        if wanted and set(wanted) != {1}:
            notes.append("This is a single image, so the choice of pages does not apply to it.")
    elif wanted:
        pages = [page for page in dict.fromkeys(wanted) if page <= count]
        if not pages:
            raise UsageError(f"{name} has no {unit} {wanted[0]}. Choose from 1 to {count}.")
        if max(wanted) > count:
            notes.append(f"The file ends at {unit} {count}; later ones were asked for.")
    else:
        last = min(count, _READ_BY_DEFAULT[unit])
        pages = list(range(1, last + 1))
        if last < count:
            left = f"{count - last} of the file's {count} {unit}s"
            notes.append(f"Not read: {left}. Ask for pages from {last + 1} on to read them.")
    for page in pages:
        document.check_limits(page)
    return pages, notes
