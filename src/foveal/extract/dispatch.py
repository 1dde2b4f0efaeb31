"""Runs an extractor by name."""

from collections.abc import Callable

from foveal.extract import ExtractorName
from foveal.extract.charts import extract_charts
from foveal.extract.codes import extract_codes
from foveal.extract.colours import extract_colours
from foveal.extract.controls import extract_controls
from foveal.extract.diagrams import extract_diagrams
from foveal.extract.photos import extract_photo
from foveal.extract.style import extract_styles
from foveal.extract.tables import extract_tables
from foveal.imaging.threads import single_threaded_opencv
from foveal.page.scene import Scene
from foveal.schema.elements import Extraction

EXTRACTORS: dict[ExtractorName, Callable[[Scene, bool], Extraction]] = {
    "codes": extract_codes,
    "charts": extract_charts,
    "diagrams": extract_diagrams,
    "tables": extract_tables,
    "controls": extract_controls,
    "photos": extract_photo,
    "colours": extract_colours,
    "styles": extract_styles,
}
_OUT_OF_BUDGET = (
    "Some labels in the {} needed a second reading that there was no time for, and may be missing."
    " Ask for a region around them."
)


@single_threaded_opencv()
def extract(name: ExtractorName, scene: Scene, asked: bool) -> Extraction:
    """Run one extractor with a re-read budget of its own, and name its elements' colours."""
    scene = scene.with_own_budget(asked)
    found = EXTRACTORS[name](scene, asked)
    is_cut_short = scene.rereader.ran_out and bool(found.elements)
    return Extraction(
        elements=[scene.with_colours(element) for element in found.elements],
        uncertainties=[*found.uncertainties, *[_OUT_OF_BUDGET.format(name)] * is_cut_short],
        provisional=found.provisional,
        exhaustive=found.exhaustive and not is_cut_short,
    )
