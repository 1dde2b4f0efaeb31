"""The TypeScript SDK, as a user gets it."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.bridges.program import ROOT, run
from tests.serving.running import MOCK, serving
from tests.website import png

pytestmark = pytest.mark.heavy
SDK = ROOT / "adapters" / "typescript"


def test_its_types_and_version_follow_the_core(npm):
    from foveal import __version__

    npm("run", "types", "--", "--check")
    assert json.loads((SDK / "package.json").read_text())["version"] == __version__


def test_the_packed_tarball_passes_its_own_tests(npm, tmp_path, monkeypatch):
    npm("pack", "--pack-destination", tmp_path, cwd=SDK)
    (tmp_path / "package.json").write_text("{}")
    npm("install", "--offline", "--no-audit", *tmp_path.glob("*.tgz"), cwd=tmp_path)
    shutil.copy(SDK / "test" / "sdk.test.mts", tmp_path)
    options = {
        "strict": True,
        "module": "nodenext",
        "skipLibCheck": True,
        "types": ["node"],
        "typeRoots": [str(ROOT / "node_modules" / "@types")],
    }
    (tmp_path / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    npm("exec", "--no", "--", "tsc", "--project", tmp_path)

    monkeypatch.chdir(tmp_path)
    with serving("--workers", "1", "--queue", "0", FOVEAL_TOKEN="sesame", **MOCK) as served:
        (served.root / "shot.png").write_bytes(png())
        done = run(
            ["node", "--test", "sdk.test.mjs"],
            SHOT=str(served.root / "shot.png"),
            SERVER=served.url,
            SERVER_TOKEN="sesame",
            FOVEAL_CLI=str(Path(sys.executable).with_name("foveal")),
            **MOCK,
        )
    assert done.returncode == 0, done.stdout
