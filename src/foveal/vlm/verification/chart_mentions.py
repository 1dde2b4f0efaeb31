"""Finds and verifies the chart values that a model's sentences state."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from foveal.geometry import covered
from foveal.schema.base import Box
from foveal.schema.evidence import Claim, Observation
from foveal.vlm.verification.charts import check_value, is_measured
from foveal.vlm.verification.tokens import keys

_SENTENCE = re.compile(r"(?:[^.!?;。；\n]|\.(?=\d))+")
_NUMBER = re.compile(
    r"(?<![\w.,-])(?P<sign>[-−])?[$€£¥]?(?P<digits>(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(?:\.\d{1,9})?)"
    r"(?: ?%| ?(?P<unit>k|m|bn?|thousand|million|billion)\b)?(?![\w-]|[.,]\d)",
    re.ASCII | re.IGNORECASE,
)
_POWERS = {"k": 3, "t": 3, "m": 6, "b": 9}
_BREAK = re.compile(r",|，|、| and | while | but ")
_ROUGHLY = re.compile(r"about|around|roughly|approx|nearly|almost|~|≈|约", re.IGNORECASE)
# With any other word, a clause may be about a difference, a sum or a forecast.
_PLAIN_WORDS = re.compile(
    r"is|are|was|were|has|had|with|at|in|for|of|the|a|its|and|while|but|value|bar|shows?|stands?"
    r"|stood|reach\w*|peak\w*|(?:high|low|larg|small)est|about|around|roughly|approximately|nearly"
    r"|almost|[的是为约值]"
)
_DERIVES = re.compile(
    r"\b(?:if|would|not|total|sum|combined|together|average|mean|differ\w*|between|than|ratio"
    r"|gr[eo]w\w*|chang\w*|[di][en]creas\w*|share)\b",
    re.IGNORECASE,
)


def stated_values(text: str, chart: Observation) -> Iterator[Claim]:
    """Yield a claim for each clause, such as "Q2 is 55", with one cell and one number."""
    for sentence in _SENTENCE.findall(text) if chart.rows else ():
        bare, names = _without_names(sentence, chart)
        start = 0
        for number in _NUMBER.finditer(bare):
            following = _BREAK.search(bare, number.end())
            end = following.start() if following else len(bare)
            own = {span: name for span, name in names.items() if start <= span[0] < end}
            words = bare[start : number.start()] + " " + bare[number.end() : end]
            if number.start() >= start and (cells := _cells(chart, set(own.values()), words)):
                edges = [*number.span(), *(edge for span in own for edge in span)]
                said = sentence[min(edges) : max(edges)]
                claim = check_value(
                    said, _plain(number), chart, cells, bool(_ROUGHLY.search(words))
                )
                if claim.status == "confirmed" or not _DERIVES.search(bare):
                    yield claim
            start = end


def is_tick(line: Observation, charts: Sequence[Observation]) -> bool:
    """Whether a line is a tick label of a chart, which confirms no claim about a value."""
    if not line.pixel_box or not _NUMBER.fullmatch(line.text):
        return False
    return any(
        covered(Box(*line.pixel_box), Box(*chart.pixel_box)) > 0.5
        and not any(keys(line.text) == keys(cell) for row in chart.rows or () for cell in row)
        for chart in charts
        if chart.pixel_box and chart.image_id == line.image_id
    )


def with_chart_values(claim: Claim, charts: Sequence[Observation]) -> Claim:
    """Confirm an unchecked claim that is a bare number, if a chart has that measured value."""
    for chart in charts if claim.status == "unchecked" else ():
        for row, cells in enumerate(chart.rows or ()):
            for column, cell in enumerate(cells):
                is_sure = row and column and chart.confidence != "low"
                if is_sure and keys(cell) == keys(claim.text) and is_measured(chart, (row, column)):
                    return Claim(text=claim.text, status="confirmed", observation=chart.id)
    return claim


def _without_names(sentence: str, chart: Observation) -> tuple[str, dict[tuple[int, int], str]]:
    """Blank the chart's category and series names in a sentence, and return their spans too.

    A category may be a number itself, such as a year.
    """
    head, *body = chart.rows or ()
    places = {}
    for name in sorted({*head[1:], *(row[0] for row in body)} - {""}, key=lambda n: (-len(n), n)):
        pattern = rf"(?<![a-zA-Z\d.]){re.escape(name)}(?![a-zA-Z\d]|[.,]\d)"
        for found in re.finditer(pattern, sentence, re.IGNORECASE if name[1:] else 0):
            places[found.span()] = name
            sentence = sentence[: found.start()] + " " * len(found[0]) + sentence[found.end() :]
    return sentence, places


def _cells(chart: Observation, names: set[str], words: str) -> list[tuple[int, int]]:
    rows, plot = chart.rows or (), chart.plot
    about = [chart.text, *((plot.value_axis, plot.category_axis, plot.unit) if plot else ())]
    known = {key for text in about for key in keys(text or "")}
    if not all(word in known or _PLAIN_WORDS.fullmatch(word) for word in keys(words)):
        return []
    categories = names & {row[0] for row in rows[1:]}
    columns = [n for n, name in enumerate(rows[0]) if n and (name in names or len(rows[0]) == 2)]
    if len(categories) != 1 or len(columns) != 1:
        return []
    cells = [(n, columns[0]) for n, row in enumerate(rows) if n and row[0] in categories]
    return [cell for cell in cells if is_measured(chart, cell)]


def _plain(number: re.Match[str]) -> str:
    amount = Decimal("-" * bool(number["sign"]) + number["digits"].replace(",", ""))
    return str(amount.scaleb(_POWERS[number["unit"][0].lower()] if number["unit"] else 0))
