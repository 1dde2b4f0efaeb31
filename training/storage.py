"""Makes an exported model ready to ship."""

from pathlib import Path

import numpy as np
import onnx


def compress(path: Path, alphabet: str) -> None:
    """Rewrite an ONNX file with float16 weights, and with its alphabet as metadata."""
    model = onnx.load(path)
    # onnxruntime widens the weights once, as it loads.
    for weights in model.graph.initializer:
        name, values = weights.name, onnx.numpy_helper.to_array(weights)
        if values.dtype == np.float32 and values.size > 1000:
            weights.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.16"))
            widen = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    onnx.helper.set_model_props(model, {"alphabet": alphabet})
    onnx.save(model, path)
