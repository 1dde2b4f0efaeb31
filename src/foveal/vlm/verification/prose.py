"""Verifies the quotations and numbers in a model's sentences."""

import re
from collections.abc import Mapping

from foveal.schema.evidence import Claim
from foveal.vlm.verification.claims import ClaimVerifier
from foveal.vlm.verification.tokens import TOKEN

_QUOTATION = re.compile(
    r'"([^"\n]{1,300})"|“([^”\n]{1,300})”|`([^`\n]{1,300})`|「([^」\n]{1,300})」'
    r"|(?<!\w)'([^'\n]{1,300})'(?!\w)"
)
_SAYS = re.compile(
    r"\b(says?|saying|reads?|reading|shows?|showing|displays?|states?|prints?|labell?ed|titled"
    r"|(error|message|exception|text|title|label) is)\W{0,4}$",
    re.IGNORECASE,
)
# With any of these, the sentence is not about what the image shows, letter for letter.
_SUPPOSES = re.compile(
    r"\b(should|would|could|will|must|may|might|if|when|once|until|after|not|never|no|instead"
    r"|expect\w*|translat\w*|english|mean\w*|convert\w*|roughly|about|like|change|rename|fix\w*"
    r"|to (say|read))\b|n['’]t\b",
    re.IGNORECASE,
)
_SENTENCE_BREAK = re.compile(r"[.!?。]\s|\n")
_OUR_IDS = re.compile(r"(img_|obs_|L)\d+")
_WORDS_OF_CONTEXT = 40


def check_prose(text: str, verifier: ClaimVerifier, known: Mapping[str, Claim]) -> list[Claim]:
    """Return a claim for each quotation, and each value outside one.

    `known` are settled already.
    """
    claims = []
    bare = _QUOTATION.sub(lambda found: "\0" * len(found[0]), text)
    for found in _QUOTATION.finditer(text):
        quoted = next(filter(None, found.groups())).strip()
        before = _SENTENCE_BREAK.split(bare[: found.start()])[-1]
        after = _SENTENCE_BREAK.split(bare[found.end() :], maxsplit=1)[0]
        verbatim = bool(_SAYS.search(before)) and not _SUPPOSES.search(f"{before} {after}")
        if TOKEN.search(quoted):
            claims.append(known.get(quoted) or verifier.check(quoted, verbatim))
    for found in TOKEN.finditer(bare):
        # A lone digit is mostly a count, and finding it somewhere in the image would prove nothing.
        value = found[0]
        if len(value) > 1 and any(map(str.isdecimal, value)) and not _OUR_IDS.fullmatch(value):
            claim = known.get(value) or verifier.check(value)
            context = text[max(found.start() - _WORDS_OF_CONTEXT, 0) : found.start()]
            if claim.status == "unchecked" and (
                line := verifier.find_similar_value(value, context)
            ):
                claim = claim.model_copy(update={"observation": line.id, "measured": line.text})
            claims.append(claim)
    return claims


def with_corrections(text: str, claims: list[Claim]) -> str:
    """Put the measured reading beside each misquotation, so that neither is seen alone."""
    for claim in claims:
        if claim.status == "contradicted":
            words = rf"(?<!\w){re.escape(claim.text)}(?!\w)"
            if found := re.search(rf"{words}(?:[.,]?[\"”`」])?", text):
                text = f"{text[: found.end()]} [measured: {claim.measured}]{text[found.end() :]}"
    return text
