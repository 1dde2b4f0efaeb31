"""Runs the readers of a plan over one scene, and settles what two of them both claim."""

from collections.abc import Callable, Sequence

from foveal.evidence import Match, Observation, Reading
from foveal.geometry import covered
from foveal.readers.photos import read_photo
from foveal.readers.pixels.charts import read_charts
from foveal.readers.pixels.codes import read_codes
from foveal.readers.pixels.colours import read_colours
from foveal.readers.pixels.controls import read_controls
from foveal.readers.pixels.diagrams import read_diagrams
from foveal.readers.pixels.locate import locate
from foveal.readers.pixels.plan import Plan, Reader
from foveal.readers.pixels.scene import Scene, box_of
from foveal.readers.pixels.tables import read_tables

# In order of precedence: a chart's bars are no buttons, and its gridlines no table.
_READERS: dict[Reader, Callable[[Scene, bool], Reading]] = {
    "codes": read_codes,
    "chart": read_charts,
    "diagram": read_diagrams,
    "table": read_tables,
    "controls": read_controls,
    "photo": read_photo,
    "colours": read_colours,
}
_EXCLUSIVE = ("code", "chart", "diagram")


def survey(scene: Scene, plan: Plan) -> tuple[Reading, list[Match]]:
    """The scene's structure. A match's index counts the scene's texts first."""
    found = Reading()
    for name, reader in _READERS.items():
        asked = name in plan.asked
        if asked or name in plan.tried:
            scene.checkpoint()
            reading = reader(scene, asked)
            new = [s for s in reading.observations if asked or _is_free(s, found.observations)]
            found.observations += new
            found.provisional |= reading.provisional
            if new or not reading.observations:
                found.uncertainties += reading.uncertainties
    if not plan.target:
        return found, []
    more, matches = locate(scene, found.observations, plan.target)
    found.observations += more.observations
    found.uncertainties += more.uncertainties
    return found, matches


def _is_free(seen: Observation, earlier: Sequence[Observation]) -> bool:
    return seen.kind in ("object", "color") or not any(
        other.kind in _EXCLUSIVE and covered(box_of(seen), box_of(other)) > 0.5 for other in earlier
    )
