"""Says what the ends of lines show, with a small model: arrowheads, diamonds, crow's feet."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foveal.extract.diagrams.crop import Points
from foveal.extract.diagrams.end_patch import MARKERS, Marker, end_patch
from foveal.extract.diagrams.node_regions import ByteMask
from foveal.ocr.models import shipped_model

HEAD_THRESHOLD = 0.5
CROWS_FEET: tuple[Marker, ...] = ("many", "one_or_more", "zero_or_more")
CARDINALITIES: tuple[Marker, ...] = ("one", "zero_or_one", *CROWS_FEET)
DIAMONDS: tuple[Marker, ...] = ("diamond", "hollow_diamond")
_HEADS = [MARKERS.index(marker) for marker in ("arrow", "triangle", *CROWS_FEET)]
_BATCH = 64


class Ending(NamedTuple):
    """The model's reading of one end."""

    marker: Marker
    """The likeliest, if it is a line's end at all."""
    head: float
    """The chance that the line leads here: to an arrowhead, or to the many of a crow's foot."""
    stray: float
    """The chance that no line ends here."""


def read_endings(
    grey: ByteMask, ends: Sequence[tuple[Points, Points]], zoom: float = 1
) -> list[Ending]:
    """Read each end, given as its point and one a `CHORD` back along the line."""
    endings = []
    for start in range(0, len(ends), _BATCH):
        patches = np.stack([end_patch(grey, *end, zoom) for end in ends[start : start + _BATCH]])
        model = shipped_model(Path(__file__).with_name("markers.onnx"))
        for chances in model.run(None, {"patches": patches[:, None]})[0]:
            marker = MARKERS[1 + int(chances[1:].argmax())]
            endings.append(Ending(marker, float(chances[_HEADS].sum()), float(chances[0])))
    return endings
