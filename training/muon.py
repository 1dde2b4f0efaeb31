"""The Muon optimiser for convolutions, which PyTorch's own does not take.

On this network it learns several times as much from each strip as AdamW does.
"""

import torch
from torch import Tensor

_MOMENTUM, _DECAY = 0.93, 0.1


class Muon:
    def __init__(self, kernels: list[Tensor]) -> None:
        self.momenta = {kernel: torch.zeros_like(kernel) for kernel in kernels}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for kernel, momentum in self.momenta.items():
            momentum.lerp_(kernel.grad, 1 - _MOMENTUM)
            update = _orthogonal(kernel.grad.lerp(momentum, _MOMENTUM).reshape(len(kernel), -1))
            size = 0.2 * max(update.shape) ** 0.5
            kernel.mul_(1 - rate * _DECAY).sub_(update.reshape(kernel.shape), alpha=rate * size)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Orthogonalise a matrix by Newton-Schulz steps, taken on its cheaper Gram matrix."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    gram, product = matrix @ matrix.T, torch.eye(len(matrix))
    for _ in range(5):
        factor = 3.4445 * torch.eye(len(gram)) - 4.775 * gram + 2.0315 * gram @ gram
        gram, product = factor @ gram @ factor, factor @ product
    return product @ matrix
