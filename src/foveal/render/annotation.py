"""Draws a picture of what was found, for a person to check it against."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageFont

from foveal.schema.base import Change, Confidence
from foveal.schema.evidence import Kind, Observation, Pane


class _Style(NamedTuple):
    colour: str
    meaning: str


# Mostly the Okabe-Ito palette, which colour-blind readers can tell apart. The page has the same.
_TEXTS: dict[Confidence, _Style] = {
    "high": _Style("#009e73", "high: safe to copy"),
    "medium": _Style("#e69f00", "medium"),
    "low": _Style("#d55e00", "low"),
}
_KINDS: dict[Kind, _Style] = {
    "control": _Style("#0072b2", "control"),
    "table": _Style("#cc79a7", "table"),
    "chart": _Style("#56b4e9", "chart"),
    "diagram": _Style("#7b52d1", "diagram"),
    "code": _Style("#c9bd00", "code"),
    "object": _Style("#8c5a2b", "object"),
    "defect": _Style("#e00000", "defect"),
}
_CHANGES: dict[Change, _Style] = {
    "added": _Style("#009e73", "added"),
    "removed": _Style("#d55e00", "removed"),
    "text": _Style("#e69f00", "text changed"),
    "color": _Style("#cc79a7", "colour or state changed"),
    "moved": _Style("#0072b2", "moved"),
}
_MATCH = _Style("#e6007e", "match, with its click point")
_PANE = _Style("#4d4d4d", "pane")
_ASIDE = _Style("#b0b6c0", "other")
_PIXELS_PER_STROKE = 900
_LONGEST_NAME = 24


def annotate(
    image: Image.Image,
    observations: Sequence[Observation],
    matches: Sequence[str] = (),
    *,
    compared: bool = False,
    panes: Sequence[Pane] = (),
) -> Image.Image:
    """Return the image with each observation boxed and numbered, above a key to the colours.

    Matches, and the changes of images that were `compared`, stand out, and the rest is grey.
    """
    ranks = {name: rank for rank, name in enumerate(matches, 1)}
    styled = [(seen, _style(seen, ranks, compared)) for seen in observations]
    order = [_MATCH, *_CHANGES.values(), *_TEXTS.values(), *_KINDS.values(), _PANE]
    panes = () if ranks or compared else panes
    used = {*(style for _, style in styled), *(_PANE for _ in panes)}
    swatches = [
        _Style(s.text, f"{s.text} {s.share or 0:.0%}") for s, _ in styled if s.kind == "color"
    ]
    easel = _Easel(image, [*(style for style in order if style in used), *swatches])

    boxed = [(seen, style) for seen, style in styled if seen.pixel_box and seen.kind != "color"]
    boxed.sort(key=lambda one: (one[1] != _ASIDE, one[0].kind != "text"))
    for pane in panes:
        easel.frame(pane)
    for seen, style in boxed:
        easel.outline(
            seen, style.colour, bold=seen.id in ranks or seen.kind in ("change", "defect")
        )
    for seen, style in boxed:
        if style != _ASIDE:
            easel.label(seen, _caption(seen, ranks), style.colour)
        if seen.click and seen.id in ranks:
            easel.target(*seen.click)
    return easel.canvas


def _style(seen: Observation, ranks: dict[str, int], compared: bool) -> _Style:
    if seen.id in ranks:
        return _MATCH
    if seen.change:
        return _CHANGES[seen.change]
    if ranks or compared or seen.kind == "color":
        return _ASIDE
    return _KINDS.get(seen.kind, _TEXTS[seen.confidence])


def _caption(seen: Observation, ranks: dict[str, int]) -> str:
    words = [seen.id.removeprefix("obs_")]
    if seen.id in ranks:
        words.append(f"match {ranks[seen.id]}")
    elif seen.kind == "object" or (seen.role == "icon" and seen.text):
        words += seen.text[:_LONGEST_NAME].split()
    elif seen.kind != "text":
        words.append(seen.change or seen.defect or seen.role or seen.symbology or seen.kind)
    if seen.checked is not None:
        words.append("on" if seen.checked else "off")
    if seen.disabled:
        words.append("disabled")
    marks = dict.fromkeys(mark.mark for mark in seen.marks or ())
    return " ".join([*words, *(mark for mark in marks if mark not in words)])


class _Easel:
    """A copy of the image with its key below, and ways to mark it at a size that suits it."""

    def __init__(self, image: Image.Image, key: Sequence[_Style]) -> None:
        self._size = image.size
        self._stroke = stroke = 1 + min(image.size) // _PIXELS_PER_STROKE
        self._font = ImageFont.load_default(size=11 * stroke)
        self._tag_height, space = 12 * stroke, 6 * stroke
        places: list[tuple[float, int]] = []
        x, y = float(space), image.height + space
        for style in key:
            if x > space and x + self._width(style.meaning) > image.width:
                x, y = space, y + self._tag_height + space
            places.append((x, y))
            x += self._width(style.meaning) + space
        self.canvas = Image.new("RGB", (image.width, y + self._tag_height + space), "white")
        self.canvas.paste(image)
        self._pen = ImageDraw.Draw(self.canvas)
        for place, style in zip(places, key, strict=True):
            self._tag(*place, style.meaning, style.colour)

    def outline(self, seen: Observation, colour: str, bold: bool) -> None:
        x1, y1, x2, y2 = seen.pixel_box or (0, 0, 0, 0)
        width = self._stroke * (1 + bold)
        edges = x1 - width, y1 - width, x2 + width - 1, y2 + width - 1
        self._pen.rectangle(edges, outline=colour, width=width)

    def frame(self, pane: Pane) -> None:
        """Draw a pane's edge in two tones, to show on any ground, and its role at bottom right."""
        x1, y1, x2, y2 = pane.pixel_box
        for colour, width in (("white", 3), (_PANE.colour, 2)):
            self._pen.rectangle((x1, y1, x2, y2), outline=colour, width=width * self._stroke)
        self._tag(
            max(x2 - self._width(pane.role), 0), y2 - self._tag_height, pane.role, _PANE.colour
        )

    def label(self, seen: Observation, text: str, colour: str) -> None:
        """Draw an observation's box and number. A line's goes beside it, clear of others."""
        x1, y1, x2, y2 = seen.pixel_box or (0, 0, 0, 0)
        above = y1 - self._tag_height - self._stroke
        x, y = (x2, y1) if seen.kind == "text" else (x1 - self._stroke, above if above >= 0 else y2)
        left = max(min(x, self._size[0] - self._width(text)), 0)
        self._tag(left, y if y < self._size[1] else y1, text, colour)

    def target(self, x: int, y: int) -> None:
        for radius, colour in ((5, "white"), (3, _MATCH.colour)):
            self._pen.circle((x, y), radius * self._stroke, fill=colour)

    def _width(self, text: str) -> float:
        return self._font.getlength(text) + 4 * self._stroke

    def _tag(self, x: float, y: float, text: str, colour: str) -> None:
        ink = "black" if ImageColor.getcolor(colour, "L") in range(110, 256) else "white"
        self._pen.rectangle((x, y, x + self._width(text), y + self._tag_height), fill=colour)
        self._pen.text(
            (x + 2 * self._stroke, y + self._tag_height / 2), text, ink, self._font, "lm"
        )
