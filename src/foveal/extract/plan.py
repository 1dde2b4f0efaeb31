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
    "design": ("controls", "styles"),
}
_TRIED: dict[Mode, tuple[ExtractorName, ...]] = {
    "auto": ("charts", "diagrams", "tables", "controls", "codes", "photos", "colours"),
    "describe": ("codes", "photos"),
    "ui": ("tables", "codes"),
    "locate": ("codes", "photos"),
    "design": ("charts", "diagrams", "tables", "codes"),
    "document": ("charts", "diagrams", "tables", "codes"),
}
_ABOUT_COLOUR = re.compile(r"colou?r|palette|\bhex\b|\brgb\b|\bshade\b|颜色|色值|配色", re.I)
_ABOUT_PLACE = re.compile(
    r"\bwhere(?:'s|\s+(?:is|are|do|can|should|to))\b|\b(?:click|tap|locate|coordinates of)\b"
    r"|在哪|点击",
    re.I,
)
_ABOUT_CHANGE = re.compile(r"chang|differ|\bdiff\b|compar|变化|区别|不同|对比", re.I)
_ABOUT_LOOK = re.compile(
    r"\b(?:layout|laid out|css|tailwind|mock-?ups?|figma|wireframes?|pixel[- ]perfect|styling"
    r"|fonts?|typefaces?|typography|spacing|paddings?|(?:mis)?align(?:ed|ment)|off[- ]cent(?:er|re)"
    r"|(?:corner|border)[- ]radi\w+|rounded corners|look and feel|(?:colou?r|text|low) contrast"
    r"|(?:this|the|my) (?:design|style)(?! (?:doc|pattern|guide))"
    r"|looks? (?:just |exactly |more )?like (?:this|that|the)"
    r"|looks? (?:so |a bit |all )?(?:broken|wrong|off|odd|weird|ugly|bad|right|good|ok(?:ay)?)"
    r"|(?:visual|ui|rendering) (?:bug|defect|glitch|issue|problem)s?"
    r"|(?:(?:re)?build|recreate|replicate|clone|implement|reproduce|code up) (?:this|the) "
    r"(?:\w+ )?(?:page|screen|ui|form|component|card|site|website|interface))\b"
    r"|布局|排版|样式|设计稿|设计图|效果图|字体|字号|间距|边距|圆角|对齐|错位|对比度|切图|仿照"
    r"|(?:还原|复刻|实现|照着|做成).{0,6}(?:页面|界面|网页|这样)|(?:看起来|看着|显示).{0,4}(?:不对|怪|乱|丑)",
    re.I,
)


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
    if mode != "design" and wants_design(request):
        asked += _ASKED["design"]
    tried = _TRIED.get("design" if mode == "compare" and wants_design(request) else mode, ())
    return Plan(asked, tried, question if seeks and question else None)


def wants_design(request: Request) -> bool:
    about_look = bool(_ABOUT_LOOK.search(request.instruction or ""))
    return request.mode == "design" or (request.mode in ("auto", "compare") and about_look)


def wants_comparison(request: Request) -> bool:
    about_change = bool(_ABOUT_CHANGE.search(request.instruction or ""))
    return request.mode == "compare" or (request.mode in ("auto", "ui") and about_change)


def has_mockup(request: Request) -> bool:
    """Whether the first of two files is a mock-up, which the second should look like."""
    return len(request.images) == 2 and wants_design(request)


def pairs_to_compare(request: Request, page_counts: Sequence[int]) -> list[tuple[int, int]]:
    """Return the pairs of pages to compare, as indexes among all the request's pages.

    Two files go page against page. Otherwise each page is compared with the one before it.
    """
    is_a_pair = request.mode == "auto" and list(page_counts) == [1, 1]
    if not (wants_comparison(request) or has_mockup(request) or is_a_pair):
        return []
    if len(page_counts) == 2:
        return [(page, page_counts[0] + page) for page in range(min(page_counts))]
    return list(pairwise(range(sum(page_counts))))
