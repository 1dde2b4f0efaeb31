"""A small convolutional network over a strip of text, joined with measurements of it."""

from pathlib import Path

import torch
from torch import Tensor, nn

from foveal.extract.style.model_input import FAMILIES, FEATURES, HEIGHT, WIDTH
from training.storage import compress

_MEASURES, _SPREADS = 4, 3
"""Size, gain, weight and descent. The first three come with the error to expect of them."""
_HIDDEN = 128


def _stage(inputs: int, outputs: int, kernel: int, stride: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class FontNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stages = nn.Sequential(
            _stage(1, 16, 5, 2), _stage(16, 32, 3, 2), _stage(32, 32, 3, 1), _stage(32, 48, 3, 2)
        )
        self.column = nn.Linear(48 * HEIGHT // 8, _HIDDEN)
        self.given = nn.Linear(FEATURES, _HIDDEN)
        self.join = nn.Linear(_HIDDEN + FEATURES, _HIDDEN)
        self.mix = nn.Linear(_HIDDEN, _HIDDEN)
        self.head = nn.Linear(_HIDDEN, _MEASURES + _SPREADS + 1 + len(FAMILIES))

    def forward(self, views: Tensor, features: Tensor) -> Tensor:
        """Return the measures, the logs of their spreads, and logits for italic and the family."""
        columns = self.stages(views[:, None]).permute(0, 3, 1, 2).flatten(2)
        seen = (self.column(columns) + self.given(features)[:, None]).relu().mean(1)
        state = self.join(torch.cat([seen, features], 1)).relu()
        said = self.head(state + self.mix(state).relu())
        measures, spreads, logits = said.split([_MEASURES, _SPREADS, 1 + len(FAMILIES)], 1)
        return torch.cat([0.1 * measures, spreads.clamp(min=-2.5) - 2.5, logits], 1)

    def hidden_matrices(self) -> list[Tensor]:
        layers = [stage[0] for stage in self.stages] + [self.column, self.join, self.mix]
        return [layer.weight for layer in layers]


def loss(said: Tensor, targets: Tensor) -> Tensor:
    """Return the loss, in which the errors of the measures follow Laplace distributions."""
    measures, spreads, italic, family = said.split([_MEASURES, _SPREADS, 1, len(FAMILIES)], 1)
    is_known, wanted = ~targets.isnan(), targets.nan_to_num()
    errors = (measures - wanted[:, :_MEASURES]).abs()
    likelihood = errors[:, :_SPREADS] / spreads.exp() + spreads
    # Weighting by the spread keeps the easy cases from taking all of the gradient.
    weights = is_known[:, :_SPREADS] * (spreads.detach() + 2.5).exp().sqrt()
    slant = nn.functional.binary_cross_entropy_with_logits(
        italic[:, 0], wanted[:, 4], is_known[:, 4]
    )
    kind = nn.functional.cross_entropy(family, wanted[:, 5].long())
    return (likelihood * weights).sum(1).mean() + 8 * errors[:, 3].mean() + slant + 1.5 * kind


def export(network: FontNetwork, path: Path) -> None:
    example, names = (
        (torch.zeros(2, HEIGHT, WIDTH), torch.zeros(2, FEATURES)),
        ["views", "features"],
    )
    axes = {name: {0: "views"} for name in names}
    torch.onnx.export(
        network.eval(), example, path, input_names=names, dynamic_axes=axes, dynamo=False
    )
    compress(path, " ".join(FAMILIES))
