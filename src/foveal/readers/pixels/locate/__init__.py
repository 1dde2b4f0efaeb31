"""Locating."""

from collections.abc import Sequence

from foveal.evidence import Match, Observation, Reading
from foveal.readers.pixels.scene import Scene


def locate(scene: Scene, found: Sequence[Observation], target: str) -> tuple[Reading, list[Match]]:
    """More observations, and matches. Indexes count the texts, `found`, then the new ones."""
    return Reading(), []
