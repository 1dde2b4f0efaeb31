"""A PDF's own text: checked against the pixels, then taken out of the picture before OCR."""

import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from foveal.geometry import grown, whole_pixels
from foveal.images.picture import TextSpan
from foveal.ocr.line import Line, Pane, Pixels, Quad, corners, turned
from foveal.ocr.models import in_parallel
from foveal.ocr.recognition import recognise
from foveal.schema.base import Checkpoint

_CHECKED_SPANS = 4


def matches_pixels(pixels: Pixels, spans: Sequence[TextSpan], checkpoint: Checkpoint) -> bool:
    """A font can map its glyphs to the wrong letters, which only reading them shows."""
    long = [span for span in spans if len(span.text) >= 8] or spans
    sample = long[:: max(len(long) // _CHECKED_SPANS, 1)][:_CHECKED_SPANS]
    guesses = in_parallel(
        lambda span: recognise(pixels, _quad(span, margin=0.15)), sample, checkpoint
    )
    agreement = [
        SequenceMatcher(None, _plain(span.text), _plain(guess.text), autojunk=False).ratio()
        for span, guess in zip(sample, guesses, strict=True)
        if guess.merit > 0.93
    ]
    return not agreement or float(np.median(agreement)) > 0.5


def as_lines(spans: Sequence[TextSpan]) -> list[Line]:
    runs: list[list[TextSpan]] = []
    for span in spans:
        if runs and _continues(runs[-1][-1], span):
            runs[-1].append(span)
        else:
            runs.append([span])
    lines = []
    for run in runs:
        pitch, gaps = run[0].pitch or 0, np.diff([span.box.y2 for span in run])
        pane = Pane(pitch, float(gaps[gaps > pitch].min())) if (gaps > pitch).any() else None
        lines += [Line(span.text, _quad(span), "high", "pdf", pane) for span in run]
    return lines


def without(pixels: Pixels, spans: Sequence[TextSpan]) -> Pixels:
    rest = pixels.copy()
    for span in spans:
        x1, y1, x2, y2 = whole_pixels(span.box)
        area = np.s_[max(y1 - 1, 0) : max(y2 + 1, 0), max(x1 - 2, 0) : max(x2 + 2, 0)]
        if rest[area].size:
            rest[area] = np.median(pixels[area][::2, ::2], axis=(0, 1))
    return rest


def _continues(previous: TextSpan, span: TextSpan) -> bool:
    """Whether two spans lie on one character grid."""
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
