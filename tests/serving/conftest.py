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


@pytest.fixture(scope="module")
def browser():
    """One for each module, since no other event loop can run while Playwright's does."""
    # The other tests here run where Playwright is not installed.
    from playwright.sync_api import expect

    from tests.chromium import launched

    expect.set_options(timeout=60_000)
    with launched() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a server's page. It may ask no other place for anything, and throw no error."""
    contexts, faults = [], []

    def visit(served, **device):
        usual = {"viewport": {"width": 1280, "height": 800}}
        may = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(permissions=may, **(usual | device)))
        page = contexts[-1].new_page()
        ours = (f"{served.url}/", f"blob:{served.url}/")
        page.on("request", lambda request: request.url.startswith(ours) or faults.append(request))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(served.url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
