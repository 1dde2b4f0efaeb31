"""Train the flaw model on a CPU: python -m training.flaw_model FOLDER --corpus build/corpus

The run resumes from the checkpoint in FOLDER, if there is one.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from foveal.query.defects.strip import FLAWS, HEIGHT
from training.flaw_model.inks import Ink, corpus_inks, set_ink
from training.flaw_model.samples import UNJUDGED, WIDTH, draw_sample
from training.running import optimisers, save_checkpoint, use_one_thread
from training.storage import compress

_BATCH, _FRESH_A_STEP, _POOL, _SET_INKS = 64, 40, 30_000, 7000
_PEAK_RATE, _WARM_UP, _DECAY_SHARE = 6e-3, 30, 0.7
_STEPS_A_CHECKPOINT = 200
# A cut end shows in two columns, and the other flaws in many.
_WEIGHTS = torch.tensor([3.0 if flaw == "end" else 1.0 for flaw in FLAWS])


def build_network() -> nn.Sequential:
    def normalised(convolution: nn.Conv2d) -> list[nn.Module]:
        return [convolution, nn.BatchNorm2d(convolution.out_channels), nn.ReLU()]

    return nn.Sequential(
        *normalised(nn.Conv2d(1, 16, 5, 2, 2, bias=False)),
        *normalised(nn.Conv2d(16, 32, 3, 2, 1, bias=False)),
        *normalised(nn.Conv2d(32, 48, 3, (2, 1), 1, bias=False)),
        *normalised(nn.Conv2d(48, 64, 3, 1, (0, 1), bias=False)),
        *normalised(nn.Conv2d(64, 64, (1, 5), 1, (0, 2), bias=False)),
        nn.Conv2d(64, len(FLAWS), 1),
        nn.Flatten(2),
    )


def train(folder: Path, inks: Sequence[Ink], steps: int, seed: int) -> nn.Sequential:
    torch.manual_seed(seed)
    network = build_network().to(memory_format=torch.channels_last)
    hidden = [one for one in network.parameters() if one.ndim > 1][1:-1]
    muon, adam = optimisers(network, hidden, fused=True)
    checkpoint, done = folder / "flaws.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        done = saved["step"]
    rng, tally = random.Random(f"{seed} {done}"), np.zeros((len(FLAWS), 2))
    pool = [draw_sample(rng, inks) for _ in range(10 * _BATCH)]
    for step in range(done + 1, steps + 1):
        fresh = [draw_sample(rng, inks) for _ in range(_FRESH_A_STEP)]
        strips, labels = zip(*fresh, *rng.choices(pool, k=_BATCH - len(fresh)), strict=True)
        pool = pool[-_POOL:] + fresh
        wanted = torch.from_numpy(np.stack(labels))
        logits = network(torch.from_numpy(np.stack(strips))[:, None])
        network.zero_grad()
        nn.functional.cross_entropy(logits, wanted, _WEIGHTS, ignore_index=UNJUDGED).backward()
        rate = _PEAK_RATE * min(step / _WARM_UP, 1, (1 - step / steps) / _DECAY_SHARE)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        said, owed = logits.argmax(1)[:_FRESH_A_STEP].numpy(), wanted[:_FRESH_A_STEP].numpy()
        np.add.at(tally, (owed[owed >= 0], (said == owed)[owed >= 0].astype(int)), 1)
        if step % _STEPS_A_CHECKPOINT == 0:
            shares = dict(zip(FLAWS, (tally[:, 1] / tally.sum(1)).round(3).tolist(), strict=True))
            print(f"Step {step}: new columns right {shares}", flush=True)
            save_checkpoint({"network": network.state_dict(), "step": step}, checkpoint)
            tally[:] = 0
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=2600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    use_one_thread()
    rng = random.Random(options.seed)
    inks = [ink for _ in range(_SET_INKS) if (ink := set_ink(rng))]
    inks += corpus_inks(options.corpus, rng)
    network = train(options.folder, inks, options.steps, options.seed)
    path = options.folder / "flaws.onnx"
    torch.onnx.export(
        nn.Sequential(network, nn.Softmax(1)).eval(),
        (torch.zeros(1, 1, HEIGHT, WIDTH),),
        path,
        input_names=["strip"],
        dynamic_axes={"strip": {3: "width"}},
        dynamo=False,
    )
    compress(path, " ".join(FLAWS))


if __name__ == "__main__":
    main()
