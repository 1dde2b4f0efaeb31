"""Reads the images in a folder with the installed Foveal, and prints the results as JSON.

It runs in an environment that holds only Foveal, and notes which of its models did not run.
"""

import json
import sys
from pathlib import Path

import onnxruntime

import foveal

JOBS = {
    "terminal": {},
    "slanted": {},
    "form": {"mode": "ui"},
    "diagram": {},
    "locate": {"mode": "locate", "instruction": "the search icon"},
    "design": {"mode": "design"},
}


def main(folder):
    package = Path(foveal.__file__).parent
    unused = set(package.rglob("*.onnx"))
    run = onnxruntime.InferenceSession.run

    def noting(session, *arguments):
        unused.discard(Path(session._model_path))
        return run(session, *arguments)

    onnxruntime.InferenceSession.run = noting
    contexts = {
        name: foveal.analyze(folder / f"{name}.png", **options).to_context()
        for name, options in JOBS.items()
    }
    names = sorted(path.name for path in unused)
    print(json.dumps({"package": str(package), "unused": names, "contexts": contexts}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
