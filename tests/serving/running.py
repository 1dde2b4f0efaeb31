"""The real `foveal serve`, in a process of its own."""

import os
import re
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from tests.bridges.program import PROGRAM
from tests.website import eventually

ANALYZE = "/v1/vision/analyze"
MOCK = {"FOVEAL_BACKEND": "mock", "FOVEAL_ALLOW_NETWORKS": "127.0.0.1/32"}


def environment(home, **variables):
    """Fixtures that outlive a test are made before that test's own variables are set."""
    kept = ("PATH", "PYTHONPATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR")
    return {
        **{name: os.environ[name] for name in kept if name in os.environ},
        "HOME": str(home),
        "USERPROFILE": str(home),
        "FOVEAL_CONFIG": str(home / "config.toml"),
        "FOVEAL_CACHE_DIR": str(home / "cache"),
        **variables,
    }


@dataclass
class Served:
    process: subprocess.Popen
    url: str
    http: httpx2.Client
    home: Path
    root: Path

    def analyze(self, *images, form="json", **fields):
        return self.http.post(ANALYZE, params={"format": form}, json={"images": images, **fields})

    def upload(self, data, form="json", **fields):
        return self.http.post(ANALYZE, params={"format": form}, files={"images": data}, data=fields)

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        return sum(one.value for one in samples if one.name == name and one.labels == labels)

    @property
    def log(self):
        return (self.home / "log").read_text()


@contextmanager
def serving(*flags, command=("serve",), **variables):
    """It starts in `root`, an empty folder, with a home and a store of its own."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        root, log = home / "root", home / "log"
        root.mkdir()
        with log.open("w") as output:
            process = subprocess.Popen(
                [*PROGRAM, *command, "--port", "0", *flags],
                cwd=root,
                env=environment(home, **variables),
                stdout=output,
                stderr=output,
            )

        def announced():
            assert process.poll() is None, log.read_text()
            return re.search(r"is at (\S+),", log.read_text())

        try:
            url = eventually(announced)[1]
            with httpx2.Client(base_url=url, timeout=120, trust_env=False) as http:
                http.get("/health").raise_for_status()
                yield Served(process, url, http, home, root)
        finally:
            process.kill()
            process.wait()
        assert "Traceback" not in log.read_text(), log.read_text()
