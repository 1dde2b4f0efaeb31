"""Reads a recording's timeline for a request, stores it, and chooses its key frames."""

import hashlib
import json
import time
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PIL import Image

from foveal.deadline import Deadline
from foveal.errors import DeadlineError
from foveal.fuse import PageResult
from foveal.images.picture import Picture
from foveal.images.recording import Recording, Sample
from foveal.images.view import View, view_of
from foveal.ocr import describe_engine, read_text
from foveal.page.coordinates import place_box
from foveal.page.model import Page
from foveal.schema.base import Checkpoint, Progress
from foveal.schema.elements import PageText, TextLine
from foveal.schema.evidence import Event
from foveal.schema.page_reading import Frame
from foveal.schema.request import Request
from foveal.schema.timeline import TimedChange, Timeline
from foveal.settings import Settings
from foveal.store import Store
from foveal.version import __version__

if TYPE_CHECKING:
    from foveal.imaging.arrays import Pixels

MOST_KEY_FRAMES = 8
# Raise it when the same frames and the same text would give another timeline.
_VERSION = 2
# The rest of the request's time is for reading the first and the last frame in full.
_SHARE_OF_THE_TIME = 0.8
_BRIEF_SECONDS = 5


@dataclass(frozen=True)
class ReadRecording:
    """A recording's timeline, and the frames that stand for it."""

    timeline: Timeline
    key_frames: dict[int, float]
    """The time of each by its number, in order."""
    last_view: View | None
    """The last frame if it was just decoded, which spares decoding all again."""

    @property
    def measured(self) -> list[int]:
        """The frames that are read in full: the first and the last."""
        return list(dict.fromkeys([min(self.key_frames), max(self.key_frames)]))

    def page_between(self, number: int, frame: Frame) -> Page:
        """Return a key frame between those, with the text that is new in it."""
        lines = [
            TextLine(text=one.text.strip(), confidence=one.confidence, box=one.box)
            for one in self.timeline.events
            if one.frame == number and _shows_text(one)
        ]
        return Page(
            Frame(**frame.model_dump(include=set(Frame.model_fields))), lines, text_has_gaps=True
        )

    def added_to(self, first: PageResult) -> PageResult:
        """Return the first frame's result with the timeline."""
        timeline, notes = self.timeline, [*first.notes, *self.timeline.uncertainties]
        if timeline.unfinished:
            share = timeline.last_frame / (first.image.page_count or 1)
            notes.append(
                f"Time ran out: the recording was not read past {timeline.duration:.1f} s, "
                f"which is {share:.0%} of its frames. Raise FOVEAL_TIMEOUT, or trim it."
            )
        image = first.image.model_copy(update={"duration": round(timeline.duration, 2)})
        return replace(
            first, image=image, notes=notes, events=self._events(image.id, first.reading)
        )

    def _events(self, image_id: str, frame: Frame) -> list[Event]:
        return [
            Event(
                **one.model_dump(include={"event", "text", "before", "count", "confidence"}),
                **place_box(one.box, frame),
                image_id=image_id,
                time=round(one.time, 2),
                until=one.until and round(one.until, 2),
                page=one.frame,
            )
            for one in self.timeline.events
        ]


@dataclass
class RecordingReader:
    """Reads the recordings of one request."""

    request: Request
    settings: Settings
    store: Store
    checkpoint: Checkpoint
    deadline: Deadline
    all_stored: bool = True

    def read(
        self, sha256: str, recording: Recording, most_frames: int, progress: Progress
    ) -> ReadRecording:
        recipe = self._digest(_VERSION, self.request.region)
        key, last_view = f"timeline:{sha256}:{recipe}", None
        if not (timeline := self.store.load_reading(key, Timeline)):
            self.all_stored = False
            timeline, last_view = self._measure(recording, progress)
            if not timeline.unfinished:
                self.store.keep_reading(key, timeline)
        return ReadRecording(timeline, _key_frames(timeline, most_frames), last_view)

    def _measure(self, recording: Recording, progress: Progress) -> tuple[Timeline, View | None]:
        from foveal.query.timeline import read_timeline

        latest: list[Sample] = []
        end = self.deadline.start + _SHARE_OF_THE_TIME * self.deadline.seconds

        def on_sample(sample: Sample) -> None:
            latest[:] = [sample]
            progress(sample.number / recording.page_count)
            self.checkpoint()
            if time.monotonic() > end and sample.number < recording.page_count:
                raise DeadlineError

        region, read = self.request.region, partial(self._text, {})
        timeline = read_timeline(recording.samples(), region, read, on_sample)
        is_held = latest[0].number == timeline.last_frame
        return timeline, view_of(Image.fromarray(latest[0].pixels), region) if is_held else None

    def _text(self, memory: dict[str, str], pixels: "Pixels") -> PageText:
        """Read a part of a frame. It is stored, so that a second try gets further."""
        key = f"part:{self._digest(pixels.shape, hashlib.sha256(pixels.tobytes()).hexdigest())}"
        if not (text := self.store.load_reading(key, PageText)):
            picture, detail = Picture(Image.fromarray(pixels)), self.request.detail
            text = read_text(picture, self.settings.ocr, detail, self.checkpoint, memory)
            if text.unfinished:
                self.checkpoint()
            self.store.keep_reading(key, text)
        return text

    def _digest(self, *parts: object) -> str:
        engine = describe_engine(self.settings.ocr)
        recipe = [__version__, self.settings.ocr, engine, self.request.detail, *parts]
        return hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:32]


def _key_frames(timeline: Timeline, most: int) -> dict[int, float]:
    """Choose the first and the last frame, then those that show most of what the last does not."""
    chosen = {1: 0.0}
    if timeline.has_changed and most > 1:
        chosen[timeline.last_frame] = timeline.last_time
    by_frame: dict[int, list[TimedChange]] = defaultdict(list)
    for one in timeline.events:
        if one.event != "gone" and one.frame not in chosen:
            by_frame[one.frame].append(one)

    def worth(number: int) -> tuple[bool, int]:
        texts = [one for one in by_frame[number] if _shows_text(one)]
        lives = (one.until - one.time for one in texts if one.until and not one.count)
        return any(life <= _BRIEF_SECONDS for life in lives), sum(len(one.text) for one in texts)

    for number in sorted(by_frame, key=worth, reverse=True)[: max(most - len(chosen), 0)]:
        chosen[number] = by_frame[number][0].frame_time
    return {number: round(seconds, 2) for number, seconds in sorted(chosen.items())}


def _shows_text(change: TimedChange) -> bool:
    return change.event not in ("gone", "redrawn")
