"""Chooses the fonts that stand in for those that an SVG names. Without one, resvg drops text."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PIL import ImageFont

# Of macOS, Windows and Linux.
_SANS = ("Arial.ttf", "arial.ttf", "LiberationSans-Regular.ttf", "DejaVuSans.ttf")
_MONO = ("Menlo.ttc", "consola.ttf", "LiberationMono-Regular.ttf", "DejaVuSansMono.ttf")


def font_options(folder: Path) -> dict[str, object]:
    """Return resvg's options. Pillow's own font, saved in `folder`, is the last resort."""
    bundled = ImageFont.load_default(size=12)
    assert isinstance(bundled, ImageFont.FreeTypeFont)
    (path := folder / "bundled.ttf").write_bytes(bundled.font_bytes)
    sans = _first_installed(_SANS) or bundled.getname()[0]
    # resvg takes the serif family for every font that it lacks, and most of those are sans.
    generic = ("font", "serif", "sans_serif", "cursive", "fantasy")
    return {
        **{f"{name}_family": sans for name in generic},
        "monospace_family": _first_installed(_MONO) or sans,
        "font_files": [str(path)],
    }


def _first_installed(files: Sequence[str]) -> str | None:
    for file in files:
        with suppress(OSError):
            return ImageFont.truetype(file).getname()[0]
    return None
