"""Decodes an image that the store holds."""

from collections.abc import Callable
from contextlib import closing

from PIL import Image

from foveal.images.conversion import Cache
from foveal.images.formats import open_document
from foveal.images.pages import choose_pages
from foveal.images.resolve import Resolver
from foveal.schema.base import Checkpoint


def stored_picture(
    digits: str,
    page: int,
    find_stored: Callable[[str], bytes],
    cache: Cache,
    checkpoint: Checkpoint,
) -> Image.Image:
    """Return the upright pixels of a page of the stored file whose hash starts with `digits`."""
    original = Resolver((), find_stored).resolve({"type": "attachment", "id": digits})
    with closing(open_document(original, cache, checkpoint)) as document:
        pages, _ = choose_pages(document, [page], original.name)
        return document.view(pages[0]).picture.image
