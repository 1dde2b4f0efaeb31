"""Reads the copied image from the system's clipboard."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from foveal.errors import ClipboardError
from foveal.images.paths import path_of_file_url
from foveal.settings.environment import has_wayland, has_x11

_BEST_TYPES_FIRST = [
    f"image/{name}"
    for name in "png bmp x-bmp x-ms-bmp tiff webp jpeg jpg gif avif heic heif".split()  # noqa: SIM905
] + ["application/pdf"]
_COPIED_FILES = "text/uri-list"
# Without the condition, AppleScript would turn any copied text into a path.
_COPIED_IN_FINDER = (
    "if (clipboard info for «class furl») is not {} "
    "then return POSIX path of (the clipboard as «class furl»)"
)
_SECONDS = 10
_NO_IMAGE = "The clipboard holds no image. Copy one, or give a file's path."


class _Program(NamedTuple):
    package: str
    list_types: list[str]
    read_type: list[str]


_XCLIP_READ = ["xclip", "-selection", "clipboard", "-out", "-target"]
_XCLIP = _Program("xclip", [*_XCLIP_READ, "TARGETS"], _XCLIP_READ)
_WL_PASTE = _Program(
    "wl-clipboard", ["wl-paste", "--list-types"], ["wl-paste", "--no-newline", "--type"]
)


def read_clipboard() -> bytes | Path:
    """Return a reference to the copied image: its bytes, or the path of a copied file."""
    if sys.platform == "darwin":
        return _read_finder_file() or _read_native()
    return _read_native() if sys.platform == "win32" else _read_unix()


def _read_finder_file() -> Path | None:
    """Return the file that was copied in Finder, of which Pillow would read the icon."""
    path = os.fsdecode(_output(["osascript", "-e", _COPIED_IN_FINDER])).removesuffix("\n")
    return Path(path) if path else None


def _read_native() -> bytes | Path:
    from PIL import ImageGrab

    try:
        copied = ImageGrab.grabclipboard()
    except OSError as error:
        raise ClipboardError(f"The clipboard cannot be read: {error}. Copy again.") from error
    if not copied:
        raise ClipboardError(_NO_IMAGE)
    if isinstance(copied, list):
        return Path(copied[0])
    encoded = io.BytesIO()
    copied.save(encoded, "PNG", compress_level=1)
    return encoded.getvalue()


def _read_unix() -> bytes | Path:
    # Pillow's own function asks only for PNG, and WSL offers only BMP.
    program = _choose_program()
    offered = {name.lower(): name for name in _output(program.list_types).decode("latin-1").split()}
    for name in _BEST_TYPES_FIRST:
        if name in offered and (data := _output([*program.read_type, offered[name]])):
            return data
    if _COPIED_FILES in offered:
        for url in _output([*program.read_type, _COPIED_FILES]).decode(errors="replace").split():
            if url.startswith("file:"):
                return path_of_file_url(url)
    raise ClipboardError(_NO_IMAGE)


def _choose_program() -> _Program:
    suitable = [one for one, fits in [(_WL_PASTE, has_wayland()), (_XCLIP, has_x11())] if fits]
    if not suitable:
        raise ClipboardError(
            "There is no clipboard here: neither WAYLAND_DISPLAY nor DISPLAY is set. "
            "Give a file's path, or pipe the image in."
        )
    for program in suitable:
        if shutil.which(program.list_types[0]):
            return program
    raise ClipboardError(
        f"Reading the clipboard needs {suitable[0].list_types[0]}, which is not installed. "
        f"Install the {suitable[0].package} package."
    )


def _output(command: list[str]) -> bytes:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ClipboardError(f"{command[0]} failed: {error}. Give a file's path.") from error
    stderr = done.stderr.decode(errors="replace").strip()
    # Both programs also fail on an empty clipboard; only their words tell the cases apart.
    if done.returncode and any(word in stderr.lower() for word in ("connect", "display")):
        raise ClipboardError(f"{command[0]} cannot reach the desktop: {stderr}")
    return b"" if done.returncode else done.stdout
