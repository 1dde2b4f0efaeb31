"""The wheel, installed by pip in Python for Windows, and tested there."""

import platform
import re

import pytest

from tests.bridges.program import ROOT
from tests.platforms import wine

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="Wine does not emulate a processor"),
]
TESTS = [
    "tests/platforms/test_windows.py",
    "tests/images/test_references.py",
    "tests/test_store.py",
]
SECONDS = 300


def test_the_windows_build(wheel):
    with wine.windows(), wine.shared(ROOT / "docs") as share:
        wine.python("-m", "pip", "install", "--no-index", "--no-deps", "--force-reinstall", wheel)
        options = ["-v", "--tb=short", "-o", "faulthandler_timeout=100", "-p", "no:cacheprovider"]
        output = wine.python("-um", "pytest", *options, *TESTS, seconds=SECONDS, TEST_SHARE=share)
    outcomes = re.findall(r"test_windows\.py::\S+ (\w+)", output)
    assert set(outcomes) == {"PASSED"}, output
