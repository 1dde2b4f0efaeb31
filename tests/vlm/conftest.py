import pytest

from foveal import Foveal, load_settings
from tests.scripted import Service
from tests.vlm.pages import KEY


@pytest.fixture
def service():
    with Service() as running:
        yield running


@pytest.fixture
def reader(service):
    """Makes a `Foveal` that calls the scripted service. OCR is off unless a test is about it."""

    def make(**settings):
        usual = {"base_url": service.url, "model": "seer", "api_key": KEY, "ocr": "none"}
        return Foveal(load_settings(**usual | settings))

    return make
