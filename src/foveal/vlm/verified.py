"""What verification makes of a model's response."""

from dataclasses import dataclass, field

from foveal.schema.evidence import Claim, Observation


@dataclass
class VerifiedResponse:
    """The observations with the model's additions, its corrected prose, and its claims."""

    observations: list[Observation]
    summary: str = ""
    answer: str = ""
    claims: list[Claim] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pointed_to: list[str] = field(default_factory=list)
    """The ids of the model's objects, in its order, be they measured or its own."""
