"""Draws an SVG file as a PNG with resvg, from only the file itself and the system's fonts."""

import json
import math
import re
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

from foveal.errors import DamagedImageError, InstallationError, LimitError
from foveal.images.conversion import Conversion, run_converter
from foveal.images.damage import decoding
from foveal.images.lengths import length
from foveal.images.limits import SECONDS_FOR_A_DRAWING
from foveal.images.svg.css import expand_css
from foveal.images.svg.fonts import font_options
from foveal.images.svg.labels import replace_html_labels
from foveal.images.svg.links import drop_references
from foveal.schema.base import Checkpoint

_ZOOM, _LEAST_SIDE, _LONGEST_SIDE, _MOST_PIXELS = 2, 512, 30_000, 32_000_000
_SIZE_IN_A_BROWSER = 300.0, 150.0
_DPI = 96
# In a process of its own, since a filter can take hours and a thread cannot be stopped.
_DRAW = """import json, pathlib, resvg_py
options = json.loads(pathlib.Path("options.json").read_text())
pathlib.Path("drawing.png").write_bytes(resvg_py.svg_to_bytes(svg_path="drawing.svg", **options))
"""


def draw_svg(data: bytes, name: str, checkpoint: Checkpoint) -> Conversion:
    if not find_spec("resvg_py"):
        raise InstallationError("resvg_py")
    with decoding(name, "SVG"):
        root = ElementTree.fromstring(data)
        notes = []
        if expand_css(root):
            notes.append("Colours that the SVG computes in CSS may have been drawn black.")
        if count := drop_references(root):
            notes.append(f"Pictures that the SVG only links to were not loaded ({count}).")
        if replace_html_labels(root):
            notes.append("The SVG's HTML labels were drawn as plain text, and may wrap otherwise.")
        if (zoom := _set_size(root)) < 1:
            notes.append(f"This large SVG was drawn at {zoom:.0%}, so small print may be missed.")
        if not root.tag.startswith("{"):  # As it is copied out of a web page.
            root.set("xmlns", "http://www.w3.org/2000/svg")
        markup = ElementTree.tostring(root, "utf-8")
    return Conversion(_drawn(markup, name, checkpoint), notes)


def _set_size(root: ElementTree.Element) -> float:
    """Give the drawing a size in pixels that suits OCR, and return the zoom."""
    view_box = [length(one) for one in re.findall(r"[^\s,]+", root.get("viewBox", ""))]
    width, height = length(root.get("width")), length(root.get("height"))
    if len(view_box) != 4 or min(view_box[2:]) <= 0:
        width, height = width or _SIZE_IN_A_BROWSER[0], height or _SIZE_IN_A_BROWSER[1]
        root.set("viewBox", f"0 0 {width} {height}")
    elif not (width and height):
        scale = width / view_box[2] or height / view_box[3] or 1
        width, height = view_box[2] * scale, view_box[3] * scale
    longest = max(width, height)
    wanted = max(_ZOOM, _LEAST_SIDE / longest)
    zoom = min(wanted, _LONGEST_SIDE / longest, math.sqrt(_MOST_PIXELS / (width * height)))
    root.set("width", str(math.ceil(width * zoom)))
    root.set("height", str(math.ceil(height * zoom)))
    return zoom


def _drawn(markup: bytes, name: str, checkpoint: Checkpoint) -> bytes:
    with tempfile.TemporaryDirectory(prefix="foveal-") as scratch:
        folder = Path(scratch)
        (folder / "drawing.svg").write_bytes(markup)
        (folder / "options.json").write_text(json.dumps({"dpi": _DPI, **font_options(folder)}))
        try:
            run_converter([sys.executable, "-c", _DRAW], folder, SECONDS_FOR_A_DRAWING, checkpoint)
            return (folder / "drawing.png").read_bytes()
        except TimeoutError:
            raise LimitError(
                f"{name} takes over the limit of {SECONDS_FOR_A_DRAWING} seconds to draw. "
                "Export it as PNG."
            ) from None
        except FileNotFoundError:
            raise DamagedImageError(
                f"{name} is a damaged SVG file, or one that cannot be drawn. Export it as PNG."
            ) from None
