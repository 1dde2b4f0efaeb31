"""Objects with boxes, from DETR."""

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from foveal.geometry import clamp, iou
from foveal.schema.base import Box, Confidence
from foveal.schema.elements import DetectedObject

_LEAST_SCORE, _FAIR_SCORE, _SURE_SCORE = 0.85, 0.95, 0.99
_SAME_OBJECT = 0.7
# The weights name their ResNet's layers as timm does, and timm needs torchvision, which must match
# the build of torch. Under these names, transformers' own ResNet takes them.
_RENAMED = (
    (r"model\.conv1\.", "model.embedder.embedder.convolution."),
    (r"model\.bn1\.", "model.embedder.embedder.normalization."),
    (r"layer(\d)\.(\d)\.", lambda at: f"encoder.stages.{int(at[1]) - 1}.layers.{at[2]}."),
    (r"conv(\d)\.", lambda at: f"layer.{int(at[1]) - 1}.convolution."),
    (r"bn(\d)\.", lambda at: f"layer.{int(at[1]) - 1}.normalization."),
    (r"downsample\.0\.", "shortcut.convolution."),
    (r"downsample\.1\.", "shortcut.normalization."),
)


class Guess(NamedTuple):
    name: str
    score: float
    box: Box


def detect(image: Image.Image, folder: Path) -> list[Guess]:
    """All of the network's guesses, however weak."""
    import torch

    processor, network = _load(folder)
    with torch.inference_mode():
        output = network(**processor(images=image, return_tensors="pt"))
    found = processor.post_process_object_detection(output, 0, [(image.height, image.width)])[0]
    columns = (found[name].tolist() for name in ("labels", "scores", "boxes"))
    return [
        Guess(network.config.id2label[label], score, Box(*box))
        for label, score, box in zip(*columns, strict=True)
    ]


def choose(guesses: Iterable[Guess], size: tuple[int, int]) -> Iterator[DetectedObject]:
    """The guesses worth telling, best first."""
    kept: list[Guess] = []
    for guess in sorted(guesses, key=lambda guess: -guess.score):
        box = clamp(guess.box, *size)
        is_new = all(iou(guess.box, other.box) < _SAME_OBJECT for other in kept)
        # COCO's numbering has gaps, which the model's list of names fills with N/A.
        if guess.score >= _LEAST_SCORE and box.area and guess.name != "N/A" and is_new:
            kept.append(guess)
            yield DetectedObject(
                text=guess.name,
                confidence=_rate(guess.score),
                box=box,
            )


def _rate(score: float) -> Confidence:
    return "high" if score >= _SURE_SCORE else "medium" if score >= _FAIR_SCORE else "low"


@functools.cache
def _load(folder: Path) -> tuple[Any, Any]:
    from safetensors.torch import load_file
    from transformers import DetrConfig, DetrForObjectDetection, DetrImageProcessorPil, ResNetConfig

    config = DetrConfig.from_pretrained(folder)
    config.backbone_config = ResNetConfig(out_features=["stage4"])
    weights = {_renamed(name): one for name, one in load_file(folder / "model.safetensors").items()}
    network, report = DetrForObjectDetection.from_pretrained(
        None, config=config, state_dict=weights, output_loading_info=True
    )
    if report["missing_keys"]:
        # They would be filled at random, and the objects made up.
        raise ValueError(f"{len(report['missing_keys'])} of the detector's weights are missing")
    return DetrImageProcessorPil.from_pretrained(folder), network


def _renamed(name: str) -> str:
    if ".backbone." in name:
        for old, new in _RENAMED:
            name = re.sub(old, new, name)
    return name
