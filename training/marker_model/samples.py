"""Draws the end of a line at a node, among the things that lie near one in a real diagram."""

import cmath
import random

import numpy as np

from foveal.extract.diagrams.end_patch import CHORD, MARKERS, Marker, end_patch
from training.marker_model.markers import draw_marker
from training.marker_model.pen import Pen, Point, circle

_TIP = complex(84, 44)
_SHARES = {"stray": 3, "plain": 7, "arrow": 6.5, "triangle": 1.8, "diamond": 1.1}
_WEIGHTS = [_SHARES.get(marker, 0.8) for marker in MARKERS]
_NODE_SHARES = {"box": 9, "round": 3, "corner": 2.5, "lifeline": 3, "icon": 3, "text": 1}
_STEP = 3
_HEADS: tuple[Marker, ...] = ("plain", "plain", "arrow", "arrow", "arrow", "triangle")


def draw_sample(rng: random.Random) -> tuple[np.ndarray, int]:
    """Return a patch and its class."""
    pen, (marker,) = Pen(rng), rng.choices(MARKERS, _WEIGHTS)
    if rng.random() < 0.15:
        _draw_frame(pen)
    if marker == "stray" and rng.random() < 0.25:
        # The tracer has jumped off the line, to a speck beside its end.
        end, behind = _draw_end(pen, rng.choice(_HEADS), neighbours=False)
        end += complex(0, rng.choice([1, -1]) * rng.uniform(14, 24))
    elif marker == "stray":
        end, behind = _draw_stray(pen)
    else:
        end, behind = _draw_end(pen, marker)
    points = (np.array([one.real, one.imag]) for one in (end, behind))
    return end_patch(pen.photograph(), *points), MARKERS.index(marker)


def _draw_end(pen: Pen, marker: Marker, neighbours: bool = True) -> tuple[Point, Point]:
    """Draw a line with its marker. Return two points such as the tracer would find on it."""
    rng = pen.rng
    is_cardinality = MARKERS.index(marker) >= MARKERS.index("one")
    if is_cardinality or marker == "hollow_diamond":
        pen.width = min(pen.width, 2.5)
    route = _route(rng, _TIP, 1, straight=rng.uniform(20, 50) if is_cardinality else 0)
    if not is_cardinality and rng.random() < 0.15:
        route = route[: rng.randint(7, 18)]
    gap = rng.choice([0, 0, 0, rng.uniform(-4, 4), rng.uniform(2, 20)]) * (not is_cardinality)
    grazing = rng.choice([1, -1]) * rng.uniform(0.7, 1.32)
    slant = rng.choice([0, 0, 0, rng.gauss(0, 0.3), rng.uniform(-1, 1), grazing])
    facing = cmath.rect(1, slant * (0.5 if is_cardinality else 1))
    is_node_on_top = rng.random() < 0.3
    if not is_node_on_top:
        _draw_node(pen, _TIP + gap, facing)
    _draw_line(pen, route)
    if len(route) < 20:
        backward = (route[-1] - route[-2]) / _STEP
        _draw_node(pen, route[-1], backward)
        if len(route) > 10 or marker == "plain":
            draw_marker(pen, rng.choice(_HEADS[:5]), route[-1], backward)
    if neighbours:
        _draw_neighbours(pen, marker, facing)
    toes = draw_marker(pen, marker, _TIP, cmath.rect(1, rng.gauss(0, 0.06)))
    if is_node_on_top:
        _draw_node(pen, _TIP + gap, facing)
    short = rng.choice([rng.uniform(0, 6), rng.uniform(0, 6), rng.uniform(0, 11)])
    # A line that grazes its node is lost sooner.
    short = min(short * (1 + (abs(slant) > 1)), 15)
    end = rng.choice([route[int(short / _STEP)], *(toe - short for toe in toes)])
    is_hollow = marker in ("triangle", "hollow_diamond", "arrow") and rng.random() < 0.3
    behind = route[min(int((short + CHORD) / _STEP), len(route) - 1)]
    return end + pen.scatter(2.5 if is_hollow else 1), behind + pen.scatter(3 if is_hollow else 1)


def _route(rng: random.Random, tip: Point, forward: Point, straight: float = 0) -> list[Point]:
    """Return points along a line that is straight, curved or elbowed, from its tip backwards."""
    bend = rng.choice([0, 0, rng.gauss(0, 0.04), rng.gauss(0, 0.1)])
    elbow = rng.choice([rng.randint(3, 8), rng.randint(4, 16)]) if rng.random() < 0.25 else None
    start = max(straight / _STEP, rng.randint(1, 6))
    rounding, side = rng.choice([1, 1, 2, 3, 4]), rng.choice([1j, -1j])
    points, step = [tip], -forward * _STEP
    for index in range(28):
        if elbow and 0 <= index - max(elbow, round(start)) < rounding:
            step *= side ** (1 / rounding)
        elif index >= start and not elbow:
            step *= cmath.rect(1, bend)
        points.append(points[-1] + step)
    return points


def _draw_line(pen: Pen, route: list[Point]) -> None:
    rng = pen.rng
    if rng.random() < 0.75:
        pen.line([*route[:: 5 if pen.wobble else 1], route[-1]])
        return
    dash, gap = rng.randint(1, 5), rng.randint(1, 3) + int(pen.width / 2)
    for start in range(rng.randint(0, 1), len(route) - 1, dash + gap):
        part = route[start : start + dash + 1]
        pen.line(part if dash > 1 else [part[0], (part[0] + part[1]) / 2])


def _draw_node(pen: Pen, port: Point, facing: Point) -> None:
    """Draw the side or corner of a shape, a lifeline or an icon, beyond `port`."""
    rng = pen.rng
    (kind,) = rng.choices(list(_NODE_SHARES), list(_NODE_SHARES.values()))
    ink, width = rng.choice([pen.ink, pen.ink, pen.tint()]), rng.choice([pen.width, 1, 1.5, 2, 3])
    if kind == "text":
        pen.write(port + facing * 14 + complex(-6, 6))
        return
    if kind == "icon":
        _draw_scribble(pen, port + facing * rng.uniform(15, 30), 6)
        return
    if kind == "lifeline":
        pen.line([port + facing * 60j, port - facing * 60j], ink, width)
        if rng.random() < 0.2:
            pen.line([port, port + 60])
        if rng.random() < 0.6:
            return
    if kind == "round":
        radius = rng.uniform(14, 70)
        outline = circle(radius, radius, 28)
    elif kind == "corner":
        spread = rng.uniform(0.25, 1.3)
        outline = [0, cmath.rect(70, spread), cmath.rect(70, -spread)]
    else:
        up, down = (rng.choice([60, 60, rng.uniform(2, 30)]) for _ in range(2))
        depth = rng.uniform(6, 16) if kind == "lifeline" else 60
        outline = [complex(0, -up), complex(depth, -up), complex(depth, down), complex(0, down)]
    points = [port + facing * one for one in outline]
    if rng.random() < 0.2:
        shift = cmath.rect(-rng.uniform(4, 11), rng.choice([-0.8, 0.8]))
        shade = int(pen.paper * rng.uniform(0.5, 0.9))
        pen.shape([one + shift for one in points], shade, outlined=False)
    pen.shape(points, pen.tint(), outlined=False)
    if rng.random() < 0.85:
        pen.line([*points, points[0]], ink, width)
    if kind == "box" and rng.random() < 0.15:
        divider = port + facing * complex(0, rng.uniform(-16, 16))
        pen.line([divider, divider + facing * 50], ink, width)


def _draw_neighbours(pen: Pen, marker: Marker, facing: Point) -> None:
    """Draw labels, lines that cross, lines to the same node, and branches of the same line."""
    rng = pen.rng
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
        kind, side = rng.random(), rng.choice([1, -1])
        if kind < 0.3:
            pen.write(_TIP + complex(rng.uniform(-75, -18), 7 + side * rng.uniform(11, 24)), 3)
        elif kind < 0.6:
            tip = _TIP + facing * complex(0, side * rng.uniform(11, 28))
            forward = cmath.rect(1, -side * rng.choice([0, rng.uniform(0, 0.8)]))
            _draw_line(pen, _route(rng, tip, forward, 15))
            draw_marker(pen, rng.choice(_HEADS), tip, forward)
        elif kind < 0.85:
            # Branches leave gently, or go on for longer than any barb.
            fork = _TIP - rng.choice([0, rng.uniform(0, 30)])
            turn = side * rng.choice([0, 0, rng.uniform(0.2, 1.2)]) * (marker == "plain")
            for mirror in (1, -1)[: rng.randint(1, 2)]:
                step, points = cmath.rect(-_STEP, turn * mirror), [fork]
                bend = cmath.rect(1, side * mirror * rng.uniform(0.02, 0.14))
                for index in range(22):
                    step *= bend if index < 12 else 1
                    points.append(points[-1] + step)
                pen.line(points)
        else:
            centre, along = _TIP - rng.uniform(10, 50), cmath.rect(70, rng.uniform(0.6, 2.5))
            pen.line([centre - along, centre + along])


def _draw_frame(pen: Pen) -> None:
    """Draw the side of a group that the line crosses."""
    x, side = _TIP.real - pen.rng.uniform(6, 55), pen.rng.choice([-200, 200])
    corners = [complex(x, -9), complex(x, 99), complex(x + side, 99), complex(x + side, -9)]
    fill = round(pen.paper + (pen.ink - pen.paper) * pen.rng.uniform(0, 0.25))
    pen.shape(corners, fill, outlined=False)
    pen.line(corners[:2], pen.rng.choice([pen.ink, pen.tint()]), pen.rng.uniform(1, 2.5))


def _draw_scribble(pen: Pen, centre: Point, spread: float) -> None:
    rng = pen.rng
    is_line_art, width = rng.random() < 0.4, rng.uniform(1.5, 6)
    for _ in range(rng.randint(2, 6)):
        shape = circle(centre + pen.scatter(spread), rng.uniform(4, 16), rng.choice([4, 5, 14]))
        if is_line_art:
            pen.line([*shape, shape[0]], width=width)
        else:
            pen.shape(shape, rng.randint(0, 255), outlined=rng.random() < 0.5)


def _draw_stray(pen: Pen) -> tuple[Point, Point]:
    """Draw letters, part of an icon, a line that goes by, or the side of a box."""
    rng = pen.rng
    kind = rng.random()
    if kind < 0.3:
        _draw_node(pen, _TIP + rng.uniform(0, 12), 1)
        for x in range(rng.randint(10, 40), 75, 18):
            pen.write(complex(x, _TIP.imag + rng.uniform(2, 12)), 2)
    elif kind < 0.55:
        _draw_node(pen, _TIP + rng.uniform(0, 8), cmath.rect(1, rng.gauss(0, 0.5)))
        _draw_scribble(pen, _TIP - 20, 9)
    elif kind < 0.8:
        facing = cmath.rect(1, rng.choice([1, -1]) * rng.uniform(1.45, 1.65))
        _draw_node(pen, _TIP + facing * rng.uniform(5, 20), facing)
        _draw_line(pen, _route(rng, _TIP + 30, 1, 50))
    else:
        side = rng.choice([1j, -1j])
        _draw_node(pen, _TIP - rng.uniform(0, 25) + side * rng.uniform(-1, 3), side)
    return _TIP + pen.scatter(1.5), _TIP - CHORD + pen.scatter(2)
