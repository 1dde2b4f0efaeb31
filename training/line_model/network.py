"""The line model: a convolutional stem, residual blocks along the line, and a CTC head."""

import unicodedata
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from foveal.ocr.line_input import ALPHABET, HEIGHT, STRIDE
from training.storage import compress

_WIDTH, _BLOCKS, _EMBEDDING = 160, 5, 80


class _Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Conv2d(_WIDTH, _WIDTH, (1, 7), padding=(0, 3), groups=_WIDTH)
        self.norm = nn.LayerNorm(_WIDTH)
        self.expand, self.project = nn.Linear(_WIDTH, 2 * _WIDTH), nn.Linear(2 * _WIDTH, _WIDTH)
        nn.init.zeros_(self.project.weight)

    def forward(self, x: Tensor) -> Tensor:
        mixed = x + self.mix(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        return x + self.project(self.expand(self.norm(mixed)).relu())


class LineNetwork(nn.Module):
    """Takes lines as bytes, (lines, HEIGHT, width). Gives logits, (lines, width / 2, classes)."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(1, 24, 4, 2, 1)
        self.second = nn.Conv2d(24, 56, 3, 2, 1)
        self.third = nn.Conv2d(56, 96, 3, (2, 1), 1)
        for layer in (self.first, self.second, self.third):
            nn.init.kaiming_normal_(layer.weight)
        self.collapse = nn.Linear(96 * HEIGHT // 8, _WIDTH)
        self.stem_norm, self.last_norm = nn.LayerNorm(_WIDTH), nn.LayerNorm(_WIDTH)
        self.blocks = nn.ModuleList(_Block() for _ in range(_BLOCKS))
        # The rest of the line shows how this font draws its look-alikes and its spaces.
        self.style = nn.Linear(_WIDTH, _WIDTH)
        nn.init.zeros_(self.style.weight)
        self.frames = nn.Linear(_WIDTH, 2 * _EMBEDDING)
        self.register_buffer("parts", _parts_of_classes(), persistent=False)
        self.embeddings = nn.Parameter(0.05 * torch.randn(self.parts.shape[1], _EMBEDDING))
        self.bias = nn.Parameter(torch.zeros(len(ALPHABET)))

    def forward(self, lines: Tensor) -> Tensor:
        x = (lines[..., None].float() / 128).permute(0, 3, 1, 2)
        for layer in (self.first, self.second, self.third):
            x = layer(x).relu_()
        x = self.stem_norm(self.collapse(x.permute(0, 3, 2, 1).flatten(2)))[:, None]
        for depth, block in enumerate(self.blocks):
            if depth == 3:
                x = x + self.style(x.mean(2, keepdim=True))
            x = block(x)
        x = self.frames(self.last_norm(x)).reshape(lines.shape[0], -1, _EMBEDDING)
        return functional.linear(x, self.parts @ self.embeddings, self.bias)

    def hidden_matrices(self) -> list[Tensor]:
        """Return the weights that Muon trains."""
        layers = [self.second, self.third, self.collapse, self.frames]
        layers += [layer for block in self.blocks for layer in (block.expand, block.project)]
        return [layer.weight for layer in layers]


def _parts_of_classes() -> Tensor:
    """Return which embeddings sum to each class's. A rare `ů` learns from `u` and from `å`."""
    parts = [{one, *unicodedata.normalize("NFD", one)} for one in ALPHABET]
    every = sorted(set().union(*parts))
    return torch.tensor([[float(part in own) for part in every] for own in parts])


def export(network: LineNetwork, path: Path) -> None:
    """Write the network for onnxruntime. It gives probabilities, for one line at a time."""
    torch.onnx.export(
        nn.Sequential(network, nn.Softmax(2)).eval(),
        (torch.zeros(1, HEIGHT, 16 * STRIDE, dtype=torch.uint8),),
        path,
        input_names=["line"],
        output_names=["probabilities"],
        dynamic_axes={"line": {2: "width"}, "probabilities": {1: "frames"}},
        opset_version=17,
        dynamo=False,
    )
    compress(path, ALPHABET[1:])
