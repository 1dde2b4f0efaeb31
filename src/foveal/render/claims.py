"""Writes the lines of a context that say which of the model's words the pixels confirm."""

from collections.abc import Sequence

from foveal.render.quoting import quote_field
from foveal.schema.evidence import Claim, Evidence

_LABELS = {"confirmed": "confirmed_by_pixels", "unchecked": "model_word_only"}
_LONGEST = 48


def choose_claims(evidence: Evidence) -> list[Claim]:
    """Return the claims to list, doubtful first. A contradicted one has its own uncertainty."""
    listed = [claim for claim in evidence.claims or [] if claim.status in _LABELS]
    return sorted(listed, key=lambda claim: claim.status == "confirmed")


def describe_claims(claims: Sequence[Claim]) -> list[str]:
    lines = []
    for status, label in _LABELS.items():
        if texts := [_short(claim.text) for claim in claims if claim.status == status]:
            lines.append(f"{label}: {' | '.join(texts)}")
    return lines


def _short(text: str) -> str:
    return quote_field(text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…")
