"""Reads a line of a screenshot: with the line model, and with PP-OCR where that is unsure."""

import itertools
import re
from dataclasses import dataclass, field

import numpy as np

from foveal.geometry import whole_pixels
from foveal.imaging.arrays import Pixels, runs
from foveal.imaging.background import grey_contrast
from foveal.ocr.cell_borders import with_borders
from foveal.ocr.cell_format import cut_padded
from foveal.ocr.confidence import SURE, rate_symbols
from foveal.ocr.ctc import Symbol, mean_probability, spell
from foveal.ocr.cyrillic import count_cyrillic, restore_cyrillic
from foveal.ocr.fusion import fuse, is_wide
from foveal.ocr.icons import (
    CLEAR_ICON,
    may_be_text,
    may_hide_a_letter,
    rated_symbols,
    split_at_icons,
)
from foveal.ocr.letter_case import with_measured_case
from foveal.ocr.line import OcrLine, Quad, bounds, sides, slope
from foveal.ocr.line_fit import read_fitted
from foveal.ocr.line_input import ACCENTED, BORDER, CJK, CYRILLIC, ICON, UNKNOWN_SCRIPT
from foveal.ocr.line_model import LineOutput, read_line
from foveal.ocr.orientation import recognise_any_way_up
from foveal.ocr.recognition import Recognition, recognise
from foveal.ocr.spelling import correct_spelling, doubt_look_alikes, doubt_spaces
from foveal.schema.base import weakest

_SHORTEST_EXCERPT = 16
"""In frames, of which a letter has about five."""
_SAMPLED_LINES, _TELLING_LETTERS, _SHORTEST_WORD = 12, 16, 3
_TALLEST_LINE = 140
"""In pixels. Larger lettering is display type or part of a picture."""
_STEEPEST = 0.15
"""In radians. The line model was not trained on slanted lines, and is too sure of them."""
_LEGIBLE, _CLEAR_STROKE, _MOSTLY_SURE = 0.8, 0.7, 0.97
_RARE = re.compile(f"[{ACCENTED}{CYRILLIC}‘’“”]")
"""In Latin text, the line model is not believed on these without a second reading."""
_STRAY_MARK = re.compile(r"[^\w+±-]")
_LIKE_ICONS = frozenset("lJQXx×<>/@©")
"""Alone, these are as often an icon or a part of one."""
_SPACED_MARK = re.compile(r"\w [.,:]\w")
_FEWEST_EVEN, _UNEVEN = 6, 0.25
_LONE_BORDER = re.compile(r"^\| ([^|]+)$|^([^|]+) \|$")
_BESIDE_WIDE_PUNCTUATION = re.compile("(?<=[，。、；！？）]) | (?=[，。、：；！？（）])")


@dataclass
class LineReading:
    """What one quad holds. If it is empty, the quad holds only icons, borders or nothing."""

    lines: list[OcrLine] = field(default_factory=list)
    general: list[Recognition] = field(default_factory=list)
    """PP-OCR's reading of what the line model could not read at all, such as rotated text."""


def read_screen_line(pixels: Pixels, quad: Quad) -> LineReading:
    """Read the text in a quad, as one line for each run between icons and borders."""
    length, height = sides(quad)
    if min(length, height) > _TALLEST_LINE or _STEEPEST < abs(slope(quad)) < 1:
        return LineReading(general=[recognise_any_way_up(pixels, quad, on_screen=True)])
    output, reading = read_fitted(pixels, quad), LineReading()
    is_one_glyph = len(output.symbols) == 1 and output.symbols[0].probability > _LEGIBLE
    if height > 1.3 * length and not (is_one_glyph and height < 2.5 * length):
        turned = recognise_any_way_up(pixels, quad)
        if (
            len(turned.text) > 1
            and turned.quality > _LEGIBLE
            and not _is_junk(turned, output.symbols)
        ):
            return LineReading(general=[turned])
    rated = with_borders(pixels, output, rated_symbols(output))
    for symbols, part in split_at_icons(output, rated, output.quad, least=CLEAR_ICON):
        if _is_beyond_the_model(symbols):
            if not _is_junk(general := recognise(pixels, part), symbols):
                reading.general.append(general)
            continue
        text = spell(symbols)
        is_cyrillic = count_cyrillic(text) > 1 or (count_cyrillic(text) and len(text) < 5)
        doubted = symbols if is_cyrillic else doubt_look_alikes(symbols)
        # PP-OCR tells look-alikes apart by the rest of the line, so it needs all of it.
        is_ambiguous = (
            any(one.text in "Il1" and one.probability < _CLEAR_STROKE for one in doubted)
            or doubted != symbols
        )
        if (
            CJK in text
            or UNKNOWN_SCRIPT in text
            or (not is_cyrillic and (is_ambiguous or _RARE.search(text)))
        ):
            symbols = fuse(output, doubted, recognise(pixels, part))
        elif not is_cyrillic:
            symbols = _with_doubts_checked(pixels, output, doubt_spaces(symbols), part)
        for run, place in split_at_icons(output, symbols, part):
            text = " ".join(
                spell(with_measured_case(pixels, output, _without_false_spaces(run))).split()
            )
            text, confidence = _LONE_BORDER.sub(r"\1\2", text), rate_symbols(run)
            if (
                confidence != "high"
                and _STRAY_MARK.fullmatch(text)
                and ICON in spell(output.symbols)
            ):
                continue  # A part of the icon or arrowhead beside it.
            if may_hide_a_letter(output.symbols) or text in _LIKE_ICONS:
                confidence = weakest([confidence, "medium"])
            if (mended := correct_spelling(text)) != text:
                text, confidence = mended, weakest([confidence, "medium"])
            if len(text) > 2 and not text.strip("^"):
                text = "^" * _count_carets(pixels, place)
            text = _BESIDE_WIDE_PUNCTUATION.sub("", restore_cyrillic(text))
            reading.lines.append(OcrLine(text, place, confidence))
    return reading


def reads_well(pixels: Pixels, quads: list[Quad]) -> bool:
    """Return whether the line model can read the longest lines, as it can only if upright."""
    letters: list[Symbol] = []
    # Chinese and plotted lines tell nothing, so further lines are tried.
    for quad in sorted(quads, key=lambda quad: -sides(quad)[0])[:_SAMPLED_LINES]:
        read = [one for one in read_line(pixels, quad).symbols if one.text.isalnum()]
        letters += read
        if len(letters) >= _TELLING_LETTERS and mean_probability(letters) > 0.9:
            return True
    return False


def reads_clearly(pixels: Pixels, quad: Quad) -> bool:
    """Return whether the line model sees a word in a level quad, and doubts little there."""
    length, height = sides(quad)
    if length < height or abs(slope(quad)) > _STEEPEST:
        return False
    symbols = read_fitted(pixels, quad).symbols
    is_word = sum(one.text.isalnum() for one in symbols) >= _SHORTEST_WORD
    return is_word and CJK not in spell(symbols) and mean_probability(symbols) >= _MOSTLY_SURE


def _without_false_spaces(symbols: list[Symbol]) -> list[Symbol]:
    """Drop the spaces of a monospaced word, where a narrow mark left a gap in its own cell."""
    inked = [one for one in symbols if one.text != " "]
    if len(inked) < _FEWEST_EVEN or not _SPACED_MARK.search(spell(symbols)):
        return symbols
    steps = np.diff([one.start + one.stop for one in inked])
    return inked if np.abs(steps / steps.mean() - 1).max() < _UNEVEN else symbols


def _count_carets(pixels: Pixels, quad: Quad) -> int:
    """Count a row of carets by their tips. A recogniser loses count of so many alike."""
    grey = grey_contrast(cut_padded(pixels, *whole_pixels(bounds(quad)))[..., 1])
    rows = grey[: len(grey) * 2 // 3] > 0.4 * grey.max()
    # The legs cross a row twice as often as the tips, and descenders from above far less.
    counts = [len(runs(row)) for row in rows]
    return next((count for count in counts if count > 0.4 * max(counts)), 1)


def _is_beyond_the_model(symbols: list[Symbol]) -> bool:
    """Return whether a run is in a script that the line model lacks, or is illegible to it."""
    is_foreign = any(one.text == UNKNOWN_SCRIPT and one.probability > 0.6 for one in symbols)
    text = [one for one in symbols if one.text not in (ICON, BORDER, " ")]
    return is_foreign or (bool(text) and mean_probability(text) < _LEGIBLE)


def _is_junk(reading: Recognition, symbols: list[Symbol]) -> bool:
    """Return whether PP-OCR made a character or two of what the line model sees otherwise."""
    ours = "".join(symbol.text for symbol in symbols)
    if len(reading.text) > 2 or UNKNOWN_SCRIPT in ours or count_cyrillic(ours) > 2:
        return False
    if any(map(is_wide, reading.text)):
        seen = max((one.probability for one in symbols if one.text == CJK), default=0)
        return not seen or (seen < 0.5 and (len(reading.text) < 2 or reading.score < 0.98))
    is_credible = reading.text.isascii() and reading.text.isalnum() and reading.quality > 0.97
    return bool(reading.text) and reading.text != ours and not is_credible


def _with_doubts_checked(
    pixels: Pixels, output: LineOutput, symbols: list[Symbol], quad: Quad
) -> list[Symbol]:
    """Return the symbols after PP-OCR has read the words that hold a doubtful one."""
    checked, done, (first, last) = [], 0, output.frames_of(quad)
    doubts = [one.probability < SURE and may_be_text(output, one) for one in symbols]
    for start, stop in _doubtful_spans(symbols, doubts):
        left = symbols[start - 1].start if start else first
        right = symbols[stop].stop if symbols[stop:] else last
        theirs = recognise(pixels, output.part(left, right))
        checked += symbols[done:start] + fuse(output, symbols[start:stop], theirs)
        done = stop
    return checked + symbols[done:]


def _doubtful_spans(symbols: list[Symbol], doubts: list[bool]) -> list[tuple[int, int]]:
    """Return index ranges that cover the doubtful symbols, and that end at sure spaces."""
    cuts = [n for n, one in enumerate(symbols) if one.text == " " and one.probability >= SURE]
    spans: list[tuple[int, int]] = []
    for before, stop in itertools.pairwise([-1, *cuts, len(symbols)]):
        is_doubtful = any(doubts[before + 1 : stop])
        if spans and spans[-1][1] == before:
            start = spans[-1][0]
            if is_doubtful or symbols[before].start - symbols[start].start < _SHORTEST_EXCERPT:
                spans[-1] = (start, stop)
        elif is_doubtful:
            spans.append((before + 1, stop))
    return spans
