"""Weighs the icons and borders that the line model sees, and cuts them out of a line."""

import itertools
from dataclasses import replace

import numpy as np

from foveal.ocr.ctc import Symbol, spell
from foveal.ocr.line import Quad, sides
from foveal.ocr.line_input import ALPHABET, BORDER, CJK, ICON, UNKNOWN_SCRIPT
from foveal.ocr.line_model import LineOutput

# In frames, of which a letter has about five.
_CHARACTER_MARGIN, _RUN_MARGIN, WIDEST_DIGIT, _WIDEST_ICON = 4.5, 2, 5, 17
CLEAR_ICON = 0.92
_CLEAR_SPACE = 0.75
_WIDEST_GLYPH, _LIKE_AN_ICON = 9, 0.13
_NARROWEST_PART = 2
_TRACE_OF_TEXT, _TRACE_OF_IDEOGRAPH = 0.1, 0.005
_SIGNS = "+±"
_MAYBE_A_SIGN, _SIGN_PROBABILITY = 0.05, 0.85
_TEXT_CLASSES = [n for n, one in enumerate(ALPHABET) if n and one not in (" ", ICON, BORDER)]
_SIGN_CLASSES = [ALPHABET.index(sign) for sign in _SIGNS]
_CAUTION = 2
"""Text that is taken for an icon is lost without a trace, so a doubt counts this many times."""


def rated_symbols(output: LineOutput) -> list[Symbol]:
    """Return the symbols, where an icon's or a border's probability is that of being no text."""
    symbols, rest = _leading_icon(output)
    texts = [" ", *(symbol.text for symbol in rest), " "]
    for n, symbol in enumerate(rest):
        if symbol.text in (ICON, BORDER):
            frames = output.probabilities[symbol.start : symbol.stop]
            is_apart = texts[n] == texts[n + 2] == " "
            signs = frames[:, _SIGN_CLASSES].max(0)
            doubt = min(_CAUTION * float(frames[:, _TEXT_CLASSES].sum(1).max()), 1)
            if len(output.symbols) == 1 and signs.max() > _MAYBE_A_SIGN:
                # A plus icon read as a sign is still true, and a table's result is not lost.
                symbol = replace(symbol, text=_SIGNS[signs.argmax()], probability=_SIGN_PROBABILITY)
            elif symbol.text == BORDER and not is_apart and 0 < n < len(texts) - 3:
                symbol = replace(symbol, text="|", probability=_SIGN_PROBABILITY)
            else:
                is_narrow = symbol.text == ICON and len(frames) <= WIDEST_DIGIT
                is_credible = is_apart and not is_narrow and len(frames) <= _WIDEST_ICON
                symbol = replace(symbol, probability=(1 - doubt) * is_credible)
        symbols.append(symbol)
    return symbols


def _leading_icon(output: LineOutput) -> tuple[list[Symbol], list[Symbol]]:
    """Split off a glyph that stands apart before CJK text and looks at all like an icon."""
    symbols, end = output.symbols, spell(output.symbols).find(f" {CJK}")
    if end > 0 and (stop := symbols[end - 1].stop) - (start := symbols[0].start) <= _WIDEST_GLYPH:
        likeness = output.probabilities[start:stop, ALPHABET.index(ICON)].max()
        if likeness > _LIKE_AN_ICON:
            return [Symbol(ICON, 1, start, stop)], symbols[end:]
    return [], symbols


def may_be_text(output: LineOutput, symbol: Symbol) -> bool:
    """Return whether a symbol is a character, or an icon in which one is at all probable."""
    if symbol.text not in (ICON, BORDER):
        return True
    frames = output.probabilities[symbol.start : symbol.stop]
    text, ideograph = frames[:, _TEXT_CLASSES].sum(1), frames[:, ALPHABET.index(CJK)]
    return bool((text > _TRACE_OF_TEXT).any() or (ideograph > _TRACE_OF_IDEOGRAPH).any())


def may_hide_a_letter(symbols: list[Symbol]) -> bool:
    """Return whether an icon is barely apart from a small letter, and may be its word's first."""
    return any(
        (icon.text, space.text) == (ICON, " ")
        and space.probability < _CLEAR_SPACE
        and letter.text.islower()
        for icon, space, letter in zip(symbols, symbols[1:], symbols[2:], strict=False)
    )


def split_at_icons(
    output: LineOutput, symbols: list[Symbol], quad: Quad, least: float = 0
) -> list[tuple[list[Symbol], Quad]]:
    """Return each run between the icons and borders of `least` probability, and its quad.

    `symbols` are those within `quad`, which is the output's or a part of it.
    """

    def is_cut(symbol: Symbol) -> bool:
        return symbol.text in (ICON, BORDER) and symbol.probability >= least

    groups = [(cut, list(group)) for cut, group in itertools.groupby(symbols, is_cut)]
    runs = []
    for n, (cut, group) in enumerate(groups):
        if cut or not spell(group).strip():
            continue
        inked = [index for index, symbol in enumerate(group) if symbol.text != " "]
        run, part = group[inked[0] : inked[-1] + 1], quad.copy()
        start, stop = run[0].start - _margin(run[0]), run[-1].stop + _margin(run[-1])
        if n:
            # A doubtful start may hide a letter, which a second reading must get to see.
            earliest = groups[n - 1][1][-1].stop + 0.5
            start = max(start, earliest) if run[0].probability > _CLEAR_SPACE else earliest
            part[[0, 3]] = output.part(start, stop)[[0, 3]]
        if groups[n + 1 :]:
            stop = min(stop, groups[n + 1][1][0].start - 0.5)
            part[[1, 2]] = output.part(start, stop)[[1, 2]]
        if np.dot(part[1] - part[0], quad[1] - quad[0]) >= _NARROWEST_PART * sides(quad)[0]:
            runs.append((run, part))
    return runs


def _margin(symbol: Symbol) -> float:
    return _RUN_MARGIN if symbol.text in (CJK, UNKNOWN_SCRIPT, ICON) else _CHARACTER_MARGIN
