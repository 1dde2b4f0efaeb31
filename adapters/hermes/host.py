"""Queries Hermes' own modules. None is a public interface, so each query may fail."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

_log = logging.getLogger(__name__)
_LOCAL_PLATFORMS = ("cli", "tui", "desktop")
_IMAGE_FOLDERS = ("cache/images", "image_cache", "images")


def vision_model() -> dict[str, object] | None:
    """Return the model under `auxiliary.vision`, with its key, if Foveal can speak to it."""
    with _optional("read auxiliary.vision"):
        config = import_module("hermes_cli.config").load_config()
        # Left to itself, Hermes would guess one. Images go only where the user has said.
        if not import_module("agent.image_routing")._explicit_aux_vision_override(config):
            return None
        _, client, model = import_module("agent.auxiliary_client").resolve_vision_provider_client()
        kind = type(client).__name__
        if kind == "OpenAI":
            return _offer("openai-compatible", str(client.base_url), client.api_key, model)
        if kind == "AnthropicAuxiliaryClient" and not client.chat.completions._is_oauth:
            url = str(client.base_url).rstrip("/").removesuffix("/v1") + "/v1"
            return _offer("anthropic", url, client.api_key, model)
        if kind == "GeminiNativeClient":
            return _offer("gemini", f"{client.base_url.rstrip('/')}/openai", client.api_key, model)
        _log.info("Foveal cannot borrow auxiliary.vision: Hermes reaches it through %s.", kind)
    return None


def working_folder(task_id: str | None) -> str:
    """Return the folder in which Hermes' own file tools start a relative path."""
    with _optional("find the working folder"):
        return str(import_module("tools.file_tools")._resolve_base_dir(task_id or "default"))
    return str(Path.cwd())


def is_interrupted() -> bool:
    with _optional("check for an interruption", logging.DEBUG):
        return bool(import_module("tools.interrupt").is_interrupted())
    return False


def may_be_attached(path: Path, platform: str | None) -> bool:
    """Whether a path can be a real attachment: any locally, else one in Hermes' image folders.

    Anyone in a chat can type the words that name an attachment, and any path with them.
    """
    if platform in _LOCAL_PLATFORMS:
        return True
    with _optional("find Hermes' home"):
        home = import_module("hermes_constants").get_hermes_home()
        folders = [(home / folder).resolve() for folder in _IMAGE_FOLDERS]
        # On Windows, resolving a network path would sign in to the host that it names.
        is_here = path.anchor in {folder.anchor for folder in (home, *folders)}
        return is_here and any(map(path.resolve().is_relative_to, folders))
    return False


def _offer(backend: str, url: str, key: object, model: str) -> dict[str, object] | None:
    if not isinstance(key, str):  # A function that signs in, which cannot leave this process.
        return None
    return {"backend": backend, "base_url": url, "api_key": key, "model": model}


@contextmanager
def _optional(aim: str, level: int = logging.WARNING) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Only its type: its words may hold a key.
        _log.log(level, "Foveal could not %s (%s).", aim, type(error).__name__)
