"""Defects and differences from a mock-up, on pages that Chromium draws."""

import pytest

import foveal
from tests.chromium import launched
from tests.query.plans import screenshot

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def browser():
    with launched("--font-render-hinting=none") as chromium:
        yield chromium


def test_a_broken_image(browser, tmp_path):
    image = '<img src="data:," width=90 height=60 style="position: fixed; top: 70px; left: 480px">'
    result = foveal.analyze(screenshot(browser, tmp_path / "a.png", extra=image), mode="design")
    (found,) = [seen for seen in result.observations if seen.defect]
    assert found.defect == "broken_image"
    assert found.pixel_box == pytest.approx((480, 70, 570, 130), abs=2)


def test_a_shift_is_told_at_its_cause(browser, tmp_path):
    mockup = screenshot(browser, tmp_path / "mockup.png", density=2)
    build = screenshot(browser, tmp_path / "build.png", size=(800, 420), gap=8, above_cards=40)
    result = foveal.analyze([mockup, build], mode="design")
    found = {
        one.aspect: int(one.after) - int(one.before) for one in result.observations if one.rank
    }
    assert found == pytest.approx({"gap above": 16, "gap to the left": -8}, abs=1)
    assert sum(bool(one.rank) for one in result.observations) == 2
