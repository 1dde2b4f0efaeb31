"""CTC, held to where each character is known to lie."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from foveal.ocr.line_input import ALPHABET, FRAME_WIDTH
from training.line_model.labels import DENSE, Sample, encode

_FORBIDDEN = -30.0
_REACH = 2.6
"""How many columns from its middle a character may be emitted."""
_DENSE = encode("".join(DENSE))


def aligned_ctc(logits: Tensor, samples: list[Sample]) -> Tensor:
    """Return the summed CTC loss over the alignments that put each class in its place.

    Plain CTC spends its first thousands of steps finding the alignment, and never gives places.
    """
    log_probabilities = logits.log_softmax(2)
    frames = logits.shape[1]
    penalties = torch.from_numpy(np.stack([_penalties(sample, frames) for sample in samples]))
    allowed = (log_probabilities.detach() + penalties).transpose(0, 1).requires_grad_()
    targets = torch.from_numpy(np.concatenate([sample.classes for sample in samples]))
    lengths = [len(sample.classes) for sample in samples]
    losses = functional.ctc_loss(
        allowed, targets, [frames] * len(samples), lengths, reduction="none", zero_infinity=True
    )
    # PyTorch's gradient takes its input to be normalised: it is exp(input) less the posterior.
    (gradient,) = torch.autograd.grad(losses.sum(), allowed)
    posterior = ((allowed.detach().exp() - gradient) * (losses > 0)[:, None]).transpose(0, 1)
    surrogate = -(posterior * log_probabilities).sum()
    return surrogate + (losses.sum() - surrogate).detach()


def _penalties(sample: Sample, frames: int) -> np.ndarray:
    if sample.spans is None:
        return np.zeros((frames, len(ALPHABET)), np.float32)
    penalties = np.full((frames, len(ALPHABET)), _FORBIDDEN, np.float32)
    penalties[:, 0] = 0
    distances = np.abs((np.arange(frames)[:, None] + 0.5) * FRAME_WIDTH - sample.spans.mean(1))
    halves = (sample.spans[:, 1] - sample.spans[:, 0]) / 2
    is_dense = np.isin(sample.classes, _DENSE)
    reach = np.where(is_dense, halves + 1.5, np.maximum(_REACH, 0.5 * halves))
    at, which = np.nonzero(distances <= reach)
    penalties[at, sample.classes[which]] = 0
    penalties[(is_dense & (distances < halves - 1.5)).any(1), 0] = _FORBIDDEN
    return penalties
