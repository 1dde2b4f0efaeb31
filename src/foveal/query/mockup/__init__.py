"""Compares a build with its mock-up, and lists what to change in CSS pixels."""

from foveal.query.mockup.findings import to_differences
from foveal.query.mockup.geometry import compare_geometry
from foveal.query.mockup.looks import compare_looks
from foveal.query.mockup.matching import match
from foveal.query.mockup.parts import Side, Source
from foveal.query.mockup.presence import find_unmatched
from foveal.query.mockup.scale import relative_scale
from foveal.query.mockup.verification import is_borne_out
from foveal.schema.base import Checkpoint
from foveal.schema.elements import Extraction

_MOST_DIFFERENCES = 60
_LEAST_SHARED = 0.2
_UNRELATED = (
    "This image has too little in common with the first to be a build of it, so they were not "
    "compared. Give the mock-up first, and then a screenshot of the same page."
)
_NO_DIFFERENCE = "No difference from the mock-up was measured."


def compare_with_mockup(wanted: Source, built: Source, checkpoint: Checkpoint) -> Extraction:
    """Return the differences, by importance. What is missing is boxed in the mock-up."""
    density = wanted.design.density
    mockup = Side.of(wanted, density)
    build = Side.of(built, density * relative_scale(wanted.design, built.design))
    pairs = match(mockup, build, checkpoint)
    texts = [[one for one in side.parts if one.kind == "text"] for side in (mockup, build)]
    shared = sum(pairs.is_matched_by_words(one) for one in texts[0])
    if shared < _LEAST_SHARED * min(map(len, texts)):
        return Extraction(uncertainties=[_UNRELATED])
    checkpoint()
    findings = [*find_unmatched(pairs), *compare_looks(pairs), *compare_geometry(pairs)]
    differences = to_differences([one for one in findings if is_borne_out(one, pairs)], pairs)
    notes = _sizes(mockup, build) + [_NO_DIFFERENCE] * (not differences)
    if left := len(differences[_MOST_DIFFERENCES:]):
        notes.append(f"{left} smaller differences were not listed. Mend these, and compare again.")
    return Extraction(elements=differences[:_MOST_DIFFERENCES], uncertainties=notes)


def _sizes(mockup: Side, build: Side) -> list[str]:
    """Return a note on how the images were brought to one scale, unless they were on one."""
    wanted, built = (
        f"{side.page.box.width:.0f}x{side.page.box.height:.0f} CSS px at {side.density:.3g}x"
        for side in (mockup, build)
    )
    return [f"The build was taken as {built}, and the mock-up as {wanted}."] * (wanted != built)
