"""The element model: four convolutions over both views, and two layers that add the measures."""

from pathlib import Path

import torch
from torch import Tensor, nn

from foveal.extract.controls.model_input import CLOSE_ROWS, CONTEXT_ROWS, KINDS, MEASURES, WIDTH
from training.storage import compress

_ROWS = CLOSE_ROWS + CONTEXT_ROWS
_HIDDEN = 160


def _convolution(inputs: int, outputs: int, side: int, stride: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, side, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class ElementNetwork(nn.Module):
    """Takes RGB views and measures. Gives logits: each kind's, then checked, then disabled."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            _convolution(3, 16, 4, 2), _convolution(16, 32, 3, 2), _convolution(32, 48, 3, 2)
        )
        self.block = _convolution(48, 48, 3, 1)
        self.seen = nn.Linear(48 * (_ROWS // 8) * (WIDTH // 8), _HIDDEN)
        self.measured = nn.Sequential(
            nn.Linear(MEASURES + 2, 64), nn.ReLU(), nn.Linear(64, _HIDDEN)
        )
        self.mix, self.head = nn.Linear(_HIDDEN, _HIDDEN), nn.Linear(_HIDDEN, len(KINDS) + 2)
        self.dropout = nn.Dropout(0.1)

    def forward(self, views: Tensor, measures: Tensor) -> Tensor:
        planes, levels = _planes(views)
        x = self.stem(planes)
        x = self.dropout((x + self.block(x)).flatten(1))
        x = (self.seen(x) + self.measured(torch.cat([measures, levels], 1))).relu()
        return self.head(x + self.mix(x).relu())

    def hidden_matrices(self) -> list[Tensor]:
        """Return the weights that Muon trains."""
        layers = [self.stem[1][0], self.stem[2][0], self.block[0], self.seen, self.mix]
        return [layer.weight for layer in (*layers, self.measured[2])]


def _planes(views: Tensor) -> tuple[Tensor, Tensor]:
    """Return planes of contrast, faint edges and chroma, and each view's level and contrast."""
    red, green, blue = views.permute(0, 3, 1, 2).contiguous().float().split(1, 1)
    grey = 0.3 * red + 0.55 * green + 0.15 * blue
    close = grey[:, :, :CLOSE_ROWS]
    level = close.mean((2, 3), keepdim=True)
    contrast = (close - level).abs().amax((2, 3), keepdim=True) + 8
    # A border may differ from its page by a few levels, beside text that differs by hundreds.
    step = grey - torch.cat([grey[:, :, :1], grey[:, :, :-1]], 2)
    side = grey - torch.cat([grey[..., :1], grey[..., :-1]], 3)
    edges = step.abs() + side.abs()
    chroma = ((red - green).abs() + (green - blue).abs()) / 160
    planes = [((grey - level) * (2 / contrast)).clamp(-3, 3), 2 * edges / (edges + 10), chroma]
    return torch.cat(planes, 1), torch.cat([level / 128 - 1, (contrast / 100).log()], 1).flatten(1)


class _Probabilities(nn.Module):
    def __init__(self, network: ElementNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, views: Tensor, measures: Tensor) -> tuple[Tensor, Tensor]:
        kinds, states = self.network(views, measures).split(len(KINDS), 1)
        return kinds.softmax(1), states.sigmoid()


def export(network: ElementNetwork, path: Path) -> None:
    """Write the network for onnxruntime. It gives probabilities."""
    inputs, outputs = ["views", "measures"], ["kinds", "states"]
    torch.onnx.export(
        _Probabilities(network).eval(),
        (torch.zeros(2, _ROWS, WIDTH, 3, dtype=torch.uint8), torch.zeros(2, MEASURES)),
        path,
        input_names=inputs,
        output_names=outputs,
        dynamic_axes={name: {0: "proposals"} for name in inputs + outputs},
        opset_version=17,
        dynamo=False,
    )
    compress(path, " ".join(KINDS))
