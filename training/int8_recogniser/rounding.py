"""Rounds a layer's weights to integers so that its outputs change least."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from training.int8_recogniser.graph import Matrix, Quantised

_LARGEST = 63
"""Seven bits: without VNNI, x86 adds two products in 16 bits, and larger ones would saturate."""
_MIGRATION, _DAMPING = 0.5, 0.01


@dataclass
class Inputs:
    """Statistics of what a layer was given."""

    peaks: Matrix
    """The largest magnitude of each channel."""
    gram: NDArray[np.float64]

    @classmethod
    def of(cls, rows: Matrix) -> "Inputs":
        return cls(np.abs(rows).max(0), (rows.T @ rows).astype(float))

    def __add__(self, other: "Inputs") -> "Inputs":
        return Inputs(np.maximum(self.peaks, other.peaks), self.gram + other.gram)


def quantise(weights: Matrix, inputs: Inputs) -> Quantised:
    """Move the inputs' outliers into the weights, as SmoothQuant does, and round those by GPTQ."""
    peaks, reach = (
        np.maximum(one, 1e-3 * one.max()) for one in (inputs.peaks, abs(weights).max(1))
    )
    factors = peaks**_MIGRATION / reach ** (1 - _MIGRATION)
    smoothed = weights * factors[:, None]
    steps = np.maximum(np.abs(smoothed).max(0), 1e-12) / _LARGEST
    rounded = _round_in_turn(smoothed / steps, inputs.gram / np.outer(factors, factors))
    return Quantised((1 / factors).astype(np.float32), rounded, steps.astype(np.float32))


def _round_in_turn(weights: Matrix, gram: NDArray[np.float64]) -> NDArray[np.int8]:
    """Round one input channel at a time, and let the later ones make up for its error."""
    order = np.argsort(-np.diag(gram), kind="stable")
    gram = gram[np.ix_(order, order)] + _DAMPING * np.diag(gram).mean() * np.eye(len(gram))
    shares = np.linalg.cholesky(np.linalg.inv(gram)).T
    rest, rounded = weights[order].astype(float), np.zeros(weights.shape, np.int8)
    for n, channel in enumerate(order):
        rounded[channel] = np.round(rest[n]).clip(-_LARGEST, _LARGEST)
        rest[n + 1 :] -= np.outer(shares[n, n + 1 :] / shares[n, n], rest[n] - rounded[channel])
    return rounded
