"""Train the line model on a CPU: python -m training.line_model FOLDER [--corpus FOLDER]

The run resumes from the checkpoint in FOLDER, if there is one.
"""

import argparse
import math
import random
import time
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import torch

from foveal.ocr.line_input import HEIGHT
from training.line_model import assets
from training.line_model.corpus_crops import crop_samples
from training.line_model.labels import Sample
from training.line_model.loss import aligned_ctc
from training.line_model.network import LineNetwork, export
from training.line_model.ngrams import export_ngrams
from training.line_model.samples import draw_samples
from training.running import optimisers, save_checkpoint

_COLUMNS_A_STEP = 8000
_BUCKET_WIDTH, _KEPT_A_BUCKET = 32, 1500
_BLOCKS_A_STEP, _REAL_A_STEP = 3, 3
_PEAK_RATE, _WARM_UP, _DECAY_SHARE = 3e-3, 60, 0.7
_STEPS_TO_FILL, _STEPS_A_CHECKPOINT = 200, 100


class Pool:
    """The newest samples, by width, so that a batch holds many fonts and little padding."""

    def __init__(self, rng: random.Random, real: list[Sample]) -> None:
        self.rng, self.real = rng, real
        self.buckets: dict[int, deque[Sample]] = defaultdict(lambda: deque(maxlen=_KEPT_A_BUCKET))
        self.columns: dict[int, int] = defaultdict(int)

    def refresh(self) -> None:
        """Add one step's worth of drawn lines, and of crops from the corpus."""
        samples = [one for _ in range(_BLOCKS_A_STEP) for one in draw_samples(self.rng)]
        samples += self.rng.choices(self.real, k=_REAL_A_STEP) if self.real else []
        for sample in samples:
            width = -(-sample.image.shape[1] // _BUCKET_WIDTH) * _BUCKET_WIDTH
            self.buckets[width].append(sample)
            self.columns[width] += width

    def batch(self, columns: int) -> tuple[torch.Tensor, list[Sample]]:
        """Return about `columns` columns of lines of one width, and their samples."""
        width = self.rng.choices(list(self.columns), list(self.columns.values()))[0]
        samples = self.rng.choices(self.buckets[width], k=max(round(columns / width), 1))
        lines = np.zeros((len(samples), HEIGHT, width), np.uint8)
        for line, sample in zip(lines, samples, strict=True):
            line[:, : sample.image.shape[1]] = sample.image
        return torch.from_numpy(lines), samples


def train(options: argparse.Namespace) -> LineNetwork:
    """Train until the last step. If the minutes would run out first, the rate decays sooner."""
    started = time.monotonic()
    torch.manual_seed(options.seed)
    network = LineNetwork().to(memory_format=torch.channels_last)
    hidden = network.hidden_matrices()
    muon, adam = optimisers(network, hidden, fused=True)
    checkpoint, step, progress = options.folder / "lines.pt", 0, 0.0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        adam.load_state_dict(saved["adam"])
        step, progress = saved["step"], saved["progress"]
    rng, resumed_at, losses = random.Random(f"{options.seed} {step}"), progress, []
    pool = Pool(rng, crop_samples(rng, options.corpus) if options.corpus else [])
    for _ in range(_STEPS_TO_FILL):
        pool.refresh()

    # Each thread takes a whole batch, so threads wait for each other only once a step.
    with ThreadPoolExecutor(options.threads, initializer=_set_up_thread) as threads:
        while progress < 1:
            step += 1
            spent = min((time.monotonic() - started) / 60 / options.minutes, 1)
            progress = max(step / options.steps, resumed_at + (1 - resumed_at) * spent)
            batches = [pool.batch(_COLUMNS_A_STEP // 2) for _ in range(2)]
            running = [threads.submit(_gradients, network, *batch) for batch in batches]
            pool.refresh()
            (loss, first), (other_loss, second) = (future.result() for future in running)
            for parameter, one, other in zip(network.parameters(), first, second, strict=True):
                parameter.grad = torch.empty_like(parameter).copy_(one + other)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            rate = _PEAK_RATE * min(step / _WARM_UP, 1, (1 - progress) / _DECAY_SHARE)
            adam.param_groups[0]["lr"] = rate
            adam.step()
            muon.step(rate)
            losses += [loss, other_loss]
            if step % _STEPS_A_CHECKPOINT == 0 or progress >= 1:
                print(f"Step {step}, {progress:.0%} done: loss {np.mean(losses):.4f}", flush=True)
                state = {"network": network.state_dict(), "adam": adam.state_dict()}
                save_checkpoint(state | {"step": step, "progress": progress}, checkpoint)
                losses.clear()
    return network


def _gradients(
    network: LineNetwork, lines: torch.Tensor, samples: list[Sample]
) -> tuple[float, tuple[torch.Tensor, ...]]:
    """Return a batch's loss for each character, and its gradients."""
    loss = aligned_ctc(network(lines), samples)
    gradients = torch.autograd.grad(loss * 10 / _COLUMNS_A_STEP, list(network.parameters()))
    return loss.item() / sum(len(sample.classes) for sample in samples), gradients


def _set_up_thread() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=15_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--minutes", type=float, default=math.inf, help="stop by then at the latest"
    )
    parser.add_argument("--corpus", type=Path, help="pages made by `python -m corpus`")
    parser.add_argument("--threads", type=int, choices=(1, 2), default=2)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(0)
    _set_up_thread()
    assets.fetch_missing()
    network = train(options)
    export(network, options.folder / "lines.onnx")
    export_ngrams(options.folder / "ngrams.gz", options.seed)


if __name__ == "__main__":
    main()
