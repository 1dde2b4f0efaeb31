"""Tells one conversation from another, and its history from what was just pasted."""

import hashlib
from collections.abc import Mapping
from functools import cached_property

from foveal.bridges.proxy.formats import Json, messages_in, text_in

# Those of Claude Code, Codex and OpenCode.
_SESSION_HEADERS = ("x-claude-code-session-id", "thread-id", "session-id", "x-session-id")
# Hosts rewrite these between turns.
_INSTRUCTIONS = ("system", "developer")


class History:
    def __init__(self, body: Json, headers: Mapping[str, str]) -> None:
        self._messages = messages_in(body)
        self._session = next(filter(None, map(headers.get, _SESSION_HEADERS)), None)

    def has_moved_past(self, message: int) -> bool:
        """Whether a reply or the user's next message follows the one with this index."""
        return message < self._last_turn

    @cached_property
    def names(self) -> list[str]:
        """The names that this conversation had at each of its turns, the surest first."""
        prefixes = self._prefixes[::-1]
        if not self._session:
            return prefixes
        # A forked session has a new id, and a compacted one new messages.
        return [*(_short(self._session + one) for one in [*prefixes, ""]), *prefixes]

    @cached_property
    def current_names(self) -> list[str]:
        """Those of `names` by which its later turns will know this one."""
        latest = self._prefixes[-1]
        ends = (latest, "") if self._session else ()
        return [latest, *(_short(f"{self._session}{one}") for one in ends)]

    @cached_property
    def _prefixes(self) -> list[str]:
        """A hash of the messages up to each one."""
        hashes = [""]
        for message in self._messages:
            if message.get("role") not in _INSTRUCTIONS:
                hashes.append(_short(hashes[-1] + text_in(message)))
        return hashes[1:] or hashes

    @cached_property
    def _last_turn(self) -> int:
        """The index of the last message that is neither an instruction nor a tool's result."""
        turns = [
            index
            for index, message in enumerate(self._messages)
            if message.get("role") not in (*_INSTRUCTIONS, "tool")
            and not str(message.get("type")).endswith("_output")
        ]
        return max(turns, default=0)


def _short(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
