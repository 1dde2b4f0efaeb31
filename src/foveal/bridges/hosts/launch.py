"""An agent's command line and environment, while they are being wired to the proxy."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from foveal.bridges.hosts.files import HostError

# Hosts start it in the user's project. With -P, no file there can stand in for one of our imports.
MCP_COMMAND = (sys.executable, "-P", "-m", "foveal", "mcp")
MCP_NAME = "foveal"
MCP_SERVER = {"command": MCP_COMMAND[0], "args": list(MCP_COMMAND[1:])}
_SECONDS_TO_ANSWER = 60


class UnknownUpstreamError(HostError):
    """The agent's provider is unknown, and a guess could send its key to another one."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause} Foveal will not guess where your key goes. "
            "Name the provider's base URL: foveal run --upstream URL -- AGENT"
        )


@dataclass
class Launch:
    """An agent's command line and environment, which a host's `wire` changes in place."""

    program: list[str]
    arguments: list[str]
    environment: dict[str, str]
    scratch: Path
    """A private folder that goes when the agent ends."""
    route: Callable[[str, Sequence[str]], str]
    """From a provider's base URL, and its models that can see, to the URL to use instead."""
    upstream: str | None = None
    """The provider's base URL, if the user gave it to Foveal."""

    def options(self, *names: str) -> Iterator[tuple[str, slice]]:
        """Yield each value that the agent is given for an option, and the words that give it."""
        words = self.arguments
        for at, word in enumerate(words):
            if word == "--":
                return
            if word in names and words[at + 1 :]:
                yield words[at + 1], slice(at, at + 2)
            for name in set(names) - {word}:
                if word.startswith(f"{name}=" if name.startswith("--") else name):
                    yield word.removeprefix(name).removeprefix("="), slice(at, at + 1)

    def option(self, *names: str) -> str | None:
        """Return the last value that the agent is given for an option, or None."""
        values = [value for value, _ in self.options(*names)]
        return values[-1] if values else None

    def ask(self, *words: str) -> str:
        """Run the agent with these arguments, and return all that it prints, or "" if it fails."""
        try:
            return subprocess.check_output(
                [*self.program, *words],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stderr=subprocess.STDOUT,
                timeout=_SECONDS_TO_ANSWER,
                encoding="utf-8",
                errors="replace",
            )
        except (OSError, subprocess.SubprocessError):
            return ""

    def write(self, name: str, text: str) -> Path:
        """Write a file in the scratch folder, and return its path."""
        path = self.scratch / name
        path.write_text(text, encoding="utf-8")
        return path


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Merge nested tables. Later layers win."""
    result: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            both = isinstance(value, dict) and isinstance(result.get(name), dict)
            result[name] = merged(result[name], value) if both else value
    return result


def table(settings: object, *names: str) -> dict[str, Any]:
    """Return the table at that path, or an empty one. A wrong shape is for the host to report."""
    for name in names:
        settings = settings.get(name) if isinstance(settings, dict) else None
    return settings if isinstance(settings, dict) else {}
