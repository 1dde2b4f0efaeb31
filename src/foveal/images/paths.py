"""Resolves file paths as people and models paste them."""

import ntpath
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from foveal.errors import AccessDeniedError, ImageNotFoundError

_WRAPPED = re.compile(r"""(?:& )?(?:"(.+)"|'(.+)'|`(.+)`|“(.+)”|‘(.+)’|<(.+)>)""")
# Windows puts direction marks around a path that is copied from a file's properties.
_PADDING = " \t\r\n\ufeff\u200e\u202a\u202c"
_TEMP = re.compile(r"(?:/tmp|%TE?MP%|\$env:TE?MP|\$TMPDIR|\$\{TMPDIR\})[/\\]+(.+)", re.IGNORECASE)
_HOME = re.compile(r"(?:~|%USERPROFILE%|\$env:USERPROFILE|\$HOME|\$\{HOME\})[/\\]+(.+)")
_DRIVE = re.compile(r"(?:(?:/|//\?/)?([A-Za-z]):|(?:/mnt|/cygdrive)?/([a-z]))/(.+)")
_WSL_SHARE = re.compile(r"//wsl(?:\$|\.localhost)/[^/]+(/.+)")
_UNC = re.compile(r"[/\\]{2}[^/\\]|[/\\]\?\?[/\\]")
_ON_THIS_MACHINE = re.compile(r"//(wsl(\$|\.localhost)/|[?.]/[a-z]:/)", re.IGNORECASE)
_ROOTED = re.compile(r"[/\\~]|%\w+%|\$[\w{]|[a-z]:[/\\]|file:", re.IGNORECASE)
_WSL_DRIVES = Path("/mnt")
_LONGEST_SHOWN = 300


def find_file(pasted: str, roots: Sequence[Path] = ()) -> Path:
    """Return the real path of the file that is meant.

    With `roots`, nothing outside them is looked at.
    """
    real_roots = [Path(os.path.realpath(root)) for root in roots]

    def allowed(path: Path) -> bool:
        return not roots or any(map(Path(os.path.realpath(path)).is_relative_to, real_roots))

    texts = [text for text in dict.fromkeys(_candidate_paths(pasted)) if _can_be_path(text)]
    if any(is_foreign_share(text, roots) for text in texts):
        raise AccessDeniedError(
            f"{shown(pasted)} is a network path, and was not opened. "
            "Copy the file to this machine, or add the share to FOVEAL_ROOTS."
        )
    candidates = list(map(Path, texts))
    candidates += [root / path for path in candidates if not path.is_absolute() for root in roots]
    permitted = list(filter(allowed, candidates))
    for path in _with_unicode_variants(permitted):
        if _exists(path) and allowed(path):
            # A pipe such as /dev/fd/63 has no real path.
            return Path(os.path.realpath(path)) if roots else path
    if candidates and not permitted:
        raise AccessDeniedError(
            f"{shown(pasted)} is outside the folders that Foveal may read: "
            f"{', '.join(map(str, roots))}. Move it there, or add its folder to FOVEAL_ROOTS."
        )
    raise ImageNotFoundError(f"There is no file {shown(pasted)}. {_advice(unwrap(pasted), roots)}")


def is_foreign_share(text: str, roots: Sequence[Path] = ()) -> bool:
    """Whether this is a UNC or device path outside `roots`, judged by its spelling alone.

    On Windows, even asking whether it exists sends the user's credentials to the host in it.
    """
    path = ntpath.normpath(text)
    if not _UNC.match(text) or _ON_THIS_MACHINE.match(path.replace("\\", "/")):
        return False
    if os.name != "nt":  # Here a doubled slash before a top folder is only a slip.
        return re.split(r"[/\\]", text)[2] not in os.listdir("/")  # noqa: PTH208
    in_use = (*roots, Path.home(), Path.cwd())
    return not any(PureWindowsPath(path).is_relative_to(PureWindowsPath(one)) for one in in_use)


def is_relative(text: str) -> bool:
    """Whether this path starts in the working folder, on whichever system it was written."""
    return not _ROOTED.match(text)


def path_of_file_url(url: str) -> Path:
    path = re.sub(r"(?i)^file:(//(localhost)?(?=/|[a-z]:))?", "", url)
    path = unquote(path, errors="surrogateescape")
    return Path(re.sub(r"^/(?=[A-Za-z]:)", "", path))


def unwrap(pasted: str) -> str:
    """Strip the blanks and quotes that shells, file managers and chats put around a path."""
    text = pasted.strip(_PADDING)
    quoted = _WRAPPED.fullmatch(text)
    return "".join(quoted.groups("")) if quoted else text


def shown(text: str) -> str:
    """Return the text shortened and escaped, to fit one line of a message."""
    short = text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"
    return short if short.isprintable() else repr(short)


def _candidate_paths(pasted: str) -> Iterator[str]:
    """Yield the paths that the text may stand for, the most literal first."""
    text = unwrap(pasted)
    if text.lower().startswith("file:"):
        text = str(path_of_file_url(text))
    else:
        yield pasted
    unescaped = re.sub(r"\\(\W)", r"\1", text.replace("'\\''", "'"))
    for spelling in (text, unescaped, unwrap(unescaped.removeprefix("@")), unquote(text)):
        yield spelling
        yield from _local_spellings(spelling.replace("\\", "/"))


def _local_spellings(text: str) -> Iterator[str]:
    """Yield the path, then its equivalent on this system if it has one."""
    yield text
    with suppress(RuntimeError, OSError, ValueError):
        if home := _HOME.fullmatch(text):
            yield str(Path.home() / home[1])
        elif temp := _TEMP.fullmatch(text):
            yield str(Path(tempfile.gettempdir()) / temp[1])
        elif share := _WSL_SHARE.fullmatch(text):
            yield share[1]
        elif drive := _DRIVE.fullmatch(text):
            letter = (drive[1] or drive[2]).lower()
            yield str(Path(f"{letter}:/" if os.name == "nt" else _WSL_DRIVES / letter) / drive[3])
        elif text.startswith("~"):
            yield str(Path(text).expanduser())


def _with_unicode_variants(paths: Sequence[Path]) -> Iterator[Path]:
    """Yield the paths, then the files whose names equal theirs under Unicode normalization.

    macOS names screenshots with a narrow space, and may store accents apart from letters.
    """
    yield from paths
    for path in paths:
        with suppress(OSError):
            name = unicodedata.normalize("NFKC", path.name)
            alike = [
                other
                for other in path.parent.iterdir()
                if unicodedata.normalize("NFKC", other.name) == name
            ]
            if len(alike) == 1:
                yield alike[0]


def _can_be_path(text: str) -> bool:
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeError:
        return False


def _exists(path: Path) -> bool:
    try:
        path.stat()
    except OSError as error:
        # Opening it will then report the refusal.
        return isinstance(error, PermissionError)
    return True


def _advice(text: str, roots: Sequence[Path]) -> str:
    if _TEMP.fullmatch(text):
        return f"Check the name. The temp folder here is {tempfile.gettempdir()}."
    if re.fullmatch(r"[A-Za-z0-9+/=\s]{200,}", text):
        return "If this is base64, put data:;base64, in front of it."
    if roots:
        return f"Check the path. FOVEAL_ROOTS allows only {', '.join(map(str, roots))}."
    if not is_relative(text):
        return "Check the path."
    return f"It was looked for in {Path.cwd()}. Check the name, or give the full path."
