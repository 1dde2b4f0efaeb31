"""Decodes MP4, MOV and WebM files with the FFmpeg in OpenCV."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any, Literal

import cv2
import numpy as np
from PIL import Image

from foveal.errors import DamagedImageError
from foveal.images.containers import is_whole_mp4, is_whole_webm
from foveal.images.limits import check_pixels, check_seconds
from foveal.images.raster import damaged, decoding
from foveal.images.recording import SAMPLE_SECONDS, Sample, is_sampled
from foveal.images.view import Region, View, view_of
from foveal.imaging.arrays import Pixels
from foveal.schema.base import Checkpoint

# Their messages would go to standard error; ours say what is wrong.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

_PACKETS_ONLY = (cv2.CAP_PROP_FORMAT, -1)
_SAVE_AGAIN = "Save it again as H.264 MP4 or as WebM."


class Video:
    """A video file, opened as a `Document` and a `Recording`."""

    unit: Literal["page", "frame"] | None = "frame"

    def __init__(self, data: bytes, name: str, file_format: str, checkpoint: Checkpoint) -> None:
        self._data, self._name, self._format, self._checkpoint = data, name, file_format, checkpoint
        if not (is_whole_webm if file_format == "WebM" else is_whole_mp4)(data):
            raise damaged(name, file_format)
        self._times = self._list_frames()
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
        times = []
        with decoding(self._name, self._format), closing(self._open(*_PACKETS_ONLY)) as packets:
            sides = (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
            width, height = (int(packets.capture.get(side)) for side in sides)
            check_pixels((width, height), self._name)
            while packets.capture.grab():
                times.append(packets.capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
        # Trimming keeps frames before the start, which are decoded and never shown.
        if not (shown := sorted(time for time in times if time >= 0)):
            raise damaged(self._name, self._format)
        return [time - shown[0] for time in shown]

    def _frame(self, number: int) -> Pixels:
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
        self._stream: Any = io.BytesIO(data)  # Held here, as OpenCV frees it without the GIL.
        self.capture = cv2.VideoCapture(self._stream, cv2.CAP_FFMPEG, options)
        self.number = 0
        """Of the frame that was decoded last."""

    def close(self) -> None:
        self.capture.release()
