"""The parts of the OpenAPI document that the routes' signatures cannot tell."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from foveal.bridges.http.responses import STATUS_OF_CODE
from foveal.bridges.serving.replies import Analysis, Failure
from foveal.bridges.serving.schema import Schema, request_schema

FORMATS = "json is the evidence; context and text are plain text; all holds the three in JSON."


def _named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


FAILURES: dict[int | str, dict[str, Any]] = {
    "default": {
        "description": ", ".join(f"{status} {code}" for code, status in STATUS_OF_CODE.items()),
        "content": {"application/json": {"schema": _named("Failure")}},
    }
}
PICTURE: dict[int | str, dict[str, Any]] = {200: {"content": {"image/png": {}}}}
ANALYZE = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": _named("Request")},
            "multipart/form-data": {"schema": _named("Upload")},
        },
    },
    "responses": {
        "200": {
            "content": {
                "application/json": {"schema": {"oneOf": [_named("Evidence"), _named("Analysis")]}},
                "text/plain": {"schema": {"type": "string"}},
            }
        }
    },
}


class _AsSent(GenerateJsonSchema):
    """A schema generator that marks fields as required unless they default to None.

    Only a field that is None may be left out of a response.
    """

    def field_is_required(self, field: Any, total: bool) -> bool:
        return field["schema"].get("default", ...) is not None

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        """Describe a tuple as an array: ours hold one type, and more tools understand arrays."""
        array = super().tuple_schema(schema)
        if members := array.pop("prefixItems", None):
            array["items"] = members[0]
        return array


def schemas() -> dict[str, Schema]:
    """Return the API's JSON schemas, from which the TypeScript SDK's types are generated."""
    _, document = models_json_schema(
        [(Analysis, "serialization"), (Failure, "serialization")],
        ref_template=_named("{model}")["$ref"],
        schema_generator=_AsSent,
    )
    upload = request_schema()
    upload["properties"]["images"]["items"] = {"type": "string", "format": "binary"}
    return {"Request": request_schema(reference_objects=True), "Upload": upload} | dict(
        document["$defs"]
    )
