"""Train the cell model on a CPU: python -m training.cell_model FOLDER [--steps N]"""

import argparse
import random
from collections import Counter
from pathlib import Path

import cv2
import torch
from torch import Tensor
from torch.nn import functional

from foveal.ocr.cell_format import ALPHABET, CELL_HEIGHT, CELL_WIDTH
from training.cell_model.drawing import COLUMNS
from training.cell_model.network import CellNetwork, export
from training.cell_model.samples import IGNORED, make_samples
from training.muon import Muon

KEPT_STRIPS = 40_000
CELLS_A_STEP = 1024
PEAK_RATE = 2.5e-3


class Pool:
    """The newest strips. A batch takes short stretches from many, so that it holds many fonts."""

    def __init__(self) -> None:
        size = (KEPT_STRIPS, CELL_HEIGHT, COLUMNS * CELL_WIDTH, 3)
        self.strips = torch.empty(size, dtype=torch.uint8)
        self.classes = torch.empty(KEPT_STRIPS, COLUMNS, dtype=torch.long)
        self.offsets = torch.empty(KEPT_STRIPS, COLUMNS, 2)
        self.drawn = 0
        self.draw(pages=200)

    def draw(self, pages: int) -> None:
        fresh = make_samples(random.getrandbits(60), pages)
        places = (torch.arange(len(fresh[0])) + self.drawn) % KEPT_STRIPS
        for kept, part in zip((self.strips, self.classes, self.offsets), fresh, strict=True):
            kept[places] = torch.from_numpy(part)
        self.drawn += len(places)

    def batch(self) -> tuple[Tensor, Tensor, Tensor]:
        width = random.choice((8, 16, 16, 32, 32, COLUMNS))
        start = random.randint(0, COLUMNS - width)
        cells = slice(start, start + width)
        rows = torch.randint(min(self.drawn, KEPT_STRIPS), (3 * CELLS_A_STEP // width,))
        # Blank cells teach little.
        weights = (self.classes[rows, cells] > 1).float().mean(1) + 0.12
        rows = rows[torch.multinomial(weights, CELLS_A_STEP // width)]
        cut = self.strips[:, :, cells.start * CELL_WIDTH : cells.stop * CELL_WIDTH][rows]
        if random.random() < 0.5:
            cut = cut.flip(3)
        if random.random() < 0.3:
            cut = 255 - cut
        return cut, self.classes[rows, cells], self.offsets[rows, cells]


def train(steps: int, seed: int, checkpoint: Path) -> CellNetwork:
    """Train until the last step, from the checkpoint if there is one."""
    torch.manual_seed(seed)
    network, done = CellNetwork().to(memory_format=torch.channels_last), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        done = saved["step"]
    random.seed(f"{seed} {done}")
    pool, recent = Pool(), []
    hidden = [p for p in network.parameters() if p.ndim == 4 and p is not network.head.weight]
    rest = [parameter for parameter in network.parameters() if parameter not in set(hidden)]
    muon, adam = Muon(hidden), torch.optim.AdamW(rest, betas=(0.9, 0.98), fused=True)
    for step in range(done + 1, steps + 1):
        if step % 2:
            pool.draw(pages=1)
        strips, classes, offsets = pool.batch()
        scores, predicted = network(strips)
        class_loss = functional.cross_entropy(
            scores.flatten(0, 1), classes.flatten(), ignore_index=IGNORED
        )
        offset_loss = ((predicted - offsets).abs().sum(2) * (classes > 1)).mean()
        network.zero_grad()
        (class_loss + 0.3 * offset_loss).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        rate = adam.param_groups[0]["lr"] = PEAK_RATE * min(step / 50, 1 - step / steps)
        adam.step()
        muon.step(rate)
        recent.append(class_loss.item())
        if step % 500 == 0 or step == steps:
            print(f"Step {step} of {steps}: loss {sum(recent) / len(recent):.4f}", flush=True)
            torch.save({"network": network.state_dict(), "step": step}, checkpoint)
            recent.clear()
    return network


@torch.no_grad()
def report(network: CellNetwork) -> None:
    strips, truth, _ = map(torch.from_numpy, make_samples(0, pages=100, held_out=True))
    read = torch.cat([network(part)[0].argmax(2) for part in strips.split(20)])
    wrong = (read != truth) & (truth != IGNORED)
    print(f"Wrong characters in held-out fonts: {wrong.sum() / (truth > 0).sum():.2%}")
    pairs = Counter(zip(truth[wrong].tolist(), read[wrong].tolist(), strict=True))
    print(*(f"{ALPHABET[a]}→{ALPHABET[b]} {count}," for (a, b), count in pairs.most_common(25)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=12_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(0)
    network = train(options.steps, options.seed, options.folder / "cells.pt")
    export(network, options.folder / "cells.onnx")
    report(network.eval())


if __name__ == "__main__":
    main()
