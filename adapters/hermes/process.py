"""Runs one `foveal mcp` for the whole of Hermes, so that the OCR models load once."""

import itertools
import json
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, TypeVar

from .program import STDERR_TAIL_LENGTH, PluginError

Outcome = TypeVar("Outcome")
Message = dict[str, Any]

# Foveal keeps its own deadline. This one is for a process that has stopped answering.
LONGEST_SILENCE_SECONDS = 900
_POLL_SECONDS = 0.1
_INITIALIZE_PARAMS = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "foveal-hermes", "version": "1"},
}
# In a session or group of its own, Foveal is spared the Ctrl+C that interrupts a turn of Hermes.
_DETACHED: dict[str, Any]
if sys.platform == "win32":
    _DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    _DETACHED = {"start_new_session": True}


class _NoAnswerError(PluginError):
    pass


class WarmProcess:
    """A `foveal mcp` process, started by the first call and again after it dies.

    Threads may share it.
    """

    def __init__(
        self, command: Callable[[], list[str]], environment: Callable[[], dict[str, str]]
    ) -> None:
        self._command, self._environment = command, environment
        self._lock = threading.Lock()
        self._starting: Future[_RpcConnection] | None = None

    def call(
        self, tool: str, arguments: Message, about: Message, given_up: Callable[[], bool]
    ) -> str:
        """Call a tool and return its text, or raise `PluginError`."""
        connection = _await(self._connection(), given_up)
        sent = {"name": tool, "arguments": arguments, "_meta": {"foveal/host": about}}
        result = connection.ask("tools/call", sent, given_up)
        text: str = result["content"][0]["text"]
        if result.get("isError"):
            raise PluginError(text)
        return text

    def stop(self) -> None:
        if connection := self._started():
            connection.process.kill()
            connection.process.wait()

    def _started(self) -> "_RpcConnection | None":
        starting = self._starting
        if starting and starting.done() and not starting.exception():
            return starting.result()
        return None

    def _connection(self) -> "Future[_RpcConnection]":
        with self._lock:
            started = self._started()
            is_alive = started is not None and started.process.poll() is None
            if self._starting is None or (self._starting.done() and not is_alive):
                self._starting = Future()
                # On a thread of its own, the first setup outlives a call that is interrupted.
                threading.Thread(target=self._start, args=[self._starting], daemon=True).start()
            return self._starting

    def _start(self, starting: "Future[_RpcConnection]") -> None:
        try:
            starting.set_result(_RpcConnection([*self._command(), "mcp"], self._environment()))
        except OSError as error:
            starting.set_exception(PluginError(f"Foveal cannot be started: {error}"))
        except Exception as error:
            starting.set_exception(error)


class _RpcConnection:
    """JSON-RPC over the standard streams of one process."""

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, **_DETACHED
        )
        self._numbers = itertools.count(1)
        self._writing = threading.Lock()
        self._replies: dict[int, Future[Message]] = {}
        self._last_message: Message | None = None
        threading.Thread(target=self._listen, daemon=True).start()
        self.ask("initialize", _INITIALIZE_PARAMS, lambda: False)
        self._send(method="notifications/initialized")

    def ask(self, method: str, params: Message, given_up: Callable[[], bool]) -> Message:
        number = next(self._numbers)
        reply = self._replies[number] = Future()
        if self._last_message:
            self._settle(number, self._last_message)
        self._send(id=number, method=method, params=params)
        try:
            message = _await(reply, given_up)
        except _NoAnswerError:
            self.process.kill()
            raise
        except BaseException:
            self._send(method="notifications/cancelled", params={"requestId": number})
            raise
        finally:
            self._replies.pop(number, None)
        if "error" in message:
            raise PluginError(message["error"]["message"])
        result: Message = message["result"]
        return result

    def _send(self, **message: object) -> None:
        assert self.process.stdin
        with self._writing, suppress(OSError):  # `_listen` reports a process that has gone.
            self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self.process.stdin.flush()

    def _settle(self, number: int, message: Message) -> None:
        if reply := self._replies.pop(number, None):
            reply.set_result(message)

    def _listen(self) -> None:
        assert self.process.stdout and self.process.stderr
        stderr_lines: deque[bytes] = deque(maxlen=10)
        drain = threading.Thread(
            target=stderr_lines.extend, args=[self.process.stderr], daemon=True
        )
        drain.start()
        for line in self.process.stdout:
            with suppress(ValueError, KeyError, TypeError):  # A notification, or a wrapper's words.
                message = json.loads(line)
                self._settle(message["id"], message)
        status = self.process.wait()
        drain.join(timeout=1)
        words = b"".join(stderr_lines).decode(errors="replace")[-STDERR_TAIL_LENGTH:]
        why = f"Foveal ended with status {status}. The next call starts it again. {words}"
        self._last_message = {"error": {"message": why.strip()}}
        for number in list(self._replies):
            self._settle(number, self._last_message)


def _await(future: "Future[Outcome]", given_up: Callable[[], bool]) -> Outcome:
    deadline = time.monotonic() + LONGEST_SILENCE_SECONDS
    while not wait([future], _POLL_SECONDS).done:
        if given_up():
            raise PluginError("The call was interrupted.")
        if time.monotonic() > deadline:
            raise _NoAnswerError("Foveal did not answer. Run `hermes foveal doctor`.")
    return future.result()
