"""Decides which extractors and queries a request calls for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from foveal.extract import VERSIONS, ExtractorName
from foveal.schema.request import Mode, Request

_ASKED: dict[Mode, tuple[ExtractorName, ...]] = {
    "describe": ("colours",),
    "ui": ("controls",),
    "locate": ("controls",),
    "table": ("tables",),
    "chart": ("charts",),
    "diagram": ("diagrams",),
}
_TRIED: dict[Mode, tuple[ExtractorName, ...]] = {
    "auto": ("charts", "diagrams", "tables", "controls", "codes", "photos", "colours"),
    "describe": ("codes", "photos"),
    "ui": ("tables", "codes"),
    "locate": ("codes", "photos"),
    "document": ("charts", "diagrams", "tables", "codes"),
}
_ABOUT_COLOUR = re.compile(r"colou?r|palette|\bhex\b|\brgb\b|\bshade\b|颜色|色值|配色", re.I)
_ABOUT_PLACE = re.compile(
    r"\bwhere(?:'s|\s+(?:is|are|do|can|should|to))\b|\b(?:click|tap|locate|coordinates of)\b"
    r"|在哪|点击",
    re.I,
)
_ABOUT_CHANGE = re.compile(r"chang|differ|\bdiff\b|compar|变化|区别|不同|对比", re.I)


@dataclass(frozen=True)
class Plan:
    asked: tuple[ExtractorName, ...] = ()
    """These make the best of the picture, and say so if they find nothing."""
    tried: tuple[ExtractorName, ...] = ()
    """These stay silent unless they are sure."""
    target: str | None = None
    """What to locate."""

    @property
    def steps(self) -> list[tuple[ExtractorName, bool]]:
        """The extractors to run in order of precedence, each with whether it was asked for."""
        return [(name, name in self.asked) for name in VERSIONS if name in self.asked + self.tried]


def plan_for(request: Request) -> Plan:
    mode, question = request.mode, request.instruction or ""
    asked = _ASKED.get(mode, ())
    seeks = mode == "locate" or (mode in ("auto", "ui") and bool(_ABOUT_PLACE.search(question)))
    if mode in ("auto", "ui") and (request.region or _ABOUT_COLOUR.search(question)):
        asked += ("colours",)
    return Plan(asked, _TRIED.get(mode, ()), question if seeks and question else None)


def wants_comparison(request: Request) -> bool:
    about_change = bool(_ABOUT_CHANGE.search(request.instruction or ""))
    return request.mode == "compare" or (request.mode in ("auto", "ui") and about_change)


def pairs_to_compare(request: Request, page_counts: Sequence[int]) -> list[tuple[int, int]]:
    """Return the pairs of pages to compare, as indexes among all the request's pages.

    Two files go page against page. Otherwise each page is compared with the one before it.
    """
    is_a_pair = list(page_counts) == [1, 1]
    if not (wants_comparison(request) or (request.mode == "auto" and is_a_pair)):
        return []
    if len(page_counts) == 2:
        return [(page, page_counts[0] + page) for page in range(min(page_counts))]
    return list(pairwise(range(sum(page_counts))))
