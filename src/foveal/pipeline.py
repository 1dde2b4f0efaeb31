"""Runs a request: resolve, decode, measure, ask the vision model, and fuse."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from PIL import Image

from foveal import mock
from foveal.deadline import Deadline
from foveal.errors import (
    DamagedImageError,
    DeadlineError,
    FovealError,
    ImageNotFoundError,
    UnavailableError,
)
from foveal.extract.plan import pairs_to_compare, wants_comparison
from foveal.fuse import PageResult, fuse
from foveal.fuse.summary import not_examined, not_possible
from foveal.images.formats import open_document
from foveal.images.limits import too_many_pictures
from foveal.images.pages import choose_pages
from foveal.images.resolve import Original, Resolver
from foveal.images.view import Document, View
from foveal.measuring import Measurer, PageSource
from foveal.page.model import Page, to_observations
from foveal.render.transcript import only_asked_lines
from foveal.result import Result
from foveal.schema.base import Checkpoint
from foveal.schema.elements import Difference
from foveal.schema.evidence import Backend, CacheInfo, ImageInfo, Usage
from foveal.schema.request import MAX_IMAGES, Request
from foveal.schema.vlm_response import VlmResponse
from foveal.settings import Settings
from foveal.store import Store
from foveal.vlm.session import VlmSession, response_key


def run(
    request: Request, settings: Settings, store: Store, checkpoint: Checkpoint, deadline: Deadline
) -> Result:
    return _Job(request, settings, store, checkpoint, deadline).run()


def redraw(
    image: ImageInfo, references: Sequence[object], settings: Settings, store: Store
) -> Image.Image:
    """Return the pixels of an image that was read, from the store or else from `references`."""
    resolver = Resolver(settings.roots, store.find_image, settings.allow_networks)
    for reference in (f"sha256:{image.sha256}", *references):
        with suppress(FovealError):
            if (original := resolver.resolve(reference)).sha256 == image.sha256:
                break
    else:
        raise ImageNotFoundError(f"{image.id} is no longer in the store. Analyze its file again.")
    with closing(open_document(original, store)) as document:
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
            return self._result(self._read(files), mock.RESPONSE if self._is_mock else None)
        key = response_key(self.request, self.settings, pages)
        if known := self.store.load_reading(key, VlmResponse):
            results = self._read(files)
            # Where an extractor failed then or now, the model's numbers mean other observations.
            if known.observation_counts in (None, _observation_counts(results)):
                return self._result(results, known, Usage())
        with closing(VlmSession(self.request, self.settings, len(pages), self.deadline)) as session:
            results = self._read(files, session)
            try:
                # The session keeps the deadline itself, so that what was measured is not lost.
                response = session.result(self.check_cancelled)
            except UnavailableError as error:
                error.partial = self._result(results, None, session.usage).cut_short_by(error)
                raise
        if response:
            counts = {"observation_counts": _observation_counts(results)}
            self.store.keep_reading(key, response.model_copy(update=counts))
        return self._result(results, response, session.usage if response else None)

    def checkpoint(self) -> None:
        self.check_cancelled()
        if self.deadline.has_passed:
            raise DeadlineError(
                f"The request took more than {self.deadline.seconds:.3g} seconds. Ask again to go "
                "on from there, ask for fewer pages or a region, or raise FOVEAL_TIMEOUT."
            )

    def _result(
        self,
        results: Sequence[PageResult],
        response: VlmResponse | None,
        usage: Usage | None = None,
    ) -> Result:
        request, settings = self.request, self.settings
        if self._is_mock:
            backend = mock.BACKEND
        elif response:
            backend = Backend(id=settings.backend, model=response.model)
        else:
            backend = Backend(id="local", model=self._measurer.engine)
        notes = not_possible(request, self._page_counts) + not_examined(
            request, settings.backend, response
        )
        evidence = fuse(request, results, backend, notes, response)
        hit = CacheInfo(hit=self._measurer.all_stored and not (usage and usage.calls))
        evidence = evidence.model_copy(update={"usage": usage, "cache": hit})
        return Result.of(only_asked_lines(evidence), request.budget, request.given_max_objects)

    def _check_files(self) -> tuple[list[_File], list[str]]:
        """Open every file before any is read, and return them with a key for each page."""
        roots, networks = self.settings.roots, self.settings.allow_networks
        resolver = Resolver(roots, self.store.find_image, networks, self.checkpoint)
        files: list[_File] = []
        keys: list[str] = []
        for reference in self.request.images:
            self.checkpoint()
            original = resolver.resolve(reference)
            with self._opened(original) as document:
                pages, notes = choose_pages(document, self.request.pages, original.name)
            keys += [self._measurer.key(original.sha256, page) for page in pages]
            # Holding every file until its turn would make memory grow with their number.
            held = None if original.repeatable and files else original
            files.append(_File(reference, original.sha256, held, pages, notes))
        if len(keys) > MAX_IMAGES:
            raise too_many_pictures(len(keys))
        return files, keys

    def _read(self, files: Sequence[_File], session: VlmSession | None = None) -> list[PageResult]:
        """Measure every page. A `DeadlineError` carries the pages that were begun."""
        results: list[PageResult] = []
        pages: list[Page] = []
        try:
            for file in files:
                for page, result in self._read_file(file, results, session):
                    pages.append(page)
                    results.append(result)
                    if page.unfinished:
                        self.checkpoint()
            return results if self._is_mock else self._compared(files, pages, results)
        except DeadlineError as error:
            if results:
                notes = [*results[-1].notes, *_not_begun(files, len(results))]
                results[-1] = replace(results[-1], notes=notes)
                error.partial = self._result(results, None).cut_short_by(error)
            raise

    def _read_file(
        self, file: _File, earlier: Sequence[PageResult], session: VlmSession | None
    ) -> Iterator[tuple[Page, PageResult]]:
        """Yield a file's pages, numbered after `earlier`, to which the caller adds each."""
        original = self._original(file)
        with self._opened(original) as document:
            for number in file.pages:
                self.checkpoint()
                view = cache(partial(document.view, number, self.request.region))
                source = PageSource(file.sha256, number, view)
                if session:
                    session.before_reading(source.image)
                page = self._measurer.read(source)
                image = ImageInfo(
                    id=f"img_{len(earlier) + 1}",
                    sha256=file.sha256,
                    width=page.frame.width,
                    height=page.frame.height,
                    page=number if document.unit else None,
                    page_count=document.page_count if document.unit else None,
                )
                first_pane = 1 + sum(len(result.reading.panes) for result in earlier)
                reading = page.flatten(image.id, _next_number(earlier), first_pane)
                if session and not page.unfinished:
                    session.after_reading(reading, source.image)
                if number == file.pages[0]:
                    self.store.keep_image(original.sha256, original.data)
                yield (
                    page,
                    PageResult(image, reading, file.notes if number == file.pages[-1] else []),
                )

    def _compared(
        self, files: Sequence[_File], pages: Sequence[Page], results: list[PageResult]
    ) -> list[PageResult]:
        """Add the changes. They are numbered last, as a model is shown the other numbers first."""
        places = [(file, number) for file in files for number in file.pages]

        def side(index: int) -> tuple[PageSource, Page]:
            file, number = places[index]
            view = partial(self._view_again, file, number)
            return PageSource(file.sha256, number, view), pages[index]

        for old, new in pairs_to_compare(self.request, self._page_counts):
            found = self._measurer.compare(side(old), side(new), wants_comparison(self.request))
            gone = [
                e for e in found.elements if isinstance(e, Difference) and e.change == "removed"
            ]
            rest = [element for element in found.elements if element not in gone]
            for index, own, notes in ((old, gone, ()), (new, rest, found.uncertainties)):
                changes = to_observations(own, results[index].image.id, _next_number(results))
                results[index] = results[index].with_changes(changes, notes)
        return results

    def _view_again(self, file: _File, page: int) -> View:
        """Decode a page again. Holding every picture would make memory grow with their number."""
        with self._opened(self._original(file)) as document:
            return document.view(page, self.request.region)

    def _opened(self, original: Original) -> closing[Document]:
        return closing(open_document(original, self.store, self.checkpoint))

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


def _observation_counts(results: Sequence[PageResult]) -> list[int]:
    return [len(result.reading.observations) for result in results]


def _next_number(results: Sequence[PageResult]) -> int:
    return 1 + sum(_observation_counts(results)) + sum(len(result.changes) for result in results)


def _not_begun(files: Sequence[_File], pages_read: int) -> Iterator[str]:
    """Yield a sentence for each file that has pages past the first `pages_read` of the request."""
    for number, file in enumerate(files, 1):
        if left := file.pages[max(pages_read, 0) :]:
            pages = f"{'pages' if left[1:] else 'page'} {', '.join(map(str, left))}"
            yield f"Time ran out before {pages} of file {number} could be read."
        pages_read -= len(file.pages)
