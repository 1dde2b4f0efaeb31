"""Joins a PDF's glyphs into lines and table cells."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from PIL import Image

from foveal.geometry import clamp, enclosing, whole_pixels
from foveal.images.pdf.glyphs import PdfGlyph
from foveal.images.pdf.strikes import struck_ranges
from foveal.images.pdf.trust import is_trustworthy
from foveal.images.picture import TextSpan
from foveal.schema.base import Box

# Distances are in ems.
_WORD_GAP = 0.15
_CELL_GAP = 0.9
_MONOSPACED_CELL_GAP = 1.5
_GAP_THAT_MAY_HOLD_A_RULE = 0.35
_BASELINE_SHIFT = 0.5
_RULE_CONTRAST = 32
_NARROW, _WIDE = set("iljtfrI.,:;!|'()[]"), set("abdeghmnopquwABCDEGHKMNOPQRSUVWXYZ0123456789=+")
# Ligatures, and the radicals that some writers store in place of Han characters.
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")

Run = list[PdfGlyph]


def join_spans(glyphs: Sequence[PdfGlyph], background: Image.Image) -> list[TextSpan]:
    """Join glyphs into spans, and return those that can be trusted.

    `background`, the page without text, shows a table's rules.
    """
    joiner = _Joiner(_monospaced_fonts(glyphs), background)
    spans = (joiner.span(_past_bullet(run)) for run in joiner.merge_runs(joiner.runs(glyphs)))
    return [span for span in spans if span.box.area and is_trustworthy(span.text)]


class _Joiner:
    def __init__(self, widths: dict[int, float], background: Image.Image) -> None:
        self._widths, self._background = widths, background

    def runs(self, glyphs: Sequence[PdfGlyph]) -> list[Run]:
        runs: list[Run] = []
        for glyph in glyphs:
            if runs and self._continues(runs[-1][-1], glyph):
                runs[-1].append(glyph)
            else:
                runs.append([glyph])
        return runs

    def merge_runs(self, runs: list[Run]) -> Iterator[Run]:
        """Merge the runs that continue each other on one baseline.

        Some files paint a line in several passes, its bold words last.
        """
        rows: dict[tuple[int, int], list[Run]] = defaultdict(list)
        for run in runs:
            rows[run[0].turn, round(_position(run[0])[1])].append(run)
        for row in rows.values():
            line, *others = sorted(row, key=lambda run: _position(run[0])[0])
            for run in others:
                if self._continues(line[-1], run[0]):
                    spaced = _gap(line[-1], run[0]) > _WORD_GAP
                    line += [replace(run[0], after_space=spaced), *run[1:]]
                else:
                    yield line
                    line = run
            yield line

    def span(self, run: Run) -> TextSpan:
        pitch = self._pitch(run)
        main = max(run, key=lambda glyph: glyph.em)
        pieces = [_spelling(run[0], main)]
        for before, glyph in pairwise(run):
            if pitch and before.text.isascii():
                spaces = max(round(_step(before, glyph) / pitch) - 1, 0)
            else:
                spaces = glyph.after_space
            pieces.append(" " * spaces + _spelling(glyph, main))
        struck = tuple(
            (len(_joined(pieces[:first])), len(_joined(pieces[:stop])))
            for first, stop in self._struck(run, main)
        )
        box = enclosing(box for glyph in run for box in (glyph.ink, _body(glyph)))
        box = clamp(box, *self._background.size)
        return TextSpan(_joined(pieces), box, pitch, run[0].turn, struck=struck)

    def _struck(self, run: Run, main: PdfGlyph) -> list[tuple[int, int]]:
        def crop(upright: Box) -> Image.Image:
            box = whole_pixels(_upright(upright, -main.turn % 360))
            return self._background.crop(box).rotate(-main.turn, expand=True)

        cells = [_upright(glyph.cell, glyph.turn) for glyph in run]
        return struck_ranges(cells, _upright(_body(main), main.turn), crop)

    def _continues(self, before: PdfGlyph, glyph: PdfGlyph) -> bool:
        em = max(before.em, glyph.em)
        shift = abs(_position(glyph)[1] - _position(before)[1]) / em
        if before.turn != glyph.turn or shift > _BASELINE_SHIFT or _step(before, glyph) < -em:
            return False
        gap, monospaced = _gap(before, glyph), {before.font, glyph.font} <= self._widths.keys()
        cell_gap = _MONOSPACED_CELL_GAP if monospaced else _CELL_GAP
        # Columns of figures are set closer than columns of words.
        if gap > (cell_gap / 2 if (before.text + glyph.text).isdigit() else cell_gap):
            return False
        return gap < _GAP_THAT_MAY_HOLD_A_RULE or not self._ruled_apart(before, glyph)

    def _ruled_apart(self, before: PdfGlyph, glyph: PdfGlyph) -> bool:
        first, second = _upright(_body(before), before.turn), _upright(_body(glyph), glyph.turn)
        between = _upright(Box(first.x2, first.y1, second.x1, first.y2), -glyph.turn % 360)
        if not (between := clamp(between, *self._background.size)).area:
            return False
        strip = self._background.crop(whole_pixels(between)).convert("L")
        size = (1, strip.height) if glyph.turn % 180 else (strip.width, 1)
        shades = strip.resize(size, Image.Resampling.BOX).tobytes()
        # A rule is darker than both its sides; the edge of a highlight is not.
        return min(shades[0], shades[-1]) - min(shades) > _RULE_CONTRAST

    def _pitch(self, run: Run) -> float | None:
        plain = [glyph for glyph in run if glyph.text.isascii()]
        if not plain or any(glyph.font not in self._widths for glyph in plain):
            return None
        width = self._widths[plain[0].font] * plain[0].em
        steps = [_step(*pair) for pair in pairwise(run)]
        # Letter spacing makes the grid a little wider or narrower than the font.
        single = [step for step in steps if 0.7 * width < step < 1.3 * width]
        return median(single) if single else width


def _monospaced_fonts(glyphs: Sequence[PdfGlyph]) -> dict[int, float]:
    """Return the character width, in ems, of each font whose narrow and wide letters match."""
    widths: dict[int, dict[str, float]] = defaultdict(dict)
    for glyph in glyphs:
        if glyph.text.isascii():
            widths[glyph.font][glyph.text] = _upright(glyph.cell, glyph.turn).width / glyph.em
    found = {}
    for font, by_letter in widths.items():
        usual = median(by_letter.values())
        alike = {letter for letter, width in by_letter.items() if abs(width - usual) < 0.02}
        if len(alike) >= 0.8 * len(by_letter) and alike & _NARROW and alike & _WIDE:
            found[font] = usual
    return found


def _past_bullet(run: Run) -> Run:
    """Drop a leading bullet that cannot be decoded.

    Bullets often come from fonts without an encoding, which should not cost their lines.
    """
    return run[1:] if run[1:] and run[1].after_space and not is_trustworthy(run[0].text) else run


def _joined(pieces: Sequence[str]) -> str:
    """Return the pieces as one text, with surrogates paired and ligatures spelt out."""
    text = "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _PRESENTATION_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)


def _spelling(glyph: PdfGlyph, main: PdfGlyph) -> str:
    """Return a glyph's text, as a superscript if it is small and raised.

    A power or a footnote mark must not become a digit of the number before it.
    """
    raised = _position(main)[1] - _position(glyph)[1] > 0.2 * main.em
    small = glyph.em < 0.9 * main.em
    return glyph.text.translate(_SUPERSCRIPTS) if raised and small else glyph.text


def _upright(box: Box, turn: int) -> Box:
    """Return the box in a frame where text with that turn runs from left to right."""
    for _ in range(turn // 90):
        box = Box(-box.y2, box.x1, -box.y1, box.x2)
    return box


def _position(glyph: PdfGlyph) -> tuple[float, float]:
    """Return how far along its line the glyph starts, and where its baseline is."""
    return _upright(Box(*glyph.origin, *glyph.origin), glyph.turn)[:2]


def _body(glyph: PdfGlyph) -> Box:
    """Return a glyph's cell at the usual line height, as the heights that fonts state vary."""
    cell, baseline = _upright(glyph.cell, glyph.turn), _position(glyph)[1]
    body = Box(cell.x1, baseline - 0.8 * glyph.em, cell.x2, baseline + 0.2 * glyph.em)
    return _upright(body, -glyph.turn % 360)


def _step(before: PdfGlyph, glyph: PdfGlyph) -> float:
    return _position(glyph)[0] - _position(before)[0]


def _gap(before: PdfGlyph, glyph: PdfGlyph) -> float:
    gap = _upright(glyph.cell, glyph.turn).x1 - _upright(before.cell, before.turn).x2
    return gap / max(before.em, glyph.em)
