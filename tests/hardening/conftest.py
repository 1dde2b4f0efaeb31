import io
import os
import random

import pytest
from PIL import Image


@pytest.fixture
def chance(request):
    """Set FUZZ_SEED to search elsewhere."""
    return random.Random(request.node.name + os.environ.get("FUZZ_SEED", ""))


@pytest.fixture
def png():
    file = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(file, "PNG")
    return file.getvalue()


@pytest.fixture(autouse=True)
def confined(tmp_path, monkeypatch):
    """A path that chance makes up leads nowhere but into this folder. No sample holds a link."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FOVEAL_ROOTS", str(tmp_path))
    monkeypatch.setenv("FOVEAL_OCR", "none")
