"""Lists the two models' files, and downloads them once."""

import atexit
import errno
import logging
import threading
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from foveal.schema.base import Checkpoint

_SECONDS_BETWEEN_TRIES = 60
_POLL_SECONDS = 0.2
_FOLDER_ERRORS = (errno.EACCES, errno.EEXIST, errno.ENOSPC, errno.ENOTDIR, errno.EROFS)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Model:
    """A model on Hugging Face, at a fixed revision."""

    repository: str
    revision: str
    megabytes: int
    files: tuple[str, ...]

    def folder(self, root: Path) -> Path:
        """Return the model's folder under `root`."""
        return root / f"{self.repository.partition('/')[2]}-{self.revision[:7]}"

    def missing(self, root: Path) -> list[str]:
        """Return the files yet to download. A file takes its name only once it is whole."""
        return [name for name in self.files if not (self.folder(root) / name).is_file()]


_COMMON_FILES = ("config.json", "preprocessor_config.json", "model.safetensors")
DETECTOR = Model(
    "facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b", 167, _COMMON_FILES
)
CAPTIONER = Model(
    "HuggingFaceTB/SmolVLM-256M-Instruct",
    "d039ab0d4b9311b617e8ffec1d06c8464364aeb3",
    517,
    (
        "chat_template.json",
        "generation_config.json",
        "processor_config.json",
        "tokenizer.json",
        "tokenizer_config.json",
        *_COMMON_FILES,
    ),
)


class _Download(threading.Thread):
    """A download that outlives the request that began it. The program waits for it at exit."""

    def __init__(self, models: list[Model], root: Path) -> None:
        super().__init__(name="foveal-download", daemon=True)
        self.models, self.root = models, root
        self.began = self.ended = time.monotonic()
        self.failure: str | None = None

    def start(self) -> None:
        # The hub closes its connection at exit. What is registered after that runs before it.
        import_module("huggingface_hub.file_download")
        super().start()
        atexit.register(self.join)

    def run(self) -> None:
        try:
            for model in self.models:
                self._fetch(model)
        except Exception as error:
            self.failure = _explain_failure(error, self.root)
        self.ended = time.monotonic()

    @property
    def is_recent(self) -> bool:
        """Whether it is running or just failed, so that a batch waits for a dead network once."""
        if self.is_alive():
            return True
        return bool(self.failure) and time.monotonic() - self.ended < _SECONDS_BETWEEN_TRIES

    def _fetch(self, model: Model) -> None:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

        # With no network this fails at once, where a download would try for half a minute.
        get_hf_file_metadata(hf_hub_url(model.repository, model.files[0], revision=model.revision))
        folder = model.folder(self.root)
        _log.warning("Downloading %s (%d MB) to %s.", model.repository, model.megabytes, folder)
        for name in model.missing(self.root):
            hf_hub_download(model.repository, name, revision=model.revision, local_dir=folder)


_downloads: dict[Path, _Download] = {}
_starting = threading.Lock()


def fetch(models: list[Model], root: Path, timeout: float, checkpoint: Checkpoint) -> str | None:
    """Download missing models, and return why any is still missing, or None.

    It waits until `timeout` seconds into the download at the latest.
    """
    if not (wanted := [model for model in models if model.missing(root)]):
        return None
    with _starting:
        if root not in _downloads or not _downloads[root].is_recent:
            _downloads[root] = _Download(wanted, root)
            _downloads[root].start()
        download = _downloads[root]
    try:
        while download.is_alive() and time.monotonic() < download.began + timeout:
            checkpoint()
            time.sleep(_POLL_SECONDS)
    except KeyboardInterrupt:
        atexit.unregister(download.join)
        raise
    if not any(model.missing(root) for model in models):
        return None
    return download.failure or "the model is still downloading. Ask again in a few minutes."


def _explain_failure(error: Exception, root: Path) -> str:
    """Return why a download failed, and the remedy."""
    if isinstance(error, OSError) and error.errno in _FOLDER_ERRORS:
        return f"{root} cannot be written ({error.strerror}). Set FOVEAL_PHOTOS_DIR."
    return (
        f"the model could not be downloaded from Hugging Face ({type(error).__name__}). "
        "Check the network, or set FOVEAL_PHOTOS_DIR to a copy of the models."
    )
