"""A character n-gram model, which breaks ties between readings that look alike."""

import functools
import gzip
import math
from pathlib import Path

ORDER = 5
STEPS_A_NAT = 4
"""A row of the file is an n-gram, then its cost and its back-off cost as characters from `0` up."""
_WEIGHT = 0.4
_MOST_COST, _USUAL_COST, _DIGIT_COST = 9.0, 2.2, math.log(10)
"""In nats. The usual cost is given back for each character, so that short readings gain nothing."""
_DIGITS = str.maketrans("123456789", "0" * 9)


def simplify(text: str) -> str:
    """Return the text with all digits alike, so that no number is likelier than another."""
    return text.translate(_DIGITS)


def prior(before: str, text: str, after: str) -> float:
    """Return a weight for `text` in its context, to be compared with that of another there."""
    before = f" {before}"[1 - ORDER :]
    whole = simplify(before + text + f"{after} "[: ORDER - 1])
    stops = range(len(before) + 1, len(whole) + 1)
    total = sum(_cost(whole[max(stop - ORDER, 0) : stop]) for stop in stops)
    return math.exp(-_WEIGHT * (total - _USUAL_COST * len(text)))


@functools.lru_cache(20_000)
def _cost(gram: str) -> float:
    """Return the cost of an n-gram's last character, backing off to shorter contexts."""
    costs, cost = _costs(), _DIGIT_COST * gram.endswith("0")
    while gram and gram not in costs:
        gram, cost = gram[1:], cost + _nats(costs.get(gram[:-1], "00")[1])
    return min(cost + _nats(costs[gram][0]), _MOST_COST) if gram else _MOST_COST


def _nats(steps: str) -> float:
    return (ord(steps) - ord("0")) / STEPS_A_NAT


@functools.cache
def _costs() -> dict[str, str]:
    rows = gzip.decompress(Path(__file__).with_name("ngrams.gz").read_bytes()).decode().split("\n")
    return {row[:-2]: row[-2:] for row in rows}
