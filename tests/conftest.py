"""No test sees the user's variables, home, config or store."""

import os

import pytest

from foveal.settings.services import SERVICES

_OUR_VARIABLES = (
    "FOVEAL_",
    "VISION_TRANSLATE_",
    "INTELLIGENTEYES_",
    *(name for service in SERVICES.values() for name in service.key_variables),
    "XDG_",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "HERMES_HOME",
    "LOCALAPPDATA",
    "WAYLAND_DISPLAY",
    "DISPLAY",
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(_OUR_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("FOVEAL_CONFIG", str(folder / "config.toml"))
    monkeypatch.setenv("FOVEAL_CACHE_DIR", str(folder / "cache"))
    monkeypatch.setenv("FOVEAL_LOCAL_SERVERS", "none")  # `doctor` probes no port of others.
    monkeypatch.setenv("FOVEAL_PHOTOS", "none")  # The same with and without the extra.
    return folder
