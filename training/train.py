"""Train the cell model on a GPU: python -m training.train FOLDER [--seconds N] [--resume FILE]"""

import argparse
import itertools
import math
import os
import random
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset

from foveal.readers.text.strips import ALPHABET, CELL_WIDTH
from training.lines import source_lines
from training.network import CellNetwork, export
from training.samples import IGNORED, Samples, make_samples
from training.sheets import COLUMNS

KEPT_STRIPS = 900_000
CELLS_A_STEP = 16_384
PEAK_RATE = 3e-3


class Drawings(IterableDataset[Samples]):
    def __iter__(self) -> Iterator[Samples]:
        cv2.setNumThreads(0)
        for seed in itertools.count(torch.initial_seed() << 24):
            yield make_samples(seed, sheets=16)


class Pool:
    """The newest strips, on the GPU. Drawing is slower than learning, so each is used a few times."""

    def __init__(self) -> None:
        workers = min(len(os.sched_getaffinity(0)), 16) - 1
        stream = iter(DataLoader(Drawings(), batch_size=None, num_workers=workers))
        self.parts = [
            torch.empty(KEPT_STRIPS, *part.shape[1:], dtype=part.dtype, device="cuda")
            for part in next(stream)
        ]
        self.drawn = 0
        threading.Thread(target=self._fill, args=(stream,), daemon=True).start()
        while self.drawn < 10_000:
            time.sleep(0.1)

    def _fill(self, stream: Iterator[list[Tensor]]) -> None:
        for batch in stream:
            places = (torch.arange(len(batch[0]), device="cuda") + self.drawn) % KEPT_STRIPS
            for part, fresh in zip(self.parts, batch, strict=True):
                part[places] = fresh.cuda()
            self.drawn += len(places)

    def batch(self) -> tuple[Tensor, Tensor, Tensor]:
        width = random.choice((8, 16, 32, 32, COLUMNS, COLUMNS))
        start = random.randint(0, COLUMNS - width)
        rows = torch.randint(min(self.drawn, KEPT_STRIPS), (CELLS_A_STEP // width,), device="cuda")
        strips, classes, offsets = self.parts
        cut = strips[:, :, start * CELL_WIDTH : (start + width) * CELL_WIDTH][rows]
        if random.random() < 0.5:
            cut = cut.flip(3)
        if random.random() < 0.3:
            cut = 255 - cut
        return cut, classes[rows, start : start + width], offsets[rows, start : start + width]


def train(network: CellNetwork, seconds: float) -> None:
    pool = Pool()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    began = time.monotonic()
    for step in itertools.count():
        if (progress := (time.monotonic() - began) / seconds) >= 1:
            return
        rate = PEAK_RATE * min((step + 1) / 300, 1) * (1 + math.cos(math.pi * progress)) / 2
        optimiser.param_groups[0]["lr"] = rate
        strips, classes, offsets = pool.batch()
        with torch.autocast("cuda", torch.bfloat16):
            scores, guessed = network(strips)
        naming = functional.cross_entropy(
            scores.flatten(0, 1), classes.flatten(), ignore_index=IGNORED
        )
        placing = ((guessed - offsets).abs().sum(2) * (classes > 1)).mean()
        optimiser.zero_grad()
        (naming + 0.3 * placing).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        if step % 2000 == 0:
            print(f"{progress:.0%} step {step} drawn {pool.drawn} {naming:.4f} {placing:.4f}")


@torch.no_grad()
def report(network: CellNetwork) -> None:
    strips, truth, _ = map(torch.from_numpy, make_samples(0, sheets=150, held_out=True))
    read = torch.cat([network(part.cuda())[0].argmax(2).cpu() for part in strips.split(256)])
    wrong = (read != truth) & (truth != IGNORED)
    print(f"Wrong cells in held-out fonts: {wrong.sum() / (truth > 0).sum():.3%}")
    pairs = Counter(zip(truth[wrong].tolist(), read[wrong].tolist(), strict=True))
    print(*(f"{ALPHABET[a]}→{ALPHABET[b]} {count}," for (a, b), count in pairs.most_common(25)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=480)
    parser.add_argument("--resume", type=Path, help="the cells.pt of an earlier run")
    options = parser.parse_args()
    torch.backends.cudnn.benchmark = True
    source_lines()  # Read once, before the workers fork.
    network = CellNetwork().cuda().to(memory_format=torch.channels_last)
    if options.resume:
        network.load_state_dict(torch.load(options.resume))
    train(network, options.seconds)
    torch.save(network.state_dict(), options.folder / "cells.pt")
    report(network.eval())
    export(network, options.folder / "cells.onnx")


if __name__ == "__main__":
    main()
