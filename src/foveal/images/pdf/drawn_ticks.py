"""Finds the check boxes and radio buttons of a form that was printed to PDF, and has no fields."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from foveal.geometry import are_level, covered, gap, grown, whole_pixels
from foveal.images.picture import TextSpan, TickBox
from foveal.schema.base import Box

_MOST_PATHS, _MOST_SQUARES = 3000, 300
_SMALLEST, _LARGEST = 6.5, 22
"""In points."""
_INK = 48
"""In grey levels."""
# In sides of the box.
_SQUARE, _BORDER, _CORNER, _CLEARANCE, _LABEL_GAP = 0.1, 0.2, 0.3, 0.14, 1.5
_STICKING_OUT = 0.12
_CROSSES = "xX✓✔✗✘"


def find_drawn_ticks(
    page: pdfium.PdfPage,
    to_pixels: pdfium.PdfMatrix,
    scale: float,
    image: Image.Image,
    spans: Sequence[TextSpan],
) -> list[TickBox]:
    """Return the small labelled squares and rings. Without an empty one, they are only icons."""
    squares = [
        box
        for box in _path_boxes(page, to_pixels)
        if _SMALLEST < box.width / scale < _LARGEST and abs(box.height / box.width - 1) < _SQUARE
    ]
    outermost: list[Box] = []
    for box in sorted(squares[:_MOST_SQUARES], key=lambda box: -box.area):
        if not any(covered(box, other) > 0.5 for other in outermost) and _is_closed(image, box):
            outermost.append(box)
    ticks = [tick for box in outermost if _is_labelled(box, spans) and (tick := _read(image, box))]
    empty = [tick.box.width for tick in ticks if not tick.checked]
    ticks = [t for t in ticks if any(abs(t.box.width / side - 1) < _BORDER for side in empty)]
    return sorted(ticks, key=lambda tick: squares.index(tick.box)) if len(ticks) > 1 else []


def _path_boxes(page: pdfium.PdfPage, to_pixels: pdfium.PdfMatrix) -> Iterator[Box]:
    for path in islice(page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH]), _MOST_PATHS):
        bounds, holder = path.get_bounds(), path.container
        while holder:
            bounds, holder = holder.get_matrix().on_rect(*bounds), holder.container
        yield Box(*to_pixels.on_rect(*bounds))


def _shades(image: Image.Image, part: Box) -> bytes:
    return image.crop(whole_pixels(part)).convert("L").tobytes()


def _is_closed(image: Image.Image, box: Box) -> bool:
    """Return whether ink lies at the middle of each side, as it does not around a bare tick."""
    (x, y), paper = box.centre, max(_shades(image, grown(box, _CLEARANCE * box.width)))
    reach = _CLEARANCE * box.width
    sides = [Box(at - reach, y, at + reach, y + 1) for at in (box.x1, box.x2)]
    sides += [Box(x, at - reach, x + 1, at + reach) for at in (box.y1, box.y2)]
    return all(paper - min(_shades(image, side)) > _INK for side in sides)


def _is_labelled(box: Box, spans: Sequence[TextSpan]) -> bool:
    """Return whether words stand beside the box, and none but a cross in it."""
    near = [s for s in spans if are_level(box, s.box) and gap(box, s.box) < _LABEL_GAP * box.width]
    beside = [span for span in near if covered(grown(box, -_BORDER * box.width), span.box) < 0.3]
    is_free = all(span.text[0] in _CROSSES for span in near if span not in beside)
    return is_free and any(sum(map(str.isalpha, span.text)) > 1 for span in near)


def _read(image: Image.Image, box: Box) -> TickBox | None:
    """Return the box's state; or None for a swatch, or one that touches other drawing."""
    shades = partial(_shades, image)
    x1, y1, x2, y2 = grown(box, _CLEARANCE * box.width + 1)
    around = shades(Box(x1, y1, x2, y1 + 1)) + shades(Box(x1, y2 - 1, x2, y2))
    # A ring passes through the corners of the inside, so those are left out.
    inner, core = grown(box, -_BORDER * box.width), grown(box, -_CORNER * box.width)
    paper = max(around)
    inside = shades(core) + shades(inner._replace(y1=box.centre[1], y2=box.centre[1] + 1))
    checked = max(inside) - min(inside) > _INK
    # A tick may stick out of its box.
    touched = sum(paper - shade > _INK for shade in around) / len(around)
    if touched > checked * _STICKING_OUT or (not checked and paper - inside[0] > _INK):
        return None
    corner = shades(box._replace(x2=box.x1 + box.width / 8, y2=box.y1 + box.width / 8))
    return TickBox("radio" if paper - min(corner) < _INK else "checkbox", checked, box)
