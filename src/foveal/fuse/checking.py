"""Joining what the model said to what was measured. Measured text that is sure never changes."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field

from foveal.evidence import Box, Claim, ImageInfo, Observation, PageReading
from foveal.fuse.placing import place_box
from foveal.fuse.prose import check_prose, with_corrections
from foveal.fuse.snapping import find_anchor, text_within
from foveal.fuse.tokens import keys
from foveal.fuse.witness import Witness
from foveal.geometry import covered
from foveal.sight import LINE_REFERENCE, Sight, Thing

_SAME_OBJECT = 0.7
_SMALLEST_SIDE = 3
# The narrowest letters are about this wide, in heights of their line.
_NARROWEST_LETTER = 0.2


@dataclass
class Checked:
    observations: list[Observation]
    summary: str = ""
    answer: str = ""
    claims: list[Claim] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def check(
    sight: Sight,
    measured: Sequence[Observation],
    images: Sequence[ImageInfo],
    readings: Sequence[PageReading],
) -> Checked:
    """`measured` is numbered from `obs_1`, and the model's observations are numbered after it."""
    lines = dict(enumerate(measured, 1))
    for reading in sight.readings:
        if reading.line in lines:
            lines[reading.line] = _read_again(lines[reading.line], reading.text)
    found = list(lines.values())
    has_gaps = sight.missed or any(one.unread or one.uncertainties for one in readings)
    witness = Witness(found, is_complete=not has_gaps)

    # A quotation with no line to its name may be a sum or a translation, listed by mistake.
    claims = {
        quote.text: witness.check(quote.text, quote.line in lines, lines.get(quote.line or 0))
        for quote in sight.quotes
        if not LINE_REFERENCE.search(quote.text)
    }
    added: list[Observation] = []
    for thing in sight.things:
        cited = lines.get(thing.line or 0)
        sheet = (
            thing.sheet if thing.box or not cited else [i.id for i in images].index(cited.image_id)
        )
        own = [seen for seen in found if seen.image_id == images[sheet].id]
        seen = _place_thing(thing, cited, own, images[sheet], readings[sheet])
        if seen and not any(_is_same(seen, other) for other in added):
            added.append(seen)
            inside = text_within(Box(*seen.pixel_box), own) if seen.pixel_box else []
            if thing.text and thing.text not in claims:
                claims[thing.text] = witness.check(
                    thing.text, len(inside) == 1, next(iter(inside), None)
                )
    known = {(seen.image_id, *keys(seen.text)) for seen in found}
    added += [
        Observation(kind="text", text=line.text, image_id=image_id, confidence="low", source="vlm")
        for line in sight.missed
        if (image_id := images[line.sheet].id, *keys(line.text)) not in known
    ]

    cited_texts = set()

    def spell_out(reference: re.Match[str]) -> str:
        line = lines.get(int(reference[1]))
        if line:
            cited_texts.add(line.text)
            claims.setdefault(line.text, witness.check(line.text, at=line))
        return f"“{line.text}”" if line else "[a line that was not measured]"

    prose = [LINE_REFERENCE.sub(spell_out, text) for text in (sight.summary, sight.answer)]
    for text in reversed(prose):
        claims |= {claim.text: claim for claim in check_prose(text, witness, claims)}
    # A cited line is ours and not the model's word, however sure OCR was of it.
    verdicts = [c for c in claims.values() if c.status != "unchecked" or c.text not in cited_texts]
    summary, answer = (with_corrections(text, verdicts) for text in prose)
    found += [
        one.model_copy(update={"id": f"obs_{n}"}) for n, one in enumerate(added, len(found) + 1)
    ]
    return Checked(
        found,
        summary,
        answer,
        verdicts,
        [*_disputes(verdicts), *_sources(set(found) - set(measured))],
    )


def _read_again(line: Observation, text: str) -> Observation:
    if line.confidence != "low" or not line.pixel_box:
        return line
    if text.split() == line.text.split():
        return line.model_copy(update={"confidence": "medium"})
    short, long = sorted((Box(*line.pixel_box).width, Box(*line.pixel_box).height))
    if len(text) > max(long / max(short, 1) / _NARROWEST_LETTER, 2 * len(line.text)):
        return line  # More than the box could hold, so it is a remark and no reading.
    return line.model_copy(update={"text": text, "source": "vlm", "ocr_text": line.text})


def _place_thing(
    thing: Thing,
    cited: Observation | None,
    measured: Sequence[Observation],
    image: ImageInfo,
    reading: PageReading,
) -> Observation | None:
    placed = place_box(thing.box, reading) if thing.box else {}
    guess = Box(*placed["pixel_box"]) if placed else None
    anchor = find_anchor(guess, [thing.label, thing.text], cited, measured)
    if anchor:
        placed = {"box": anchor.box, "pixel_box": anchor.pixel_box, "snapped_to": anchor.id}
    elif guess is None or max(guess.width, guess.height) <= _SMALLEST_SIDE:
        return None
    return Observation(
        kind="object",
        text=thing.label,
        image_id=image.id,
        confidence="medium",
        source="vlm",
        **placed,
    )


def _is_same(a: Observation, b: Observation) -> bool:
    """An object where two parts of a long image overlap is reported from both."""
    if (a.text, a.image_id) != (b.text, b.image_id) or not a.pixel_box or not b.pixel_box:
        return False
    small, large = sorted((Box(*a.pixel_box), Box(*b.pixel_box)), key=lambda box: box.area)
    return covered(small, large) >= _SAME_OBJECT


def _disputes(claims: Sequence[Claim]) -> list[str]:
    wrong = [
        f"The model quoted “{claim.text}”, but the pixels read “{claim.measured}”."
        for claim in claims
        if claim.status == "contradicted"
    ]
    return wrong + [
        f"“{claim.text}” is the model's word. The nearest measured text is “{claim.measured}”."
        for claim in claims
        if claim.status == "unchecked" and claim.measured
    ]


def _sources(changed: Set[Observation]) -> list[str]:
    count = sum(seen.kind == "text" and seen.source == "vlm" for seen in changed)
    if not count:
        return []
    lines = "1 line is" if count == 1 else f"{count} lines are"
    return [f"{lines} the vision model's reading, where OCR was unsure or read nothing."]
