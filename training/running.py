"""What the training commands share: optimisers, checkpoints and threads."""

from pathlib import Path

import cv2
import torch

from training.muon import Muon


def optimisers(
    network: torch.nn.Module, hidden: list[torch.nn.Parameter], fused: bool | None = None
) -> tuple[Muon, torch.optim.AdamW]:
    """Return Muon for a network's hidden matrices, and AdamW for its other parameters."""
    rest = [one for one in network.parameters() if not any(one is other for other in hidden)]
    return Muon(hidden), torch.optim.AdamW(rest, betas=(0.9, 0.98), fused=fused)


def save_checkpoint(state: dict[str, object], path: Path) -> None:
    """Replace a checkpoint in one step, so that a stopped run leaves a whole one."""
    torch.save(state, part := path.with_name("part"))
    part.replace(path)


def use_one_thread() -> None:
    """Keep OpenCV and PyTorch to this thread, with denormal numbers off."""
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
