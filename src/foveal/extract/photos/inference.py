"""Runs the available models on a photo, and reports why any other did not run."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageOps

from foveal.extract.photos import captioner, detector, weights
from foveal.geometry import project
from foveal.schema.base import Box
from foveal.schema.elements import AnyElement, Caption, Extraction

if TYPE_CHECKING:
    from foveal.page.scene import Scene

# Neither model looks at more, and their own resizing copies the picture several times.
_MAX_SIDE = 1333
_ONLY_COCO = "The detector knows 80 kinds of everyday object (COCO). Other things are not listed."
# One photo already fills every core.
_inference_lock = threading.Lock()


def run_models(scene: "Scene", models: list[weights.Model]) -> Extraction:
    """Download and run the models. If one is missing or fails, the result is provisional."""
    root = scene.settings.photos_dir
    # Half of the time is left for the rest of the request.
    why_missing = weights.fetch(models, root, scene.settings.timeout / 2, scene.checkpoint)
    elements: list[AnyElement] = []
    notes: list[str] = []
    for model in models:
        step, consequence = _STEPS[model]
        if why_missing and model.missing(root):
            found: Extraction | str = why_missing
        else:
            with _inference_lock:
                scene.checkpoint()
                found = _attempt(step, scene.picture.image, model.folder(root))
        if isinstance(found, str):
            notes.append(f"{consequence}: {found}")
            return Extraction(elements=elements, uncertainties=notes, provisional=True)
        elements += found.elements
        notes += found.uncertainties
    return Extraction(elements=elements, uncertainties=notes)


Step = Callable[[Image.Image, Path], Extraction]


def _attempt(step: Step, image: Image.Image, folder: Path) -> Extraction | str:
    """Return what the step finds, or why it failed and the remedy."""
    try:
        with _quiet():
            return step(image, folder)
    except ImportError:
        return "torch or transformers is too old or broken. Run: pip install -U 'foveal[photos]'"
    except Exception as error:
        return f"the model failed ({type(error).__name__}). Delete {folder} to download it again."


def _find_objects(image: Image.Image, folder: Path) -> Extraction:
    small = _downscaled(image)
    detections = [
        detection._replace(box=project(detection.box, small.size, Box(0, 0, *image.size)))
        for detection in detector.detect(small, folder)
    ]
    return Extraction(
        elements=list(detector.filter_detections(detections, image.size)),
        uncertainties=[_ONLY_COCO],
    )


def _write_caption(image: Image.Image, folder: Path) -> Extraction:
    text = captioner.describe(_downscaled(image), folder)
    caption = Caption(text=text, confidence="low")
    return Extraction(elements=[caption] if text else [])


def _downscaled(image: Image.Image) -> Image.Image:
    fits = max(image.size) <= _MAX_SIDE
    return image if fits else ImageOps.contain(image, (_MAX_SIDE, _MAX_SIDE))


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence transformers' reports on each load, and restore the caller's settings afterwards."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


_STEPS: dict[weights.Model, tuple[Step, str]] = {
    weights.DETECTOR: (_find_objects, "Objects in this photo were not looked for"),
    weights.CAPTIONER: (_write_caption, "This photo has no caption"),
}
