"""Checks whether this install works, by trying each part."""

import platform
import tempfile
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from foveal.api import Foveal, make_request
from foveal.errors import FovealError, UnavailableError
from foveal.extract import photos
from foveal.schema.base import Checkpoint
from foveal.settings import Settings, config_path, load_settings
from foveal.settings.services import is_loopback, origin
from foveal.store import open_store
from foveal.version import __version__

Verdict = Literal["ok", "note", "fail"]
Finding = tuple[Verdict, str]

_SAMPLE = "Ready to read 42"


class Check(NamedTuple):
    """The outcome of one check."""

    name: str
    status: Verdict
    detail: str


def missing_key(settings: Settings) -> str | None:
    """Return the remedy if the chosen backend needs a key and has none, or else None."""
    if settings.lacks_key:
        return f"The {settings.backend} backend has no key. {settings.key_advice}"
    return None


def run_checks() -> Iterator[Check]:
    """Run each check, and yield its outcome.

    The network is used only to try the configured model, and to look for local ones.
    """
    system = f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    yield Check("foveal", "ok", f"{__version__} on {system}")
    try:
        settings = load_settings()
    except FovealError as error:
        yield Check("settings", "fail", str(error))
        return
    path = config_path()
    yield Check("settings", "ok", f"{path}{'' if path.exists() else ' (no such file yet)'}")
    probes: dict[str, Callable[[Settings], Finding]] = {
        "text reader": _text_reader,
        "decoders": _decoders,
        "libreoffice": _libreoffice,
        "tesseract": _tesseract,
        "photos": _photos,
        "store": _store,
        "vision model": try_vision_model,
        "local models": _local_models,
    }
    for name, probe in probes.items():
        try:
            yield Check(name, *probe(settings))
        except FovealError as error:
            yield Check(name, "fail", str(error))
        except Exception as error:
            yield Check(name, "fail", f"{type(error).__name__}: {error}. Reinstall Foveal.")


def _sample() -> Image.Image:
    sample = Image.new("RGB", (400, 80), "white")
    ImageDraw.Draw(sample).text((24, 22), _SAMPLE, "black", ImageFont.load_default(size=28))
    return sample


def _text_reader(settings: Settings) -> Finding:
    if settings.ocr == "none":
        return "note", "OCR is off, so only a PDF's own text is read. Unset FOVEAL_OCR for more."
    # With a store of its own, or a remembered reading would hide a broken reader.
    with tempfile.TemporaryDirectory() as folder:
        result = Foveal(Settings(ocr=settings.ocr, cache_dir=Path(folder))).analyze(_sample())
    if result.to_text().split() != _SAMPLE.split():
        return "fail", f"A test image read as {result.to_text()!r}. Reinstall Foveal."
    return "ok", f"{result.backend.model} read a test image"


def _decoders(_: Settings) -> Finding:
    for module in ("pypdfium2", "pi_heif", "resvg_py"):
        import_module(module)
    return "ok", "those for PDF, HEIC and SVG load"


def _libreoffice(_: Settings) -> Finding:
    from foveal.images.office.libreoffice import INSTALL_ADVICE, find_libreoffice

    if program := find_libreoffice():
        return "ok", program
    return "note", f"Not installed. For Word, PowerPoint and Excel files, {INSTALL_ADVICE}."


def _tesseract(_: Settings) -> Finding:
    from foveal.ocr.tesseract import INSTALL_ADVICE, installed_languages

    if languages := installed_languages():
        return "ok", ", ".join(languages)
    return "note", f"Not installed. For scripts such as Korean or Arabic, {INSTALL_ADVICE}."


def _photos(settings: Settings) -> Finding:
    """Report whether the photo models are installed.

    It neither downloads nor runs the models, which could take minutes.
    """
    models, folder = photos.wanted_models(settings), settings.photos_dir
    if not models:
        return "note", "Objects and captions are off. Unset FOVEAL_PHOTOS to get them."
    if not photos.has_extra():
        return "note", f"Not installed. For objects and captions, run: {photos.INSTALL_ADVICE}"
    if size := sum(model.megabytes for model in models if model.missing(folder)):
        return "note", f"The first photo will download {size} MB to {folder}."
    return "ok", f"{' and '.join(model.repository for model in models)} are in {folder}"


def _store(settings: Settings) -> Finding:
    location = open_store(settings).stats().location
    if settings.cache_url:
        return "ok", location
    try:
        settings.cache_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.cache_dir).close()
    except OSError as error:
        cause = f"{settings.cache_dir} cannot be written: {error.strerror}."
        return "fail", f"{cause} Set FOVEAL_CACHE_DIR to another folder."
    return "ok", location


def try_vision_model(settings: Settings, checkpoint: Checkpoint = lambda: None) -> Finding:
    """Test the vision model with one small real request.

    Nothing less proves a key, its credit, and that the model takes images.
    """
    if remedy := missing_key(settings):
        return "fail", remedy
    if settings.backend == "local":
        return "ok", "none, so nothing leaves this machine"
    if settings.backend == "mock":
        return "note", "The mock backend makes its results up. Unset FOVEAL_BACKEND for real ones."
    with tempfile.TemporaryDirectory() as folder:
        alone = {"ocr": "none", "cache_dir": Path(folder), "cache_url": None, "fallbacks": ()}
        request = make_request(_sample(), mode="ocr")
        try:
            result = Foveal(settings.model_copy(update=alone)).run(request, checkpoint)
        except UnavailableError as error:
            return "fail", str(error)
    url = settings.service_url or ""
    where = "on this machine" if is_loopback(url) else f"images are sent to {origin(url)}"
    if _SAMPLE.casefold() not in " ".join(result.to_text().casefold().split()):
        return "note", f"{result.backend.model} answered, but misread a test image; {where}"
    return "ok", f"{result.backend.model} read a test image; {where}"


def _local_models(settings: Settings) -> Finding:
    from foveal.vlm.background import BackgroundTask
    from foveal.vlm.catalogue import describe_models, find_local_servers

    sentences = []
    for server in BackgroundTask(find_local_servers(settings.local_servers)).result():
        sentences.append(
            f"{server.backend} is at {origin(server.url)}. {describe_models(server.models)}"
        )
        vision_models = [info.name for info in server.models if info.has_vision]
        if vision_models and settings.backend == "local":
            sentences.append(
                f"To use one, set FOVEAL_BACKEND={server.backend} "
                f"FOVEAL_BASE_URL={origin(server.url)} FOVEAL_MODEL={vision_models[0]}"
            )
    return (
        ("ok", " ".join(sentences)) if sentences else ("note", "No Ollama or llama.cpp was found.")
    )
