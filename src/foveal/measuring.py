"""Builds pages from their text and each extractor's result, which are stored one by one."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PIL import Image

from foveal import mock
from foveal.errors import DeadlineError
from foveal.extract import VERSIONS, ExtractorName, photos
from foveal.extract.plan import Plan, plan_for, wants_design
from foveal.geometry import enclosing
from foveal.images.picture import Picture
from foveal.images.view import View
from foveal.isolation import Isolation
from foveal.ocr import describe_engine, read_text
from foveal.page.coordinates import place_box
from foveal.page.form_and_comments import attach_to_text
from foveal.page.model import Page
from foveal.schema.base import Box, Checkpoint, Record
from foveal.schema.elements import Control, Extraction, PageText, TextLine
from foveal.schema.page_reading import Frame
from foveal.schema.request import Request
from foveal.settings import Settings
from foveal.store import Store
from foveal.version import __version__

if TYPE_CHECKING:
    from foveal.ocr.line import OcrLine
    from foveal.ocr.reading_order import Layout
    from foveal.page.scene import Scene

# Raise the first when the same file would decode to other pixels, text spans, word boxes or
# panes, and the second when the same two pages would give other changes.
_INTAKE_VERSION, _COMPARE_VERSION = 7, 1
# Raise these when the same page would give other defects, or other differences from a mock-up.
_DEFECTS_VERSION, _MOCKUP_VERSION = 2, 1


class _RecentLines(Record):
    answers: dict[str, str]


class _StoredText(Record):
    frame: Frame
    text: PageText


@dataclass(eq=False)
class PageSource:
    """One image or page of a request. `view` decodes it, and is called only for its pixels."""

    sha256: str
    number: int
    view: Callable[[], View]
    scene: "Scene | None" = None
    picture: Picture | None = None
    """What is measured: the view's picture, less any watermark."""

    def image(self) -> Image.Image:
        return self.view().picture.image


@dataclass
class Measurer:
    """Measures the pages of one request."""

    request: Request
    settings: Settings
    store: Store
    checkpoint: Checkpoint
    all_stored: bool = True
    """Whether the store has had everything so far."""

    @cached_property
    def engine(self) -> str:
        return describe_engine(self.settings.ocr)

    def key(self, sha256: str, number: int) -> str:
        """Return a key for all that decides a page's observations, the question included."""
        recipes = [self._recipe(name, asked) for name, asked in self._plan.steps]
        return f"{self._text_key(sha256, number)}:{_digest([recipes, self._plan.target])}"

    def read(self, source: PageSource) -> Page:
        """Return the page with its text, the planned elements, and any matches."""
        if self.settings.backend == "mock":
            self.all_stored, view = False, source.view()
            return replace(mock.mock_page(_frame_of(view)), uncertainties=view.notes)
        page = self._text(source)
        if page.unfinished:
            return page
        try:
            found = self._extractions(source, page)
            for (_, asked), extraction in zip(self._plan.steps, found, strict=True):
                page = page.with_extraction(extraction, asked)
            if wants_design(self.request):
                page = page.with_extraction(self._defects(source, page))
            return self._located(page) if self._plan.target else page
        except DeadlineError:
            return page.cut_short("Time ran out after the text: other things may be missing.")

    def compare(
        self, before: tuple[PageSource, Page], after: tuple[PageSource, Page], asked: bool
    ) -> Extraction:
        """Return the changes between two pages that were read."""

        def measure() -> Extraction:
            from foveal.query.compare import compare
            from foveal.query.compare.side import Snapshot

            def snapshot(source: PageSource, page: Page) -> Snapshot:
                scene = self._scene(source, page).with_own_budget(asked=True)
                return Snapshot(scene, partial(self._controls, source, page))

            return compare(snapshot(*before), snapshot(*after), asked)

        keys = [self._text_key(source.sha256, source.number) for source, _ in (before, after)]
        key = f"differences:{_digest([*keys, _COMPARE_VERSION, VERSIONS['controls'], asked])}"
        return self._stored([key], "Changes were not listed", measure)

    def compare_with_mockup(
        self, mockup: tuple[PageSource, Page], build: tuple[PageSource, Page]
    ) -> Extraction:
        """Return how the second of two pages that were read differs from the first in look."""

        def measure() -> Extraction:
            from foveal.query.mockup import compare_with_mockup
            from foveal.query.mockup.parts import Source

            sides = [
                Source(design, page.frame, self._scene(source, page).pixels)
                for source, page in (mockup, build)
                if (design := page.design(""))
            ]
            if len(sides) < 2:
                why = "Nothing was compared, since the styles were not read."
                return Extraction(uncertainties=[why], provisional=True)
            return compare_with_mockup(sides[0], sides[1], self._isolation.checkpoint)

        keys = [self.key(source.sha256, source.number) for source, _ in (mockup, build)]
        key = f"mockup:{_digest([*keys, _MOCKUP_VERSION])}"
        return self._stored([key], "Differences from the mock-up were not listed", measure)

    def _defects(self, source: PageSource, page: Page) -> Extraction:
        def measure() -> Extraction:
            from foveal.query.defects import find_defects

            return find_defects(self._scene(source, page), page)

        recipes = [self._recipe(name, asked) for name, asked in self._plan.steps]
        recipe = _digest([recipes, _DEFECTS_VERSION])
        key = f"defects:{self._text_key(source.sha256, source.number)}:{recipe}"
        return self._stored([key], "Defects were not looked for", measure)

    def _text(self, source: PageSource) -> Page:
        key = f"text:{self._text_key(source.sha256, source.number)}"
        faults: list[str] = []
        if not (stored := self.store.load_reading(key, _StoredText)):
            self.all_stored = False
            self.checkpoint()
            from foveal.imaging.threads import single_threaded_opencv

            with single_threaded_opencv():
                text = self._cropped_text(source) or self._read_text(source, faults)
            stored = _StoredText(frame=_frame_of(source.view()), text=text)
            if not (text.unfinished or faults):
                self.store.keep_reading(key, stored)
        frame, text = stored.frame, stored.text
        notes, has_gaps = [*text.uncertainties, *faults], bool(text.uncertainties)
        page = Page(
            frame, text.lines, text.elements, notes, text.unread, has_gaps, panes=text.panes
        )
        if not text.unfinished:
            return page
        left = place_box(enclosing(Box(*box) for box in text.unfinished), frame).get("box", ())
        return page.cut_short(f"Time ran out with text still unread in region {list(left)}.")

    def _cropped_text(self, source: PageSource) -> PageText | None:
        """Return a region's part of the whole page's stored text, if that reads no worse."""
        if not self.request.region or self.request.detail == "high":
            return None
        key = f"text:{self._text_key(source.sha256, source.number, whole=True)}"
        if not (whole := self.store.load_reading(key, _StoredText)):
            return None
        from foveal.page.cropping import crop_text, has_unread_ink

        part = _frame_of(source.view())
        # A PDF's region is drawn again, more sharply.
        frames = whole.frame, part
        is_cut_out = all(one.picture_size == (one.area.width, one.area.height) for one in frames)
        text = crop_text(whole.text, part.area) if is_cut_out else None
        return None if not text or has_unread_ink(source.image(), text.lines) else text

    def _read_text(self, source: PageSource, faults: list[str]) -> PageText:
        key, view = f"lines:{_digest([__version__, self.engine])}", source.view()
        memory = self.store.load_reading(key, _RecentLines) or _RecentLines(answers={})
        engine, detail = self.settings.ocr, self.request.detail
        picture = self._picture(source)
        arranger = partial(self._lay_out, picture, faults)
        text = read_text(picture, engine, detail, self.checkpoint, memory.answers, arranger)
        if memory.answers:
            self.store.keep_reading(key, memory)
        scene = self._scene(source, text)
        # Extractors get the same lines as they would from the store.
        scene.lines = lines = self._marked(scene, faults)
        notes = [*view.notes, *text.uncertainties]
        elements = [*attach_to_text(picture, lines), *filter(None, [picture.watermark])]
        return text.model_copy(
            update={"lines": lines, "uncertainties": notes, "elements": elements}
        )

    def _picture(self, source: PageSource) -> Picture:
        from foveal.ocr.watermark import without_watermark

        if not source.picture:
            shown, can_read = source.view().picture, self.settings.ocr in ("auto", "ppocr")
            source.picture = without_watermark(shown) if can_read else shown
        return source.picture

    def _marked(self, scene: "Scene", faults: list[str]) -> list[TextLine]:
        """Return the indexed lines with their marks. If those fail, note the fault."""
        lines = scene.indexed_lines()
        try:
            found = self._isolation.attempt("Marks were not read", partial(scene.marked, lines))
        except DeadlineError:
            found = Extraction(uncertainties=["Time ran out before marks were read."])
        if isinstance(found, Extraction):
            faults += found.uncertainties
            return lines
        return found

    def _lay_out(self, picture: Picture, faults: list[str], lines: "list[OcrLine]") -> "Layout":
        """Return the lines pane by pane. If that fails, order them without, and note the fault."""
        from foveal.ocr.reading_order import without_panes
        from foveal.page.panes import lay_out

        step = partial(lay_out, picture, lines, self._isolation.checkpoint)
        try:
            found = self._isolation.attempt("Panes were not found", step)
        except DeadlineError:
            # The text that was read in time must still arrive.
            found = Extraction(uncertainties=["Time ran out before panes were found."])
        if isinstance(found, Extraction):
            faults += found.uncertainties
            return without_panes(lines)
        return found

    def _extractions(self, source: PageSource, page: Page) -> Iterable[Extraction]:
        """Yield each planned extractor's result in turn. On a fresh page they run side by side."""

        def run(step: tuple[ExtractorName, bool]) -> Extraction:
            return self._extraction(source, page, *step)

        if not source.scene:
            return map(run, self._plan.steps)
        from foveal.ocr.models import each_in_parallel

        return each_in_parallel(run, self._plan.steps, lambda: None)

    def _extraction(
        self, source: PageSource, page: Page, name: ExtractorName, asked: bool
    ) -> Extraction:
        def measure() -> Extraction:
            from foveal.extract.dispatch import extract

            return extract(name, self._scene(source, page), asked)

        text_key = self._text_key(source.sha256, source.number)
        keys = [
            f"{name}:{text_key}:{self._recipe(name, one)}" for one in dict.fromkeys([asked, True])
        ]
        return self._stored(keys, f"{name.capitalize()} were not read", measure)

    def _controls(self, source: PageSource, page: Page) -> list[Control]:
        found = self._extraction(source, page, "controls", asked=False).elements
        return [one for one in found if isinstance(one, Control)]

    def _located(self, page: Page) -> Page:
        from foveal.query.locate import locate

        search = partial(locate, page, self._plan.target or "", self._isolation.checkpoint)
        found = self._isolation.attempt("Nothing was searched for", search)
        return page.with_extraction(found) if isinstance(found, Extraction) else found

    def _stored(self, keys: list[str], loss: str, measure: Callable[[], Extraction]) -> Extraction:
        """Load a result by the first key, or measure it. An exhaustive one is kept under all.

        If `measure` fails, the result is an uncertainty that begins with `loss`.
        """
        if known := self.store.load_reading(keys[0], Extraction):
            return known
        self.all_stored = False
        self.checkpoint()
        found = self._isolation.attempt(loss, measure)
        for key in [] if found.provisional else keys if found.exhaustive else keys[:1]:
            self.store.keep_reading(key, found)
        return found

    def _scene(self, source: PageSource, text: Page | PageText) -> "Scene":
        from foveal.ocr.reread import Rereader
        from foveal.page.scene import Scene

        if not source.scene:
            checkpoint = self._isolation.checkpoint
            rereader = Rereader(self.settings.ocr, checkpoint)
            source.scene = Scene(
                self._picture(source), text.lines, rereader, checkpoint, self.settings, text.panes
            )
        return source.scene

    def _text_key(self, sha256: str, number: int, whole: bool = False) -> str:
        """Return all that decides a page's text, or with `whole` that of more than its region."""
        versions = [__version__, _INTAKE_VERSION, self.settings.ocr, self.engine]
        region = None if whole else self.request.region
        return f"{sha256}:{number}:{_digest([*versions, self.request.detail, region])}"

    def _recipe(self, name: ExtractorName, asked: bool) -> str:
        """Return all that decides an extractor's result, beside the pixels and the text."""
        models = photos.describe_models(self.settings) if name == "photos" else ""
        return _digest([name, VERSIONS[name], asked, models])

    @cached_property
    def _isolation(self) -> Isolation:
        return Isolation(self.checkpoint)

    @cached_property
    def _plan(self) -> Plan:
        return plan_for(self.request)


def _frame_of(view: View) -> Frame:
    size = view.picture.image.size
    return Frame(width=view.width, height=view.height, area=view.area, picture_size=size)


def _digest(recipe: list[object]) -> str:
    return hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:32]
