"""What can be checked of the adapters without a host."""

import json
import sys

import pytest
import yaml

from foveal import __version__
from scripts import plugin_schema
from tests.bridges.program import ROOT, run
from tests.plugins.desk import FOVEAL

ADAPTERS = ROOT / "adapters"


def test_every_package_has_the_version_of_the_core():
    packages = [json.loads(path.read_text()) for path in ADAPTERS.glob("*/package.json")]
    manifests = [yaml.safe_load((ROOT / "plugin.yaml").read_text()), *packages]
    assert [one["version"] for one in manifests] == [__version__] * 3
    assert not any("dependencies" in one for one in packages)


def test_the_plugins_declare_the_tools_of_the_core():
    remedy = "Run: .venv/bin/python -m scripts.plugin_schema"
    assert plugin_schema.PATH.read_text() == plugin_schema.schema(), remedy


def test_a_clone_named_foveal_does_not_hide_the_package(tmp_path, monkeypatch):
    (tmp_path / "foveal").symlink_to(ROOT)
    monkeypatch.chdir(tmp_path)
    done = run([sys.executable, "-c", "from foveal import analyze, errors"])
    assert done.returncode == 0, done.stderr


def test_the_template_passes_its_smoke_test():
    done = run([sys.executable, ADAPTERS / "_template" / "smoke_test.py"], FOVEAL_CLI=str(FOVEAL))
    assert done.returncode == 0, done.stderr


@pytest.mark.heavy
def test_the_cordis_plugin_passes_its_own_tests():
    done = run(["node", "--test", ADAPTERS / "dsh" / "test" / "plugin.test.js"])
    assert done.returncode == 0, done.stdout
