"""Finds the added and removed lines of a diff."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from foveal.imaging.arrays import runs, window
from foveal.imaging.colour import Colour, chroma
from foveal.page.marks.hues import INK_CHROMA, Hue, hue_of, tint_of
from foveal.page.marks.layout import Layout
from foveal.page.marks.passages import Passage
from foveal.page.marks.words import Phrase
from foveal.schema.base import Box, MarkName

_SIGNS: dict[str, tuple[Hue, MarkName]] = {"+": ("green", "added"), "-": ("red", "removed")}
_SIGNED = re.compile(r"(?:\d+\s*){0,2}([-+])")
_HEADER = re.compile(r"(?:\+\+\+|---) [ab/]")
_GUTTER = re.compile(r"[-+\d\s]+")
_NUMBERED = re.compile(r"\d+(?![\d:.,/])")
_LEAST_TINT, _STRONGEST_FILL = 7, 170
# In line heights.
_SHORTEST_BAND, _WIDEST_BREAK = 9, 0.6


def find_changes(layout: Layout, passages: Sequence[Passage]) -> dict[Phrase, MarkName]:
    """Return the phrases on the tinted bands of a diff, or on its signed and coloured lines."""
    code = [p for one in passages if one.is_monospaced or one.is_code for p in one.phrases]
    return _banded(layout, code) or dict(_signed(layout, code)) if code else {}


def _banded(layout: Layout, code: Sequence[Phrase]) -> dict[Phrase, MarkName]:
    base = _usual_fill(code)
    tints: dict[Phrase, Hue] = {}
    for phrase in code:
        if phrase not in tints and (tint := _row_tint(phrase, base)):
            layout.checkpoint()
            band = _band(layout, phrase, base)
            # JPEG spreads the colour of letters around them, but not along the row.
            is_bleed = band.width < phrase.line.box.width + phrase.height and (
                hue_of(phrase.ink, INK_CHROMA)
                or not tint_of(layout.colour_in(band) or base, base, _LEAST_TINT)
            )
            if band.width > _SHORTEST_BAND * phrase.height and not is_bleed:
                tints |= dict.fromkeys(layout.near(band), tint)
    # A red band alone is as often the line that failed, and a teal one a selection.
    hues = set(tints.values())
    is_paired = "red" in hues and len(hues) > 1
    has_minus = any(tint == "red" and _sign(phrase) == "-" for phrase, tint in tints.items())
    names: dict[Hue, MarkName] = {"green": "added"}
    if is_paired or has_minus:
        names["red"] = "removed"
    if is_paired and "green" not in hues:
        names["teal"] = "added"
    if not is_paired and not any(_sign(p) or _NUMBERED.match(p.line.text) for p in code):
        return {}
    return {p: names[tint] for p, tint in tints.items() if tint in names and not _is_gutter(p)}


def _row_tint(phrase: Phrase, base: Colour) -> Hue | None:
    """Return the hue of a phrase's row. Some diffs show a changed line's old side in amber."""
    is_amber = tint_of(phrase.fill, base) == "yellow" and _sign(phrase) == "-"
    return _tint(phrase.fill, base) or ("red" if is_amber else None)


def _tint(fill: Colour, base: Colour) -> Hue | None:
    """Return the hue that a diff has laid over its page, if it has."""
    tint, own = tint_of(fill, base, _LEAST_TINT), hue_of(fill, _LEAST_TINT)
    if tint == "yellow" and own != "blue" and fill[1] > fill[0] + _LEAST_TINT // 2:
        tint = "green"
    elif tint == "pink" and fill[0] > fill[2]:
        tint = "red"
    is_faint_on_tinted = chroma(base) > _LEAST_TINT and chroma(fill) < chroma(base) / 3
    if not own or is_faint_on_tinted or chroma(fill) > _STRONGEST_FILL:
        return None
    return tint if tint in ("red", "green", "teal") else None


def _band(layout: Layout, phrase: Phrase, base: Colour) -> Box:
    """Return how far a row is tinted as a phrase is, faintly or, behind changed words, strongly."""
    row = layout.pixels[window(phrase.box)[0]][1::2].astype(np.int16)
    shift = np.subtract(phrase.fill, base)
    less, other, more = shift.argsort().tolist()
    tint, lead = (
        row[..., more] - row[..., one] - (base[more] - base[one]) for one in (less, other)
    )
    # The other side of a diff is tinted too, but another channel leads there.
    is_tinted = ((tint >= 0.7 * _LEAST_TINT) & (lead > -_LEAST_TINT)).mean(0) > 0.45
    middle, bands = phrase.box.centre[0], runs(is_tinted, _WIDEST_BREAK * phrase.height)
    left, right = next((band for band in bands if band[0] <= middle < band[1]), (middle, middle))
    return phrase.box._replace(x1=left, x2=right)


def _signed(layout: Layout, code: Sequence[Phrase]) -> Iterator[tuple[Phrase, MarkName]]:
    found: dict[Phrase, MarkName] = {}
    for phrase in code:
        hue, name = _SIGNS.get(phrase.text[0], (None, None))
        if not name or phrase.words[0].start or hue_of(phrase.ink, INK_CHROMA) != hue:
            continue
        layout.checkpoint()
        rest = layout.near(phrase.box._replace(x2=layout.pixels.shape[1]))
        row = []
        for other in sorted(rest, key=lambda one: one.box.x1):
            if any(hue_of(w.ink, INK_CHROMA) != hue for w in other.words if len(w.text) > 2):
                break
            row.append(other)
        if any(other.is_label for other in row) and not _HEADER.match(phrase.text):
            found |= dict.fromkeys(row, name)
    # A list or a column of losses has one sign too, so a diff shows both or a hunk's header.
    if len(set(found.values())) == 2 or any(p.text.startswith("@@") for p in code):
        yield from found.items()


def _sign(phrase: Phrase) -> str:
    signed = _SIGNED.match(phrase.line.text)
    return signed[1] if signed else ""


def _is_gutter(phrase: Phrase) -> bool:
    return bool(_GUTTER.fullmatch(phrase.text))


def _usual_fill(code: Sequence[Phrase]) -> Colour:
    """Return the fill of unchanged code: the commonest, unless that is a tint of another."""
    widths: Counter[Colour] = Counter()
    for phrase in code:
        widths[phrase.fill] += int(phrase.box.width)
    ranked = [fill for fill, _ in widths.most_common(4)]
    greyest = min(ranked, key=chroma)
    tint = _tint(ranked[0], greyest)
    # On a teal page the removed rows are the greyest, and the added ones are green beside it.
    if tint == "teal" and any(_tint(fill, ranked[0]) == "green" for fill in ranked):
        return ranked[0]
    return greyest if tint else ranked[0]
