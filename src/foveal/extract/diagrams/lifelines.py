"""Finds the participants of a sequence diagram: a row of names, each above a long thin line."""

import re
from typing import NamedTuple

import numpy as np

from foveal.extract.diagrams.node_regions import fill_to_outline
from foveal.geometry import enclosing, whole_pixels
from foveal.imaging.arrays import runs, window
from foveal.imaging.grouping import grouped
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine

# Lengths are in line heights.
_PROBED = np.linspace(1.8, 6.5, 29)
"""How far under a name its lifeline is looked for."""
_ACROSS = np.linspace(-1, 1, 41)
_CENTRAL = np.abs(_ACROSS) < 0.6
_LONGEST_BREAK = 4.0
"""Notes and the heads of frames hide a lifeline."""
_CONTRAST = 14
_LETTER = re.compile(r"[^\W\d_]")
_LEAST_SHARE = 0.4
"""A dashed lifeline is about half ink."""
_LEAST_BEGUN = 0.12
_CREATED_REACH, _OUTLINE_SHARE = 3, 0.6


class Lifeline(NamedTuple):
    """A participant's name, and its line in the picture."""

    name: tuple[TextLine, ...]
    x: float
    bottom: float
    created: Box | None = None
    """The box around its name, if a message creates it further down."""

    @property
    def head(self) -> Box:
        return enclosing(line.box for line in self.name)


def find_lifelines(scene: Scene) -> list[list[Lifeline]]:
    """Return each row of two or more lifelines from left to right, the topmost row first."""
    lines = [line for line in scene.lines if line.box.height >= 6 and _LETTER.search(line.text)]
    # UML names the whole diagram in a tab, which may stand right above a participant.
    lines = [line for line in lines if not line.text.startswith("sd ")]
    if len(lines) < 2:
        return []
    found: list[Lifeline] = []
    likely = [line for line, _ in _over_a_line(scene, lines, _PROBED[::4], _LEAST_SHARE / 2)]
    for line, x in sorted(
        _over_a_line(scene, likely, _PROBED, _LEAST_SHARE), key=lambda pair: pair[0].box.y1
    ):
        above = [
            one for one in found if abs(one.x - x) < line.box.height and line.box.y1 < one.bottom
        ]
        if not any(_reaches(scene, one, line.box) for one in above):
            found = [one for one in found if one not in above]
            found.append(Lifeline(_name_around(line, lines), x, _bottom(scene, line, x, lines)))
    # An actor's name stands lower than the names in boxes.
    rows = grouped(found, lambda first, one: one.head.y1 < first.head.y2 + 2 * scene.text_height)
    xs = np.array([one.x for one in found])
    apart = (
        [one for one in lines if (np.abs(xs - one.box.centre[0]) > one.box.height).all()]
        if found
        else []
    )
    rows = _with_created(scene, rows)
    return [completed(scene, row, apart) for row in rows if len(row) > 1]


def _with_created(scene: Scene, rows: list[list[Lifeline]]) -> list[list[Lifeline]]:
    """Move a lone, boxed name into the row above, if a lifeline on its left runs past it."""
    joined = rows[:1]
    for row in rows[1:]:
        head = row[0].head
        is_passed = any(other.x < head.x1 and other.bottom > head.y2 for other in joined[-1])
        reach = _CREATED_REACH * head.height
        shape = is_passed and len(row) == 1 and fill_to_outline(scene, head, reach, _OUTLINE_SHARE)
        if shape and shape.box.y2 < row[0].bottom - 2 * head.height:
            joined[-1].append(row[0]._replace(created=shape.box))
        else:
            joined.append(row)
    return joined


def _reaches(scene: Scene, lifeline: Lifeline, box: Box) -> bool:
    """Return whether a lifeline has begun above a box. If not, its name was only a title."""
    top, half = lifeline.head.y2, 0.75 * lifeline.head.height
    if box.y1 - top < box.height:
        return True
    strip = scene.grey[window(Box(lifeline.x - half, top, lifeline.x + half, box.y1))]
    return bool(_ridges(strip).any(1).mean() > _LEAST_BEGUN)


def completed(scene: Scene, row: list[Lifeline], lines: list[TextLine]) -> list[Lifeline]:
    """Add the names in a row whose lifelines are hidden by activation bars, notes or labels."""
    heads, bottom = (
        enclosing(one.head for one in row if not one.created),
        max(one.bottom for one in row),
    )
    for line in lines:
        (x, y), height = line.box.centre, line.box.height
        if heads.y1 - height / 2 < y < heads.y2 + height / 2 and all(
            abs(one.x - x) > 2 * height for one in row
        ):
            strip = scene.grey[window(Box(x - height / 2, heads.y2, x + height / 2, bottom))]
            edges = np.abs(strip[:, 2:].astype(np.int16) - strip[:, :-2]) > _CONTRAST
            if edges.size and edges.mean(0).max() > _LEAST_SHARE:
                row = [*row, Lifeline(_name_around(line, lines), x, bottom)]
    return sorted(row, key=lambda one: one.x)


def _over_a_line(
    scene: Scene, lines: list[TextLine], depths: np.ndarray, least: float
) -> list[tuple[TextLine, float]]:
    """Return the lines of text under whose middle a vertical line runs, with its x."""
    x1, y1, x2, y2 = np.array([line.box for line in lines]).reshape(-1, 4).T[..., None]
    height, width = scene.grey.shape
    rows = np.minimum(y2 + (y2 - y1) * depths, height - 1).astype(np.intp)
    columns = np.clip((x1 + x2) / 2 + (y2 - y1) * _ACROSS, 0, width - 1).astype(np.intp)
    ridges = _ridges(scene.grey[rows[:, :, None], columns[:, None, :]])
    # Under a paragraph there is ink in every column.
    shares = (ridges & (ridges[..., ~_CENTRAL].sum(2, keepdims=True) < 3)).mean(1) * _CENTRAL
    best = shares.max(1, keepdims=True)
    xs = (columns * (shares >= 0.8 * best)).sum(1) / (shares >= 0.8 * best).sum(1)
    return [(lines[n], float(xs[n])) for n in np.flatnonzero(best >= least).tolist()]


def _ridges(rows: np.ndarray) -> np.ndarray:
    """Return where a pixel is darker than both ends of its row, or lighter than both."""
    levels = rows.astype(np.int16)
    first, last = levels[..., :1], levels[..., -1:]
    darker = levels < np.minimum(first, last) - _CONTRAST
    return np.asarray(darker | (levels > np.maximum(first, last) + _CONTRAST))


def _name_around(line: TextLine, lines: list[TextLine]) -> tuple[TextLine, ...]:
    """Return a name with the other line of it, where it is wrapped."""
    x, y = line.box.centre
    height = line.box.height
    return tuple(
        other
        for other in lines
        if abs(other.box.centre[0] - x) < 0.3 * height
        and abs(other.box.centre[1] - y) < 1.4 * height
    )


def _bottom(scene: Scene, name: TextLine, x: float, lines: list[TextLine]) -> float:
    """Return where a lifeline ends: at its name again, or where its ink does."""
    height = name.box.height
    left, top, right, _ = whole_pixels(Box(x - 0.75 * height, name.box.y2, x + 0.75 * height, 0))
    strip = scene.grey[top:, max(left, 0) : right]
    third = strip.shape[1] // 3
    inked = runs(_ridges(strip)[:, third:-third].any(1), _LONGEST_BREAK * height)
    end = top + (inked[0][1] if inked else 0)
    again = [
        other.box.y1
        for other in lines
        if other.text == name.text
        and other.box.y1 > top
        and abs(other.box.centre[0] - x) < height / 2
    ]
    return min([end, *again])
