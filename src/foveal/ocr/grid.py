"""A character grid: its pitch and origin, and the lines that lie on it."""

from dataclasses import dataclass, field

import numpy as np

from foveal.geometry import enclosing
from foveal.ocr.cell_model import Cells
from foveal.schema.base import Box


@dataclass
class Grid:
    pitch: float
    origin: float
    """The left edge of some cell, which is column 0."""
    members: dict[Box, Cells] = field(default_factory=dict)
    """Detected lines that lie on the grid, each with a sample of its cells."""

    @property
    def extent(self) -> Box:
        return enclosing(self.members)

    def column(self, x: float) -> float:
        return (x - self.origin) / self.pitch

    def x(self, column: float) -> float:
        return self.origin + column * self.pitch

    def refit(self) -> None:
        """Fit the pitch and origin to the characters seen so far."""
        xs = np.concatenate([cells.xs[cells.legible] for cells in self.members.values()])
        columns = np.floor((xs - self.origin) / self.pitch) + 0.5
        if np.ptp(columns) >= 5:
            self.pitch, self.origin = map(float, np.polyfit(columns, xs, 1))
