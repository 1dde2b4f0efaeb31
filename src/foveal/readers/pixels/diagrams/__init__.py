"""Diagrams."""

from foveal.evidence import Reading
from foveal.readers.pixels.scene import Scene


def read_diagrams(scene: Scene, asked: bool) -> Reading:
    return Reading()
