"""A vision model's response, under the name that releases 0.1 and 0.2 gave it."""

from foveal.schema.vlm_response import VlmResponse as Sight

__all__ = ["Sight"]
