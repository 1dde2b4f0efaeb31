"""The cell model, and its export for onnxruntime."""

from pathlib import Path

import torch
from torch import Tensor, nn

from foveal.ocr.cell_format import ALPHABET, CELL_HEIGHT, CELL_WIDTH
from training.storage import compress

_FEATURES = 192
_FAINTEST_INK = 40


def _layer(
    inputs: int,
    outputs: int,
    kernel: tuple[int, int] = (3, 3),
    stride: tuple[int, int] = (1, 1),
    padding: tuple[int, int] = (1, 1),
    dilation: int = 1,
) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class CellNetwork(nn.Module):
    """Takes strips of bytes. Gives each cell's logits, and its offset from the grid."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            _layer(3, 32, (4, 4), (2, 2)),
            _layer(32, 48, stride=(2, 1)),
            _layer(48, _FEATURES, (CELL_HEIGHT // 4, 7), (1, CELL_WIDTH // 2), (0, 1)),
        )
        # The rest of the row shows how this font draws its look-alikes.
        self.style = nn.Conv2d(_FEATURES, _FEATURES, 1)
        self.neighbours = nn.ModuleList(
            _layer(_FEATURES, _FEATURES, (1, 3), padding=(0, reach), dilation=reach)
            for reach in (1, 2)
        )
        self.head = nn.Conv2d(_FEATURES, len(ALPHABET) + 2, 1)

    def forward(self, strips: Tensor) -> tuple[Tensor, Tensor]:
        x = strips.permute(0, 3, 1, 2).float()
        x = x - x.mean((2, 3), keepdim=True)
        x = x / x.abs().amax((1, 2, 3), keepdim=True).clamp(min=_FAINTEST_INK)
        x = self.stem(x)
        for depth, layer in enumerate(self.neighbours):
            if depth == 1:
                x = x + self.style(x.amax(3, keepdim=True))
            x = x + layer(x)
        cells = self.head(x)[:, :, 0].transpose(1, 2)
        return cells[..., :-2], cells[..., -2:]


def export(network: CellNetwork, path: Path) -> None:
    example = torch.zeros(1, CELL_HEIGHT, 8 * CELL_WIDTH, 3, dtype=torch.uint8)
    per_cell = {0: "strips", 1: "cells"}
    torch.onnx.export(
        network.eval(),
        (example,),
        path,
        input_names=["strips"],
        output_names=["scores", "offsets"],
        dynamic_axes={"strips": {0: "strips", 2: "width"}, "scores": per_cell, "offsets": per_cell},
        opset_version=17,
        dynamo=False,
    )
    compress(path, ALPHABET)
