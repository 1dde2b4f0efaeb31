import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.bridges.program import ROOT
from tests.downloads import REAL_ENVIRONMENT
from tests.serving.running import MOCK, serving
from tests.website import png, website


@pytest.fixture(scope="session")
def mock_server():
    with serving(**MOCK) as served:
        (served.root / "shot.png").write_bytes(png())
        yield served


@pytest.fixture(scope="session")
def real_server():
    with serving() as served:
        yield served


@pytest.fixture
def site():
    with website() as site:
        yield site


@pytest.fixture
def meanwhile(site):
    """Starts a call in the background."""
    with ThreadPoolExecutor(16) as pool:
        yield pool.submit
        site.release.set()


@pytest.fixture(scope="session")
def npm():
    """Runs npm, once the checkout's own packages are installed."""
    program = shutil.which("npm") or pytest.fail("This test needs Node.js 20 or newer, with npm.")

    def run(*arguments, cwd=ROOT):
        done = subprocess.run(
            [program, *arguments], cwd=cwd, env=REAL_ENVIRONMENT, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("install", "--ignore-scripts", "--no-audit", "--no-fund")
    return run
