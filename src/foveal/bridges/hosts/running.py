"""Runs an agent and its proxy, which start and end together."""

import logging
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from types import FrameType

from foveal.bridges.hosts import claude, codex, opencode, sdk
from foveal.bridges.hosts.launch import Launch
from foveal.bridges.hosts.programs import CannotStartError, check_arguments, find_program
from foveal.bridges.proxy.private import private_proxy
from foveal.bridges.serving.service import Service

_WIRING = {"claude": claude.wire, "codex": codex.wire, "opencode": opencode.wire}
_FROM_THE_KEYBOARD = ("SIGINT", "SIGQUIT", "SIGBREAK")
_PASSED_ON = (*_FROM_THE_KEYBOARD, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")


def run_agent(command: Sequence[str], upstream: str | None) -> int:
    """Run an agent behind the proxy, and return its exit status.

    As in a shell, that is 128 plus the signal's number if a signal ended it.
    """
    environment = dict(os.environ)
    program = find_program(command[0], environment)
    # The terminal is the agent's. Failures reach it as notes and as HTTP errors.
    logging.disable()
    relay = _SignalRelay()
    with (
        tempfile.TemporaryDirectory(prefix="foveal-") as scratch,
        private_proxy(Service({})) as proxy,
    ):
        launch = Launch(program, [*command[1:]], environment, Path(scratch), proxy.route, upstream)
        _WIRING.get(PureWindowsPath(command[0]).stem.lower(), sdk.wire)(launch)
        _bypass_network_proxy(environment)
        check_arguments(program, launch.arguments)
        status = relay.start([*program, *launch.arguments], environment).wait()
    return status if status >= 0 else 128 - status


def _bypass_network_proxy(environment: dict[str, str]) -> None:
    """Add our loopback address to NO_PROXY, as a network proxy cannot reach it."""
    if any(name.lower() in ("http_proxy", "https_proxy", "all_proxy") for name in environment):
        listed = environment.get("no_proxy") or environment.get("NO_PROXY")
        if listed != "*":
            for name in ("NO_PROXY",) if sys.platform == "win32" else ("NO_PROXY", "no_proxy"):
                environment[name] = f"{listed},127.0.0.1" if listed else "127.0.0.1"


class _SignalRelay:
    def __init__(self) -> None:
        self._agent: subprocess.Popen[bytes] | None = None
        self._while_starting: list[int] | None = None
        for name in _PASSED_ON:
            number = getattr(signal, name, None)
            # What was ignored, as under nohup, stays so for the agent too.
            if number and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._pass_on)

    def start(self, command: list[str], environment: dict[str, str]) -> subprocess.Popen[bytes]:
        self._while_starting = []
        try:
            self._agent = subprocess.Popen(command, env=environment)
        except OSError as error:
            is_missing = isinstance(error, FileNotFoundError)
            cause = "the interpreter that it names is missing" if is_missing else error.strerror
            raise CannotStartError(f"{command[0]} cannot be started: {cause}.") from error
        for number in self._while_starting:
            self._pass_on(number, None)
        return self._agent

    def _pass_on(self, number: int, _: FrameType | None) -> None:
        if self._agent:
            # The terminal sends Ctrl+C to the agent itself, and a second one would make it quit.
            if not (signal.Signals(number).name in _FROM_THE_KEYBOARD and _is_in_the_foreground()):
                self._agent.send_signal(number)
        elif self._while_starting is not None:
            self._while_starting.append(number)
        else:
            raise SystemExit(128 + number)


def _is_in_the_foreground() -> bool:
    if sys.platform == "win32":
        return True
    try:
        with Path("/dev/tty").open("rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
