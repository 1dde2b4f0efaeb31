"""Reads a recording into a timeline: which text came, changed and went, and when.

Only what differs from the last reading is read again, and only a few frames are held at a time.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from foveal.errors import DeadlineError
from foveal.images.recording import Sample
from foveal.images.view import Region, pixels_of
from foveal.imaging.arrays import window
from foveal.query.timeline.events import list_events
from foveal.query.timeline.tracking import Read, Tracker
from foveal.schema.base import Box
from foveal.schema.timeline import Timeline


def read_timeline(
    samples: Iterable[Sample], region: Region, read: Read, on_sample: Callable[[Sample], None]
) -> Timeline:
    """Return the timeline. If a `DeadlineError` stops it, that of the frames so far."""
    tracker, unfinished = None, False
    try:
        for whole in samples:
            height, width = whole.pixels.shape[:2]
            area = window(Box(*pixels_of(region, width, height)))
            sample = replace(whole, pixels=whole.pixels[area])
            if tracker:
                tracker.add(sample)
            else:
                tracker = Tracker(sample, read)
            on_sample(whole)
        assert tracker
        tracker.finish()
    except DeadlineError:
        if not tracker:
            raise
        unfinished = True
    return Timeline(
        events=list_events(tracker.screen.sightings, tracker.redraws),
        uncertainties=tracker.uncertainties(),
        last_frame=tracker.latest.number,
        last_time=tracker.latest.time,
        duration=tracker.latest.end,
        has_changed=tracker.has_changed,
        unfinished=unfinished,
    )
