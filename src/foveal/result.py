"""Evidence that can present itself as text."""

from typing import Self

from pydantic import Field

from foveal.errors import FovealError, UnavailableError, UsageError
from foveal.render.budget import MIN_BUDGET, render_context
from foveal.render.context import Context
from foveal.render.spreadsheet import render_csv
from foveal.render.transcript import render_text
from foveal.schema.evidence import CacheInfo, Evidence, Unavailable
from foveal.schema.request import Request

_DEFAULT_BUDGET: int = Request.model_fields["budget"].default
_DEFAULT_MAX_OBJECTS: int = Request.model_fields["max_objects"].default
_TRANSLATION_BUDGET = 2000
_TRANSLATION_OBJECTS = 16
_DO_NOT_GUESS = "Only measured evidence is here. Do not guess the rest."


def translation_caps(max_objects: int | None = None) -> dict[str, int]:
    """Return the request fields that cap a context as vision-translation's adapters expect."""
    wanted = _TRANSLATION_OBJECTS if max_objects is None else max_objects
    return {"budget": _TRANSLATION_BUDGET, "max_objects": min(max(wanted, 1), _TRANSLATION_OBJECTS)}


class Result(Evidence):
    """The evidence for one request, with that request's caps on the context."""

    budget: int = Field(default=_DEFAULT_BUDGET, exclude=True)
    max_objects: int = Field(default=_DEFAULT_MAX_OBJECTS, exclude=True)
    all_boxes: bool = Field(default=False, exclude=True)
    """Whether the request gave `max_objects`, so that controls and text are listed as boxes."""

    @classmethod
    def of(
        cls,
        evidence: Evidence,
        budget: int = _DEFAULT_BUDGET,
        max_objects: int | None = None,
    ) -> Self:
        """Return the evidence as a result with these caps."""
        caps = {
            "budget": budget,
            "max_objects": _DEFAULT_MAX_OBJECTS if max_objects is None else max_objects,
            "all_boxes": max_objects is not None,
        }
        return cls(**dict(evidence) | caps)

    def cut_short_by(self, error: FovealError) -> Self:
        """Return a copy that is marked as partial, and says why."""
        why = None
        if isinstance(error, UnavailableError):
            why = Unavailable(
                reason=error.reason,
                cause=error.cause,
                message=str(error),
                retry_after=error.retry_after,
            )
        doubts = [f"{error} {_DO_NOT_GUESS}", *self.uncertainties]
        marks = {"partial": True, "unavailable": why, "uncertainties": doubts, "cache": CacheInfo()}
        return self.model_copy(update=marks)

    def to_context(
        self,
        budget: int | None = None,
        max_objects: int | None = None,
        *,
        tool: str | None = None,
        max_bytes: int | None = None,
    ) -> str:
        """Return a `<vision-context>` of at most `budget` characters and `max_bytes` in UTF-8.

        With `max_objects`, controls and blocks of text are listed as boxes in every mode.
        With `tool`, what was left out is fetched by a call to that tool, and not by a command.
        """
        budget = self.budget if budget is None else budget
        all_boxes = self.all_boxes or max_objects is not None
        max_objects = self.max_objects if max_objects is None else max_objects
        if (least := budget if max_bytes is None else min(budget, max_bytes)) < MIN_BUDGET:
            raise UsageError(f"A budget of {least} is too small. Give {MIN_BUDGET} or more.")
        if max_objects < 0:
            raise UsageError("max_objects cannot be negative. Give 0 or more.")
        return render_context(Context(self, tool, all_boxes), budget, max_objects, max_bytes)

    def to_text(self) -> str:
        """Return all the text, in reading order, with its indentation; struck words in `~~`."""
        return render_text(self)

    def to_csv(self) -> str:
        """Return the tables and chart values as CSV.

        A cell that could be a formula gets a leading `'`.
        """
        return render_csv(self)
