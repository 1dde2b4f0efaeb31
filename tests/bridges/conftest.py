import pytest

from tests.drawing import draw_text


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def shot(in_an_empty_folder):
    draw_text("Deploy failed on server 42").save("shot.png")
    return "shot.png"


@pytest.fixture
def mock_backend(monkeypatch):
    """For tests that are not about the reading, so that no model has to load."""
    monkeypatch.setenv("FOVEAL_BACKEND", "mock")
