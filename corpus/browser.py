"""Starts Chromium so that it draws the same on every Linux machine."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from corpus import fonts, npm
from corpus.errors import CorpusError
from corpus.labels import Rasteriser

# Like macOS and phones, like a Linux desktop, and like Windows.
_FLAGS: dict[Rasteriser, list[str]] = {
    "smooth": ["--font-render-hinting=none", "--disable-lcd-text"],
    "hinted": ["--font-render-hinting=full", "--disable-lcd-text"],
    "subpixel": ["--font-render-hinting=slight", "--enable-lcd-text"],
}
_FONTCONFIG = """<fontconfig><dir>{fonts}</dir><cachedir>{cache}</cachedir>
<alias><family>monospace</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>
<alias><family>sans-serif</family><prefer><family>DejaVu Sans</family></prefer></alias>
<match target="font"><edit name="rgba"><const>{order}</const></edit>
<edit name="lcdfilter"><const>lcddefault</const></edit></match></fontconfig>"""


def executable() -> str:
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        raise CorpusError("Chromium is not on PATH. Install it with the system's package manager.")
    return path


@contextmanager
def launched(rasteriser: Rasteriser) -> Iterator[Browser]:
    """A browser that sees none of the machine's fonts, so that none can leak into a split."""
    (fallback,) = npm.install(fonts.FALLBACK).values()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        config = Path(scratch, "fonts.conf")
        order = "rgb" if rasteriser == "subpixel" else "none"
        config.write_text(
            _FONTCONFIG.format(
                fonts=escape(str(fallback / "ttf")), cache=escape(scratch), order=order
            ),
            encoding="utf-8",
        )
        yield playwright.chromium.launch(
            executable_path=executable(),
            args=[*_FLAGS[rasteriser], "--disable-partial-raster"],
            env={**os.environ, "FONTCONFIG_FILE": str(config)},
        )
