"""All around the models, with or without the extra. test_real_models.py runs the models."""

import socket
import sys
import threading
from contextlib import nullcontext

import huggingface_hub
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import foveal
from foveal.bridges import readiness
from foveal.extract import photos
from foveal.extract.photos import captioner, detector, inference, weights
from foveal.extract.photos.detector import Detection, filter_detections
from foveal.schema.base import Box
from tests.bridges.program import run
from tests.drawing import draw_terminal
from tests.photos.pictures import PORTRAIT, portrait


class Hub:
    """Stands in for the network."""

    def __init__(self):
        self.asked, self.error, self.open = [], None, threading.Event()
        self.open.set()

    def download(self, repository, name, revision, local_dir):
        self.asked.append((repository, name, revision))
        self.open.wait()
        if self.error:
            raise self.error
        local_dir.mkdir(parents=True, exist_ok=True)
        (local_dir / name).touch()


@pytest.fixture(autouse=True)
def photos_on(home, monkeypatch):
    monkeypatch.setenv("FOVEAL_PHOTOS", "auto")
    monkeypatch.setenv("FOVEAL_PHOTOS_DIR", str(home / "models"))
    monkeypatch.setenv("FOVEAL_OCR", "none")


@pytest.fixture
def hub(monkeypatch):
    """As if the extra were installed, with models that see a person in the left half."""

    def detect(image, folder):
        return [Detection("person", 0.999, Box(0, 0, image.width / 2, image.height))]

    hub = Hub()
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hub.download)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda url: None)
    monkeypatch.setattr(photos, "has_extra", lambda: True)
    monkeypatch.setattr(inference, "_quiet", nullcontext)
    monkeypatch.setattr(detector, "detect", detect)
    monkeypatch.setattr(captioner, "describe", lambda image, folder: "An officer.")
    yield hub
    hub.open.set()


def seen(result):
    return [one.text for one in result.observations if one.kind in ("object", "caption")]


def said(result, words):
    return sum(words in line for line in result.uncertainties)


def test_without_the_extra_only_a_photo_gets_one_line_of_advice(monkeypatch):
    monkeypatch.setattr(photos, "has_extra", lambda: False)
    assert said(foveal.analyze(PORTRAIT), "foveal[photos]") == 1
    assert not said(foveal.analyze(PORTRAIT, mode="ocr"), "foveal[photos]")
    assert not said(foveal.analyze(draw_terminal("$ make\nok")), "foveal[photos]")
    monkeypatch.setenv("FOVEAL_PHOTOS", "none")
    assert not said(foveal.analyze(PORTRAIT), "foveal[photos]")


def test_installing_the_extra_outdates_the_stored_reading(hub, monkeypatch):
    with monkeypatch.context() as before:
        before.setattr(photos, "has_extra", lambda: False)
        assert seen(foveal.analyze(PORTRAIT)) == []
    assert seen(foveal.analyze(PORTRAIT)) == ["person", "An officer."]


def test_the_weights_download_once_and_boxes_are_in_the_originals_pixels(hub):
    first = foveal.analyze(PORTRAIT)
    assert "unverified_caption: An officer." in first.to_context()
    assert foveal.analyze(PORTRAIT).cache.hit
    large = foveal.analyze(portrait().resize((2000, 2666)))
    assert [one.pixel_box for one in large.observations if one.kind == "object"] == [
        (0, 0, 1000, 2666)
    ]
    assert len(hub.asked) == len(set(hub.asked))
    assert {len(revision) for *_, revision in hub.asked} == {40}


def test_objects_alone_need_only_the_detector(hub, monkeypatch):
    monkeypatch.setenv("FOVEAL_PHOTOS", "objects")
    assert seen(foveal.analyze(PORTRAIT)) == ["person"]
    assert {repository for repository, *_ in hub.asked} == {"facebook/detr-resnet-50"}


def test_a_screenshot_downloads_nothing(hub):
    assert seen(foveal.analyze(draw_terminal("$ make\nok\n" * 5))) == hub.asked == []


def test_without_a_network_the_rest_comes_and_a_later_call_tries_again(hub, monkeypatch):
    hub.error = socket.gaierror(-3, "Temporary failure in name resolution")
    for _ in range(2):
        result = foveal.analyze(PORTRAIT, mode="describe")
        assert said(result, "could not be downloaded") == 1
        assert {one.kind for one in result.observations} == {"color"}
    assert len(hub.asked) == 1
    hub.error = None
    monkeypatch.setattr(weights, "_SECONDS_BETWEEN_TRIES", 0)
    assert seen(foveal.analyze(PORTRAIT, mode="describe")) == ["person", "An officer."]


def test_a_slow_download_goes_on_after_the_answer(hub, home):
    hub.open.clear()
    models = [weights.DETECTOR]
    assert "still downloading" in weights.fetch(models, home, 0, lambda: None)
    hub.open.set()
    assert weights.fetch(models, home, 60, lambda: None) is None
    assert len(hub.asked) == len(weights.DETECTOR.files)


def test_a_folder_that_cannot_be_written_is_named(hub, home):
    (home / "models").touch()
    assert said(foveal.analyze(PORTRAIT), "models cannot be written") == 1


def test_a_broken_captioner_costs_only_the_caption(hub, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(captioner, "describe", lambda image, folder: 1 / 0)
        result = foveal.analyze(PORTRAIT)
    assert (seen(result), said(result, "has no caption")) == (["person"], 1)
    assert seen(foveal.analyze(PORTRAIT)) == ["person", "An officer."]


def test_doctor_tells_whether_the_weights_are_there(hub):
    def verdict():
        return next(check for check in readiness.run_checks() if check.name == "photos")

    assert "will download 684 MB" in verdict().detail
    foveal.analyze(PORTRAIT)
    assert verdict().status == "ok"


def test_the_key_of_a_stored_reading_imports_nothing_heavy():
    script = (
        "import sys, foveal; from foveal.extract.photos import describe_models;"
        "describe_models(foveal.load_settings());"
        "print(sorted({'numpy', 'torch', 'transformers', 'huggingface_hub'} & set(sys.modules)))"
    )
    assert run([sys.executable, "-c", script]).stdout == "[]\n"


edges = st.floats(-50, 150)
boxes = st.builds(Box, edges, edges, edges, edges)
detections = st.builds(Detection, st.sampled_from(["cat", "dog", "N/A"]), st.floats(0.8, 1), boxes)


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(st.lists(detections, max_size=6))
def test_objects_lie_in_the_picture_and_a_repeated_guess_adds_none(found):
    chosen = list(filter_detections(found, (100, 80)))
    assert chosen == list(filter_detections(found * 2, (100, 80)))
    for one in chosen:
        x1, y1, x2, y2 = one.box
        assert 0 <= x1 < x2 <= 100 and 0 <= y1 < y2 <= 80 and one.text != "N/A"


@pytest.mark.parametrize(
    ("reply", "caption"),
    [
        (" A cat.\nIt is named Buddy.", "A cat."),
        ("A man by a U.S. flag. He", "A man by a U.S. flag."),
        ('A sign that says "Stop."', 'A sign that says "Stop."'),
        ("A bus with a", "A bus with a…"),
        ("In this image we can see a bus.", "A bus."),
        (" ", ""),
    ],
)
def test_a_caption_is_one_sentence(reply, caption):
    assert captioner.first_sentence(reply) == caption
