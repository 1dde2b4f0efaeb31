"""Colours."""

from foveal.evidence import Reading
from foveal.readers.pixels.scene import Scene


def read_colours(scene: Scene, asked: bool) -> Reading:
    return Reading()
