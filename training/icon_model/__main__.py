"""Train the icon model on a CPU: python -m training.icon_model FOLDER

The run resumes from the checkpoint in FOLDER, if there is one.
"""

import argparse
import random
import time
from collections import deque
from pathlib import Path

import numpy as np
import torch

from training.icon_model.network import IconNetwork, export
from training.icon_model.samples import Sampler
from training.icon_model.sets import TRAINING, load_icons
from training.icon_model.words import export_words
from training.running import optimisers, save_checkpoint, use_one_thread

# Drawing a sample costs nearly as much as learning from it, so each is used about twice.
_BATCH, _FRESH_A_STEP, _POOL = 256, 144, 30_000
_PEAK_RATE, _WARM_UP, _DECAY_SHARE = 6e-3, 40, 0.7
_SMOOTHING = 0.03
_STEPS_TO_FILL, _STEPS_A_CHECKPOINT = 20, 100


def train(folder: Path, steps: int, seed: int) -> IconNetwork:
    torch.manual_seed(seed)
    network = IconNetwork().to(memory_format=torch.channels_last)
    muon, adam = optimisers(network, network.hidden_matrices(), fused=True)
    checkpoint, done = folder / "icons.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        adam.load_state_dict(saved["adam"])
        done = saved["step"]
    if done >= steps:
        return network
    sampler = Sampler(load_icons(TRAINING, folder / "training.pickle", with_system=True))
    rng, losses = random.Random(f"{seed} {done}"), []
    pool = deque((sampler.draw(rng) for _ in range(_STEPS_TO_FILL * _FRESH_A_STEP)), _POOL)
    for step in range(done + 1, steps + 1):
        fresh = [sampler.draw(rng) for _ in range(_FRESH_A_STEP)]
        glyphs, classes = zip(*fresh, *rng.choices(pool, k=_BATCH - len(fresh)), strict=True)
        pool.extend(fresh)
        logits, wanted = network(torch.from_numpy(np.stack(glyphs))), torch.tensor(classes)
        loss = torch.nn.functional.cross_entropy(logits, wanted, label_smoothing=_SMOOTHING)
        network.zero_grad()
        loss.backward()
        rate = _PEAK_RATE * min(step / _WARM_UP, 1, (1 - step / steps) / _DECAY_SHARE)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        losses.append(loss.item())
        if step % _STEPS_A_CHECKPOINT == 0 or step == steps:
            print(
                f"Step {step}, {time.process_time():.0f} s: loss {np.mean(losses):.3f}", flush=True
            )
            state = {"network": network.state_dict(), "adam": adam.state_dict(), "step": step}
            save_checkpoint(state, checkpoint)
            losses.clear()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=3200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    use_one_thread()
    export(train(options.folder, options.steps, options.seed), options.folder / "icons.onnx")
    export_words(options.folder / "icon_words.txt")


if __name__ == "__main__":
    main()
