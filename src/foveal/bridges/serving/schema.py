"""Describes and parses `Request` in JSON. Its limits and defaults come from the core."""

from collections.abc import Mapping
from typing import Any

from foveal.api import make_request
from foveal.errors import UsageError
from foveal.images.resolve import FIELD_OF_TYPE
from foveal.schema.request import Request

Schema = dict[str, Any]

REFERENCE = (
    "a file path, an http(s):, file: or data: URL, or the sha256: reference or "
    "foveal://image/ URI of an image seen before"
)
_MEANINGS = {
    "images": f"The images, recordings or documents. Each is {REFERENCE}.",
    "instruction": "Your question about the image, or in mode locate the thing to find.",
    "mode": (
        "What to look for. auto suits most images. ui lists controls with their state, locate "
        "gives a point to click, and compare takes two screenshots, the earlier first. design "
        "measures layout, spacing, fonts and colours: use it to build a page from a picture, or "
        "to find why one looks wrong. Give design a mock-up and then a screenshot of your build, "
        "and it lists what to change."
    ),
    "detail": "How closely to look. high is slower, and helps with small print.",
    "region": (
        "[x1, y1, x2, y2], each from 0 to 1000 from the top left, as boxes are given: "
        "read only this part, at the original resolution."
    ),
    "pages": (
        "Pages of a document or frames of a recording, from 1. Without it, the first few pages "
        "are read, and a recording becomes a timeline."
    ),
    "model": "A vision model to use in place of the configured one.",
    "max_objects": "The most boxes to list in the context. Give it to get controls as boxes.",
    "budget": "The most characters in the context.",
    "lines": '[first, last]: give only these lines of the text, as an "omitted:" line names them.',
}


def request_schema(*, reference_objects: bool = False) -> Schema:
    """Return the JSON schema of a request.

    It is plain enough for every model's tool calling: no `$ref`, no tuples and no nulls.
    """
    schema = Request.model_json_schema()
    fields = {name: _plain(field) for name, field in schema["properties"].items()}
    for name, field in fields.items():
        field["description"] = _MEANINGS[name]
    # A host that filled in the default would ask for every box.
    del fields["max_objects"]["default"]
    text: Schema = {"type": "string"}
    fields["images"]["items"] = {"anyOf": [text, *_objects()]} if reference_objects else text
    return closed_object(fields, schema["required"])


def closed_object(fields: Schema, required: list[str]) -> Schema:
    """Return the schema of an object that has these fields and no others."""
    return {
        "type": "object",
        "properties": fields,
        "required": required,
        "additionalProperties": False,
    }


def parse_request(sent: object) -> Request:
    if not isinstance(sent, Mapping) or sent.get("images") is None:
        raise UsageError('The request needs "images", as in {"images": ["shot.png"]}.')
    return make_request(**sent)


def _plain(field: Schema) -> Schema:
    choices = [choice for choice in field.get("anyOf", [field]) if choice["type"] != "null"]
    plain = {name: value for name, value in choices[0].items() if name != "title"}
    if plain.get("items", {}).pop("exclusiveMinimum", None) == 0:  # Some providers refuse it.
        plain["items"]["minimum"] = 1
    return plain


def _objects() -> list[Schema]:
    return [
        closed_object({"type": {"const": kind}, name: {"type": "string"}}, ["type", name])
        for kind, name in FIELD_OF_TYPE.items()
    ]
