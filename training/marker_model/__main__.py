"""Train the marker model on a CPU: python -m training.marker_model FOLDER

The run resumes from the checkpoint in FOLDER, if there is one.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from torch import nn

from foveal.extract.diagrams.end_patch import HEIGHT, MARKERS, WIDTH
from training.marker_model.samples import draw_sample
from training.running import optimisers, save_checkpoint, use_one_thread
from training.storage import compress

# Drawing a sample costs more than learning from it, so each is used about three times.
_BATCH, _FRESH_A_STEP, _POOL = 128, 40, 40_000
_PEAK_RATE, _WARM_UP, _DECAY_SHARE = 6e-3, 30, 0.7
_STEPS_A_CHECKPOINT = 250


def build_network() -> nn.Sequential:
    def block(inputs: int, outputs: int, side: int, stride: int) -> list[nn.Module]:
        convolution = nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=False)
        return [convolution, nn.BatchNorm2d(outputs), nn.ReLU()]

    return nn.Sequential(
        *block(1, 16, 5, 2),
        *block(16, 32, 3, 2),
        *block(32, 32, 3, 1),
        *block(32, 48, 3, 2),
        *block(48, 48, 3, 1),
        nn.Flatten(),
        nn.Linear(48 * (HEIGHT // 8) * (WIDTH // 8), 64),
        nn.ReLU(),
        nn.Linear(64, len(MARKERS)),
    )


def train(folder: Path, steps: int, seed: int) -> nn.Sequential:
    torch.manual_seed(seed)
    network = build_network().to(memory_format=torch.channels_last)
    hidden = [one for one in network.parameters() if one.ndim > 1][1:-1]
    muon, adam = optimisers(network, hidden, fused=True)
    checkpoint, done = folder / "markers.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        done = saved["step"]
    rng, scores = random.Random(f"{seed} {done}"), []
    pool = [draw_sample(rng) for _ in range(20 * _BATCH)]
    for step in range(done + 1, steps + 1):
        fresh = [draw_sample(rng) for _ in range(_FRESH_A_STEP)]
        patches, classes = zip(*fresh, *rng.choices(pool, k=_BATCH - len(fresh)), strict=True)
        pool = pool[-_POOL:] + fresh
        batch, wanted = torch.from_numpy(np.stack(patches))[:, None], torch.tensor(classes)
        logits = network(batch.flip(2) if step % 2 else batch)
        network.zero_grad()
        nn.functional.cross_entropy(logits, wanted, label_smoothing=0.02).backward()
        rate = _PEAK_RATE * min(step / _WARM_UP, 1, (1 - step / steps) / _DECAY_SHARE)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        scores.append((logits.argmax(1) == wanted)[:_FRESH_A_STEP].float().mean().item())
        if step % _STEPS_A_CHECKPOINT == 0:
            print(f"Step {step}: {np.mean(scores):.3f} of new samples right", flush=True)
            save_checkpoint({"network": network.state_dict(), "step": step}, checkpoint)
            scores.clear()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=3500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    use_one_thread()
    network = nn.Sequential(train(options.folder, options.steps, options.seed), nn.Softmax(1))
    path = options.folder / "markers.onnx"
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 1, HEIGHT, WIDTH),),
        path,
        input_names=["patches"],
        dynamic_axes={"patches": {0: "count"}},
        dynamo=False,
    )
    compress(path, " ".join(MARKERS))


if __name__ == "__main__":
    main()
