"""Extractors: each finds one kind of element in a `Scene`. Importing this loads no numpy."""

from typing import Literal

ExtractorName = Literal[
    "codes", "charts", "diagrams", "tables", "controls", "photos", "colours", "styles"
]

# In order of precedence: where two claim the same pixels, the earlier one owns them.
# Raise a version when the same pixels and text would give another result.
VERSIONS: dict[ExtractorName, int] = {
    "codes": 1,
    "charts": 6,
    "diagrams": 7,
    "tables": 6,
    "controls": 5,
    "photos": 1,
    "colours": 1,
    "styles": 4,
}
