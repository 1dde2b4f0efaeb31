"""A graph network: each phrase hears from its four neighbours, twice over."""

import math
from pathlib import Path

import torch
from torch import Tensor, nn

from foveal.page.marks.model_input import STATES
from training.storage import compress

_WIDTH, _MESSAGE, _ROUNDS, _FILTERS, _PAIR = 64, 20, 2, 20, 32
# The parts of a row of features, in the order in which `describe` gives them.
_OWN, _COMPARED, _BETWEEN, _VERTICAL, _HORIZONTAL = (
    (31,),
    (14, 2, 4),
    (2, 6),
    (6, 2, 11),
    (6, 2, 12),
)
_SHAPES = _OWN, _COMPARED, _BETWEEN, _VERTICAL, _HORIZONTAL
_NOISE = 0.04


class Rays(nn.Module):
    """Looks for the same things at every distance from the text, on two opposite sides."""

    def __init__(self, channels: int, bins: int) -> None:
        super().__init__()
        self.filters = nn.Linear(3 * channels, _FILTERS)
        self.place = nn.Parameter(torch.zeros(bins, _FILTERS))
        self.register_buffer(
            "inner", torch.ones(bins, bins).triu(1) / torch.arange(bins).clamp(min=1)
        )

    def forward(self, rays: Tensor) -> Tensor:
        # Each bin is seen with the next, and with the mean of those between it and the text.
        following = torch.cat([rays[..., 1:], rays[..., -1:]], 3)
        context = torch.cat([rays, following, rays @ self.inner], 1).permute(0, 2, 3, 1)
        found = self.filters(4 * context - 1) + self.place
        near, far = found[:, :, :3].max(2)[0], found[:, :, 3:].max(2)[0]
        return torch.cat([near, far, torch.maximum(near, far)], 2).relu().flatten(1)


class Pairs(nn.Module):
    """Compares a phrase with its neighbours on two opposite sides in the same way."""

    def __init__(self) -> None:
        super().__init__()
        self.compare = nn.Linear(2 * _COMPARED[0] + 2 * _BETWEEN[0], _PAIR)

    def forward(self, sides: Tensor) -> Tensor:
        one, other = self.compare(2 * sides).relu().unbind(1)
        return torch.cat([one + other, torch.minimum(one, other), one[:, :8]], 1)


class Round(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(_WIDTH)
        self.say = nn.Linear(_WIDTH, _MESSAGE)
        self.hear = nn.Linear(_WIDTH + 4 * _MESSAGE, _WIDTH)
        self.update = nn.Linear(_WIDTH, _WIDTH)

    def forward(self, states: Tensor, links: Tensor) -> Tensor:
        own = self.norm(states)
        # A missing neighbour has the index -1, and so picks the row of zeros.
        messages = torch.cat([self.say(own), torch.zeros(1, _MESSAGE)])[links].flatten(1)
        return states + self.update(self.hear(torch.cat([own, messages], 1)).relu())


class StateNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.vertical, self.horizontal = (
            Rays(shape[0], shape[2]) for shape in (_VERTICAL, _HORIZONTAL)
        )
        self.beside, self.stacked, self.drop = Pairs(), Pairs(), nn.Dropout(0.15)
        seen = _OWN[0] + 12 * _FILTERS + 4 * _PAIR + 16
        self.embed = nn.Sequential(nn.Linear(seen, 96), nn.ReLU(), nn.Linear(96, _WIDTH))
        self.rounds = nn.ModuleList(Round() for _ in range(_ROUNDS))
        self.head = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, len(STATES)))

    def forward(self, features: Tensor, links: Tensor) -> Tensor:
        """Return a logit for each phrase and state."""
        if self.training:
            features = features + _NOISE * (torch.rand_like(features) - 0.5) * 3
        parts = features.split([math.prod(shape) for shape in _SHAPES], 1)
        own, compared, between, vertical, horizontal = (
            part.reshape(-1, *shape) for part, shape in zip(parts, _SHAPES, strict=True)
        )
        # A side's two neighbours, and how the first differs from the second and the one opposite.
        pairs = [compared.flatten(1, 2), between[..., 2:], between[..., [0, 0, 1, 1]]]
        sides = torch.cat(pairs, 1).transpose(1, 2)
        seen = [self.drop(own), self.beside(sides[:, :2]), self.stacked(sides[:, 2:])]
        seen += [self.vertical(vertical), self.horizontal(horizontal)]
        states = self.embed(torch.cat(seen, 1))
        for one in self.rounds:
            states = one(states, links)
        return self.head(states)

    def hidden_matrices(self) -> list[Tensor]:
        layers = [one for one in self.modules() if isinstance(one, nn.Linear)]
        return [layer.weight for layer in layers if layer is not self.head[1]]


def export(network: StateNetwork, path: Path) -> None:
    example = torch.zeros(3, sum(map(math.prod, _SHAPES))), torch.zeros(3, 4, dtype=torch.int64)
    names = ["features", "links"]
    axes = {name: {0: "phrases"} for name in names}
    torch.onnx.export(
        network.eval(), example, path, input_names=names, dynamic_axes=axes, dynamo=False
    )
    compress(path, " ".join(STATES))
