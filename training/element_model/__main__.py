"""Train the element model on a CPU: python -m training.element_model FOLDER --corpus FOLDER

The run resumes from the samples and the checkpoint in FOLDER, if there are any.
"""

import argparse
import functools
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from foveal.extract.controls.model_input import KINDS
from training.element_model import icons
from training.element_model.network import ElementNetwork, export
from training.element_model.samples import UNKNOWN, Samples, corpus_samples, drawn_samples, joined
from training.line_model import assets
from training.running import optimisers, save_checkpoint, use_one_thread

_PAGES_A_SHARD, _CORPUS_SHARDS = 100, 2
_BATCH, _STEPS_A_CHECKPOINT = 192, 250
_PEAK_RATE, _WARM_UP, _DECAY_SHARE = 4e-3, 40, 0.7
_BALANCE = 0.3  # A kind is sampled in proportion to its count, divided by this power of it.


def load_samples(options: argparse.Namespace) -> Samples:
    """Return all samples. Each shard is made once, and kept in the folder."""
    makers = {
        f"drawn-{shard}": functools.partial(drawn_samples, pages=_PAGES_A_SHARD)
        for shard in range(options.pages // _PAGES_A_SHARD)
    }
    for shard in range(_CORPUS_SHARDS):
        makers[f"corpus-{shard}"] = functools.partial(corpus_samples, folder=options.corpus)
    for name, make in makers.items():
        if not (path := options.folder / f"{name}.npz").exists():
            np.savez(options.folder / "part.npz", **make(f"{options.seed} {name}"))
            (options.folder / "part.npz").replace(path)
            print(f"Made {name}", flush=True)
    return joined([dict(np.load(options.folder / f"{name}.npz")) for name in makers])


def _augmented(views: np.ndarray, measures: np.ndarray, rng: np.random.Generator) -> list[Tensor]:
    """Vary the hue, the theme and the gamma, and blur the font size, which is only estimated."""
    views = views.copy()
    for part in np.array_split(views, 12):
        curve = 255 * np.linspace(0, 1, 256) ** rng.uniform(0.8, 1.25)
        curve = 255 - curve if rng.random() < 0.12 else curve
        rows = cv2.LUT(part.reshape(-1, *part.shape[2:]), curve.round().astype(np.uint8))
        rows = cv2.cvtColor(rows, cv2.COLOR_RGB2BGR) if rng.random() < 0.3 else rows
        part[:] = rows.reshape(part.shape)
    measures = measures.copy()
    measures[:, :2] += rng.normal(0, 0.08, (len(measures), 1))
    return [torch.from_numpy(views), torch.from_numpy(measures)]


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    kinds, states = logits.split(len(KINDS), 1)
    is_known = labels[:, 1:] != UNKNOWN
    errors = functional.binary_cross_entropy_with_logits(
        states, labels[:, 1:].clamp(0).float(), is_known.float()
    )
    return functional.cross_entropy(kinds, labels[:, 0], label_smoothing=0.01) + 2 * errors


def train(options: argparse.Namespace, samples: Samples) -> ElementNetwork:
    torch.manual_seed(options.seed)
    network = ElementNetwork().to(memory_format=torch.channels_last)
    muon, adam = optimisers(network, network.hidden_matrices())
    checkpoint, done, losses = options.folder / "elements.pt", 0, []
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        adam.load_state_dict(saved["adam"])
        done = saved["step"]
    kinds = samples["labels"][:, 0]
    ends = np.cumsum(np.bincount(kinds)[kinds] ** -_BALANCE)
    for step in range(done + 1, options.steps + 1):
        rng = np.random.default_rng([options.seed, step])
        chosen = ends.searchsorted(rng.uniform(0, ends[-1], _BATCH))
        logits = network(*_augmented(samples["views"][chosen], samples["measures"][chosen], rng))
        loss = _loss(logits, torch.from_numpy(samples["labels"][chosen]))
        network.zero_grad()
        loss.backward()
        rate = _PEAK_RATE * min(step / _WARM_UP, 1, (1 - step / options.steps) / _DECAY_SHARE)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        losses.append(loss.item())
        if step % _STEPS_A_CHECKPOINT == 0 or step == options.steps:
            print(f"Step {step}: loss {np.mean(losses):.4f}", flush=True)
            state = {"network": network.state_dict(), "adam": adam.state_dict(), "step": step}
            save_checkpoint(state, checkpoint)
            losses.clear()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpus", type=Path, required=True, help="made by `python -m corpus`")
    parser.add_argument("--pages", type=int, default=1000, help="how many screens to draw")
    parser.add_argument("--steps", type=int, default=3500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    use_one_thread()
    assets.fetch_missing()
    icons.fetch_missing()
    export(train(options, load_samples(options)), options.folder / "elements.onnx")


if __name__ == "__main__":
    main()
