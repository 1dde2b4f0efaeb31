"""Plays an animated GIF, WebP, PNG or AVIF once."""

from collections.abc import Iterator
from contextlib import closing

from foveal.images.appearance import to_upright_rgb
from foveal.images.damage import decoding
from foveal.images.limits import check_pixels, check_seconds
from foveal.images.raster import Raster
from foveal.images.recording import Sample, is_sampled

# Browsers show a frame that asks for this long or less for `_USUAL_DELAY`, in milliseconds.
_NO_DELAY, _USUAL_DELAY = 10, 100


class Animation(Raster):
    """A file that may have frames, opened as a `Document` and a `Recording`."""

    def samples(self) -> Iterator[Sample]:
        import numpy as np

        end = 0.0
        with closing(self._open()) as image:
            for number in range(1, self.page_count + 1):
                with decoding(self._name, self._format):
                    image.seek(number - 1)
                    check_pixels(image.size, self._name)
                    image.load()
                    delay = image.info.get("duration") or 0
                    time, end = end, end + (delay if delay > _NO_DELAY else _USUAL_DELAY) / 1000
                    check_seconds(time, self._name)
                    if not (is_sampled(time, end) or number == self.page_count):
                        continue
                    pixels = np.asarray(
                        to_upright_rgb(image.copy()).crop((0, 0, *self._header.size))
                    )
                yield Sample(number, time, end, pixels)
