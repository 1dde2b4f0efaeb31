"""A backend for people who write adapters: instant, fixed, and labelled as made up."""

from foveal.evidence import Backend, Box, Observation, Reading
from foveal.geometry import whole_pixels
from foveal.images.picture import Picture
from foveal.sight import Sight

BACKEND = Backend(id="mock", model="mock")
SIGHT = Sight(answer="This is a mock answer.")


def read_mock(picture: Picture) -> Reading:
    width, height = picture.image.size
    left = Box(0.1 * width, 0.2 * height, 0.4 * width, 0.8 * height)
    right = Box(0.6 * width, 0.4 * height, 0.9 * width, 0.6 * height)
    thing = Observation(
        kind="object",
        text="mock object",
        confidence="low",
        source="vlm",
        pixel_box=whole_pixels(left),
    )
    label = thing.model_copy(
        update={"kind": "text", "text": "mock text", "pixel_box": whole_pixels(right)}
    )
    return Reading([thing, label])
