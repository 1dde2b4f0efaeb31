"""Finds a photo's objects and writes its caption. Importing this loads no numpy or model."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from foveal.extract.photos.weights import CAPTIONER, DETECTOR, Model
from foveal.schema.elements import Extraction
from foveal.settings import Settings

if TYPE_CHECKING:
    from foveal.page.scene import Scene

INSTALL_ADVICE = "pip install 'foveal[photos]'"
# Raise it when the same models would give other elements.
_VERSION = 1
_MIN_SIDE = 64
_MAX_ASPECT_RATIO = 8


def has_extra() -> bool:
    """Return whether the packages of the `photos` extra are installed."""
    return all(find_spec(package) for package in ("transformers", "torch", "huggingface_hub"))


def wanted_models(settings: Settings) -> list[Model]:
    """Return the models to run: no captioner if a vision model, which does better, is set."""
    if settings.photos == "none":
        return []
    is_alone = settings.photos == "auto" and settings.backend == "local"
    return [DETECTOR, CAPTIONER] if is_alone else [DETECTOR]


def describe_models(settings: Settings) -> str:
    """Return the part of the store's key that changes whenever a photo could read differently.

    Whether the weights are there is no part of it: a result without them is provisional.
    """
    models = wanted_models(settings)
    if models and has_extra():
        return f"{_VERSION}:{'+'.join(model.revision for model in models)}"
    return "advice" if _gives_advice(settings) else ""


def extract_photo(scene: "Scene", asked: bool) -> Extraction:
    """Return a photo's objects and caption, or advice on installing the models."""
    models = wanted_models(scene.settings)
    short, long = sorted(scene.picture.image.size)
    is_readable = short >= max(_MIN_SIDE, long / _MAX_ASPECT_RATIO)
    if not (models and is_readable and (asked or scene.image_type == "photo")):
        return Extraction()
    if has_extra():
        from foveal.extract.photos.inference import run_models

        return run_models(scene, models)
    advice = f"This looks like a photo. For its objects and a caption, run: {INSTALL_ADVICE}"
    return Extraction(uncertainties=[advice] if _gives_advice(scene.settings) else [])


def _gives_advice(settings: Settings) -> bool:
    return settings.photos != "none" and settings.backend == "local"
