"""Decodes the line model's CTC output: greedily, and with a beam search where that is in doubt."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import runs
from foveal.ocr.language_model import prior
from foveal.ocr.line_input import ALPHABET, CJK, ICON, UNKNOWN_SCRIPT

Probabilities = NDArray[np.float32]
"""A row for each frame, and a column for each class."""

NEGLIGIBLE = 5e-4
_WORTH_TRYING = 0.003
_SETTLED, _HOPELESS = 0.98, 0.6
_BEAM, _MOST_FRAMES = 12, 120
_LONGEST_CHARACTER, _LONGEST_SEARCH = 3, 7
"""In frames, and in symbols."""
_RUNS = (ICON, CJK, UNKNOWN_SCRIPT)
_CLASSES = {character: index for index, character in enumerate(ALPHABET)}


@dataclass(frozen=True)
class Symbol:
    """A character, or a run of one of the classes that are none."""

    text: str
    probability: float
    """That it is right, and that nothing is missing beside it."""
    start: int
    stop: int
    """In frames. A character's are near its middle; those of an icon or a script cover it."""


def decode(probabilities: Probabilities) -> list[Symbol]:
    """Return the likeliest symbols."""
    symbols = _best_path(probabilities)
    if len(symbols) > 3 and mean_probability(symbols) < _HOPELESS:
        return symbols
    # A stretch reaches halfway to the symbols on either side of it.
    edges = [
        0,
        *((a.stop + b.start) // 2 for a, b in itertools.pairwise(symbols)),
        len(probabilities),
    ]
    decoded: list[Symbol] = []
    done = 0
    for start, stop in _doubtful_stretches(symbols):
        if edges[stop] - edges[start] > _MOST_FRAMES:
            continue  # A few specks far apart are no word, and their weights would underflow.
        decoded += symbols[done:start]
        context = spell(decoded[-8:]), spell(symbols[stop : stop + 8])
        readings = _beam_search(probabilities[edges[start] : edges[stop]])
        weights = {
            text: one * prior(context[0], text, context[1]) if len(readings) > 1 else one
            for text, one in readings.items()
        }
        decoded += _revised(symbols[start:stop], weights, sum(readings.values()))
        done = stop
    return decoded + symbols[done:]


def spell(symbols: list[Symbol]) -> str:
    return "".join(symbol.text for symbol in symbols)


def mean_probability(symbols: list[Symbol]) -> float:
    return sum(symbol.probability for symbol in symbols) / max(len(symbols), 1)


def likelihood(frames: Probabilities, text: str) -> float:
    """Return the probability that these frames spell `text`, by CTC's forward algorithm."""
    if any(character not in _CLASSES for character in text):
        return 0
    states = np.zeros(2 * len(text) + 1, int)
    states[1::2] = [_CLASSES[character] for character in text]
    may_skip = (states[2:] != states[:-2]).astype(float)
    forward = np.zeros(len(states))
    forward[0] = 1
    for frame in np.maximum(frames[:, states], NEGLIGIBLE / 5):
        before = forward.copy()
        forward[1:] += before[:-1]
        forward[2:] += before[:-2] * may_skip
        forward *= frame
    return float(forward[-2:].sum())


def _best_path(probabilities: Probabilities) -> list[Symbol]:
    """Return the symbols of each frame's likeliest class, with a rough probability."""
    best = probabilities.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    stops = np.append(starts[1:], len(best))
    starts, stops = starts[best[starts] > 0], stops[best[starts] > 0]
    if not len(starts):
        return []
    # Wavering over where a symbol starts changes nothing; any other class would change the text.
    frames, rivals = np.arange(len(best)), probabilities.copy()
    rivals[:, 0] = 0
    for shift in (-1, 0, 1):
        rivals[frames, best[np.clip(frames + shift, 0, len(best) - 1)]] = 0
    doubt = rivals.sum(1)
    # Whether a letter is doubled hangs on the blank between the two.
    for n in np.flatnonzero(best[starts[1:]] == best[starts[:-1]]).tolist():
        joined = probabilities[stops[n] : starts[n + 1], best[starts[n]]].prod()
        doubt[starts[n + 1]] = max(doubt[starts[n + 1]], joined)
    borders = np.concatenate([[0], (stops[:-1] + starts[1:]) // 2])
    doubts = np.maximum.reduceat(doubt, borders).tolist()
    symbols = []
    for start, stop, rival in zip(starts.tolist(), stops.tolist(), doubts, strict=True):
        own = probabilities[max(start - 1, 0) : stop + 1, best[start]].tolist()
        if stop - start > _LONGEST_CHARACTER:
            probability = sum(own[1:-1]) / (len(own) - 2)
        else:
            probability = min(1 - math.prod(1 - one for one in own), 1 - rival)
        symbols.append(Symbol(ALPHABET[best[start]], probability, start, stop))
    return symbols


def _doubtful_stretches(symbols: list[Symbol]) -> list[tuple[int, int]]:
    """Return index ranges of doubtful characters, each with a neighbour on either side."""
    is_doubtful = [False, *(symbol.probability < _SETTLED for symbol in symbols), False]
    is_searched = [
        symbol.text not in _RUNS and any(is_doubtful[n : n + 3]) for n, symbol in enumerate(symbols)
    ]
    stretches: list[tuple[int, int]] = []
    for start, stop in runs(is_searched):
        cuts = np.linspace(start, stop, math.ceil((stop - start) / _LONGEST_SEARCH) + 1)
        stretches += itertools.pairwise(cuts.round().astype(int).tolist())
    return stretches


def _beam_search(frames: Probabilities) -> dict[str, float]:
    """Return the likeliest texts of some frames, each with the sum over its alignments."""
    options: list[list[tuple[int, float]]] = [[] for _ in frames]
    rows, classes = np.divmod(np.flatnonzero(frames > _WORTH_TRYING), frames.shape[1])
    for row, index, probability in zip(
        rows.tolist(), classes.tolist(), frames[rows, classes].tolist(), strict=True
    ):
        options[row].append((index, probability))
    beam = {("", 0): 1.0}
    for n, choices in enumerate(options):
        # Most frames are plain blanks, and all but the first of a run change no proportion.
        if n and len(choices) == len(options[n - 1]) == 1 and choices[0][0] == options[n - 1][0][0]:
            beam = {path: weight * choices[0][1] for path, weight in beam.items()}
            continue
        grown: dict[tuple[str, int], float] = defaultdict(float)
        for (text, last), weight in beam.items():
            for index, probability in choices:
                longer = text + ALPHABET[index] if index and index != last else text
                grown[longer, index] += weight * probability
        weights = sorted(grown.values(), reverse=True)
        least = max(_WORTH_TRYING * weights[0], weights[:_BEAM][-1])
        beam = {path: weight for path, weight in grown.items() if weight >= least}
    texts: dict[str, float] = defaultdict(float)
    for (text, _), weight in beam.items():
        texts[text] += weight
    return texts


def _revised(symbols: list[Symbol], weights: dict[str, float], searched: float) -> list[Symbol]:
    """Return the symbols of the best text. `searched` is the probability that the beam held."""
    best, total = max(weights, key=weights.__getitem__), sum(weights.values())
    doubts = [(1 - searched) / max(len(best), 1)] * len(best)
    for text, weight in weights.items():
        if text != best and best:
            same = _shared_length(text, best)
            end = len(best) - _shared_length(text[same:][::-1], best[same:][::-1])
            for n in range(min(same, len(best) - 1), max(end, min(same + 1, len(best)))):
                doubts[n] += weight / total
    if len(best) != len(symbols):
        symbols = _placed(best, symbols)
    return [
        Symbol(character, max(1 - doubt, 0), symbol.start, symbol.stop)
        for symbol, character, doubt in zip(symbols, best, doubts, strict=True)
    ]


def _placed(text: str, symbols: list[Symbol]) -> list[Symbol]:
    """Return a symbol's frames for each character: its own if unchanged, and otherwise between."""
    same = _shared_length(text, spell(symbols))
    kept = _shared_length(text[same:][::-1], spell(symbols)[same:][::-1])
    head, tail = symbols[:same], symbols[len(symbols) - kept :]
    left = head[-1].stop if head else max(symbols[0].start - 3, 0)
    right = tail[0].start if tail else symbols[-1].stop + 3
    starts = np.linspace(left - 1, right, len(text) - same - kept + 2)[1:-1].round().astype(int)
    return [*head, *(Symbol("", 0, start, start + 1) for start in starts.clip(0).tolist()), *tail]


def _shared_length(one: str, other: str) -> int:
    """Return the length of the start that two texts share."""
    return sum(1 for _ in itertools.takewhile(bool, map(str.__eq__, one, other)))
