"""Each extractor is stored and fails by itself, and a question reads no pixels again."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import foveal
from foveal.api import make_request
from foveal.extract import VERSIONS
from foveal.extract.dispatch import EXTRACTORS
from foveal.images import raster
from foveal.imaging.colour_names import name_colours
from foveal.ocr.reread import Rereader
from foveal.schema.base import Box
from tests.drawing import SANS, draw_text, font
from tests.scripted import Service, says

ROWS = (("Item", "Count", "Price"), ("Bolts", "12", "4.50"), ("Nuts", "30", "2.25"))
ROWS += (("Washers", "8", "0.75"),)
SECRET = "text from the image"


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    """A ruled table over a row of buttons."""
    image = Image.new("RGB", (460, 300), "white")
    pen, face = ImageDraw.Draw(image), font(SANS, 16)
    for y, row in zip(range(20, 999, 36), ROWS, strict=False):
        for x, cell in zip((20, 150, 280), row, strict=True):
            pen.rectangle((x, y, x + 130, y + 36), outline="gray")
            pen.text((x + 10, y + 8), cell, "black", face)
    for x, label, fill in ((20, "Order", "#1f5fbf"), (150, "Cancel", "#b3261e")):
        pen.rounded_rectangle((x, 220, x + 110, 260), 6, fill)
        pen.text((x + 30, 230), label, "white", face)
    image.save(path := tmp_path_factory.mktemp("page") / "shot.png")
    return path


def fail(*_):
    raise IndexError(SECRET)


def found(result):
    return [(seen.kind, seen.text, seen.pixel_box) for seen in result.observations]


@pytest.mark.parametrize("name", VERSIONS)
def test_a_failing_extractor_costs_only_its_own_result(shot, name, monkeypatch, caplog):
    mode = {"controls": "ui", "styles": "design"}.get(name)
    request = {"mode": mode} if mode else {"instruction": "What colour is it?"}
    with monkeypatch.context() as patch:
        patch.setitem(EXTRACTORS, name, fail)
        broken = foveal.analyze(shot, **request)
    whole = foveal.analyze(shot, **request)
    lost = {"tables": "table", "controls": "control", "colours": "color"}.get(name)
    assert found(broken) == [one for one in found(whole) if one[0] != lost]
    assert not lost or lost in {seen.kind for seen in whole.observations}
    doubt, *others = (one for one in broken.uncertainties if one not in whole.uncertainties)
    unsought = "Defects were not looked for, since the styles were not read."
    assert others == [unsought] * (name == "styles")
    assert doubt.startswith(f"{name.capitalize()} were not read") and "IndexError" in doubt
    assert doubt in broken.to_context() and SECRET not in doubt + caplog.text


@pytest.mark.parametrize(
    ("step", "mode", "loss"),
    [
        ("locate.locate", "locate", "Nothing was searched for"),
        ("compare.compare", "compare", "Changes were not listed"),
    ],
)
def test_a_failing_query_leaves_the_pages(shot, step, mode, loss, monkeypatch):
    monkeypatch.setattr(f"foveal.query.{step}", fail)
    result = foveal.analyze([shot, shot], mode=mode, instruction="Order")
    assert result.to_text().count("Washers") == 2 and loss in " ".join(result.uncertainties)


def test_a_callers_own_stop_is_not_taken_for_a_fault(shot, monkeypatch):
    stops = []

    def extractor(scene, _):
        stops.append(KeyError("stop"))
        scene.checkpoint()

    def checkpoint():
        if stops:
            raise stops.pop()

    monkeypatch.setitem(EXTRACTORS, "tables", extractor)
    with pytest.raises(KeyError, match="stop"):
        foveal.Foveal().run(make_request(shot), checkpoint)


def test_a_deadline_keeps_the_extractors_that_finished(shot, monkeypatch):
    def too_slow(*_):
        raise foveal.DeadlineError("Time is up.")

    monkeypatch.setitem(EXTRACTORS, "controls", too_slow)
    monkeypatch.setattr("foveal.deadline.Deadline.has_passed", False)
    result = foveal.analyze(shot)
    assert [seen.rows for seen in result.observations if seen.rows] == [ROWS]
    assert "Time ran out after the text" in result.uncertainties[0]


def test_a_second_question_decodes_no_pixels(shot, monkeypatch):
    foveal.analyze(shot, mode="locate", instruction="Order")
    monkeypatch.setattr(raster.Raster, "view", lambda *_: pytest.fail("Pixels were decoded."))
    for target, label in (("the red button", "Cancel"), ("Washers", "Washers"), ("Print", None)):
        result = foveal.analyze(shot, mode="locate", instruction=target)
        texts = {seen.id: seen.text for seen in result.observations}
        assert result.cache.hit and next(map(texts.get, result.matches), None) == label


def test_another_mode_runs_only_the_extractors_that_are_new(shot, monkeypatch):
    foveal.analyze(shot, mode="document")
    for name in ("codes", "charts", "diagrams", "tables"):
        monkeypatch.setitem(EXTRACTORS, name, fail)
    result = foveal.analyze(shot, instruction="Where is Order?")
    assert result.matches and not any("not read" in doubt for doubt in result.uncertainties)


def test_a_stored_response_is_not_used_once_its_numbers_mean_other_things(shot, monkeypatch):
    with Service() as service:
        service.script = [says({"summary": "A page.", "answer": "A table."})]
        reader = foveal.Foveal(foveal.load_settings(base_url=service.url, model="seer"))
        with monkeypatch.context() as patch:
            patch.setitem(EXTRACTORS, "tables", fail)
            reader.analyze(shot, instruction="What is it?")
        calls = [reader.analyze(shot, instruction="What is it?").usage.calls for _ in range(2)]
    assert calls == [1, 0]


def test_rereading_stops_at_its_budget():
    pixels = np.asarray(draw_text("Network"))
    rereader, box = Rereader(budget=2), Box(10, 12, pixels.shape[1] - 10, 44)
    assert [rereader.read(pixels, box).text for _ in range(3)] == ["Network", "Network", ""]
    assert rereader.ran_out
    rereader = rereader.renewed(asked=False)
    assert rereader.read(pixels, box).text == "Network" and not rereader.ran_out


@pytest.mark.parametrize(
    ("fill", "names"),
    [("#d92020", ("red",)), ("#1f5fbf", ("blue",)), ("#808080", ("grey",)), ("#fff", ("white",))],
)
def test_colours_get_their_everyday_names(fill, names):
    assert name_colours(np.asarray(Image.new("RGB", (90, 30), fill))) == names
