"""Detects objects in a photo with DETR."""

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image

from foveal.geometry import clamp, iou
from foveal.schema.base import Box, Confidence
from foveal.schema.elements import DetectedObject

_MIN_SCORE, _MEDIUM_SCORE, _HIGH_SCORE = 0.85, 0.95, 0.99
_NMS_IOU = 0.7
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


class Detection(NamedTuple):
    """One box of the network's output, with its class and score."""

    name: str
    score: float
    box: Box


def detect(image: Image.Image, folder: Path) -> list[Detection]:
    """Return all of the network's detections, however low their scores."""
    import torch

    processor, network = _load(folder)
    with torch.inference_mode():
        output = network(**processor(images=image, return_tensors="pt"))
    found = processor.post_process_object_detection(output, 0, [(image.height, image.width)])[0]
    columns = (found[name].tolist() for name in ("labels", "scores", "boxes"))
    return [
        Detection(network.config.id2label[label], score, Box(*box))
        for label, score, box in zip(*columns, strict=True)
    ]


def filter_detections(
    detections: Iterable[Detection], size: tuple[int, int]
) -> Iterator[DetectedObject]:
    """Yield the detections that pass the threshold and non-maximum suppression, best first."""
    kept: list[Detection] = []
    for detection in sorted(detections, key=lambda detection: -detection.score):
        box = clamp(detection.box, *size)
        is_new = all(iou(detection.box, other.box) < _NMS_IOU for other in kept)
        # COCO's numbering has gaps, which the model's list of names fills with N/A.
        if detection.score >= _MIN_SCORE and box.area and detection.name != "N/A" and is_new:
            kept.append(detection)
            yield DetectedObject(text=detection.name, confidence=_rate(detection.score), box=box)


def _rate(score: float) -> Confidence:
    return "high" if score >= _HIGH_SCORE else "medium" if score >= _MEDIUM_SCORE else "low"


@functools.cache
def _load(folder: Path) -> tuple[Any, Any]:
    """Return the image processor and the network, loaded once."""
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
    """Return a weight's name in transformers' ResNet, given its name in timm's."""
    if ".backbone." in name:
        for old, new in _RENAMED:
            name = re.sub(old, new, name)
    return name
