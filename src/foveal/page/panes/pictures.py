"""Finds the photographs on a screen, by a grain that nothing drawn has."""

import cv2
import numpy as np

from foveal.geometry import grown, scaled
from foveal.imaging.arrays import morph, window
from foveal.imaging.components import connected_components
from foveal.imaging.rules import Rule
from foveal.page.panes.surface import Surface
from foveal.schema.base import Box

_SAMPLES_AN_EM = 4
_SMALLEST = 5  # In ems. Less is an avatar or an icon.
_GRAINY, _SOLID = 0.5, 0.7
_FEWEST_TONES, _COMMONEST_TONE = 7, 0.4
"""Of 16. Hatching and dense plots are grainy too, but have a background."""
_MOST = 60


def find_pictures(surface: Surface) -> list[Box]:
    """Return the boxes of the pictures, largest first."""
    step = round(surface.em / _SAMPLES_AN_EM)
    sample, cell = np.ascontiguousarray(surface.grey[::step, ::step]), step * _SAMPLES_AN_EM
    rows, columns = ((side - 1) // _SAMPLES_AN_EM for side in sample.shape)
    if min(rows, columns) < _SMALLEST:
        return []
    across, down = (
        cv2.absdiff(sample[:-1, :-1], one) for one in (sample[:-1, 1:], sample[1:, :-1])
    )
    varies = (cv2.min(across, down) > 0) & (cv2.max(across, down) > 2)
    for box in surface.texts:
        varies[window(scaled(box, 1 / step))] = False
    whole_cells = varies[: rows * _SAMPLES_AN_EM, : columns * _SAMPLES_AN_EM].astype(np.float32)
    grainy = cv2.resize(whole_cells, (columns, rows), interpolation=cv2.INTER_AREA) > _GRAINY
    found = connected_components(morph(morph(grainy, cv2.MORPH_OPEN, 3, 3), cv2.MORPH_CLOSE, 1, 1))
    pictures = []
    for cells, area in zip(found.boxes, found.areas.tolist(), strict=True):
        if min(cells.width, cells.height) < _SMALLEST - 1 or area < _SOLID * cells.area:
            continue
        patch = sample[window(scaled(cells, _SAMPLES_AN_EM))]
        tones = np.bincount(patch.ravel() >> 4) / patch.size
        if (tones > 0.02).sum() >= _FEWEST_TONES and tones.max() < _COMMONEST_TONE:
            pictures.append(_snapped(surface, scaled(cells, cell)))
    return sorted(pictures, key=lambda box: -box.area)[:_MOST]


def _snapped(surface: Surface, box: Box) -> Box:
    """Move each side out to the picture's edge, where one shows."""
    reach = grown(box, 1.5 * surface.em)

    def edge(rules: list[Rule], side: float, start: float, end: float) -> float:
        along = [r.at for r in rules if min(r.end, end) - max(r.start, start) > (end - start) / 2]
        return min(along, key=lambda at: abs(at - side), default=side)

    upright, level = surface.rules.vertical_between, surface.rules.horizontal_between
    return Box(
        edge(upright(reach.x1, box.x1 + surface.em / 2), box.x1, box.y1, box.y2),
        edge(level(reach.y1, box.y1 + surface.em / 2), box.y1, box.x1, box.x2),
        edge(upright(box.x2 - surface.em / 2, reach.x2), box.x2, box.y1, box.y2),
        edge(level(box.y2 - surface.em / 2, reach.y2), box.y2, box.x1, box.x2),
    )
