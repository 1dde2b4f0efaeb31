"""The icon model: five convolutions and two linear layers."""

from pathlib import Path

import torch
from torch import Tensor, nn

from foveal.page.icon_names.glyph_input import SIDE
from training.icon_model.meanings import CLASSES
from training.storage import compress

_EMBEDDING = 192


def _convolution(inputs: int, outputs: int, kernel: int, stride: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class IconNetwork(nn.Module):
    """Takes glyphs as bytes, (icons, SIDE, SIDE). Gives logits, (icons, classes)."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = _convolution(1, 24, 4, 2), _convolution(24, 56, 3, 2)
        self.third, self.fourth = _convolution(56, 56, 3, 1), _convolution(56, 104, 3, 2)
        self.fifth = _convolution(104, 104, 3, 1)
        self.collapse = nn.Linear(104 * (SIDE // 8) ** 2, _EMBEDDING, bias=False)
        self.norm, self.head = nn.BatchNorm1d(_EMBEDDING), nn.Linear(_EMBEDDING, len(CLASSES))

    def forward(self, glyphs: Tensor) -> Tensor:
        x = self.second(self.first((glyphs[..., None].float() / 128).permute(0, 3, 1, 2)))
        x = self.fourth(x + self.third(x))
        x = (x + self.fifth(x)).permute(0, 2, 3, 1).flatten(1)
        return self.head(nn.functional.silu(self.norm(self.collapse(x))))

    def hidden_matrices(self) -> list[Tensor]:
        """Return the weights that Muon trains."""
        blocks = (self.second, self.third, self.fourth, self.fifth)
        return [self.collapse.weight, *(block[0].weight for block in blocks)]


def export(network: IconNetwork, path: Path) -> None:
    """Write the network for onnxruntime. It gives probabilities, and holds its classes' names."""
    torch.onnx.export(
        nn.Sequential(network, nn.Softmax(1)).eval(),
        (torch.zeros(2, SIDE, SIDE, dtype=torch.uint8),),
        path,
        input_names=["glyphs"],
        output_names=["probabilities"],
        dynamic_axes={"glyphs": {0: "icons"}, "probabilities": {0: "icons"}},
        opset_version=17,
        dynamo=False,
    )
    compress(path, "\n".join(CLASSES))
