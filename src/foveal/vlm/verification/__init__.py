"""Verifies a model's response against what was measured, and merges the two.

Measured text that is sure never changes.
"""

import re
from collections.abc import Collection, Iterable, Sequence

from foveal.page.model import number_of, observation_id
from foveal.schema.base import Box
from foveal.schema.evidence import Claim, ImageInfo, Observation
from foveal.schema.page_reading import PageReading
from foveal.schema.vlm_response import LINE_REFERENCE, VlmResponse
from foveal.vlm.verification.box_matching import text_within
from foveal.vlm.verification.chart_mentions import is_tick, with_chart_values
from foveal.vlm.verification.claims import ClaimVerifier
from foveal.vlm.verification.figures import check_figures, stated_in
from foveal.vlm.verification.objects import is_same, named, place_object
from foveal.vlm.verification.prose import check_prose, with_corrections
from foveal.vlm.verification.states import StateVerifier
from foveal.vlm.verification.tokens import keys
from foveal.vlm.verified import VerifiedResponse

# The narrowest letters are about this wide, in heights of their line.
_NARROWEST_LETTER = 0.2
_MOST_DISPUTES = 8


def verify_response(
    response: VlmResponse,
    measured: Sequence[Observation],
    images: Sequence[ImageInfo],
    readings: Sequence[PageReading],
    offered: Collection[str] = (),
) -> VerifiedResponse:
    """Verify a response, and merge it into the measured observations.

    `measured` is numbered from `obs_1`, and the model's observations are numbered after it.

    `offered` are the ids among which the model was asked to choose.
    """
    merger = _Merger(response, measured, images, readings)
    merger.take_quotes()
    pointed_to = merger.take_objects(offered)
    merger.take_missed_text()
    merger.take_figures()
    summary, answer, claims = merger.take_prose()
    found = list(merger.found.values())
    notes = [*_dispute_notes(claims), *_source_notes(set(found) - set(measured))]
    return VerifiedResponse(found, summary, answer, claims, notes, pointed_to)


class _Merger:
    """Merges one response into the measured observations, and collects its claims."""

    def __init__(
        self,
        response: VlmResponse,
        measured: Sequence[Observation],
        images: Sequence[ImageInfo],
        readings: Sequence[PageReading],
    ) -> None:
        self._response, self._images, self._readings = response, images, readings
        # The model never saw the changes, so it cannot have meant one by its number.
        self._shown = {number_of(seen): seen for seen in measured if seen.kind != "change"}
        for amend, quotes in ((_apply_rereading, response.readings), (named, response.names)):
            for quote in quotes:
                if quote.line in self._shown:
                    self._shown[quote.line] = amend(self._shown[quote.line], quote.text)
        self.found = {seen.id: seen for seen in (*measured, *self._shown.values())}
        self._figures = [s for s in self._shown.values() if s.kind in ("chart", "diagram")]
        self._charts = [seen for seen in self._figures if seen.kind == "chart"]
        has_gaps = response.missed or any(one.unread or one.text_has_gaps for one in readings)
        checkable = [seen for seen in self._shown.values() if not is_tick(seen, self._charts)]
        self._verifier = ClaimVerifier(checkable, is_complete=not has_gaps)
        self._states = StateVerifier(list(self._shown.values()))
        self._claims: dict[str, Claim] = {}

    def take_quotes(self) -> None:
        for quote in self._response.quotes:
            if not LINE_REFERENCE.search(quote.text):
                cited = self._shown.get(quote.line or 0)
                line = cited if cited and cited.kind == "text" else None
                # One with no line to its name may be a sum or a translation, listed by mistake.
                self._claims[quote.text] = self._verifier.check(quote.text, bool(line), line)

    def take_objects(self, offered: Collection[str]) -> list[str]:
        pointed_to, added = [], list[Observation]()
        for reported in self._response.things:
            seen = place_object(reported, self._shown, self._images, self._readings, offered)
            if not seen or any(is_same(seen, other) for other in added):
                continue
            if seen.id:
                self.found[seen.id] = named(self.found[seen.id], reported.label)
            else:
                added.append(seen := self._add(seen))
            pointed_to.append(seen.id)
            if reported.text and reported.text not in self._claims and seen.pixel_box:
                own = [one for one in self._shown.values() if one.image_id == seen.image_id]
                inside = text_within(Box(*seen.pixel_box), own)
                self._claims[reported.text] = self._verifier.check(
                    reported.text, len(inside) == 1, next(iter(inside), None)
                )
        return list(dict.fromkeys(pointed_to))

    def take_missed_text(self) -> None:
        known = {(s.image_id, *keys(s.text)) for s in self._shown.values() if s.kind == "text"}
        for line in self._response.missed:
            image_id = self._images[line.sheet].id
            if (image_id, *keys(line.text)) not in known:
                self._add(
                    Observation(
                        kind="text",
                        text=line.text,
                        image_id=image_id,
                        confidence="low",
                        source="vlm",
                    )
                )

    def take_figures(self) -> None:
        figures = check_figures(self._response, self._shown, self._images)
        self.found |= figures.filled
        self._claims |= {claim.text: claim for claim in figures.claims}
        for seen in figures.added:
            self._add(seen)

    def take_prose(self) -> tuple[str, str, list[Claim]]:
        """Return the summary and the answer with corrections, and all claims."""
        claims, cited_texts = self._claims, set()

        def spell_out(reference: re.Match[str]) -> str:
            line = self._shown.get(int(reference[1]))
            if not line:
                return "[a line that was not measured]"
            if not line.text:
                return f"[the {line.role or line.kind} {line.id}]"
            cited_texts.add(line.text)
            claims.setdefault(line.text, self._verifier.check(line.text, at=line))
            return f"“{line.text}”"

        said = self._response.summary, self._response.answer
        prose = [LINE_REFERENCE.sub(spell_out, text) for text in said]
        states = [claim for text in prose for claim in self._states.stated_in(text)]
        told = {(claim.observation, claim.status) for claim in states}
        for said_state in self._response.states:
            seen = self._shown.get(said_state.line or 0)
            listed = self._states.check(seen, said_state.text) if seen else None
            states += [listed] if listed and (listed.observation, listed.status) not in told else []
        for text in reversed(prose):
            for claim in stated_in(text, self._figures):
                claims[claim.text] = claim
                text = text.replace(claim.text, " ")
            claims |= {claim.text: claim for claim in check_prose(text, self._verifier, claims)}
        # A cited line is ours and not the model's word, however sure OCR was of it.
        verdicts = [
            with_chart_values(claim, self._charts)
            for claim in claims.values()
            if claim.status != "unchecked" or claim.text not in cited_texts
        ]
        verdicts += dict.fromkeys(states)
        summary, answer = (with_corrections(text, verdicts) for text in prose)
        return summary, answer, verdicts

    def _add(self, seen: Observation) -> Observation:
        numbered = seen.model_copy(update={"id": observation_id(len(self.found) + 1)})
        self.found[numbered.id] = numbered
        return numbered


def _apply_rereading(line: Observation, text: str) -> Observation:
    """Return an unsure line with the model's reading, or more confident if the two agree."""
    if line.kind != "text" or line.confidence != "low" or not line.pixel_box:
        return line
    if text.split() == line.text.split():
        return line.model_copy(update={"confidence": "medium"})
    short, long = sorted((Box(*line.pixel_box).width, Box(*line.pixel_box).height))
    if len(text) > max(long / max(short, 1) / _NARROWEST_LETTER, 2 * len(line.text)):
        return line  # More than the box could hold, so it is a remark and no reading.
    return line.model_copy(update={"text": text, "source": "vlm", "ocr_text": line.text})


def _dispute_notes(claims: Sequence[Claim]) -> list[str]:
    wrong = [
        f"The model gave “{claim.text}”, but the pixels read “{claim.measured}”."
        for claim in claims
        if claim.status == "contradicted"
    ]
    doubtful = [
        f"“{claim.text}” is the model's word. The nearest measured text is “{claim.measured}”."
        for claim in claims
        if claim.status == "unchecked" and claim.measured
    ]
    # A model that misjudges every bar of a chart must not crowd out the chart.
    disputes = wrong + doubtful
    rest = len(disputes[_MOST_DISPUTES:])
    more = [f"{rest} more of the model's claims differ from what was measured: see `claims`."]
    return disputes[:_MOST_DISPUTES] + more * bool(rest)


def _source_notes(changed: Iterable[Observation]) -> list[str]:
    count = sum(seen.kind == "text" and seen.source == "vlm" for seen in changed)
    if not count:
        return []
    lines = "1 line is" if count == 1 else f"{count} lines are"
    return [f"{lines} the vision model's reading, where OCR was unsure or read nothing."]
