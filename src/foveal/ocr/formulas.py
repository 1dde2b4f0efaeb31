"""Puts a placeholder in the place of each displayed formula that a line of text cannot hold."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from foveal.geometry import are_level, enclosing, gap, intersection, linked
from foveal.imaging.arrays import Pixels
from foveal.ocr.inline_fractions import with_fractions_joined
from foveal.ocr.line import OcrLine, corners
from foveal.schema.base import Box

FORMULA = "[formula]"
_RELATIONS, _LARGE_OPERATORS = "=≡≈≠≤≥∝", "∑∏∫∮"
_RELATION = re.compile(f"[{_RELATIONS}{_LARGE_OPERATORS}]")
_OPERATOR = re.compile(f"[-+−×·±/∂∇√(\\[{_RELATIONS}{_LARGE_OPERATORS}]")
_OPEN_ENDED = re.compile(f"^[-+−{_RELATIONS}]|[-+−{_RELATIONS}]$")
_MATHEMATICAL = re.compile("[\u0391-\u03f5µ×\u2200-\u22ff]")
_WORD = re.compile("[A-Za-z][a-z]{3}|[A-Z]{4}|[\u0400-\u08ff\u3040-\ud7ff]")
_EQUATION_NUMBER = re.compile(r"(?:^| )\(\d{1,3}(?:\.\d+)?[a-z]?\)$")
_FEWEST_OPERATORS, _FEWEST_LETTERS = 2, 3
# In line heights.
_BESIDE, _ABOVE, _SHIFTED = 0.6, 0.3, 0.25


def with_mathematics(lines: list[OcrLine], pixels: Pixels) -> list[OcrLine]:
    """Return the lines with displayed formulas named, and the small fractions left written out."""
    return with_fractions_joined(with_formulas_named(lines), pixels)


def with_formulas_named(lines: list[OcrLine]) -> list[OcrLine]:
    """Return the lines with `FORMULA` for the pieces of each such formula."""
    pieces = [line for line in lines if _is_symbols(line)]
    if not any(_RELATION.search(piece.text) for piece in pieces):
        return lines
    named: dict[OcrLine, OcrLine | None] = {}
    for indexes in linked([_reach(piece.box) for piece in pieces], 128):
        group = [pieces[n] for n in indexes]
        if any(_RELATION.search(piece.text) for piece in group) and (
            _is_stacked(group) or _is_misread(group, lines)
        ):
            numbers = "".join(n[0] for p in group if (n := _EQUATION_NUMBER.search(p.text)))
            quad = corners(enclosing(piece.box for piece in group))
            named |= dict.fromkeys(group)
            named[group[0]] = replace(group[0], text=FORMULA + numbers, quad=quad, confidence="low")
    return [kept for line in lines if (kept := named.get(line, line))]


def _is_symbols(line: OcrLine) -> bool:
    return not (line.grid or _WORD.search(line.text) or _EQUATION_NUMBER.fullmatch(line.text))


def _reach(box: Box) -> Box:
    across, down = _BESIDE * box.height, _ABOVE * box.height
    return Box(box.x1 - across, box.y1 - down, box.x2 + across, box.y2 + down)


def _is_stacked(group: Sequence[OcrLine]) -> bool:
    """Return whether an operator leads into pieces above and below it, as of a fraction or sum."""
    large = [piece.box for piece in group if not set(piece.text).isdisjoint(_LARGE_OPERATORS)]
    if any(not are_level(box, piece.box) for box in large for piece in group):
        return True
    operators = [piece.box for piece in group if _OPEN_ENDED.search(piece.text)]
    for one, other in combinations((piece.box for piece in group), 2):
        if intersection(one, other).width > 0.5 * min(one.width, other.width):
            top, bottom = sorted((one.centre[1], other.centre[1]))
            shift = _SHIFTED * min(one.height, other.height)
            if any(
                top + shift < box.centre[1] < bottom - shift
                and intersection(box, one).width < shift
                for box in operators
            ):
                return True
    return False


def _is_misread(group: Sequence[OcrLine], lines: Sequence[OcrLine]) -> bool:
    """Return whether OCR doubts a formula that stands alone. It flattens powers and indexes."""
    text = " ".join(piece.text for piece in group)
    if all(piece.confidence == "high" for piece in group) or not _MATHEMATICAL.search(text):
        return False
    richest = max(group, key=lambda piece: len(_OPERATOR.findall(piece.text)))
    return (
        len(_OPERATOR.findall(richest.text)) >= _FEWEST_OPERATORS
        and sum(map(str.isalpha, text)) >= max(_FEWEST_LETTERS, sum(map(str.isdigit, text)))
        and not any(
            are_level(richest.box, line.box) and gap(richest.box, line.box) < richest.box.height
            for line in lines
            if _WORD.search(line.text)
        )
    )
