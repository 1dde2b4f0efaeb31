"""Codes."""

from foveal.evidence import Reading
from foveal.readers.pixels.scene import Scene


def read_codes(scene: Scene, asked: bool) -> Reading:
    return Reading()
