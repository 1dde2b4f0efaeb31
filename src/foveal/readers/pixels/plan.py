"""Which readers a request calls for. Those that were not asked for judge the picture themselves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from foveal.evidence import Mode, Request

Reader = Literal["chart", "diagram", "table", "controls", "codes", "photo", "colours"]

_ASKED: dict[Mode, tuple[Reader, ...]] = {
    "describe": ("colours",),
    "ui": ("controls",),
    "locate": ("controls",),
    "table": ("table",),
    "chart": ("chart",),
    "diagram": ("diagram",),
}
_TRIED: dict[Mode, tuple[Reader, ...]] = {
    "auto": ("chart", "diagram", "table", "controls", "codes", "photo", "colours"),
    "describe": ("codes", "photo"),
    "ui": ("table", "codes"),
    "locate": ("codes", "photo"),
    "document": ("chart", "diagram", "table", "codes"),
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
    asked: tuple[Reader, ...] = ()
    """These make the best of the picture, and say so if they find nothing."""
    tried: tuple[Reader, ...] = ()
    """These stay silent unless they are sure."""
    target: str | None = None
    """What to locate."""

    @property
    def is_empty(self) -> bool:
        return not (self.asked or self.tried)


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
    """Indexes among all pages. Two files go page against page; otherwise each follows the last."""
    is_a_pair = list(page_counts) == [1, 1]
    if not (wants_comparison(request) or (request.mode == "auto" and is_a_pair)):
        return []
    if len(page_counts) == 2:
        return [(page, page_counts[0] + page) for page in range(min(page_counts))]
    return list(pairwise(range(sum(page_counts))))
