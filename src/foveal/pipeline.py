"""The steps, in order: resolve, decode, read, fuse."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from PIL import Image

from foveal.deadline import Deadline
from foveal.errors import (
    DamagedImageError,
    DeadlineError,
    FovealError,
    ImageNotFoundError,
    UnavailableError,
)
from foveal.evidence import (
    MAX_IMAGES,
    Backend,
    CacheInfo,
    Checkpoint,
    ImageInfo,
    PageReading,
    Request,
    Usage,
)
from foveal.fuse import Sheet, fuse
from foveal.fuse.summary import not_examined, not_possible
from foveal.images.formats import open_document
from foveal.images.limits import too_many_pictures
from foveal.images.pages import choose_pages
from foveal.images.resolve import Original, Resolver
from foveal.images.view import View
from foveal.measuring import Measurer, Page
from foveal.readers import mock
from foveal.readers.pixels.plan import pairs_to_compare, wants_comparison
from foveal.readers.vlm.inquiry import Inquiry, sight_key
from foveal.result import Result
from foveal.settings import Settings
from foveal.sight import Sight
from foveal.store import Store


def run(
    request: Request, settings: Settings, store: Store, checkpoint: Checkpoint, deadline: Deadline
) -> Result:
    return _Job(request, settings, store, checkpoint, deadline).run()


def redraw(
    image: ImageInfo, references: Sequence[object], settings: Settings, store: Store
) -> Image.Image:
    """The pixels of an image that was read. `references` help where the store could not keep it."""
    resolver = Resolver(settings.roots, store.find_image, settings.allow_networks)
    for reference in (f"sha256:{image.sha256}", *references):
        with suppress(FovealError):
            if (original := resolver.resolve(reference)).sha256 == image.sha256:
                break
    else:
        raise ImageNotFoundError(f"{image.id} is no longer in the store. Analyze its file again.")
    with closing(open_document(original)) as document:
        return document.view(image.page or 1).picture.image


@dataclass(frozen=True)
class _File:
    reference: object
    sha256: str
    held: Original | None
    pages: Sequence[int]
    notes: Sequence[str]


@dataclass
class _Job:
    request: Request
    settings: Settings
    store: Store
    check_cancelled: Checkpoint
    deadline: Deadline
    _page_counts: Sequence[int] = ()

    def run(self) -> Result:
        files, pages = self._check_files()
        self._page_counts = [len(file.pages) for file in files]
        if self.settings.backend in ("local", "mock"):
            return self._result(self._read(files), mock.SIGHT if self._is_mock else None)
        key = sight_key(self.request, self.settings, pages)
        if known := self.store.load_reading(key, Sight):
            return self._result(self._read(files), known, Usage())
        with closing(Inquiry(self.request, self.settings, len(pages), self.deadline)) as inquiry:
            sheets = self._read(files, inquiry)
            try:
                # The inquiry keeps the deadline itself, so that what was measured is not lost.
                sight = inquiry.result(self.check_cancelled)
            except UnavailableError as error:
                error.partial = self._result(sheets, None, inquiry.usage).cut_short_by(error)
                raise
        if sight:
            self.store.keep_reading(key, sight)
        return self._result(sheets, sight, inquiry.usage if sight else None)

    def checkpoint(self) -> None:
        self.check_cancelled()
        if self.deadline.has_passed:
            raise DeadlineError(
                f"The request took more than {self.deadline.seconds:.3g} seconds. Ask again to go "
                "on from there, ask for fewer pages or a region, or raise FOVEAL_TIMEOUT."
            )

    def _result(
        self, sheets: Sequence[Sheet], sight: Sight | None, usage: Usage | None = None
    ) -> Result:
        request, settings = self.request, self.settings
        if self._is_mock:
            backend = mock.BACKEND
        elif sight:
            backend = Backend(id=settings.backend, model=sight.model)
        else:
            backend = Backend(id="local", model=self._measurer.engine)
        notes = not_possible(request, self._page_counts) + not_examined(
            request, settings.backend, sight
        )
        evidence = fuse(request, sheets, backend, notes, sight)
        hit = CacheInfo(hit=evidence.cache.hit and not (usage and usage.calls))
        evidence = evidence.model_copy(update={"usage": usage, "cache": hit})
        return Result.of(evidence, request.budget, request.max_objects)

    def _check_files(self) -> tuple[list[_File], list[str]]:
        """The files, and a key for each page. A refusal comes before the first is read."""
        roots, networks = self.settings.roots, self.settings.allow_networks
        resolver = Resolver(roots, self.store.find_image, networks, self.checkpoint)
        files: list[_File] = []
        keys: list[str] = []
        for reference in self.request.images:
            self.checkpoint()
            original = resolver.resolve(reference)
            with closing(open_document(original)) as document:
                pages, notes = choose_pages(document, self.request.pages, original.name)
            keys += [self._measurer.key(original.sha256, page) for page in pages]
            # Holding every file until its turn would make memory grow with their number.
            held = None if original.repeatable and files else original
            files.append(_File(reference, original.sha256, held, pages, notes))
        if len(keys) > MAX_IMAGES:
            raise too_many_pictures(len(keys))
        return files, keys

    def _read(self, files: Sequence[_File], inquiry: Inquiry | None = None) -> list[Sheet]:
        """Measure every page. A `DeadlineError` carries the pages that were begun."""
        sheets: list[Sheet] = []
        try:
            for file in files:
                for sheet in self._read_file(file, inquiry):
                    sheets.append(sheet)
                    if sheet.reading.unfinished:
                        self.checkpoint()
            return sheets if self._is_mock else self._compared(files, sheets)
        except DeadlineError as error:
            if sheets:
                notes = [*sheets[-1].notes, *_not_begun(files, len(sheets))]
                sheets[-1] = replace(sheets[-1], notes=notes)
                error.partial = self._result(sheets, None).cut_short_by(error)
            raise

    def _read_file(self, file: _File, inquiry: Inquiry | None) -> Iterator[Sheet]:
        original = self._original(file)
        with closing(open_document(original)) as document:
            for page in file.pages:
                self.checkpoint()
                view = cache(partial(document.view, page, self.request.region))
                reading, cached = self._read_page(Page(file.sha256, page, view), inquiry)
                number, count = (page, document.page_count) if document.unit else (None, None)
                last_notes = file.notes if page == file.pages[-1] else []
                if page == file.pages[0]:
                    self.store.keep_image(original.sha256, original.data)
                yield Sheet(file.sha256, number, count, reading, cached, last_notes)

    def _read_page(self, page: Page, inquiry: Inquiry | None) -> tuple[PageReading, bool]:
        if inquiry:
            inquiry.before_reading(lambda: page.view().picture.image)
        reading, cached = self._measurer.read(page)
        if inquiry and not reading.unfinished:
            inquiry.after_reading(reading, lambda: page.view().picture.image)
        return reading, cached

    def _compared(self, files: Sequence[_File], sheets: list[Sheet]) -> list[Sheet]:
        pages = [
            Page(file.sha256, page, partial(self._view_again, file, page))
            for file in files
            for page in file.pages
        ]
        asked = wants_comparison(self.request)
        for old, new in pairs_to_compare(self.request, self._page_counts):
            before, after = ((pages[index], sheets[index].reading) for index in (old, new))
            found, cached = self._measurer.compare(before, after, asked)
            gone = [seen for seen in found.observations if seen.change == "removed"]
            rest = [seen for seen in found.observations if seen.change != "removed"]
            sheets[old] = sheets[old].with_changes(gone, [], cached)
            sheets[new] = sheets[new].with_changes(rest, found.uncertainties, cached)
        return sheets

    def _view_again(self, file: _File, page: int) -> View:
        """Holding every picture for its comparison would make memory grow with their number."""
        with closing(open_document(self._original(file))) as document:
            return document.view(page, self.request.region)

    def _original(self, file: _File) -> Original:
        resolver = Resolver(self.settings.roots, self.store.find_image)
        original = file.held or resolver.resolve(file.reference)
        if original.sha256 != file.sha256:
            raise DamagedImageError(f"{original.name} changed while it was being read. Try again.")
        return original

    @property
    def _is_mock(self) -> bool:
        return self.settings.backend == "mock"

    @cached_property
    def _measurer(self) -> Measurer:
        return Measurer(self.request, self.settings, self.store, self.checkpoint)


def _not_begun(files: Sequence[_File], pages_read: int) -> Iterator[str]:
    """Yield a sentence for each file that has pages past the first `pages_read` of the request."""
    for number, file in enumerate(files, 1):
        if left := file.pages[max(pages_read, 0) :]:
            pages = f"{'pages' if left[1:] else 'page'} {', '.join(map(str, left))}"
            yield f"Time ran out before {pages} of file {number} could be read."
        pages_read -= len(file.pages)
