"""The JSON request of PROTOCOL v1. Unknown fields are ignored."""

import json
from typing import Annotated, BinaryIO, Literal, Self

from pydantic import BaseModel, BeforeValidator, ValidationError, model_validator

from foveal.errors import UsageError
from foveal.images.limits import MAX_BYTES, check_bytes

# Base64 adds a third; the rest is room for its line breaks and the question.
_BYTES_PER_IMAGE_BYTE = 1.5


class Image(BaseModel):
    """The request's image, as a path or in base64.

    `ext` is not needed, since a format is known by its content.
    """

    path: str | None = None
    b64: str | None = None

    @model_validator(mode="after")
    def _has_a_source(self) -> Self:
        if not self.path and self.b64 is None:
            raise ValueError("give a path or b64")
        return self

    @property
    def reference(self) -> dict[str, str | None]:
        if self.path:
            return {"type": "path", "path": self.path}
        return {"type": "base64", "data": self.b64}


class Options(BaseModel):
    model: str | None = None
    max_objects: int | None = None


class Envelope(BaseModel):
    protocol: Literal[1] = 1
    image: Image
    question: str | None = None
    options: Annotated[Options, BeforeValidator(lambda sent: sent or {})] = Options()


def read_envelope(stream: BinaryIO) -> Envelope:
    data = stream.read(int((MAX_BYTES + 2) * _BYTES_PER_IMAGE_BYTE))
    check_bytes(int(len(data) / _BYTES_PER_IMAGE_BYTE), "The image", b"")
    try:
        return Envelope.model_validate(json.loads(data))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc'])) or 'the top level'}: {fault['msg']}"
    except (ValueError, RecursionError) as error:
        cause = f"not JSON: {error}"
    raise UsageError(
        f"Standard input is not a PROTOCOL v1 request ({cause}). "
        'Send, for example, {"protocol": 1, "image": {"path": "shot.png"}}.'
    )
