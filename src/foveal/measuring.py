"""Everything that is measured in pages: text, then structure, then changes. Each is stored."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from foveal.errors import DeadlineError
from foveal.evidence import Box, Checkpoint, PageReading, Reading, Record, Request
from foveal.fuse.placing import place_box
from foveal.geometry import enclosing
from foveal.images.view import View
from foveal.readers import mock, photos, pixels
from foveal.readers.pixels.plan import Plan, plan_for
from foveal.readers.text import describe_engine, read_text
from foveal.settings import Settings
from foveal.store import Store
from foveal.version import __version__

if TYPE_CHECKING:
    from foveal.readers.pixels.scene import Scene

# Raise it when the same file would decode to other pixels or text spans.
_INTAKE_VERSION = 1


class _RecentLines(Record):
    answers: dict[str, str]


@dataclass(frozen=True)
class Page:
    """One image or page of a request. `view` decodes it."""

    sha256: str
    number: int
    view: Callable[[], View]


@dataclass
class Measurer:
    request: Request
    settings: Settings
    store: Store
    checkpoint: Checkpoint

    @cached_property
    def engine(self) -> str:
        return describe_engine(self.settings.ocr)

    def key(self, sha256: str, page: int) -> str:
        """All that decides what is measured in a page."""
        return f"{self._text_key(sha256, page)}:{self._structure_recipe}"

    def read(self, page: Page) -> tuple[PageReading, bool]:
        """The page's text and structure, and whether the store had them."""
        if self.settings.backend == "mock":
            return _framed(page.view(), mock.read_mock(page.view().picture)), False
        text, had_text = self._stored(
            self._text_key(page.sha256, page.number), lambda: self._read_text(page.view())
        )
        text = text.model_copy(update={"text_has_gaps": bool(text.uncertainties)})
        if self._plan.is_empty or text.unfinished:
            return text, had_text
        try:
            structure, had_structure = self._stored(
                self.key(page.sha256, page.number), lambda: self._read_structure(page.view(), text)
            )
        except DeadlineError:
            return _unfinished(text, "Time ran out after the text: nothing else was read."), False
        whole = {
            "observations": [*text.observations, *structure.observations],
            "uncertainties": [*text.uncertainties, *structure.uncertainties],
            "matches": structure.matches,
        }
        return text.model_copy(update=whole), had_text and had_structure

    def compare(
        self, before: tuple[Page, PageReading], after: tuple[Page, PageReading], asked: bool
    ) -> tuple[PageReading, bool]:
        """The changes between two pages that were read, and whether the store had them."""

        def measure() -> PageReading:
            from foveal.readers.pixels.compare import compare

            old, new = (self._scene(page.view(), reading) for page, reading in (before, after))
            return _with_only(after[1], compare(old, new, asked))

        keys = [self._text_key(page.sha256, page.number) for page, _ in (before, after)]
        return self._stored(f"changes:{_digest([*keys, pixels.VERSION, asked])}", measure)

    def _stored(self, key: str, measure: Callable[[], PageReading]) -> tuple[PageReading, bool]:
        if known := self.store.load_reading(key, PageReading):
            return known, True
        self.checkpoint()
        reading = measure()
        if not (reading.provisional or reading.unfinished):
            self.store.keep_reading(key, reading)
        return reading, False

    def _read_text(self, view: View) -> PageReading:
        key = f"lines:{_digest([__version__, self.engine])}"
        memory = self.store.load_reading(key, _RecentLines) or _RecentLines(answers={})
        engine, detail = self.settings.ocr, self.request.detail
        found = read_text(view.picture, engine, detail, self.checkpoint, memory.answers)
        if memory.answers:
            self.store.keep_reading(key, memory)
        reading = _framed(view, found)
        if not found.unfinished:
            return reading
        left = place_box(enclosing(Box(*box) for box in found.unfinished), reading).get("box", ())
        return _unfinished(reading, f"Time ran out with text still unread in region {list(left)}.")

    def _read_structure(self, view: View, text: PageReading) -> PageReading:
        from foveal.readers.pixels.survey import survey

        found, matches = survey(self._scene(view, text), self._plan)
        return _with_only(text, found).model_copy(update={"matches": matches})

    def _scene(self, view: View, reading: PageReading) -> "Scene":
        from foveal.readers.pixels.scene import Scene

        texts = [seen for seen in reading.observations if seen.kind == "text"]
        return Scene(view.picture, texts, self.settings.ocr, self.checkpoint, self.settings)

    def _text_key(self, sha256: str, page: int) -> str:
        return f"{sha256}:{page}:{self._text_recipe}"

    @cached_property
    def _plan(self) -> Plan:
        return plan_for(self.request)

    @cached_property
    def _text_recipe(self) -> str:
        """All that decides the text, beside the file. The question does not."""
        versions = [__version__, _INTAKE_VERSION, self.settings.ocr, self.engine]
        return _digest([*versions, self.request.detail, self.request.region])

    @cached_property
    def _structure_recipe(self) -> str:
        return _digest([pixels.VERSION, photos.describe_models(self.settings), astuple(self._plan)])


def _framed(view: View, reading: Reading) -> PageReading:
    return PageReading(
        width=view.width,
        height=view.height,
        area=view.area,
        picture_size=view.picture.image.size,
        observations=reading.observations,
        uncertainties=[*view.notes, *reading.uncertainties],
        unread=reading.unread,
    )


def _unfinished(page: PageReading, note: str) -> PageReading:
    return page.model_copy(
        update={"unfinished": True, "uncertainties": [note, *page.uncertainties]}
    )


def _with_only(page: PageReading, found: Reading) -> PageReading:
    own = {"observations": found.observations, "uncertainties": found.uncertainties}
    return page.model_copy(
        update={**own, "unread": [], "matches": [], "provisional": found.provisional}
    )


def _digest(recipe: list[object]) -> str:
    return hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:32]
