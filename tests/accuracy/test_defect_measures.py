"""The gate's measures of defects."""

from benchmarks.accuracy import cases, defects
from benchmarks.accuracy.injection import Flaw, Truth
from foveal import Observation

HERE, THERE = (10, 10, 90, 30), (10, 200, 90, 220)


def scores(reports, injected=(), own=()):
    truth = Truth(image="a.png", injected=list(injected), own=list(own), fingerprint="")
    fixed = {"kind": "defect", "text": "", "confidence": "high", "source": "pixels"}
    seen = [Observation(defect=kind, pixel_box=box, **fixed) for kind, box in reports]
    tallied = cases.tally(defects.judge(truth, seen))
    return {measure: (score.right, score.count) for measure, score in tallied.items()}


def test_a_defect_is_found_only_with_its_kind_and_place():
    injected = [Flaw("clipped", HERE), Flaw("overlap", THERE)]
    found = scores([("clipped", HERE), ("overlap", HERE), ("contrast", THERE)], injected)
    assert found == {"defects_found": (1, 2), "defects_real": (1, 3)}


def test_only_a_page_without_defects_of_its_own_counts_as_sound():
    assert scores([]) == {"sound_pages": (1, 1)}
    assert scores([("contrast", HERE)])["sound_pages"] == (0, 1)
    assert scores([("contrast", HERE)], own=[Flaw("contrast", HERE)]) == {"defects_real": (1, 1)}
