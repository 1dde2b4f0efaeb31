"""Evidence that can present itself as text."""

from typing import Self

from pydantic import Field

from foveal.errors import UsageError
from foveal.evidence import Evidence, Request
from foveal.render.budget import MIN_BUDGET, render_context
from foveal.render.spreadsheet import render_csv
from foveal.render.transcript import render_text

_DEFAULT_BUDGET: int = Request.model_fields["budget"].default
_DEFAULT_MAX_OBJECTS: int = Request.model_fields["max_objects"].default
_TRANSLATION_BUDGET = 2000
_TRANSLATION_OBJECTS = 16


def translation_caps(max_objects: int | None = None) -> dict[str, int]:
    """The request fields that keep a context within what vision-translation's adapters expect."""
    wanted = _TRANSLATION_OBJECTS if max_objects is None else max_objects
    return {"budget": _TRANSLATION_BUDGET, "max_objects": min(max(wanted, 1), _TRANSLATION_OBJECTS)}


class Result(Evidence):
    """The evidence for one request, with that request's caps on the context."""

    budget: int = Field(default=_DEFAULT_BUDGET, exclude=True)
    max_objects: int = Field(default=_DEFAULT_MAX_OBJECTS, exclude=True)

    @classmethod
    def of(
        cls,
        evidence: Evidence,
        budget: int = _DEFAULT_BUDGET,
        max_objects: int = _DEFAULT_MAX_OBJECTS,
    ) -> Self:
        return cls(**{**dict(evidence), "budget": budget, "max_objects": max_objects})

    def to_context(self, budget: int | None = None, max_objects: int | None = None) -> str:
        """A `<vision-context>` for a model, of at most `budget` characters."""
        budget = self.budget if budget is None else budget
        max_objects = self.max_objects if max_objects is None else max_objects
        if budget < MIN_BUDGET:
            raise UsageError(f"A budget of {budget} is too small. Give {MIN_BUDGET} or more.")
        if max_objects < 0:
            raise UsageError("max_objects cannot be negative. Give 0 or more.")
        return render_context(self, budget, max_objects)

    def to_text(self) -> str:
        """All the text, in reading order, with its indentation and nothing added."""
        return render_text(self)

    def to_csv(self) -> str:
        """The tables and chart values. A cell that could be a formula gets a leading `'`."""
        return render_csv(self)
