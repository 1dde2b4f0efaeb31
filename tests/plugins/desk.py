"""A user's machine in miniature: a scratch home, a screenshot, and models that the test scripts."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from tests.downloads import REAL_ENVIRONMENT
from tests.drawing import draw_text
from tests.provider import Provider, converse
from tests.scripted import Service
from tests.serving.running import environment

FOVEAL = Path(sys.executable).with_name("foveal")
TEXT = "Payment failed for order 48213"
MAIN_KEY, VISION_KEY = "main-key-1234", "vision-key-5678"


@dataclass
class Desk:
    home: Path
    provider: Provider
    vision: Service
    variables: dict

    @property
    def shot(self):
        return self.home / "project" / "shot.png"

    def write(self, name, content):
        """JSON serves as YAML too."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def run(self, *command, variables=None):
        done = subprocess.run(
            command,
            cwd=self.shot.parent,
            env=variables or self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    def script(self, *calls):
        """The main model makes these tool calls, each a function of what it was sent, and ends."""
        waiting = list(calls)
        self.provider.reset()
        self.provider.handle = _converse_strictly
        self.provider.tool_call = lambda request: (
            waiting.pop(0)(request.data.decode()) if waiting and _is_turn(request) else None
        )

    @property
    def turns(self):
        """What the main model was sent, without requests for a title."""
        return list(filter(_is_turn, self.provider.requests))

    @property
    def tool_results(self):
        last_messages = (turn.body["messages"][-1] for turn in self.turns)
        return [str(one["content"]) for one in last_messages if one["role"] == "tool"]


def calls(name, **arguments):
    return lambda _: {"name": name, "arguments": arguments}


def holds_nothing_private(log):
    return not any(private in log for private in (TEXT, MAIN_KEY, VISION_KEY, "iVBORw0KGgo"))


def seed_environment(checkout):
    """A `.venv` that sees this one's packages, so that setting up installs only Foveal itself."""
    venv.create(checkout / ".venv", symlinks=True, with_pip=True)
    packages = next(checkout.glob(".venv/lib/*/site-packages"))
    (packages / "seed.pth").write_text(sysconfig.get_path("purelib"))


def with_package_index(variables):
    """pip keeps this machine's own index, certificates and cache."""
    real_home = Path(REAL_ENVIRONMENT["HOME"])
    for_pip = {
        name: value
        for name, value in REAL_ENVIRONMENT.items()
        if name.upper().startswith(("PIP_", "SSL_", "REQUESTS_")) or name.lower().endswith("_proxy")
    }
    folders = {"XDG_CONFIG_HOME": real_home / ".config", "XDG_CACHE_HOME": real_home / ".cache"}
    ours = {name: value for name, value in variables.items() if not name.endswith("_PROXY")}
    return ours | folders | for_pip


@contextmanager
def furnished(home, *programs):
    """Only `programs` and the system's own are on the path."""
    (home / "project").mkdir()
    (home / "bin").mkdir()
    draw_text(TEXT).save(home / "project" / "shot.png")
    for program in programs:
        (home / "bin" / program.name).symlink_to(program)
    with Provider() as provider, Service() as vision, Provider() as dead_end:
        # Whatever a host would ask of the internet ends at a server of the test's.
        closed = {"HTTP_PROXY": dead_end.url, "HTTPS_PROXY": dead_end.url}
        path = f"{home / 'bin'}{os.pathsep}{os.defpath}"
        variables = environment(home, PATH=path, NO_PROXY="127.0.0.1,localhost", **closed)
        yield Desk(home, provider, vision, variables)


def _converse_strictly(line, request):
    """Hermes drops a tool call whose id it has seen, and dsh 0.1 insists on [DONE]."""

    def answer(status, body, *rest):
        if status == 200 and request.path.endswith("/completions"):
            body += b"data: [DONE]\n\n"
        line.answer(status, body.replace(b'"c1"', b'"c%d"' % len(line.server.requests)), *rest)

    converse(SimpleNamespace(server=line.server, answer=answer), request)


def _is_turn(request):
    return request.method == "POST" and bool(request.body.get("tools"))
