"""A real llama-server and a real Ollama, each serving SmolVLM-256M on a port of its own."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import psutil
import pytest

from tests.downloads import DOWNLOADS, REAL_ENVIRONMENT, conda_program

_FETCH = (
    "import sys, huggingface_hub as hub; hub.snapshot_download("
    "'HuggingFaceTB/SmolVLM-256M-Instruct', local_dir=sys.argv[1], "
    "allow_patterns=['*.json', 'model.safetensors'])"
)
_SECONDS_TO_START = 120


def smolvlm():
    """The folder that holds the converted model."""
    folder = DOWNLOADS / "smolvlm"
    if not (folder / "smol.Modelfile").exists():
        convert = [Path(__file__).with_name("smol2gguf.py"), folder / "source", folder / "smol"]
        for arguments in (["-c", _FETCH, folder / "source"], convert):
            subprocess.run([sys.executable, *arguments], env=REAL_ENVIRONMENT, check=True)
    return folder


@contextmanager
def llama_server(scratch):
    folder, port = smolvlm(), _free_port()
    command = [conda_program("llama.cpp=9222=cpu*", "llama-server"), "--alias", "smol"]
    command += ["-m", folder / "smol.gguf", "--mmproj", folder / "smol-mmproj.gguf"]
    # One thread: on a busy machine, two spend most of their time waiting for each other.
    command += f"--host 127.0.0.1 --port {port} -c 2048 -np 1 -t 1".split()
    command += ["--offline", "--no-ui", "--cache-ram", "0"]
    with _running(command, {"HOME": str(scratch)}, scratch, f"http://127.0.0.1:{port}/health"):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def ollama(scratch):
    """It offers `smol`, and `blind`: the same model without its eyes."""
    folder, program = smolvlm(), conda_program("ollama=0.24.0=cpu*", "ollama")
    url = f"http://127.0.0.1:{_free_port()}"
    variables = {"HOME": str(scratch), "OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1"}
    (scratch / "blind").write_text(f"FROM {folder / 'smol.gguf'}\n")
    with _running([program, "serve"], variables, scratch, f"{url}/api/version"):
        for name, recipe in (("smol", folder / "smol.Modelfile"), ("blind", scratch / "blind")):
            command = [program, "create", name, "-f", recipe]
            subprocess.run(command, env=variables, check=True, capture_output=True)
        yield url


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _running(command, variables, scratch, health):
    with (scratch / "server.log").open("w") as log:
        server = psutil.Popen(command, env=variables, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + _SECONDS_TO_START
        while not _answers(health):
            if server.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"{command[0]} did not start:\n{(scratch / 'server.log').read_text()}")
            time.sleep(0.2)
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in [*server.children(recursive=True), server]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        server.wait()


def _answers(url):
    with suppress(httpx2.TransportError):
        return httpx2.get(url, trust_env=False).is_success
    return False
