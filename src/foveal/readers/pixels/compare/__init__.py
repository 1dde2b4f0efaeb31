"""Comparing."""

from foveal.evidence import Reading
from foveal.readers.pixels.scene import Scene


def compare(before: Scene, after: Scene, asked: bool) -> Reading:
    """The changes. A removal is boxed in `before`, and every other change in `after`."""
    return Reading()
