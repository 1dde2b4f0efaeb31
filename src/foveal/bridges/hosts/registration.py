"""Adds and removes Foveal's entry in a host's settings file, and leaves all else as it is."""

import itertools
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from foveal.bridges.hosts.editing import Syntax
from foveal.bridges.hosts.files import HostError, parse_settings, read_text
from foveal.bridges.hosts.launch import MCP_NAME, table

Entry = dict[str, Any]


@dataclass(frozen=True)
class Change:
    """A settings file's text and Foveal's entry in it, before and after an edit."""

    old_text: str
    new_text: str
    old_entry: Entry
    new_entry: Entry


@dataclass(frozen=True)
class Registration:
    """Foveal's entry for one host, and the file and section where it belongs."""

    path: Path
    syntax: Syntax
    section: str
    entry: Entry
    skills: Path
    """The folder in which the host looks for the user's Agent Skills."""
    defaults: Entry = field(default_factory=dict)
    """Further fields, where the user has not chosen otherwise."""

    def adding(self) -> Change | None:
        """Return the change that adds the entry, or None if it is there already.

        What the user has added to the entry stays.
        """
        text = read_text(self.path)
        old = self._entry_in(text)
        if "url" in old:
            raise HostError(
                f"{self.path} already has a server {MCP_NAME} with a URL, and was left alone. "
                "To replace it, run this command with --undo first."
            )
        new = self.entry | self.defaults | old | self.entry
        return None if new == old else Change(text, self._edited(text, new), old, new)

    def removing(self) -> Change | None:
        """Return the change that removes the entry, or None if there is no entry."""
        text = read_text(self.path)
        if not (old := self._entry_in(text)):
            return None
        # If nothing else has changed since, even a section or a file that we made goes again.
        for earlier in (*map(read_text, reversed(self._backups())), ""):
            with suppress(HostError):
                if not self._entry_in(earlier) and self._edited(earlier, old) == text:
                    return Change(text, earlier, old, {})
        return Change(text, self._edited(text, None), old, {})

    def apply(self, change: Change) -> Path | None:
        """Write a change, and return the backup's path if there was a file to back up."""
        target = self.path.resolve()  # A link into a folder of dotfiles stays a link.
        backup = self._backup(len(self._backups()) + 1) if target.exists() else None
        try:
            if backup:
                with _replacing(backup) as draft:
                    shutil.copy2(target, draft)
            if not change.new_text and not self.path.is_symlink():
                target.unlink()
                return backup
            target.parent.mkdir(parents=True, exist_ok=True)
            with _replacing(target) as draft:
                draft.write_bytes(change.new_text.encode())
                if backup:
                    shutil.copymode(target, draft)
        except OSError as error:
            raise HostError(
                f"{self.path} cannot be written: {error.strerror}. Check its permissions."
            ) from error
        return backup

    def _entry_in(self, text: str) -> Entry:
        return table(parse_settings(text, self.syntax.parse, self.path), self.section, MCP_NAME)

    def _edited(self, text: str, entry: Entry | None) -> str:
        """Return the text with our entry replaced, or removed if `entry` is None.

        The result is read back, and must differ from the original in our entry alone.
        """
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        with suppress(ValueError):
            edited = self.syntax.remove(text.removeprefix(mark), self.section, MCP_NAME)
            if entry:
                edited = self.syntax.add(edited, self.section, MCP_NAME, entry)
            is_ours_right = self._entry_in(edited) == (entry or {})
            if is_ours_right and self._all_but_ours(edited) == self._all_but_ours(text):
                return mark + edited
        raise HostError(
            f"{self.path} was left alone, as {self.section} is written in a way that cannot be "
            f"edited safely. Edit {self.section}.{MCP_NAME} by hand."
        )

    def _all_but_ours(self, text: str) -> dict[str, Any]:
        settings = parse_settings(text, self.syntax.parse, self.path)
        if not isinstance(servers := settings.get(self.section) or {}, dict):
            raise ValueError(self.section)
        return settings | {self.section: {k: v for k, v in servers.items() if k != MCP_NAME}}

    def _backups(self) -> list[Path]:
        return list(itertools.takewhile(Path.exists, map(self._backup, itertools.count(1))))

    def _backup(self, number: int) -> Path:
        return self.path.with_name(f"{self.path.name}.foveal-{number}.bak")


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Yield a draft file that then replaces `path` atomically.

    A new file is readable only by its owner, as hosts keep keys in these.
    """
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".foveal-") as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        yield draft
        draft.replace(path)
