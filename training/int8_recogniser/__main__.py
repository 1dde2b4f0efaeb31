"""Quantise PP-OCR's recogniser, and say how far its readings of new lines then differ."""

import argparse
import copy
import random
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

from foveal.ocr.models import FLOAT_RECOGNISER, bundled
from foveal.ocr.recognition import as_batch
from training.int8_recogniser.graph import Recogniser
from training.int8_recogniser.rounding import Inputs, quantise
from training.int8_recogniser.samples import draw_line


def calibrate(recogniser: Recogniser, rng: random.Random, lines: int) -> dict[str, Inputs]:
    """Return what each layer is given while the float model reads drawn lines."""
    model, names = copy.deepcopy(recogniser.model), [layer.source for layer in recogniser.layers]
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, names))
    session = onnxruntime.InferenceSession(model.SerializeToString())
    seen: dict[str, Inputs] = {}
    for _ in range(lines):
        tensors = session.run(names, {"x": as_batch(draw_line(rng))})
        for layer, tensor in zip(recogniser.layers, tensors, strict=True):
            rows = np.moveaxis(tensor, layer.channel_axis, -1).reshape(-1, len(layer.weights))
            new = Inputs.of(rows)
            seen[layer.source] = seen[layer.source] + new if layer.source in seen else new
    return seen


def share_alike(paths: list[Path], rng: random.Random, lines: int) -> float:
    """Return the share of drawn lines in which the models read the same characters."""
    sessions = [onnxruntime.InferenceSession(path) for path in paths]

    def is_alike(batch: np.ndarray) -> bool:
        bests = [session.run(None, {"x": batch})[0][0].argmax(1) for session in sessions]
        return np.array_equal(*(one[(np.diff(one, prepend=0) != 0) & (one > 0)] for one in bests))

    return sum(is_alike(as_batch(draw_line(rng))) for _ in range(lines)) / lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lines", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    rng, original = random.Random(options.seed), bundled(FLOAT_RECOGNISER)
    recogniser = Recogniser(onnx.load(original))
    seen = calibrate(recogniser, rng, options.lines)
    layers = {one.source: quantise(one.weights, seen[one.source]) for one in recogniser.layers}
    onnx.save(recogniser.with_layers(layers), path := options.folder / "ppocr-int8.onnx")
    print(f"{share_alike([original, path], rng, options.lines):.1%} of new lines read alike.")


if __name__ == "__main__":
    main()
