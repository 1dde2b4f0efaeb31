"""Finds a grid's rows, including those that hold too little for the detector to notice."""

import itertools

import numpy as np

from foveal.ocr.cell_model import Cells
from foveal.ocr.grid import Grid

_SHORTEST_STEP, _USUAL_STEP, _LONGEST_STEP = 1.4, 2.25, 3.4  # in pitches


def find_rows(grid: Grid) -> tuple[list[float], float]:
    """Return the middle of each row from the grid's first line to its last, and the usual step."""
    seen: list[float] = []
    # Letters and digits show a row's height best; a rule or an underline could lie anywhere.
    for cells in sorted(grid.members.values(), key=lambda cells: -_letters(cells)):
        if all(abs(cells.middle - middle) > _SHORTEST_STEP * grid.pitch for middle in seen):
            seen.append(cells.middle)
    seen.sort()
    step = _step(np.diff(seen).tolist(), grid.pitch)

    rows = seen[:1]
    for above, below in itertools.pairwise(seen):
        steps = (below - above) / step
        if round(steps) > 1 and abs(steps - round(steps)) < 0.25:
            rows += np.linspace(above, below, round(steps) + 1)[1:-1].tolist()
        rows.append(below)
    return rows, step


def _letters(cells: Cells) -> int:
    return sum(map(str.isalnum, cells.characters.tolist()))


def _step(gaps: list[float], pitch: float) -> float:
    gaps = sorted(gaps)
    if not gaps:
        return _USUAL_STEP * pitch
    short = gaps[len(gaps) // 5]
    step = float(np.mean([gap for gap in gaps if abs(gap / short - 1) < 0.15]))
    # Where no two lines were found next to each other, every gap holds rows that were not.
    return step / round(step / pitch / _USUAL_STEP) if step > _LONGEST_STEP * pitch else step
