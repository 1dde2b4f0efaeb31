import os

import pytest

from tests.downloads import REAL_ENVIRONMENT


@pytest.fixture(autouse=True)
def npm_settings(home, monkeypatch):
    """npm finds its registry in the real home, which other tests never see."""
    real = REAL_ENVIRONMENT.get("HOME", "")
    if "NPM_CONFIG_USERCONFIG" not in map(str.upper, os.environ):
        monkeypatch.setenv("NPM_CONFIG_USERCONFIG", f"{real}/.npmrc")
