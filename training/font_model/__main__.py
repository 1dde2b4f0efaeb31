"""Train the font model on a CPU: python -m training.font_model FOLDER --corpus FOLDER

The run resumes from the samples and the checkpoint in FOLDER, if there are any.
"""

import argparse
import pickle
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch

from foveal.extract.style.model_input import WIDTH, view_of
from training.font_model import fonts
from training.font_model.network import FontNetwork, export, loss
from training.font_model.samples import Sample, corpus_samples, drawn_samples
from training.running import optimisers, save_checkpoint, use_one_thread

_BLOCKS_A_SHARD, _BATCH, _VALIDATION = 500, 128, 1500
_PEAK_RATE, _WARM_UP = 8e-3, 30


def load_samples(options: argparse.Namespace) -> list[Sample]:
    """Return the drawn samples and then the corpus's, making those that are not in the folder."""

    def shard(name: str, groups: Iterable[Iterable[Sample]]) -> list[Sample]:
        path = options.folder / f"{name}-{options.seed}.pickle"
        if not path.exists():
            made = [sample for group in groups for sample in group]
            path.with_suffix(".part").write_bytes(pickle.dumps(made))
            path.with_suffix(".part").replace(path)
        return pickle.loads(path.read_bytes())

    samples = []
    for start in range(0, options.blocks, _BLOCKS_A_SHARD):
        indexes = range(start, start + _BLOCKS_A_SHARD)
        samples += shard(f"drawn-{start}", (drawn_samples(options.seed, i) for i in indexes))
    pages = sorted(options.corpus.glob("train/*/*.json"))
    return samples + shard("corpus", (corpus_samples(page, options.seed) for page in pages))


def batch(rng: random.Random, samples: Sequence[Sample]) -> list[torch.Tensor]:
    def view(strip: np.ndarray) -> np.ndarray:
        width = strip.shape[1]
        return view_of(strip, rng.randrange(width - WIDTH if width > WIDTH else width))

    strips, features, targets = zip(*samples, strict=True)
    parts = [view(strip) for strip in strips], features, targets
    return [torch.from_numpy(np.stack(part)).float() for part in parts]


def train(options: argparse.Namespace, samples: list[Sample]) -> FontNetwork:
    torch.manual_seed(options.seed)
    validation, samples = batch(random.Random(0), samples[:_VALIDATION]), samples[_VALIDATION:]
    network = FontNetwork().to(memory_format=torch.channels_last)
    muon, adam = optimisers(network, network.hidden_matrices())
    checkpoint, done = options.folder / "fonts.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        done = saved["epochs"]
    steps = len(samples) // _BATCH
    for epoch in range(done, options.epochs):
        rng = random.Random(f"{options.seed} {epoch}")
        order = rng.sample(samples, len(samples))
        network.train()
        for step in range(steps):
            views, features, targets = batch(rng, order[step::steps])
            network.zero_grad()
            loss(network(views, features), targets).backward()
            progress = epoch * steps + step + 1
            rate = _PEAK_RATE * min(progress / _WARM_UP, 1 - progress / (options.epochs * steps))
            adam.param_groups[0]["lr"] = rate / 2
            adam.step()
            muon.step(rate)
        print(f"Epoch {epoch + 1}: {_report(network, *validation)}", flush=True)
        save_checkpoint({"network": network.state_dict(), "epochs": epoch + 1}, checkpoint)
    return network


@torch.no_grad()
def _report(
    network: FontNetwork, views: torch.Tensor, features: torch.Tensor, targets: torch.Tensor
) -> str:
    said = network.eval()(views, features)
    errors = (said[:, :2] - targets[:, :2]).abs()
    right = {
        "size": errors[:, 0] < 0.1,
        "gain": errors[:, 1] < 0.05,
        "bold": (said[:, 2] > 0.15) == (targets[:, 2] > 0.15),
        "family": said[:, -3:].argmax(1) == targets[:, 5],
    }
    return ", ".join(f"{name} {cases.float().mean():.3f}" for name, cases in right.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--corpus", type=Path, required=True, help="pages made by `python -m corpus`"
    )
    parser.add_argument("--blocks", type=int, default=7000)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    use_one_thread()
    fonts.fetch_missing()
    export(train(options, load_samples(options)), options.folder / "fonts.onnx")


if __name__ == "__main__":
    main()
