"""Finds the added and removed lines of a diff."""

import re
from collections.abc import Iterator, Sequence

from foveal.imaging.colour import Colour, chroma, colour_distance
from foveal.page.marks.hues import INK_CHROMA, Hue, hue_of, tint_of
from foveal.page.marks.layout import Layout
from foveal.page.marks.passages import Passage
from foveal.page.marks.words import Phrase
from foveal.schema.base import Box, MarkName

_SIGNS: dict[str, tuple[Hue, MarkName]] = {"+": ("green", "added"), "-": ("red", "removed")}
_SIGNED = re.compile(r"(?:\d+\s*){0,2}([-+])")
_HEADER = re.compile(r"(?:\+\+\+|---) [ab/]")
_LEAST_TINT = 9
_STRONGEST_FILL = 150
_SHORTEST_BAND = 10
"""In line heights."""


def find_changes(layout: Layout, passages: Sequence[Passage]) -> dict[Phrase, MarkName]:
    """Return the phrases on the tinted bands of a diff, or on its signed and coloured lines."""
    code = [p for passage in passages if _may_be_diff(passage) for p in passage.phrases]
    return {**_banded(layout, code), **dict(_signed(layout, code))}


def _may_be_diff(passage: Passage) -> bool:
    return passage.is_monospaced or passage.is_code


def _banded(layout: Layout, code: Sequence[Phrase]) -> dict[Phrase, MarkName]:
    base = _usual_fill(layout, code)
    tints: dict[Phrase, Hue] = {}
    for phrase in code:
        tint = tint_of(phrase.fill, base, _LEAST_TINT)
        if phrase in tints or tint not in ("red", "green", "teal", "yellow"):
            continue
        layout.checkpoint()
        if band := _band(layout, phrase, base):
            level = Box(band.x1, phrase.box.y1, band.x2, phrase.box.y2)
            tint = "green" if tint == "yellow" and phrase.fill[1] > phrase.fill[0] else tint
            for other in layout.near(level):
                if colour_distance(other.fill, base) >= _LEAST_TINT / 2:
                    tints.setdefault(other, tint)
    # One red band is as often the line that failed, and a teal one a selection.
    hues = set(tints.values())
    is_paired = "red" in hues and bool(hues & {"green", "teal"})
    has_minus = any(tint == "red" and _sign(phrase) == "-" for phrase, tint in tints.items())
    names: dict[Hue, MarkName] = {"green": "added"}
    if is_paired or has_minus:
        names["red"] = "removed"
    if is_paired and "green" not in hues:
        names["teal"] = "added"
    return {p: names[tint] for p, tint in tints.items() if tint in names and not _is_gutter(p)}


def _band(layout: Layout, phrase: Phrase, base: Colour) -> Box | None:
    """Return the tinted row behind a phrase, if it is long and the text on it keeps its colour."""
    if chroma(phrase.fill) > _STRONGEST_FILL:
        return None
    band = layout.patch(phrase, colour_distance(phrase.fill, base) * 0.5, bridge=0.3)
    # Changed words have a stronger tint than their row, and so look like its ends.
    for side in (band.x1 - phrase.height, band.x2):
        beyond = layout.colour_in(Box(side, phrase.box.y1, side + phrase.height, phrase.box.y2))
        if beyond and tint_of(beyond, base, _LEAST_TINT) == tint_of(phrase.fill, base, _LEAST_TINT):
            line = phrase.line.box
            return Box(min(band.x1, line.x1), band.y1, max(band.x2, line.x2), band.y2)
    return band if band.width > _SHORTEST_BAND * phrase.height else None


def _signed(layout: Layout, code: Sequence[Phrase]) -> Iterator[tuple[Phrase, MarkName]]:
    found: dict[Phrase, MarkName] = {}
    for phrase in code:
        hue, name = _SIGNS.get(_sign(phrase), (None, None))
        if not name or phrase.words[0].start or _HEADER.match(phrase.text):
            continue
        rest = layout.near(phrase.box._replace(x2=layout.pixels.shape[1]))
        row = []
        for other in sorted(rest, key=lambda one: one.box.x1):
            if hue_of(other.ink, INK_CHROMA) != hue:
                break
            row.append(other)
        if any(other.is_label for other in row):
            found |= dict.fromkeys(row, name)
    # A list or a column of losses has one sign too, so a diff shows both or a hunk's header.
    if len(set(found.values())) == 2 or any(p.text.startswith("@@") for p in code):
        yield from found.items()


def _sign(phrase: Phrase) -> str:
    signed = _SIGNED.match(phrase.line.text)
    return signed[1] if signed else ""


def _is_gutter(phrase: Phrase) -> bool:
    return all(word.text.strip("+-").isdigit() or word.text in "+-" for word in phrase.words)


def _usual_fill(layout: Layout, code: Sequence[Phrase]) -> Colour:
    """Return the fill of unchanged code: of the fills that are common, the greyest."""
    widths: dict[Colour, float] = {}
    for phrase in code:
        widths[phrase.fill] = widths.get(phrase.fill, 0) + phrase.box.width
    most = max(widths.values(), default=0)
    common = [fill for fill, width in widths.items() if width > 0.25 * most]
    return min(
        common, key=lambda fill: (chroma(fill) // 6, -widths[fill]), default=layout.background
    )
