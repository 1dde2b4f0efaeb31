"""Whether this install can do its job, found out by trying."""

import platform
import tempfile
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple

from foveal.api import Foveal
from foveal.errors import FovealError
from foveal.settings import Settings, config_path, load_settings
from foveal.store import open_store
from foveal.version import __version__

Verdict = Literal["ok", "note", "fail"]
Finding = tuple[Verdict, str]

_KEYED_BACKENDS = ("openrouter", "anthropic")
_SAMPLE = "Ready to read 42"


class Check(NamedTuple):
    name: str
    status: Verdict
    detail: str


def missing_key(settings: Settings) -> str | None:
    """What to do, if the chosen backend needs a key and has none."""
    if settings.backend in _KEYED_BACKENDS and not settings.api_key:
        return f"The {settings.backend} backend has no key. Set FOVEAL_API_KEY."
    return None


def run_checks() -> Iterator[Check]:
    """Nothing here uses the network."""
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
        "pdf and heic": _decoders,
        "tesseract": _tesseract,
        "store": _store,
        "vision model": _vision_model,
    }
    for name, probe in probes.items():
        try:
            yield Check(name, *probe(settings))
        except FovealError as error:
            yield Check(name, "fail", str(error))
        except Exception as error:
            yield Check(name, "fail", f"{type(error).__name__}: {error}. Reinstall Foveal.")


def _text_reader(settings: Settings) -> Finding:
    from PIL import Image, ImageDraw, ImageFont

    if settings.ocr == "none":
        return "note", "OCR is off, so only a PDF's own text is read. Unset FOVEAL_OCR for more."
    sample = Image.new("RGB", (400, 80), "white")
    ImageDraw.Draw(sample).text((24, 22), _SAMPLE, "black", ImageFont.load_default(size=28))
    # With a store of its own, or a remembered reading would hide a broken reader.
    with tempfile.TemporaryDirectory() as folder:
        result = Foveal(Settings(ocr=settings.ocr, cache_dir=Path(folder))).analyze(sample)
    if result.to_text().split() != _SAMPLE.split():
        return "fail", f"A test image read as {result.to_text()!r}. Reinstall Foveal."
    return "ok", f"{result.backend.model} read a test image"


def _decoders(_: Settings) -> Finding:
    for module in ("pypdfium2", "pi_heif"):
        import_module(module)
    return "ok", "both decoders load"


def _tesseract(_: Settings) -> Finding:
    from foveal.readers.text.tesseract import INSTALL_ADVICE, installed_languages

    if languages := installed_languages():
        return "ok", ", ".join(languages)
    return "note", f"Not installed. For scripts such as Cyrillic or Korean, {INSTALL_ADVICE}."


def _store(settings: Settings) -> Finding:
    location = open_store(settings).stats().location
    try:
        settings.cache_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.cache_dir).close()
    except OSError as error:
        cause = f"{settings.cache_dir} cannot be written: {error.strerror}."
        return "fail", f"{cause} Set FOVEAL_CACHE_DIR to another folder."
    return "ok", location


def _vision_model(settings: Settings) -> Finding:
    if remedy := missing_key(settings):
        return "fail", remedy
    if settings.backend == "local":
        return "ok", "none, so nothing leaves this machine"
    if settings.backend == "mock":
        return "note", "The mock backend makes its results up. Unset FOVEAL_BACKEND for real ones."
    return "note", f"{settings.backend} is configured, but this version calls no vision model."
