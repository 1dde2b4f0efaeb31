"""Train the state model on a CPU: python -m training.state_model FOLDER --corpus FOLDER

The run resumes from the samples and the checkpoint in FOLDER, if there are any.
"""

import argparse
import pickle
import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import torch

from foveal.page.marks.model_input import STATES
from foveal.page.marks.neighbours import NONE
from training.line_model import assets
from training.running import optimisers, save_checkpoint, use_one_thread
from training.state_model.network import StateNetwork, export
from training.state_model.samples import IGNORED, Sample, corpus_sample, drawn_sample

_SCREENS_A_SHARD, _SCREENS_A_STEP, _VALIDATION = 300, 24, 150
_CORPUS_REPEATS = 3
_PEAK_RATE, _WARM_UP = 1.2e-2, 20


def load_samples(options: argparse.Namespace) -> list[Sample]:
    """Return the drawn samples and then the corpus's, making those that are not in the folder."""

    def shard(name: str, make: Callable[[], Iterable[Sample | None]]) -> list[Sample]:
        path = options.folder / f"{name}-{options.seed}.pickle"
        if not path.exists():
            path.with_suffix(".part").write_bytes(pickle.dumps([one for one in make() if one]))
            path.with_suffix(".part").replace(path)
        return pickle.loads(path.read_bytes())

    samples = []
    for start in range(0, options.screens, _SCREENS_A_SHARD):
        indexes = range(start, start + _SCREENS_A_SHARD)
        samples += shard(
            f"drawn-{start}", lambda own=indexes: (drawn_sample(options.seed, i) for i in own)
        )
    pages = sorted(options.corpus.glob("train/*/*.json"))
    seeds = range(options.seed, options.seed + _CORPUS_REPEATS)
    return samples + shard(
        "corpus", lambda: (corpus_sample(page, seed) for page in pages for seed in seeds)
    )


def batch(samples: Sequence[Sample]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Join the samples' graphs into one."""
    starts = np.cumsum([0, *(len(one.links) for one in samples)])
    links = [
        np.where(one.links == NONE, NONE, one.links + start)
        for one, start in zip(samples, starts, strict=False)
    ]
    parts = [one.features for one in samples], links, [one.targets for one in samples]
    features, linked, targets = (torch.from_numpy(np.concatenate(part)) for part in parts)
    return features.float(), linked, targets.float()


def train(options: argparse.Namespace, samples: list[Sample]) -> StateNetwork:
    torch.manual_seed(options.seed)
    validation, samples = batch(samples[:_VALIDATION]), samples[_VALIDATION:]
    network = StateNetwork()
    muon, adam = optimisers(network, network.hidden_matrices())
    checkpoint, done = options.folder / "states.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        done = saved["epochs"]
    steps = len(samples) // _SCREENS_A_STEP
    for epoch in range(done, options.epochs):
        order = random.Random(f"{options.seed} {epoch}").sample(samples, len(samples))
        network.train()
        for step in range(steps):
            features, links, targets = batch(order[step::steps])
            is_known = targets != IGNORED
            network.zero_grad()
            logits = network(features, links)
            torch.nn.functional.binary_cross_entropy_with_logits(
                logits[is_known], targets[is_known]
            ).backward()
            progress = epoch * steps + step + 1
            rate = _PEAK_RATE * min(progress / _WARM_UP, 1 - progress / (options.epochs * steps))
            adam.param_groups[0]["lr"] = rate
            adam.step()
            muon.step(rate)
        print(f"Epoch {epoch + 1}: {_report(network, *validation)}", flush=True)
        save_checkpoint({"network": network.state_dict(), "epochs": epoch + 1}, checkpoint)
    return network


@torch.no_grad()
def _report(
    network: StateNetwork, features: torch.Tensor, links: torch.Tensor, targets: torch.Tensor
) -> str:
    said = (network.eval()(features, links) > 0) & (targets != IGNORED)
    right = (said & (targets == 1)).sum(0)
    shares = zip(STATES, right / (targets == 1).sum(0), right / said.sum(0), strict=True)
    return ", ".join(
        f"{state} recall {recall:.2f} precision {precision:.2f}"
        for state, recall, precision in shares
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--corpus", type=Path, required=True, help="pages made by `python -m corpus`"
    )
    parser.add_argument("--screens", type=int, default=6000)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    use_one_thread()
    assets.fetch_missing()
    export(train(options, load_samples(options)), options.folder / "states.onnx")


if __name__ == "__main__":
    main()
