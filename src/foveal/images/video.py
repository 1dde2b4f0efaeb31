"""Decodes MP4, MOV and WebM files with the FFmpeg in OpenCV."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from typing import Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from foveal.errors import DamagedImageError
from foveal.images.containers import is_whole_mp4, is_whole_webm, played_seconds
from foveal.images.conversion import Cache
from foveal.images.damage import damaged, decoding
from foveal.images.limits import check_pixels, check_seconds
from foveal.images.recording import SAMPLE_SECONDS, Sample, is_sampled
from foveal.images.resolve import Original
from foveal.images.view import Region, View, view_of
from foveal.schema.base import Checkpoint, Record
from foveal.version import __version__

# Their messages would go to standard error; ours say what is wrong.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

_PACKETS_ONLY = (cv2.CAP_PROP_FORMAT, -1)
_FRAMES_OF_SLACK = 5
_SAVE_AGAIN = "Save it again as H.264 MP4 or as WebM."


class _Frames(Record):
    times: list[float]


class Video:
    """A video file, opened as a `Document` and a `Recording`."""

    unit: Literal["page", "frame"] | None = "frame"

    def __init__(
        self, original: Original, file_format: str, cache: Cache | None, checkpoint: Checkpoint
    ) -> None:
        self._data, self._name = original.data, original.name
        self._format, self._checkpoint = file_format, checkpoint
        key = f"frames:{original.sha256}:{__version__}"
        if not (known := cache.load_reading(key, _Frames) if cache else None):
            known = _Frames(times=self._list_frames())
            if cache:
                cache.keep_reading(key, known)
        self._times = known.times
        self.page_count = len(self._times)
        self._decoder: _Decoder | None = None

    def check_limits(self, page: int) -> None:
        """Accept any frame, as all have the size that was checked."""

    def view(self, page: int, region: Region = None) -> View:
        return view_of(Image.fromarray(self._frame(page)), region)

    def samples(self) -> Iterator[Sample]:
        check_seconds(self._times[-1], self._name)
        ends = [*self._times[1:], self._times[-1] + self._last_duration]
        for number, (time, end) in enumerate(zip(self._times, ends, strict=True), 1):
            if is_sampled(time, end) or number in (1, self.page_count):
                yield Sample(number, time, end, self._frame(number))

    def close(self) -> None:
        if self._decoder:
            self._decoder.close()

    @property
    def _last_duration(self) -> float:
        return min(self._times[-1] / max(self.page_count - 1, 1), SAMPLE_SECONDS)

    def _list_frames(self) -> list[float]:
        """Return each frame's time. A header's count and rate are wrong where the rate varies."""
        # FFmpeg would play what is left of a cut-off file as if it were all.
        is_webm = self._format == "WebM"
        if not (is_whole_webm if is_webm else is_whole_mp4)(self._data):
            raise damaged(self._name, self._format)
        times = self._times_of(*_PACKETS_ONLY)
        played = None if is_webm else played_seconds(self._data)
        if played and times[-1] >= played:
            # Trimming keeps frames that are never shown, and only the decoder knows which.
            longest = max((end - time for time, end in pairwise(times)), default=0)
            times = self._times_of()
            if times[-1] < played - _FRAMES_OF_SLACK * longest:
                raise damaged(self._name, self._format)
        return times

    def _times_of(self, *options: int) -> list[float]:
        times = []
        with closing(self._open(*options)) as decoder:
            sides = (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
            width, height = (int(decoder.capture.get(side)) for side in sides)
            check_pixels((width, height), self._name)
            while decoder.capture.grab():
                self._checkpoint()
                times.append(decoder.capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
        if not times:
            raise damaged(self._name, self._format)
        start = min(times)
        return sorted(time - start for time in times)

    def _frame(self, number: int) -> NDArray[np.uint8]:
        """Decode up to a frame. Seeking goes by the average rate, and would give another."""
        if not self._decoder or self._decoder.number > number:
            self.close()
            self._decoder = self._open()
        decoder = self._decoder
        while decoder.number < number:
            self._checkpoint()
            if not decoder.capture.grab():
                raise self._undecodable(decoder.number + 1)
            decoder.number += 1
        with decoding(self._name, self._format):
            return np.asarray(cv2.cvtColor(decoder.capture.retrieve()[1], cv2.COLOR_BGR2RGB))

    def _open(self, *options: int) -> "_Decoder":
        decoder = _Decoder(self._data, options)
        if not decoder.capture.isOpened():
            raise DamagedImageError(
                f"{self._name} is a damaged {self._format} file, or holds no picture in a codec "
                f"that Foveal reads. {_SAVE_AGAIN}"
            )
        return decoder

    def _undecodable(self, number: int) -> DamagedImageError:
        return DamagedImageError(
            f"{self._name} cannot be decoded from frame {number} of {self.page_count} on: it is "
            f"damaged, or in a codec that Foveal lacks. {_SAVE_AGAIN}"
        )


class _Decoder:
    """A capture over bytes. It has no path, so a file can lead FFmpeg to no other."""

    def __init__(self, data: bytes, options: Sequence[int]) -> None:
        stream: Any = io.BytesIO(data)
        self._stream = stream  # Held here, so that it outlives the capture.
        self.capture = cv2.VideoCapture(stream, cv2.CAP_FFMPEG, options)
        self.number = 0
        """Of the frame that was decoded last."""

    def close(self) -> None:
        self.capture.release()
