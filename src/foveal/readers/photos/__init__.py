"""Objects and a caption for photos. Importing this loads neither numpy nor a model."""

from typing import TYPE_CHECKING

from foveal.evidence import Reading

if TYPE_CHECKING:
    from foveal.readers.pixels.scene import Scene


def describe_models(settings: object = None) -> str:
    """Part of the key of what is stored, so it changes whenever a photo could read differently."""
    return ""


def read_photo(scene: "Scene", asked: bool) -> Reading:
    return Reading()
