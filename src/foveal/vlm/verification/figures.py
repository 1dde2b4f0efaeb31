"""Merges what the model said of charts and diagrams into those that were measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from foveal.schema.evidence import Claim, ImageInfo, Observation
from foveal.schema.vlm_response import ReportedArrow, VlmResponse
from foveal.vlm.verification.arrows import check_arrows, empty_diagram, match_diagram, stated_arrows
from foveal.vlm.verification.chart_mentions import stated_values
from foveal.vlm.verification.charts import check_chart, match_chart, prompted_chart


@dataclass
class Figures:
    """The charts and diagrams after the merge, and the claims about them."""

    filled: dict[str, Observation] = field(default_factory=dict)
    """The measured ones by id, with the model's additions."""
    added: list[Observation] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)


def check_figures(
    response: VlmResponse, shown: Mapping[int, Observation], images: Sequence[ImageInfo]
) -> Figures:
    """Verify the response's charts and arrows, and add what was not measured."""
    found = Figures()

    def measured(kind: str, page: int) -> list[Observation]:
        return [s for s in shown.values() if (s.kind, s.image_id) == (kind, images[page].id)]

    for said in response.charts:
        cited = shown.get(said.line or 0)
        charts = [cited] if cited and cited.kind == "chart" else measured("chart", said.sheet)
        if chart := match_chart(said, charts):
            found.filled[chart.id], claims = check_chart(found.filled.get(chart.id, chart), said)
            found.claims += claims
        elif cited and cited.kind == "chart":
            found.claims += check_chart(cited, said)[1]
        else:
            found.added.append(prompted_chart(said, images[said.sheet].id))

    arrows: dict[Observation, list[ReportedArrow]] = {}
    for arrow in response.arrows:
        diagrams = measured("diagram", arrow.sheet) or [empty_diagram(images[arrow.sheet].id)]
        arrows.setdefault(match_diagram(arrow, diagrams), []).append(arrow)
    for diagram, own in arrows.items():
        whole, claims = check_arrows(diagram, own)
        found.claims += claims
        if diagram.id:
            found.filled[diagram.id] = whole
        else:
            found.added.append(whole)
    return found


def stated_in(text: str, figures: Sequence[Observation]) -> list[Claim]:
    """Return the claims that a model's sentences make about measured figures.

    A claim is confirmed if any one figure confirms it.
    """
    claims = [
        claim
        for seen in figures
        for claim in (stated_values if seen.kind == "chart" else stated_arrows)(text, seen)
    ]
    confirmed = {claim.text: claim for claim in claims if claim.status == "confirmed"}
    return [confirmed.get(claim.text, claim) for claim in claims]
