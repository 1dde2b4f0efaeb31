"""Counts the character n-grams that break the line model's ties."""

import gzip
import math
import random
from collections import Counter, defaultdict
from pathlib import Path

from foveal.ocr.language_model import ORDER, STEPS_A_NAT, simplify
from training.line_model.labels import label_of
from training.line_model.phrases import LANGUAGES, make_text

_LINES = 50_000
_SCRIPT_SHARES = {"en": 72, "latin": 6, "cyrillic": 22}
_LEAST_COUNTS = (1, 3, 8, 12, 16)
"""For each order, below which an n-gram is left out."""
_PRIOR = 25
"""How many sightings of a context weigh as much as the next shorter context."""


def export_ngrams(path: Path, seed: int) -> None:
    """Write each common n-gram with the cost of its last character, and of backing off from it."""
    rng = random.Random(seed)
    scripts = rng.choices(list(_SCRIPT_SHARES), list(_SCRIPT_SHARES.values()), k=_LINES)
    lines = (make_text(rng, rng.choice(LANGUAGES[script]), 40) for script in scripts)
    text = simplify("".join(map(label_of, " ".join(lines))))
    counts: Counter[str] = Counter({"": len(text)})
    probabilities = {"": 0.01}
    for order in range(1, ORDER + 1):
        found = Counter(text[start : start + order] for start in range(len(text) - order))
        counts.update(found)
        for gram, count in found.items():
            if count >= _LEAST_COUNTS[order - 1]:
                shorter = probabilities[gram[1:]]
                probabilities[gram] = (count + _PRIOR * shorter) / (counts[gram[:-1]] + _PRIOR)
    left: dict[str, float] = defaultdict(lambda: 1.0)
    left_to_shorter: dict[str, float] = defaultdict(lambda: 1.0)
    for gram, probability in probabilities.items():
        if len(gram) > 1:
            left[gram[:-1]] -= probability
            left_to_shorter[gram[:-1]] -= probabilities[gram[1:]]
    rows = [
        gram + _cost(probability) + _cost(left[gram] / max(left_to_shorter[gram], 1e-6))
        for gram, probability in sorted(probabilities.items())
        if gram
    ]
    path.write_bytes(gzip.compress("\n".join(rows).encode(), mtime=0))


def _cost(probability: float) -> str:
    return chr(ord("0") + round(-math.log(min(max(probability, 1e-6), 1)) * STEPS_A_NAT))
