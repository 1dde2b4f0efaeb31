"""Draws what systems and style sheets draw without an icon set, as SVG in a square of 100."""

import math
import random
from collections.abc import Callable, Iterator

_VARIANTS = 30
_TURNS = {"down": 0, "left": 90, "up": 180, "right": 270}


def system_glyphs(rng: random.Random) -> Iterator[tuple[str, str]]:
    """Yield meanings with their drawings, in many weights and proportions."""
    drawn: dict[str, Callable[[random.Random], str]] = {
        "close": lambda r: _stroke(r, "M15 15L85 85M85 15L15 85"),
        "plus": lambda r: _stroke(r, "M50 10V90M10 50H90"),
        "minus": lambda r: _stroke(r, "M10 50H90"),
        "check": lambda r: _stroke(r, f"M12 55L{r.uniform(32, 42)} 80L88 {r.uniform(8, 30)}"),
        "square": lambda r: _frame(r, 12, 12, 76, 76),
        "stop": lambda r: _block(12, 12, 76, 76, r.uniform(0, 14)),
        "restore": lambda r: _frame(r, 10, 28, 62, 62) + _stroke(r, "M28 26V10H90V72H74", 8),
        "dot": lambda r: _disc(50, 50, 42),
        "circle": lambda r: _arc(40, 0, 359.9, r.uniform(4, 15)),
        "spinner": _spinner,
        "menu": _menu,
        "more": _dots,
        "more vertical": lambda r: _turned(_dots(r), 90),
        "grid": _grid,
        "battery": _battery,
        "signal": _signal,
        "wifi": _wifi,
        "chevron up down": lambda r: _stroke(r, "M26 36L50 12L74 36M26 64L50 88L74 64", 13),
    }
    for _ in range(_VARIANTS):
        yield from ((meaning, draw(rng)) for meaning, draw in drawn.items())
        for side, turn in _TURNS.items():
            depth = rng.uniform(17, 26)
            corners = f"M10 {50 - depth}L50 {50 + depth}L90 {50 - depth}"
            yield f"chevron {side}", _turned(_stroke(rng, corners), turn)
            depth = rng.uniform(19, 36)
            caret = f'<path d="M10 {50 - depth}L50 {50 + depth}L90 {50 - depth}z"/>'
            yield "play" if side == "right" else f"caret {side}", _turned(caret, turn)
            half = rng.uniform(20, 38)
            arrow = f"M50 8V90M{50 - half} {90 - half}L50 90L{50 + half} {90 - half}"
            yield f"arrow {side}", _turned(_stroke(rng, arrow, 14), turn)


def _stroke(rng: random.Random, path: str, heaviest: float = 19) -> str:
    cap, join = rng.choice((("round", "round"), ("butt", "miter")))
    return (
        f'<path d="{path}" fill="none" stroke="#000" stroke-width="{rng.uniform(5, heaviest)}"'
        f' stroke-linecap="{cap}" stroke-linejoin="{join}"/>'
    )


def _frame(rng: random.Random, x: float, y: float, width: float, height: float) -> str:
    return (
        f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{rng.uniform(0, 12)}"'
        f' fill="none" stroke="#000" stroke-width="{rng.uniform(4, 9)}"/>'
    )


def _block(x: float, y: float, width: float, height: float, radius: float, alpha: float = 1) -> str:
    place = f'x="{x}" y="{y}" width="{width}" height="{height}"'
    return f'<rect {place} rx="{radius}" fill-opacity="{alpha}"/>'


def _disc(x: float, y: float, radius: float) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}"/>'


def _arc(radius: float, start: float, stop: float, weight: float, y: float = 50) -> str:
    """Return an arc about (50, y), between two angles in degrees, clockwise from the top."""
    first, last = (
        f"{50 + radius * math.sin(turn)} {y - radius * math.cos(turn)}"
        for turn in map(math.radians, (start, stop))
    )
    path = f"M{first}A{radius} {radius} 0 {int(stop - start > 180)} 1 {last}"
    return f'<path d="{path}" fill="none" stroke="#000" stroke-width="{weight}"/>'


def _turned(body: str, degrees: float) -> str:
    return f'<g transform="rotate({degrees} 50 50)">{body}</g>'


def _spinner(rng: random.Random) -> str:
    if rng.random() < 0.6:
        start = rng.uniform(0, 360)
        return _arc(40, start, start + rng.uniform(190, 290), rng.uniform(7, 14))
    count, start = rng.choice((8, 12)), rng.randrange(4) * 90
    spokes = (_block(46, 4, 8, 26, 4, 1 - 0.7 * n / count) for n in range(count))
    return "".join(_turned(spoke, start - n * 360 / count) for n, spoke in enumerate(spokes))


def _menu(rng: random.Random) -> str:
    pitch = rng.uniform(20, 34)
    return _stroke(rng, f"M8 {50 - pitch}H92M8 50H92M8 {50 + pitch}H92", 14)


def _dots(rng: random.Random) -> str:
    radius = rng.uniform(6, 13)
    rounding = rng.choice((radius, radius, 0))
    return "".join(_block(x - radius, 40, 2 * radius, 2 * radius, rounding) for x in (14, 50, 86))


def _grid(rng: random.Random) -> str:
    side = rng.uniform(13, 26)
    rounding, places = rng.choice((0, side / 2)), (4, 37, 70)
    return "".join(_block(x, y, side, side, rounding) for x in places for y in places)


def _battery(rng: random.Random) -> str:
    height, radius, charge = rng.uniform(38, 52), rng.uniform(2, 13), rng.uniform(0.15, 1)
    top, faint = 50 - height / 2, rng.uniform(0.35, 1)
    body = _block(91, 42, 6, 16, 3, faint)
    if rng.random() < 0.6:
        body += f'<g opacity="{faint}">{_frame(rng, 5, top, 82, height)}</g>'
        body += _block(12, top + 7, 68 * charge, height - 14, radius / 2)
    else:
        body += _block(4, top, 86, height, radius, 0.4) + _block(
            4, top, 86 * charge, height, radius
        )
    return _turned(body, rng.choice((0, 0, 0, -90)))


def _signal(rng: random.Random) -> str:
    if rng.random() < 0.2:
        return '<path d="M8 90H90V8z"/>'
    count = rng.choice((4, 4, 4, 5))
    lit, pitch, tallest = rng.randint(2, count + 2), 92 / count, rng.uniform(56, 88)
    width, radius, lowest = pitch * rng.uniform(0.5, 0.8), rng.uniform(0, 5), rng.uniform(0.2, 0.4)
    heights = [tallest * (lowest + (1 - lowest) * n / (count - 1)) for n in range(count)]
    return "".join(
        _block(5 + n * pitch, 92 - height, width, height, radius, 1 if n < lit else 0.3)
        for n, height in enumerate(heights)
    )


def _wifi(rng: random.Random) -> str:
    if rng.random() < 0.2:
        return _arc(34, -42, 42, 68, 84)
    weight, half = rng.uniform(8, 15), rng.uniform(40, 47)
    return "".join(_arc(r, -half, half, w, 84) for r, w in ((11, 22), (37, weight), (61, weight)))
