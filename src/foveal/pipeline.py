"""The steps, in order: resolve, decode, read, fuse."""

import hashlib
import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from foveal.errors import DeadlineError, FovealError, ImageNotFoundError
from foveal.evidence import MAX_IMAGES, Backend, Evidence, ImageInfo, PageReading, Reading, Request
from foveal.fuse import Sheet, fuse
from foveal.fuse.summary import not_examined
from foveal.images.formats import open_document
from foveal.images.limits import too_many_pictures
from foveal.images.pages import choose_pages
from foveal.images.picture import Picture
from foveal.images.resolve import Original, Resolver
from foveal.images.view import Document
from foveal.readers import mock
from foveal.settings import Settings
from foveal.store import Store
from foveal.version import __version__

Checkpoint = Callable[[], None]
# Raise it when the same file would decode to other pixels or text spans.
_INTAKE_VERSION = 1


def run(request: Request, settings: Settings, store: Store, checkpoint: Checkpoint) -> Evidence:
    return _Job(request, settings, store, _with_deadline(checkpoint, settings.timeout)).run()


def redraw(
    image: ImageInfo, references: Sequence[object], settings: Settings, store: Store
) -> Image.Image:
    """The pixels of an image that was read. `references` help where the store could not keep it."""
    resolver = Resolver(settings.roots, store.find_image)
    for reference in (f"sha256:{image.sha256}", *references):
        with suppress(FovealError):
            if (original := resolver.resolve(reference)).sha256 == image.sha256:
                break
    else:
        raise ImageNotFoundError(f"{image.id} is no longer in the store. Analyze its file again.")
    with closing(open_document(original)) as document:
        return document.view(image.page or 1).picture.image


@dataclass
class _Job:
    request: Request
    settings: Settings
    store: Store
    checkpoint: Checkpoint

    def run(self) -> Evidence:
        sheets = [sheet for original in self._originals() for sheet in self._read_file(original)]
        notes = not_examined(self.request, self.settings.backend, self.settings.ocr)
        if self._is_mock:
            return fuse(self.request, sheets, mock.BACKEND, notes, mock.ANSWER)
        return fuse(self.request, sheets, Backend(id="local", model=self._engine), notes)

    def _originals(self) -> Iterator[Original]:
        """Every file is checked before the first is read, so that a refusal comes at once."""
        resolver = Resolver(self.settings.roots, self.store.find_image)
        checked: list[object] = []
        pictures = 0
        for reference in self.request.images:
            self.checkpoint()
            original = resolver.resolve(reference)
            with closing(open_document(original)) as document:
                pictures += len(choose_pages(document, self.request.pages, original.name)[0])
            # Holding every file until its turn would make memory grow with their number.
            checked.append(reference if original.repeatable and checked else original)
        if pictures > MAX_IMAGES:
            raise too_many_pictures(pictures)
        for one in checked:
            yield one if isinstance(one, Original) else resolver.resolve(one)

    def _read_file(self, original: Original) -> Iterator[Sheet]:
        with closing(open_document(original)) as document:
            pages, notes = choose_pages(document, self.request.pages, original.name)
            for page in pages:
                self.checkpoint()
                reading, cached = self._recall_or_read(original.sha256, document, page)
                number, count = (page, document.page_count) if document.unit else (None, None)
                last_notes = notes if page == pages[-1] else []
                yield Sheet(original.sha256, number, count, reading, cached, last_notes)
        self.store.keep_image(original.sha256, original.data)

    def _recall_or_read(self, sha256: str, file: Document, page: int) -> tuple[PageReading, bool]:
        if self._is_mock:
            return self._read_page(file, page, mock.read_mock), False
        key = f"{sha256}:{page}:{self._recipe}"
        if known := self.store.load_reading(key, PageReading):
            return known, True
        reading = self._read_page(file, page, self._read_text)
        self.store.keep_reading(key, reading)
        return reading, False

    def _read_page(
        self, document: Document, page: int, reader: Callable[[Picture], Reading]
    ) -> PageReading:
        view = document.view(page, self.request.region)
        self.checkpoint()
        reading = reader(view.picture)
        return PageReading(
            width=view.width,
            height=view.height,
            area=view.area,
            picture_size=view.picture.image.size,
            observations=reading.observations,
            uncertainties=[*view.notes, *reading.uncertainties],
        )

    def _read_text(self, picture: Picture) -> Reading:
        from foveal.readers.text import read_text

        return read_text(picture, self.settings.ocr, self.request.detail, self.checkpoint)

    @property
    def _is_mock(self) -> bool:
        return self.settings.backend == "mock"

    @cached_property
    def _engine(self) -> str:
        from foveal.readers.text import describe_engine

        return describe_engine(self.settings.ocr)

    @cached_property
    def _recipe(self) -> str:
        """All that decides a reading, beside the file. The question does not."""
        versions = [__version__, _INTAKE_VERSION, self.settings.ocr, self._engine]
        recipe = json.dumps([*versions, self.request.detail, self.request.region])
        return hashlib.sha256(recipe.encode()).hexdigest()[:32]


def _with_deadline(checkpoint: Checkpoint, seconds: float) -> Checkpoint:
    deadline = time.monotonic() + seconds

    def check() -> None:
        checkpoint()
        if time.monotonic() > deadline:
            raise DeadlineError(
                f"The request took more than {seconds:g} seconds. "
                "Ask for fewer pages or a region, or raise FOVEAL_TIMEOUT."
            )

    return check
