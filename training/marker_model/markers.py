"""Draws each kind of marker, in the proportions that diagram programs give it."""

from foveal.extract.diagrams.end_patch import Marker
from training.marker_model.pen import Pen, Point, circle


def draw_marker(pen: Pen, marker: Marker, tip: Point, forward: Point) -> list[Point]:
    """Draw a marker over a line, and return where else than at `tip` a traced path may end."""
    rng = pen.rng
    hollow = pen.paper if rng.random() < 0.8 else pen.tint()
    if abs(hollow - pen.ink) < 0.6 * abs(pen.paper - pen.ink):
        hollow = pen.paper

    def at(back: float, out: float = 0) -> Point:
        return tip + forward * complex(-back, out)

    if marker == "arrow":
        length = rng.choice([rng.uniform(6, 16), rng.uniform(9, 22), rng.uniform(14, 34)])
        half = min(max(length * rng.uniform(0.25, 0.65), 0.9 * pen.width + 1.6), 17)
        length = max(length, 1.1 * half)
        left, right = at(length, half), at(length, -half)
        style = rng.choice(["filled", "filled", "notched", "open"])
        if style == "open":
            pen.line([left, tip, right])
        else:
            notch = at(length * (rng.uniform(0.5, 0.85) if style == "notched" else 1))
            pen.shape([left, tip, right, notch], pen.ink, outlined=rng.random() < 0.6)
    elif marker == "triangle":
        length = rng.uniform(8, 32) + 2 * pen.width
        half = min(length * rng.uniform(0.3, 0.62), 18)
        pen.shape([at(length, half), tip, at(length, -half)], hollow)
    elif marker in ("diamond", "hollow_diamond"):
        length = rng.uniform(12, 32) + 2.5 * pen.width
        half = length * rng.uniform(0.24, 0.42)
        corners = [tip, at(length / 2, half), at(length), at(length / 2, -half)]
        pen.shape(corners, pen.ink if marker == "diamond" else hollow)
    elif marker == "dot":
        radius = rng.uniform(2.5, 8) + 0.6 * pen.width
        centre = at(radius * rng.choice([0, 1, 1]))
        pen.shape(circle(centre, radius), rng.choice([pen.ink, hollow]))
    elif marker != "plain":
        return _draw_cardinality(pen, marker, tip, forward, hollow)
    return []


def _draw_cardinality(
    pen: Pen, marker: Marker, tip: Point, forward: Point, hollow: int
) -> list[Point]:
    rng = pen.rng
    half, toes = rng.uniform(5, 13) + pen.width / 2, []

    def at(back: float, out: float = 0) -> Point:
        return tip + forward * complex(-back, out)

    if marker in ("one", "zero_or_one"):
        back = rng.uniform(5, 15) + pen.width
        pen.line([at(back, half), at(back, -half)])
    else:
        back = half * rng.uniform(1.2, 2.6)
        toes = [at(0, half), at(0, -half)]
        bulge = half * rng.choice([0.5, 0.5, 0.75])
        pen.line([toes[0], at(back / 2, bulge), at(back), at(back / 2, -bulge), toes[1]])
    if marker == "one_or_more" or (marker == "one" and rng.random() < 0.6):
        back += rng.uniform(4, 9) + pen.width if marker == "one" else rng.uniform(0, 9)
        pen.line([at(back, half), at(back, -half)])
    elif marker.startswith("zero"):
        radius = max(half * rng.uniform(0.45, 0.85), pen.width + 1.5)
        back += radius + rng.uniform(3 if marker == "zero_or_one" else 0, 9)
        pen.shape(circle(at(back), radius), hollow)
    return toes
