"""Checks a PDF's text layer against the pixels, and erases it from them before OCR."""

import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from foveal.geometry import covered, enclosing, grown, whole_pixels
from foveal.images.picture import TextSpan
from foveal.imaging.arrays import Pixels
from foveal.imaging.background import median_colour
from foveal.ocr.line import GridSpacing, OcrLine, Quad, corners, turned
from foveal.ocr.models import in_parallel
from foveal.ocr.recognition import recognise
from foveal.schema.base import Box, Checkpoint

_CHECKED_SPANS = 4
_NEARLY = 0.7


def matches_pixels(pixels: Pixels, spans: Sequence[TextSpan], checkpoint: Checkpoint) -> bool:
    """Return whether a few spans read as they claim. A font can map glyphs to wrong letters."""
    long = [span for span in spans if len(span.text) >= 8] or spans
    sample = long[:: max(len(long) // _CHECKED_SPANS, 1)][:_CHECKED_SPANS]
    readings = in_parallel(
        lambda span: recognise(pixels, _quad(span, margin=0.15)), sample, checkpoint
    )
    agreement = [
        SequenceMatcher(None, _plain(span.text), _plain(reading.text), autojunk=False).ratio()
        for span, reading in zip(sample, readings, strict=True)
        if reading.quality > 0.93
    ]
    return not agreement or float(np.median(agreement)) > 0.5


def as_lines(spans: Sequence[TextSpan]) -> list[OcrLine]:
    runs: list[list[TextSpan]] = []
    for span in spans:
        if runs and _continues(runs[-1][-1], span):
            runs[-1].append(span)
        else:
            runs.append([span])
    lines = []
    for run in runs:
        pitch, gaps = run[0].pitch or 0, np.diff([span.box.y2 for span in run])
        grid = GridSpacing(pitch, float(gaps[gaps > pitch].min())) if (gaps > pitch).any() else None
        lines += [
            OcrLine(span.text, _quad(span), "medium" if span.is_reordered else "high", "pdf", grid)
            for span in run
        ]
    return lines


def with_field_values(lines: list[OcrLine], values: Sequence[TextSpan]) -> list[OcrLine]:
    """Return the lines with a field's own value wherever OCR read nearly that in the field.

    A number stays as it was read, since a field may show it in another format.
    """
    for value in (one for one in values if any(map(str.isalpha, one.text))):
        held = [line for line in lines if covered(line.box, value.box) > 0.5]
        read = _plain("".join(line.text for line in sorted(held, key=lambda line: line.box.x1)))
        if SequenceMatcher(None, read, _plain(value.text)).ratio() > _NEARLY:
            box = enclosing(line.box for line in held)
            lines = [line for line in lines if line not in held]
            lines.append(OcrLine(value.text, corners(box), "high", "pdf"))
    return lines


def without(pixels: Pixels, boxes: Sequence[Box]) -> Pixels:
    """Return a copy of the pixels with these boxes painted over."""
    rest = pixels.copy()
    for box in boxes:
        x1, y1, x2, y2 = whole_pixels(box)
        area = np.s_[max(y1 - 1, 0) : max(y2 + 1, 0), max(x1 - 2, 0) : max(x2 + 2, 0)]
        if rest[area].size:
            rest[area] = median_colour(pixels[area][::2, ::2])
    return rest


def _continues(previous: TextSpan, span: TextSpan) -> bool:
    """Return whether two spans lie on one character grid."""
    pitch = span.pitch
    if not pitch or not previous.pitch or span.turn or abs(previous.pitch / pitch - 1) > 0.01:
        return False
    cells = (span.box.x1 - previous.box.x1) / pitch
    return abs(cells - round(cells)) < 0.3 and -pitch < span.box.y2 - previous.box.y2 < 8 * pitch


def _quad(span: TextSpan, margin: float = 0) -> Quad:
    box = grown(span.box, margin * min(span.box.width, span.box.height))
    return turned(corners(box), -span.turn // 90)


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
