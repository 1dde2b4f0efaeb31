"""Runs LibreOffice in a scratch profile, without macros, links or a network."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from foveal.errors import DamagedImageError, LimitError, UnsupportedFormatError
from foveal.images.conversion import run_converter
from foveal.images.limits import SECONDS_FOR_A_CONVERSION
from foveal.images.office.kinds import Kind
from foveal.schema.base import Checkpoint

INSTALL_ADVICE = (
    "install LibreOffice (`apt install libreoffice`, `brew install --cask libreoffice` or "
    "`winget install TheDocumentFoundation.LibreOffice`)"
)
_SETTINGS = {
    "Common/Security/Scripting": {
        "DisableMacrosExecution": "true",
        "MacroSecurityLevel": "3",
        "DisableActiveContent": "true",
        "BlockUntrustedRefererLinks": "true",
    },
    # Each is that program's value for "never".
    "Writer/Content/Update": {"Link": "0"},
    "Calc/Content/Update": {"Link": "1"},
    "Calc/Formula/Load": {"OOXMLRecalcMode": "1", "ODFRecalcMode": "1"},
    # Tracked changes otherwise take their author's colour.
    "Writer/Revision/TextDisplay/Insert": {"Color": str(0x008000)},
    "Writer/Revision/TextDisplay/Delete": {"Color": "0"},
}
# The settings above let some importers ask a server for a picture. These are all that can:
# HTTP and WebDAV, FTP, CMIS, and GIO for any other scheme.
_NETWORK_PROVIDERS = ("3", "4", "4a", "12", "12a", "12b", "6", "43", "999")
_PROVIDERS = (
    "/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/ProviderData"
)


def find_libreoffice() -> str | None:
    """Return LibreOffice's program. On macOS and Windows its installer leaves PATH alone."""
    folders = [
        os.environ.get("PATH", ""),
        "/Applications/LibreOffice.app/Contents/MacOS",
        str(Path(os.environ.get("PROGRAMFILES", "/"), "LibreOffice", "program")),
    ]
    found = (shutil.which(n, path=os.pathsep.join(folders)) for n in ("soffice", "libreoffice"))
    return next(filter(None, found), None)


def pdf_filter(kind: Kind, option: str) -> str:
    """Return the target for `export` that gives a PDF, with one of its options turned on."""
    options = {option: {"type": "boolean", "value": "true"}}
    return f"pdf:{kind.module}_pdf_Export:{json.dumps(options)}"


def export(data: bytes, name: str, kind: Kind, target: str, checkpoint: Checkpoint) -> bytes:
    """Return the document in the format `target`: a suffix, and perhaps a filter after a colon."""
    if not (program := find_libreoffice()):
        raise UnsupportedFormatError(
            f"{name} is an office document ({kind.name}). To read it, {INSTALL_ADVICE}, "
            "or export it as PDF."
        )
    with tempfile.TemporaryDirectory(prefix="foveal-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        (folder / "document").write_bytes(data)
        command = [
            program,
            f"-env:UserInstallation={_scratch_profile(folder).as_uri()}",
            "--headless",
            "--norestore",
            f"--infilter={kind.import_filter}",
            "--convert-to",
            target,
            "document",
        ]
        try:
            run_converter(
                command, folder, SECONDS_FOR_A_CONVERSION, checkpoint, {"TMPDIR": scratch}
            )
            return (folder / f"document.{target.partition(':')[0]}").read_bytes()
        except TimeoutError:
            raise LimitError(
                f"{name} takes over the limit of {SECONDS_FOR_A_CONVERSION} seconds to convert. "
                "Export the part that you need as PDF."
            ) from None
        except FileNotFoundError:
            raise DamagedImageError(
                f"LibreOffice could not open {name}: it is a damaged or locked {kind.name} file, "
                f"or LibreOffice {kind.module.title()} is not installed. Export it as PDF."
            ) from None


def _scratch_profile(folder: Path) -> Path:
    """Make a profile in which no macro runs and no link is followed."""
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}">'
        f'<prop oor:name="{setting}" oor:op="fuse"><value>{value}</value></prop></item>'
        for path, settings in _SETTINGS.items()
        for setting, value in settings.items()
    )
    items += "".join(
        f'<item oor:path="{_PROVIDERS}"><node oor:name="Provider{number}" oor:op="remove"/></item>'
        for number in _NETWORK_PROVIDERS
    )
    (user := folder / "profile" / "user").mkdir(parents=True)
    (user / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
    return user.parent
