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
from foveal.images.pdf.glyph_order import RIGHT_TO_LEFT, in_typed_order, in_visual_order
from foveal.images.pdf.glyphs import WORD_GAP, PdfGlyph, gap_between, upright
from foveal.images.pdf.strikes import struck_ranges
from foveal.images.pdf.trust import is_trustworthy
from foveal.images.picture import TextSpan
from foveal.schema.base import Box

# Distances are in ems.
_CELL_GAP = 0.9
_MONOSPACED_CELL_GAP = 1.5
_GAP_THAT_MAY_HOLD_A_RULE = 0.35
_BASELINE_SHIFT, _SCRIPT_SHIFT = 0.35, 0.5
_RULE_CONTRAST = 32
_NARROW, _WIDE = set("iljtfrI.,:;!|'()[]"), set("abdeghmnopquwABCDEGHKMNOPQRSUVWXYZ0123456789=+")
# Ligatures, mathematical italics, and radicals that some writers store for Han characters.
_PRESENTATION_FORMS = re.compile(
    "[\ufb00-\ufb06\u2f00-\u2fd5\u210e\U0001d434-\U0001d467\U0001d6e2-\U0001d71b]"
)
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_RELATIONS = set("=≡≈≠∝")
_SCRIPT = "\x01"
"""Stands before `^` or `_` and each raised or lowered glyph, until those are joined."""
_SCRIPTS = re.compile(rf" ?{_SCRIPT}([_^]).(?: ?{_SCRIPT}\1.)*")

Run = list[PdfGlyph]


def join_spans(glyphs: Sequence[PdfGlyph], background: Image.Image) -> list[TextSpan]:
    """Join glyphs into spans, and return those that can be trusted.

    `background`, the page without text, shows a table's rules.
    """
    joiner = _Joiner(_monospaced_fonts(glyphs), background)
    runs = joiner.merge_runs(joiner.runs(in_visual_order(glyphs)))
    spans = (joiner.span(_past_bullet(run)) for run in runs)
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
            rows[run[0].turn, round(run[0].position[1])].append(run)
        for row in rows.values():
            line, *others = sorted(row, key=lambda run: run[0].position[0])
            for run in others:
                if self._continues(line[-1], run[0]):
                    spaced = gap_between(line[-1], run[0]) > WORD_GAP
                    line += [replace(run[0], after_space=spaced), *run[1:]]
                else:
                    yield line
                    line = run
            yield line

    def span(self, run: Run) -> TextSpan:
        pitch = self._pitch(run)
        main = max(run, key=lambda glyph: glyph.em)
        in_formula = any(glyph.text in _RELATIONS for glyph in run)
        pieces = [_spelling(run[0], main, in_formula)]
        for before, glyph in pairwise(run):
            if pitch and before.text.isascii():
                spaces = max(round(_step(before, glyph) / pitch) - 1, 0)
            else:
                spaces = glyph.after_space
            pieces.append(" " * spaces + _spelling(glyph, main, in_formula))
        struck = tuple(
            (len(_joined(pieces[:first])), len(_joined(pieces[:stop])))
            for first, stop in self._struck(run, main)
        )
        box = enclosing(box for glyph in run for box in (glyph.ink, _body(glyph)))
        box = clamp(box, *self._background.size)
        if not RIGHT_TO_LEFT.search(text := _joined(pieces)):
            return TextSpan(text, box, pitch, run[0].turn, struck)
        typed = in_typed_order(text)
        words = [in_typed_order(text[start:stop]).strip() for start, stop in struck]
        struck = tuple((at, at + len(one)) for one in words if (at := typed.find(one)) >= 0)
        return TextSpan(typed, box, pitch, run[0].turn, struck, is_reordered=True)

    def _struck(self, run: Run, main: PdfGlyph) -> list[tuple[int, int]]:
        def crop(level: Box) -> Image.Image:
            box = whole_pixels(upright(level, -main.turn % 360))
            return self._background.crop(box).rotate(-main.turn, expand=True)

        cells = [upright(_body(glyph), glyph.turn) for glyph in run]
        return struck_ranges(cells, upright(_body(main), main.turn), crop)

    def _continues(self, before: PdfGlyph, glyph: PdfGlyph) -> bool:
        em = max(before.em, glyph.em)
        shift = abs(glyph.position[1] - before.position[1]) / em
        # Only smaller glyphs are powers or indexes. One of the same size is part of a fraction.
        limit = _SCRIPT_SHIFT if min(before.em, glyph.em) < 0.9 * em else _BASELINE_SHIFT
        if before.turn != glyph.turn or shift > limit or _step(before, glyph) < -em:
            return False
        gap, monospaced = (
            gap_between(before, glyph),
            {before.font, glyph.font} <= self._widths.keys(),
        )
        cell_gap = _MONOSPACED_CELL_GAP if monospaced else _CELL_GAP
        # Columns of figures are set closer than columns of words.
        if gap > (cell_gap / 2 if (before.text + glyph.text).isdigit() else cell_gap):
            return False
        return gap < _GAP_THAT_MAY_HOLD_A_RULE or not self._ruled_apart(before, glyph)

    def _ruled_apart(self, before: PdfGlyph, glyph: PdfGlyph) -> bool:
        first, second = upright(_body(before), before.turn), upright(_body(glyph), glyph.turn)
        between = upright(Box(first.x2, first.y1, second.x1, first.y2), -glyph.turn % 360)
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
            widths[glyph.font][glyph.text] = upright(glyph.cell, glyph.turn).width / glyph.em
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
    text = _PRESENTATION_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    return _with_scripts_joined(text)


def _spelling(glyph: PdfGlyph, main: PdfGlyph, in_formula: bool) -> str:
    """Return a glyph's text, as a superscript if it is small and raised.

    A power or a footnote mark must not become a digit of the number before it. In a formula,
    other raised and lowered glyphs go in braces, as in TeX.
    """
    rise = (main.position[1] - glyph.position[1]) / main.em
    if glyph.em >= 0.9 * main.em or -0.08 < rise <= 0.2:
        return glyph.text
    if in_formula:
        # The second half of a surrogate pair must follow the first directly.
        is_half = "\udc00" <= glyph.text <= "\udfff"
        return glyph.text if is_half else _SCRIPT + ("^" if rise > 0 else "_") + glyph.text
    return glyph.text.translate(_SUPERSCRIPTS) if rise > 0 else glyph.text


def _with_scripts_joined(formula: str) -> str:
    """Make one of each row of raised or lowered glyphs, and write a plain power as it looks."""

    def written(row: re.Match[str]) -> str:
        script = re.sub(rf" ?{_SCRIPT}.", "", row[0])
        is_power = row[1] == "^" and all(ord(one) in _SUPERSCRIPTS for one in script)
        return script.translate(_SUPERSCRIPTS) if is_power else f"{row[1]}{{{script}}}"

    return _SCRIPTS.sub(written, formula)


def _body(glyph: PdfGlyph) -> Box:
    """Return a glyph's cell at the usual line height, as the heights that fonts state vary."""
    cell, baseline = upright(glyph.cell, glyph.turn), glyph.position[1]
    body = Box(cell.x1, baseline - 0.8 * glyph.em, cell.x2, baseline + 0.2 * glyph.em)
    return upright(body, -glyph.turn % 360)


def _step(before: PdfGlyph, glyph: PdfGlyph) -> float:
    return glyph.position[0] - before.position[0]
