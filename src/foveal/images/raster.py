"""Decodes raster image files with Pillow."""

import io
import warnings
from importlib import import_module
from typing import Literal

from PIL import Image

from foveal.images.appearance import to_upright_rgb
from foveal.images.damage import decoding
from foveal.images.limits import check_pixels
from foveal.images.view import Region, View, view_of

# Our own limit takes the place of Pillow's warning, and its failures become our errors.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")

_PLUGINS = {"WEBP": "WebP"}


class Raster:
    """A raster image file, opened as a `Document`."""

    def __init__(self, data: bytes, name: str, file_format: str) -> None:
        self._data, self._name, self._format = data, name, file_format
        with decoding(name, file_format):
            _register(file_format)
            self._header = self._open()
            check_pixels(self._header.size, name)
            self._images_held: int = getattr(self._header, "n_frames", 1)
        # The further images of a JPEG or HEIC are previews, depth maps and bursts.
        self.page_count = 1 if file_format in ("JPEG", "HEIF") else self._images_held
        self.unit: Literal["page", "frame"] | None = None
        if self.page_count > 1:
            self.unit = "page" if file_format == "TIFF" else "frame"

    def check_limits(self, page: int) -> None:
        if self.unit == "page":
            with decoding(self._name, self._format):
                self._header.seek(page - 1)
            check_pixels(self._header.size, f"Page {page} of {self._name}")

    def view(self, page: int, region: Region = None) -> View:
        with decoding(self._name, self._format):
            image = self._open()
            if self.unit:
                image.seek(page - 1)
            check_pixels(image.size, self._name)
            image = to_upright_rgb(image)
        notes = []
        if self._format == "HEIF" and self._images_held > 1:
            notes.append(f"Only the main one of the file's {self._images_held} images was read.")
        return view_of(image, region, notes)

    def close(self) -> None:
        self._header.close()

    def _open(self) -> Image.Image:
        return Image.open(io.BytesIO(self._data), formats=[self._format])


def _register(file_format: str) -> None:
    """Load one decoder. Pillow would import them all, and take a missing one for a bad file."""
    if file_format == "HEIF":
        import pi_heif

        pi_heif.register_heif_opener()
    else:
        import_module(f"PIL.{_PLUGINS.get(file_format, file_format.title())}ImagePlugin")
