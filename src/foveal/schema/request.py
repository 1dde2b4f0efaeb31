"""The request: which images to read, and what to ask of them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, field_validator

from foveal.schema.base import NORM

MAX_IMAGES = 32

Mode = Literal[
    "auto", "describe", "ocr", "ui", "document", "table", "chart", "diagram", "locate", "compare",
    "design",
]  # fmt: skip
Detail = Literal["low", "auto", "high"]


class Request(BaseModel):
    """One question about one or more images. Every bridge's schema derives from this."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    images: Annotated[list[Any], Field(min_length=1, max_length=MAX_IMAGES)]
    instruction: str | None = None
    mode: Mode = "auto"
    detail: Detail = "auto"
    region: Annotated[list[float], Field(min_length=4, max_length=4)] | None = None
    pages: Annotated[list[PositiveInt], Field(min_length=1, max_length=MAX_IMAGES)] | None = None
    model: str | None = None
    max_objects: Annotated[int, Field(ge=0)] = 40
    budget: Annotated[int, Field(ge=500)] = 8000
    lines: Annotated[list[PositiveInt], Field(min_length=2, max_length=2)] | None = None

    @property
    def given_max_objects(self) -> int | None:
        """`max_objects` if the caller gave it, which asks for every kind of box."""
        return self.max_objects if "max_objects" in self.model_fields_set else None

    @field_validator("lines")
    @classmethod
    def _lines_rise(cls, lines: list[int] | None) -> list[int] | None:
        if lines is not None and lines[0] > lines[1]:
            raise ValueError("give [first, last], with first <= last")
        return lines

    @field_validator("region")
    @classmethod
    def _region_has_area(cls, region: list[float] | None) -> list[float] | None:
        if region is not None:
            x1, y1, x2, y2 = region
            if not (0 <= x1 < x2 <= NORM and 0 <= y1 < y2 <= NORM):
                raise ValueError("give [x1, y1, x2, y2] from 0 to 1000, with x1 < x2 and y1 < y2")
        return region
