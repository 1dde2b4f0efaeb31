"""Installs and removes Foveal's Agent Skill in a host's folder of skills."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from foveal.bridges.hosts.files import HostError, read_text

# The name says what it is for, since Codex may list skills without their descriptions.
SOURCE = Path(__file__).with_name("skills") / "foveal-read-images" / "SKILL.md"
_SIGNED = re.compile(r"(.*)\n<!-- Written by foveal setup: \w+ -->\n", re.DOTALL)


class Skill:
    """A host's copy of the skill. It ends in a checksum, which shows whether the user edited it."""

    def __init__(self, skills: Path) -> None:
        self.path = skills / SOURCE.parent.name / SOURCE.name
        self._found = read_text(self.path)
        self._shipped = _signed(SOURCE.read_text(encoding="utf-8"))

    @property
    def is_present(self) -> bool:
        return bool(self._found)

    @property
    def is_current(self) -> bool:
        return self._found == self._shipped

    @property
    def is_edited(self) -> bool:
        """Whether there is a file that no release of Foveal wrote as it stands."""
        signed = _SIGNED.fullmatch(self._found)
        return self.is_present and not (signed and _signed(signed[1]) == self._found)

    def install(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_bytes(self._shipped.encode())
        except OSError as error:
            raise self._failure("written", error) from error

    def remove(self) -> None:
        try:
            self.path.unlink()
        except OSError as error:
            raise self._failure("removed", error) from error
        with suppress(OSError):  # The user may keep other files there.
            self.path.parent.rmdir()

    def _failure(self, action: str, error: OSError) -> HostError:
        return HostError(f"{self.path} cannot be {action}: {error.strerror}. Check its folder.")


def _signed(text: str) -> str:
    checksum = hashlib.sha256(text.encode()).hexdigest()[:12]
    return f"{text}\n<!-- Written by foveal setup: {checksum} -->\n"
