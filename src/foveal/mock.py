"""A backend for people who write adapters: instant, fixed, and labelled as made up."""

from foveal.page.model import Page
from foveal.schema.base import Box
from foveal.schema.elements import DetectedObject, TextLine
from foveal.schema.evidence import Backend
from foveal.schema.page_reading import Frame
from foveal.schema.vlm_response import VlmResponse

BACKEND = Backend(id="mock", model="mock")
RESPONSE = VlmResponse(answer="This is a mock answer.")


def mock_page(frame: Frame) -> Page:
    """Return a page with an object on the left and a line of text on the right."""
    width, height = frame.picture_size
    left = Box(0.1 * width, 0.2 * height, 0.4 * width, 0.8 * height)
    right = Box(0.6 * width, 0.4 * height, 0.9 * width, 0.6 * height)
    thing = DetectedObject(text="mock object", confidence="low", source="vlm", box=left)
    label = TextLine(text="mock text", confidence="low", source="vlm", box=right)
    # Adapters' tests may count on the object being the first observation.
    return Page(frame, [], [thing, label])
