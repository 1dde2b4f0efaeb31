"""Runs a request: resolve, decode, measure, ask the vision model, and fuse."""

from collections.abc import Callable, Iterator, Sequence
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
from foveal.extract.plan import has_mockup, pairs_to_compare, wants_comparison
from foveal.fuse import PageResult, fuse
from foveal.fuse.summary import not_examined, not_possible
from foveal.images.formats import open_document
from foveal.images.limits import too_many_pictures
from foveal.images.pages import choose_pages
from foveal.images.recording import Recording
from foveal.images.resolve import Original, Resolver
from foveal.images.view import Document, View
from foveal.measuring import Measurer, PageSource
from foveal.page.model import Page, to_observations
from foveal.recordings import MOST_KEY_FRAMES, ReadRecording, RecordingReader
from foveal.render.transcript import only_asked_lines
from foveal.result import Result
from foveal.schema.base import Checkpoint, Progress
from foveal.schema.elements import Difference
from foveal.schema.evidence import Backend, CacheInfo, ImageInfo, Usage
from foveal.schema.request import MAX_IMAGES, Request
from foveal.schema.vlm_response import VlmResponse
from foveal.settings import Settings
from foveal.store import Store
from foveal.vlm.session import VlmSession, response_key

OnMeasured = Callable[[Result], None]
"""Called with all that was measured, before the vision model is awaited."""


def run(
    request: Request,
    settings: Settings,
    store: Store,
    checkpoint: Checkpoint,
    deadline: Deadline,
    progress: Progress,
    on_measured: OnMeasured | None,
) -> Result:
    return _Job(request, settings, store, checkpoint, deadline, progress, on_measured).run()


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
    has_timeline: bool
    recording: ReadRecording | None = None

    @property
    def measured(self) -> Sequence[int]:
        """The pages that are read in full."""
        return self.recording.measured if self.recording else self.pages


@dataclass
class _Job:
    request: Request
    settings: Settings
    store: Store
    check_cancelled: Checkpoint
    deadline: Deadline
    progress: Progress
    on_measured: OnMeasured | None
    _page_counts: Sequence[int] = ()

    def run(self) -> Result:
        files = self._with_timelines(self._check_files())
        self._page_counts = [len(file.measured) for file in files]
        if self.settings.backend in ("local", "mock"):
            return self._result(self._read(files), mock.RESPONSE if self._is_mock else None)
        pages = [
            self._measurer.key(file.sha256, page) + ":timeline" * file.has_timeline
            for file in files
            for page in file.pages
        ]
        key = response_key(self.request, self.settings, pages)
        if known := self.store.load_reading(key, VlmResponse):
            results = self._read(files)
            # Where an extractor failed then or now, the model's numbers mean other observations.
            if known.observation_counts in (None, _observation_counts(results)):
                return self._result(results, known, Usage())
        with closing(VlmSession(self.request, self.settings, len(pages), self.deadline)) as session:
            results = self._read(files, session)
            if self.on_measured:
                self.on_measured(self._result(results, None))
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
            raise self._out_of_time()

    def _out_of_time(self) -> DeadlineError:
        return DeadlineError(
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
        is_stored = self._measurer.all_stored and self._recordings.all_stored
        hit = CacheInfo(hit=is_stored and not (usage and usage.calls))
        evidence = evidence.model_copy(update={"usage": usage, "cache": hit})
        return Result.of(only_asked_lines(evidence), request.budget, request.given_max_objects)

    def _check_files(self) -> list[_File]:
        """Open every file before any is read, and choose its pages."""
        roots, networks = self.settings.roots, self.settings.allow_networks
        resolver = Resolver(roots, self.store.find_image, networks, self.checkpoint)
        files: list[_File] = []
        for reference in self.request.images:
            self.checkpoint()
            original = resolver.resolve(reference)
            with self._opened(original) as document:
                pages, notes = choose_pages(document, self.request.pages, original.name)
                has_timeline = document.unit == "frame" and not (
                    self.request.pages or self._is_mock
                )
            # Holding every file until its turn would make memory grow with their number.
            held = None if original.repeatable and files else original
            files.append(_File(reference, original.sha256, held, pages, notes, has_timeline))
        if (count := sum(len(file.pages) for file in files)) > MAX_IMAGES:
            raise too_many_pictures(count)
        return files

    def _with_timelines(self, files: list[_File]) -> list[_File]:
        """Read each recording, whose key frames then share the room for images that is left."""
        indexes = [index for index, file in enumerate(files) if file.has_timeline]
        room = MAX_IMAGES - sum(len(file.pages) for file in files)
        for done, index in enumerate(indexes):

            def progress(share: float, done: int = done) -> None:
                self.progress((done + share) / len(indexes))

            file, most = files[index], min(1 + room // len(indexes), MOST_KEY_FRAMES)
            with self._opened(self._original(file)) as document:
                assert isinstance(document, Recording)
                read = self._recordings.read(file.sha256, document, most, progress)
            files[index] = replace(file, pages=[*read.key_frames], notes=(), recording=read)
        return files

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
            if any(file.recording and file.recording.timeline.unfinished for file in files):
                raise self._out_of_time()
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
        recording = file.recording
        with self._opened(original) as document:
            for number in file.pages:
                self.checkpoint()
                view = cache(partial(self._view, file, number, document))
                source = PageSource(file.sha256, number, view)
                time = recording.key_frames[number] if recording else None
                if session:
                    session.before_reading(source.image, time)
                if recording and number not in recording.measured:
                    page = recording.page_between(number, earlier[-1].reading)
                else:
                    page = self._measurer.read(source)
                image = ImageInfo(
                    id=f"img_{len(earlier) + 1}",
                    sha256=file.sha256,
                    width=page.frame.width,
                    height=page.frame.height,
                    page=number if document.unit else None,
                    page_count=document.page_count if document.unit else None,
                    time=time,
                )
                first_pane = 1 + sum(len(result.reading.panes) for result in earlier)
                reading = page.flatten(image.id, _next_number(earlier), first_pane)
                if session and not page.unfinished:
                    session.after_reading(reading, source.image)
                if number == file.pages[0]:
                    self.store.keep_image(original.sha256, original.data)
                result = PageResult(image, reading, file.notes if number == file.pages[-1] else [])
                yield page, recording.added_to(result) if recording and number == 1 else result

    def _compared(
        self, files: Sequence[_File], pages: Sequence[Page], results: list[PageResult]
    ) -> list[PageResult]:
        """Add the changes. They are numbered last, as a model is shown the other numbers first."""
        places = [(file, number) for file in files for number in file.pages]

        measured = [index for index, (file, n) in enumerate(places) if n in file.measured]

        def side(index: int) -> tuple[PageSource, Page]:
            file, number = places[index]
            view = partial(self._view_again, file, number)
            return PageSource(file.sha256, number, view), pages[index]

        for pair in pairs_to_compare(self.request, self._page_counts):
            old, new = (measured[index] for index in pair)
            if has_mockup(self.request):
                found = self._measurer.compare_with_mockup(side(old), side(new))
                for index, role in ((old, "mockup"), (new, "build")):
                    image = results[index].image.model_copy(update={"compared_as": role})
                    results[index] = replace(results[index], image=image)
            else:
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
            return self._view(file, page, document)

    def _view(self, file: _File, page: int, document: Document) -> View:
        if (read := file.recording) and read.last_view and page == read.timeline.last_frame:
            return read.last_view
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

    @cached_property
    def _recordings(self) -> RecordingReader:
        request, settings = self.request, self.settings
        return RecordingReader(request, settings, self.store, self.checkpoint, self.deadline)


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
